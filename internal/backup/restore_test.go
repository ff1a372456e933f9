package backup_test

import (
	"strings"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"allotment.dev/allotment/fn/preview/previewtest"
	"allotment.dev/allotment/fn/untyped"
)

const (
	recovers = "backup: {" + toVault + ", recover: true}"
	lastLife = "team.shop.20260101T000000Z.app"

	// sealedByFormat1 is {"SECRET_KEY":"from-the-last-life"} under key. Backups that users hold have this format.
	sealedByFormat1 = "1:IfqSNDfwU5tMnFaDdww/xnBhiI4X1E4Zozu3Uq4NoK9hidcLUEw1LJcd+x8FrjSjhhWRvlBCxf3+VwLxRCM3dPtGsq3o"
)

func TestRecoverCreatesNothingUntilTheBucketHasAnswered(t *testing.T) {
	t.Parallel()
	for resource, text := range map[string]string{
		shop:            strings.Replace(app("shop", recovers), "spec: {", "spec: {preDeploy: {command: [migrate]}, processes: [{name: worker}], ", 1),
		"App/keys":      manifest("App", "keys", "image: 'shop:1', env: [{name: SECRET_KEY, generate: true}], "+recovers),
		"Bucket/photos": manifest("Bucket", "photos", recovers),
	} {
		w := empty(t)
		w.Apply(text)
		job := w.asked(resource, "find")
		w.answer(job, `{"fault": "unreachable"}`)
		w.want(resource, "Serving", "RestoreFailed", "The bucket does not answer")
		for _, kind := range []string{"PersistentVolumeClaim", "Deployment", "CronJob"} {
			same(t, resource+": "+kind, nil, w.Names(kind))
		}
		same(t, resource+": Secrets", []string{"vault-bucket"}, w.Names("Secret"))
		same(t, resource+": Jobs", 1, len(w.Names("Job")))

		w.answer(job, `{}`)
		w.want(resource, "Serving", "Available", "")
		w.want(resource, "BackedUp", "Available", "")
		same(t, resource+": restoredFrom", nil, w.field(resource, "status", "restoredFrom"))
	}
}

func TestRecoverBringsFilesAndValuesBackBeforeAnyPod(t *testing.T) {
	t.Parallel()
	w := empty(t)
	w.Apply(app("shop", recovers))
	w.Answer(w.asked(shop, "find"), found(lastLife, sealedByFormat1, true))
	job := w.asked(shop, "restore")
	w.answer(job, `{"fault": "full"}`)
	w.want(shop, "Serving", "RestoreFailed", "no room")
	w.wantNone(deployment, schedule, "Secret/"+credentials)
	same(t, "a half-filled claim is retained", "", w.Get(claim).GetLabels()["allotment.dev/retain"])

	w.answer(job, `{}`)
	w.want(shop, "Serving", "Available", "")
	w.want(shop, "BackedUp", "Available", "")
	same(t, "the value", "from-the-last-life", w.Secret(credentials)["SECRET_KEY"])
	same(t, "the claim is retained", "true", w.Get(claim).GetLabels()["allotment.dev/retain"])
	same(t, "restoredFrom", any(lastLife+" at 2026-02-01T03:00:00Z"), w.field(shop, "status", "restoredFrom"))
	same(t, "backups go to a new archive", true, w.archive() > lastLife)
	same(t, "Jobs", nil, w.Names("Job"))
}

func TestValuesComeBackFromWhatWasBackedUp(t *testing.T) {
	t.Parallel()
	first := backedUp(t)
	sealed, value := first.Secret(store)["sealed"], first.Secret(credentials)["SECRET_KEY"]
	text := manifest("App", "shop", "image: 'shop:1', env: [{name: SECRET_KEY, generate: true}, {name: NEW, generate: true}], "+recovers)

	w := empty(t)
	w.Apply(text)
	w.answer(w.asked(shop, "find"), found(lastLife, sealed, false))
	w.want(shop, "Serving", "Available", "")
	same(t, "the value", value, w.Secret(credentials)["SECRET_KEY"])
	same(t, "the length of a value that the backup lacks", 64, len(w.Secret(credentials)["NEW"]))

	w = empty(t)
	w.Apply(strings.Replace(vault, key, "x"+key, 1))
	w.Apply(text)
	w.answer(w.asked(shop, "find"), found(lastLife, sealed, false))
	w.want(shop, "Serving", "RestoreFailed", "sealed with another key")
	w.wantNone("Secret/"+credentials, deployment)
}

func TestRecoverLeavesExistingDataAlone(t *testing.T) {
	t.Parallel()
	w := backedUp(t)
	w.change("backup: {recover: true}")
	w.Step(shop)
	w.Delete(shop)
	w.Apply(app("shop", recovers))
	w.Step(shop)
	for _, job := range w.Names("Job") {
		same(t, job+" is a backup", true, strings.Contains(job, "-backup-"))
	}
	w.Settle()
	w.Delete(claim)
	w.Settle()
	w.want(shop, "Serving", "DataLost", "")
	w.wantNone(claim)
}

