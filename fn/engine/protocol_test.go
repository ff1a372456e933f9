package engine_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/testing/protocmp"
	"google.golang.org/protobuf/types/known/structpb"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/preview/previewtest"
)

// lastRequest returns the final request of one more reconcile.
func lastRequest(w *previewtest.World) (last *fnv1.RunFunctionRequest) {
	w.OnCall(func(req *fnv1.RunFunctionRequest, _ *fnv1.RunFunctionResponse) { last = proto.CloneOf(req) })
	w.Step(widget)
	return last
}

func run(t *testing.T, req *fnv1.RunFunctionRequest) *fnv1.RunFunctionResponse {
	t.Helper()
	rsp, err := newEngine().RunFunction(t.Context(), req)
	if err != nil {
		t.Fatal(err)
	}
	return rsp
}

func parse(t *testing.T, text string) *structpb.Struct {
	t.Helper()
	s := &structpb.Struct{}
	if err := s.UnmarshalJSON([]byte(text)); err != nil {
		t.Fatal(err)
	}
	return s
}

func TestCallsAndWrites(t *testing.T) {
	w := newWorld(t)
	w.Apply(`
{apiVersion: v1, kind: Namespace, metadata: {name: team, labels: {allotment.dev/environment: staging}}}
---
{apiVersion: apiextensions.crossplane.io/v1beta1, kind: EnvironmentConfig, metadata: {name: allotment-staging}}
---
{apiVersion: example.test/v1, kind: Widget, metadata: {name: w}, spec: {}}`)
	if calls := w.Step(widget).Calls; calls > 4 {
		t.Errorf("a first reconcile took %d calls, want four at most", calls)
	}
	w.Settle()
	writes, outcome := w.Writes(), w.Step(widget)
	equal(t, "calls at rest", outcome.Calls, 1)
	equal(t, "events at rest", len(outcome.Warnings), 0)
	equal(t, "writes at rest", w.Writes(), writes)
}

func TestNotReadyUntilTheCurrentSpecIsRolledOut(t *testing.T) {
	w := settled(t, `{}`)
	w.Patch(widget, `spec: {image: "widget:2"}`)
	w.Step(widget)
	wantServing(t, w, v1alpha1.ReasonRollingOut, "Updating Deployment w")
	w.Step(widget)
	wantServing(t, w, v1alpha1.ReasonRollingOut, "Rolling out.")
	equal(t, "status.observedGeneration", status(w)["observedGeneration"], any(w.Get(widget).GetGeneration()))
	w.Simulate()
	w.Step(widget)
	wantServing(t, w, v1alpha1.ReasonAvailable, "")
}

func TestNotFetchedIsNotAbsent(t *testing.T) {
	req := lastRequest(settled(t, `{}`))
	want := run(t, req).GetDesired().GetResources()
	req.RequiredResources = nil
	rsp := run(t, req)
	for key, r := range want {
		sent := rsp.GetDesired().GetResources()[key].GetResource().GetFields()
		for _, field := range []string{"spec", "data"} {
			if diff := cmp.Diff(r.GetResource().GetFields()[field], sent[field], protocmp.Transform()); diff != "" || sent == nil {
				t.Errorf("%s is not held while fetching:\n%s", key, diff)
			}
		}
	}
	equal(t, "the resource's readiness", rsp.GetDesired().GetComposite().GetReady(), fnv1.Ready_READY_FALSE)

	req.Observed.Resources = nil
	equal(t, "children made before the retained ones are looked for", len(run(t, req).GetDesired().GetResources()), 0)
}

func TestOnlyTheNamespaceAndSettingsAreReadOutside(t *testing.T) {
	w := newWorld(t)
	w.OnCall(func(_ *fnv1.RunFunctionRequest, rsp *fnv1.RunFunctionResponse) {
		for key, s := range rsp.GetRequirements().GetResources() {
			if s.GetNamespace() != previewtest.Namespace && !slices.Contains([]string{"Namespace", "EnvironmentConfig"}, s.GetKind()) {
				t.Errorf("%s is read in the namespace %q", key, s.GetNamespace())
			}
		}
	})
	applyWidget(w, `{needs: key}`)
}

