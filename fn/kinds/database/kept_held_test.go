package database_test

import (
	"strings"
	"testing"
)

const refusedParameter = "parameters: {nonsense: '1'}"

func TestHoldKeepsTheAuthorsEdits(t *testing.T) {
	w := adopted(t, "")
	w.change("plan: medium, pooler: {}, users: [{name: reports}], backup: {bucket: vault}, extensions: [pg_stat_statements]")
	before := w.legacy().Spec
	w.change(refusedParameter)
	w.wantServing("InvalidSpec", "nonsense")
	same(t, "the spec under a hold", before, w.legacy().Spec)

	w.Patch(legacy, `{metadata: {labels: {app.kubernetes.io/name: pg}}, spec: {imageName: 'registry.example.com/postgis:17.9-3.5', storage: {size: 6Gi},
		env: [{name: TZ, value: UTC}], certificates: {serverAltDNSNames: [db.example.com]}, postgresql: {parameters: {pg_stat_statements.track: all}},
		managed: {roles: [{name: new, login: true}]}, plugins: [{name: new.example.com}]}}`)
	w.Settle()
	check := func() {
		t.Helper()
		spec := w.legacy().Spec
		same(t, "the author's part", []string{"pg", "registry.example.com/postgis:17.9-3.5", "6Gi", "UTC", "db.example.com", "new", "new.example.com"}, []string{
			w.legacy().Labels["app.kubernetes.io/name"], spec.ImageName, spec.StorageConfiguration.Size, spec.Env[0].Value,
			spec.Certificates.ServerAltDNSNames[0], spec.Managed.Roles[0].Name, spec.Plugins[0].Name,
		})
		same(t, "the author's parameter", "all", spec.PostgresConfiguration.Parameters["pg_stat_statements.track"])
		same(t, "the Database's part", []any{before.Env[1:], before.Certificates.ServerAltDNSNames, before.Managed.Roles[1], before.Plugins[1:]},
			[]any{spec.Env[1:], spec.Certificates.ServerAltDNSNames[1:], spec.Managed.Roles[1], spec.Plugins[1:]})
	}
	check()
	w.change("parameters: null")
	w.wantReady()
	check()
}

func TestAdoptedOwnersPasswordPassesAHold(t *testing.T) {
	for name, patch := range map[string]string{
		"from the bootstrap": "",
		"as a managed role":  "spec: {managed: {roles: [{name: Shop, login: true, passwordSecret: {name: login}}]}}",
	} {
		t.Run(name, func(t *testing.T) {
			w := adopted(t, patch)
			w.change("pooler: {}")
			w.change(refusedParameter + ", pooler: null")
			publishes := func(password string) {
				t.Helper()
				got := w.Secret(binding)
				same(t, "the password, and it in three URIs", []any{password, true, true, true}, []any{
					got["password"], strings.Contains(got["uri"], ":"+password+"@"), strings.Contains(got["pooled-uri"], ":"+password+"@"),
					strings.Contains(got["jdbc-uri"], "password="+password+"&"),
				})
			}
			w.Patch("Secret/login", "stringData: {password: edited}")
			w.Settle()
			publishes("edited")
			for _, version := range []string{"1", "2"} {
				w.change("credentialsVersion: " + version)
				w.wantServing("InvalidSpec", "nonsense")
				publishes(w.Secret("orders.database-credentials")["password"])
				same(t, "its source", "orders.database-credentials", w.legacy().Spec.Bootstrap.Recovery.Secret.Name)
			}
		})
	}
}
