package preview

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"slices"

	"github.com/cloudnative-pg/machinery/pkg/image/reference"
	pgversion "github.com/cloudnative-pg/machinery/pkg/postgres/version"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"allotment.dev/allotment/fn/untyped"
)

const (
	groupPostgres = "postgresql.cnpg.io"
	hibernation   = "cnpg.io/hibernation"
)

// simulatePostgres stands in for CloudNativePG and for the primary of a Cluster.
func simulatePostgres(w *World, o *unstructured.Unstructured) {
	instances, _ := field(o, "spec", "instances").(int64)
	running := instances
	status := untyped.Ensure(o.Object, "status")
	if o.GetAnnotations()[hibernation] == "on" {
		running = 0
		w.markTrue(o, hibernation, "Hibernated")
	} else {
		conditions, _ := status["conditions"].([]any)
		status["conditions"] = slices.DeleteFunc(conditions, func(c any) bool {
			condition, _ := c.(map[string]any)
			return condition["type"] == hibernation
		})
		status["managedRolesStatus"] = w.postgresRoles(o)
		w.postgresOwner(o)
		if v, err := pgversion.FromTag(reference.New(text(o, "spec", "imageName")).Tag); err == nil {
			status["pgDataImageInfo"] = map[string]any{"image": text(o, "spec", "imageName"), "majorVersion": int64(v.Major())}
		}
	}
	status["phase"] = "Cluster in healthy state"
	volumes := w.postgresInstances(o, instances, running)
	status["instances"], status["pvcCount"], status["readyInstances"] = int64(len(volumes)), int64(len(volumes)), running
	status["instanceNames"] = volumes
	status["currentPrimary"] = o.GetName() + "-1"
	w.markTrue(o, conditionReady, "ClusterIsReady")
	w.markTrue(o, "ContinuousArchiving", "ContinuousArchivingSuccess")

	encode := func(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) }
	w.ensure(o, operand("v1", "Secret", o.GetName()+"-ca", nil, map[string]any{
		"data": map[string]any{"ca.crt": encode("(the certificate that CloudNativePG makes)"), "ca.key": encode("(its private key)")},
	}))
}

// postgresOwner stands in for the operator where no managed role has the owner's password, as in a Cluster that was written by hand.
func (w *World) postgresOwner(cluster *unstructured.Unstructured) {
	var bootstrap any
	for _, method := range []string{"initdb", "pg_basebackup", "recovery"} {
		if given := field(cluster, "spec", "bootstrap", method); given != nil {
			bootstrap = given
		}
	}
	owner := cmp.Or(untyped.Text(bootstrap, "owner"), untyped.Text(bootstrap, "database"), "app")
	if slices.ContainsFunc(entries(cluster, "spec", "managed", "roles"), func(role *unstructured.Unstructured) bool {
		return text(role, "name") == owner && field(role, "passwordSecret") != nil
	}) {
		return
	}
	name := untyped.Text(bootstrap, "secret", "name")
	if name == "" {
		name = cluster.GetName() + "-app"
		w.ensure(cluster, operand("v1", "Secret", name, nil, map[string]any{
			"stringData": map[string]any{"username": owner, "password": "(the password that CloudNativePG makes)"},
		}))
	}
	if secret := w.objects[Ref{Kind: "Secret", Namespace: cluster.GetNamespace(), Name: name}]; secret != nil {
		untyped.Ensure(cluster.Object, "status", "secretsResourceVersion")["applicationSecretVersion"] = secret.GetResourceVersion()
	}
}

func (w *World) postgresRoles(cluster *unstructured.Unstructured) map[string]any {
	reconciled, passwords := []any{}, map[string]any{}
	for _, role := range entries(cluster, "spec", "managed", "roles") {
		if name := text(role, "passwordSecret", "name"); name != "" {
			secret := w.objects[Ref{Kind: "Secret", Namespace: cluster.GetNamespace(), Name: name}]
			if secret == nil {
				continue
			}
			passwords[text(role, "name")] = map[string]any{"resourceVersion": secret.GetResourceVersion()}
		}
		reconciled = append(reconciled, text(role, "name"))
	}
	return map[string]any{"byStatus": map[string]any{"reconciled": reconciled}, "passwordStatus": passwords}
}

