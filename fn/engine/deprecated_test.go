package engine_test

import (
	"errors"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/engine"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/object"
	"allotment.dev/allotment/fn/preview/previewtest"
)

// buildDeprecated makes a ConfigMap for each of the deprecated ways to hold one.
//
//nolint:staticcheck // They are what is tested.
func buildDeprecated(req *kind.Request) (*kind.Result, error) {
	spec := req.XR.At("spec")
	child := func(name string) kind.Child {
		return kind.Child{Key: name, Object: named("v1", "ConfigMap", name, map[string]any{"data": map[string]any{"image": spec.Text("image")}})}
	}
	waits, fixed, amended := child("waits"), child("fixed"), child("amended")
	fixed.Fixed = true
	amended.WhileHeld = kind.Amend(func(last *corev1.ConfigMap) { last.Data = map[string]string{"held": spec.Text("image")} })
	if spec.Text("fault") == "" {
		amended.WhileHeld = func(map[string]any) (any, error) { return nil, errors.New("this matters only to a hold") }
	}
	result := &kind.Result{PassesHolds: []string{"passes", "goes"}}
	switch spec.Text("fault") {
	case "wait":
		waits.Wait = kind.Problemf(v1alpha1.ReasonWaitingForBinding, "Waiting.")
	case "refusal":
		result.Refusal = kind.Problemf(v1alpha1.ReasonInvalidSpec, "Refused.")
	default:
		result.Children = append(result.Children, child("goes"))
	}
	result.Children = append(result.Children, waits, fixed, amended, child("passes"))
	return result, nil
}

func TestTheDeprecatedFieldsStillHold(t *testing.T) {
	type data = map[string]string
	old, next := data{"image": "widget:1"}, data{"image": "widget:2"}
	for fault, c := range map[string]struct {
		reason v1alpha1.Reason
		want   map[string]data
	}{
		"wait":    {v1alpha1.ReasonWaitingForBinding, map[string]data{"waits": old, "fixed": old, "amended": next, "passes": next}},
		"refusal": {v1alpha1.ReasonInvalidSpec, map[string]data{"waits": old, "fixed": old, "amended": {"held": "widget:2"}, "passes": next}},
	} {
		t.Run(fault, func(t *testing.T) {
			w := previewtest.NewWith(t, engine.New(func(_, _ object.Object) (kind.Kind, error) { return kind.Func(buildDeprecated), nil }, engine.Options{}))
			w.ApplyFile("testdata/widget.yaml")
			applyWidget(w, `{}`)
			wantServing(t, w, v1alpha1.ReasonAvailable, "")
			change(w, `{image: "widget:2", fault: `+fault+`}`)
			wantServing(t, w, c.reason, "")
			got := map[string]data{}
			for _, name := range w.Names("ConfigMap") {
				got[name] = previewtest.As[corev1.ConfigMap](w, "ConfigMap/"+name).Data
			}
			equal(t, "the children", got, c.want)
		})
	}
}
