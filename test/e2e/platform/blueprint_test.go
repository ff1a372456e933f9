//go:build e2e

package platform

import (
	"fmt"
	"strings"
	"testing"

	"allotment.dev/allotment/test/e2e/harness"
)

func TestAdmissionCoversOtherGroups(t *testing.T) {
	const kind, ref = "test/e2e/platform/testdata/ledger.yaml", "ledgers.platform.test/books"
	admin := harness.Admin(t)
	admin.ApplyFile(kind)
	t.Cleanup(func() { admin.Delete("-f", harness.Path(t, kind), "--wait=false") })
	admin.WaitCondition("xrd/ledgers.platform.test", "Established", "True")

	n := harness.New(t)
	agent, edit := withRole(n, "allotment-agent"), withRole(n, "edit")
	ledger := func(name, spec string) string {
		return strings.Replace(manifest("Ledger", name, spec), "allotment.dev/v1alpha1", "platform.test/v1", 1)
	}
	harness.Eventually(t, "the kind to be served", func() error { return n.TryApply(ledger("books", "deletionPolicy: Delete")) })
	n.WaitHealthy(ref)
	check(t,
		attempt{"a tenant picks a Composition", dryApply(n.Client, ledger("new", "crossplane: {compositionRef: {name: other}}")), "set by Crossplane"},
		attempt{"edit forgets the children", dryPatch(edit, ref, "spec: {crossplane: {resourceRefs: []}}"), "set by Crossplane"},
		attempt{"an agent creates with Delete", dryApply(agent, ledger("new", "deletionPolicy: Delete")), "right to delete volumes"},
		attempt{"an agent deletes under Delete", dryRun(agent, "delete", ref), "right to delete volumes"},
		attempt{"an agent turns the data off under Delete", dryPatch(agent, ref, "spec: {enabled: false}"), "right to delete volumes"},
		attempt{"an agent creates", dryApply(agent, ledger("new", "")), ""},
	)

	n.Pause(ref)
	agent.Patch(ref, "spec: {deletionPolicy: Retain}")
	check(t,
		attempt{"deletion before Retain is in force", dryRun(n.Client, "delete", ref), "Wait until the status says Retain"},
		attempt{"an agent turns the data off before then", dryPatch(agent, ref, "spec: {enabled: false}"), "right to delete volumes"},
	)
	n.Resume(ref)
	n.WaitField(ref, ".status.deletionPolicy", "Retain")
	agent.Delete(ref, "--cascade=foreground")
	if !n.Has("configmap/books-ledger") {
		t.Error("the data is gone")
	}
}

// The policies match every group and fail closed, so an expression that errs on an odd object would block its writes.
func TestAdmissionLeavesOtherKindsAlone(t *testing.T) {
	const kind = "test/e2e/platform/testdata/stranger.yaml"
	admin := harness.Admin(t)
	admin.ApplyFile(kind)
	t.Cleanup(func() { admin.Delete("-f", harness.Path(t, kind), "--wait=false") })
	admin.WaitCondition("crd/strangers.elsewhere.test", "Established", "True")

	user := withRole(harness.New(t), "strangers")
	shapes := []string{
		"",
		"spec: text, status: text",
		"spec: [1], status: [1]",
		"spec: 1, status: {deletionPolicy: Delete, conditions: text}",
		"status: {deletionPolicy: Delete, conditions: [text, {}]}",
		"spec: {deletionPolicy: Delete, crossplane: {compositionRef: {name: other}}}, status: {conditions: [{}]}",
		"spec: {deletionPolicy: {keep: true}}",
	}
	var yaml string
	for i, shape := range shapes {
		yaml += fmt.Sprintf("---\n{apiVersion: elsewhere.test/v1, kind: Stranger, metadata: {name: s%d, labels: {crossplane.io/composite: s}}, %s}\n", i, shape)
	}
	harness.Eventually(t, "the kind to be served", func() error { return try(user, "get", "strangers") })
	check(t,
		attempt{"create", user.TryApply(yaml), ""},
		attempt{"update", try(user, "annotate", "strangers", "--all", "crossplane.io/paused=true"), ""},
		attempt{"delete", try(user, "delete", "strangers", "--all"), ""},
	)
}
