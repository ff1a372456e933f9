package engine_test

import (
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/object"
)

// Crossplane first writes the function's status beside the conditions that it read. Whoever watches sees that state.
func TestANewGenerationIsNotClaimedBesideAnOldVerdict(t *testing.T) {
	for name, c := range map[string]struct{ from, to string }{
		"from serving to a rollout": {`{}`, `{image: "widget:2"}`},
		"from serving to a refusal": {`{}`, `{fault: refusal}`},
		"from a refusal to serving": {`{fault: refusal}`, `{fault: null}`},
	} {
		t.Run(name, func(t *testing.T) {
			w := settled(t, `{}`)
			change(w, c.from)
			old := w.Reason(widget)
			w.OnCall(func(req *fnv1.RunFunctionRequest, rsp *fnv1.RunFunctionResponse) {
				xr, _ := object.From(req.GetObserved().GetComposite().GetResource().AsMap())
				sent, _ := object.From(rsp.GetDesired().GetComposite().GetResource().AsMap())
				if xr.Condition(v1alpha1.ConditionServing).Reason == old && rsp.GetConditions()[0].GetReason() != old &&
					sent.Int("status", "observedGeneration") == xr.Generation() {
					t.Errorf("generation %d is claimed beside %s", xr.Generation(), old)
				}
			})
			w.Patch(widget, "spec: "+c.to)
			w.Step(widget)
			w.Step(widget)
			equal(t, "the generation after two reconciles", status(w)["observedGeneration"], any(w.Get(widget).GetGeneration()))
		})
	}
}
