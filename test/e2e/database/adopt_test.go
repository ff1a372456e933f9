//go:build e2e

package database_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"allotment.dev/allotment/test/e2e/harness"
)

const (
	legacy = "clusters.postgresql.cnpg.io/legacy"
	adopts = "adopt: {cluster: legacy}, instances: 2"
)

const handWritten = `
apiVersion: postgresql.cnpg.io/v1
kind: Cluster
metadata:
  name: legacy
  annotations: {meta.helm.sh/release-name: shop}
spec:
  instances: 2
  imageName: lab.test/postgresql:17
  storage: {size: 1Gi}
  smartShutdownTimeout: 5
  env: [{name: TZ, value: Europe/Oslo}]
  resources: {requests: {cpu: 5m, memory: 200Mi}}
  postgresql: {parameters: {max_connections: "150", shared_buffers: 48MB}}
  managed: {roles: [{name: auditor, login: true}]}
  bootstrap:
    initdb: {database: my-shop, owner: Shop, postInitSQL: [alter role "Shop" createdb]}
`

// steadyWriter logs in afresh for every row, so that a changed password fails as a restart does.
const steadyWriter = `
apiVersion: v1
kind: Pod
metadata: {name: psql}
spec:
  terminationGracePeriodSeconds: 0
  securityContext: {runAsUser: 26, runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
  containers:
  - name: psql
    image: lab.test/postgresql:17
    command: [sh, -c]
    args:
    - until psql "$URI" -qc 'create table if not exists writes (at timestamptz default now())'; do sleep 1; done; echo begun;
      while [ ! -e /tmp/stop ]; do psql "$URI" -qc 'insert into writes default values' && echo written || echo failed; sleep 0.2; done;
      echo stopped; sleep infinity
    env: [{name: URI, valueFrom: {secretKeyRef: {name: legacy-app, key: uri}}}, {name: PGCONNECT_TIMEOUT, value: "20"}]
    securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
`

func (s *story) allotment(args ...string) string {
	s.t.Helper()
	out, err := exec.CommandContext(s.t.Context(), harness.Bin(s.t, "allotment"), append([]string{args[0], "--kubeconfig", s.Kubeconfig()}, args[1:]...)...).CombinedOutput()
	if len(out) == 0 {
		s.t.Fatalf("allotment %v: %v", args, err)
	}
	return string(out)
}

func (s *story) diff(spec string) string {
	s.t.Helper()
	file := filepath.Join(s.t.TempDir(), "orders.yaml")
	if err := os.WriteFile(file, []byte("---\n"+manifest("Database", "orders", spec)), 0o600); err != nil {
		s.t.Fatal(err)
	}
	return s.allotment("diff", file)
}

func (s *story) has(what, got string, wanted ...string) {
	s.t.Helper()
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			s.t.Errorf("%s lacks %q:\n%s", what, want, got)
		}
	}
}

func (s *story) waitLog(line string) {
	s.t.Helper()
	harness.Eventually(s.t, "the writer to have "+line, func() error {
		if log, _ := s.Admin.Try("logs", client); !strings.Contains(log, line) {
			return os.ErrNotExist
		}
		return nil
	})
}

