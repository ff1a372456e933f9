package database_test

import (
	"strings"
	"testing"

	cnpg "github.com/cloudnative-pg/cloudnative-pg/api/v1"
	corev1 "k8s.io/api/core/v1"

	"allotment.dev/allotment/fn/preview/previewtest"
)

const (
	legacy = "Cluster/legacy"
	adopts = "adopt: {cluster: legacy}, instances: 2"
)

const handWritten = `
apiVersion: postgresql.cnpg.io/v1
kind: Cluster
metadata:
  name: legacy
  labels: {app.kubernetes.io/name: postgres}
  annotations: {allotment.dev/adopt-by: orders}
spec:
  instances: 2
  imageName: registry.example.com/postgis:17-3.5
  storage: {size: 5Gi}
  env: [{name: TZ, value: Europe/Oslo}]
  resources: {requests: {memory: 3Gi}}
  postgresql: {parameters: {max_connections: "300", shared_buffers: 1GB}, pg_hba: [host all all all md5]}
  bootstrap: {recovery: {source: long-ago, database: my-shop, owner: Shop, secret: {name: login}}}
  managed: {roles: [{name: auditor, login: true, connectionLimit: 0, passwordSecret: {name: login}}]}
  plugins: [{name: other.example.com}]
status: {currentPrimary: legacy-1, phase: Cluster in healthy state, readyInstances: 2}
---
apiVersion: v1
kind: Secret
metadata: {name: login}
stringData: {username: Shop, password: "old p@ss/word"}`

// offering returns a world with the hand-written Cluster, after a patch to it.
func offering(t *testing.T, patch string) world {
	t.Helper()
	w := empty(t)
	w.Load(handWritten)
	if patch != "" {
		w.Patch(legacy, patch)
	}
	return w
}

func adopted(t *testing.T, patch string) world {
	t.Helper()
	w := offering(t, patch)
	w.create("orders", adopts)
	w.wantReady()
	return w
}

func (w world) legacy() *cnpg.Cluster { return previewtest.As[cnpg.Cluster](w.World, legacy) }

// withoutMarks leaves out the two additions that the operator takes up without a restart.
func withoutMarks(spec cnpg.ClusterSpec) cnpg.ClusterSpec {
	spec.InheritedMetadata, spec.Managed = nil, &cnpg.ManagedConfiguration{Roles: spec.Managed.Roles[:1]}
	return spec
}

func TestAdoptionKeepsTheClusterAsItIs(t *testing.T) {
	w := offering(t, "")
	before := w.legacy()
	for range 2 {
		w.create("orders", adopts)
		w.wantReady()
		after := w.legacy()
		same(t, "the spec", before.Spec, withoutMarks(after.Spec))
		same(t, "roles", 2, len(after.Spec.Managed.Roles))
		same(t, "the role's limit", any(int64(0)), w.Get(legacy).Object["spec"].(map[string]any)["managed"].(map[string]any)["roles"].([]any)[0].(map[string]any)["connectionLimit"])
		same(t, "UID and labels", []string{string(before.UID), "postgres", "true"},
			[]string{string(after.UID), after.Labels["app.kubernetes.io/name"], after.Labels["allotment.dev/retain"]})
		same(t, "uri", "postgresql://Shop:old%20p%40ss%2Fword@legacy-rw."+after.Namespace+".svc.cluster.local:5432/my-shop?sslmode=require", w.Secret(binding)["uri"])
		same(t, "status", []any{"my-shop", "Shop", int32(17)}, []any{w.status().Database, w.status().Owner, w.status().Version})

		writes := w.Writes()
		w.Step(orders)
		same(t, "writes at rest", writes, w.Writes())
		w.Delete(orders)
	}
	w.create("orders", "")
	w.wantServing("InvalidSpec", "adopt: {cluster: legacy}")
	same(t, "a Cluster beside it", false, w.Has(cluster))
}

