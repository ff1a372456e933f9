package harness

// BindClaim waits for an ObjectBucketClaim and does for it what a provisioner would, since the test cluster has none. The bucket
// is said to be at store.invalid, with the key made-by-the-test.
func (n *Tenant) BindClaim(name, bucket string) {
	n.t.Helper()
	claim := "objectbucketclaim/" + name
	n.Admin.WaitField(claim, ".metadata.name", name)
	n.Admin.Applyf(`
apiVersion: v1
kind: ConfigMap
metadata: {name: %[1]s}
data: {BUCKET_NAME: %[2]s, BUCKET_HOST: store.invalid, BUCKET_PORT: "80"}
---
apiVersion: v1
kind: Secret
metadata: {name: %[1]s}
stringData: {AWS_ACCESS_KEY_ID: made-by-the-test, AWS_SECRET_ACCESS_KEY: also-made-by-the-test}`, name, bucket)
	n.Admin.Patch(claim, "spec: {bucketName: "+bucket+"}")
	n.Admin.Kubectl("patch", claim, "--subresource=status", "--type=merge", "-p", "status: {phase: Bound}")
}
