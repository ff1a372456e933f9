package database_test

import (
	"strings"
	"testing"
	"time"

	cnpg "github.com/cloudnative-pg/cloudnative-pg/api/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"allotment.dev/allotment/fn/preview/previewtest"
)

const archiveMark = "allotment.dev/archive-namespace-uid"

// unmark makes the Cluster one that the first release left.
func (w world) unmark() {
	w.t.Helper()
	o := w.Get(cluster)
	unstructured.RemoveNestedField(o.Object, "metadata", "annotations", archiveMark)
	if err := w.World.World.Load(o); err != nil {
		w.t.Fatal(err)
	}
}

// copyTo returns another cluster, an hour later, with every object of this one in a namespace, as Velero restores them.
func (w world) copyTo(namespace string) world {
	w.t.Helper()
	other := world{previewtest.New(w.t), w.t}
	other.Advance(w.Now().Sub(other.Now()) + time.Hour)
	other.Load("apiVersion: v1\nkind: Namespace\nmetadata: {name: " + namespace + ", uid: another}")
	for _, ref := range w.World.World.Refs() {
		if ref.Namespace != previewtest.Namespace || ref.Kind == "Pod" || ref.Kind == "PersistentVolumeClaim" {
			continue
		}
		o := w.World.World.Get(ref)
		delete(o.Object, "status")
		for _, field := range []string{"uid", "creationTimestamp", "resourceVersion", "ownerReferences"} {
			unstructured.RemoveNestedField(o.Object, "metadata", field)
		}
		o.SetNamespace(namespace)
		if err := other.World.World.Load(o); err != nil {
			w.t.Fatal(err)
		}
	}
	return other
}

func (w world) archiveIn(namespace string) string {
	return previewtest.As[cnpg.Cluster](w.World, namespace+"/"+cluster).Spec.Plugins[0].Parameters["serverName"]
}

func TestCopyStartsItsOwnArchive(t *testing.T) {
	for name, c := range map[string]struct {
		namespace, patch, settings, reason string
		unmarked                           bool
	}{
		"another namespace":                     {namespace: "drill", reason: "Available"},
		"another cluster":                       {namespace: previewtest.Namespace, reason: "Available"},
		"the first release's, in a namespace":   {namespace: "drill", unmarked: true, reason: "Available"},
		"the first release's, in a cluster":     {namespace: previewtest.Namespace, unmarked: true, reason: "Available"},
		"with no backups in its spec":           {namespace: "drill", patch: "backup: null", reason: "Available"},
		"held for its spec":                     {namespace: "drill", patch: "plan: enormous", reason: "InvalidSpec"},
		"held, and with no backups in its spec": {namespace: "drill", patch: "plan: enormous, backup: null", reason: "InvalidSpec"},
		"held for the settings":                 {namespace: previewtest.Namespace, settings: "domian: example.com", reason: "InvalidSettings"},
	} {
		t.Run(name, func(t *testing.T) {
			original := settled(t, backedUp)
			if c.unmarked {
				original.unmark()
			}
			w, database := original.copyTo(c.namespace), c.namespace+"/"+orders
			w.ApplySettings("{" + c.settings + "}")
			w.Patch(database, "spec: {"+c.patch+"}")

			w.Step(database)
			archive := w.archiveIn(c.namespace)
			if archive == original.status().Backup.Archive || !strings.HasPrefix(archive, c.namespace+".orders.") {
				t.Errorf("after its first reconcile, the copy writes to %s", archive)
			}
			same(t, "the mark", "another", w.Get(c.namespace + "/" + cluster).GetAnnotations()[archiveMark])

			w.Advance(5 * time.Minute)
			w.Settle()
			w.wantCondition(database, "Serving", c.reason, "")
			if c.patch == "backup: null" {
				same(t, "plugins", 0, len(previewtest.As[cnpg.Cluster](w.World, c.namespace+"/"+cluster).Spec.Plugins))
				return
			}
			same(t, "the archive later", archive, w.archiveIn(c.namespace))
			if c.reason == "Available" {
				w.wantCondition(database, "BackedUp", "Available", "")
			}
		})
	}
}

func TestOriginalKeepsItsArchive(t *testing.T) {
	for name, history := range map[string]func(w world){
		"untouched":              func(world) {},
		"its store was put back": func(w world) { w.Delete(store) },
		"deleted and applied":    func(w world) { w.Delete(orders); w.Apply(manifest("orders", backedUp)) },
	} {
		t.Run(name, func(t *testing.T) {
			w := settled(t, backedUp)
			archive := w.status().Backup.Archive
			w.Advance(time.Hour)
			history(w)
			w.Settle()
			w.unmark()
			w.Settle()
			w.wantReady()
			same(t, "archive", archive, w.archiveIn(previewtest.Namespace))
		})
	}
}
