package preview

import (
	"cmp"
	"encoding/base64"

	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"allotment.dev/allotment/fn/untyped"
	"allotment.dev/allotment/internal/archive"
	"allotment.dev/allotment/internal/build"
)

func simulateDeployment(w *World, o *unstructured.Unstructured) {
	rollOut(o)
	w.markTrue(o, "Available", "MinimumReplicasAvailable")
	w.markTrue(o, "Progressing", "NewReplicaSetAvailable")
	if field(o, "spec", "replicas") != int64(0) {
		w.answer(o)
	}
}

// answer makes the pod by which a source's watcher, a build, a backup or a restore tells its result, and reports whether the owner has one.
func (w *World) answer(owner *unstructured.Unstructured) bool {
	secretValue := func(secret, key string) string {
		var value []byte
		if o := w.objects[Ref{Kind: "Secret", Namespace: owner.GetNamespace(), Name: secret}]; o != nil {
			value, _ = base64.StdEncoding.DecodeString(text(o, "data", key))
		}
		return string(value)
	}
	pod := cmp.Or(build.StandInPod(owner), archive.StandInPod(owner, secretValue, w.now()))
	if pod != nil {
		w.ensure(owner, pod)
	}
	return pod != nil
}

func simulateStatefulSet(_ *World, o *unstructured.Unstructured) {
	status := rollOut(o)
	status["currentReplicas"] = status["replicas"]
	status["currentRevision"] = o.GetName() + "-current"
	status["updateRevision"] = status["currentRevision"]
}

// rollOut makes every replica current and available, and returns the status.
func rollOut(o *unstructured.Unstructured) map[string]any {
	replicas, stated := field(o, "spec", "replicas").(int64)
	if !stated {
		replicas = 1
	}
	status := untyped.Ensure(o.Object, "status")
	for _, count := range []string{"replicas", "updatedReplicas", "readyReplicas", "availableReplicas"} {
		status[count] = replicas
	}
	delete(status, "unavailableReplicas")
	status["observedGeneration"] = o.GetGeneration()
	return status
}

// simulateJob completes a Job, unless it has failed, which is final, or is suspended.
func simulateJob(w *World, o *unstructured.Unstructured) {
	if suspended, _ := field(o, "spec", "suspend").(bool); suspended || Condition(o, "Failed").Status == metav1.ConditionTrue {
		return
	}
	status := untyped.Ensure(o.Object, "status")
	status["succeeded"] = int64(1)
	delete(status, "active")
	ended := Condition(o, "Complete").Status == metav1.ConditionTrue
	w.markTrue(o, "Complete", "CompletionsReached")
	if answered := w.answer(o); !answered && !ended {
		w.ensure(o, succeededPod(o))
	}
}

// succeededPod is the pod without which a Job's success is not believed.
func succeededPod(job *unstructured.Unstructured) *unstructured.Unstructured {
	pod := &unstructured.Unstructured{Object: map[string]any{"apiVersion": "v1", "kind": "Pod", "status": map[string]any{"phase": "Succeeded"}}}
	pod.SetName(job.GetName() + "-run")
	pod.SetLabels(map[string]string{batchv1.JobNameLabel: job.GetName()})
	return pod
}
