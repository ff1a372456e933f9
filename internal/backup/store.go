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

// The keys of the store's data, beside those of a Bucket's binding. They are a stored format, as are its annotations.
const (
	// dataKey has the tenant's key, there and in the Secret that keySecret names.
	dataKey = "key"

	// dataValues has the generated values as JSON, and dataSealed the same as seal gives them.
	dataValues = "values"
	dataSealed = "sealed"

	// A pod can read only the data, so that repeats two of the annotations.
	dataArchive = "archive"
	dataDays    = "retention-days"
)

const (
	annotationArchive = v1alpha1.Group + "/archive"
	annotationDays    = v1alpha1.Group + "/retention-days"

	// annotationPlace is a digest of what the archive was started for: the bucket, the key and the claim.
	annotationPlace = v1alpha1.Group + "/archive-for"
	// annotationResource is the UID of the resource that has set the retention.
	annotationResource = v1alpha1.Group + "/resource-uid"
)

// store is the Secret that has all that a backup's pod needs. In one object, the archive never changes apart from its bucket or key.
// Decisions go by its annotations, since a preview may not know its data.
type store struct {
	data map[string]string
	facts
}

type facts struct{ archive, days, place, namespace, storage, resource string }

func (f *facts) byAnnotation() map[string]*string {
	return map[string]*string{
		annotationArchive: &f.archive, annotationDays: &f.days, annotationPlace: &f.place, annotationResource: &f.resource,
		v1alpha1.AnnotationArchiveNamespace: &f.namespace, archive.AnnotationStorage: &f.storage,
	}
}

func storeIn(secret object.Object) store {
	s := store{data: dataOf(secret)}
	for key, fact := range s.byAnnotation() {
		*fact = secret.Annotation(key)
	}
	return s
}

func dataOf(secret object.Object) map[string]string {
	data := map[string]string{}
	for key := range secret.Entries("data") {
		data[key], _ = secret.SecretValue(key)
	}
	return data
}

func (s store) equal(other store) bool {
	return s.facts == other.facts && maps.Equal(s.data, other.data)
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

// nextStore returns what the store should have. If that is not known, it has no archive, and wait says why.
func (w *Work) nextStore(last store, bucket object.Object) (next store, wait *kind.Problem) {
	l, unbound := archive.Locate(w.Request, w.Field+".backup.bucket", w.Backup.Bucket)
	key, noKey := readKey(w.Request, w.Field+".backup.keySecret", string(w.Backup.KeySecret))
	values, generated := w.generatedValues()
	if wait = cmp.Or(unbound, noKey, generated); wait != nil {
		return store{}, wait
	}
	if w.Volume != nil && !w.claim.Exists() {
		return store{}, starting()
	}

	// The digest has 24 bits, which say next to nothing of a key.
	next.facts = facts{
		archive: last.archive, days: strconv.Itoa(int(w.Backup.RetentionDays)), namespace: w.NamespaceUID, resource: w.XR.UID(),
		place: archive.Digest(l[archive.KeyEndpoint], l[archive.KeyBucket], key, w.claim.UID()), storage: archive.StorageOf(bucket),
	}
	if next.place == last.place {
		next.storage = cmp.Or(next.storage, last.storage)
	}
	if !w.continues(last.facts, next.facts) {
		next.archive = w.newArchive(last.archive)
	}
	next.data = map[string]string{dataKey: key, dataArchive: next.archive, dataDays: next.days, dataValues: values, dataSealed: last.data[dataSealed]}
	maps.Copy(next.data, l)
	if values != last.data[dataValues] || key != last.data[dataKey] {
		next.data[dataSealed], wait = w.sealValues(key, values)
	}
	return next, wait
}

// continues reports whether backups go on in the same archive. Only the archive in use is ever written to or pruned.
func (w *Work) continues(last, next facts) bool {
	if last.place != next.place || last.namespace != next.namespace || last.storage != "" && last.storage != next.storage {
		return false
	}
	// Whoever may not shorten the retention must not get there by deleting the resource and making it again.
	lastDays, _ := strconv.Atoi(last.days)
	return last.archive != "" && (last.resource == next.resource || int(w.Backup.RetentionDays) >= lastDays)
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
	values := dataOf(secret)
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
	for key, value := range next.data {
		secret.Data[key] = []byte(value)
	}
	for key, fact := range next.byAnnotation() {
		if *fact != "" {
			metav1.SetMetaDataAnnotation(&secret.ObjectMeta, key, *fact)
		}
	}

	var passes []kind.Change
	if last.archive != "" && last.namespace != w.NamespaceUID {
		own := w.newArchive(last.archive)
		passes = append(passes, kind.Set(kind.Place, []byte(own), "data", dataArchive), kind.SetAnnotation(kind.Place, annotationArchive, own),
			kind.SetAnnotation(kind.Place, v1alpha1.AnnotationArchiveNamespace, w.NamespaceUID))
	}
	if next.archive != "" && next.archive == last.archive {
		keys := []string{archive.KeyID, archive.KeySecret}
		if next.data[dataSealed] != "" {
			keys = append(keys, dataValues, dataSealed)
		}
		for _, key := range keys {
			passes = append(passes, kind.Set(kind.Credentials, []byte(next.data[key]), "data", key))
		}
	}
	return kind.Child{Key: keyStore, Object: secret, Holds: kind.HoldsSupport, Held: kind.Hold{For: wait, Except: passes}}
}