func TestARestoreInPlace(t *testing.T) {
	t.Parallel()
	w := backedUp(t)
	uid, value := w.Get(claim).GetUID(), w.Secret(credentials)["SECRET_KEY"]
	w.change("restore: {request: one, time: '2026-02-01T05:00:00+02:00'}")
	job := w.asked(shop, "find")
	w.answer(job, `{"fault": "no-snapshot"}`)
	w.want(shop, "Serving", "RestoreFailed", "no complete backup from that time")
	same(t, "pods while no backup is chosen", any(int64(1)), w.field(deployment, "spec", "replicas"))

	w.Freeze(deployment)
	w.answer(job, found(w.archive(), sealedByFormat1, true))
	same(t, "pods that are asked for", any(int64(0)), w.field(deployment, "spec", "replicas"))
	same(t, "the schedule is suspended", any(true), w.field(schedule, "spec", "suspend"))
	same(t, "Jobs while a pod still runs", 1, len(w.Names("Job")))

	w.Thaw(deployment)
	restore := w.asked(shop, "restore")
	w.change("restore: null")
	w.Settle()
	w.want(shop, "Serving", "RestoreFailed", "removed before the restore was complete")
	same(t, "pods on a half-restored disk", any(int64(0)), w.field(deployment, "spec", "replicas"))

	w.Thaw(job)
	w.Thaw(restore)
	w.change("restore: {request: one, time: '2026-02-01T03:00:00Z'}")
	w.Settle()
	w.want(shop, "Serving", "Available", "")
	same(t, "pods afterwards", any(int64(1)), w.field(deployment, "spec", "replicas"))
	same(t, "the claim", uid, w.Get(claim).GetUID())
	same(t, "the generated value", value, w.Secret(credentials)["SECRET_KEY"])

	for _, again := range []func(){
		func() {
			w.Delete(shop)
			w.Apply(app("shop", recovers+", restore: {request: one, time: '2026-02-01T03:00:00Z'}"))
		},
		func() {
			w.change("restore: null")
			w.Settle()
			w.change("restore: {request: one, time: '2026-02-01T03:00:00Z'}")
		},
	} {
		again()
		w.Step(shop)
		for _, job := range w.Names("Job") {
			same(t, job+" is a backup, and no second restore", true, strings.Contains(job, "-backup-"))
		}
		w.Settle()
	}
	w.change("restore: {time: '2026-02-02T03:00:00Z'}")
	w.Settle()
	w.want(shop, "Serving", "InvalidSpec", "give restore.request a new text")
}

func TestARestoreInPlaceWaitsForACronRun(t *testing.T) {
	t.Parallel()
	w := empty(t)
	w.Apply(manifest("App", "shop", "image: 'shop:1', type: Cron, schedule: '* * * * *', disk: {mountPath: /data, backup: {"+toVault+"}}"))
	w.Settle()
	w.SetStatus("CronJob/shop", "active: [{name: run}]")
	w.change("restore: {request: one}")
	w.Settle()
	w.want(shop, "Serving", "Provisioning", "Restoring")
	same(t, "runs are suspended", any(true), w.field("CronJob/shop", "spec", "suspend"))
	same(t, "Jobs", 1, len(w.Names("Job")))

	w.SetStatus("CronJob/shop", "{}")
	w.Settle()
	w.want(shop, "Serving", "Available", "")
	same(t, "runs are suspended afterwards", any(false), w.field("CronJob/shop", "spec", "suspend"))
}

func TestAnOldRequestDoesNotStandInTheWayOfARecovery(t *testing.T) {
	t.Parallel()
	for _, source := range []string{"", "bucket: vault, archive: " + lastLife + ", ", "from: other, "} {
		w := empty(t)
		w.Apply(app("shop", recovers+", restore: {"+source+"request: one, time: '2026-01-05T03:00:00Z'}"))
		w.answer(w.asked(shop, "find"), found(lastLife, sealedByFormat1, true))
		w.want(shop, "Serving", "Available", "")
		same(t, source+"restoredFrom", any(lastLife+" at 2026-02-01T03:00:00Z"), w.field(shop, "status", "restoredFrom"))
	}
}

func TestALostDiskIsNeverReplacedByAnEmptyOrAnOlderOne(t *testing.T) {
	t.Parallel()
	lose := func() world {
		w := backedUp(t)
		w.Delete(claim)
		w.Settle()
		w.want(shop, "Serving", "DataLost", "recover: true")
		w.want(shop, "BackedUp", "DataLost", w.archive())
		w.Delete(shop)
		return w
	}
	text := app("shop", "backup: {"+toVault+"}, restore: {request: one}")

	w := lose()
	from := w.archive()
	w.Apply(text)
	w.Settle()
	same(t, "restoredFrom", any(from+" at 2026-03-01T12:00:00Z"), w.field(shop, "status", "restoredFrom"))

	w = lose()
	w.Apply(`{apiVersion: v1, kind: PersistentVolumeClaim, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 10Gi}}},
		metadata: {name: shop.app-disk, labels: {allotment.dev/kind: App, allotment.dev/name: shop, allotment.dev/retain: "true"}}}`)
	w.Apply(text)
	w.Settle()
	w.want(shop, "Serving", "InvalidSpec", "made by hand")
	same(t, "Jobs", nil, w.Names("Job"))
}

