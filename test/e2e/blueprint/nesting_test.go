//go:build e2e

package blueprint

import (
	"fmt"
	"strings"
	"testing"

	"allotment.dev/allotment/test/e2e/harness"
)

// The blueprint ends by itself one level past the limit, so that a function which does not stop it cannot flood the cluster.
func TestSelfNesting(t *testing.T) {
	n := harness.New(t)
	removeKind(t, n, "burrows.example.org")
	addKind(t, n, "burrows.example.org", "testdata/burrow")
	n.Apply("{apiVersion: example.org/v1, kind: Burrow, metadata: {name: b}, spec: {levels: 3}}")

	refusal := n.WaitReason("burrow/b", "InvalidBlueprint")
	if want := "contains itself, and passes the limit of 64 resources on one level"; !strings.Contains(refusal.Message, want) {
		t.Errorf("the message is %q, want one with %q", refusal.Message, want)
	}
	for i := range 25 {
		n.WaitReason(fmt.Sprintf("burrow/b-%d-%d", i/5, i%5), "InvalidBlueprint")
	}
	equal(t, "the resources", 1+5+25, len(n.List("burrows")))

	t.Log("nesting that ends within the limits works")
	n.Patch("burrow/b", "spec: {levels: 2}")
	n.WaitHealthy("burrow/b")
}
