package importer_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"allotment.dev/allotment/fn/importer"
	"allotment.dev/allotment/fn/untyped"
)

func handWrittenCluster(name, spec string) string {
	return `{apiVersion: postgresql.cnpg.io/v1, kind: Cluster, metadata: {name: ` + name + `},
  spec: {instances: 2, imageName: "postgresql:17", storage: {size: 5Gi}, ` + spec + `},
  status: {currentPrimary: pg-1, phase: Cluster in healthy state, readyInstances: 2}}`
}

func reading(name, secret, key string) string {
	return "{name: " + name + ", valueFrom: {secretKeyRef: {name: " + secret + ", key: " + key + "}}}"
}

func TestClusterIsAdoptedAsItIs(t *testing.T) {
	cluster := handWrittenCluster("pg", "postgresql: {parameters: {max_connections: '300'}}, bootstrap: {initdb: {database: shop}}")
	login := "{apiVersion: v1, kind: Secret, metadata: {name: pg-app}, stringData: {username: shop, password: " + secret + "}}"
	w, result := mustConvertObjects(t, kubeCase{Container: "env: [" + reading("DATABASE_URL", "pg-app", "uri") + "]", Beside: []string{cluster, login}}.source(), "")
	if want := "spec:\n  adopt: {cluster: pg}\n  instances: 2\n---"; !strings.Contains(string(result.YAML), want) {
		t.Errorf("want a Database with only %q, got:\n%s", want, result.YAML)
	}
	todos := listed(result, true)
	if !strings.Contains(todos, "kubectl annotate --overwrite clusters.postgresql.cnpg.io pg allotment.dev/adopt-by=pg\n") || strings.Contains(todos, "starts empty") {
		t.Errorf("want the step that gives consent, and no word of an empty Database:\n%s", todos)
	}

	w.Load("---\n" + cluster + "\n---\n" + login)
	w.Patch("Cluster/pg", "metadata: {annotations: {allotment.dev/adopt-by: pg}}")
	w.Settle()
	if !w.Ready("Database/pg") || !w.Ready("App/web-app") {
		t.Fatalf("after the consent: %+v and %+v", w.Condition("Database/pg", "Serving"), w.Condition("App/web-app", "Serving"))
	}
	if got := w.Secret("pg-database")["uri"]; !strings.HasPrefix(got, "postgresql://shop:"+secret+"@pg-rw.") {
		t.Errorf("the App connects to %s, want the same login as before", got)
	}
}

func TestConsentThatIsGivenNamesTheDatabase(t *testing.T) {
	_, result := mustConvertObjects(t, handWrittenCluster("pg, annotations: {allotment.dev/adopt-by: orders}", ""), "")
	if got := string(result.YAML); !strings.Contains(got, "name: orders\n") || strings.Contains(got, "has to consent") {
		t.Errorf("want the Database orders and no further consent, got:\n%s", got)
	}
}

