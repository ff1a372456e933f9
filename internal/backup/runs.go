package backup

import (
	"cmp"
	"slices"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/kinds/workload"
	"allotment.dev/allotment/fn/object"
	"allotment.dev/allotment/internal/archive"
)

const keySchedule = "backup-schedule"

// On the pod of a backup outside the schedule, these say which generated values and which request it is for.
const (
	annotationValues  = v1alpha1.Group + "/backup-values"
	annotationRequest = v1alpha1.Group + "/backup-request"
)

const (
	// runTimeout ends a backup that hangs, which would otherwise keep every later one from starting. The next one sends only the rest.
	runTimeout = 12 * time.Hour

	// The pause after a backup has failed grows with the time since one succeeded, within these bounds.
	minRetryDelay = time.Minute
	maxRetryDelay = 15 * time.Minute

	maxCronJobName = 52
)

// backups is the schedule, and a Job for a backup that is needed now. A CronJob keeps the schedule, so that backups go on while the
// resource is held or Crossplane is down.
type backups struct {
	*Work

	schedule archive.Schedule
	bucket   object.Object
	// values identifies the generated values that there are now.
	values string
	status *v1alpha1.FileBackupStatus
	// moving says that the status is about an archive which the spec no longer leads to.
	moving bool

	// wait says why no backup can be taken, and stuck why the pod of one does not start.
	wait, stuck, refusal *kind.Problem

	children []kind.Child
	recheck  time.Duration
}

func (w *Work) backups() *backups {
	b := &backups{Work: w}
	if w.Backup == nil {
		return b
	}
	var reported v1alpha1.FileBackupStatus
	_ = w.XR.At("status", "backup").Into(&reported) // A status that cannot be read costs one more backup.
	pods, last := w.Pods(), storeIn(w.observedStore())
	b.bucket = archive.BucketOf(w.Request, w.Backup.Bucket)
	b.schedule, b.refusal = archive.ParseSchedule(w.Field+".backup.schedule", w.Backup.Schedule, w.Now)
	next, wait := w.nextStore(last, b.bucket)
	b.wait, b.moving = cmp.Or(wait, w.restore.wait), next.archive != "" && next.archive != last.archive

	name := last.archive
	if name == "" {
		// An archive that started before a recovery had ended would be the newest, with nothing in it.
		b.children = []kind.Child{w.storeChild(last, next, b.wait), b.scheduleChild(cmp.Or(b.wait, starting()))}
		b.wait = cmp.Or(b.wait, starting())
		return b
	}
	b.values = valuesID(last.data[dataSealed])
	if reported.Archive != name {
		reported = v1alpha1.FileBackupStatus{Archive: name}
	}
	b.status = new(observe(reported, pods))
	b.children = []kind.Child{w.storeChild(last, next, b.wait), b.scheduleChild(nil)}
	if !last.equal(next) || !b.hasVolume() || w.restore.isNext {
		b.wait = cmp.Or(b.wait, starting())
	}

	// A finished Job stays until the stored status has its answer.
	if b.wait == nil && (b.isDue(reported) || b.isDue(*b.status)) {
		b.takeOne()
	}
	if !w.Suspended {
		b.recheck = b.schedule.Deadline(timeOf(b.status.LastSuccess)).Sub(w.Now)
	}
	if b.isDue(*b.status) {
		b.recheck = workload.Recheck
	}
	return b
}

func starting() *kind.Problem {
	return kind.Problemf(v1alpha1.ReasonProvisioning, "Waiting for backups to start.")
}

func valuesID(sealed string) string {
	if sealed == "" {
		return ""
	}
	return archive.Digest(sealed)
}

// hasVolume leaves it to the resource's own pod to choose where a new volume is made, if there is to be such a pod.
func (b *backups) hasVolume() bool {
	return b.Volume == nil || b.claim.Text("status", "phase") == string(corev1.ClaimBound) || b.claim.Exists() && b.Volume.Idle
}

// observe adds to a status what the pods of backups have said. The status is all that remembers it once they are gone.
func observe(status v1alpha1.FileBackupStatus, pods []object.Object) v1alpha1.FileBackupStatus {
	pods = slices.SortedStableFunc(slices.Values(pods), func(a, b object.Object) int { return strings.Compare(endOf(a), endOf(b)) })
	for _, pod := range pods {
		answer, given := archive.AnswerOf(pod)
		switch {
		case pod.Label(archive.LabelComponent) != string(archive.StepBackup):
		case given && answer.Fault == "" && answer.Archive == status.Archive:
			if answer.Time >= status.LastSuccess {
				status.LastSuccess, status.EarliestRestore = answer.Time, answer.Earliest
			}
			if endOf(pod) >= status.LastFailure {
				status.LastFailure, status.Failure = "", ""
			}
			if pod.At("metadata", "annotations", annotationValues).Exists() && !pod.Deleting() {
				status.Values, status.Request = pod.Annotation(annotationValues), pod.Annotation(annotationRequest)
			}
		case pod.Text("status", "phase") != string(corev1.PodFailed), pod.Deleting():
		case timeOf(pod.Text("status", "startTime")).Before(startOf(status.Archive)):
		case pod.Text("status", "startTime") > status.LastSuccess && endOf(pod) >= status.LastFailure:
			status.LastFailure, status.Failure = endOf(pod), cmp.Or(answer.Fault, archive.FaultUnknown)
		}
	}
	return status
}

