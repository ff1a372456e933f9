//go:build e2e

package database_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"allotment.dev/allotment/test/e2e/harness"
)

const rows = "select string_agg(n::text, ' ' order by n) from t"

func (s *story) archive() string {
	s.t.Helper()
	return s.Field(orders, ".status.backup.archive")
}

func TestBackupsFollowTheDatabase(t *testing.T) {
	s := begin(t)
	const spec = "storage: 1Gi, pooler: {}, backup: {bucket: vault}"
	s.apply("Bucket", "vault", "storage: 1Gi")
	s.apply("Database", "orders", spec)
	s.waitBackedUp(orders)
	s.startClient()
	uri, archive := s.uri("orders"), s.archive()
	s.sql(uri, "create table t as select 1 as n")
	if s.Field(orders, ".status.backup.earliestRestore") == "" {
		t.Error("the status has no earliestRestore")
	}

	s.step("with the bucket stopped, BackedUp gives the cause")
	// A paused Bucket goes on saying that it serves, so the Database has to find out by itself, as with outside storage.
	s.Pause(vault)
	s.Admin.Kubectl("scale", "deployment/vault-bucket", "--replicas=0")
	s.Admin.Kubectl("wait", "pod", "-l", "allotment.dev/name=vault", "--for=delete", "--timeout=5m")
	s.sql(uri, "insert into t values (2)")
	failing := s.WaitCondition(orders, "BackedUp", "False")
	s.equal("reason", failing.Reason, "BackupFailing")
	s.says(failing, "cannot be archived to the Bucket vault")
	s.WaitHealthy(orders)

	s.step("it recovers when the bucket is back, and takes the backup that was asked for meanwhile")
	before := s.Field(orders, ".status.backup.lastSuccess")
	s.Patch(orders, "spec: {backup: {request: now}}")
	s.Resume(vault)
	s.WaitField(orders, ".status.backup.request", "now")
	s.waitBackedUp(orders)
	if after := s.Field(orders, ".status.backup.lastSuccess"); after <= before {
		t.Errorf("lastSuccess went from %s to %s", before, after)
	}

	s.step("a retained Cluster keeps archiving, and a new Database carries on in its archive")
	s.Delete(orders)
	s.sql(uri, "insert into t values (3)")
	s.waitArchived(uri)
	s.apply("Database", "orders", spec)
	s.waitBackedUp(orders)
	s.equal("archive", s.archive(), archive)

	s.step("suspension stops the servers, the pooler and the schedule")
	const schedule = "scheduledbackups.postgresql.cnpg.io/orders-db"
	s.Patch(orders, "spec: {suspended: true}")
	s.WaitReason(orders, "Suspended")
	s.WaitHealthy(orders)
	s.equal("BackedUp", s.State(orders).Condition("BackedUp").Reason, "Suspended")
	s.equal("schedule suspended", s.Admin.Field(schedule, ".spec.suspend"), "true")
	harness.Eventually(t, "the pods to be gone", func() error {
		if pods := s.List("pods", "-l", "cnpg.io/cluster=orders-db"); len(pods) > 0 {
			return fmt.Errorf("%s is there", pods[0].GetName())
		}
		return nil
	})

	s.step("resuming brings all back")
	s.Patch(orders, "spec: {suspended: false}")
	s.waitBackedUp(orders)
	s.want(s.Secret("orders-database")["pooled-uri"], rows, "1 2 3")

	s.step("a binding made by hand serves as a bucket, and gets a base backup at once")
	keys := s.Secret("vault-bucket")
	s.Kubectl("create", "secret", "generic", "offsite-bucket", "--from-literal=bucket="+keys["bucket"],
		"--from-literal=endpoint=http://vault-bucket:"+keys["port"],
		"--from-literal=access-key-id="+keys["access-key-id"], "--from-literal=secret-access-key="+keys["secret-access-key"])
	before = s.Field(orders, ".status.backup.lastSuccess")
	s.Patch(orders, "spec: {backup: {bucket: offsite}}")
	s.waitBackedUp(orders)
	if after := s.Field(orders, ".status.backup.lastSuccess"); after <= before {
		t.Errorf("lastSuccess went from %s to %s", before, after)
	}

	s.step("the schedule runs")
	s.Patch(orders, `spec: {backup: {schedule: "* * * * *"}}`)
	harness.Eventually(t, "a scheduled backup", func() error {
		phases := s.Admin.Kubectl("get", "backups.postgresql.cnpg.io", "-l", "cnpg.io/scheduled-backup", "-o", "jsonpath={.items[*].status.phase}")
		if !strings.Contains(phases, "completed") {
			return fmt.Errorf("their phases are %q", phases)
		}
		return nil
	})
}

