package engine_test

import (
	"testing"

	"allotment.dev/allotment/fn/api/v1alpha1"
)

func TestTheMarkOfAdoptionChangesOnlyWithAnAdoption(t *testing.T) {
	w := settled(t, `{}`)
	mark := func() string { return w.Get(disk).GetAnnotations()[v1alpha1.AnnotationAdopted] }
	equal(t, "the mark of a new child", mark(), "")
	for _, want := range []string{"1", "2"} {
		w.Delete(widget)
		applyWidget(w, `{}`)
		change(w, `{image: "widget:2"}`)
		equal(t, "the mark", mark(), want)
	}
}
