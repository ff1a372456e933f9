package database_test

import (
	"strings"
	"testing"

	cnpg "github.com/cloudnative-pg/cloudnative-pg/api/v1"
)

func TestUpgradeWaitsForAFreshBackup(t *testing.T) {
	w := settled(t, "version: 17, instances: 3, "+backedUp)
	before := w.cluster().Spec
	backup := w.startBackup("version: 18")
	w.wantServing("WaitingForBackup", "17 keeps serving")
	same(t, "the Cluster's spec", before, w.cluster().Spec)

	w.Thaw(backup)
	w.Simulate()
	w.Step(orders)
	spec := w.cluster().Spec
	same(t, "the image is 18's", true, strings.Contains(spec.ImageName, ":18."))
	same(t, "archive", strings.TrimSuffix(before.Plugins[0].Parameters["serverName"], "17")+"18", spec.Plugins[0].Parameters["serverName"])
	same(t, "the method while the image changes", cnpg.PrimaryUpdateMethodRestart, spec.PrimaryUpdateMethod)
	w.Step(orders)
	w.wantBackedUp("BackupPending", "")

	w.Settle()
	w.wantReady()
	w.wantBackedUp("Available", "")
	same(t, "version", 18, w.status().Version)
	if err := w.TryPatch(orders, "spec: {version: 17}"); err == nil {
		t.Error("the version can fall")
	}
}

func TestFailedUpgradeCanBeTakenBack(t *testing.T) {
	w := settled(t, "version: 17")
	image := w.cluster().Spec.ImageName
	w.setStatus(cluster, cnpg.PhaseMajorUpgrade, "phase")
	w.Load(failedJob("orders", "major-upgrade", "a"))
	w.change("version: 18")
	w.wantServing("UpgradeFailed", "Set the version back to 17")

	w.change("version: 17")
	same(t, "image", image, w.cluster().Spec.ImageName)
}

func TestCalledOffUpgradeLeavesAGap(t *testing.T) {
	w := settled(t, "version: 17, "+backedUp)
	backup := w.startBackup("version: 18")
	w.Thaw(backup)
	w.Simulate()
	w.setStatus(cluster, cnpg.PhaseMajorUpgrade, "phase")
	w.setStatus(cluster, int64(0), "readyInstances")
	w.Settle()
	same(t, "the archive is 18's", true, strings.HasSuffix(w.status().Backup.Archive, "pg18"))

	w.change("version: 17")
	w.wantBackedUp("BackupPending", "first base backup")
	w.create("copy", "restore: {from: orders}")
	w.wantCondition("Database/copy", "Serving", "WaitingForBackup", "until it has a new base backup")
	same(t, "the copy has a Cluster", false, w.Has("Cluster/copy-db"))

	w.Thaw(cluster)
	w.Settle()
	w.wantBackedUp("Available", "")
	same(t, "the copy is Ready", true, w.Ready("Database/copy"))
}

func failedJob(database, role, suffix string) string {
	return "apiVersion: v1\nkind: Pod\nstatus: {phase: Failed}\nmetadata: {name: job-" + suffix +
		", labels: {cnpg.io/cluster: " + database + "-db, cnpg.io/jobRole: " + role + "}}"
}