func TestRefusedAdoptionLeavesTheClusterUntouched(t *testing.T) {
	for name, tc := range map[string]struct{ patch, spec, reason, says string }{
		"no consent":      {"metadata: {annotations: {allotment.dev/adopt-by: null}}", "extensions: [citext], pooler: {}", "NameTaken", "allotment.dev/adopt-by=orders"},
		"another's":       {"metadata: {annotations: {allotment.dev/adopt-by: billing}}", "", "NameTaken", "has not consented"},
		"a retained one":  {"metadata: {labels: {allotment.dev/kind: Database, allotment.dev/name: billing}}", "", "NameTaken", "The Database billing has left it"},
		"a controller":    {"metadata: {ownerReferences: [{apiVersion: v1, kind: Secret, name: login, uid: u, controller: true}]}", "", "NameTaken", "belongs to the Secret login"},
		"Helm":            {"metadata: {annotations: {meta.helm.sh/release-name: pg}}", "", "NameTaken", "helm.sh/resource-policy: keep"},
		"Flux":            {"metadata: {labels: {kustomize.toolkit.fluxcd.io/name: pg}}", "", "NameTaken", "prune: disabled"},
		"Argo CD's label": {"metadata: {labels: {app.kubernetes.io/instance: pg}}", "", "NameTaken", "Prune=false,Delete=false"},
		"Argo CD, half told": {
			"metadata: {annotations: {argocd.argoproj.io/tracking-id: pg, argocd.argoproj.io/sync-options: Prune=false}}", "", "NameTaken", "Argo CD would delete it",
		},
		"an apply set":         {"metadata: {labels: {applyset.kubernetes.io/part-of: pg}}", "", "NameTaken", "kubectl apply --prune"},
		"a replica":            {"spec: {replica: {enabled: true, source: long-ago}}", "", "InvalidSpec", "is a replica"},
		"hibernating":          {"metadata: {annotations: {cnpg.io/hibernation: 'on'}}", "", "InvalidSpec", "is hibernating"},
		"a superuser":          {"spec: {bootstrap: {recovery: {owner: postgres}}}", "", "InvalidSpec", "superuser"},
		"a declared superuser": {"spec: {managed: {roles: [{name: Shop, superuser: true}]}}", "", "InvalidSpec", "rights of a superuser"},
		"a member of one": {
			"spec: {managed: {roles: [{name: Shop, inRoles: [staff]}, {name: staff, inRoles: [Shop, postgres]}]}}", "", "InvalidSpec", "rights of a superuser",
		},
		"another's login": {"spec: {bootstrap: {recovery: {owner: other}}}", "", "InvalidSpec", "whose username is another"},
		"fewer servers":   {"spec: {instances: 3}", "deletionPolicy: Delete", "InvalidSpec", "the Cluster has 3"},
		"a version":       {"", "version: 18", "InvalidSpec", "runs PostgreSQL 17"},
		"storage":         {"", "storage: 6Gi", "InvalidSpec", "has 5Gi"},
		"backups":         {"", "backup: {bucket: vault}", "InvalidSpec", "restarts it"},
		"a parameter":     {"", "parameters: {max_connections: '200'}", "InvalidSpec", "max_connections"},
		"a library":       {"", "extensions: [pg_stat_statements]", "InvalidSpec", "needs a restart"},
		"users":           {"", "users: [{name: reports}]", "InvalidSpec", "spec.users"},
		"suspension":      {"", "suspended: true", "InvalidSpec", "spec.suspended"},
		"no such plan":    {"", "plan: absent", "InvalidSpec", "spec.plan"},
	} {
		t.Run(name, func(t *testing.T) {
			w := offering(t, tc.patch)
			before := w.Get(legacy)
			w.create("orders", adopts+", "+tc.spec)
			w.wantServing(tc.reason, tc.says)
			same(t, "children", 0, len(w.Children(orders)))
			w.Delete(orders)
			same(t, "the Cluster", before, w.Get(legacy))
		})
	}
}

func TestMarksOfAnAdoptionThatAreRemovedByHandArePutBack(t *testing.T) {
	w := adopted(t, "")
	before := w.legacy()
	w.Patch(legacy, `metadata: {labels: {allotment.dev/kind: null},
		annotations: {allotment.dev/kept: null, allotment.dev/kept-plan: null, allotment.dev/kept-credentials-version: null}}`)
	w.Settle()
	same(t, "the spec", before.Spec, w.legacy().Spec)
	same(t, "the annotations", before.Annotations, w.legacy().Annotations)
}

func TestClusterThatItsToolSparesIsAdopted(t *testing.T) {
	adopted(t, `metadata: {labels: {app.kubernetes.io/instance: pg, kustomize.toolkit.fluxcd.io/name: pg}, annotations: {
		meta.helm.sh/release-name: pg, helm.sh/resource-policy: keep, kustomize.toolkit.fluxcd.io/prune: disabled,
		argocd.argoproj.io/sync-options: "Delete=false, Prune=false"}}`)
}

func TestAdoptionOfNothingCreatesNothing(t *testing.T) {
	w := empty(t)
	w.create("orders", adopts+", extensions: [citext], pooler: {}")
	w.wantServing("WaitingForCluster", "there is no Cluster legacy")
	same(t, "children", 0, len(w.Children(orders)))

	w.Load(handWritten)
	w.Settle()
	w.wantReady()
	same(t, "the pooler's name is in the certificate", true, strings.Contains(strings.Join(w.legacy().Spec.Certificates.ServerAltDNSNames, " "), "orders-db-pooler"))
	same(t, "the extensions' database", "my-shop", previewtest.As[cnpg.Database](w.World, "Database.postgresql.cnpg.io/orders-db").Spec.Name)
}

