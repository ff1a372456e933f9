package backup

import (
	"cmp"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/object"
)

// What is known of a volume's restores is kept on its claim, which outlives the resource. These are a stored format.
const (
	// annotationFilling is there while the volume has only a part of a backup's files.
	annotationFilling = v1alpha1.Group + "/filling"
	// annotationDone describes the spec's restore that was last acted on.
	annotationDone = v1alpha1.Group + "/restored"
	// AnnotationRequest is that restore's request. When it changes on a claim that exists, the files are replaced.
	AnnotationRequest = v1alpha1.Group + "/restore-request"
	// annotationRestoredFrom is status.restoredFrom.
	annotationRestoredFrom = v1alpha1.Group + "/restored-from"
)

// Values of annotationFilling.
const (
	fillingNew   = "new"
	fillingAgain = "again"
)

type marks struct{ filling, done, request, from string }

func marksOf(claim object.Object) marks {
	return marks{claim.Annotation(annotationFilling), claim.Annotation(annotationDone), claim.Annotation(AnnotationRequest), claim.Annotation(annotationRestoredFrom)}
}

// asked returns the marks of the spec's restore, alike for any way of writing its time.
func (w *Work) asked() marks {
	spec := w.Restore
	if spec == nil {
		return marks{}
	}
	moment := "latest"
	if spec.Time != "" {
		moment = timeOf(spec.Time).UTC().Format(time.RFC3339)
	}
	return marks{done: cmp.Or(spec.From, spec.Archive, w.Name) + " at " + moment, request: spec.Request}
}

// markClaim gives the volume's child its marks.
func (w *Work) markClaim(child kind.Child) kind.Child {
	m := w.restore.marks
	if claim, ok := child.Object.(metav1.Object); ok && m != (marks{}) {
		meta := metav1.ObjectMeta{Annotations: claim.GetAnnotations()}
		for key, value := range map[string]string{annotationFilling: m.filling, annotationDone: m.done, AnnotationRequest: m.request, annotationRestoredFrom: m.from} {
			if value != "" {
				metav1.SetMetaDataAnnotation(&meta, key, value)
			}
		}
		claim.SetAnnotations(meta.Annotations)
	}
	if !w.claim.Exists() {
		child.Held.For = w.restore.claimWait
	}
	if w.Backup != nil {
		child.IfLost = "To start from the newest backup instead, first give " + w.Field + ".backup the field recover: true."
	}
	if m.filling == fillingNew {
		// There is no data yet. If it were retained, a failed restore would be in the way of the corrected one.
		child.Holds = kind.HoldsNothing
	}
	return child
}
