package database

import (
	"cmp"

	barmanapi "github.com/cloudnative-pg/barman-cloud/pkg/api"
	cnpg "github.com/cloudnative-pg/cloudnative-pg/api/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/object"
	input "allotment.dev/allotment/input/v1alpha1"
	"allotment.dev/allotment/internal/archive"
)

// purpose tells a Database's two ObjectStores apart.
type purpose string

const (
	forBackup  purpose = "backup"
	forRestore purpose = "restore"
)

func (p purpose) storeKey() string  { return string(p) + "-store" }
func (p purpose) secretKey() string { return string(p) + "-keys" }

// The plugin's names for the ObjectStore that a Cluster uses, and for the folder in its bucket.
const (
	parameterStore   = "barmanObjectName"
	parameterArchive = "serverName"
)

// objectStore is the part of the Barman Cloud plugin's ObjectStore that is used here. The plugin's own package would bring
// its whole module in.
type objectStore struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Spec objectStoreSpec `json:"spec"`
}

type objectStoreSpec struct {
	Configuration   cnpg.BarmanObjectStoreConfiguration `json:"configuration"`
	RetentionPolicy string                              `json:"retentionPolicy,omitempty"`
	Sidecar         sidecar                             `json:"instanceSidecarConfiguration"`
}

type sidecar struct {
	Env       []corev1.EnvVar             `json:"env,omitempty"`
	Resources corev1.ResourceRequirements `json:"resources"`
}

// sidecarSize leaves room for the parts of an upload, which are held in memory. A quota refuses a container that states none.
func sidecarSize() corev1.ResourceRequirements {
	return corev1.ResourceRequirements{
		Requests: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("10m"), corev1.ResourceMemory: resource.MustParse("64Mi")},
		Limits:   corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("512Mi")},
	}
}

func pathOf(l archive.Location) string {
	return "s3://" + cmp.Or(l[archive.KeyBucket], "unknown") + "/"
}

// store returns an ObjectStore and the Secret of its keys. That is a copy, since a binding goes with its Bucket while a retained
// Cluster keeps archiving.
func (d *database) store(p purpose, l archive.Location, retention string, annotations map[string]string, wait *kind.Problem) []kind.Child {
	name := d.names.store(p)
	secret := &corev1.Secret{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"},
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Data:       map[string][]byte{},
	}
	for key, value := range l {
		secret.Data[key] = []byte(value)
	}
	selector := func(key string) *cnpg.SecretKeySelector {
		if l[key] == "" {
			return nil
		}
		return &cnpg.SecretKeySelector{LocalObjectReference: cnpg.LocalObjectReference{Name: name}, Key: key}
	}

	store := &objectStore{
		TypeMeta:   metav1.TypeMeta{APIVersion: barmanAPI, Kind: "ObjectStore"},
		ObjectMeta: metav1.ObjectMeta{Name: name, Annotations: annotations},
		Spec: objectStoreSpec{
			RetentionPolicy: retention,
			Configuration: cnpg.BarmanObjectStoreConfiguration{
				DestinationPath: pathOf(l),
				EndpointURL:     l[archive.KeyEndpoint],
				EndpointCA:      selector(archive.KeyAuthority),
				BarmanCredentials: cnpg.BarmanCredentials{AWS: &cnpg.S3Credentials{
					AccessKeyIDReference:     selector(archive.KeyID),
					SecretAccessKeyReference: selector(archive.KeySecret),
					RegionReference:          selector(archive.KeyRegion),
				}},
				Wal:  &cnpg.WalBackupConfiguration{Compression: "gzip", MaxParallel: 2},
				Data: d.baseBackupFormat(),
			},
			Sidecar: sidecar{Resources: archive.LimitCPU(d.plan, sidecarSize()), Env: []corev1.EnvVar{
				// Many S3 servers refuse the checksums that recent AWS SDKs send by default.
				{Name: "AWS_REQUEST_CHECKSUM_CALCULATION", Value: "when_required"},
				{Name: "AWS_RESPONSE_CHECKSUM_VALIDATION", Value: "when_required"},
			}},
		},
	}

	holds := kind.HoldsNothing
	if p == forBackup {
		holds = kind.HoldsSupport
	}
	return []kind.Child{
		{Key: p.secretKey(), Object: secret, Held: kind.Hold{For: wait}, Holds: holds},
		{Key: p.storeKey(), Object: store, Held: kind.Hold{For: wait}, Holds: holds},
	}
}

// baseBackupFormat says how base backups are written. A restore tells each one's compression from the names of its files. The log
// stays compressed whatever the setting: a segment is often mostly padding, and is cut into equal parts only after it has been compressed.
func (d *database) baseBackupFormat() *cnpg.DataBackupConfiguration {
	format := &cnpg.DataBackupConfiguration{ImmediateCheckpoint: true}
	if chosen := cmp.Or(d.req.Settings.Postgres.BackupCompression, input.BackupCompressionGzip); chosen != input.BackupCompressionNone {
		format.Compression = barmanapi.CompressionType(chosen)
	}
	return format
}

func backupStoreRef(n names) kind.Ref {
	return kind.Ref{APIVersion: barmanAPI, Kind: "ObjectStore", Name: n.store(forBackup)}
}

func barman(store, archive string) cnpg.PluginConfiguration {
	return cnpg.PluginConfiguration{
		Name: barmanPlugin, Enabled: new(true), IsWALArchiver: new(false),
		Parameters: map[string]string{parameterStore: store, parameterArchive: archive},
	}
}

// window is what the plugin knows of one archive. An ObjectStore has one for every archive that has gone through it.
type window struct{ earliest, lastSuccess, lastFailure string }

func windowOf(store object.Object, archive string) window {
	w := store.At("status", "serverRecoveryWindow", archive)
	return window{w.Text("firstRecoverabilityPoint"), w.Text("lastSuccessfulBackupTime"), w.Text("lastFailedBackupTime")}
}