func TestAdoptIsFixedAndStandsAlone(t *testing.T) {
	w := adopted(t, "")
	for patch, want := range map[string]string{"adopt: null": "cannot be added, changed or removed", "adopt: {cluster: other}": "cannot be added, changed or removed"} {
		if err := w.TryPatch(orders, "spec: {"+patch+"}"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", patch, err)
		}
	}
	for _, spec := range []string{adopts + ", import: {secret: old}", adopts + ", restore: {from: orders}", "import: {secret: old}, restore: {from: orders}"} {
		if err := w.TryApply(manifest("other", spec)); err == nil || !strings.Contains(err.Error(), "exclude each other") {
			t.Errorf("%s: got %v", spec, err)
		}
	}
}

func TestAdoptedClusterFollowsOnlyWhatChanges(t *testing.T) {
	w := adopted(t, "")
	w.change("instances: 3, storage: 6Gi, users: [{name: reports}]")
	w.wantReady()
	spec := w.legacy().Spec
	same(t, "instances, storage, variables and memory", []any{3, "6Gi", 1, "3Gi"},
		[]any{spec.Instances, spec.StorageConfiguration.Size, len(spec.Env), spec.Resources.Requests.Memory().String()})
	same(t, "the user's database", "my-shop", w.Secret("orders.reports-database")["database"])
	w.change("users: null")
	roles := w.legacy().Spec.Managed.Roles
	same(t, "logins", []any{"auditor", true, "reports", false}, []any{roles[0].Name, roles[0].Login, roles[1].Name, roles[1].Login})
	w.change("users: [{name: auditor}]")
	w.wantServing("InvalidSpec", "a role auditor of its own")

	w.change("users: [{name: reports}], plan: medium")
	w.wantReady()
	spec = w.legacy().Spec
	same(t, "memory, parameters and variables", []any{"2Gi", "512MB", "300", corev1.EnvVar{Name: "TZ", Value: "Europe/Oslo"}}, []any{
		spec.Resources.Requests.Memory().String(), spec.PostgresConfiguration.Parameters["shared_buffers"],
		spec.PostgresConfiguration.Parameters["max_connections"], spec.Env[0],
	})
	w.change("plan: small")
	same(t, "memory", "512Mi", w.legacy().Spec.Resources.Requests.Memory().String())

	same(t, "the image", "registry.example.com/postgis:17-3.5", w.legacy().Spec.ImageName)
	w.change("version: 18")
	w.wantReady()
	same(t, "the version", 18, w.status().Version)
}

func TestAdoptedOwnerKeepsThePasswordUntilARotation(t *testing.T) {
	for name, patch := range map[string]string{
		"from the bootstrap": "",
		"as a managed role":  "spec: {managed: {roles: [{name: Shop, login: true, createdb: true, passwordSecret: {name: login}}]}}",
	} {
		t.Run(name, func(t *testing.T) {
			w := adopted(t, patch)
			w.Patch("Secret/login", "stringData: {password: edited}")
			w.Settle()
			same(t, "the password", "edited", w.Secret(binding)["password"])

			w.change("credentialsVersion: 1")
			w.wantReady()
			same(t, "the password", w.Secret("orders.database-credentials")["password"], w.Secret(binding)["password"])
			spec := w.legacy().Spec
			same(t, "its source", "orders.database-credentials", spec.Bootstrap.Recovery.Secret.Name)
			if role := spec.Managed.Roles[0]; role.Name == "Shop" {
				same(t, "the role", []any{true, "orders.database-credentials"}, []any{role.CreateDB, role.PasswordSecret.Name})
			}
		})
	}
}

func TestAdoptedClusterKeepsItsOwnArchive(t *testing.T) {
	w := adopted(t, "spec: {plugins: [{name: barman-cloud.cloudnative-pg.io, isWALArchiver: true, parameters: {barmanObjectName: theirs, serverName: pg}}]}")
	w.wantBackedUp("BackupNotConfigured", "")
	w.change("backup: {bucket: vault}")
	w.wantServing("InvalidSpec", "an archive of its own")
	same(t, "its archive", "pg", w.legacy().Spec.Plugins[0].Parameters["serverName"])
}

