package database_test

import (
	"strings"
	"testing"
	"time"

	cnpg "github.com/cloudnative-pg/cloudnative-pg/api/v1"
	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"allotment.dev/allotment/fn/preview/previewtest"
)

const backedUp = "backup: {bucket: vault}"

// backup returns the name of the one Backup that there is.
func (w world) backup() string {
	w.t.Helper()
	names := w.Names("Backup")
	if len(names) != 1 {
		w.t.Fatalf("the Backups are %v, want one", names)
	}
	return "Backup/" + strings.TrimPrefix(names[0], "Backup/")
}

// startBackup changes the spec, and leaves the Backup that this starts running.
func (w world) startBackup(spec string) string {
	w.t.Helper()
	w.Patch(orders, "spec: {"+spec+"}")
	w.Step(orders)
	w.Freeze(w.backup())
	w.Settle()
	return w.backup()
}

// nextLook reconciles, and returns how soon Crossplane does so again if no event arrives.
func (w world) nextLook() time.Duration {
	var ttl time.Duration
	w.OnCall(func(_ *fnv1.RunFunctionRequest, rsp *fnv1.RunFunctionResponse) {
		ttl = rsp.GetMeta().GetTtl().AsDuration()
	})
	w.Step(orders)
	return ttl
}

func (w world) setArchiving(status string) {
	w.t.Helper()
	w.setStatus(cluster, []any{map[string]any{"type": "ContinuousArchiving", "status": status, "message": "exit status 4"}}, "conditions")
	w.Settle()
}

func TestNoBackupNeedsNoPlugin(t *testing.T) {
	w := empty(t)
	w.OnCall(func(_ *fnv1.RunFunctionRequest, rsp *fnv1.RunFunctionResponse) {
		if strings.Contains(rsp.String(), "barmancloud.cnpg.io") {
			t.Error("the plugin's kind is required or composed, which fails where it is not installed")
		}
	})
	w.create("orders", "instances: 3, pooler: {}")
	w.wantReady()
	w.wantBackedUp("BackupNotConfigured", "spec.backup.bucket")
}

func TestSchedule(t *testing.T) {
	w := settled(t, `backup: {bucket: vault, schedule: "15  2 * * MON"}`)
	same(t, "schedule", "0 15 2 * * MON", previewtest.As[cnpg.ScheduledBackup](w.World, schedule).Spec.Schedule)
	for text, want := range map[string]string{"61 * * * *": "above maximum", "0 0 30 2 *": "never comes"} {
		w.change(`backup: {schedule: "` + text + `"}`)
		w.wantServing("InvalidSpec", want)
	}
}

func TestMissingBinding(t *testing.T) {
	w := settled(t, "")
	w.change("backup: {bucket: absent}, instances: 2")
	w.wantServing("WaitingForBinding", "the Secret absent-bucket")
	same(t, "plugins before there is a store", 0, len(w.cluster().Spec.Plugins))
	same(t, "instances", 2, w.cluster().Spec.Instances)

	w.change(backedUp)
	w.wantBackedUp("Available", "")
	keys, plugins := w.Secret("orders.database-backup"), w.cluster().Spec.Plugins
	w.Delete("Secret/vault-bucket")
	w.Settle()
	w.wantBackedUp("WaitingForBinding", "the Secret vault-bucket")
	same(t, "keys", keys, w.Secret("orders.database-backup"))
	same(t, "plugins", plugins, w.cluster().Spec.Plugins)

	w.Apply(strings.Replace(vault, "some-key", "new-key", 1))
	w.Settle()
	same(t, "a rotated key", "new-key", w.Secret("orders.database-backup")["secret-access-key"])
}

func TestStaleBackupWithNoObjectChanging(t *testing.T) {
	w := settled(t, `backup: {bucket: vault, schedule: "0 * * * *"}`)
	deadline := w.Now().Truncate(time.Hour).Add(time.Hour + 15*time.Minute)

	w.Advance(deadline.Sub(w.Now()) - 10*time.Second)
	if ttl := w.nextLook(); ttl > 10*time.Second {
		t.Errorf("the next look is in %s, after the deadline", ttl)
	}
	w.wantBackedUp("Available", "")

	w.Advance(10 * time.Second)
	w.Step(orders)
	w.wantBackedUp("BackupOverdue", "older than the schedule")
	w.Settle()
	w.wantBackedUp("Available", "")
	same(t, "the backup that made up for it", deadline.Format(time.RFC3339), w.status().Backup.LastSuccess)
}

