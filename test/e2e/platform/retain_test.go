//go:build e2e

package platform

import (
	"testing"

	"allotment.dev/allotment/test/e2e/harness"
)

// halfRetained makes an App whose spec says Retain while its volume is still under Delete.
func halfRetained(n *harness.Tenant) {
	n.Apply(app("notes", "suspended: true, disk: {size: 1Gi, mountPath: /data}, deletionPolicy: Delete"))
	n.WaitField("app/notes", ".status.deletionPolicy", "Delete")
	n.Pause("app/notes")
	n.Patch("app/notes", "spec: {deletionPolicy: Retain}")
}

func TestDeletionWaitsForRetain(t *testing.T) {
	n := harness.New(t)
	halfRetained(n)
	const wait = "Wait until the status says Retain"
	check(t,
		attempt{"a tenant", try(n.Client, "delete", "app/notes"), wait},
		attempt{"an administrator", try(n.Admin, "delete", "app/notes"), wait},
		attempt{"all at once", try(n.Client, "delete", "--raw", "/apis/allotment.dev/v1alpha1/namespaces/"+n.Namespace+"/apps"), wait},
	)

	n.Resume("app/notes")
	n.WaitField("app/notes", ".status.deletionPolicy", "Retain")
	n.Delete("app/notes", "--cascade=foreground")
	if volumes := n.List("pvc", "--selector", "allotment.dev/retain=true"); len(volumes) != 1 || volumes[0].GetDeletionTimestamp() != nil {
		t.Errorf("want one retained volume, got %v", volumes)
	}
}

func TestRetainDoesNotHoldANamespace(t *testing.T) {
	n := harness.New(t)
	halfRetained(n)
	n.Admin.Delete("namespace/"+n.Namespace, "--wait=false")
	harness.Eventually(t, "the App's deletion to be admitted", func() error {
		return try(n.Admin, "delete", "app/notes", "--wait=false", "--ignore-not-found")
	})
	n.Resume("app/notes") // Crossplane keeps its finalizer on a paused resource.
	n.Admin.WaitGone("namespace/" + n.Namespace)
}
