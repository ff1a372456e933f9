package archive

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"math"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/kinds/workload"
)

// Digest returns a short name for values, of 24 bits.
func Digest(values ...any) string {
	hash := sha256.New()
	_ = json.NewEncoder(hash).Encode(values) // API types and strings always encode.
	return hex.EncodeToString(hash.Sum(nil)[:3])
}

// Job returns a Job as a child. A Job cannot change, so another pod, or another cause, is another child that takes its place.
func (r Runner) Job(step Step, spec batchv1.JobSpec, cause ...any) kind.Child {
	id := string(step) + "-" + Digest(spec, cause)
	return kind.Child{Key: "archive-" + id, Held: kind.Hold{Always: true}, Object: &batchv1.Job{
		TypeMeta: metav1.TypeMeta{APIVersion: "batch/v1", Kind: "Job"}, ObjectMeta: metav1.ObjectMeta{Name: r.Stem() + "-" + id}, Spec: spec,
	}}
}

// Question is work for a pod, without which a resource cannot start.
type Question struct {
	Step Step
	Pod  corev1.PodTemplateSpec

	// About is whatever the answer depends on and the pod's spec does not show.
	About any

	// Field is the field of the spec that asks. Doing describes the work under way, and Cannot starts the message of a failure.
	Field, Doing, Cannot string
}

// Reply is how far a Question has come.
type Reply struct {
	Answer

	// Wait says why there is no Answer yet.
	Wait *kind.Problem

	// Children must stay for as long as the Answer is needed. Without them the question is asked again.
	Children []kind.Child
}

// Ask runs a pod until it has answered. The kubelet starts a container that fails again, with pauses of up to five minutes and with
// the Secrets as they are by then. So a bucket that comes back, or a corrected key, needs no further step.
func (r Runner) Ask(q Question) Reply {
	q.Pod.Spec.RestartPolicy = corev1.RestartPolicyOnFailure
	child := r.Job(q.Step, batchv1.JobSpec{BackoffLimit: new(int32(math.MaxInt32)), Template: q.Pod}, q.About)
	job := r.Child(child.Key)
	reply := Reply{Children: []kind.Child{child}, Wait: kind.Problemf(v1alpha1.ReasonProvisioning, "%s", q.Doing)}

	fault, hasPod := "", false
	for _, pod := range r.Pods() {
		if !job.Exists() || pod.Controller().Text("uid") != job.UID() {
			continue
		}
		answer, given := AnswerOf(pod)
		if given && answer.Fault == "" {
			return Reply{Answer: answer, Children: reply.Children}
		}
		if hasPod = true; given && !pod.Deleting() && pod.Text("status", "phase") != string(corev1.PodFailed) {
			fault = answer.Fault
		}
	}
	switch {
	case fault != "":
		reply.Wait = kind.FieldProblemf(v1alpha1.ReasonRestoreFailed, q.Field, "%s. %s It is tried again by itself. See: %s",
			q.Cannot, Explain(fault), r.Logs(q.Step))
	case job.Deleting(), job.Condition(string(batchv1.JobFailed)).True(), job.Condition(string(batchv1.JobComplete)).True() && !hasPod:
		reply.Children = nil // The answer went with the pod.
	case job.Exists():
		if stuck := workload.Stuck(r.Request, job.Object, workload.Advice{}); stuck != nil {
			reply.Wait = stuck
		}
	}
	return reply
}
