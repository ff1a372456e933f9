package v1alpha1

// Files is a folder or a single file that is mounted read-only.
// +kubebuilder:validation:XValidation:rule="(has(self.secret) ? 1 : 0) + (has(self.configMap) ? 1 : 0) + (has(self.content) ? 1 : 0) == 1",message="set exactly one of secret, configMap and content"
// +kubebuilder:validation:XValidation:rule="!has(self.key) || !has(self.content)",fieldPath=".key",message="key picks a file from a Secret or ConfigMap: remove it"
type Files struct {
	// The folder, or with key or content the file. It hides whatever the image has there.
	MountPath MountPath `json:"mountPath"`

	// A Secret in this namespace.
	// +optional
	Secret LocalName `json:"secret,omitempty"`

	// A ConfigMap in this namespace.
	// +optional
	ConfigMap LocalName `json:"configMap,omitempty"`

	// The one key to mount, as a file. The other files of its folder stay as the image has them.
	// +optional
	Key DataKey `json:"key,omitempty"`

	// The text of the file. It is part of the release, and anyone who can read the App can read it.
	// +optional
	// +kubebuilder:validation:MaxLength=65536
	Content *string `json:"content,omitempty"`
}

// Disk is an App's volume.
//
// +kubebuilder:validation:XValidation:rule="!has(self.restore) || has(self.backup) || has(self.restore.from) || has(self.restore.keySecret)",fieldPath=".restore",message="without backup, a restore needs from, or else bucket, archive and keySecret"
type Disk struct {
	// The volume's size, such as 10Gi. It can grow and never shrink. When absent, that of the existing volume, or else 10Gi.
	// +optional
	Size Size `json:"size,omitempty"`

	// The folder that the volume is mounted at.
	MountPath MountPath `json:"mountPath"`

	// Folders of the volume that are also mounted elsewhere, for a program that keeps its data in several places.
	// +optional
	// +listType=map
	// +listMapKey=mountPath
	// +kubebuilder:validation:MaxItems=16
	Mounts *[]DiskMount `json:"mounts,omitempty"`

	// Backs up the disk's files, and the App's generated values with them.
	// +optional
	Backup *FileBackup `json:"backup,omitempty"`

	// Fills a new disk from a backup, or on request replaces the files of the one that exists.
	// +optional
	// +kubebuilder:validation:XValidation:rule="!has(self.archive) || self.archive.endsWith('.app')",fieldPath=".archive",message="the name of an App's archive ends in .app"
	Restore *DiskRestore `json:"restore,omitempty"`
}

// DiskMount is a folder of an App's disk that is mounted at a path of its own.
type DiskMount struct {
	// The folder, counted from the top of the disk, such as uploads. It is made if it is missing.
	// +kubebuilder:validation:MaxLength=256
	// +kubebuilder:validation:XValidation:rule="self.matches('^[^/]+(/[^/]+)*$') && !self.matches('(^|/)[.][.]?(/|$)')",message="write a folder of the disk, such as uploads, with no slash at either end and no '..'"
	Folder string `json:"folder"`

	// Where it is mounted.
	MountPath MountPath `json:"mountPath"`
}

// MountPath is a folder or a file in a container.
// +kubebuilder:validation:MaxLength=256
// +kubebuilder:validation:XValidation:rule="self.matches('^(/[^/:]+)+/?$') && !self.matches('/[.][.]?(/|$)')",message="write an absolute path below the root, such as /data, with no ':' and no '..'"
// +kubebuilder:validation:XValidation:rule="!self.matches('^/bindings(/|$)')",message="/bindings is where uses mounts bindings: choose another folder"
type MountPath string
