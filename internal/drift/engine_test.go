package drift_test

import (
	"strings"
	"testing"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/preview"
	"allotment.dev/allotment/fn/preview/previewtest"
)

func TestADriftedResourceIsNotServing(t *testing.T) {
	w := previewtest.New(t)
	w.Apply("---\n{apiVersion: allotment.dev/v1alpha1, kind: App, metadata: {name: shop}, spec: {image: shop}}")
	w.Settle()

	w.Patch("Deployment/shop", "spec: {paused: true}")
	w.Settle()
	got := preview.Condition(w.Get("App/shop"), v1alpha1.ConditionServing)
	if got.Status != "False" || got.Reason != string(v1alpha1.ReasonDrifted) || !strings.Contains(got.Message, "patch deployment/shop") {
		t.Errorf("want Drifted with the repair, got %+v", got)
	}

	w.Patch("Deployment/shop", "spec: {paused: null}")
	w.Settle()
	if got := preview.Condition(w.Get("App/shop"), v1alpha1.ConditionServing); got.Status != "True" {
		t.Errorf("after the repair, got %+v", got)
	}
}
