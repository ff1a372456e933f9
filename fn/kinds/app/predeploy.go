package app

import (
	"cmp"
	"fmt"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/kinds/workload"
)

// preDeploy lists the release's Jobs, and makes the release wait until its own has succeeded.
func (a *app) preDeploy(r *release, main *process) error {
	earlier := a.keepEarlierJobs(r)
	if a.spec.PreDeploy == nil || r.unbuilt != nil {
		return nil //nolint:nilerr // A build is a state to report, not a failure.
	}
	key := keyPreDeploy + r.hash
	job := a.Child(key)

	// Success is recorded twice over, so that it outlasts the Job and either the status or the Deployment. The release that is
	// serving has had its turn too, even if a later one has since run its own command and then failed to roll out.
	r.preDeployed = main.current().Annotation(annotationRelease) == r.hash || a.XR.Text("status", "preDeployed") == r.hash ||
		a.XR.Text("status", "release") == r.hash || workload.OutcomeOf(a.Request, job.Object) == workload.Succeeded
	if r.preDeployed && (!job.Exists() || job.Deleting()) {
		return nil
	}
	if !r.preDeployed && a.spec.Suspended && !isRunning(job) {
		r.wait = kind.Problemf(v1alpha1.ReasonSuspended, "The pre-deploy command runs when the App is resumed.")
		if !job.Condition(string(batchv1.JobFailed)).True() && !job.Condition(string(batchv1.JobComplete)).True() {
			return nil
		}
	}

	built, err := a.preDeployJob(r, main)
	if err != nil {
		return err
	}
	child := kind.Child{Key: key, Object: built, Held: kind.Hold{Always: true}}
	switch {
	case r.preDeployed:
		// The Job stays for its log, unable to run whatever its status says.
		child.Held.Except = []kind.Change{kind.Set(kind.Suspension, true, "spec", "suspend")}
	case r.wait != nil:
	case job.Exists():
		child.Pending = a.progress(r, job, main.advice())
		r.wait = child.Pending
		// A new plan, user or pull secret is not a new release, but it may be the fix. A Job cannot change, so it is made again.
		troubled := child.Pending.Reason != v1alpha1.ReasonRollingOut
		if troubled && job.Annotation(annotationTemplate) != built.Annotations[annotationTemplate] {
			r.wait, r.running = a.preDeployRunning(r), true
			return nil
		}
	default:
		// A Job's time runs while its pod waits for a Secret, so it is not made before they exist.
		child.Held.For = cmp.Or(a.backups.Wait(), earlier, r.next.missing)
		r.wait = cmp.Or(child.Held.For, a.preDeployRunning(r))
	}
	r.jobs = append(r.jobs, child)
	return nil //nolint:nilerr // The release's wait is a state to report, not a failure.
}

// keepEarlierJobs lets the command of a superseded release finish: a migration must be neither cut short nor overtaken. One
// that has failed stays for its log.
func (a *app) keepEarlierJobs(r *release) *kind.Problem {
	var wait *kind.Problem
	for _, key := range a.ChildKeys() {
		release, ok := strings.CutPrefix(key, keyPreDeploy)
		switch job := a.Child(key); {
		case !ok || release == r.hash:
		case isRunning(job):
			r.jobs = append(r.jobs, job.Kept(key))
			wait = kind.Problemf(v1alpha1.ReasonRollingOut,
				"Waiting for an earlier release's pre-deploy command to finish. To stop it: kubectl delete job -n %s %s", a.Namespace, job.Name())
		case job.Condition(string(batchv1.JobFailed)).True() && !job.Deleting() && r.past.keepsLogOf(release):
			r.jobs = append(r.jobs, job.Kept(key))
		}
	}
	return wait
}

func isRunning(job kind.Existing) bool {
	return job.Int("status", "active") > 0 && job.Int("status", "ready") > 0 && !job.Deleting()
}

func (a *app) progress(r *release, job kind.Existing, advice workload.Advice) *kind.Problem {
	if workload.OutcomeOf(a.Request, job.Object) == workload.Failed {
		return kind.Problemf(v1alpha1.ReasonPreDeployFailed,
			"The pre-deploy command %s, so the release is held back. Correct the spec, or delete the Job to run it again. "+
				"See: kubectl logs -n %s job/%s", workload.Failure(a.Request, job.Object), a.Namespace, job.Name())
	}
	r.running = true
	return cmp.Or(workload.Stuck(a.Request, job.Object, advice), a.preDeployRunning(r))
}

func (a *app) preDeployRunning(r *release) *kind.Problem {
	return kind.Problemf(v1alpha1.ReasonRollingOut,
		"Waiting for the pre-deploy command. See: kubectl logs -n %s job/%s", a.Namespace, a.jobName(r.hash))
}

// preDeployJob has no time to live, which would have it run again. Its pod has no disk, which the serving pod holds.
func (a *app) preDeployJob(r *release, main *process) (*batchv1.Job, error) {
	timeout, invalid := duration("spec.preDeploy.timeout", a.spec.PreDeploy.Timeout)
	if invalid != nil {
		return nil, invalid
	}
	pod := main.pod(r, componentPreDeploy)
	pod.Spec.Containers[0].Command = a.command(a.spec.PreDeploy.Command)
	pod.Spec.Containers[0].Args = nil
	template, err := hashJSON(pod)
	if err != nil {
		return nil, fmt.Errorf("cannot hash the pod template: %w", err)
	}
	return &batchv1.Job{
		TypeMeta:   typeMeta("batch/v1", "Job"),
		ObjectMeta: metav1.ObjectMeta{Name: a.jobName(r.hash), Annotations: r.env.marked(map[string]string{annotationTemplate: template})},
		Spec:       runOnce(pod, timeout),
	}, nil
}
