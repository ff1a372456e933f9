package app

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/robfig/cron/v3"
	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/kinds/workload"
	"allotment.dev/allotment/fn/object"
)

const (
	// runTimeout ends a run that hangs, which would otherwise keep every later one from starting.
	runTimeout = 12 * time.Hour
	// lateSeconds is how late a run may start. Without it, resuming would start the last missed run at once.
	lateSeconds = 300
)

// checkSchedule uses the parser that Kubernetes does.
func checkSchedule(schedule string, now time.Time) *kind.Problem {
	// The zone is stated so that the answer does not depend on the machine.
	parsed, err := cron.ParseStandard("TZ=UTC " + schedule)
	if err != nil {
		return kind.FieldProblemf(v1alpha1.ReasonInvalidSpec, "spec.schedule", "%v. Write five fields, as in '0 3 * * *'.", err)
	}
	if parsed.Next(now).IsZero() {
		return kind.FieldProblemf(v1alpha1.ReasonInvalidSpec, "spec.schedule", "%q never comes. Choose a day that the month has.", schedule)
	}
	return nil
}

func (a *app) cronJobPod() object.Object {
	return a.cronJob.At("spec", "jobTemplate", "spec", "template")
}

func (a *app) cronJobChild(r *release) (kind.Child, error) {
	c := &batchv1.CronJob{
		TypeMeta:   typeMeta("batch/v1", "CronJob"),
		ObjectMeta: metav1.ObjectMeta{Name: a.Name, Annotations: map[string]string{annotationRelease: r.hash}},
		Spec: batchv1.CronJobSpec{
			Schedule:                a.spec.Schedule,
			TimeZone:                new(cmp.Or(a.spec.TimeZone, "UTC")),
			ConcurrencyPolicy:       batchv1.ForbidConcurrent,
			Suspend:                 &a.spec.Suspended,
			StartingDeadlineSeconds: new(int64(lateSeconds)),
		},
	}
	pod := a.pod(r.env, componentCron)
	a.mountDisk(&pod.Spec)
	r.next.stamp(&c.ObjectMeta, &pod, a.cronJob, a.cronJobPod())
	template, err := hashJSON(pod)
	if err != nil {
		return kind.Child{}, fmt.Errorf("cannot hash the pod template: %w", err)
	}
	a.markWriter(&pod)
	c.Spec.JobTemplate = batchv1.JobTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Labels: a.podLabels(componentCron), Annotations: map[string]string{annotationTemplate: template}},
		Spec:       runOnce(pod, runTimeout),
	}

	runs := a.runs(template)
	if runs.obsolete {
		c.Spec.ConcurrencyPolicy = batchv1.ReplaceConcurrent
	}
	r.running = r.running || runs.active
	pending := cmp.Or(r.wait, r.next.missing, runs.problem)
	if a.spec.Suspended {
		pending = nil
		if runs.active {
			pending = kind.Problemf(v1alpha1.ReasonRollingOut,
				"Waiting for the last run to finish. To stop it: kubectl delete job -n %s -l %s=%s,%s=%s",
				a.Namespace, v1alpha1.LabelName, a.Name, labelComponent, componentCron)
		}
	}
	return kind.Child{Key: keyCronJob, Object: c, Pending: pending, Held: kind.Hold{Except: a.heldCronJob(r)}}, nil
}

func (a *app) heldCronJob(r *release) []kind.Change {
	return append(r.last.changes(a.cronJob, "spec", "jobTemplate", "spec", "template"),
		kind.Set(kind.Suspension, a.spec.Suspended, "spec", "suspend"))
}

// runs is how a Cron App's latest runs have gone.
type runs struct {
	active bool

	// obsolete says that the active run cannot start, and that the spec has changed since. The next one should take its place.
	obsolete bool

	// problem is about the runs of the spec as it now stands.
	problem *kind.Problem
}

// runs looks at pods only when a Job is not running. The CronJob's status cannot tell how the latest run went: one that had to wait
// for the run before has a lastScheduleTime that is earlier than that run's lastSuccessfulTime.
func (a *app) runs(template string) runs {
	var out runs
	for range a.cronJob.Items("status", "active") {
		out.active = true
	}

	jobs := slices.Clone(a.List("batch/v1", "Job", a.selector(componentCron)))
	slices.SortStableFunc(jobs, func(a, b object.Object) int {
		return strings.Compare(b.Text("metadata", "creationTimestamp"), a.Text("metadata", "creationTimestamp"))
	})
	for _, job := range jobs {
		current := job.Annotation(annotationTemplate) == template
		switch failed := job.Condition(string(batchv1.JobFailed)).True(); {
		case failed && current && !a.hasSucceededSince(job):
			out.problem = kind.Problemf(v1alpha1.ReasonRunFailed,
				"The last run %s. This clears when a run succeeds or the App is corrected. See: kubectl logs -n %s job/%s",
				workload.Failure(a.Request, job), a.Namespace, job.Name())
			return out
		case failed, job.Condition(string(batchv1.JobComplete)).True():
			return out
		case job.Int("status", "ready") > 0:
			continue
		}
		if stuck := workload.Stuck(a.Request, job, advice); stuck != nil {
			if out.obsolete = !current; current {
				out.problem = stuck
			}
			return out
		}
	}
	return out
}

// hasSucceededSince reports whether a run succeeded after a Job had failed. That run's own Job may have been cleaned up.
func (a *app) hasSucceededSince(job object.Object) bool {
	for condition := range job.Items("status", "conditions") {
		if at := condition.Text("lastTransitionTime"); condition.Text("type") == string(batchv1.JobFailed) && at != "" {
			return at < a.cronJob.Text("status", "lastSuccessfulTime")
		}
	}
	return false
}
