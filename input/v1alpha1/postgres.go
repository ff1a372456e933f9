package v1alpha1

// Postgres says what a Database may ask for.
type Postgres struct {
	// The major version of a new Database whose spec names none. An existing Database keeps its own.
	// +optional
	DefaultVersion int32 `json:"defaultVersion,omitempty"`

	// The namespace of the CloudNativePG operator, which a Database's NetworkPolicy admits.
	// +optional
	OperatorNamespace string `json:"operatorNamespace,omitempty"`

	// The extensions that a Database may install, by name. False withdraws one that an earlier layer allows.
	// +optional
	Extensions map[string]bool `json:"extensions,omitempty"`

	// The parameters that a Database may set, by name, and the values that each may have.
	// +optional
	Parameters map[string]PostgresParameter `json:"parameters,omitempty"`

	// How base backups are compressed: gzip, which is the default, bzip2, lz4, snappy or none. Cloudflare R2 needs none, because it
	// refuses an upload whose parts differ in size. A change applies from the next base backup, and earlier ones can still be restored.
	// +optional
	BackupCompression BackupCompression `json:"backupCompression,omitempty"`
}

// BackupCompression is a way to compress base backups that the Barman Cloud plugin offers.
// +kubebuilder:validation:Enum=gzip;bzip2;lz4;snappy;none
type BackupCompression string

// The ways to compress base backups.
const (
	BackupCompressionGzip   BackupCompression = "gzip"
	BackupCompressionBzip2  BackupCompression = "bzip2"
	BackupCompressionLZ4    BackupCompression = "lz4"
	BackupCompressionSnappy BackupCompression = "snappy"
	BackupCompressionNone   BackupCompression = "none"
)

// PostgresParameter says which values a parameter may have. PostgreSQL does not start on one that it cannot use.
type PostgresParameter struct {
	// The lowest and highest value: whole numbers ("10"), decimals ("0.5"), sizes (64kB) or durations (30s).
	// +optional
	Range []string `json:"range,omitempty"`

	// Values that are allowed beside the range.
	// +optional
	Values []string `json:"values,omitempty"`

	// Withdraws a parameter that an earlier layer allows.
	// +optional
	Forbidden bool `json:"forbidden,omitempty"`
}
