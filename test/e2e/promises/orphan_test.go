//go:build e2e

package promises

import (
	"fmt"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/tools/clientcmd"

	"allotment.dev/allotment/test/e2e/harness"
)

const orphans = `
{apiVersion: allotment.dev/v1alpha1, kind: Bucket, metadata: {name: kept}, spec: {storage: 1Gi, deletionPolicy: Delete}}
---
{apiVersion: allotment.dev/v1alpha1, kind: Cache, metadata: {name: kept}, spec: {storage: 1Gi, deletionPolicy: Delete}}
---
apiVersion: allotment.dev/v1alpha1
kind: App
metadata: {name: kept}
spec:
  image: ` + harness.Image + `
  deletionPolicy: Delete
  disk: {size: 1Gi, mountPath: /data}
  uses: [{kind: Bucket, name: kept}]`

// editAndOrphan deletes each resource, leaving its children, while the reconcile of an edit is under way. Starting kubectl twice
// would take longer than that reconcile.
func editAndOrphan(t *testing.T, n *harness.Tenant, gap time.Duration) {
	t.Helper()
	config, err := clientcmd.BuildConfigFromFlags("", n.Kubeconfig())
	if err != nil {
		t.Fatal(err)
	}
	client := dynamic.NewForConfigOrDie(config)
	for _, plural := range []string{"apps", "buckets", "caches"} {
		resources := client.Resource(schema.GroupVersionResource{Group: "allotment.dev", Version: "v1alpha1", Resource: plural}).Namespace(n.Namespace)
		if _, err := resources.Patch(t.Context(), "kept", types.MergePatchType, []byte(`{"metadata": {"labels": {"edited": "true"}}}`), metav1.PatchOptions{}); err != nil {
			t.Fatal(err)
		}
		time.Sleep(gap)
		if err := resources.Delete(t.Context(), "kept", metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationOrphan)}); err != nil {
			t.Fatal(err)
		}
		// Crossplane's finalizer goes only after the reconcile has ended.
		n.WaitGone(plural + "/kept")
	}
}

func TestOrphansStay(t *testing.T) {
	t.Parallel()
	n := harness.New(t)
	// children gives each child's UID, and the kind of its controller.
	children := func() (uids, controllers map[string]string) {
		uids, controllers = map[string]string{}, map[string]string{}
		for _, o := range n.Admin.List("deployments,services,ingresses,secrets,serviceaccounts,persistentvolumeclaims", "--selector", "allotment.dev/kind") {
			if o.GetDeletionTimestamp() == nil {
				uids[o.GetKind()+"/"+o.GetName()] = string(o.GetUID())
			}
			if owner := metav1.GetControllerOf(&o); owner != nil {
				controllers[o.GetKind()+"/"+o.GetName()] = owner.Kind
			}
		}
		return uids, controllers
	}
	apply := func() {
		n.Apply(orphans)
		n.WaitHealthy("bucket/kept", "cache/kept", "app/kept")
	}
	s := &scene{Tenant: n, t: t}

	apply()
	n.Site("kept").Put("/file/data/note", "kept")
	uids, controllers := children()
	for _, gap := range []time.Duration{0, 20 * time.Millisecond, 60 * time.Millisecond} {
		editAndOrphan(t, n, gap)
		left, owned := children()
		s.wantSame(fmt.Sprintf("the children, orphaned %s after an edit", gap), uids, left)
		s.wantSame("their controllers", map[string]string{}, owned)
		if t.Failed() {
			return
		}
		apply()
		left, owned = children()
		s.wantSame("the children, adopted", uids, left)
		s.wantSame("their controllers", controllers, owned)
	}
	s.wantSame("the file", "kept", n.Site("kept").Get("/file/data/note"))

	// A ReplicaSet has its Deployment's labels and record, and must still be able to find a new Deployment.
	n.Admin.Delete("deployment/kept", "--cascade=orphan")
	harness.Eventually(t, "the new Deployment to adopt its ReplicaSets", func() error {
		for _, o := range n.List("replicasets") {
			if metav1.GetControllerOf(&o) == nil {
				return fmt.Errorf("%s has no controller", o.GetName())
			}
		}
		return nil
	})

	// Without the race: the apply that a reconcile under way would send.
	reference := n.Admin.Field("secret/kept-cache", ".metadata.ownerReferences")
	editAndOrphan(t, n, 0)
	_, err := n.Admin.Try("patch", "secret/kept-cache", "--dry-run=server", "--type", "merge", "-p", `{"metadata": {"ownerReferences": `+reference+`}}`)
	if err == nil || !strings.Contains(err.Error(), "allotment-orphans") {
		t.Errorf("putting the owner back: want the policy's refusal, got %v", err)
	}
}
