package diff_test

import (
	"strings"
	"testing"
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
