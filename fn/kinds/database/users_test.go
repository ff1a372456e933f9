package database_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	cnpg "github.com/cloudnative-pg/cloudnative-pg/api/v1"
)

func (w world) role(name string) cnpg.RoleConfiguration {
	w.t.Helper()
	roles := w.cluster().Spec.Managed.Roles
	i := slices.IndexFunc(roles, func(r cnpg.RoleConfiguration) bool { return r.Name == name })
	if i < 0 {
		w.t.Fatalf("there is no role %s", name)
	}
	return roles[i]
}

func TestBinding(t *testing.T) {
	w := settled(t, "instances: 2, pooler: {}, users: [{name: sales_report}]")
	password := w.Secret("orders.sales-report.database-password")["password"]
	uri := func(service string) string {
		return "postgresql://sales_report:" + password + "@orders-db-" + service + ".team.svc.cluster.local:5432/app?sslmode=require"
	}
	same(t, "a user's binding", map[string]string{
		"type": "postgresql", "provider": "allotment", "host": "orders-db-rw.team.svc.cluster.local", "port": "5432",
		"database": "app", "username": "sales_report", "password": password, "ca.crt": w.Secret("orders-db-ca")["ca.crt"],
		"uri": uri("rw"), "read-uri": uri("ro"), "pooled-uri": uri("pooler"),
		"jdbc-uri": "jdbc:postgresql://orders-db-rw.team.svc.cluster.local:5432/app?password=" + password + "&sslmode=require&user=sales_report",
	}, w.Secret("orders.sales-report-database"))
	if password == w.Secret(binding)["password"] {
		t.Error("the user has the owner's password")
	}
	if !slices.Contains(w.cluster().Spec.Certificates.ServerAltDNSNames, "orders-db-pooler.team.svc.cluster.local") {
		t.Error("the certificate lacks the pooler's name")
	}

	w.change("instances: 1, pooler: null")
	same(t, "the URIs that are gone", "", w.Secret(binding)["read-uri"]+w.Secret(binding)["pooled-uri"])
}

func TestBindingWaitsForItsPassword(t *testing.T) {
	w := settled(t, "users: [{name: reports}]")
	owner, user := w.Secret(binding), w.Secret("orders.reports-database")

	w.Freeze(cluster)
	w.change("credentialsVersion: 1, users: [{name: reports}, {name: later}]")
	same(t, "Ready", false, w.Ready(orders))
	same(t, "the owner's binding", owner, w.Secret(binding))
	same(t, "the user's binding", user, w.Secret("orders.reports-database"))
	same(t, "the new user has a binding", false, w.Has("Secret/orders.later-database"))

	w.Thaw(cluster)
	w.Settle()
	w.wantReady()
	for name, old := range map[string]string{binding: owner["password"], "orders.reports-database": user["password"]} {
		if strings.Contains(w.Secret(name)["uri"], old) {
			t.Errorf("%s still has the old password", name)
		}
	}
}

func TestRotationWhileSuspended(t *testing.T) {
	w := settled(t, "")
	before := w.Secret(binding)
	w.change("suspended: true")
	w.change("deletionPolicy: Delete") // It changes the Secret, but not the password.
	w.wantReady()

	w.change("credentialsVersion: 1")
	w.wantServing("Suspended", "take effect when the Database is resumed")
	same(t, "binding", before, w.Secret(binding))
	w.change("suspended: false")
	same(t, "password", w.Secret("orders.database-credentials")["password"], w.Secret(binding)["password"])
}

func TestRemovedUser(t *testing.T) {
	w := settled(t, "users: [{name: reports}, {name: writer, access: ReadWrite}]")
	same(t, "ReadOnly", []string{"pg_read_all_data"}, w.role("reports").InRoles)
	same(t, "ReadWrite", []string{"pg_read_all_data", "pg_write_all_data"}, w.role("writer").InRoles)

	w.Delete(orders) // The user is removed all the same when it is missing from a Database that takes retained data back.
	w.create("orders", "users: [{name: reports}]")
	w.wantReady()
	same(t, "the removed role",
		cnpg.RoleConfiguration{Name: "writer", Ensure: "present", ConnectionLimit: -1, Inherit: new(true), DisablePassword: true}, w.role("writer"))
	same(t, "pg_hba", []string{`host all "app","reports" all scram-sha-256`, "host all all all reject"}, w.cluster().Spec.PostgresConfiguration.PgHBA)
	same(t, "it has a binding", false, w.Has("Secret/orders.writer-database"))
}

func TestPendingRolesAreLookedAtAgain(t *testing.T) {
	const nudged = "allotment.dev/nudged-at"
	for name, held := range map[string]bool{"in a change": false, "during a hold": true} {
		t.Run(name, func(t *testing.T) {
			w := settled(t, "users: [{name: reports}]")
			before := w.cluster()
			if held {
				w.change("plan: absent")
			}
			w.setStatus(cluster, []any{"reports"}, "managedRolesStatus", "byStatus", "pending-reconciliation")
			for range 2 {
				w.Settle()
				same(t, "the nudge", w.Now().Format(time.RFC3339), w.cluster().Annotations[nudged])
				same(t, "Ready", false, w.Ready(orders))
				same(t, "the time until the next look", 10*time.Second, w.nextLook())

				version := w.cluster().ResourceVersion
				w.Advance(9 * time.Second)
				w.Settle()
				same(t, "the Cluster's version between two nudges", version, w.cluster().ResourceVersion)
				w.Advance(time.Second)
			}

			w.Thaw(cluster)
			w.change("plan: small")
			w.wantReady()
			same(t, "annotations afterwards", before.Annotations, w.cluster().Annotations)
			same(t, "generation", before.Generation, w.cluster().Generation)
		})
	}
}

func TestNudgesDoNotHideAStuckUser(t *testing.T) {
	w := settled(t, "users: [{name: reports}]")
	w.setStatus(cluster, []any{"reports"}, "managedRolesStatus", "byStatus", "pending-reconciliation")
	w.setStatus(cluster, []any{"no"}, "managedRolesStatus", "cannotReconcile", "reports")
	w.Step(orders)
	w.wantServing("RollingOut", "to accept the users reports")
}

func TestUsersPasswordComesBackFromItsBinding(t *testing.T) {
	w := settled(t, "users: [{name: sales_report}]")
	before := w.Secret("orders.database-credentials")["password-sales_report"]
	w.Delete("Secret/orders.database-credentials")
	w.Delete("Secret/orders.sales-report.database-password")
	w.Settle()
	w.wantReady()
	same(t, "password", before, w.Secret("orders.sales-report.database-password")["password"])
}
