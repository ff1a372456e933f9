package database_test

import (
	"fmt"
	"strings"
	"testing"

	cnpg "github.com/cloudnative-pg/cloudnative-pg/api/v1"
	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/preview/previewtest"
)

const (
	orders   = "Database/orders"
	cluster  = "Cluster/orders-db"
	store    = "ObjectStore/orders.database-backup"
	schedule = "ScheduledBackup/orders-db"
	binding  = "orders-database"
)

// vault is the binding of a bucket outside the cluster.
const vault = `
apiVersion: v1
kind: Secret
metadata: {name: vault-bucket}
stringData: {bucket: vault, endpoint: "https://s3.example.com", access-key-id: some-id, secret-access-key: some-key}`

type world struct {
	*previewtest.World

	t *testing.T
}

func manifest(name, spec string) string {
	return fmt.Sprintf("apiVersion: allotment.dev/v1alpha1\nkind: Database\nmetadata: {name: %s}\nspec: {%s}", name, spec)
}

func empty(t *testing.T) world {
	t.Helper()
	w := world{previewtest.New(t), t}
	w.Apply(vault)
	return w
}

// settled returns a world in which the Database orders is Ready.
func settled(t *testing.T, spec string) world {
	t.Helper()
	w := empty(t)
	w.create("orders", spec)
	w.wantReady()
	return w
}

func (w world) create(name, spec string) {
	w.t.Helper()
	w.Apply(manifest(name, spec))
	w.Settle()
}

func (w world) change(spec string) {
	w.t.Helper()
	w.Patch(orders, "spec: {"+spec+"}")
	w.Settle()
}

func (w world) settings(data string) {
	w.t.Helper()
	w.ApplySettings("{" + data + "}")
	w.Settle()
}

// setStatus changes one field of a status, and keeps the simulated controller from changing it back.
func (w world) setStatus(name string, value any, path ...string) {
	w.t.Helper()
	w.Freeze(name)
	o := w.Get(name)
	if err := unstructured.SetNestedField(o.Object, value, append([]string{"status"}, path...)...); err != nil {
		w.t.Fatal(err)
	}
	if err := w.World.World.Load(o); err != nil {
		w.t.Fatal(err)
	}
}

func (w world) cluster() *cnpg.Cluster { return previewtest.As[cnpg.Cluster](w.World, cluster) }

func (w world) status() v1alpha1.DatabaseStatus {
	return previewtest.As[v1alpha1.Database](w.World, orders).Status
}

func (w world) wantReady() {
	w.t.Helper()
	if !w.Ready(orders) {
		w.t.Fatalf("not Ready: %+v", w.Condition(orders, "Serving"))
	}
}

// wantCondition checks a condition's reason and a part of its message.
func (w world) wantCondition(name, conditionType, reason, message string) {
	w.t.Helper()
	if got := w.Condition(name, conditionType); got.Reason != reason || !strings.Contains(got.Message, message) {
		w.t.Errorf("%s: got %s (%s), want %s (%s)", conditionType, got.Reason, got.Message, reason, message)
	}
}

func (w world) wantServing(reason, message string) {
	w.t.Helper()
	w.wantCondition(orders, "Serving", reason, message)
}

func (w world) wantBackedUp(reason, message string) {
	w.t.Helper()
	w.wantCondition(orders, "BackedUp", reason, message)
}

func same[T any](t *testing.T, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s: -want +got:\n%s", what, diff)
	}
}
