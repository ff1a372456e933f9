package v1alpha1

// AnnotationAdoptBy is the consent of an object that Allotment has not made to be adopted by the resource of that name.
const AnnotationAdoptBy = Group + "/adopt-by"

// DatabaseImport names the PostgreSQL database to copy in.
type DatabaseImport struct {
	// The name of a Secret in this namespace that has the database's URL, such as postgres://user:password@host:5432/shop.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$`
	Secret string `json:"secret"`

	// The key of that Secret that has the URL.
	// +optional
	// +kubebuilder:default=uri
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[-._a-zA-Z0-9]+$`
	Key string `json:"key,omitempty"`
}

// DatabaseAdopt names the Cluster to take over.
type DatabaseAdopt struct {
	// The name of a CloudNativePG Cluster in this namespace. It must have the annotation allotment.dev/adopt-by, with this Database's name.
	// +kubebuilder:validation:MaxLength=50
	// +kubebuilder:validation:Pattern=`^[a-z]([-a-z0-9]*[a-z0-9])?$`
	Cluster string `json:"cluster"`
}
