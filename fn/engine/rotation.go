package engine

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
)

// A rotation that stopped halfway would lock every client out. So once the Secret of generated values has new ones, they reach held
// children too. That needs neither the kind nor the settings, since either may be what is broken.

// retiredKept is how many replaced values are remembered: enough for several rotations of a Database with the most users.
const retiredKept = 256

// retire returns the value of kind.DataRetired once the given checksums are those of replaced values.
func retire(retired, checksums string) string {
	lines := slices.Collect(strings.Lines(checksums + retired))
	return strings.Join(lines[:min(len(lines), retiredKept)], "")
}

var generatedValue = regexp.MustCompile(`[0-9a-f]{64}`)

// renew returns text with the current value in place of each one that a rotation has replaced.
func (c credentials) renew(text string) string {
	retired, _ := c.secret.SecretValue(kind.DataRetired)
	if retired == "" {
		return text
	}
	return generatedValue.ReplaceAllStringFunc(text, func(old string) string {
		for key := range c.secret.Entries("data") {
			if strings.Contains(retired, checksum(key, old)) {
				current, _ := c.secret.SecretValue(key)
				return current
			}
		}
		return old
	})
}

// secretChanges returns what the engine changes in the values of a held Secret: replaced credentials, and a copied binding's
// namespace. A Secret that waits for a cause of its own keeps its credentials, since its server may not have the new ones yet.
func secretChanges(c child, s situation) (changes []kind.Change) {
	if !isSecret(kind.RefOf(c.existing)) || c.Key == kind.CredentialsKey {
		return nil
	}
	service, original := copiedFrom(s.resource, c)
	for key := range c.existing.Entries("data") {
		old, _ := c.existing.SecretValue(key)
		value, why := old, kind.Credentials
		if !c.waitsForItself && !s.podsStay {
			value = s.credentials.renew(value)
		}
		if original != "" {
			value, why = strings.ReplaceAll(value, "."+original+".svc", "."+s.namespace+".svc"), kind.Place
			// A default host outside the cluster starts as the Service's does.
			value = strings.ReplaceAll(value, service+"."+original+".", service+"."+s.namespace+".")
		}
		if value != old {
			changes = append(changes, kind.Set(why, []byte(value), "data", key))
		}
	}
	return changes
}

// podsStay reports whether the resource has pods, and none says which credentials it has. A hold cannot restart those, so the
// bindings have to keep the values that they started with.
func podsStay(r resource) bool {
	stay := false
	for _, o := range r.children {
		if path, isWorkload := podTemplatePath(kind.RefOf(o)); isWorkload && canRestart(o.Kind()) {
			if o.At(path...).Annotation(v1alpha1.AnnotationCredentialsVersion) != "" {
				return false
			}
			stay = true
		}
	}
	return stay
}

func canRestart(workload string) bool { return workload != "Job" && workload != "Pod" }

// podChanges restarts the pods of a held workload whose template says that they have earlier credentials.
func podChanges(last form, s situation) []kind.Change {
	path, _ := podTemplatePath(last.ref())
	has, err := strconv.ParseInt(last.podTemplate().at("metadata", "annotations").text(v1alpha1.AnnotationCredentialsVersion), 10, 64)
	if err != nil || !canRestart(last.text("kind")) || !s.credentials.secret.Exists() || has >= s.credentials.version {
		return nil
	}
	return []kind.Change{
		kind.SetAnnotation(kind.Credentials, v1alpha1.AnnotationCredentialsVersion, strconv.FormatInt(s.credentials.version, 10), path...),
	}
}
