package engine

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/object"
	"allotment.dev/allotment/fn/record"
)

const credentialBytes = 32

func checksum(key, value string) string {
	sum := sha256.Sum256([]byte(key + "=" + value))
	return hex.EncodeToString(sum[:8]) + "\n"
}

// credentials are the resource's generated values.
type credentials struct {
	// secret is the Secret that has them, and version the spec.credentialsVersion that they were generated for.
	secret  object.Object
	version int64
	// rotating says that the spec asks for a later version.
	rotating bool

	// values are those that the kind has asked for, with "" for one that is not stored yet.
	values map[string]string
	// complete says that each of those is at hand.
	complete bool
}

// readCredentials is for after the kind has asked for its values.
func readCredentials(v *view) credentials {
	c := credentials{values: v.generated, complete: true}
	if len(c.values) > 0 {
		c.secret = v.credentialsSecret()
	} else if own := v.children[kind.CredentialsKey]; own.Name() == v.credentialsName() {
		c.secret = own
	}
	for _, value := range c.values {
		c.complete = c.complete && value != ""
	}
	c.version = v.versionOf(c.secret)
	c.rotating = v.xr.Int("spec", "credentialsVersion") > c.version
	return c
}

func (r resource) credentialsName() string {
	return (&kind.Request{Kind: r.kind, Name: r.name}).CredentialsName()
}

// isCredentials reports whether a child is the Secret of generated values. Another function may have used its key for something else.
func (r resource) isCredentials(c child) bool {
	return c.Key == kind.CredentialsKey && c.ref.Name == r.credentialsName()
}

// versionOf returns the spec.credentialsVersion that a Secret's values were generated for, or are about to be.
func (r resource) versionOf(secret object.Object) int64 {
	stored, err := strconv.ParseInt(secret.Annotation(v1alpha1.AnnotationCredentialsVersion), 10, 64)
	if err != nil {
		return r.xr.Int("spec", "credentialsVersion")
	}
	return stored
}

// storedValue returns a generated value, or "". One that was edited or deleted by hand is taken from a copy, since servers that
// have started with it know no other.
func (r resource) storedValue(secret object.Object, key string, copies []kind.Copy) string {
	value, _ := secret.SecretValue(key)
	checksums, _ := secret.SecretValue(kind.DataChecksums)
	if strings.Contains(checksums, checksum(key, value)) {
		return value
	}
	for _, c := range copies {
		copied, _ := r.children[c.ChildKey].SecretValue(c.DataKey)
		if strings.Contains(checksums, checksum(key, copied)) || !secret.Exists() && looksGenerated(copied) {
			return copied
		}
	}
	return value
}

// looksGenerated stands in for the checksums once they are gone too, since a copy can have been edited as well.
func looksGenerated(value string) bool {
	b, err := hex.DecodeString(value)
	return err == nil && len(b) == credentialBytes
}

// lostKey returns a key that the Secret was given, no longer has, and has no copy of, or "".
func (c credentials) lostKey() (lost string) {
	if c.complete {
		return ""
	}
	last, _ := record.Read(c.secret.Annotation(v1alpha1.AnnotationLastDesired)) // With no record, nothing is known to have been sent.
	for key, value := range c.values {
		if value == "" && form(last).get("data", key) != nil {
			lost = max(lost, key)
		}
	}
	return lost
}

// awaitedBy holds a Secret that may have been built from a value that is not stored yet.
func (c credentials) awaitedBy(other child) *kind.Problem {
	if c.complete || other.Key == kind.CredentialsKey || !isSecret(other.ref) {
		return nil
	}
	return kind.Problemf(v1alpha1.ReasonProvisioning, "Generating credentials.")
}

// credentialsChild returns the Secret of generated values. It is the only child that is given a value before that value is stored.
// With no source of randomness, it generates none.
func credentialsChild(r resource, c credentials, shape kind.CredentialsShape, random io.Reader) (child, error) {
	// A value that is no longer asked for is kept: a held release may still read it, and the field may come back.
	values := map[string]string{}
	for key := range c.secret.Entries("data") {
		if !kind.IsBookkeeping(key) {
			values[key], _ = c.secret.SecretValue(key)
		}
	}
	maps.Copy(values, c.values)
	var wait *kind.Problem
	if !c.secret.Exists() {
		maps.Copy(values, shape.Restored)
		if wait = shape.Wait; wait != nil {
			random = nil
		}
	}
	maps.Copy(values, shape.Data)

	out := child{Child: kind.Child{
		Key: kind.CredentialsKey, Holds: kind.HoldsData, IfLost: "To keep its values, restore the Secret from a backup, labels and all.",
		Held: kind.Hold{For: wait},
	}}
	data, replaced := map[string][]byte{}, ""
	for _, key := range slices.Sorted(maps.Keys(values)) {
		value := values[key]
		if _, fixed := shape.Data[key]; !fixed && random != nil && (value == "" || c.rotating) {
			if value != "" {
				replaced += checksum(key, value)
			}
			fresh := make([]byte, credentialBytes)
			if _, err := io.ReadFull(random, fresh); err != nil {
				return child{}, fmt.Errorf("cannot generate a credential: %w", err)
			}
			value, out.basedOn = hex.EncodeToString(fresh), c.secret.Text("metadata", "resourceVersion")
		}
		data[key] = []byte(value)
		data[kind.DataChecksums] = append(data[kind.DataChecksums], checksum(key, value)...)
	}
	if retired, _ := c.secret.SecretValue(kind.DataRetired); retired+replaced != "" {
		data[kind.DataRetired] = []byte(retire(retired, replaced))
	}

	version := strconv.FormatInt(max(c.version, r.xr.Int("spec", "credentialsVersion")), 10)
	secret := newSecret(r.credentialsName(), shape.Type, c.secret, data)
	secret.Labels, secret.Annotations = shape.Labels, map[string]string{v1alpha1.AnnotationCredentialsVersion: version}
	out.Object = secret
	if c.rotating && shape.RotatesWhileHeld {
		out.Held.Except = []kind.Change{
			kind.Set(kind.Credentials, data, "data"), kind.SetAnnotation(kind.Credentials, v1alpha1.AnnotationCredentialsVersion, version),
		}
	}
	return out, nil
}

// newSecret returns a Secret of the given type, or of the type that it already has, which cannot change.
func newSecret(name string, secretType corev1.SecretType, existing object.Object, data map[string][]byte) *corev1.Secret {
	if fixed := existing.Text("type"); fixed != "" {
		secretType = corev1.SecretType(fixed)
	}
	if secretType == "" {
		secretType = corev1.SecretTypeOpaque
	}
	return &corev1.Secret{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"},
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Type:       secretType,
		Data:       data,
	}
}