func TestNoPodStartsUntilTheClaimIsSeenToBeWhole(t *testing.T) {
	t.Parallel()
	w := backedUp(t)
	w.change("restore: {request: one}")
	job := w.asked(shop, "restore")
	w.Patch(shop, "spec: {plan: huge}") // The claim is held, and keeps its mark.
	w.answer(job, `{}`)
	same(t, "pods", any(int64(0)), w.field(deployment, "spec", "replicas"))

	w.Patch(shop, "spec: {plan: small}")
	w.Step(shop)
	same(t, "pods in the reconcile that takes the mark off", any(int64(0)), w.field(deployment, "spec", "replicas"))
	w.Settle()
	w.want(shop, "Serving", "Available", "")
}

func TestAnAppKeepsRunningWhileItsRestoreWaitsForABackup(t *testing.T) {
	t.Parallel()
	w := backedUp(t)
	w.Load(`{apiVersion: v1, kind: Pod, status: {phase: Running},
		metadata: {name: nightly, labels: {allotment.dev/archive-of: shop.app, app.kubernetes.io/component: backup}}}`)
	w.change("restore: {request: one}")
	w.Settle()
	w.want(shop, "Serving", "Provisioning", "once no backup is running")
	same(t, "pods", any(int64(1)), w.field(deployment, "spec", "replicas"))
	same(t, "the schedule is suspended", any(true), w.field(schedule, "spec", "suspend"))

	w.Delete("Pod/nightly")
	w.Settle()
	w.want(shop, "Serving", "Available", "")
	same(t, "the schedule is suspended afterwards", any(false), w.field(schedule, "spec", "suspend"))
}

func TestABucketIsRestoredUnderAnotherName(t *testing.T) {
	t.Parallel()
	const copied = "Bucket/copy"
	w := empty(t)
	w.Apply(manifest("Bucket", "copy", "restore: {from: photos}"))
	w.Settle()
	w.want(copied, "Serving", "RestoreFailed", "there is no Bucket photos with backups")
	w.Delete(copied)

	w.Apply(manifest("Bucket", "photos", "backup: {"+toVault+"}"))
	w.Settle()
	w.Delete("Bucket/photos")
	w.Apply(manifest("Bucket", "copy", "restore: {from: photos}"))
	job := w.asked(copied, "restore")
	w.wantNone("Deployment/copy-bucket", "Secret/copy-bucket")
	env := map[string]string{}
	for _, v := range untyped.List(untyped.List(w.field(job, "spec", "template", "spec", "containers"))[0], "env") {
		env[untyped.Text(v, "name")] = untyped.Text(v, "value")
	}
	same(t, "the move", "buckets/photos buckets/copy", env["MOVE_FROM"]+" "+env["MOVE_TO"])
	w.answer(job, `{}`)
	w.want(copied, "Serving", "Available", "")

	w.Apply(manifest("Bucket", "photos", "restore: {from: copy}"))
	w.Settle()
	w.want("Bucket/photos", "Serving", "InvalidSpec", "already has data")
}

func TestWhatTheSchemaRefuses(t *testing.T) {
	t.Parallel()
	w := empty(t)
	for text, want := range map[string]string{
		manifest("Bucket", "vault", "backup: {"+toVault+"}"):                                         "cannot hold its own backups",
		manifest("Bucket", "b", "backup: {bucket: vault}"):                                           "keySecret",
		manifest("Bucket", "b", "restore: {from: b}"):                                                "from itself",
		manifest("Bucket", "b", "restore: {bucket: vault, archive: team.b.20260101T000000Z.bucket}"): "name the Secret with the key",
		manifest("Bucket", "b", "restore: {bucket: vault, keySecret: k, archive: "+lastLife+"}"):     "ends in .bucket",
		manifest("App", "a", "image: 'a:1', disk: {mountPath: /data}, backup: {"+toVault+"}"):        "move it to disk.backup",
		app("a", "backup: {"+toVault+"}, restore: {time: '2026-01-01T00:00:00Z'}"):                   "takes a request",
		app("a", "restore: {request: one}"):                                                          "without backup",
		app("a", "restore: {from: b, bucket: vault}"):                                                "give either from",
	} {
		if err := w.TryApply(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestNoReconcileOfARecoveryTakesMoreThanFourCalls(t *testing.T) {
	t.Parallel()
	w := world{previewtest.New(t), t}
	w.ApplyFile("../../examples/recover")
	calls := 0
	w.OnCall(func(*fnv1.RunFunctionRequest, *fnv1.RunFunctionResponse) { calls++ })
	resources := []string{"Database/orders", "Bucket/photos", shop}
	for round := range 15 {
		for _, resource := range resources {
			calls = 0
			if w.Step(resource); calls > 4 {
				t.Errorf("reconcile %d of %s took %d calls", round, resource, calls)
			}
		}
		w.Simulate()
	}
	for _, resource := range resources {
		w.want(resource, "BackedUp", "Available", "")
	}
}
