package previewtest

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"allotment.dev/allotment/internal/archive"
)

// Asked reconciles a resource, with no simulated controller, until it has a Job whose name starts with a prefix. It freezes that Job
// and returns its name.
func (w *World) Asked(resource, prefix string) string {
	w.t.Helper()
	for range 5 {
		w.Step(resource)
		jobs := w.Names("Job")
		if i := slices.IndexFunc(jobs, func(name string) bool { return strings.HasPrefix(name, prefix) }); i >= 0 {
			w.Freeze("Job/" + jobs[i])
			return "Job/" + jobs[i]
		}
	}
	w.t.Fatalf("%s has no Job %s: %+v", resource, prefix, w.Condition(resource, "Serving"))
	return ""
}

// Answer gives a frozen Job of a backup or a restore a pod that says something, written in JSON.
func (w *World) Answer(job, message string) {
	w.t.Helper()
	owner := w.Get(job)
	pod := archive.AnsweringPod(owner, message, w.Now())
	pod.SetOwnerReferences([]metav1.OwnerReference{*metav1.NewControllerRef(owner, owner.GroupVersionKind())})
	if strings.Contains(message, `"fault"`) {
		pod.Object["status"].(map[string]any)["phase"] = "Running"
	}
	w.must(w.World.Load(pod))
}
