//go:build e2e

package database_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"allotment.dev/allotment/test/e2e/harness"
)

const (
	offsite = "secret/offsite-bucket"

	// archived is the spec of a Database that goes whole, and backs up outside its namespace.
	archived = "storage: 1Gi, deletionPolicy: Delete, backup: {bucket: offsite}"
)

// outsideBucket starts a Bucket in a namespace of its own, which stands for storage outside the cluster.
func outsideBucket(t *testing.T) *story {
	t.Helper()
	outside := begin(t)
	outside.apply("Bucket", "vault", "storage: 2Gi")
	outside.WaitHealthy(vault)
	return outside
}

// bindOffsite writes by hand the binding of another namespace's Bucket.
func (s *story) bindOffsite(outside *story) {
	s.t.Helper()
	keys := outside.Secret("vault-bucket")
	s.Applyf(`{apiVersion: v1, kind: Secret, metadata: {name: offsite-bucket},
  stringData: {bucket: %q, endpoint: %q, access-key-id: %q, secret-access-key: %q}}`,
		keys["bucket"], keys["endpoint"], keys["access-key-id"], keys["secret-access-key"])
}

// stayConnected opens a session that never ends by itself, as a connection pool does. The server waits for it, and so stops only
// after its sidecar has forgotten all that it had read.
func (s *story) stayConnected(uri string) {
	s.t.Helper()
	s.Admin.Exec(client, "sh", "-c", `psql "$0" -c 'select pg_sleep(3600)' >/dev/null 2>&1 &`, uri)
	harness.Eventually(s.t, "the session to start", func() error {
		if n := s.sql(uri, "select count(*) from pg_stat_activity where wait_event = 'PgSleep'"); n != "1" {
			return fmt.Errorf("there are %s", n)
		}
		return nil
	})
}

// remains lists what the Database orders and its operators have made.
func (s *story) remains() (names []string) {
	s.t.Helper()
	const kinds = "clusters.postgresql.cnpg.io,objectstores,pods,persistentvolumeclaims,secrets,serviceaccounts,roles,rolebindings"
	for _, o := range s.Admin.List(kinds) {
		if strings.HasPrefix(o.GetName(), "orders") {
			names = append(names, o.GetKind()+"/"+o.GetName())
		}
	}
	return names
}

func (s *story) waitNothingRemains() {
	s.t.Helper()
	harness.Eventually(s.t, "all of the Database to be gone", func() error {
		if left := s.remains(); len(left) > 0 {
			return fmt.Errorf("there are still %v", left)
		}
		return nil
	})
}

// Each life of the Database commits a row, is deleted at once, and is followed by a restore of its archive.
func TestDeletionArchivesTheLastCommit(t *testing.T) {
	outside, s := outsideBucket(t), begin(t)
	s.bindOffsite(outside)
	s.apply("Database", "orders", archived)
	s.waitBackedUp(orders)
	s.startClient()
	s.sql(s.uri("orders"), "create table t (n int)")
	s.waitArchived(s.uri("orders"))

	lives := []struct {
		how       string
		instances int
		connected bool
		delete    func()
	}{
		{"in the background with its binding, and applied again at once", 1, true, func() { s.Delete(offsite, orders) }},
		{"in the background with no client", 1, false, func() {
			s.Delete(orders)
			s.waitNothingRemains()
		}},
		{"in the foreground", 1, true, func() {
			s.Delete(orders, "--cascade=foreground")
			s.equal("what remains", strings.Join(s.remains(), " "), "")
		}},
		{"with a standby, in the background", 2, true, func() { s.Delete(orders) }},
		{"with a standby, in the foreground", 2, true, func() { s.Delete(orders, offsite, "--cascade=foreground") }},
		{"with its namespace", 1, true, func() {
			s.Admin.Delete("namespace/" + s.Namespace)
			s.Create()
		}},
	}
	for i, life := range lives {
		s.step("the Database is deleted " + life.how)
		s.Patch(orders, fmt.Sprintf("spec: {instances: %d}", life.instances))
		s.waitBackedUp(orders)
		uri, archive := s.uri("orders"), s.archive()
		if life.connected {
			s.stayConnected(uri)
		}
		s.sql(uri, fmt.Sprintf("insert into t values (%d)", i+1))
		committed, begun := s.sql(uri, rows), time.Now()
		life.delete()
		t.Logf("the deletion returned after %s", time.Since(begun).Round(time.Second))

		s.bindOffsite(outside)
		s.apply("Database", "orders", fmt.Sprintf("%s, restore: {bucket: offsite, archive: %s}", archived, archive))
		s.WaitHealthy(orders)
		if !s.Admin.Has(client) {
			s.startClient()
		}
		s.equal("the rows after a deletion "+life.how, s.sql(s.uri("orders"), rows), committed)
	}
}

func TestDeletionEndsWithoutItsBucket(t *testing.T) {
	outside, s := outsideBucket(t), begin(t)
	s.bindOffsite(outside)
	s.apply("Database", "orders", archived)
	s.waitBackedUp(orders)
	s.startClient()

	s.step("the bucket stops, and the Database is deleted with a commit that it cannot archive")
	outside.Pause(vault)
	defer outside.Resume(vault) // A paused resource would keep its namespace from going.
	outside.Admin.Kubectl("scale", "deployment/vault-bucket", "--replicas=0")
	outside.Admin.Kubectl("wait", "pod", "-l", "allotment.dev/name=vault", "--for=delete", "--timeout=5m")
	s.sql(s.uri("orders"), "create table t as select 1 as n")
	s.Delete(orders)
	s.waitNothingRemains()
	s.step("all of it is gone")
}

func TestOnlyTheGarbageCollectorWaitsForTheServer(t *testing.T) {
	s := begin(t)
	const store, keys = "objectstore/orders.database-backup", "secret/orders.database-backup"
	s.apply("Bucket", "vault", "storage: 1Gi")
	s.apply("Database", "orders", "storage: 1Gi, deletionPolicy: Delete, backup: {bucket: vault}")
	s.waitBackedUp(orders)

	s.step("a person may delete what the server archives with")
	s.Admin.Delete("--dry-run=server", store, keys, "serviceaccount/orders-db", "role/orders-db-barman-cloud", "rolebinding/orders-db-barman-cloud")

	s.step("Crossplane removes it when backups are turned off")
	s.Patch(orders, "spec: {backup: null}")
	s.Admin.WaitGone(store, keys)
	s.WaitHealthy(orders)
	s.equal("the Cluster's finalizers", s.Admin.Field(clusterOf("orders"), ".metadata.finalizers"), "")
}
