//go:build e2e

package preview_test

import (
	"slices"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"allotment.dev/allotment/fn/manifest"
	"allotment.dev/allotment/test/e2e/harness"
)

// Some examples name what only their user has. These helpers make the like of it in the test cluster.

const backupsBucket = "---\n{apiVersion: allotment.dev/v1alpha1, kind: Bucket, metadata: {name: backups}, spec: {}}"

// giveOutsideBucket fills in an example's Secret with a bucket that is outside its namespace.
func giveOutsideBucket(t *testing.T, docs []manifest.Document) {
	t.Helper()
	provider := harness.New(t)
	provider.Apply(backupsBucket)
	provider.WaitHealthy("bucket/backups")
	fillIn(t, docs, "Secret", provider.Secret("backups-bucket"), "stringData")
}

// giveSource fills in an example's Secret with the URL of a database in another namespace.
func giveSource(t *testing.T, docs []manifest.Document) {
	t.Helper()
	provider := harness.New(t)
	provider.Apply("---\n{apiVersion: allotment.dev/v1alpha1, kind: Database, metadata: {name: old}, spec: {}}")
	provider.WaitHealthy("database/old")
	fillIn(t, docs, "Secret", provider.Secret("old-database"), "stringData")
}

// giveArchive leaves the backups of a deleted Database in an example's Bucket, and fills in its restore with them.
func giveArchive(t *testing.T, n *harness.Tenant, docs []manifest.Document) {
	t.Helper()
	const source = "database/gone"
	n.Apply(backupsBucket)
	n.Apply("---\n{apiVersion: allotment.dev/v1alpha1, kind: Database, metadata: {name: gone}, spec: {deletionPolicy: Delete, backup: {bucket: backups}}}")
	n.WaitCondition(source, "BackedUp", "True")
	archive := n.Field(source, ".status.backup.archive")

	sql := func(statement string) string {
		return n.Admin.Kubectl("exec", "gone-db-1", "-c", "postgres", "--", "psql", "-qtAX", "-c", statement)
	}
	moment := sql(`select to_char(now() at time zone 'UTC' + '1s', 'YYYY-MM-DD"T"HH24:MI:SS"Z"') from pg_sleep(2)`)
	sql("create table later ()") // A restore to a time needs a commit after it, which suspending archives.
	n.Patch(source, "spec: {suspended: true}")
	n.WaitReason(source, "Suspended")
	n.Delete(source)
	fillIn(t, docs, "Database", map[string]string{"archive": archive, "time": moment}, "spec", "restore")
}

// fillIn gives new values to those keys that the first object of a kind has at a path.
func fillIn(t *testing.T, docs []manifest.Document, kind string, values map[string]string, path ...string) {
	t.Helper()
	o := docs[slices.IndexFunc(docs, func(doc manifest.Document) bool { return doc.Object.GetKind() == kind })].Object
	found, _, err := unstructured.NestedFieldNoCopy(o.Object, path...)
	fields, ok := found.(map[string]any)
	if !ok {
		t.Fatalf("the example's %s has no %v: %v", kind, path, err)
	}
	for key := range fields {
		if value, ok := values[key]; ok {
			fields[key] = value
		}
	}
}
