package v1alpha1

import (
	"errors"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/runtime"
)

// Settings are the platform team's choices. Every key is optional. They hold no secrets: tenants may read them.
type Settings struct {
	// A Web App gets the host <name>.<namespace>.<domain>.
	// +optional
	Domain string `json:"domain,omitempty"`

	// The DNS suffix of Services, where it is not cluster.local.
	// +optional
	ClusterDomain string `json:"clusterDomain,omitempty"`

	// How Ingresses are written.
	// +optional
	Ingress Ingress `json:"ingress,omitzero"`

	// A Gateway to attach HTTPRoutes to. When it is set, no Ingress is written.
	// +optional
	Gateway *Gateway `json:"gateway,omitempty"`

	// The storage class of new volumes. The cluster's default when absent.
	// +optional
	StorageClass string `json:"storageClass,omitempty"`

	// The images that the built-in kinds run.
	// +optional
	Images Images `json:"images,omitzero"`

	// Named sizes, by kind and then by name.
	// +optional
	Plans map[string]map[string]Plan `json:"plans,omitempty"`

	// Where pods run, unless their plan says otherwise.
	// +optional
	Placement Placement `json:"placement,omitzero"`

	// Whether each resource gets a NetworkPolicy that keeps other namespaces out.
	// +optional
	NetworkPolicy bool `json:"networkPolicy,omitempty"`

	// What a Database may ask for.
	// +optional
	Postgres Postgres `json:"postgres,omitzero"`

	// Where a Bucket's objects are kept.
	// +optional
	Buckets Buckets `json:"buckets,omitzero"`

	// This cluster's name among those that share a cloud account. A class puts it in the name of all that it makes there.
	// +optional
	Installation string `json:"installation,omitempty"`

	// Where a Database, Bucket or Cache can run beside its own namespace, by kind.
	// +optional
	Classes map[string]Classes `json:"classes,omitempty"`

	// How an App's source becomes an image.
	// +optional
	Build Build `json:"build,omitzero"`

	// Free-form values for kinds defined by a blueprint, by kind.
	// +optional
	Blueprints map[string]runtime.RawExtension `json:"blueprints,omitempty"`

	// Rules that resources must or should keep, by name.
	// +optional
	Policies map[string]Policy `json:"policies,omitempty"`

	// Features to allow or to forbid. Where there is a mandatory policy, each is refused until it is set to true.
	// +optional
	Features Features `json:"features,omitzero"`

	// Patches to children, by name. They are applied in the order of their names.
	// +optional
	Overlays map[string]Overlay `json:"overlays,omitempty"`
}

// Ingress says how Ingresses are written.
type Ingress struct {
	// The IngressClass. The cluster's default when absent.
	// +optional
	ClassName string `json:"className,omitempty"`

	// The cert-manager ClusterIssuer that signs each host's certificate. Without it, hosts are served over plain HTTP.
	// +optional
	ClusterIssuer string `json:"clusterIssuer,omitempty"`

	// The namespace of the ingress controller's or gateway's pods, which a Web App's NetworkPolicy admits.
	// +optional
	Namespace string `json:"namespace,omitempty"`
}

// Gateway names a Gateway API Gateway.
type Gateway struct {
	// The Gateway's name.
	// +optional
	Name string `json:"name,omitempty"`

	// The Gateway's namespace.
	// +optional
	Namespace string `json:"namespace,omitempty"`

	// The one listener to attach to. Every listener that matches when absent.
	// +optional
	SectionName string `json:"sectionName,omitempty"`

	// The scheme of an App's URL: https, the default, or http.
	// +optional
	Scheme string `json:"scheme,omitempty"`
}

// Images are the images that the built-in kinds run.
type Images struct {
	// PostgreSQL, by major version. Its keys are the versions that a Database can have.
	// +optional
	Postgres map[string]string `json:"postgres,omitempty"`

	// A Database's connection pooler.
	// +optional
	PgBouncer string `json:"pgbouncer,omitempty"`

	// A Cache's server.
	// +optional
	Valkey string `json:"valkey,omitempty"`

	// The S3 gateway of a Bucket of the built-in class.
	// +optional
	S3 string `json:"s3,omitempty"`

	// The client that sets the CORS origins of a public Bucket. It needs sh, sleep and curl.
	// +optional
	Curl string `json:"curl,omitempty"`

	// What follows and fetches an App's source. It needs sh, git and the usual file commands.
	// +optional
	Git string `json:"git,omitempty"`

	// The client of the BuildKit daemon. It needs sh, grep and buildctl.
	// +optional
	BuildCtl string `json:"buildctl,omitempty"`

	// The server of a Static App. It needs cp, /etc/mime.types and a statically linked /usr/bin/caddy.
	// +optional
	Caddy string `json:"caddy,omitempty"`

	// What backs up and restores the files of a Bucket or an App. It needs sh, timeout, jq and restic 0.18 or later.
	// +optional
	Restic string `json:"restic,omitempty"`

	// What looks into a bucket for the newest backup to recover. It needs sh, the usual text commands and rclone.
	// +optional
	Rclone string `json:"rclone,omitempty"`
}

