//go:build e2e

package database_test

import (
	"fmt"
	"testing"
)

func TestDataOutlivesMistakes(t *testing.T) {
	s := begin(t)
	s.apply("Database", "orders", "storage: 2Gi")
	s.WaitHealthy(orders)
	s.startClient()
	uri := s.uri("orders")
	s.sql(uri, "create table t as select 'kept' as note")
	s.want(uri, "select upper('é')", "É")

	for _, cascade := range []string{"background", "foreground"} {
		s.step("the row and the password are back after a deletion in the " + cascade)
		s.Delete(orders, "--cascade="+cascade)
		s.WaitGone("secret/orders-database")
		s.apply("Database", "orders", "")
		s.WaitHealthy(orders)
		s.equal("uri", s.uri("orders"), uri)
		s.want(uri, "table t", "kept")
	}

	for spec, want := range map[string]string{
		"storage: 1Gi, deletionPolicy: Delete": "cannot shrink",
		"version: 17":                          "cannot go back to 17",
		"restore: {from: other}":               "already has data of its own",
	} {
		s.step("over the retained data, this is refused: " + spec)
		s.Delete(orders)
		s.apply("Database", "orders", spec)
		s.says(s.WaitReason(orders, "InvalidSpec"), want)
	}
	s.Delete(orders)
	s.apply("Database", "orders", "storage: 2Gi")
	s.WaitHealthy(orders)
	s.want(uri, "table t", "kept")

	s.step("less storage and a lower version are refused at apply")
	s.refused("spec: {storage: 1900Mi}", "cannot shrink")
	s.refused("spec: {version: 17}", "cannot fall")
	s.refused("spec: {restore: {from: other}}", "read at creation only")

	s.step("an upgrade that cannot finish is taken back")
	s.Settings(`images: {postgres: {"19": "lab.test/absent:19"}}`)
	s.Patch(orders, "spec: {version: 19}")
	s.WaitReason(orders, "ImagePullFailed")
	s.Patch(orders, "spec: {version: 18}")
	s.WaitHealthy(orders)
	s.want(uri, "table t", "kept")

	if s.Admin.Field("storageclass/"+s.Field("pvc/orders-db-1", ".spec.storageClassName"), ".allowVolumeExpansion") == "true" {
		s.step("the volume grows")
		s.Patch(orders, "spec: {storage: 3Gi}")
		s.WaitHealthy(orders)
		s.equal("capacity", s.Field("pvc/orders-db-1", ".status.capacity.storage"), "3Gi")
	} else {
		s.step("a growth that the class cannot do is reported, does not stop repairs, and can be taken back")
		s.Patch(orders, "spec: {storage: 3Gi}")
		s.says(s.WaitReason(orders, "GrowthFailed"), "stays at 2Gi")
		s.Delete("pod/orders-db-1")
		s.WaitCondition("pod/orders-db-1", "Ready", "True")
		s.Patch(orders, "spec: {storage: null}")
		s.WaitHealthy(orders)
		s.equal("size", s.Admin.Field(clusterOf("orders"), ".spec.storage.size"), "2Gi")
		s.equal("validation", s.Admin.Field(clusterOf("orders"), `.metadata.annotations.cnpg\.io/validation`), "")
	}
	s.want(uri, "table t", "kept")

	s.step("a standby that the quota has no room for is reported")
	s.Admin.Kubectl("create", "quota", "share", "--hard=requests.storage=3Gi")
	s.Admin.WaitField("quota/share", `.status.used.requests\.storage`, s.Admin.Field(clusterOf("orders"), ".spec.storage.size"))
	s.Patch(orders, "spec: {instances: 2}")
	s.says(s.WaitReason(orders, "QuotaExceeded"), "3Gi of requests.storage")
	s.Patch(orders, "spec: {instances: 1}")
	s.WaitHealthy(orders)

	s.step("a lost volume does not come back empty")
	s.Admin.Delete("pvc/orders-db-1", "pod/orders-db-1")
	s.says(s.WaitReason(orders, "DataLost"), "Every volume")

	s.step("a lost Cluster does not come back empty")
	s.Admin.Delete(clusterOf("orders"))
	s.Reconcile(orders)
	s.says(s.WaitReason(orders, "DataLost"), "held data and has been deleted")
	if s.Admin.Has(clusterOf("orders")) {
		t.Error("the Cluster was created again")
	}
}

// The operator's object for extensions has a finalizer that only a running server removes.
func TestSuspendedDatabaseIsUndeletedAndPurged(t *testing.T) {
	s := begin(t)
	const spec = "storage: 1Gi, extensions: [citext]"
	s.apply("Database", "orders", spec)
	s.WaitHealthy(orders)
	s.startClient()
	uri := s.uri("orders")
	s.sql(uri, "create table t as select 'Kept'::citext as note")
	suspendAndDelete := func() {
		s.Patch(orders, "spec: {suspended: true}")
		s.WaitReason(orders, "Suspended")
		s.Delete(orders, "--cascade=foreground")
	}

	s.step("it is deleted while suspended, and wakes when it is applied again")
	suspendAndDelete()
	s.apply("Database", "orders", spec)
	s.WaitHealthy(orders)
	s.want(uri, "select note from t where note = 'kept'", "Kept")

	s.step("the tenant purges what it left, as the docs say")
	suspendAndDelete()
	s.Delete("clusters.postgresql.cnpg.io,databases.postgresql.cnpg.io,scheduledbackups,objectstores,networkpolicies,secrets",
		"-l", "allotment.dev/kind=Database,allotment.dev/name=orders,allotment.dev/retain=true")
	s.Admin.WaitGone("databases.postgresql.cnpg.io/orders-db", "pvc/orders-db-1")
	s.equal("objects left", fmt.Sprint(s.Made()), "map[]")
}
