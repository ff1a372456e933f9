//go:build e2e

package faults_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"allotment.dev/allotment/test/e2e/harness"
)

const (
	orders = "database/orders"
	rows   = "select string_agg(key || '=' || value, ', ' order by key) from items"

	// neighbours are the shop's bucket for backups, and one of each other kind that has a single writer.
	neighbours = `
{apiVersion: allotment.dev/v1alpha1, kind: Bucket, metadata: {name: vault}, spec: {storage: 1Gi}}
---
{apiVersion: allotment.dev/v1alpha1, kind: Cache, metadata: {name: pages}, spec: {storage: 1Gi}}
---
{apiVersion: allotment.dev/v1alpha1, kind: Queue, metadata: {name: events}, spec: {storage: 1Gi}}
---
apiVersion: allotment.dev/v1alpha1
kind: App
metadata: {name: wiki}
spec:
  image: %q
  disk: {size: 1Gi, mountPath: /data}
  uses: [{kind: Cache, name: pages}, {kind: Queue, name: events}]
`
)

// singleWriters are the workloads whose pod an upgrade may replace, once, so that two pods never write one volume.
var singleWriters = []string{"wiki", "photos-bucket", "vault-bucket", "pages-cache", "events-queue"}

// TestUpgrade installs a release, stocks a shop and backs it up, and installs the working tree over it.
func TestUpgrade(t *testing.T) {
	harness.Disruptive(t)
	release := installRelease(t)

	n := harness.New(t)
	n.Kubectl("apply", "-f", release.dir+"/examples/shop")
	n.Applyf("---"+neighbours, harness.Image)
	shop := &harness.Shop{Tenant: n, Resources: []string{
		orders, "bucket/photos", "app/shop", "bucket/vault", "cache/pages", "queue/events", "app/wiki",
	}}
	shop.Stock()
	kept := []string{"/file/data/kept", "/key/kept", "/queue/kept"}
	for _, path := range kept {
		n.Site("wiki").Put(path, "a turnip")
	}

	// Backups are switched on after the rows are written, so the first base backup has them.
	n.Patch(orders, "spec: {backup: {bucket: vault}}")
	waitBackedUp(n)
	archive, stocked := n.Field(orders, ".status.backup.archive"), n.Site("shop").SQL(rows)
	if archive == "" || stocked == "" {
		t.Fatalf("the release left the archive %q and the rows %q", archive, stocked)
	}
	// The moment is after the backup, and has passed when the statement returns.
	moment := n.Site("shop").SQL(`select to_char(now() at time zone 'UTC' + '1s', 'YYYY-MM-DD"T"HH24:MI:SS"Z"') from pg_sleep(2)`)
	n.Quiet()
	identities, pods := lasting(n), readPods(n)

	release.upgrade()
	n.Reconcile(shop.Resources...)
	n.WaitHealthy(shop.Resources...)
	n.Quiet()

	t.Log("the data, the passwords and the archive are the same")
	shop.CheckStock()
	for _, path := range kept {
		if got := n.Site("wiki").Get(path); got != "a turnip" {
			t.Errorf("GET %s: want a turnip, got %q", path, got)
		}
	}
	n.Site("shop").Put("/row/later", "a rake")
	waitArchived(t, n.Site("shop"))
	waitBackedUp(n)
	for ref, path := range map[string]string{
		orders:                                  ".status.backup.archive",
		"clusters.postgresql.cnpg.io/orders-db": ".spec.plugins[*].parameters.serverName",
	} {
		if got := n.Admin.Field(ref, path); got != archive {
			t.Errorf("the archive of %s went from %s to %s", ref, archive, got)
		}
	}

	t.Log("nothing was replaced or restarted, but the single writers once")
	now := lasting(n)
	for key, was := range identities {
		if now[key] != was {
			t.Errorf("the upgrade deleted or changed %s", key)
		}
	}
	checkRestarts(t, pods, readPods(n))

	t.Log("the release's backup restores")
	// Only a base backup from before a moment can be restored to it, and the release took every one of those.
	n.Applyf(`---
{apiVersion: allotment.dev/v1alpha1, kind: Database, metadata: {name: drill}, spec: {restore: {bucket: vault, archive: %q, time: %q}}}
---
{apiVersion: allotment.dev/v1alpha1, kind: App, metadata: {name: reader}, spec: {image: %q, uses: [{kind: Database, name: drill}]}}
`, archive, moment, harness.Image)
	n.WaitHealthy("database/drill", "app/reader")
	if got := n.Site("reader").SQL(rows); got != stocked {
		t.Errorf("the restored rows: want %q, got %q", stocked, got)
	}
}

func waitBackedUp(n *harness.Tenant) {
	n.WaitFor(orders, "healthy and backed up", func(s harness.State) bool {
		return s.Healthy() && s.Condition("BackedUp").Status == "True"
	})
}

// waitArchived waits until all that a site's database has committed is in the bucket.
func waitArchived(t *testing.T, site harness.Site) {
	t.Helper()
	segment := site.SQL("select pg_walfile_name(pg_current_wal_lsn() - 1)")
	harness.Eventually(t, segment+" to be archived", func() error {
		// The name of a backup's label is longer than a segment's.
		if last := site.SQL("select last_archived_wal from pg_stat_archiver"); len(last) != len(segment) || last < segment {
			return fmt.Errorf("the last is %s", last)
		}
		return nil
	})
}

// A pod is one that is in the namespace, or has been.
type pod struct {
	name     string
	running  bool
	restarts string
}

// readPods returns pods by their UIDs. Events tell of those that have come and gone.
func readPods(n *harness.Tenant) map[string]pod {
	pods := map[string]pod{}
	events := n.Admin.Kubectl("get", "events", "--field-selector", "involvedObject.kind=Pod", "-o",
		`jsonpath={range .items[*]}{.involvedObject.uid} {.involvedObject.name}{"\n"}{end}`)
	for line := range strings.Lines(events) {
		if fields := strings.Fields(line); len(fields) == 2 {
			pods[fields[0]] = pod{name: fields[1]}
		}
	}
	present := n.Admin.Kubectl("get", "pods", "-o", `jsonpath={range .items[*]}{.metadata.uid} {.metadata.name} {.status.phase} `+
		`{.status.initContainerStatuses[*].restartCount} {.status.containerStatuses[*].restartCount}{"\n"}{end}`)
	for line := range strings.Lines(present) {
		fields := strings.Fields(line)
		pods[fields[0]] = pod{name: fields[1], running: fields[2] == "Running", restarts: strings.Join(fields[3:], " ")}
	}
	return pods
}

// checkRestarts allows each single writer one new pod in place of its old one, and no other change.
func checkRestarts(t *testing.T, before, after map[string]pod) {
	t.Helper()
	writerOf := func(p pod) int {
		return slices.IndexFunc(singleWriters, func(workload string) bool { return strings.HasPrefix(p.name, workload+"-") })
	}
	replaced := map[int]bool{}
	for uid, p := range after {
		if _, old := before[uid]; old {
			continue
		}
		writer := writerOf(p)
		if writer < 0 || replaced[writer] {
			t.Errorf("the upgrade started the pod %s, which is not a single writer's one new pod", p.name)
			continue
		}
		replaced[writer] = true
		if strings.Trim(p.restarts, "0 ") != "" {
			t.Errorf("the containers of the new pod %s restarted: %s", p.name, p.restarts)
		}
	}
	for uid, p := range before {
		if p.running && after[uid] != p && !replaced[writerOf(p)] {
			t.Errorf("the upgrade stopped or restarted a pod: it went from %+v to %+v", p, after[uid])
		}
	}
}
