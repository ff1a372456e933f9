package blueprint_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
)

const nestedIn = "allotment.dev/nested-in"

// nests returns a blueprint that makes some objects of a kind, each with a size one less than its own.
func nests(kind string, count int, when string) string {
	return fmt.Sprintf(`
resources:
- name: inner
  when: %s
  forEach: ${lists.range(%d)}
  template:
    apiVersion: example.org/v1
    kind: %s
    metadata: {name: "${xr.metadata.name}-${item}"}
    spec: {size: "${xr.spec.size - 1}"}`, when, count, kind)
}

// defineGizmo adds a second kind like Widget.
func (w world) defineGizmo(blueprint string) {
	w.t.Helper()
	definition, err := os.ReadFile("testdata/definition.yaml")
	if err != nil {
		w.t.Fatal(err)
	}
	w.Apply(strings.NewReplacer("Widget", "Gizmo", "widget", "gizmo").Replace(string(definition)))
	w.Apply(`
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: gizmos}
spec:
  compositeTypeRef: {apiVersion: example.org/v1, kind: Gizmo}
  mode: Pipeline
  pipeline:
  - step: allotment
    functionRef: {name: function-allotment}
    input:
      apiVersion: fn.allotment.dev/v1alpha1
      kind: Input
      blueprint:` + strings.ReplaceAll(blueprint, "\n", "\n        "))
}

// settleWithin settles, and returns how many resources there then are. It gives up on nesting that does not end.
func (w world) settleWithin(calls int) (resources int) {
	w.t.Helper()
	ctx, cancel := context.WithCancel(w.t.Context())
	defer cancel()
	w.OnCall(func(*fnv1.RunFunctionRequest, *fnv1.RunFunctionResponse) {
		if calls--; calls == 0 {
			cancel()
		}
	})
	if err := w.World.World.Settle(ctx); err != nil {
		w.t.Fatalf("the nesting goes on, with %d objects: %v", len(w.World.World.Refs()), err)
	}
	for _, ref := range w.World.World.Refs() {
		if ref.Group == "example.org" {
			resources++
		}
	}
	return resources
}

func TestAKindThatContainsItselfIsStopped(t *testing.T) {
	const deep, wide = "contains itself, and passes the limit of 8 levels", "contains itself, and passes the limit of 64 resources on one level"
	for reason, c := range map[string]struct {
		widget, gizmo string
		resources     int
		want          string
	}{
		"one in one":              {widget: nests("Widget", 1, "true"), resources: 9, want: deep},
		"five in each":            {widget: nests("Widget", 5, "true"), resources: 1 + 5 + 25, want: wide},
		"too many at once":        {widget: nests("Widget", 250, "true"), resources: 1, want: wide},
		"through another":         {widget: nests("Gizmo", 1, "true"), gizmo: nests("Widget", 1, "true"), resources: 9, want: deep},
		"through another, spread": {widget: nests("Gizmo", 5, "true"), gizmo: nests("Widget", 5, "true"), resources: 1 + 5 + 25, want: wide},
		"a template that forges the mark": {
			widget:    strings.Replace(nests("Widget", 1, "true"), "metadata: {", "metadata: {annotations: {"+nestedIn+": ''}, ", 1),
			resources: 9, want: deep,
		},
	} {
		t.Run(reason, func(t *testing.T) {
			w := newWidget(t, c.widget, "{size: 0}")
			if c.gizmo != "" {
				w.defineGizmo(c.gizmo)
			}
			equal(t, "the resources", c.resources, w.settleWithin(1000))
			w.wantServing("InvalidBlueprint", c.want)
		})
	}
}

func TestNestingThatEndsWorks(t *testing.T) {
	for reason, c := range map[string]struct{ count, size, resources int }{
		"as deep as the limit": {count: 1, size: 8, resources: 9},
		"as wide as the limit": {count: 8, size: 2, resources: 1 + 8 + 64},
	} {
		t.Run(reason, func(t *testing.T) {
			w := newWidget(t, nests("Widget", c.count, "${xr.spec.size > 0}"), fmt.Sprintf("{size: %d}", c.size))
			equal(t, "the resources", c.resources, w.settleWithin(5000))
			w.wantServing("Available", "")
		})
	}
}

func TestOtherKindsAreNotLimitedByNesting(t *testing.T) {
	w := settled(t, nests("Gadget", 100, "true"), "{size: 1}")
	equal(t, "the children", 100, len(w.Children(widget)))
}

func TestTheMarkOfNestingNeverChanges(t *testing.T) {
	w := settled(t, nests("Gadget", 2, "true"), "{size: 1}")
	// An object from before the annotation has none.
	w.Patch("Gadget/w-0", "metadata: {annotations: {"+nestedIn+": null}}")
	w.define(nests("Gadget", 3, "true"))
	w.Settle()
	w.wantServing("Available", "")
	for name, want := range map[string]string{"Gadget/w-0": "", "Gadget/w-1": "Widget.example.org*2", "Gadget/w-2": "Widget.example.org*3"} {
		equal(t, "the mark of "+name, want, w.Get(name).GetAnnotations()[nestedIn])
	}
}
