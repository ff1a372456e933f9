package database_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	cnpg "github.com/cloudnative-pg/cloudnative-pg/api/v1"

	"allotment.dev/allotment/fn/preview/previewtest"
)

const (
	importJob  = "Job/orders-db-import"
	importPod  = "Pod/orders-db-import-run"
	importSpec = "import: {secret: old}, backup: {bucket: vault}"
)

func oldURL(password string) string {
	return "{apiVersion: v1, kind: Secret, metadata: {name: old}, stringData: {uri: 'postgres://shop:" + password + "@db.example.com/shop'}}"
}

// importing returns a world whose import has started, and does not end by itself.
func importing(t *testing.T, spec string) world {
	t.Helper()
	w := empty(t)
	w.Apply("---\n" + oldURL("first"))
	w.Freeze(importJob)
	w.create("orders", spec)
	if !w.Has(importJob) {
		t.Fatalf("no Job: %+v", w.Condition(orders, "Serving"))
	}
	return w
}

func (w world) failImport(report string) {
	w.t.Helper()
	w.Load(fmt.Sprintf(`
apiVersion: v1
kind: Pod
metadata:
  name: orders-db-import-run
  labels: {batch.kubernetes.io/job-name: orders-db-import}
  ownerReferences: [{apiVersion: batch/v1, kind: Job, name: orders-db-import, uid: %q, controller: true}]
status:
  phase: Failed
  containerStatuses: [{name: import, state: {terminated: {exitCode: 1, message: %q}}}]`, w.Get(importJob).GetUID(), report))
	w.SetStatus(importJob, `{conditions: [{type: Failed, status: "True"}]}`)
	w.Settle()
}

func (w world) finishImport() {
	w.t.Helper()
	w.Thaw(importJob)
	w.Settle()
	w.wantReady()
}

func (w world) importMark() string { return w.cluster().Annotations["allotment.dev/import"] }

func TestNothingUsesOrBacksUpAnImportUntilItIsWhole(t *testing.T) {
	w := importing(t, importSpec+", users: [{name: reports}]")
	w.Advance(48 * time.Hour)
	w.Settle()
	state := func() []any {
		return []any{w.Has("Secret/" + binding), w.Has("Secret/orders.reports-database"), len(w.Names("Backup")),
			*previewtest.As[cnpg.ScheduledBackup](w.World, schedule).Spec.Suspend, w.Has(importJob), w.importMark()}
	}
	w.wantServing("Provisioning", "Importing the data")
	w.wantBackedUp("BackupPending", "")
	same(t, "bindings, backups, pause, Job and mark", []any{false, false, 0, true, true, "pending"}, state())

	w.finishImport()
	w.wantBackedUp("Available", "")
	same(t, "bindings, backups, pause, Job and mark", []any{true, true, 1, false, false, "done"}, state())
}

func TestUndeleteDoesNotImportAgain(t *testing.T) {
	w := importing(t, importSpec)
	w.finishImport()
	w.Delete("Secret/old")
	w.Freeze(importJob)
	for _, spec := range []string{importSpec, "backup: {bucket: vault}", importSpec} {
		w.Delete(orders)
		w.create("orders", spec)
		w.wantReady()
		same(t, "Job", false, w.Has(importJob))
	}
}

func TestImportNeverRunsIntoData(t *testing.T) {
	for name, start := range map[string]func(*testing.T) world{
		"made without one": func(t *testing.T) world { return settled(t, "") },
		"given up": func(t *testing.T) world {
			w := importing(t, importSpec)
			w.change("import: null")
			w.wantReady()
			return w
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := start(t)
			if err := w.TryPatch(orders, "spec: {import: {secret: old}}"); err == nil || !strings.Contains(err.Error(), "cannot be added") {
				t.Errorf("adding import: got %v", err)
			}
			w.Delete(orders)
			w.create("orders", importSpec)
			w.wantServing("InvalidSpec", "already has data of its own")
			same(t, "Job", false, w.Has(importJob))
		})
	}
}

