package backup_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"allotment.dev/allotment/fn/preview/previewtest"
	"allotment.dev/allotment/fn/untyped"
)

func TestTurningBackupsOnRestartsNothingAndComesToRest(t *testing.T) {
	t.Parallel()
	w := empty(t)
	w.Apply(app("shop", "size: 1Gi"))
	w.Settle()
	pod, history := w.field(deployment, "spec", "template"), w.field("ConfigMap/shop.app-releases", "data")
	same(t, "BackedUp without backups", "", w.Condition(shop, "BackedUp").Reason)

	w.change("backup: {" + toVault + "}")
	w.Settle()
	w.want(shop, "BackedUp", "Available", "")
	same(t, "the archive", any("team.shop.20260301T120000Z.app"), w.field(shop, "status", "backup", "archive"))
	same(t, "the pods", pod, w.field(deployment, "spec", "template"))
	same(t, "the history", history, w.field("ConfigMap/shop.app-releases", "data"))
	same(t, "Jobs", nil, w.Names("Job"))
	writes := w.Writes()
	w.Advance(time.Hour)
	w.Settle()
	same(t, "writes at rest", writes, w.Writes())

	w.change("backup: null")
	w.Settle()
	w.want(shop, "BackedUp", "BackupNotConfigured", "")
	w.wantNone(schedule, "Secret/"+store)
}

func TestWhatCallsForABackupNow(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct {
		do     func(w world)
		reason string
	}{
		"a request": {func(w world) { w.change("backup: {request: now}") }, "Available"},
		"a request while suspended": {
			func(w world) { w.Patch(shop, "spec: {suspended: true, disk: {backup: {request: now}}}") }, "Suspended",
		},
		"a new generated value": {
			func(w world) {
				w.Patch(shop, "spec: {env: [{name: SECRET_KEY, generate: true}, {name: SALT, generate: true}]}")
			}, "BackupPending",
		},
		"a missed run": {func(w world) { w.Advance(22 * time.Hour) }, "BackupOverdue"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := backedUp(t)
			w.Advance(time.Minute)
			tc.do(w)
			job := w.asked(shop, "backup")
			w.want(shop, "BackedUp", tc.reason, "")
			same(t, "the request before the backup is complete", nil, w.field(shop, "status", "backup", "request"))

			w.Thaw(job)
			w.Settle()
			same(t, "the request", w.field(shop, "spec", "disk", "backup", "request"), w.field(shop, "status", "backup", "request"))
			same(t, "the last backup", any(w.Now().Format(time.RFC3339)), w.field(shop, "status", "backup", "lastSuccess"))
			same(t, "Jobs", nil, w.Names("Job"))
		})
	}
}

func TestAFailedBackupIsShownUntilOneSucceeds(t *testing.T) {
	t.Parallel()
	w := backedUp(t)
	w.Advance(time.Minute)
	w.change("backup: {request: now}")
	job := w.asked(shop, "backup")
	w.Answer(job, `{"fault": "denied"}`)
	pod := "Pod/" + strings.TrimPrefix(job, "Job/") + "-preview"
	w.Patch(pod, "status: {phase: Failed}")
	w.SetStatus(job, fmt.Sprintf("conditions: [{type: Failed, status: 'True', lastTransitionTime: %q}]", w.Now().Format(time.RFC3339)))
	w.Settle()
	w.want(shop, "BackedUp", "BackupFailing", "refuses the access keys")
	w.want(shop, "Serving", "Available", "")

	w.Advance(2 * time.Minute)
	w.Settle()
	w.wantNone(pod)
	w.want(shop, "BackedUp", "BackupFailing", "refuses the access keys")
	w.Thaw(job)
	w.Settle()
	w.want(shop, "BackedUp", "Available", "")
}

