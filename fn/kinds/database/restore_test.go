package database_test

import (
	"testing"
	"time"

	cnpg "github.com/cloudnative-pg/cloudnative-pg/api/v1"

	"allotment.dev/allotment/fn/preview/previewtest"
)

const (
	copied        = "Database/copy"
	copiedCluster = "Cluster/copy-db"
)

// startRestore creates the Database copy, and returns its Cluster as it is while it is being restored.
func (w world) startRestore(spec string) cnpg.ClusterSpec {
	w.t.Helper()
	w.Freeze(copiedCluster)
	w.create("copy", spec)
	return previewtest.As[cnpg.Cluster](w.World, copiedCluster).Spec
}

func TestRestoreFromAnotherDatabase(t *testing.T) {
	w := settled(t, `version: 17, storage: 30Gi, parameters: {max_connections: "300"}, `+backedUp)
	archive := w.status().Backup.Archive
	w.Delete(orders) // A retained source will do.

	const spec = "restore: {from: orders}, " + backedUp
	during := w.startRestore(spec)
	same(t, "source", archive, during.ExternalClusters[0].PluginConfiguration.Parameters["serverName"])
	same(t, "image", w.cluster().Spec.ImageName, during.ImageName)
	same(t, "size", "30Gi", during.StorageConfiguration.Size)
	same(t, "max_connections during the replay", "300", during.PostgresConfiguration.Parameters["max_connections"])
	same(t, "the copy's Secret", "copy.database-credentials", during.Bootstrap.Recovery.Secret.Name)
	same(t, "there is a binding", false, w.Has("Secret/copy-database"))
	if during.Plugins[0].Parameters["serverName"] == archive {
		t.Error("the copy writes into its source's archive")
	}

	w.Thaw(copiedCluster)
	w.Settle()
	after := previewtest.As[cnpg.Cluster](w.World, copiedCluster).Spec
	same(t, "recovery once it is done", nil, after.Bootstrap.Recovery)
	same(t, "the source's store is kept", false, w.Has("ObjectStore/copy.database-restore") || w.Has("Secret/copy.database-restore"))

	w.Delete(cluster)
	w.Delete(copied)
	w.create("copy", spec)
	same(t, "Ready with the source gone", true, w.Ready(copied))
	same(t, "the Cluster when the file is applied again", after, previewtest.As[cnpg.Cluster](w.World, copiedCluster).Spec)
}

func TestRestoreTime(t *testing.T) {
	for _, moment := range []string{"2025-03-01T10:00:00Z", "2025-03-01T12:00:00+02:00", "2025-03-01T10:00:00.000Z"} {
		spec := empty(t).startRestore(`restore: {bucket: vault, archive: team.orders.20250101T000000Z.pg17, time: "` + moment + `"}`)
		same(t, moment, "2025-03-01 10:00:00.000000+00:00", spec.Bootstrap.Recovery.RecoveryTarget.TargetTime)
	}
}

func TestRestoreThatCannotWork(t *testing.T) {
	const archive = "bucket: vault, archive: team.old.20250101T000000Z.pg17"
	for name, c := range map[string]struct{ spec, want string }{
		"no source":              {"restore: {from: absent}", "there is no Database absent"},
		"no backup":              {"restore: {from: plain}", "plain has no backup"},
		"too early":              {`restore: {from: orders, time: "2020-01-01T00:00:00Z"}`, "has nothing before"},
		"before the archive":     {`restore: {` + archive + `, time: "2024-12-31T23:00:00Z"}`, "has nothing before 2025-01-01T00:00:00Z"},
		"in the future":          {`restore: {from: orders, time: "2099-01-01T00:00:00Z"}`, "in the future"},
		"no such day":            {`restore: {` + archive + `, time: "2025-02-30T00:00:00Z"}`, "no such day as 2025-02-30"},
		"another version":        {"version: 17, restore: {from: orders}", "the backups are of PostgreSQL 18"},
		"another than archive's": {"version: 18, restore: {" + archive + "}", "the backups are of PostgreSQL 17"},
	} {
		t.Run(name, func(t *testing.T) {
			w := settled(t, backedUp)
			w.create("plain", "")
			w.create("copy", c.spec)
			w.wantCondition(copied, "Serving", "RestoreFailed", c.want)
			same(t, "there is a Cluster", false, w.Has(copiedCluster))
		})
	}
}

func TestRestoreWaitsForItsMomentToBeArchived(t *testing.T) {
	w := settled(t, backedUp)
	w.Advance(time.Hour)
	w.create("copy", `restore: {from: orders, time: "`+w.Now().Format(time.RFC3339)+`"}`)
	w.wantCondition(copied, "Serving", "Provisioning", "to be archived")
	w.Advance(2 * time.Minute)
	w.Settle()
	same(t, "Ready", true, w.Ready(copied))
}

func TestFailedRestoreIsNotRetained(t *testing.T) {
	w := empty(t)
	w.startRestore("restore: {bucket: vault, archive: team.typo.20250101T000000Z.pg18}")
	w.Load(failedJob("copy", "full-recovery", "a") + "\n---\n" + failedJob("copy", "full-recovery", "b"))
	w.Settle()
	w.wantCondition(copied, "Serving", "RestoreFailed", "kubectl logs")
	w.Delete(copied)
	same(t, "there is a Cluster", false, w.Has(copiedCluster))
}

// The plugin fails a Cluster that names a store which is gone.
func TestSourcesStoreOutlastsItsUse(t *testing.T) {
	w := empty(t)
	w.startRestore("restore: {bucket: vault, archive: team.old.20250101T000000Z.pg18}")
	w.Thaw(copiedCluster)
	w.Simulate()
	w.Step(copied)
	same(t, "recovery", nil, previewtest.As[cnpg.Cluster](w.World, copiedCluster).Spec.Bootstrap.Recovery)
	same(t, "the store is there when the Cluster lets go of it", true, w.Has("ObjectStore/copy.database-restore"))
}

func TestRestoreWaitsForItsSourcesFirstBackup(t *testing.T) {
	w := empty(t)
	w.Freeze(cluster)
	w.create("orders", backedUp)
	w.create("copy", "restore: {from: orders}")
	w.wantCondition(copied, "Serving", "WaitingForBackup", "first base backup")
	w.Thaw(cluster)
	w.Settle()
	same(t, "Ready", true, w.Ready(copied))
}
