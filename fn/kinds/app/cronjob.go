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
	// runTimeout, unless the spec has another, ends a run that hangs, which would otherwise keep every later one from starting.
	runTimeout = 12 * time.Hour
	// lateSeconds is how late a run may start. Without it, resuming would start the last missed run at once.
	lateSeconds = 300
)

// checkSchedule uses the parser that Kubernetes does.
func checkSchedule(field, schedule string, now time.Time) *kind.Problem {
	// The zone is stated so that the answer does not depend on the machine.
	parsed, err := cron.ParseStandard("TZ=UTC " + schedule)
	if err != nil {
		return kind.FieldProblemf(v1alpha1.ReasonInvalidSpec, field, "%v. Write five fields, as in '0 3 * * *'.", err)
	}
	if parsed.Next(now).IsZero() {
		return kind.FieldProblemf(v1alpha1.ReasonInvalidSpec, field, "%q never comes. Choose a day that the month has.", schedule)
	}
	return nil
}

func (p *process) cronJobPod() object.Object {
	return p.cronJob.At("spec", "jobTemplate", "spec", "template")
}

// cronJobChild also reports whether a run is under way.
func (p rollout) cronJobChild(r *release) (kind.Child, bool, error) {
	component := p.component(componentCron)
	c := &batchv1.CronJob{
		TypeMeta:   typeMeta("batch/v1", "CronJob"),
		ObjectMeta: metav1.ObjectMeta{Name: p.name(), Annotations: r.annotations()},
		Spec: batchv1.CronJobSpec{
			Schedule:                p.spec.Schedule,
			TimeZone:                new(cmp.Or(p.spec.TimeZone, "UTC")),
			ConcurrencyPolicy:       batchv1.ForbidConcurrent,
			Suspend:                 new(p.isStopped(p.disk != nil)),
			StartingDeadlineSeconds: new(int64(lateSeconds)),
		},
	}
	pod := p.pod(r, component)
	p.allowStop(&pod.Spec, 0)
	p.mountDisk(&pod.Spec)
	r.next.stamp(&c.ObjectMeta, &pod, p.cronJob, p.cronJobPod())
	template, err := hashJSON(pod)
	if err != nil {
		return kind.Child{}, false, fmt.Errorf("cannot hash the pod template: %w", err)
	}
	p.markWriter(&pod)
	c.Spec.JobTemplate = batchv1.JobTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Labels: p.app.podLabels(component), Annotations: map[string]string{annotationTemplate: template}},
		Spec:       runOnce(pod, cmp.Or(p.timeout, runTimeout)),
	}

	runs := p.runs(template)
	if runs.obsolete {
		c.Spec.ConcurrencyPolicy = batchv1.ReplaceConcurrent
	}
	pending := cmp.Or(p.wait, r.next.missing, p.named(runs.problem))
	if p.app.spec.Suspended {
		pending = nil
		if runs.active {
			pending = kind.Problemf(v1alpha1.ReasonRollingOut,
				"Waiting for the last run to finish. To stop it: kubectl delete job -n %s -l %s=%s,%s=%s",
				p.app.Namespace, v1alpha1.LabelName, p.app.Name, labelComponent, component)
		}
	}
	return kind.Child{Key: p.key(keyCronJob), Object: c, Pending: pending, Held: kind.Hold{Except: p.heldCronJob(r)}}, runs.active, nil
}

func (p *process) heldCronJob(r *release) []kind.Change {
	return append(r.lastValues(p).changes(p.cronJob, "spec", "jobTemplate", "spec", "template"),
		kind.Set(kind.Suspension, p.isStopped(hasDisk(p.cronJobPod())), "spec", "suspend"))
}

// runs is how a cron job's latest runs have gone.
type runs struct {
	active bool

	// obsolete says that the active run cannot start, and that the spec has changed since. The next one should take its place.
	obsolete bool

	// problem is about the runs of the spec as it now stands.
	problem *kind.Problem
}

// runs looks at pods only when a Job is not running. The CronJob's status cannot tell how the latest run went: one that had to wait
// for the run before has a lastScheduleTime that is earlier than that run's lastSuccessfulTime.
func (p *process) runs(template string) runs {
	var out runs
	for range p.cronJob.Items("status", "active") {
		out.active = true
	}

	jobs := slices.Clone(p.app.List("batch/v1", "Job", p.app.selector(p.component(componentCron))))
	slices.SortStableFunc(jobs, func(a, b object.Object) int {
		return strings.Compare(b.Text("metadata", "creationTimestamp"), a.Text("metadata", "creationTimestamp"))
	})
	for _, job := range jobs {
		current := job.Annotation(annotationTemplate) == template
		switch failed := job.Condition(string(batchv1.JobFailed)).True(); {
		case failed && current && !p.hasSucceededSince(job):
			out.problem = kind.Problemf(v1alpha1.ReasonRunFailed,
				"The last run %s. This clears when a run succeeds or the App is corrected. See: kubectl logs -n %s job/%s",
				workload.Failure(p.app.Request, job), p.app.Namespace, job.Name())
			return out
		case failed, job.Condition(string(batchv1.JobComplete)).True():
			return out
		case job.Int("status", "ready") > 0:
			continue
		}
		if stuck := workload.Stuck(p.app.Request, job, p.advice()); stuck != nil {
			if out.obsolete = !current; current {
				out.problem = stuck
			}
			return out
		}
	}
	return out
}

// hasSucceededSince reports whether a run succeeded after a Job had failed. That run's own Job may have been cleaned up.
func (p *process) hasSucceededSince(job object.Object) bool {
	for condition := range job.Items("status", "conditions") {
		if at := condition.Text("lastTransitionTime"); condition.Text("type") == string(batchv1.JobFailed) && at != "" {
			return at < p.cronJob.Text("status", "lastSuccessfulTime")
		}
	}
	return false
}
