package app_test

import (
	"encoding/json"
	"fmt"
	"testing"

	batchv1 "k8s.io/api/batch/v1"

	"allotment.dev/allotment/fn/preview/previewtest"
)

const (
	nightly = "type: Cron, schedule: '0 3 * * *'"
	cronJob = "CronJob/shop"

	completeJob = "{succeeded: 1, conditions: [{type: Complete, status: 'True'}]}"
)

func cronSpec(w *previewtest.World) batchv1.CronJobSpec {
	return previewtest.As[batchv1.CronJob](w, cronJob).Spec
}

// run makes the Job that the CronJob would on a day, with a pod in a state.
func run(t *testing.T, w *previewtest.World, day int, jobStatus, podState string) {
	t.Helper()
	template := cronSpec(w).JobTemplate
	template.Name = fmt.Sprintf("shop-%d", day)
	template.CreationTimestamp.Time = previewtest.Epoch.AddDate(0, 0, day)
	meta, err := json.Marshal(template.ObjectMeta)
	if err != nil {
		t.Fatal(err)
	}
	w.Load(fmt.Sprintf(`{apiVersion: batch/v1, kind: Job, metadata: %s, status: %s}`, meta, jobStatus))
	w.Load(jobPod("Job/"+template.Name, podState))
}

func TestFailedRunShowsUntilOneSucceeds(t *testing.T) {
	w := running(t, nightly)
	run(t, w, 1, failedJob, "{terminated: {exitCode: 2}}")
	w.SetStatus(cronJob, "{lastScheduleTime: '2026-01-02T03:00:00Z'}")
	w.Settle()
	wantReason(t, w, "RunFailed", "exit code 2", "job/shop-1")

	run(t, w, 2, completeJob, "{terminated: {exitCode: 0}}")
	w.SetStatus(cronJob, "{lastScheduleTime: '2026-01-03T03:00:00Z', lastSuccessfulTime: '2026-01-03T03:00:10Z'}")
	w.Settle()
	wantReason(t, w, "Available")
}

func TestADelayedRunThatFailsAfterASuccessShows(t *testing.T) {
	w := running(t, nightly)
	run(t, w, 1, completeJob, "{terminated: {exitCode: 0}}")
	// The second run was due at 03:00, and started when the first had finished.
	run(t, w, 2, failedJob, "{terminated: {exitCode: 2}}")
	w.SetStatus(cronJob, "{lastScheduleTime: '2026-01-03T03:00:00Z', lastSuccessfulTime: '2026-01-03T03:02:00Z'}")
	w.Settle()
	wantReason(t, w, "RunFailed", "job/shop-2")
}

func TestAFailedRunDoesNotOutlastASuccessWhoseJobIsGone(t *testing.T) {
	for succeeded, reason := range map[string]string{"2026-01-02T02:00:00Z": "RunFailed", "2026-01-03T03:02:00Z": "Available"} {
		w := running(t, nightly)
		run(t, w, 1, "{conditions: [{type: Failed, status: 'True', lastTransitionTime: '2026-01-02T03:05:00Z'}]}", "{terminated: {exitCode: 2}}")
		w.SetStatus(cronJob, "{lastSuccessfulTime: '"+succeeded+"'}")
		w.Settle()
		equal(t, "the reason after a success at "+succeeded, reason, w.Reason(shop))
	}
}

func TestStuckRunGivesWayOnceTheSpecIsCorrected(t *testing.T) {
	w := running(t, nightly)
	run(t, w, 1, "{active: 1}", "{waiting: {reason: ImagePullBackOff}}")
	w.SetStatus(cronJob, "{active: [{name: shop-1}]}")
	w.Settle()
	wantReason(t, w, "ImagePullFailed")
	equal(t, "concurrency", batchv1.ForbidConcurrent, cronSpec(w).ConcurrencyPolicy)

	change(w, "image: 'shop:2'")
	wantReason(t, w, "Available")
	equal(t, "concurrency while the stuck run is there", batchv1.ReplaceConcurrent, cronSpec(w).ConcurrencyPolicy)

	run(t, w, 2, "{active: 1, ready: 1}", "{running: {}}")
	w.Delete("Job/shop-1")
	w.Settle()
	equal(t, "concurrency", batchv1.ForbidConcurrent, cronSpec(w).ConcurrencyPolicy)
}

func TestSuspendingACronAppPassesAHold(t *testing.T) {
	w := running(t, nightly)
	w.Apply(settings(freeze))
	change(w, "suspended: true, schedule: '0 4 * * *'")
	equal(t, "suspend", true, *cronSpec(w).Suspend)
	equal(t, "schedule", "0 3 * * *", cronSpec(w).Schedule)
}

func TestSchedulesThatOnlyTheParserRefuses(t *testing.T) {
	for _, schedule := range []string{"0 3 30 2 *", "0 3 * * fri-mon"} {
		w := world(t, "type: Cron, schedule: '"+schedule+"'")
		w.Settle()
		wantReason(t, w, "InvalidSpec", "spec.schedule")
	}
}
