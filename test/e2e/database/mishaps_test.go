//go:build e2e

package database_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"allotment.dev/allotment/test/e2e/harness"
)

// beginWith starts a story with the Database orders healthy, and a client.
func beginWith(t *testing.T, spec string) *story {
	t.Helper()
	s := begin(t)
	s.apply("Database", "orders", "storage: 1Gi, "+spec)
	s.WaitHealthy(orders)
	s.startClient()
	return s
}

// settle waits until the Database is healthy, and fails if it asks for a person on the way.
func (s *story) settle(ref string) {
	s.t.Helper()
	s.WaitFor(ref, "healthy", func(state harness.State) bool {
		switch serving := state.Condition("Serving"); serving.Reason {
		case "", "Available", "Suspended", "Provisioning", "RollingOut", "Degraded", "WaitingForBinding", "WaitingForBackup", "Unschedulable":
		default:
			s.t.Fatalf("%s says %s: %s", ref, serving.Reason, serving.Message)
		}
		return state.Healthy()
	})
}

func TestScaleSlotsAndExtensions(t *testing.T) {
	t.Parallel()
	s := beginWith(t, "")
	uri := s.uri("orders")

	s.step("a standby's slot keeps no more than a quarter of the volume")
	s.want(uri, "show max_slot_wal_keep_size", "256MB")

	s.step("kubectl scale sets the instances")
	if _, err := s.Try("scale", orders, "--replicas=2"); err != nil {
		t.Error(err)
	}
	s.settle(orders)
	s.equal("ready instances", s.Field(orders, ".status.readyInstances"), "2")
	if _, err := s.Try("scale", orders, "--replicas=0"); err == nil {
		t.Error("it was scaled to no server")
	}

	s.step("an extension brings the one that it needs")
	s.Patch(orders, "spec: {extensions: [earthdistance]}")
	s.settle(orders)
	s.want(uri, "select earth_distance(ll_to_earth(0, 0), ll_to_earth(0, 0))", "0")
}

func TestStandbyThatStaysAway(t *testing.T) {
	t.Parallel()
	s := begin(t)
	s.apply("Bucket", "vault", "storage: 1Gi")
	s.apply("Database", "orders", "storage: 512Mi, instances: 2, backup: {bucket: vault}")
	s.waitBackedUp(orders)
	on := func(pod, statement string) string {
		t.Helper()
		return strings.TrimSpace(s.Admin.Kubectl("exec", pod, "-c", "postgres", "--", "psql", "-qtAX", "-v", "ON_ERROR_STOP=1", "-c", statement))
	}
	wait := func(pod, query, want string) {
		t.Helper()
		harness.Eventually(t, query, func() error {
			if got := on(pod, query); got != want {
				return fmt.Errorf("got %q, want %q", got, want)
			}
			return nil
		})
	}
	const primary, standby, streaming = "orders-db-1", "orders-db-2", "select count(*) from pg_stat_replication where state = 'streaming'"

	s.step("the primary lets go of the log that a stopped standby has not had")
	s.Admin.Kubectl("annotate", clusterOf("orders"), `cnpg.io/fencedInstances=["`+standby+`"]`)
	wait(primary, streaming, "0")
	first := on(primary, "select pg_walfile_name(pg_current_wal_lsn() - 1)")
	on(primary, "create table t (n int); do $$ begin for n in 1..12 loop insert into t values (n); perform pg_switch_wal(); end loop; end $$")
	wait(primary, "checkpoint; select count(*) from pg_ls_waldir() where name = '"+first+"'", "0")

	s.step("the standby catches up from the archive, and streams again")
	s.Admin.Kubectl("annotate", clusterOf("orders"), "cnpg.io/fencedInstances-")
	wait(primary, streaming, "1")
	s.equal("the standby's rows", on(standby, "select count(*) from t"), "12")
}

func TestPasswordsComeBackFromTheBindings(t *testing.T) {
	t.Parallel()
	s := beginWith(t, "users: [{name: reports}]")
	uri, password := s.uri("orders.reports"), s.Secret("orders.reports-database")["password"]

	s.Pause(orders)
	s.Delete("secret/orders.database-credentials", "secret/orders.reports.database-password")
	s.Resume(orders)
	s.settle(orders)
	s.equal("the password", s.Secret("orders.reports.database-password")["password"], password)
	s.want(uri, "select current_user", "reports")
}

func TestDeletedAuthority(t *testing.T) {
	t.Parallel()
	s := beginWith(t, "instances: 2, pooler: {}")
	connect := func(key string) error {
		binding := s.Secret("orders-database")
		s.Admin.Exec(client, "sh", "-c", `printf %s "$0" >/tmp/ca.crt`, binding["ca.crt"])
		_, err := s.trySQL(strings.Replace(binding[key], "sslmode=require", "sslmode=verify-full&sslrootcert=/tmp/ca.crt", 1), "select 1")
		return err
	}
	verify := func(key string) {
		t.Helper()
		if err := connect(key); err != nil {
			t.Errorf("the binding's authority does not vouch for %s: %v", key, err)
		}
	}
	before := s.Secret("orders-database")["ca.crt"]

	s.step("the binding keeps the authority that signed the server's certificate, and the Database names the fix")
	s.Delete("secret/orders-db-ca")
	s.WaitCondition(orders, "Serving", "False")
	s.Reconcile(orders)
	verify("uri")
	harness.Eventually(t, "the pooler to fail, as the manual warns", func() error {
		if connect("pooled-uri") == nil {
			return errors.New("it takes connections")
		}
		return nil
	})
	const fix = "secret orders-db-server orders-db-replication orders-db-pooler"
	s.says(s.WaitReason(orders, "CertificateMismatch"), "kubectl delete "+fix)

	s.step("that fix works")
	s.Delete(strings.Fields(fix)...)
	s.WaitHealthy(orders)
	if s.Secret("orders-database")["ca.crt"] == before {
		t.Error("the binding has the old authority")
	}
	verify("uri")
	verify("read-uri")
	// PgBouncer repeats its last failure to log in until a client has prompted it to try again.
	harness.Eventually(t, "the pooler to take a connection", func() error { return connect("pooled-uri") })
}

func TestVolumeDeletedWhileSuspended(t *testing.T) {
	t.Parallel()
	s := begin(t)
	s.apply("Database", "orders", "storage: 1Gi, suspended: true")
	s.WaitReason(orders, "Suspended")
	s.WaitHealthy(orders)
	s.Delete("pvc/orders-db-1")
	s.says(s.WaitReason(orders, "DataLost"), "Every volume")

	s.Patch(orders, "spec: {suspended: false}")
	s.WaitReason(orders, "DataLost")
}

func TestHealthyMeansThatItAnswers(t *testing.T) {
	t.Parallel()
	s := begin(t)
	s.apply("Bucket", "vault", "storage: 1Gi")
	s.apply("Database", "orders", "storage: 1Gi, backup: {bucket: vault}")
	s.step("a restore never asks for a person, and answers as soon as it is healthy")
	s.WaitHealthy(orders)
	s.startClient()
	s.waitBackedUp(orders)
	s.apply("Database", "copy", "restore: {from: orders}")
	s.settle("database/copy")
	uri := s.uri("copy")
	s.want(uri, "select 1", "1")

	s.step("a resumed Database answers as soon as it is healthy")
	s.Patch("database/copy", "spec: {suspended: true}")
	s.WaitReason("database/copy", "Suspended")
	s.Patch("database/copy", "spec: {suspended: false}")
	s.settle("database/copy")
	s.want(uri, "select 1", "1")
}
