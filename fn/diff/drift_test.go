package diff_test

import (
	"context"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"allotment.dev/allotment/fn/diff"
	"allotment.dev/allotment/fn/untyped"
)

// undone is a cluster in which kubectl has given arguments to the pods of every Deployment.
type undone struct{ *cluster }

func (c undone) Find(ctx context.Context, q diff.Query) ([]*unstructured.Unstructured, error) {
	found, err := c.cluster.Find(ctx, q)
	for _, o := range found {
		for _, container := range untyped.List(o.Object, "spec", "template", "spec", "containers") {
			untyped.Map(container)["args"] = []any{"old"}
			o.SetManagedFields([]metav1.ManagedFieldsEntry{{Manager: "kubectl", FieldsV1: metav1.NewFieldsV1(
				`{"f:spec": {"f:template": {"f:spec": {"f:containers": {"k:{\"name\":\"` + untyped.Text(container, "name") + `\"}": {"f:args": {}}}}}}}`)}})
		}
	}
	return found, err
}

func TestDriftIsShownUnlessTheFilesAskForIt(t *testing.T) {
	const app = "{apiVersion: allotment.dev/v1alpha1, kind: App, metadata: {name: web}, spec: {image: i}}"
	c := undone{newCluster(t, app)}
	r := fromCluster(t, c, app, false)
	expect(t, r, "An apply does not remove what another manager owns.", nil, []string{"warning App/web"})
	if text := r.Text(false); !strings.Contains(text, "Drifted") || !strings.Contains(text, "kubectl -n team patch deployment/web") {
		t.Errorf("the repair is not given:\n%s", text)
	}
	if text := fromCluster(t, c, edit(t, app, "image: i", "image: i, args: [new]"), false).Text(false); strings.Contains(text, "Drifted") {
		t.Errorf("Crossplane takes back a field that the files set, yet:\n%s", text)
	}
}
