//go:build e2e

package imported_test

import (
	"regexp"
	"strings"
	"testing"

	"allotment.dev/allotment/test/e2e/harness"
)

const handWrittenCluster = `
apiVersion: postgresql.cnpg.io/v1
kind: Cluster
metadata: {name: pg}
spec:
  instances: 1
  imageName: lab.test/postgresql:17
  storage: {size: 1Gi}
  smartShutdownTimeout: 5
  bootstrap: {initdb: {database: shop, owner: keeper}}`

func TestDeploymentWithItsCluster(t *testing.T) {
	t.Parallel()
	n := harness.New(t)
	n.Admin.Apply(handWrittenCluster)
	old := harness.Host(t, handWritten(t, n))
	n.Admin.WaitField("clusters.postgresql.cnpg.io/pg", ".status.phase", "Cluster in healthy state")
	n.Admin.Kubectl("patch", "deployment/web", "-p",
		`{"spec": {"template": {"spec": {"containers": [{"name": "web", "env": [{"name": "DATABASE_URL", "valueFrom": {"secretKeyRef": {"name": "pg-app", "key": "uri"}}}]}]}}}}`)
	n.Admin.Kubectl("rollout", "status", "deployment/web", "--timeout=5m")
	old.SQL("create table if not exists orders as select 'an old order' as item")
	server := func() string { return n.Field("pod/pg-1", ".metadata.uid} {.status.containerStatuses[*].restartCount") }
	before, password := server(), n.Secret("pg-app")["password"]

	printed := imported(t, "deployment/web", "cluster/pg", "--kubeconfig", n.Kubeconfig())
	consent := regexp.MustCompile(`run: kubectl (.* annotate .*)`).FindStringSubmatch(printed)
	if consent == nil || strings.Contains(printed, password) || strings.Contains(printed, "pg-app") {
		t.Fatalf("want the step that gives consent, and neither the password nor its Secret:\n%s", printed)
	}
	n.Apply(printed)
	n.WaitReason("database/pg", "NameTaken")
	n.Admin.Kubectl(strings.Fields(consent[1])...)
	n.WaitHealthy("database/pg", "app/web-app")

	if got, want := n.Site("web-app").SQL("select item || ' of ' || current_user || ' in ' || current_database() from orders"), "an old order of keeper in shop"; got != want {
		t.Errorf("the App reads %q, want %q", got, want)
	}
	if now := server(); now != before || n.Secret("pg-database")["password"] != password {
		t.Errorf("the adoption changed the password, or the server from %s to %s", before, now)
	}
}
