package backup

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/object"
	"allotment.dev/allotment/internal/archive"
)

const keyStore = "backup-keys"

// The keys of the store, beside those of a Bucket's binding. They are a stored format.
const (
	// dataKey has the tenant's key, there and in the Secret that keySecret names.
	dataKey     = "key"
	dataArchive = "archive"
	dataDays    = "retention-days"

	// dataValues has the generated values as JSON, and dataSealed the same as seal gives them.
	dataValues = "values"
	dataSealed = "sealed"

	// What the archive was started for: the UIDs of the Namespace, of the bucket's storage and of the claim.
	dataNamespace = "namespace-uid"
	dataStorage   = "storage-uid"
	dataVolume    = "volume-uid"
	// dataResource is the UID of the resource that has set the retention.
	dataResource = "resource-uid"
)

// store is the Secret that has all that a backup's pod needs. In one object, the archive never changes apart from its bucket or key.
type store map[string]string

func storeIn(secret object.Object) store {
	s := store{}
	for key := range secret.Entries("data") {
		s[key], _ = secret.SecretValue(key)
	}
	return s
}

func storeName(name, kindName string) string {
	return name + "." + strings.ToLower(kindName) + "-backup"
}

// IsStore reports whether a Secret is the one that says where the backups of the resource in its labels go.
func IsStore(name string, labels map[string]string) bool {
	return name == storeName(labels[v1alpha1.LabelName], labels[v1alpha1.LabelKind])
}

func (w *Work) storeName() string { return storeName(w.Name, w.Kind) }

func (w *Work) observedStore() object.Object {
	return w.ChildOrRetained(keyStore, kind.Secret(w.storeName())).Object
}

// nextStore returns what the store should have, or else why that is not known.
func (w *Work) nextStore(last store, bucket object.Object) (next store, wait *kind.Problem) {
	l, unbound := archive.Locate(w.Request, w.Field+".backup.bucket", w.Backup.Bucket)
	key, noKey := readKey(w.Request, w.Field+".backup.keySecret", string(w.Backup.KeySecret))
	values, generated := w.generatedValues()
	if wait = cmp.Or(unbound, noKey, generated); wait != nil {
		return nil, wait
	}
	if w.Volume != nil && !w.claim.Exists() {
		return nil, starting()
	}

	next = store{
		dataKey: key, dataDays: strconv.Itoa(int(w.Backup.RetentionDays)), dataValues: values, dataSealed: last[dataSealed],
		dataNamespace: w.NamespaceUID, dataStorage: archive.StorageOf(bucket), dataVolume: w.claim.UID(), dataResource: w.XR.UID(),
		dataArchive: last[dataArchive],
	}
	maps.Copy(next, l)
	if l.SameBucket(archive.Location(last)) {
		next[dataStorage] = cmp.Or(next[dataStorage], last[dataStorage])
	}
	if !w.continues(last, next) {
		next[dataArchive] = w.newArchive(last[dataArchive])
	}
	if values != last[dataValues] || key != last[dataKey] {
		next[dataSealed], wait = w.sealValues(key, values)
	}
	return next, wait
}

// continues reports whether backups go on in the same archive. Only the archive in use is ever written to or pruned.
func (w *Work) continues(last, next store) bool {
	lastDays, _ := strconv.Atoi(last[dataDays])
	switch {
	case last[dataArchive] == "", !archive.Location(last).SameBucket(archive.Location(next)), last[dataKey] != next[dataKey]:
		return false
	case last[dataNamespace] != next[dataNamespace], last[dataVolume] != next[dataVolume]:
		return false
	case last[dataStorage] != "" && last[dataStorage] != next[dataStorage]:
		return false
	default:
		// Whoever may not shorten the retention must not get there by deleting the resource and making it again.
		return last[dataResource] == next[dataResource] || int(w.Backup.RetentionDays) >= lastDays
	}
}

