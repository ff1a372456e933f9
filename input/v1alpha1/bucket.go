package v1alpha1

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
)

// BuiltinBucketClass is the class that needs no settings: an S3 gateway on a volume in the Bucket's own namespace.
const BuiltinBucketClass = BuiltinClass

// Buckets says where a Bucket's objects are kept.
type Buckets struct {
	// The class of a new Bucket that names none: builtin, or one of classes. Existing Buckets keep theirs.
	// +optional
	DefaultClass string `json:"defaultClass,omitempty"`

	// The classes beside builtin, by name. A Bucket of one of these is an ObjectBucketClaim, whose CRD must be installed.
	// +optional
	Classes map[string]BucketClass `json:"classes,omitempty"`
}

// BucketClass is an object store that serves ObjectBucketClaims, such as Rook Ceph or NooBaa.
type BucketClass struct {
	// The StorageClass that new claims name.
	// +optional
	StorageClass string `json:"storageClass,omitempty"`

	// The URL that bindings give in place of the one that the provisioner reports. AWS SDKs put the bucket's name in front of
	// its host, so use an IP address or a name with wildcard DNS.
	// +optional
	Endpoint string `json:"endpoint,omitempty"`

	// The region that bindings give in place of the one that the provisioner reports, or of us-east-1 where it reports none.
	// +optional
	Region string `json:"region,omitempty"`

	// The certificates, in PEM, of the private authority that signs the endpoint. Bindings with an https endpoint give them as ca.crt.
	// +optional
	CABundle string `json:"caBundle,omitempty"`
}

// Validate refuses classes that cannot be used.
func (b Buckets) Validate() error {
	if _, ok := b.Classes[b.DefaultClass]; !ok && b.DefaultClass != "" && b.DefaultClass != BuiltinBucketClass {
		return fmt.Errorf("buckets.defaultClass: there is no class %q. Add it to buckets.classes, or use %s", b.DefaultClass, BuiltinBucketClass)
	}
	for _, name := range slices.Sorted(maps.Keys(b.Classes)) {
		switch class := b.Classes[name]; {
		case name == BuiltinBucketClass:
			return fmt.Errorf("buckets.classes.%s: the built-in class cannot be redefined. Choose another name", name)
		case class.StorageClass == "":
			return fmt.Errorf("buckets.classes.%s.storageClass: it is missing. Name the StorageClass of the object store's provisioner", name)
		case class.Endpoint != "" && !isServerURL(class.Endpoint):
			return fmt.Errorf("buckets.classes.%s.endpoint: it is not the URL of a server. Write one such as https://s3.example.com", name)
		}
	}
	return nil
}

func isServerURL(text string) bool {
	u, err := url.Parse(text)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != "" && u.User == nil
}