func TestAdopt(t *testing.T) {
	s := begin(t)
	s.Admin.Apply(handWritten)
	s.apply("Bucket", "vault", "")
	s.Admin.WaitField(legacy, ".status.readyInstances", "2")
	s.Admin.WaitField(legacy, ".status.phase", "Cluster in healthy state")
	s.Admin.Apply(steadyWriter)
	s.waitLog("begun")
	old := s.Secret("legacy-app")
	servers := func() string {
		return s.Kubectl("get", "pods", "-l", "cnpg.io/podRole=instance,cnpg.io/cluster=legacy", "-o",
			"jsonpath={range .items[*]}{.metadata.uid} {.status.containerStatuses[*].restartCount} {end}") +
			s.sql(old["uri"], "select pg_postmaster_start_time()")
	}
	before, generation := servers(), s.Field(legacy, ".metadata.generation")
	untouched := func() {
		t.Helper()
		s.equal("the Cluster's generation, owners and labels", s.Field(legacy, ".metadata.generation}{.metadata.ownerReferences}{.metadata.labels"), generation)
	}

	s.step("it is refused without consent, which the tenant cannot give, and while Helm would delete the Cluster")
	s.apply("Database", "orders", adopts+", deletionPolicy: Delete")
	s.says(s.WaitReason(orders, "NameTaken"), "has not consented")
	if _, err := s.Try("annotate", legacy, "allotment.dev/adopt-by=orders"); err == nil || !strings.Contains(err.Error(), "forbidden") {
		t.Errorf("the tenant's consent: got %v, want it forbidden", err)
	}
	s.Admin.Kubectl("annotate", legacy, "allotment.dev/adopt-by=orders")
	s.WaitFor(orders, "refused for Helm", func(state harness.State) bool { return strings.Contains(state.Condition("Serving").Message, "Helm") })
	s.Delete(orders)
	s.Admin.Kubectl("annotate", legacy, "helm.sh/resource-policy=keep")
	s.apply("Database", "orders", "adopt: {cluster: legacy}")
	s.says(s.WaitReason(orders, "InvalidSpec"), "the Cluster has 2")
	untouched()

	s.step("it is adopted as it is")
	if plan := s.diff(adopts); !strings.Contains(plan, "Cluster") || strings.Contains(plan, "restart") {
		t.Errorf("want a diff that adopts the Cluster and restarts nothing:\n%s", plan)
	}
	started := time.Now()
	s.apply("Database", "orders", adopts)
	s.WaitHealthy(orders)
	t.Logf("healthy after %s", time.Since(started).Round(time.Second))
	binding := s.Secret("orders-database")
	s.equal("the binding", binding["username"]+" "+binding["database"]+" "+binding["password"], "Shop my-shop "+old["password"])
	s.want(binding["uri"], "select current_setting('max_connections'), rolcreatedb from pg_roles where rolname = user", "150|t")
	s.has("psql", s.allotment("psql", "orders", "--database", "my-shop", "--", "-tAc", "select user || '@' || current_database()"), "Shop@my-shop")
	s.has("the status", s.allotment("status", "orders"), "legacy-1", "legacy-2")

	s.step("the policy judges the name of the Database's archive, and not that of the Cluster's own")
	for store, refused := range map[string]bool{"theirs": false, "orders.database-backup": true} {
		_, err := s.Admin.Try("patch", legacy, "--type", "merge", "--dry-run=server", "-p",
			`{"spec": {"plugins": [{"name": "barman-cloud.cloudnative-pg.io", "parameters": {"barmanObjectName": "`+store+`", "serverName": "pg-2"}}]}}`)
		if refused != (err != nil) || refused && !strings.Contains(err.Error(), "allotment-archive") {
			t.Errorf("an archive in the store %s: got %v, want the policy's refusal to be %t", store, err, refused)
		}
	}

	s.step("a user, an extension and a parameter restart nothing")
	const grown = adopts + ", users: [{name: reports}], extensions: [citext], parameters: {work_mem: 8MB}"
	s.apply("Database", "orders", grown)
	s.WaitHealthy(orders)
	s.want(s.Secret("orders.reports-database")["uri"], "select count(*) > 0, 'A'::citext = 'a', current_setting('work_mem') from writes", "t|t|8MB")

	s.step("deleting the Database keeps the Cluster, and applying it again takes it back")
	s.Delete(orders, "--cascade=foreground")
	s.WaitGone("secret/orders-database")
	s.has("the status", s.allotment("status"), "Database orders", "PostgreSQL 17, 2 servers running")
	s.apply("Database", "orders", "")
	s.says(s.WaitReason(orders, "InvalidSpec"), "adopt: {cluster: legacy}")
	s.Delete(orders)
	s.apply("Database", "orders", grown)
	s.WaitHealthy(orders)
	s.equal("uri", s.uri("orders"), binding["uri"])

	s.Admin.Kubectl("exec", client, "--", "touch", "/tmp/stop")
	s.waitLog("stopped")
	_, log, _ := strings.Cut(s.Admin.Kubectl("logs", client), "begun")
	rows := strconv.Itoa(strings.Count(log, "written"))
	t.Logf("%s writes, of which %d failed", rows, strings.Count(log, "failed"))
	if strings.Contains(log, "failed") || rows == "0" {
		t.Errorf("the writer's log: %s", strings.ReplaceAll(log, "written\n", ""))
	}
	s.want(old["uri"], "select count(*) from writes", rows)
	s.equal("the pods' UIDs and restarts, and the primary's start", servers(), before)

	s.step("a rotation gives the owner a generated password, and leaves its rights")
	s.Patch(orders, "spec: {credentialsVersion: 1}")
	s.WaitHealthy(orders)
	s.want(s.uri("orders"), "select rolcreatedb from pg_roles where rolname = user", "t")
	s.denied(old["uri"], "select", "password authentication failed")

	s.step("diff says that backups restart it, and it gains them")
	const backedUp = "adopt: {cluster: legacy}, instances: 1, storage: 1Gi, credentialsVersion: 1, backup: {bucket: vault, recover: true}"
	s.has("the diff", s.diff(backedUp), "its instances restart")
	s.apply("Database", "orders", backedUp)
	s.waitBackedUp(orders)
	archive := s.Field(orders, ".status.backup.archive")
	t.Logf("the archive is %s", archive)
	leadsHome := func(name string) {
		t.Helper()
		s.WaitHealthy("database/" + name)
		s.want(s.uri(name), "select user, current_database(), count(*) from writes", "Shop|my-shop|"+rows)
		s.want(s.uri(name), "select count(*) from pg_database where datname = 'app'", "0")
	}

	s.step("copies from the Database and from its archive lead to its database")
	s.apply("Database", "from", "restore: {from: orders}, deletionPolicy: Delete")
	s.apply("Database", "named", "restore: {bucket: vault, archive: "+archive+"}, storage: 1Gi, deletionPolicy: Delete")
	for _, name := range []string{"from", "named"} {
		leadsHome(name)
		s.Delete("database/" + name)
	}

	s.step("with the Cluster purged, the same manifest recovers it")
	s.Delete(orders)
	s.has("the purge", s.allotment("purge", "database", "orders", "--yes"), "legacy")
	s.Admin.WaitGone(legacy)
	s.apply("Database", "orders", backedUp)
	leadsHome("orders")
	s.has("the host", s.Secret("orders-database")["host"], "legacy-rw.")
	s.waitBackedUp(orders)

	s.step("its export, which names a Cluster that does not start with its name, can replace it")
	export := filepath.Join(t.TempDir(), "export.yaml")
	if err := os.WriteFile(export, []byte(s.Kubectl("get", orders, "-o", "yaml")), 0o600); err != nil {
		t.Fatal(err)
	}
	s.Kubectl("replace", "--force", "-f", export)
	leadsHome("orders")
}