func TestStatusShowsItsOwnArchive(t *testing.T) {
	w := settled(t, backedUp)
	want := w.status().Backup
	w.setStatus(store, map[string]any{"firstRecoverabilityPoint": "2001-01-01T00:00:00Z", "lastSuccessfulBackupTime": "2099-01-01T00:00:00Z"},
		"serverRecoveryWindow", "another")
	w.Settle()
	same(t, "status", want, w.status().Backup)
	same(t, "archive", "team.orders."+w.Now().Format("20060102T150405Z")+".pg18", want.Archive)
	same(t, "earliestRestore", w.Now().Format(time.RFC3339), want.EarliestRestore)
}

func TestFailingArchive(t *testing.T) {
	w := settled(t, backedUp)
	w.setArchiving("False")
	w.wantBackedUp("BackupFailing", "cannot be archived to the Bucket vault (exit status 4)")
	w.wantReady()
	w.setArchiving("True")
	w.wantBackedUp("Available", "")
}

func TestStoppedBucketUnderAnIdleDatabase(t *testing.T) {
	w := empty(t)
	w.Apply("apiVersion: allotment.dev/v1alpha1\nkind: Bucket\nmetadata: {name: own}\nspec: {}")
	w.create("orders", "backup: {bucket: own}")
	w.wantBackedUp("Available", "")
	w.SetStatus("Deployment/own-bucket", "{observedGeneration: -1}")
	w.Settle()
	w.wantBackedUp("BackupFailing", "The Bucket own is not serving")
}

func TestDriftedBucketStillTakesBackups(t *testing.T) {
	w := empty(t)
	w.Apply("apiVersion: allotment.dev/v1alpha1\nkind: Bucket\nmetadata: {name: own}\nspec: {}")
	w.create("orders", "backup: {bucket: own}")
	w.Patch("Deployment/own-bucket", "spec: {paused: true}")
	w.Settle()
	w.wantCondition("Bucket/own", "Serving", "Drifted", "paused")
	w.wantBackedUp("Available", "")
}

func TestBucketThatLostItsData(t *testing.T) {
	const bucket = "apiVersion: allotment.dev/v1alpha1\nkind: Bucket\nmetadata: {name: own}\nspec: {}"
	w := empty(t)
	w.Apply(bucket)
	w.create("orders", "backup: {bucket: own}")
	w.Delete("PersistentVolumeClaim/own-bucket")
	w.Settle()
	w.wantBackedUp("BackupFailing", "has lost its data")

	w.Advance(time.Minute)
	w.Delete("Bucket/own")
	w.Apply(bucket)
	w.Settle()
	w.wantBackedUp("Available", "")
	same(t, "the base backup in the new Bucket", w.Now().Format(time.RFC3339), w.status().Backup.LastSuccess)
}

func TestRequest(t *testing.T) {
	w := settled(t, backedUp)
	w.Advance(time.Minute)
	first := w.startBackup("backup: {request: before-migration}")
	same(t, "request while it runs", "", w.status().Backup.Request)
	if ttl := w.nextLook(); ttl > time.Minute {
		t.Errorf("the next look is in %s, should the Backup's last event be dropped", ttl)
	}

	w.SetStatus(first, "{phase: failed, error: no space}")
	w.Settle()
	w.wantBackedUp("BackupFailing", "no space")
	same(t, "the Backup before the pause is over", first, w.backup())

	w.Advance(time.Minute)
	w.Settle()
	w.wantBackedUp("Available", "")
	same(t, "request", "before-migration", w.status().Backup.Request)

	w.Delete(w.backup()) // As the plugin does when it expires.
	w.Settle()
	same(t, "Backups taken again", 0, len(w.Names("Backup")))
}

func TestAnotherBucket(t *testing.T) {
	for name, retained := range map[string]bool{"by an edit": false, "over retained data": true} {
		t.Run(name, func(t *testing.T) {
			w := settled(t, backedUp)
			w.Apply(strings.ReplaceAll(vault, "vault", "second"))
			if retained {
				w.Delete(orders)
			}
			w.Apply(manifest("orders", "backup: {bucket: second}"))
			for range 4 {
				w.Step(orders)
				w.wantBackedUp("BackupPending", "first base backup")
			}
			w.Settle()
			w.wantBackedUp("Available", "")
		})
	}
}