func TestRestoreAfterDelete(t *testing.T) {
	s := begin(t)
	const spec = "storage: 1Gi, deletionPolicy: Delete, backup: {bucket: vault}"
	s.apply("Bucket", "vault", "storage: 1Gi")
	s.apply("Database", "orders", spec+", users: [{name: analyst}]")
	s.waitBackedUp(orders)
	s.startClient()
	uri, analyst, archive := s.uri("orders"), s.uri("orders.analyst"), s.archive()

	s.step("a restore that cannot work says so, and creates nothing")
	for name, c := range map[string]struct{ spec, want string }{
		"early":   {`restore: {from: orders, time: "2020-01-01T00:00:00Z"}`, "has nothing before"},
		"older":   {"restore: {from: orders}, version: 17", "the backups are of PostgreSQL 18"},
		"nothing": {"restore: {from: absent}", "there is no Database absent"},
	} {
		s.apply("Database", name, c.spec+", deletionPolicy: Delete")
		s.says(s.WaitReason("database/"+name, "RestoreFailed"), c.want)
		if s.Admin.Has(clusterOf(name)) {
			t.Errorf("%s has a Cluster", name)
		}
		s.destroy(name)
	}

	s.step("rows are written, the time is noted, the table is dropped and the Database deleted")
	s.sql(uri, "create table t as select generate_series(1, 3) as n")
	moment, err := time.Parse(time.RFC3339,
		s.sql(uri, `select to_char(now() at time zone 'UTC' + '1s', 'YYYY-MM-DD"T"HH24:MI:SS"Z"') from pg_sleep(2)`))
	if err != nil {
		t.Fatal(err)
	}
	s.sql(uri, "insert into t values (4)")
	s.sql(uri, "drop table t")
	s.waitArchived(uri)
	s.destroy("orders")

	s.step("a new Database of the same name starts a fresh archive")
	s.apply("Database", "orders", spec)
	s.waitBackedUp(orders)
	if s.archive() == archive {
		t.Errorf("the archive is still %s", archive)
	}
	s.want(s.uri("orders"), "select count(*) from pg_tables where schemaname = 'public'", "0")
	s.destroy("orders")

	s.step("the old archive restores to that time, however it is written")
	restore := func(time string) string {
		return fmt.Sprintf(", version: 18, restore: {bucket: vault, archive: %s, time: %q}", archive, time)
	}
	inGit := spec + restore(moment.Format(time.RFC3339))
	s.apply("Database", "orders", inGit)
	s.apply("Database", "offset", "storage: 1Gi, deletionPolicy: Delete"+restore(moment.In(time.FixedZone("", 2*3600)).Format(time.RFC3339)))
	s.apply("Database", "fraction", "storage: 1Gi, deletionPolicy: Delete"+restore(moment.Format("2006-01-02T15:04:05.000Z")))
	for _, name := range []string{"offset", "fraction"} {
		s.WaitHealthy("database/" + name)
		s.want(s.uri(name), rows, "1 2 3")
	}
	s.Delete("database/fraction")

	s.step("backups are switched on for a Database that runs, and suspending it archives the last commit")
	s.Patch("database/offset", "spec: {backup: {bucket: vault}}")
	s.waitBackedUp("database/offset")
	s.sql(s.uri("offset"), "insert into t values (9)")
	s.Patch("database/offset", "spec: {suspended: true}")
	s.WaitReason("database/offset", "Suspended")
	s.apply("Database", "latest", "deletionPolicy: Delete, restore: {from: offset}")
	s.WaitHealthy("database/latest")
	s.want(s.uri("latest"), rows, "1 2 3 9")
	s.Delete("database/offset", "database/latest")

	s.waitBackedUp(orders)
	copied := s.uri("orders")
	s.want(copied, rows, "1 2 3")

	s.step("the copy has its own credentials and archive")
	s.denied(uri, "select 1", "password authentication failed")
	s.denied(analyst, "select 1", "pg_hba.conf rejects")
	if s.archive() == archive {
		t.Errorf("the copy writes into %s", archive)
	}

	s.step("applying the manifest again, even after a deletion, does not restore over live data")
	s.sql(copied, "insert into t values (5)")
	inGit = strings.Replace(inGit, "deletionPolicy: Delete", "deletionPolicy: Retain", 1)
	s.apply("Database", "orders", inGit)
	s.WaitField(orders, ".status.deletionPolicy", "Retain")
	s.Delete(orders)
	s.apply("Database", "orders", inGit)
	s.WaitHealthy(orders)
	s.want(copied, rows, "1 2 3 5")

	s.step("an archive that is not in the bucket fails on the Database, and leaves nothing behind")
	s.apply("Database", "typo", "storage: 1Gi, restore: {bucket: vault, archive: no.such.20260101T000000Z.pg18}")
	s.says(s.WaitReason("database/typo", "RestoreFailed"), "the archive is not in the bucket")
	s.Delete("database/typo")
	s.Admin.WaitGone(clusterOf("typo"))
}