func TestFailedImportSaysWhyAndIsTriedAgain(t *testing.T) {
	for name, tc := range map[string]struct {
		report, says string
		mend         func(world)
	}{
		"a corrected Secret": {"password", "refuses the user or the password", func(w world) { w.Apply("---\n" + oldURL("second")) }},
		"a deleted Job":      {"cut", "connection to the source was cut", func(w world) { w.Delete(importJob) }},
		"a lost pod":         {"", "failed", func(w world) { w.Delete(importPod) }},
		"an extension": {`refused ERROR:  permission denied to create extension "earthdistance"`, "needs the extension earthdistance",
			func(w world) { w.change("extensions: [earthdistance]") }},
		"a later version, with no backup to wait for": {"newer 18", "Raise spec.version to 18", func(w world) { w.change("version: 18") }},
		"a role":    {`refused ERROR:  role "reports" does not exist`, "spec.users", func(w world) { w.change("users: [{name: reports}]") }},
		"more room": {"refused ERROR:  No space left on device", "Raise spec.storage", func(w world) { w.change("storage: 20Gi") }},
	} {
		t.Run(name, func(t *testing.T) {
			w := importing(t, importSpec+", version: 17")
			failed := w.Get(importJob).GetUID()
			w.failImport(tc.report)
			w.Advance(time.Hour)
			w.Settle()
			w.wantServing("ImportFailed", tc.says)
			same(t, "the Job", failed, w.Get(importJob).GetUID())

			tc.mend(w)
			w.Settle()
			if w.Get(importJob).GetUID() == failed {
				t.Error("the Job was not made again")
			}
			w.finishImport()
		})
	}
}

func TestImportIsTriedAgainOnlyOnceTheVolumeHasGrown(t *testing.T) {
	const claim = "PersistentVolumeClaim/orders-db-9"
	w := importing(t, importSpec)
	w.failImport("refused ERROR:  No space left on device")
	w.Load("---\n{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: orders-db-9, labels: {cnpg.io/cluster: orders-db}}, " +
		"spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 20Gi}}}, status: {capacity: {storage: 10Gi}}}")
	w.Freeze(claim)
	w.change("storage: 20Gi")
	same(t, "a Job while the volume grows", false, w.Has(importJob))
	w.SetStatus(claim, "{capacity: {storage: 20Gi}}")
	w.Settle()
	same(t, "a Job afterwards", true, w.Has(importJob))
}

func TestImportWhosePodIsLostIsNotTakenForWhole(t *testing.T) {
	w := importing(t, importSpec)
	first := w.Get(importJob).GetUID()
	w.SetStatus(importJob, `{conditions: [{type: Complete, status: "True"}]}`)
	w.Settle()
	same(t, "mark and a new Job", []any{"pending", true}, []any{w.importMark(), w.Get(importJob).GetUID() != first})
	w.finishImport()
}

func TestRunningImportOutlastsAChangeOfItsSecret(t *testing.T) {
	w := importing(t, importSpec)
	running := w.Get(importJob).GetUID()
	w.Apply("---\n" + oldURL("second"))
	w.Settle()
	same(t, "the Job", running, w.Get(importJob).GetUID())
}

func TestImportIsRecordedDuringAHold(t *testing.T) {
	w := importing(t, importSpec)
	w.change("plan: absent")
	w.Thaw(importJob)
	w.Settle()
	same(t, "mark", "done", w.importMark())
}

func TestSuspensionStopsAnImport(t *testing.T) {
	w := importing(t, importSpec)
	w.change("suspended: true")
	w.wantServing("Suspended", "")
	same(t, "Job and binding", []bool{false, false}, []bool{w.Has(importJob), w.Has("Secret/" + binding)})
	w.change("suspended: false")
	w.wantServing("Provisioning", "Importing the data")
	w.finishImport()
}

func TestImportWaitsForItsSecret(t *testing.T) {
	w := empty(t)
	w.create("orders", "import: {secret: old, key: DATABASE_URL}")
	w.wantServing("WaitingForBinding", "waiting for the Secret old")
	w.Apply("---\n" + oldURL("first"))
	w.Settle()
	w.wantServing("WaitingForBinding", "needs the key DATABASE_URL")
	w.change("import: {key: uri}")
	w.wantReady()
}

func TestBackupGoesBeforeAnImport(t *testing.T) {
	const spec = "import: {secret: old}, " + recovers
	w, job := searching(t, spec)
	w.Freeze(importJob)
	w.Settle()
	w.wantServing("Provisioning", "Looking for an earlier backup")
	same(t, "the source", lastLife, w.startsFrom(job, lastLife))
	w.Settle()
	w.wantReady()
	w.wantBackedUp("Available", "")
	same(t, "mark and Job", []any{"skipped", false}, []any{w.importMark(), w.Has(importJob)})

	w, job = searching(t, spec)
	w.Apply("---\n" + oldURL("first"))
	w.startsFrom(job, "")
	w.Settle()
	w.wantReady()
	same(t, "mark with no backup", "done", w.importMark())
}
