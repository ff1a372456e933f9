package schema_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"allotment.dev/allotment/fn/schema"
)

func TestUnknownFieldsAreListedUpToALimit(t *testing.T) {
	obj, spec := widget(t, ""), map[string]any{}
	for i := range 5000 {
		spec[fmt.Sprintf("field%04d", i)] = "a"
	}
	obj["spec"] = spec
	got := texts(t, widgetKind(t).Admit(obj, nil))
	want := `spec.field0100: unknown field "spec.field0100"; it is the first of 4900 that are not listed`
	if len(got) != 101 || got[100] != want {
		t.Errorf("got %d problems, ending in %q", len(got), got[len(got)-1])
	}
}

func TestTheItemsOfAFarTooLongListAreNotChecked(t *testing.T) {
	kinds, err := schema.FromXRD(parse(t, `
apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata: {name: widgets.example.org}
spec:
  group: example.org
  names: {kind: Widget, plural: widgets}
  versions:
  - name: v1
    served: true
    referenceable: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              list: {type: array, maxItems: 5, items: {type: string}}
              map: {type: object, maxProperties: 5, additionalProperties: {type: string}}
              roomy: {type: array, maxItems: 2000, items: {type: integer}}`))
	if err != nil {
		t.Fatal(err)
	}
	var entries strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&entries, "k%d: 1,", i)
	}
	obj := widget(t, fmt.Sprintf("spec: {list: [%[1]s], roomy: [%[1]s], map: {%s}}", strings.Repeat("1,", 2000), &entries))
	got := texts(t, kinds[0].Admit(obj, nil))
	want := []string{"spec.list: Too many: 2000: must have at most 5 items", "spec.map: Too many: 2000: must have at most 5 items"}
	if diff := cmp.Diff(want, got[:min(len(got), 3)]); diff != "" {
		t.Errorf("the problems (-want +got):\n%s", diff)
	}
}
