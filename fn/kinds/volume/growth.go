package volume

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/object"
)

// annotationRefused, on a claim, is "<size>: <why>" for a growth that the API server has refused.
const annotationRefused = "allotment.dev/growth-refused"

// refusal returns the API server's words if it has refused to grow the claim to a size.
//
// A forbidden apply ends Crossplane's reconcile, so asking again and again would keep every other change from the resource. The
// function hears of it only through the resource's Synced condition, which clears once it stops asking: hence the annotation.
func refusal(xr object.Object, claim kind.Existing, size v1alpha1.Size) string {
	if why, ok := strings.CutPrefix(claim.Annotation(annotationRefused), string(size)+": "); ok {
		return why
	}
	synced := xr.Condition("Synced")
	if synced.True() || synced.ObservedGeneration != xr.Generation() {
		return ""
	}
	_, why, _ := strings.Cut(synced.Message, `persistentvolumeclaims "`+claim.Name()+`" is forbidden: `)
	// To any forbidden apply Crossplane adds the rights that it lacks, needed or not.
	why, _, _ = strings.Cut(why, ", system:serviceaccount:")
	return why
}

// growing says why a bound volume is still smaller than a size that the API server has not refused.
func (c Claim) growing(claim kind.Existing, size resource.Quantity) *kind.Problem {
	capacity := claim.Text("status", "capacity", "storage")
	if has, err := resource.ParseQuantity(capacity); err != nil || has.Cmp(size) >= 0 {
		return nil //nolint:nilerr // A claim that has no capacity yet is not growing.
	}
	for _, failure := range []corev1.PersistentVolumeClaimConditionType{
		corev1.PersistentVolumeClaimControllerResizeError, corev1.PersistentVolumeClaimNodeResizeError,
	} {
		if claim.Condition(string(failure)).True() {
			return kind.FieldProblemf(v1alpha1.ReasonGrowthFailed, c.Field,
				"the storage driver cannot grow the volume from %s to %s. Remove the field to keep the volume as it is. "+
					"For the cause, run: kubectl describe pvc %s -n %s", capacity, c.Size, c.Name, claim.Namespace())
		}
	}
	// The file system grows only while a pod has it mounted.
	if c.Idle && claim.Condition(string(corev1.PersistentVolumeClaimFileSystemResizePending)).True() {
		return nil
	}
	return kind.Problemf(v1alpha1.ReasonRollingOut, "The volume is growing from %s to %s.", capacity, c.Size)
}