// Plan is a named size.
type Plan struct {
	// The CPU request.
	// +optional
	CPU resource.Quantity `json:"cpu,omitzero"`

	// The memory request and limit.
	// +optional
	Memory resource.Quantity `json:"memory,omitzero"`

	// The CPU limit. There is none when absent.
	// +optional
	CPULimit *resource.Quantity `json:"cpuLimit,omitempty"`

	// Where this plan's pods run. Its node selector is merged over the general one, and its tolerations are added.
	// +optional
	Placement Placement `json:"placement,omitzero"`
}

// Validate refuses a plan that no pod could have.
func (p Plan) Validate() error {
	if p.CPU.Sign() <= 0 || p.Memory.Sign() <= 0 {
		return errors.New("a plan needs cpu and memory above zero")
	}
	if p.CPULimit != nil && p.CPULimit.Cmp(p.CPU) < 0 {
		return errors.New("cpuLimit is below cpu")
	}
	return nil
}

// Resources returns the plan as a container's requests and limits.
func (p Plan) Resources() corev1.ResourceRequirements {
	r := corev1.ResourceRequirements{
		Requests: corev1.ResourceList{corev1.ResourceCPU: p.CPU, corev1.ResourceMemory: p.Memory},
		Limits:   corev1.ResourceList{corev1.ResourceMemory: p.Memory},
	}
	if p.CPULimit != nil {
		r.Limits[corev1.ResourceCPU] = *p.CPULimit
	}
	return r
}

// Placement says where pods run.
type Placement struct {
	// Labels that a node must have.
	// +optional
	NodeSelector map[string]string `json:"nodeSelector,omitempty"`

	// Taints that pods tolerate.
	// +optional
	Tolerations []corev1.Toleration `json:"tolerations,omitempty"`
}

// PolicyLevel says what a failed policy does.
// +kubebuilder:validation:Enum=Mandatory;Advisory
type PolicyLevel string

// Policy levels.
const (
	// PolicyMandatory blocks a creation or a change.
	PolicyMandatory PolicyLevel = "Mandatory"
	// PolicyAdvisory only warns.
	PolicyAdvisory PolicyLevel = "Advisory"
)

// Policy is a rule over a resource and its children.
type Policy struct {
	// The kinds that it applies to, each as App or, for one API group only, as App.allotment.dev. Every kind when absent.
	// +optional
	Kinds []string `json:"kinds,omitempty"`

	// Mandatory, the default, blocks a creation or a change. Advisory only warns.
	// +optional
	Level PolicyLevel `json:"level,omitempty"`

	// CEL over xr, children, images, hosts and settings, true when the resource complies.
	// +optional
	Expression string `json:"expression,omitempty"`

	// What the tenant should do about a failure.
	// +optional
	Message string `json:"message,omitempty"`
}

// Overlay is a patch to children.
type Overlay struct {
	// The children to patch.
	// +optional
	Target OverlayTarget `json:"target,omitzero"`

	// CEL over xr and settings. The patch applies only where it is true.
	// +optional
	When string `json:"when,omitempty"`

	// A strategic merge patch for Kubernetes' own workloads and Services, a JSON merge patch for other kinds.
	// Its strings may hold ${...}, CEL over xr and settings.
	// +optional
	Patch runtime.RawExtension `json:"patch,omitzero"`
}

// OverlayTarget picks children.
type OverlayTarget struct {
	// The children's kind, as Cluster or, for one API group only, as Cluster.postgresql.cnpg.io. The core group is written core.
	// +optional
	Kind string `json:"kind,omitempty"`

	// The kind of resource that they belong to, as App or App.allotment.dev. Every kind when absent.
	// +optional
	Of string `json:"of,omitempty"`
}
