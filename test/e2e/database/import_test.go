//go:build e2e

package database_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"allotment.dev/allotment/test/e2e/harness"
)

const importJob = "job/orders-db-import"

// oldServer is a PostgreSQL 17 that stands for one at another provider.
const oldServer = `
apiVersion: v1
kind: Pod
metadata: {name: old, labels: {app: old}}
spec:
  terminationGracePeriodSeconds: 0
  securityContext: {runAsUser: 26, fsGroup: 26, runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
  containers:
  - name: postgres
    image: lab.test/postgresql:17
    command: [sh, -c]
    args:
    - initdb -U postgres -E UTF8 --no-sync && echo 'host all all all scram-sha-256' >>$PGDATA/pg_hba.conf &&
      exec postgres -c 'listen_addresses=*' -c fsync=off -k /data
    env: [{name: PGDATA, value: /data/pg}, {name: PGHOST, value: /data}, {name: PGUSER, value: postgres}]
    readinessProbe: {exec: {command: [pg_isready]}, periodSeconds: 3}
    volumeMounts: [{name: data, mountPath: /data}]
    securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
  volumes: [{name: data, emptyDir: {}}]
---
apiVersion: v1
kind: Service
metadata: {name: old}
spec: {selector: {app: old}, ports: [{port: 5432}]}
`

const oldData = `
create schema heroku_ext;
grant usage on schema heroku_ext to public;
create extension citext schema heroku_ext;
create extension earthdistance cascade;
create schema billing authorization accountant;
set role accountant;
create table billing.invoices (id bigint generated always as identity primary key, total numeric not null);
insert into billing.invoices (total) select g / 7.0 from generate_series(1, 1000) g;
create sequence billing.numbers start 5000;
select nextval('billing.numbers');
set role shop;
create table orders (id bigserial primary key, email heroku_ext.citext not null, note text);
insert into orders (email, note) select 'Buyer' || g || '@example.com', md5(g::text) || E' é\t\\ heroku_ext.x' from generate_series(1, 1000000) g;
select lo_from_bytea(4242, 'a large object');
set role heroku_admin;
create schema _heroku;
create function _heroku.guard() returns event_trigger language plpgsql as 'begin end';
create event trigger extension_before_drop on ddl_command_start execute function _heroku.guard();
create event trigger log_create_ext on ddl_command_end execute function _heroku.guard();
create event trigger log_drop_ext on sql_drop execute function _heroku.guard();
create event trigger validate_extension on ddl_command_end execute function _heroku.guard();`

// checksum does not depend on the order of the rows, and so needs no sort.
const checksum = `select (select count(*) || ' ' || sum(('x' || left(md5(o::text), 15))::bit(60)::bigint) from orders o),
  (select md5(string_agg(i::text, ',' order by id)) from billing.invoices i),
  (select string_agg(sequencename || '=' || last_value, ',' order by sequencename) from pg_sequences), md5(lo_get(4242))`

// cutMidway waits until a part of the large table has been sent, and ends that connection.
const cutMidway = `do $$ begin
  for i in 1..20000 loop
    perform pg_stat_clear_snapshot();
    perform pg_terminate_backend(pid) from pg_stat_progress_copy where tuples_processed > 200000;
    if found then return; end if;
    perform pg_sleep(0.02);
  end loop;
  raise 'nothing was copied';
end $$`

