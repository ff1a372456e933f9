package promises_test

import (
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/preview/previewtest"
	"allotment.dev/allotment/test/promises"
)

func TestAHoldDoesNotStrandARotation(t *testing.T) {
	for name, settings := range map[string]string{"a typo": "domian: x", "a policy": "policies: {never: {expression: 'false'}}"} {
		for _, k := range slices.DeleteFunc(slices.Clone(promises.Kinds), func(k promises.Kind) bool { return !k.Rotates }) {
			t.Run(name+"/"+k.Kind, func(t *testing.T) {
				w := prepare(t, previewtest.New(t), k)
				w.create()
				old := w.generated(previewtest.Namespace)
				w.change("{credentialsVersion: 2}")
				w.Step(w.resource())
				if slices.Equal(old, w.generated(previewtest.Namespace)) {
					t.Fatal("the rotation has not started")
				}

				w.settings(settings)
				w.Settle()
				for name, o := range w.objects(previewtest.Namespace) {
					if o.GetKind() == "Secret" && hasAny(w.Secret(o.GetName()), old) {
						t.Errorf("%s still has a value that was replaced", name)
					}
					pods, _, _ := unstructured.NestedStringMap(o.Object, "spec", "template", "metadata", "annotations")
					if version, marked := pods[v1alpha1.AnnotationCredentialsVersion]; marked && version != "2" {
						t.Errorf("the pods of %s have version %s of the credentials", name, version)
					}
				}
			})
		}
	}
}

func hasAny(data map[string]string, values []string) bool {
	for _, text := range data {
		if slices.ContainsFunc(values, func(value string) bool { return strings.Contains(text, value) }) {
			return true
		}
	}
	return false
}
