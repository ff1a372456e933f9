package diff_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"allotment.dev/allotment/fn/diff"
)

// twins is a Notebook whose two children hold data, and differ only in their group.
func twins(t *testing.T) string {
	t.Helper()
	return edit(t, readFile(t, "testdata/notebook.yaml"),
		"- name: cover\n", "- name: cover\n          holdsData: true\n", "}-cover", "}", "}-pages", "}",
		"apiVersion: v1\n            kind: ConfigMap", "apiVersion: a.example.org/v1\n            kind: Cluster",
		"apiVersion: v1\n            kind: PersistentVolumeClaim", "apiVersion: b.example.org/v1\n            kind: Cluster")
}

func TestNamesakesAreToldApart(t *testing.T) {
	r := fromFiles(t, twins(t), without(twins(t), "diary"))
	for _, text := range []string{r.Text(false), r.Markdown()} {
		for _, want := range []string{"Cluster.a.example.org diary", "Cluster.b.example.org diary", "Cluster.a.example.org team/diary: it is deleted", "Notebook team/diary"} {
			if !strings.Contains(text, want) {
				t.Errorf("want %q in:\n%s", want, text)
			}
		}
	}
	for _, c := range r.Changes {
		if strings.Contains(c.Object.Kind, ".") {
			t.Errorf("printing has changed the report: %v", c.Object)
		}
	}
}

// withoutGroups is a cluster in which the kinds of some groups may not be read.
type withoutGroups struct {
	*cluster

	suffix string
}

func (c withoutGroups) Find(ctx context.Context, q diff.Query) ([]*unstructured.Unstructured, error) {
	if strings.HasSuffix(q.Kind.Group, c.suffix) {
		return nil, apierrors.NewForbidden(schema.GroupResource{Group: q.Kind.Group, Resource: q.Kind.Kind}, q.Name, errors.New("no rights"))
	}
	return c.cluster.Find(ctx, q)
}

func TestUnreadableNamesakesAreNotLost(t *testing.T) {
	for suffix, want := range map[string]string{"a.example.org": "Cluster in team", ".example.org": "Cluster.b.example.org in team"} {
		c := newCluster(t, twins(t))
		c.admin = true
		r := fromCluster(t, withoutGroups{c, suffix}, twins(t), false)
		expect(t, r, "What cannot be read is taken to be there.", nil, nil)
		if !strings.Contains(r.Text(false), want) {
			t.Errorf("want %q in:\n%s", want, r.Text(false))
		}
	}
}
