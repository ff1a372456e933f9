package previewtest

import "k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

// CopyNamespace copies the default namespace and all that is in it, as a backup tool restores under another name: with new UIDs,
// and no status or owners. edit may change each copy, or return false to leave it out.
func (w *World) CopyNamespace(to string, edit func(*unstructured.Unstructured) bool) {
	w.t.Helper()
	copies := []*unstructured.Unstructured{w.Get("Namespace/" + Namespace)}
	copies[0].SetName(to)
	for _, ref := range w.World.Refs() {
		if ref.Namespace == Namespace {
			o := w.World.Get(ref)
			o.SetNamespace(to)
			copies = append(copies, o)
		}
	}
	for _, o := range copies {
		delete(o.Object, "status")
		for _, key := range []string{"uid", "resourceVersion", "generation", "creationTimestamp", "ownerReferences"} {
			unstructured.RemoveNestedField(o.Object, "metadata", key)
		}
		if edit(o) {
			w.must(w.World.Load(o))
		}
	}
}
