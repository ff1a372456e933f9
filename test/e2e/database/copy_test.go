//go:build e2e

package database_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"allotment.dev/allotment/test/e2e/harness"
)

const web = "app/web"

func TestCopiedNamespace(t *testing.T) {
	t.Parallel()
	original, drill := begin(t), begin(t)
	original.apply("Bucket", "vault", "storage: 1Gi")
	original.WaitHealthy(vault)
	keys := original.Secret("vault-bucket")
	original.Kubectl("create", "secret", "generic", "offsite-bucket", "--from-literal=bucket="+keys["bucket"],
		"--from-literal=endpoint=http://vault-bucket."+original.Namespace+":"+keys["port"],
		"--from-literal=access-key-id="+keys["access-key-id"], "--from-literal=secret-access-key="+keys["secret-access-key"])
	original.apply("Database", "orders", "storage: 1Gi, backup: {bucket: offsite}, users: [{name: rep}]")
	original.apply("App", "web", "image: '"+harness.Image+"', disk: {size: 1Gi, mountPath: /data}, env: [{name: KEY, generate: true}], "+
		"uses: [{kind: Database, name: orders}, {kind: Bucket, name: vault}]")
	original.waitBackedUp(orders)
	original.WaitHealthy(web)
	original.startClient()
	uri, archive := original.uri("orders"), original.archive()
	original.sql(uri, "create table t as select 1 as n")

	original.step("the objects and the database's volume are copied, and the original goes on")
	resources := original.export(drill, "buckets,databases.allotment.dev,apps")
	claims := original.export(drill, "persistentvolumeclaims")
	rest := slices.Concat(
		original.export(drill, "secrets,configmaps,serviceaccounts,roles,rolebindings,services,deployments,ingresses,poddisruptionbudgets"),
		original.export(drill, "pods", "--selector", "cnpg.io/podRole=instance"),
		original.export(drill, "objectstores,backups.postgresql.cnpg.io,scheduledbackups,clusters.postgresql.cnpg.io"))
	drill.create(claims)
	original.Patch(orders, "spec: {suspended: true}")
	original.WaitReason(orders, "Suspended")
	original.copyVolume("orders-db-1", drill)
	original.Patch(orders, "spec: {suspended: false}")
	original.waitBackedUp(orders)
	original.sql(uri, "insert into t values (2)")
	original.waitArchived(uri)

	original.step("a Cluster that arrives before its Database does not start")
	drill.create(rest)
	for end := time.Now().Add(time.Minute); time.Now().Before(end); time.Sleep(5 * time.Second) {
		if drill.Admin.Field(clusterOf("orders"), ".status.currentPrimary") != "" {
			t.Errorf("the copy runs, and is set to write to %s", archive)
			break
		}
	}

	original.step("nor does one from the first release, which has no mark")
	drill.Admin.Kubectl("annotate", clusterOf("orders"), "allotment.dev/archive-namespace-uid-")
	drill.archivePolicyRefuses("--subresource", "status", "-p", `{"status": {"phase": "any"}}`)

	original.step("the copy has the rows, and its own archive and bindings")
	drill.create(resources)
	drill.waitBackedUp(orders)
	drill.WaitHealthy(vault, web)
	if drill.archive() == archive {
		t.Errorf("the copy writes to %s", archive)
	}
	drill.archivePolicyRefuses("-p", `{"spec": {"plugins": `+original.Admin.Field(clusterOf("orders"), ".spec.plugins")+`}}`)
	for _, binding := range []string{"orders-database", "orders.rep-database", "vault-bucket"} {
		for key, value := range drill.Secret(binding) {
			if strings.Contains(value, "."+original.Namespace+".") {
				t.Errorf("%s of the copied %s names the original's namespace", key, binding)
			}
		}
	}
	copied := drill.uri("orders")
	original.want(copied, rows, "1")
	original.sql(copied, "insert into t values (9)")
	drill.Patch(orders, "spec: {backup: {request: drill}}")
	drill.WaitField(orders, ".status.backup.request", "drill")
	original.want(uri, rows, "1 2")

	original.step("the copied App has given up the original's host")
	host := "web." + original.Namespace + "." + harness.Domain
	if hosts := drill.Admin.Kubectl("get", "ingresses", "-o", "jsonpath={.items[*].spec.rules[*].host}"); strings.Contains(hosts, host) {
		t.Errorf("the copy answers on %s", hosts)
	}
	original.equal("the rows behind the copy's host", strings.TrimSpace(drill.Site("web").SQL(rows)), "1 9")
	original.equal("the rows behind the original's host", strings.TrimSpace(original.Site("web").SQL(rows)), "1 2")

	original.step("each archive restores to its own rows")
	original.equal("the original's archive", original.archive(), archive)
	for s, want := range map[*story]string{original: "1 2", drill: "1 9"} {
		s.apply("Database", "restored", "deletionPolicy: Delete, restore: {from: orders}")
		s.WaitHealthy("database/restored")
		original.want(s.uri("restored"), rows, want)
		s.Delete("database/restored")
	}
}