func TestOtherStepsWorkIsPassedOn(t *testing.T) {
	req := lastRequest(settled(t, `{}`))
	theirs := parse(t, `{"apiVersion": "v1", "kind": "ConfigMap", "data": {}, "metadata": {"name": "theirs"}}`)
	req.Meta = &fnv1.RequestMeta{Tag: "tag"}
	req.Context = parse(t, `{"theirs": [1.5, null]}`)
	req.Desired = &fnv1.State{
		Composite: &fnv1.Resource{Resource: parse(t, `{"status": {"theirs": 1}}`), ConnectionDetails: map[string][]byte{"a": {0xff}}},
		Resources: map[string]*fnv1.Resource{"theirs": {Resource: theirs, Ready: fnv1.Ready_READY_FALSE}},
	}
	rsp := run(t, req)
	composite := rsp.GetDesired().GetComposite()
	statusFields := composite.GetResource().GetFields()["status"].GetStructValue().AsMap()
	for what, c := range map[string]struct{ got, want any }{
		"the tag":                      {rsp.GetMeta().GetTag(), "tag"},
		"the context":                  {rsp.GetContext(), req.GetContext()},
		"their resource":               {rsp.GetDesired().GetResources()["theirs"], req.GetDesired().GetResources()["theirs"]},
		"their status and ours":        {[]any{statusFields["theirs"], statusFields["image"]}, []any{1.0, "widget:1"}},
		"their connection details":     {composite.GetConnectionDetails(), req.GetDesired().GetComposite().GetConnectionDetails()},
		"readiness is left to be seen": {composite.GetReady(), fnv1.Ready_READY_UNSPECIFIED},
	} {
		if diff := cmp.Diff(c.want, c.got, protocmp.Transform()); diff != "" {
			t.Errorf("%s: -want +got\n%s", what, diff)
		}
	}

	req.Desired.Resources["server"] = &fnv1.Resource{Resource: theirs}
	equal(t, "one key in two steps is fatal", isFatal(run(t, req)), true)
}

func TestABrokenInputIsFatal(t *testing.T) {
	req := lastRequest(settled(t, `{}`))
	const header = `"apiVersion": "fn.allotment.dev/v1alpha1", "kind": "Input"`
	for input, want := range map[string]string{
		`{"apiVersion": "pt.fn.crossplane.io/v1beta1", "kind": "Resources"}`: "must have apiVersion",
		`{` + header + `, "setings": {}}`:                                    "setings",
		`{` + header + `, "settings": 1}`:                                    "must be a map",
		`{` + header + `, "settings": {"domian": "x"}}`:                      "domian",
	} {
		req.Input = parse(t, input)
		if rsp := run(t, req); !isFatal(rsp) || !strings.Contains(rsp.GetResults()[0].GetMessage(), want) {
			t.Errorf("%s: got %v, want a fatal result with %q", input, rsp.GetResults(), want)
		}
	}
	equal(t, "an empty request is fatal", isFatal(run(t, &fnv1.RunFunctionRequest{})), true)

	req.Input = nil
	equal(t, "no input is fatal", isFatal(run(t, req)), false)
	delete(req.GetObserved().GetComposite().GetResource().GetFields()["metadata"].GetStructValue().GetFields(), "namespace")
	equal(t, "no namespace is fatal", isFatal(run(t, req)), true)
}

func FuzzRun(f *testing.F) {
	w := previewtest.NewWith(f, newEngine())
	w.ApplyFile("testdata/widget.yaml")
	w.OnCall(func(req *fnv1.RunFunctionRequest, _ *fnv1.RunFunctionResponse) {
		wire, err := proto.MarshalOptions{Deterministic: true}.Marshal(req)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(wire)
		f.Add(wire[:len(wire)/2])
	})
	applyWidget(w, `{}`)

	f.Fuzz(func(t *testing.T, wire []byte) {
		valid := proto.Unmarshal(wire, &fnv1.RunFunctionRequest{}) == nil
		first, _, err := newEngine().Run(t.Context(), wire)
		again, _, _ := newEngine().Run(t.Context(), wire)
		if !bytes.Equal(first, again) {
			t.Error("one request has two answers")
		}
		if valid && err == nil {
			if err := proto.Unmarshal(first, &fnv1.RunFunctionResponse{}); err != nil {
				t.Errorf("the response cannot be decoded: %v", err)
			}
		}
	})
}
