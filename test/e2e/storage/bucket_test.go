//go:build e2e

package storage

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/labels"

	"allotment.dev/allotment/test/e2e/harness"
)

const photos = `
apiVersion: allotment.dev/v1alpha1
kind: Bucket
metadata: {name: photos}
spec: {storage: 1Gi}`

func TestBucket(t *testing.T) {
	const object = "/object/marrow"
	n := harness.New(t)
	n.ApplyFile("examples/bucket")
	// Any image that has curl will do as a second client, which uses path style.
	n.Apply("---\n{apiVersion: allotment.dev/v1alpha1, kind: Cache, metadata: {name: curl}, spec: {}}")
	n.WaitHealthy("bucket/photos", "app/gallery", "cache/curl")
	site := n.Site("gallery")
	site.Put(object, "a prize marrow")
	want(t, "the object", site.Get(object), "a prize marrow")

	binding := n.Secret("photos-bucket")
	curl := func(flags ...string) (out string) {
		harness.Eventually(t, "an answer", func() (err error) {
			out, err = n.Admin.Try(append([]string{"exec", "deployment/curl-cache", "--", "curl", "-sS", "-m", "5", binding["uri"] + "/marrow"}, flags...)...)
			return err
		})
		return out
	}
	signed := []string{"--aws-sigv4", "aws:amz:" + binding["region"] + ":s3", "--user", binding["access-key-id"] + ":" + binding["secret-access-key"]}
	want(t, "the object by path", curl(signed...), "a prize marrow")
	if got := curl(); !strings.Contains(got, "AccessDenied") {
		t.Errorf("without keys: want AccessDenied, got %q", got)
	}

	n.Delete("pods", pods("Bucket", "photos"))
	want(t, "the object after a restart", site.Get(object), "a prize marrow")

	n.Delete("bucket/photos")
	n.WaitGone("deployment/photos-bucket", "service/photos-bucket", "secret/photos-bucket")
	n.ApplyFile("examples/bucket")
	n.WaitHealthy("bucket/photos")
	if diff := cmp.Diff(binding, n.Secret("photos-bucket")); diff != "" {
		t.Errorf("an undelete changed the binding:\n%s", diff)
	}
	want(t, "the object after an undelete", site.Get(object), "a prize marrow")

	n.Patch("bucket/photos", "spec: {credentialsVersion: 2}")
	n.WaitHealthy("bucket/photos")
	if got := curl(signed...); !strings.Contains(got, "No user exists with the provided access key") {
		t.Errorf("with the old keys: want them unknown, got %q", got)
	}
	want(t, "the object after a rotation", site.Get(object), "a prize marrow")
}

// The test cluster's volumes cannot grow. The test plays the platform team that allows it, and then the storage driver.
func TestGrowth(t *testing.T) {
	const bucket, claim = "bucket/photos", "persistentvolumeclaim/photos-bucket"
	n := harness.New(t)
	class := "storageclass/" + n.Namespace
	provisioner := n.Admin.Kubectl("get", "storageclass", "-o",
		`jsonpath={.items[?(@.metadata.annotations.storageclass\.kubernetes\.io/is-default-class=="true")].provisioner}`)
	n.Admin.Applyf("---\n{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: %s}, provisioner: %s, "+
		"volumeBindingMode: WaitForFirstConsumer}\n", n.Namespace, provisioner)
	t.Cleanup(func() { n.Admin.Delete(class) })
	n.Settings("storageClass: " + n.Namespace)
	n.Apply(photos)
	n.WaitHealthy(bucket)

	n.Patch(bucket, "spec: {storage: 2Gi, plan: medium}")
	t.Log(n.WaitReason(bucket, "GrowthFailed").Message)
	n.WaitCondition(bucket, "Synced", "True")
	n.WaitField("deployment/photos-bucket", ".spec.template.spec.containers[0].resources.limits.memory", "512Mi")

	if err := n.TryApply(photos); err == nil || !strings.Contains(err.Error(), "remove the field") {
		t.Errorf("going back: want a refusal that gives the way out, got %v", err)
	}
	n.Patch(bucket, "spec: {storage: null}")
	n.WaitHealthy(bucket)

	n.Patch(bucket, "spec: {storage: 2Gi}")
	n.WaitReason(bucket, "GrowthFailed")
	n.Admin.Patch(class, "allowVolumeExpansion: true")
	n.Admin.Kubectl("annotate", claim, "allotment.dev/growth-refused-")
	n.WaitField(claim, ".spec.resources.requests.storage", "2Gi")
	n.WaitReason(bucket, "RollingOut")
	n.Admin.Kubectl("patch", claim, "--subresource=status", "--type=merge", "-p", "status: {capacity: {storage: 2Gi}}")
	n.WaitHealthy(bucket)
	want(t, "status.storage", n.Field(bucket, ".status.storage"), "2Gi")
}