func TestBackupsOfAnAdoptedClusterLeadToItsDatabase(t *testing.T) {
	const backsUp = "backup: {bucket: vault, recover: true}"
	w := adopted(t, "")
	w.change(backsUp)
	w.wantBackedUp("Available", "")
	archive := w.status().Backup.Archive
	same(t, "the archive's ending and the first plugin", []any{true, "other.example.com"},
		[]any{strings.HasSuffix(archive, ".pg17.my-2dshop.Shop"), w.legacy().Spec.Plugins[0].Name})
	leadsHome := func(w world, name string) {
		t.Helper()
		got := w.Secret(name + "-database")
		same(t, name, []string{"my-shop", "Shop", "Shop"}, []string{got["database"], got["username"], w.Secret(name + ".database-credentials")["username"]})
	}
	w.create("from", "restore: {from: orders}")
	leadsHome(w, "from")
	w.create("named", "restore: {bucket: vault, archive: "+archive+"}, backup: {bucket: vault}")
	leadsHome(w, "named")
	same(t, "the copy's archive", true, strings.HasSuffix(previewtest.As[cnpg.Cluster](w.World, "Cluster/named-db").Spec.Plugins[0].Parameters["serverName"], ".my-2dshop.Shop"))

	lost, job := searching(t, adopts+", "+backsUp)
	lost.Answer(job, `{"archive": "`+archive+`"}`)
	lost.Settle()
	lost.wantReady()
	leadsHome(lost, "orders")
	same(t, "the recovered Cluster", []bool{true, false}, []bool{lost.Has(legacy), lost.Has(cluster)})

	bare, job := searching(t, adopts+", "+backsUp)
	bare.Answer(job, `{"archive": ""}`)
	bare.Settle()
	bare.wantServing("WaitingForCluster", "nor a backup")
	same(t, "Clusters", nil, bare.Names("Cluster"))
}

func TestLostAdoptedClusterIsNotMadeAgain(t *testing.T) {
	w := adopted(t, "")
	w.Delete(legacy)
	w.Settle()
	w.wantServing("DataLost", "Cluster legacy held data")
	same(t, "Cluster and binding", []bool{false, true}, []bool{w.Has(legacy), w.Has("Secret/" + binding)})
}

func TestLostAdoptedClusterSaysHowToStartAfresh(t *testing.T) {
	w := adopted(t, "")
	w.Delete(legacy)
	w.Settle()
	w.wantServing("DataLost", "Leave adopt out")
	w.Delete(orders)
	w.create("orders", "")
	w.wantReady()
}

func TestNothingActsOnAClusterBeforeItIsAdopted(t *testing.T) {
	w := offering(t, "")
	w.ApplySettings("{networkPolicy: true}")
	w.Apply(manifest("orders", adopts+", extensions: [citext], databases: [billing], pooler: {}"))
	w.Step(orders)
	same(t, "the Cluster, the credentials and the count of children", []any{"Database", true, 2},
		[]any{w.legacy().Labels["allotment.dev/kind"], w.Has("Secret/orders.database-credentials"), len(w.Children(orders))})
	w.Settle()
	w.wantReady()
	same(t, "the NetworkPolicy", true, w.Has("NetworkPolicy/orders-db"))
}

func TestBackupsOfAVersionThatHasNoImage(t *testing.T) {
	const backsUp, image = "backup: {bucket: vault, recover: true}", "images: {postgres: {'15': 'registry.example.com/postgresql:15.9'}}"
	w := adopted(t, "spec: {imageName: 'registry.example.com/postgis:15-3.5'}")
	w.change(backsUp)
	w.wantServing("InvalidSpec", "set images.postgres.15")
	w.settings(image)
	w.wantBackedUp("Available", "")
	w.settings("images: {postgres: {'15': ''}}")
	w.wantReady()

	lost, job := searching(t, adopts+", "+backsUp)
	lost.Answer(job, `{"archive": "`+w.status().Backup.Archive+`"}`)
	lost.Settle()
	lost.wantServing("RestoreFailed", "set images.postgres.15")
	lost.settings(image)
	lost.wantReady()
}

func TestUserWaitsUntilThePrimaryHasListedItsRoles(t *testing.T) {
	w := offering(t, "")
	w.Freeze(legacy)
	w.create("orders", adopts)
	w.change("users: [{name: reports}]")
	same(t, "Ready, and roles with the revision's", []any{false, 2}, []any{w.Ready(orders), len(w.legacy().Spec.Managed.Roles)})
	w.Thaw(legacy)
	w.Settle()
	w.wantReady()
	same(t, "the user", "reports", w.legacy().Spec.Managed.Roles[1].Name)
}

func TestEditOfASecretThatIsNotWatchedNamesTheLabel(t *testing.T) {
	w := adopted(t, "")
	w.Freeze(legacy)
	w.Patch("Secret/login", "stringData: {password: edited}")
	w.Settle()
	w.wantServing("RollingOut", "the Secret login the label cnpg.io/reload=true")
}
