// Package volume holds the rules for storage that every kind with a volume shares.
package volume

import (
	"cmp"

	"k8s.io/apimachinery/pkg/api/resource"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
)

// DefaultSize is the size of a new volume whose spec names none.
const DefaultSize = "10Gi"

// Size returns the size to ask for, given the one that a field of the spec wants and the one that the existing or retained child
// has. Either may be empty.
//
// The size is always safe to send. The schema cannot see a retained volume, or a field that was removed and put back, so a
// smaller size can get this far: the volume then keeps its own, and the problem says so.
func Size(field string, wanted v1alpha1.Size, existing string) (resource.Quantity, *kind.Problem) {
	has, err := resource.ParseQuantity(cmp.Or(existing, DefaultSize))
	if err != nil {
		return has, kind.Problemf(v1alpha1.ReasonInternalError, "The existing volume's size, %q, is not a quantity.", existing)
	}
	if wanted == "" {
		return has, nil
	}
	size, err := resource.ParseQuantity(string(wanted))
	if err != nil {
		return has, kind.FieldProblemf(v1alpha1.ReasonInvalidSpec, field, "%q is not a size. Write one such as 10Gi.", wanted)
	}
	if existing != "" && size.Cmp(has) < 0 {
		return has, kind.FieldProblemf(v1alpha1.ReasonInvalidSpec, field,
			"the existing volume has %s and cannot shrink to %s. Ask for %[1]s or more, or remove the field.", existing, wanted)
	}
	return size, nil
}
