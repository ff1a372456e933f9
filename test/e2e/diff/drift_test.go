//go:build e2e

package diff_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"allotment.dev/allotment/test/e2e/harness"
)

func TestRolloutUndoIsReportedWithItsRepair(t *testing.T) {
	t.Parallel()
	const (
		head  = "---\n{apiVersion: allotment.dev/v1alpha1, kind: App, metadata: {name: shop}, spec: {"
		first = head + "image: " + harness.Image + ", args: [testapp], env: [{name: OLD, value: old}], files: [{mountPath: /flags, configMap: flags}]}}"
		next  = head + "image: " + harness.Image2 + ", env: [{name: NEW, value: new}]}}"
		// Its probes have another handler, and its volume another source, which cannot stand beside the first's.
		clashing = head + "image: " + harness.Image2 + ", healthCheck: {path: /healthz}, files: [{mountPath: /flags, secret: flags}]}}"

		shop, deployment = "app/shop", "deployment/shop"
	)
	n := harness.New(t)
	// The tenant's own role cannot change a Deployment.
	n.Admin.Kubectl("create", "rolebinding", "edit", "--clusterrole", "edit", "--user", n.Namespace)
	kubeconfig := n.Kubeconfig()
	pod := func() string { return n.Field(deployment, ".spec.template.spec") }
	// repair waits for the report, which diff must give too, and runs its command.
	repair := func(spec string, parts ...string) {
		t.Helper()
		message := n.WaitReason(shop, "Drifted").Message
		t.Log(message)
		report, _ := plan(t, kubeconfig, spec)
		for _, part := range parts {
			if !strings.Contains(message, part) || !strings.Contains(report.Text(false), part) {
				t.Errorf("want %q in the message and in the diff:\n%s", part, report.Text(false))
			}
		}
		_, command, _ := strings.Cut(message, "run: ")
		cmd := exec.CommandContext(t.Context(), "sh", "-c", command)
		cmd.Env = append(os.Environ(), "KUBECONFIG="+kubeconfig)
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v: %s", command, err, out)
		}
		n.WaitHealthy(shop)
	}

	n.Kubectl("create", "configmap", "flags", "--from-literal", "colour=green")
	n.Apply(first)
	n.WaitHealthy(shop)
	n.Apply(next)
	n.WaitHealthy(shop)
	want := pod()

	n.Kubectl("rollout", "undo", deployment)
	n.WaitField(deployment, ".spec.template.spec.containers[0].image", harness.Image2)
	t.Logf("after the undo: %s\n%s", n.Field(deployment, ".spec.template.spec.containers[0]['args', 'env']"), n.State(shop))
	repair(next, "args", "env[OLD]", "volumes[")
	if got := pod(); got != want {
		t.Errorf("after the repair, want the pods\n%s\ngot\n%s", want, got)
	}

	n.Kubectl("rollout", "pause", deployment)
	repair(next, "paused")

	// None of these is drift: a restart, what Reloader adds, and an undo that the spec then follows.
	n.Kubectl("rollout", "undo", deployment, "--to-revision", n.Kubectl("get", "replicasets", "-o",
		`jsonpath={.items[?(@.spec.template.spec.containers[0].image=="`+harness.Image+`")].metadata.annotations.deployment\.kubernetes\.io/revision}`))
	n.Kubectl("rollout", "restart", deployment)
	n.Kubectl("set", "env", deployment, "STAKATER_FLAGS_CONFIGMAP=digest", "--field-manager", "Reloader")
	n.Apply(first)
	n.WaitHealthy(shop)
	expectEmpty(t, kubeconfig, first)

	// After this undo the API server refuses all that Crossplane sends.
	n.Kubectl("create", "secret", "generic", "flags", "--from-literal", "colour=red")
	n.Delete(deployment) // The new one has no fields of kubectl's.
	n.WaitField(deployment, ".status.readyReplicas", "1")
	n.Apply(clashing)
	n.WaitHealthy(shop)
	want = pod()
	n.Kubectl("rollout", "undo", deployment)
	repair(clashing, "tcpSocket", "configMap")
	if got := pod(); got != want {
		t.Errorf("after the repair, want the pods\n%s\ngot\n%s", want, got)
	}
}