// endOf returns when a pod's container ended, or else when the pod started. Such times are in UTC, and compare as text.
func endOf(pod object.Object) string {
	for container := range pod.Items("status", "containerStatuses") {
		if end := container.Text("state", "terminated", "finishedAt"); end != "" {
			return end
		}
	}
	return pod.Text("status", "startTime")
}

// isDue reports whether a backup has to be taken without waiting for the schedule. A suspended resource gets one only on request.
func (b *backups) isDue(s v1alpha1.FileBackupStatus) bool {
	requested := b.Backup.Request != "" && b.Backup.Request != s.Request
	return requested || !b.Suspended && (s.LastSuccess == "" || s.Values != b.values || s.Failure != "" || b.isOverdue(s))
}

func (b *backups) isOverdue(s v1alpha1.FileBackupStatus) bool {
	return !b.Now.Before(b.schedule.Deadline(timeOf(s.LastSuccess)))
}

// takeOne adds the Job of a backup outside the schedule. Leaving out one that has ended has it made again.
func (b *backups) takeOne() {
	spec := b.jobSpec()
	spec.Template.Annotations = map[string]string{annotationValues: b.values, annotationRequest: b.Backup.Request}
	child := b.Job(archive.StepBackup, spec, b.status.Archive)
	job := b.Child(child.Key)
	for _, end := range []batchv1.JobConditionType{batchv1.JobComplete, batchv1.JobFailed} {
		if job.Condition(string(end)).True() {
			if b.Now.Sub(endedAt(job.Object, end)) < b.retryDelay() && !job.Deleting() {
				b.children = append(b.children, child)
			}
			return
		}
	}
	if job.Exists() {
		b.stuck = workload.Stuck(b.Request, job.Object, workload.Advice{})
	} else if b.status.LastSuccess != "" && b.status.Failure == "" && b.status.Values == b.values && b.status.Request == b.Backup.Request && b.scheduledOneRuns() {
		return // It is late, and would be no sooner for a second one beside it.
	}
	b.children = append(b.children, child)
}

func (b *backups) retryDelay() time.Duration {
	since := cmp.Or(timeOf(b.status.LastSuccess), startOf(b.status.Archive))
	return min(max(b.Now.Sub(since)/4, minRetryDelay), maxRetryDelay)
}

func (b *backups) scheduledOneRuns() bool {
	return slices.ContainsFunc(b.Pods(), func(pod object.Object) bool {
		return pod.Label(archive.LabelComponent) == string(archive.StepBackup) && pod.Text("status", "phase") == string(corev1.PodRunning)
	})
}

func endedAt(job object.Object, end batchv1.JobConditionType) time.Time {
	for condition := range job.Items("status", "conditions") {
		if condition.Text("type") == string(end) {
			return timeOf(condition.Text("lastTransitionTime"))
		}
	}
	return time.Time{}
}

// jobSpec never starts a container again. A pod that lingered would keep the volume on its node, and the writer from leaving it.
func (b *backups) jobSpec() batchv1.JobSpec {
	return batchv1.JobSpec{BackoffLimit: new(int32(0)), ActiveDeadlineSeconds: new(int64(runTimeout.Seconds())), Template: b.backupPod()}
}

func (b *backups) scheduleChild(wait *kind.Problem) kind.Child {
	name, paused := b.storeName(), b.Suspended || b.restore.wait != nil || b.restore.isNext
	schedule := &batchv1.CronJob{
		TypeMeta:   metav1.TypeMeta{APIVersion: "batch/v1", Kind: "CronJob"},
		ObjectMeta: metav1.ObjectMeta{Name: name[:min(len(name), maxCronJobName)]},
		Spec: batchv1.CronJobSpec{
			Schedule: strings.Join(strings.Fields(b.Backup.Schedule), " "), TimeZone: new("UTC"), Suspend: &paused,
			ConcurrencyPolicy: batchv1.ForbidConcurrent, StartingDeadlineSeconds: new(int64(300)),
			SuccessfulJobsHistoryLimit: new(int32(1)), FailedJobsHistoryLimit: new(int32(1)),
			JobTemplate: batchv1.JobTemplateSpec{Spec: b.jobSpec()},
		},
	}
	return kind.Child{Key: keySchedule, Object: schedule, Held: kind.Hold{For: wait, Except: []kind.Change{kind.Set(kind.Suspension, paused, "spec", "suspend")}}}
}