func TestImport(t *testing.T) {
	s := begin(t)
	old := func(database, statement string) string {
		t.Helper()
		return strings.TrimSpace(s.Admin.Kubectl("exec", "pod/old", "--", "psql", "-qtAX", "-v", "ON_ERROR_STOP=1", "-d", database, "-c", statement))
	}
	setURL := func(password string) {
		t.Helper()
		s.Apply("---\n{apiVersion: v1, kind: Secret, metadata: {name: old}, stringData: {url: 'postgres://shop:" + password + "@old:5432/shop'}}")
	}
	fails := func(why string) {
		t.Helper()
		s.WaitFor(orders, "failed as "+why, func(state harness.State) bool {
			serving := state.Condition("Serving")
			return serving.Reason == "ImportFailed" && strings.Contains(serving.Message, why)
		})
		shown := s.Kubectl("get", "databases.allotment.dev,jobs,pods,events,clusters.postgresql.cnpg.io", "-o", "json") + s.Kubectl("logs", importJob)
		if strings.Contains(shown, "hunter") || strings.Contains(shown, "@old") {
			t.Error("the URL or its password is shown")
		}
		if s.Has("secret/orders-database") || len(s.List("backups.postgresql.cnpg.io")) > 0 {
			t.Error("there is a binding or a backup")
		}
		s.equal("what is loaded", strings.TrimSpace(s.Admin.Kubectl("exec", "orders-db-1", "-c", "postgres", "--", "psql", "-qtAX", "app", "-c",
			"select count(*) from pg_class where relowner = 'app'::regrole")), "0")
	}

	s.Admin.Apply(oldServer)
	s.apply("Bucket", "vault", "")
	s.Apply("---\n{apiVersion: v1, kind: Secret, metadata: {name: old}, stringData: {url: hunter-token}}")
	const spec = "import: {secret: old, key: url}, version: 18, storage: 2Gi, backup: {bucket: vault, schedule: '* * * * *'}, extensions: "
	s.WaitCondition("pod/old", "Ready", "True")
	old("postgres", "create role heroku_admin superuser; create role accountant; create role shop login password 'hunter/2@' in role accountant")
	old("postgres", "create database shop owner shop")
	s.apply("Database", "orders", spec+"[citext]")
	old("shop", oldData)
	want := old("shop", checksum)

	s.step("a Secret that is no URL is not shown")
	fails("is not a URL")

	s.step("a wrong password")
	setURL("hunter-wrong")
	fails("refuses the user or the password")
	s.has("the log", s.allotment("logs", "database/orders"), "Nothing was imported (password)")

	s.step("the corrected Secret starts another try, which lacks an extension")
	setURL("hunter%2F2%40")
	fails("needs the extension earthdistance")

	s.step("the extension starts another, whose connection is cut midway")
	s.Patch(orders, "spec: {extensions: [citext, earthdistance]}")
	old("shop", cutMidway)
	fails("connection to the source was cut")

	s.step("deleting the Job starts another, which commits and loses its pod unseen")
	failed := s.Field(importJob, ".metadata.uid")
	s.Delete(importJob)
	harness.Eventually(t, "a new Job", func() error {
		if uid := s.Field(importJob, ".metadata.uid"); uid == "" || uid == failed {
			return errors.New("there is none yet")
		}
		return nil
	})
	s.Pause(orders)
	started := time.Now()
	s.WaitCondition(importJob, "Complete", "True")
	t.Logf("the Job ended after %s and said: %s", time.Since(started).Round(time.Second), s.Kubectl("logs", importJob))
	s.Delete("pods", "-l", "batch.kubernetes.io/job-name=orders-db-import")
	s.Admin.Delete("pod/old")
	s.Resume(orders)

	s.step("it is found whole without the source, and only then backed up")
	s.WaitHealthy(orders)
	s.Patch(orders, "spec: {backup: {schedule: '0 3 * * *'}}")
	s.startClient()
	uri := s.uri("orders")
	s.want(uri, checksum, want)
	t.Logf("the checksum is %s", want)
	s.want(uri, "select id from orders where email = 'BUYER77@example.com'", "77")
	s.want(uri, "select string_agg(distinct tableowner, ',') from pg_tables where schemaname in ('public', 'billing')", "app")
	s.want(uri, "select rolsuper, current_setting('server_version_num')::int / 10000 from pg_roles where rolname = user", "f|18")
	s.want(uri, "select to_regnamespace('_heroku') is null, count(*) from pg_event_trigger", "t|0")
	s.want(uri, "insert into orders (email) values ('new') returning id", "1000001")
	s.waitBackedUp(orders)
	s.WaitGone(importJob)

	s.step("an undelete does not repeat it")
	s.Delete(orders, "secret/old")
	s.apply("Database", "orders", spec+"[citext, earthdistance]")
	s.WaitHealthy(orders)
	s.want(uri, "select count(*) from orders", "1000001")
	if s.Has(importJob) {
		t.Error("there is a Job again")
	}
}