// newArchive names an archive that sorts after the last, whose clock may have been ahead.
func (w *Work) newArchive(last string) string {
	started := slices.MaxFunc([]time.Time{w.Now, startOf(last).Add(time.Second)}, time.Time.Compare)
	return strings.Join([]string{w.Namespace, w.Name, started.UTC().Format(archive.TimeFormat), strings.ToLower(w.Kind)}, ".")
}

// resourceOf returns the name of the resource that an archive is of.
func resourceOf(archiveName string) string {
	_, rest, _ := strings.Cut(archiveName, ".")
	name, _, _ := strings.Cut(rest, ".")
	return name
}

// startOf returns when an archive was started, or the zero time.
func startOf(name string) (started time.Time) {
	if parts := strings.Split(name, "."); len(parts) == 4 {
		started, _ = time.Parse(archive.TimeFormat, parts[2])
	}
	return started
}

// generatedValues returns, as JSON, every value that the resource has ever generated: an earlier release may need one again.
func (w *Work) generatedValues() (string, *kind.Problem) {
	secret := w.credentials()
	switch {
	case !w.HasValues:
		return "", nil
	case !secret.Exists() && w.Generates:
		return "", kind.Problemf(v1alpha1.ReasonProvisioning, "Generating credentials.")
	case !secret.Exists():
		return "", nil
	}
	values := storeIn(secret)
	maps.DeleteFunc(values, func(key, _ string) bool { return kind.IsBookkeeping(key) })
	encoded, _ := json.Marshal(values) // A map of text always encodes.
	return string(encoded), nil
}

func (w *Work) credentials() object.Object {
	return w.ChildOrRetained(kind.CredentialsKey, kind.Secret(w.CredentialsName())).Object
}

func (w *Work) sealValues(key, values string) (string, *kind.Problem) {
	if values == "" {
		return "", nil
	}
	sealed, err := seal(key, []byte(values))
	if len(sealed) > maxSealed {
		return "", kind.FieldProblemf(v1alpha1.ReasonInvalidSpec, w.Field+".backup",
			"the generated values in the Secret %s take %d bytes when encrypted, and no more than %d can be restored. That is about 50 values. "+
				"Move some to a Secret of your own, and then remove their keys from this one, which keeps even those that are no longer used.",
			w.CredentialsName(), len(sealed), maxSealed)
	}
	return sealed, kind.AsProblem(err)
}

// storeChild returns the Secret. While the resource is held, what keeps its backups true still gets through.
func (w *Work) storeChild(last, next store, wait *kind.Problem) kind.Child {
	secret := &corev1.Secret{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"}, ObjectMeta: metav1.ObjectMeta{Name: w.storeName()}, Data: map[string][]byte{},
	}
	if storage := next[dataStorage]; storage != "" {
		secret.Annotations = map[string]string{archive.AnnotationStorage: storage} // A purge of that Bucket warns by it.
	}
	for key, value := range next {
		secret.Data[key] = []byte(value)
	}
	child := kind.Child{Key: keyStore, Object: secret, Holds: kind.HoldsSupport, Held: kind.Hold{For: wait}}
	pass := func(why kind.Why, key, value string) {
		child.Held.Except = append(child.Held.Except, kind.Set(why, []byte(value), "data", key))
	}
	if last[dataArchive] != "" && last[dataNamespace] != w.NamespaceUID {
		pass(kind.Place, dataArchive, w.newArchive(last[dataArchive]))
		pass(kind.Place, dataNamespace, w.NamespaceUID)
	}
	if next != nil && next[dataArchive] == last[dataArchive] {
		pass(kind.Credentials, archive.KeyID, next[archive.KeyID])
		pass(kind.Credentials, archive.KeySecret, next[archive.KeySecret])
		if next[dataSealed] != "" {
			pass(kind.Credentials, dataValues, next[dataValues])
			pass(kind.Credentials, dataSealed, next[dataSealed])
		}
	}
	return child
}
