package preview_test

import (
	"fmt"
	"testing"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/engine"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/kinds/bucket"
	"allotment.dev/allotment/fn/kinds/database"
	"allotment.dev/allotment/fn/object"
	"allotment.dev/allotment/fn/preview"
	"allotment.dev/allotment/fn/preview/previewtest"
)

// The kinds say which names their operators take. Each must be taken here too.
func TestEveryClaimedNameIsTaken(t *testing.T) {
	claims, wants := map[kind.Ref]bool{}, map[string]kind.Ref{}
	build := kind.Func(func(req *kind.Request) (*kind.Result, error) {
		build, ok := map[string]kind.Func{"Database": database.Build, "Bucket": bucket.Build}[req.Kind]
		if !ok {
			ref := wants[req.Name]
			child := map[string]any{"apiVersion": ref.APIVersion, "kind": ref.Kind, "metadata": map[string]any{"name": ref.Name}}
			return &kind.Result{Children: []kind.Child{{Key: "child", Object: child}}}, nil
		}
		result, err := build(req)
		if err != nil {
			return nil, err
		}
		for _, child := range result.Children {
			for _, ref := range child.Claims {
				claims[ref] = true
			}
		}
		return result, nil
	})
	w := previewtest.NewWith(t, engine.New(func(_, _ object.Object) (kind.Kind, error) { return build, nil }, engine.Options{}))
	w.ApplySettings("{buckets: {classes: {ceph: {storageClass: ceph}}}}")
	w.Apply("---\n{apiVersion: allotment.dev/v1alpha1, kind: Database, metadata: {name: x}, spec: {instances: 2, pooler: {}}}\n" +
		"---\n{apiVersion: allotment.dev/v1alpha1, kind: Bucket, metadata: {name: x}, spec: {class: ceph}}")
	w.Settle()
	if !claims[kind.Service("x-db-rw")] || !claims[kind.Service("x-db-pooler")] {
		t.Fatalf("the claims lack the Database's Services: %v", claims)
	}

	claims[kind.Service("x-db-free")] = false
	claims[kind.Ref{APIVersion: "v1", Kind: "PersistentVolumeClaim", Name: "x-db-3"}] = false
	for ref, taken := range claims {
		name := fmt.Sprintf("rival-%d", len(wants))
		wants[name] = ref
		w.Apply("---\n{apiVersion: allotment.dev/v1alpha1, kind: Cache, metadata: {name: " + name + "}, spec: {}}")
		rival := preview.Ref{Group: v1alpha1.Group, Kind: "Cache", Namespace: previewtest.Namespace, Name: name}
		w.World.Reconcile(t.Context(), rival)
		if got := preview.Condition(w.World.Get(rival), v1alpha1.ConditionServing); (got.Reason == string(v1alpha1.ReasonNameTaken)) != taken {
			t.Errorf("%v: want taken to be %t, got %s: %s", ref, taken, got.Reason, got.Message)
		}
	}
}
