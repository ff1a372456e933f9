//go:build e2e

package recover_test

import (
	"fmt"
	"strings"
	"testing"

	"allotment.dev/allotment/test/e2e/harness"
)

const (
	key       = "0123456789abcdef0123456789abcdef0123456789abcdef"
	toOutside = "bucket: outside, keySecret: outside-bucket"

	vault   = "bucket/vault"
	gateway = "deployment/vault-bucket"
)

// outside is a Bucket in a namespace of its own, which stands for storage outside the cluster.
type outside struct {
	*harness.Tenant

	t *testing.T
}

func newOutside(t *testing.T) outside {
	t.Helper()
	o := outside{harness.New(t), t}
	o.Apply(manifest("Bucket", "vault", "storage: 5Gi"))
	o.WaitHealthy(vault)
	return o
}

// secret returns the one Secret that a tenant keeps.
func (o outside) secret(key string) string {
	b := o.Secret("vault-bucket")
	return fmt.Sprintf("{apiVersion: v1, kind: Secret, metadata: {name: outside-bucket}, stringData: "+
		"{endpoint: %q, bucket: vault, access-key-id: %q, secret-access-key: %q, key: %q}}", b["endpoint"], b["access-key-id"], b["secret-access-key"], key)
}

func (o outside) stop() {
	o.Pause(vault)
	o.Admin.Kubectl("scale", gateway, "--replicas", "0")
	o.Admin.Kubectl("wait", "pod", "-l", "allotment.dev/name=vault", "--for", "delete", "--timeout", "2m")
}

func (o outside) start() {
	o.Resume(vault)
	o.WaitField(gateway, ".status.readyReplicas", "1")
}

// sh runs a command in the folder that has the bucket's objects as files.
func (o outside) sh(command string) string {
	return o.Admin.Exec(gateway, "sh", "-ec", "cd /data/buckets/vault; "+command)
}

// checksums covers every object of some archives.
func (o outside) checksums(archives ...string) string {
	return o.sh("find " + strings.Join(archives, " ") + " -type f | sort | xargs sha256sum | sha256sum")
}

func manifest(kind, name, spec string) string {
	return fmt.Sprintf("---\napiVersion: allotment.dev/v1alpha1\nkind: %s\nmetadata: {name: %s}\nspec: {%s}\n", kind, name, spec)
}

// backUp takes a backup now. The fields are written as in a merge patch, around the request.
func backUp(n *harness.Tenant, ref, fields, request string) {
	n.Patch(ref, "spec: "+fmt.Sprintf(fields, "{backup: {request: "+request+"}}"))
	n.WaitField(ref, ".status.backup.request", request)
}

const (
	atTop  = "%s"
	onDisk = "{disk: %s}"
)

func equal[T comparable](t *testing.T, what string, want, got T) {
	t.Helper()
	if want != got {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func contains(t *testing.T, what, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Errorf("%s: %q lacks %q", what, text, part)
	}
}