// The test cluster has the real CRD and no object store, so the test plays the provisioner.
func TestObjectBucketClaim(t *testing.T) {
	const bucket, claim = "bucket/photos", "objectbucketclaim/photos-bucket-claim"
	n := harness.New(t)
	n.Settings("buckets: {defaultClass: ceph, classes: {ceph: {storageClass: rook-ceph-bucket}}}")
	n.Apply(photos)
	n.Admin.WaitField(claim, ".spec.additionalConfig.maxSize", "1Gi")
	n.WaitReason(bucket, "Provisioning")

	n.BindClaim("photos-bucket-claim", "photos-1234")
	n.WaitHealthy(bucket)
	binding := n.Secret("photos-bucket")
	want(t, "the binding", binding["uri"]+" "+binding["access-key-id"], "http://store.invalid:80/photos-1234 made-by-the-test")

	uid := n.Admin.Field(claim, ".metadata.uid")
	n.Delete(bucket)
	n.WaitGone("secret/photos-bucket")
	n.Settings("buckets: {classes: {ceph: {storageClass: another}}}")
	n.Apply(strings.Replace(photos, "1Gi", "5Gi", 1))
	n.WaitHealthy(bucket)
	want(t, "the claim after an undelete that grows it",
		n.Admin.Field(claim, ".metadata.uid} {.spec.storageClassName} {.spec.bucketName} {.spec.additionalConfig.maxSize"),
		uid+" rook-ceph-bucket photos-1234 5Gi")
}

// The test cluster does not enforce NetworkPolicies, so their rules are compared with the real pods.
func TestNetworkPolicy(t *testing.T) {
	n := harness.New(t)
	n.Settings("{networkPolicy: true, placement: {nodeSelector: {kubernetes.io/os: linux}}}")
	// One name for both, and one that S3 refuses.
	n.Apply("---\n{apiVersion: allotment.dev/v1alpha1, kind: Bucket, metadata: {name: a}, spec: {}}")
	n.Apply("---\n{apiVersion: allotment.dev/v1alpha1, kind: Cache, metadata: {name: a}, spec: {}}")
	n.WaitHealthy("bucket/a", "cache/a")

	for _, name := range []string{"a-bucket", "a-cache"} {
		var policy networkingv1.NetworkPolicy
		n.Admin.Into("networkpolicy/"+name, &policy)
		selected := n.List("pods", "--selector", labels.FormatLabels(policy.Spec.PodSelector.MatchLabels))
		if len(selected) != 1 || !strings.HasPrefix(selected[0].GetName(), name) {
			t.Fatalf("%s: want its own pod alone selected, got %d pods", name, len(selected))
		}
		want(t, "the rules", n.Admin.Field("networkpolicy/"+name, ".spec.ingress"), `[{"from":[{"podSelector":{}}]}]`)
		want(t, "the placement", n.Field("pod/"+selected[0].GetName(), ".spec.nodeSelector"), `{"kubernetes.io/os":"linux"}`)
	}
}