func TestWiringToAnAdoptedCluster(t *testing.T) {
	const (
		password  = "{name: P, from: {kind: Database, name: pg, key: password}}"
		keptURI   = "{name: U, fromSecret: {name: pg-app, key: uri}}"
		ownSecret = "bootstrap: {initdb: {secret: {name: login}}}"
	)
	both := reading("U", "pg-app", "uri") + "," + reading("P", "pg-app", "password")
	for name, tc := range map[string]struct {
		cluster, other, env, want, uses string
		kept                            bool
	}{
		"URL": {env: reading("DATABASE_URL", "pg-app", "fqdn-uri"), want: "null", uses: "[{kind: Database, name: pg}]"},
		"Parts": {
			env:  reading("D", "pg-app", "dbname") + "," + reading("P", "pg-app", "password"),
			want: "[{name: D, from: {kind: Database, name: pg, key: database}}, " + password + "]",
		},
		"URLOfAnotherName": {
			env: reading("U", "pg-app", "uri"), want: "[{name: U, from: {kind: Database, name: pg, key: uri}}]", uses: "[{kind: Database, name: pg, prefix: BOUND_PG_}]",
		},
		"Superuser":      {env: reading("P", "pg-superuser", "password"), want: "[{name: P, fromSecret: {name: pg-superuser, key: password}}]"},
		"JoinedTo":       {env: both + ", {name: T, value: '$(U)?a=b'}", want: "[" + keptURI + "," + password + ", {name: T, template: '$(U)?a=b'}]", kept: true},
		"OwnCertificate": {cluster: "certificates: {serverTLSSecret: tls}", env: both, want: "[" + keptURI + "," + password + "]", kept: true},
		"PlainOnly":      {cluster: "postgresql: {pg_hba: [hostnossl all all all md5]}", env: both, want: "[" + keptURI + "," + password + "]", kept: true},
		"OwnSecret": {
			cluster: ownSecret, env: reading("U", "login", "uri") + "," + reading("P", "login", "password"),
			want: "[{name: U, fromSecret: {name: login, key: uri}}, " + password + "]", kept: true,
		},
		"SharedSecret": {
			cluster: ownSecret, other: handWrittenCluster("second", ownSecret), env: reading("P", "login", "password"),
			want: "[{name: P, fromSecret: {name: login, key: password}}]", kept: true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			w, result := mustConvertObjects(t, kubeCase{Container: "env: [" + tc.env + "]", Beside: []string{handWrittenCluster("pg", tc.cluster), tc.other}}.source(), "")
			for field, text := range map[string]string{"env": tc.want, "uses": tc.uses} {
				var want any
				if err := yaml.Unmarshal([]byte(text), &want); err != nil {
					t.Fatal(err)
				}
				if diff := cmp.Diff(asYAML(t, want), asYAML(t, untyped.At(w.Get("App/web-app").Object, "spec", field))); diff != "" {
					t.Errorf("%s (-want +got):\n%s", field, diff)
				}
			}
			if todos := listed(result, true); strings.Contains(todos, "still reads the Secret") != tc.kept {
				t.Errorf("want a to-do about the Secret to be there: %t, got:\n%s", tc.kept, todos)
			}
		})
	}
}

func TestClusterThatCannotBeAdopted(t *testing.T) {
	for why, cluster := range map[string]string{
		"is a replica":      handWrittenCluster("pg", "replica: {enabled: true, source: far}, bootstrap: {recovery: {source: far}}"),
		"is hibernating":    handWrittenCluster("pg, annotations: {cnpg.io/hibernation: 'on'}", ""),
		"has the superuser": handWrittenCluster("pg", "bootstrap: {initdb: {database: postgres}}"),
		"has 10 instances":  strings.Replace(handWrittenCluster("pg", ""), "instances: 2", "instances: 10", 1),
	} {
		t.Run(why, func(t *testing.T) {
			_, result := mustConvertObjects(t, kubeCase{Container: "env: [" + reading("U", "pg-app", "uri") + "]", Beside: []string{cluster}}.source(), "")
			got := string(result.YAML)
			if strings.Contains(got, "kind: Database") || !strings.Contains(got, "fromSecret: {name: pg-app") || !strings.Contains(listed(result, true), "the Cluster pg "+why) {
				t.Errorf("want no Database, an App that reads the Secret, and a to-do that says why, got:\n%s", got)
			}
			if _, err := convertObjects(t, cluster, importer.Objects{}); err == nil || !strings.Contains(err.Error(), why) {
				t.Errorf("by itself: got %v, want a refusal that says why", err)
			}
		})
	}
}

func TestClusterThatIsNotNamedIsLeftAlone(t *testing.T) {
	source := kubeCase{Container: "env: [" + reading("U", "pg-app", "uri") + "]", Beside: []string{handWrittenCluster("pg", "")}}.source()
	result, err := convertObjects(t, source, importer.Objects{Only: []string{"Deployment/web"}})
	if err != nil {
		t.Fatal(err)
	}
	if got := string(result.YAML); strings.Contains(got, "Database") || !strings.Contains(got, "fromSecret: {name: pg-app") || !strings.Contains(listed(result, false), "add cluster/pg") {
		t.Errorf("want the App to read the Secret, and a hint, got:\n%s%s", got, listed(result, false))
	}
}
