//go:build e2e

package database_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/labels"

	"allotment.dev/allotment/test/e2e/harness"
)

func TestUsersPoolerAndRotation(t *testing.T) {
	s := begin(t)
	s.Settings("networkPolicy: true")
	s.apply("Database", "orders", `storage: 1Gi, pooler: {}, extensions: [pg_trgm, pg_stat_statements], parameters: {work_mem: 7MB},
  users: [{name: sales_report}, {name: writer, access: ReadWrite}]`)
	s.apply("App", "shop", "image: "+harness.Image+", uses: [{kind: Database, name: orders}]")
	s.WaitHealthy(orders)
	s.startClient()
	owner, reader, writer := s.Secret("orders-database"), s.uri("orders.sales-report"), s.uri("orders.writer")

	s.step("the binding has the contract's keys and no private key")
	s.equal("keys", strings.Join(slices.Sorted(maps.Keys(owner)), " "),
		"ca.crt database host jdbc-uri password pooled-uri port provider type uri username")
	if strings.Contains(owner["ca.crt"], "PRIVATE") {
		t.Error("ca.crt holds a private key")
	}

	s.step("extensions and parameters are in effect")
	s.want(owner["uri"], "select similarity('word', 'word'), current_setting('work_mem'), current_setting('shared_buffers')", "1|7MB|128MB")
	s.want(owner["uri"], "select count(*) > 0 from pg_stat_statements", "t")

	s.step("rights cover a schema and a table made later")
	s.sql(owner["uri"], "create schema later; create table later.t (id serial, note text); insert into later.t (note) values ('first')")
	s.sql(writer, "insert into later.t (note) values ('second')")
	const notes = "select string_agg(note, ' ' order by id) from later.t"
	s.want(reader, notes, "first second")
	s.denied(reader, "insert into later.t values (9, 'no')", "permission denied")
	s.denied(reader, "create table public.mine ()", "permission denied")
	s.denied(writer, "drop table later.t", "must be owner")

	s.step("both URIs verify against ca.crt")
	s.Admin.Exec(client, "sh", "-c", `printf %s "$0" >/tmp/ca.crt`, owner["ca.crt"])
	for _, key := range []string{"uri", "pooled-uri"} {
		s.want(strings.Replace(owner[key], "sslmode=require", "sslmode=verify-full&sslrootcert=/tmp/ca.crt", 1), notes, "first second")
	}
	pooledReader := s.Secret("orders.sales-report-database")["pooled-uri"]
	s.want(pooledReader, "select current_user", "sales_report")

	s.step("the NetworkPolicy fits the real pods")
	s.checkNetworkPolicy()

	s.step("a change of access is in effect once the Database is healthy")
	s.changeUsers("{name: sales_report, access: ReadWrite}, {name: writer, access: ReadWrite}")
	s.want(reader, "select has_table_privilege('later.t', 'insert')", "t")

	s.step("a removed user cannot log in")
	s.changeUsers("{name: writer, access: ReadWrite}")
	s.denied(reader, "select 1", "pg_hba.conf rejects")
	s.denied(pooledReader, notes, "")
	s.want(owner["uri"], "select has_table_privilege('sales_report', 'later.t', 'select')", "f")
	s.WaitGone("secret/orders.sales-report-database")

	s.step("rotation ends the old passwords, and the App follows")
	s.WaitHealthy("app/shop")
	shop := s.Site("shop")
	s.equal("through the App", shop.SQL(notes), "first second")
	s.Patch(orders, "spec: {credentialsVersion: 1}")
	s.WaitHealthy(orders)
	s.denied(owner["uri"], "select 1", "password authentication failed")
	s.denied(owner["pooled-uri"], "select 1", "authentication failed")
	s.denied(writer, "select 1", "password authentication failed")
	owner = s.Secret("orders-database")
	for _, uri := range []string{owner["uri"], owner["pooled-uri"], s.uri("orders.writer")} {
		s.want(uri, notes, "first second")
	}
	s.equal("through the App", shop.SQL(notes), "first second")
	s.Delete("app/shop")

	s.step("a parameter that needs a restart is in effect once the Database is healthy")
	s.Patch(orders, `spec: {parameters: {max_connections: "120"}}`)
	s.WaitHealthy(orders)
	s.want(owner["uri"], "show max_connections", "120")

	s.step("what is off the lists is refused, and the database goes on")
	s.Patch(orders, "spec: {parameters: {work_mem: plenty}}")
	s.says(s.WaitReason(orders, "InvalidSpec"), "Use 64kB to 2GB")
	s.Patch(orders, "spec: {parameters: {work_mem: 7MB}, extensions: [pg_trgm, pg_stat_statements, dblink]}")
	s.says(s.WaitReason(orders, "InvalidSpec"), `"dblink" may not be installed`)
	s.want(owner["uri"], notes, "first second")
}

// changeUsers makes grants and revocations slow, as on a busy server. The operator then has its last look at the roles before
// they are done, and takes no other by itself.
func (s *story) changeUsers(users string) {
	s.t.Helper()
	s.Admin.Exec("pod/orders-db-1", "sh", "-c", `psql -c "begin; lock pg_auth_members in share mode; select pg_sleep(15)" >/dev/null 2>&1 &`)
	s.Patch(orders, "spec: {users: ["+users+"]}")
	s.WaitHealthy(orders)
}

func (s *story) checkNetworkPolicy() {
	s.t.Helper()
	var policy networkingv1.NetworkPolicy
	s.Admin.Into("networkpolicy/orders-db", &policy)
	covered := s.Admin.List("pods", "-l", labels.Set(policy.Spec.PodSelector.MatchLabels).String(), "--field-selector", "status.phase=Running")
	s.equal("pods covered, the server and the pooler", fmt.Sprint(len(covered)), "2")

	rule := policy.Spec.Ingress[1]
	operator := harness.Admin(s.t).With("--namespace", rule.From[0].NamespaceSelector.MatchLabels[corev1.LabelMetadataName])
	if len(operator.List("pods", "-l", labels.Set(rule.From[0].PodSelector.MatchLabels).String())) == 0 {
		s.t.Error("the policy admits no pod of the operator")
	}
	var admitted []string
	for _, port := range rule.Ports {
		admitted = append(admitted, port.Port.String())
	}
	s.equal("ports admitted", strings.Join(admitted, " "),
		s.Admin.Field("pod/orders-db-1", `.spec.containers[0].ports[?(@.name!="metrics")].containerPort`))
}
