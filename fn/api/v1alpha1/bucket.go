package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Bucket is S3-compatible object storage. An App that lists it under uses gets BUCKET_NAME and the AWS_* variables that a stock
// S3 client reads.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Class",type=string,JSONPath=`.status.class`
// +kubebuilder:printcolumn:name="Storage",type=string,JSONPath=`.status.storage`
// +kubebuilder:printcolumn:name="Endpoint",type=string,JSONPath=`.status.endpoint`,priority=1
// +kubebuilder:printcolumn:name="Public",type=string,JSONPath=`.status.publicEndpoint`,priority=1
// +kubebuilder:printcolumn:name="Backed-Up",type=string,JSONPath=".status.conditions[?(@.type=='BackedUp')].status",priority=1
// +kubebuilder:validation:XValidation:rule="!has(self.spec.backup) || self.spec.backup.bucket != self.metadata.name",fieldPath=".spec.backup.bucket",message="a Bucket cannot hold its own backups. Name another"
// +kubebuilder:validation:XValidation:rule="!has(self.spec.restore) || (!has(self.spec.restore.from) || self.spec.restore.from != self.metadata.name) && (!has(self.spec.restore.bucket) || self.spec.restore.bucket != self.metadata.name)",fieldPath=".spec.restore",message="a Bucket cannot be restored from itself. Give the copy another name, or use bucket and archive to restore one that is gone"
type Bucket struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// What the bucket should be. Every field is optional.
	Spec BucketSpec `json:"spec"`

	// How the bucket is doing.
	// +optional
	Status BucketStatus `json:"status,omitzero"`
}

// BucketSpec is what a Bucket should be.
// +kubebuilder:validation:XValidation:rule="!has(self.corsOrigins) || size(self.corsOrigins) == 0 || has(self.public) && self.public",fieldPath=".corsOrigins",message="browsers reach only a public Bucket. Set public to true, or remove corsOrigins"
// +kubebuilder:validation:XValidation:rule="!has(self.public) || !self.public || !has(self.class) || self.class == 'builtin'",fieldPath=".public",message="only a Bucket of the class builtin can be public. Remove the field"
// +kubebuilder:validation:XValidation:rule="!has(self.restore) || (has(oldSelf.restore) && self.restore == oldSelf.restore)",fieldPath=".restore",message="restore is read at creation only, and cannot be added or changed. Restore into a new Bucket"
// +kubebuilder:validation:XValidation:rule="!has(self.restore) || !has(self.restore.archive) || has(self.restore.keySecret) || has(self.backup)",fieldPath=".restore.keySecret",message="name the Secret with the key that the archive was written with"
type BucketSpec struct {
	// Room for objects, such as 50Gi. It can grow and never shrinks. When absent, what the bucket already has, or 10Gi for a new one.
	// +optional
	Storage Size `json:"storage,omitempty"`

	// The CPU and memory of the built-in class's gateway: small, medium, large or another plan from the platform's settings.
	// +optional
	// +kubebuilder:default=small
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	Plan string `json:"plan,omitempty"`

	// Where the objects are kept: builtin, a gateway on a volume in this namespace, or a class from the platform's settings.
	// It cannot change. When absent, the class that the bucket already has, or the platform's default for a new one.
	// +optional
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="a Bucket's class cannot change. Create a Bucket of the other class and copy the objects. To correct a class that does not exist, remove the field first"
	Class string `json:"class,omitempty"`

	// Whether the bucket has a host outside the cluster, for presigned URLs. The binding gains the key public-endpoint. Objects stay
	// private: a request that is not signed is refused. A change restarts the gateway. Only the built-in class can be public.
	// +optional
	Public bool `json:"public,omitempty"`

	// The sites whose pages may send requests to a public bucket, such as https://shop.example.com or https://*.example.com, or * for
	// any. They still need a presigned URL. A change restarts the gateway.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=20
	// +kubebuilder:validation:items:MaxLength=128
	// +kubebuilder:validation:items:XValidation:rule="self == '*' || self.matches('^[a-z][a-z0-9+.-]*://([*][.])?([a-z0-9-]+[.])*[a-z0-9-]+(:[0-9]{1,5})?$')",message="an origin is a scheme and a host in lower case, with an optional port and no path or final slash, such as https://shop.example.com"
	// +kubebuilder:validation:items:XValidation:rule="!self.matches('^(http://.*:80|https://.*:443)$')",message="browsers leave a scheme's usual port out of an origin, so this would match none. Remove the port"
	CORSOrigins *[]string `json:"corsOrigins,omitempty"` // A pointer keeps BucketSpec comparable, which Go callers may rely on.

	// Backs the objects up to another bucket. Only the built-in class has it.
	// +optional
	Backup *FileBackup `json:"backup,omitempty"`

	// Starts the bucket from a backup. It is read at creation only, so it can stay in the file for good. Only the built-in class has it.
	// +optional
	// +kubebuilder:validation:XValidation:rule="has(self.from) ? !has(self.bucket) && !has(self.archive) && !has(self.keySecret) : has(self.bucket) && has(self.archive)",message="give either from, or bucket and archive with their keySecret"
	// +kubebuilder:validation:XValidation:rule="!has(self.archive) || self.archive.endsWith('.bucket')",fieldPath=".archive",message="the name of a Bucket's archive ends in .bucket"
	Restore *FileRestore `json:"restore,omitempty"`

	// Raise it to replace the access keys. The gateway and the Apps that use it restart. A class that is an ObjectBucketClaim cannot do so.
	// +optional
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=1000000000
	// +kubebuilder:validation:XValidation:rule="self >= oldSelf",message="credentialsVersion cannot fall, since old credentials are not kept. Keep it, or raise it to rotate"
	CredentialsVersion int64 `json:"credentialsVersion,omitempty"`

	// What happens to the objects and the keys when the Bucket is deleted. Retain keeps them for the next Bucket of this name.
	// Delete destroys them.
	// +optional
	// +kubebuilder:default=Retain
	DeletionPolicy DeletionPolicy `json:"deletionPolicy,omitempty"`
}

// BucketStatus is how a Bucket is doing.
type BucketStatus struct {
	CommonStatus `json:",inline"`

	// The class that the bucket was made with.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	Class string `json:"class,omitempty"`

	// The room that the bucket has now.
	// +optional
	// +kubebuilder:validation:MaxLength=32
	Storage string `json:"storage,omitempty"`

	// The URL of the S3 API.
	// +optional
	// +kubebuilder:validation:MaxLength=2048
	Endpoint string `json:"endpoint,omitempty"`

	// The URL of the S3 API outside the cluster, when the bucket is public.
	// +optional
	// +kubebuilder:validation:MaxLength=2048
	PublicEndpoint string `json:"publicEndpoint,omitempty"`

	// The bucket's name in the S3 API.
	// +optional
	// +kubebuilder:validation:MaxLength=255
	Bucket string `json:"bucket,omitempty"`

	// What can be restored.
	// +optional
	Backup *FileBackupStatus `json:"backup,omitempty"`

	// The archive and the time of the backup that the bucket was last filled from. Absent if that never happened.
	// +optional
	// +kubebuilder:validation:MaxLength=200
	RestoredFrom string `json:"restoredFrom,omitempty"`
}
