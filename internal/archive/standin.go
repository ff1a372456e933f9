package archive

import (
	"encoding/json"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"allotment.dev/allotment/fn/untyped"
)

// VariableArchive is the variable in which a script is given the archive that it reads or writes.
const VariableArchive = "ARCHIVE"

// StandInPod returns the pod that answers for a Job in a preview, or nil if the Job is none of this package's. A preview cannot see
// into a bucket. There, a search finds no backup, an archive that is named has one, and a backup succeeds.
func StandInPod(job *unstructured.Unstructured, secretValue func(secret, key string) string, now time.Time) *unstructured.Unstructured {
	template := untyped.Map(job.Object, "spec", "template")
	if untyped.At(template, "metadata", "labels", labelOf) == nil {
		return nil
	}
	var answer Answer
	for _, container := range untyped.List(template, "spec", "containers") {
		for _, v := range untyped.List(container, "env") {
			if untyped.Text(v, "name") != VariableArchive {
				continue
			}
			moment := now.UTC().Format(time.RFC3339)
			answer = Answer{Archive: untyped.Text(v, "value"), Snapshot: "preview", Time: moment, Earliest: moment, Files: true}
			if ref := untyped.Map(v, "valueFrom", "secretKeyRef"); ref != nil {
				answer.Archive = secretValue(untyped.Text(ref, "name"), untyped.Text(ref, "key"))
			}
		}
	}
	message, _ := json.Marshal(answer) // It has only text and a flag.
	return AnsweringPod(job, string(message), now)
}

// AnsweringPod returns a Job's pod that has just ended with an answer.
func AnsweringPod(job *unstructured.Unstructured, message string, now time.Time) *unstructured.Unstructured {
	metadata, _, _ := unstructured.NestedMap(job.Object, "spec", "template", "metadata")
	metadata["name"], metadata["namespace"] = job.GetName()+"-preview", job.GetNamespace()
	untyped.Ensure(metadata, "labels")[batchv1.JobNameLabel] = job.GetName()
	moment := now.UTC().Format(time.RFC3339)
	ended := map[string]any{"state": map[string]any{"terminated": map[string]any{"message": message, "finishedAt": moment}}}
	return &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "v1", "kind": "Pod", "metadata": metadata,
		"status": map[string]any{"phase": "Succeeded", "startTime": moment, "containerStatuses": []any{ended}},
	}}
}
