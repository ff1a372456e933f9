//go:build e2e

package platform

import (
	"testing"

	"allotment.dev/allotment/test/e2e/harness"
)

func TestAgentCannotWeakenOrReplaceFiles(t *testing.T) {
	t.Parallel()
	n := harness.New(t)
	const (
		shop, photos = "app/shop", "bucket/photos"
		backup       = "backup: {bucket: vault, keySecret: key, retentionDays: 30, recover: true}"
		redirected   = "Removing or redirecting backup"
		shortened    = "Set it to 30 or more"
		replaces     = "replaces the files of a disk"
	)
	app := func(name, disk string) string {
		return manifest("App", name, "image: "+harness.Image+", disk: {mountPath: /data, "+disk+"}")
	}
	agent := withRole(n, "allotment-agent")
	agent.Apply(app("shop", backup) + manifest("Bucket", "photos", backup))

	check(t,
		attempt{"remove a disk's backup", dryPatch(agent, shop, "spec: {disk: {backup: null}}"), redirected},
		attempt{"redirect it", dryPatch(agent, shop, "spec: {disk: {backup: {bucket: other}}}"), redirected},
		attempt{"give it another key", dryPatch(agent, shop, "spec: {disk: {backup: {keySecret: other}}}"), redirected},
		attempt{"shorten its retention", dryPatch(agent, shop, "spec: {disk: {backup: {retentionDays: 29}}}"), shortened},
		attempt{"remove a Bucket's backup", dryPatch(agent, photos, "spec: {backup: null}"), redirected},
		attempt{"shorten a Bucket's retention", dryPatch(agent, photos, "spec: {backup: {retentionDays: 1}}"), shortened},
		attempt{"restore in place", dryPatch(agent, shop, "spec: {disk: {restore: {request: now}}}"), replaces},
		attempt{"create an App that would restore over a retained disk", dryApply(agent, app("old", "restore: {from: shop, request: now}")), replaces},

		attempt{"take a backup", dryPatch(agent, shop, "spec: {disk: {backup: {request: now, retentionDays: 31}}}"), ""},
		attempt{"restore into a new App", dryApply(agent, app("copy", "restore: {from: shop}")), ""},
		attempt{"a tenant removes a backup", dryPatch(n.Client, photos, "spec: {backup: null}"), ""},
	)
	n.Patch(shop, "spec: {disk: {restore: {request: now}}}")
	check(t, attempt{"release an App that has been restored", dryPatch(agent, shop, "spec: {image: '"+harness.Image2+"'}"), ""})
}
