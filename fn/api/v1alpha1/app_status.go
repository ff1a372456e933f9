package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// AppStatus says what an App is running.
type AppStatus struct {
	CommonStatus `json:",inline"`

	// Where a Web App is reached from outside the cluster: the first of its domains that it holds, or else its default host.
	// +optional
	// +kubebuilder:validation:MaxLength=300
	URL string `json:"url,omitempty"`

	// Where a Web or Private App is reached from inside the cluster.
	// +optional
	// +kubebuilder:validation:MaxLength=400
	InternalURL string `json:"internalURL,omitempty"`

	// The image that is serving. It follows the spec once a release is rolled out.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	Image string `json:"image,omitempty"`

	// The hash of the release that is serving.
	// +optional
	// +kubebuilder:validation:MaxLength=64
	Release string `json:"release,omitempty"`

	// The number of pods, of any release.
	// +optional
	Replicas int32 `json:"replicas"`

	// The number of pods that are ready.
	// +optional
	ReadyReplicas int32 `json:"readyReplicas"`

	// The label selector of those pods.
	// +optional
	// +kubebuilder:validation:MaxLength=256
	Selector string `json:"selector,omitempty"`

	// The hash of the spec's release, once its preDeploy command has succeeded.
	// +optional
	// +kubebuilder:validation:MaxLength=64
	PreDeployed string `json:"preDeployed,omitempty"`

	// The last ten releases, newest first.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=10
	Releases *[]AppRelease `json:"releases,omitempty"`

	// What can be restored.
	// +optional
	Backup *FileBackupStatus `json:"backup,omitempty"`

	// The archive and the time of the backup that the disk was last filled from. Absent if that never happened.
	// +optional
	// +kubebuilder:validation:MaxLength=200
	RestoredFrom string `json:"restoredFrom,omitempty"`
}

// ReleaseOutcome says what became of a release.
// +kubebuilder:validation:Enum=Pending;Succeeded;Failed;Superseded
type ReleaseOutcome string

// Outcomes of a release.
const (
	ReleasePending    ReleaseOutcome = "Pending"
	ReleaseSucceeded  ReleaseOutcome = "Succeeded"
	ReleaseFailed     ReleaseOutcome = "Failed"
	ReleaseSuperseded ReleaseOutcome = "Superseded"
)

// AppRelease is one entry of an App's history.
type AppRelease struct {
	// Counts the App's releases from 1. Going back to an earlier release makes a new one.
	Number int64 `json:"number"`

	// When the release was asked for.
	Time metav1.Time `json:"time"`

	// Its image.
	// +kubebuilder:validation:MaxLength=512
	Image string `json:"image"`

	// The commit that the image was built from, for an App that has a source.
	// +optional
	// +kubebuilder:validation:MaxLength=64
	Commit string `json:"commit,omitempty"`

	// Pending while it is on its way, Succeeded once every process has run it, Failed if its pre-deploy command or its pods
	// failed, or Superseded if another came before any of that.
	Outcome ReleaseOutcome `json:"outcome"`

	// Its hash, which status.release has while it is serving.
	// +kubebuilder:validation:MaxLength=64
	Hash string `json:"hash"`
}
