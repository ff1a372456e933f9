package promises_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/preview"
	"allotment.dev/allotment/fn/preview/previewtest"
	"allotment.dev/allotment/test/promises"
)

// world is a preview that knows every kind, with the row under test.
type world struct {
	*previewtest.World
	promises.Kind

	t *testing.T
}

func prepare(t *testing.T, w *previewtest.World, k promises.Kind) world {
	t.Helper()
	for _, path := range promises.Definitions {
		w.ApplyFile("../../" + path)
	}
	prepared := world{World: w, Kind: k, t: t}
	prepared.settings("")
	return prepared
}

// overKinds runs a test for each row, in a world that has no resource yet.
func overKinds(t *testing.T, test func(t *testing.T, w world)) {
	t.Helper()
	for _, k := range promises.Kinds {
		t.Run(k.Kind, func(t *testing.T) { test(t, prepare(t, previewtest.New(t), k)) })
	}
}

func (w world) resource() string { return w.Kind.Ref() }

// settings sets a domain and the NetworkPolicies, so that more children are made, and any further keys.
func (w world) settings(more string) {
	w.t.Helper()
	w.ApplySettings("{domain: apps.example.com, networkPolicy: true, " + more + "}")
}

// create applies the resource and sees it become healthy.
func (w world) create() {
	w.t.Helper()
	w.Apply(w.Manifest(""))
	w.settleHealthy()
}

func (w world) change(patch string) {
	w.t.Helper()
	w.Patch(w.resource(), "spec: "+patch)
}

func (w world) settleHealthy() {
	w.t.Helper()
	w.Settle()
	if !w.healthy() {
		w.t.Fatalf("%s is not healthy: %+v", w.resource(), w.Condition(w.resource(), v1alpha1.ConditionServing))
	}
}

func (w world) healthy() bool {
	xr := w.Get(w.resource())
	observed, _, _ := unstructured.NestedInt64(xr.Object, "status", "observedGeneration")
	return observed == xr.GetGeneration() && !slices.ContainsFunc([]string{"Ready", "Synced", v1alpha1.ConditionServing}, func(c string) bool {
		return preview.Condition(xr, c).Status != "True"
	})
}

// objects returns what there is in a namespace, by "Kind/name".
func (w world) objects(namespace string) map[string]*unstructured.Unstructured {
	found := map[string]*unstructured.Unstructured{}
	for _, ref := range w.World.World.Refs() {
		if ref.Namespace == namespace {
			found[ref.Kind+"/"+ref.Name] = w.World.World.Get(ref)
		}
	}
	return found
}

// step reconciles every resource once, while no controller acts.
func (w world) step() {
	for _, ref := range w.World.World.Refs() {
		if o := w.World.World.Get(ref); o != nil && w.World.World.IsComposite(o) {
			w.World.World.Reconcile(w.t.Context(), ref)
		}
	}
}

// made returns the identity and content of everything in the namespace but the resource itself.
func (w world) made() map[string]any {
	made := map[string]any{}
	for name, o := range w.objects(previewtest.Namespace) {
		if name != w.resource() {
			unstructured.RemoveNestedField(o.Object, "spec", "crossplane")
			made[name] = []any{o.GetUID(), o.GetLabels(), o.Object["spec"], o.Object["data"]}
		}
	}
	return made
}

func (w world) wantSame(what string, want, got any) {
	w.t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		w.t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// generated returns the values that were generated for the resource in a namespace.
func (w world) generated(namespace string) []string {
	w.t.Helper()
	var values []string
	for _, value := range w.Secret(namespace + "/" + w.Credentials) {
		if len(value) == 64 {
			values = append(values, value)
		}
	}
	if len(values) == 0 {
		w.t.Fatalf("%s holds no generated value", w.Credentials)
	}
	slices.Sort(values)
	return values
}

func (w world) shows(v any, text string) bool {
	w.t.Helper()
	data, err := json.Marshal(v)
	if err != nil {
		w.t.Fatal(err)
	}
	return strings.Contains(string(data), text)
}