func (s *story) archivePolicyRefuses(patch ...string) {
	s.t.Helper()
	_, err := s.Admin.Try(append([]string{"patch", clusterOf("orders"), "--type", "merge", "--dry-run=server"}, patch...)...)
	if err == nil || !strings.Contains(err.Error(), "allotment-archive") {
		s.t.Errorf("%v: want the policy's refusal, got %v", patch, err)
	}
}

// export returns objects as Velero would restore them into another namespace: with no UID, status or owners.
func (s *story) export(to *story, kinds string, flags ...string) []unstructured.Unstructured {
	s.t.Helper()
	objects := slices.DeleteFunc(s.Admin.List(kinds, flags...), func(o unstructured.Unstructured) bool {
		return slices.Contains([]string{"default", "kube-root-ca.crt", "tenant"}, o.GetName())
	})
	for _, o := range objects {
		annotations := o.GetAnnotations()
		for key := range annotations {
			if strings.HasPrefix(key, "pv.kubernetes.io/") || strings.HasPrefix(key, "volume.") {
				delete(annotations, key)
			}
		}
		name, labels := o.GetName(), o.GetLabels()
		delete(o.Object, "metadata")
		delete(o.Object, "status")
		o.SetName(name)
		o.SetLabels(labels)
		o.SetAnnotations(annotations)
		assigned := []string{"volumeName", "nodeName"}
		if address, _, _ := unstructured.NestedString(o.Object, "spec", "clusterIP"); address != "None" {
			assigned = append(assigned, "clusterIP", "clusterIPs")
		}
		for _, field := range assigned {
			unstructured.RemoveNestedField(o.Object, "spec", field)
		}
		subjects, _ := o.Object["subjects"].([]any)
		for _, subject := range subjects {
			subject.(map[string]any)["namespace"] = to.Namespace
		}
	}
	return objects
}

func (s *story) create(objects []unstructured.Unstructured) {
	s.t.Helper()
	list, err := json.Marshal(&unstructured.UnstructuredList{Object: map[string]any{"apiVersion": "v1", "kind": "List"}, Items: objects})
	if err == nil {
		err = s.Admin.TryApply(string(list), "--server-side", "--field-manager", "velero")
	}
	if err != nil {
		s.t.Fatal(err)
	}
}

// copyVolume copies the files of a stopped server to the claim of the same name in another namespace.
func (s *story) copyVolume(claim string, to *story) {
	s.t.Helper()
	pod := fmt.Sprintf(`
apiVersion: v1
kind: Pod
metadata: {name: mover}
spec:
  terminationGracePeriodSeconds: 0
  securityContext: {runAsUser: 26, runAsGroup: 26, fsGroup: 26, runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
  volumes: [{name: data, persistentVolumeClaim: {claimName: %s}}]
  containers:
  - name: mover
    image: %s
    command: [sleep, infinity]
    volumeMounts: [{name: data, mountPath: /data}]
    securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
`, claim, s.Admin.Field(clusterOf("orders"), ".spec.imageName"))
	for _, side := range []*story{s, to} {
		side.Admin.Apply(pod)
		defer side.Admin.Delete("pod/mover")
		side.WaitCondition("pod/mover", "Ready", "True")
	}
	file := filepath.Join(s.t.TempDir(), "volume.tgz")
	s.Admin.Exec("mover", "tar", "-C", "/data", "-czf", "/tmp/volume.tgz", "pgdata")
	s.Admin.Kubectl("cp", "mover:/tmp/volume.tgz", file)
	to.Admin.Kubectl("cp", file, "mover:/tmp/volume.tgz")
	to.Admin.Exec("mover", "tar", "-C", "/data", "-xzpf", "/tmp/volume.tgz")
}
