package engine

import (
	"strconv"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
)

// Deleting a resource with --cascade=orphan takes its owner reference off each child. Every apply puts that reference back, so a
// reconcile that is in flight would have the garbage collector delete the children after all. Two things keep it from doing so.

// adoptions returns the value of v1alpha1.AnnotationAdopted, which rises when the resource means to adopt a child. A reconcile
// that saw the child with its owner leaves it as it is, and an admission policy then refuses to give the owner back.
func adoptions(c child) string {
	stored := c.existing.Annotation(v1alpha1.AnnotationAdopted)
	if c.controlled || !c.existing.Exists() {
		return stored
	}
	count, _ := strconv.Atoi(stored)
	return strconv.Itoa(count + 1)
}

// checkNotOrphaning stops a reconcile that read the resource before its deletion, and a child after it was orphaned. It reads the
// resource again.
func checkNotOrphaning(v *view) error {
	for _, key := range v.childKeys {
		if !v.children[key].Controller().Exists() && v.Get(kind.RefOf(v.xr)).Deleting() {
			return kind.Problemf(v1alpha1.ReasonProvisioning, "The resource is being deleted, and its children are left as they are.")
		}
	}
	return nil
}
