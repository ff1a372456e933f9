package blueprint_test

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"allotment.dev/allotment/fn/preview/previewtest"
)

const twoClusters = `
resources:
- {name: one, holdsData: true, template: {apiVersion: one.example.org/v1, kind: Cluster, metadata: {name: c}, spec: {}}}
- {name: two, holdsData: true, template: {apiVersion: two.example.org/v1, kind: Cluster, metadata: {name: c}, spec: {}}}`

func TestChildrenThatDifferOnlyInTheirGroupAreToldApart(t *testing.T) {
	for _, lost := range []string{"Cluster.one.example.org/c", "Cluster.two.example.org/c"} {
		w := settled(t, twoClusters, "{}")
		w.Delete(lost)
		w.Settle()
		w.wantServing("DataLost", "Cluster c")
		equal(t, "the lost child is made again", false, w.Has(lost))
	}
}

func TestPoliciesAndOverlaysCanNameAGroup(t *testing.T) {
	w := settled(t, twoClusters, "{}")
	w.ApplySettings(`{
	  overlays: {
	    any: {target: {kind: Cluster}, patch: {spec: {any: true}}},
	    one: {target: {kind: Cluster.one.example.org, of: Widget.example.org}, patch: {spec: {one: true}}},
	    none: {target: {kind: Cluster, of: Widget.example.net}, patch: {spec: {none: true}}}},
	  policies: {others: {kinds: [Widget.example.net], expression: "false"}}}`)
	w.Settle()
	w.wantServing("Available", "")
	w.wantField("Cluster.one.example.org/c", "spec", "{any: true, one: true}")
	w.wantField("Cluster.two.example.org/c", "spec", "{any: true}")

	w.ApplySettings(`{policies: {ours: {kinds: [Widget.example.org], expression: "false"}}}`)
	w.Settle()
	w.wantServing("PolicyViolation", "ours")
}

func TestAKindDoesNotAdoptWhatItsNamesakeRetained(t *testing.T) {
	const credentials = "Secret/photos.bucket-credentials"
	for name, marks := range map[string]string{"marked with its group": "{}", "left by the first release": "{allotment.dev/group: null}"} {
		t.Run(name, func(t *testing.T) {
			w := previewtest.New(t)
			w.ApplyFile("testdata/namesake.yaml")
			builtIn := "{apiVersion: allotment.dev/v1alpha1, kind: Bucket, metadata: {name: photos}, spec: {}}"
			w.Apply(builtIn)
			w.Settle()
			w.Delete("Bucket/photos")
			w.Patch(credentials, "metadata: {annotations: "+marks+"}")
			retained := w.Get(credentials)

			w.Apply(strings.Replace(builtIn, "allotment.dev/v1alpha1", "example.org/v1", 1))
			w.Settle()
			wantServing(t, w, "Bucket.example.org/photos", "NameTaken", "photos.bucket-credentials")
			w.Delete("Bucket.example.org/photos")
			equal[*unstructured.Unstructured](t, "the credentials", retained, w.Get(credentials))

			w.Apply(builtIn)
			w.Settle()
			wantServing(t, w, "Bucket/photos", "Available", "")
			equal(t, "the adopted values", retained.Object["data"], w.Get(credentials).Object["data"])
		})
	}
}