// postgresInstances gives each instance a volume and each running one a pod, and removes the rest. It returns the volumes' names.
// A stopped Cluster does not replace a volume that was deleted.
func (w *World) postgresInstances(cluster *unstructured.Unstructured, instances, running int64) []any {
	labels := map[string]string{"cnpg.io/cluster": cluster.GetName(), "cnpg.io/podRole": "instance"}
	for _, ref := range sortRefs(w.owned[cluster.GetUID()]) {
		if ref.Kind != "Pod" && ref.Kind != kindClaim || w.objects[ref] == nil || !metav1.IsControlledBy(w.objects[ref], cluster) {
			continue
		}
		var serial int64
		_, _ = fmt.Sscanf(ref.Name, cluster.GetName()+"-%d", &serial) // What has no serial stays.
		if serial > instances || ref.Kind == "Pod" && serial > running {
			w.Delete(ref)
		}
	}
	size := map[string]any{"storage": text(cluster, "spec", "storage", "size")}
	volumes := []any{}
	for i := range instances {
		name := fmt.Sprintf("%s-%d", cluster.GetName(), i+1)
		if claim := (Ref{Kind: kindClaim, Namespace: cluster.GetNamespace(), Name: name}); running == 0 && w.objects[claim] == nil && w.lives[claim] > 0 {
			continue
		}
		volumes = append(volumes, name)
		w.operate(cluster, operand("v1", kindClaim, name, labels, map[string]any{
			"spec":   map[string]any{"resources": map[string]any{"requests": size}},
			"status": map[string]any{"phase": "Bound", "capacity": size},
		}))
		if i < running {
			w.operate(cluster, operand("v1", "Pod", name, labels, map[string]any{
				"spec":   map[string]any{"containers": []any{map[string]any{"name": "postgres", "env": field(cluster, "spec", "env")}}},
				"status": map[string]any{"phase": "Running", "conditions": []any{map[string]any{"type": conditionReady, "status": "True"}}},
			}))
		}
	}
	return volumes
}

func operand(apiVersion, kind, name string, labels map[string]string, body map[string]any) *unstructured.Unstructured {
	o := (&unstructured.Unstructured{Object: body}).DeepCopy()
	o.SetAPIVersion(apiVersion)
	o.SetKind(kind)
	o.SetName(name)
	o.SetLabels(labels)
	return o
}

// operate is ensure for an object whose spec and status the owner's controller also keeps up to date.
func (w *World) operate(owner, o *unstructured.Unstructured) {
	w.ensure(owner, o.DeepCopy())
	o.SetNamespace(owner.GetNamespace())
	if existing := w.Get(RefOf(o)); !w.frozen[RefOf(o)] && metav1.IsControlledBy(existing, owner) {
		existing.Object["spec"], existing.Object["status"] = o.Object["spec"], o.Object["status"]
		w.write(existing)
	}
}

func simulatePooler(w *World, o *unstructured.Unstructured) {
	deployment := operand("apps/v1", "Deployment", o.GetName(), nil, map[string]any{
		"spec": map[string]any{"replicas": field(o, "spec", "instances")},
	})
	deployment.SetNamespace(o.GetNamespace())
	if existing := w.objects[RefOf(deployment)]; existing != nil {
		deployment.SetGeneration(existing.GetGeneration())
	}
	rollOut(deployment)
	w.operate(o, deployment)
}

// simulateExtensions stands in for the primary, which makes a database and installs its extensions only while it runs.
func simulateExtensions(w *World, o *unstructured.Unstructured) {
	cluster := w.objects[Ref{Group: groupPostgres, Kind: "Cluster", Namespace: o.GetNamespace(), Name: text(o, "spec", "cluster", "name")}]
	if cluster == nil || cluster.GetAnnotations()[hibernation] == "on" {
		return
	}
	o.Object["status"] = map[string]any{"applied": true, "observedGeneration": o.GetGeneration()}
}

// simulateBackup completes a Backup, and notes it in the ObjectStore as the Barman Cloud plugin does.
func simulateBackup(w *World, o *unstructured.Unstructured) {
	cluster := w.objects[Ref{Group: groupPostgres, Kind: "Cluster", Namespace: o.GetNamespace(), Name: text(o, "spec", "cluster", "name")}]
	if cluster == nil || text(o, "status", "phase") != "" {
		return
	}
	o.Object["status"] = map[string]any{"phase": "completed", "stoppedAt": w.timestamp()}
	for _, plugin := range entries(cluster, "spec", "plugins") {
		store := w.Get(Ref{
			Group: "barmancloud.cnpg.io", Kind: "ObjectStore", Namespace: o.GetNamespace(), Name: text(plugin, "parameters", "barmanObjectName"),
		})
		if store == nil {
			continue
		}
		window := untyped.Ensure(store.Object, "status", "serverRecoveryWindow", text(plugin, "parameters", "serverName"))
		window["lastSuccessfulBackupTime"] = w.timestamp()
		if window["firstRecoverabilityPoint"] == nil {
			window["firstRecoverabilityPoint"] = w.timestamp()
		}
		w.write(store)
	}
}