func TestBackToTheFirstBucket(t *testing.T) {
	w := settled(t, backedUp)
	w.Apply(strings.ReplaceAll(vault, "vault", "second"))
	w.Patch(orders, "spec: {backup: {bucket: second}}")
	w.Step(orders) // From here the log goes to the second bucket, and the first has a gap.
	w.Advance(time.Minute)
	w.change(backedUp)
	w.wantBackedUp("Available", "")
	same(t, "the base backup after the gap", w.Now().Format(time.RFC3339), w.status().Backup.LastSuccess)
}

func TestNamesDependOnNoTimeOrUID(t *testing.T) {
	const bucket = "apiVersion: allotment.dev/v1alpha1\nkind: Bucket\nmetadata: {name: own}\nspec: {deletionPolicy: Delete}"
	first, later := empty(t), empty(t)
	later.Apply(bucket)
	later.Settle()
	later.Delete("Bucket/own") // The next one's volume has another UID.
	later.Advance(time.Hour)
	for _, w := range []world{first, later} {
		w.Apply(bucket)
		w.create("orders", "backup: {bucket: own}")
		w.wantBackedUp("Available", "")
	}
	same(t, "the first Backup", first.backup(), later.backup())
	same(t, "roles", first.cluster().Spec.Managed.Roles, later.cluster().Spec.Managed.Roles)
}

func TestRunningBackupIsLeftToFinish(t *testing.T) {
	w := settled(t, backedUp)
	first := w.startBackup("backup: {request: first}")
	w.SetStatus(first, "{phase: started}")
	w.change("backup: {request: second}")
	same(t, "it is there while it runs", true, w.Has(first))
	w.SetStatus(first, "{phase: completed}")
	w.Settle()
	same(t, "it is there afterwards", false, w.Has(first))
}

func TestEachStartHasAFreshArchive(t *testing.T) {
	const spec = "deletionPolicy: Delete, " + backedUp
	w := settled(t, spec)
	archives := map[string]bool{w.status().Backup.Archive: true}

	w.Advance(time.Minute)
	w.Delete(orders)
	w.create("orders", spec)
	archives[w.status().Backup.Archive] = true

	w.Advance(time.Minute)
	w.change("backup: null") // The log from here on is missing from the archive.
	same(t, "plugins", 0, len(w.cluster().Spec.Plugins))
	w.change(backedUp)
	archives[w.status().Backup.Archive] = true
	same(t, "archives", 3, len(archives))
}

func TestBackupThatMissedTheBucketIsTakenAgain(t *testing.T) {
	w := settled(t, backedUp)
	w.Advance(time.Hour)
	w.Apply(strings.ReplaceAll(vault, "vault", "second"))
	w.Patch(orders, "spec: {backup: {bucket: second, request: now}}")
	w.Step(orders)
	w.Step(orders)
	now := w.Now().Format(time.RFC3339)
	w.SetStatus(w.backup(), `{phase: completed, startedAt: "`+now+`", stoppedAt: "`+now+`"}`) // The window stays the first bucket's.
	w.Settle()
	w.wantBackedUp("BackupPending", "first base backup")
	status := w.status().Backup
	same(t, "what the status claims", "", status.Request+status.LastSuccess+status.EarliestRestore)

	w.Advance(time.Minute)
	w.Settle()
	w.wantBackedUp("Available", "")
	same(t, "request", "now", w.status().Backup.Request)
}

func TestBackupsGoOnWithoutAStandby(t *testing.T) {
	w := settled(t, "instances: 3, "+backedUp)
	w.setStatus(cluster, int64(2), "readyInstances")
	w.change("users: [{name: later}]")
	w.change("backup: {request: now}")
	same(t, "request before the primary has the edit", "", w.status().Backup.Request)

	roles := w.cluster().Spec.Managed.Roles
	w.setStatus(cluster, []any{roles[len(roles)-1].Name}, "managedRolesStatus", "byStatus", "reconciled")
	w.Settle()
	same(t, "Ready", false, w.Ready(orders))
	same(t, "request", "now", w.status().Backup.Request)
}