func TestWhatStartsANewArchive(t *testing.T) {
	t.Parallel()
	again := func(backup string) func(world) {
		return func(w world) {
			w.Delete(shop)
			w.Apply(app("shop", "backup: {"+toVault+backup+"}"))
		}
	}
	binding := func(from, to string) func(world) {
		return func(w world) { w.Apply(strings.Replace(vault, from, to, 1)) }
	}
	for name, tc := range map[string]struct {
		do    func(world)
		isNew bool
	}{
		"new access keys":                      {binding("some-key", "other-key"), false},
		"a newline after the key":              {binding("key: "+key, `key: "`+key+`\r\n"`), false},
		"a shorter retention":                  {func(w world) { w.change("backup: {retentionDays: 1}") }, false},
		"an undelete":                          {again(""), false},
		"an undelete with a shorter retention": {again(", retentionDays: 1"), true},
		"the same, but with a wait at first": {func(w world) {
			w.Delete("Secret/vault-bucket")
			again(", retentionDays: 1")(w)
			w.Settle()
			w.Apply(vault)
		}, true},
		"another bucket": {binding("bucket: vault", "bucket: other"), true},
		"another key":    {binding("key: "+key, "key: x"+key), true},
		"an empty disk in place of the old": {func(w world) {
			again("")(w)
			w.Delete(claim)
		}, true},
		"a copy of the namespace": {func(w world) {
			w.Patch("Secret/"+store, "metadata: {annotations: {allotment.dev/archive-namespace-uid: other}}")
		}, true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := backedUp(t)
			before := w.archive()
			tc.do(w)
			w.Settle()
			w.want(shop, "BackedUp", "Available", "")
			same(t, "the archive is new", tc.isNew, w.archive() > before)
			same(t, "the archive in the status", any(w.archive()), w.field(shop, "status", "backup", "archive"))
		})
	}
}

func TestAHeldAppKeepsItsScheduleAndLeavesItsOriginalsArchive(t *testing.T) {
	t.Parallel()
	w := backedUp(t)
	before := w.archive()
	w.Patch(shop, "spec: {plan: huge}")
	w.Apply(strings.Replace(vault, "some-key", "other-key", 1))
	w.Settle()
	w.want(shop, "Serving", "InvalidSpec", "")
	same(t, "the schedule is suspended", any(false), w.field(schedule, "spec", "suspend"))
	same(t, "the access key", "other-key", w.Secret(store)["secret-access-key"])

	w.Patch("Secret/"+store, "metadata: {annotations: {allotment.dev/archive-namespace-uid: other}}")
	w.Settle()
	same(t, "the copy has an archive of its own", true, w.archive() > before)
}

func TestBackupsUnderAReplacedKeyDoNotCount(t *testing.T) {
	t.Parallel()
	w := backedUp(t)
	w.Patch(shop, "spec: {plan: huge}")
	w.Apply(strings.Replace(vault, key, "x"+key, 1))
	w.Settle()
	w.want(shop, "BackedUp", "BackupPending", "have yet to move")
}

func TestABadKeyIsNamed(t *testing.T) {
	t.Parallel()
	w := empty(t)
	w.Apply(strings.Replace(vault, key, "hunter2", 1))
	w.Apply(app("shop", "backup: {"+toVault+"}"))
	w.Settle()
	w.want(shop, "BackedUp", "WaitingForBinding", "32 or more")
	w.wantNone(schedule)
}

func TestValuesThatCouldNotComeBackAreRefused(t *testing.T) {
	t.Parallel()
	for count, reason := range map[int]string{50: "Available", 90: "InvalidSpec"} {
		var env []string
		for i := range count {
			env = append(env, fmt.Sprintf("{name: SOME_GENERATED_SECRET_%d, generate: true}", i))
		}
		w := empty(t)
		w.Apply(manifest("App", "shop", "image: 'shop:1', env: ["+strings.Join(env, ",")+"], backup: {"+toVault+"}"))
		w.Settle()
		w.want(shop, "Serving", reason, "")
		w.want(shop, "BackedUp", reason, "")
	}
}

func TestABackupsPodJoinsTheWriterAndNoService(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("x", 40)
	w := backedUp(t)
	w.Apply(manifest("Bucket", long, "backup: {"+toVault+"}"))
	w.Settle()
	for cronJob, server := range map[string]string{schedule: "shop", "CronJob/" + long + ".bucket-back": long + "-bucket"} {
		pod := previewtest.As[batchv1.CronJob](w.World, cronJob).Spec.JobTemplate.Spec.Template
		set := func(name string, path ...string) labels.Set {
			found := labels.Set{}
			for key, value := range untyped.Map(w.Get(name).Object, path...) {
				found[key] = untyped.Text(value)
			}
			return found
		}
		same(t, "the Service selects it", false, set("Service/"+server, "spec", "selector").AsSelector().Matches(labels.Set(pod.Labels)))
		beside, err := metav1.LabelSelectorAsSelector(pod.Spec.Affinity.PodAffinity.RequiredDuringSchedulingIgnoredDuringExecution[0].LabelSelector)
		if err != nil {
			t.Fatal(err)
		}
		same(t, "it joins the writer", true, beside.Matches(set("Deployment/"+server, "spec", "template", "metadata", "labels")))
		same(t, "it can run with no writer", true, beside.Matches(labels.Set(pod.Labels)))
	}
}
