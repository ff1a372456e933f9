//go:build e2e

package promises

import (
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"allotment.dev/allotment/test/e2e/harness"
)

// The App takes its time to stop, and notes each second who is writing.
const writers = `
apiVersion: allotment.dev/v1alpha1
kind: App
metadata: {name: writer}
spec:
  type: Worker
  image: lab.test/busybox:1
  command: [sh, -c, 'trap "" TERM; while true; do hostname >>/data/log; sleep 1; done']
  disk: {size: 1Gi, mountPath: /data}
---
{apiVersion: allotment.dev/v1alpha1, kind: Bucket, metadata: {name: writer}, spec: {storage: 1Gi}}
---
{apiVersion: allotment.dev/v1alpha1, kind: Cache, metadata: {name: writer}, spec: {storage: 1Gi}}
---
{apiVersion: allotment.dev/v1alpha1, kind: Queue, metadata: {name: writer}, spec: {storage: 1Gi}}`

const backupJob = `
apiVersion: batch/v1
kind: Job
metadata: {name: backup}
spec:
  template:
    spec:
      restartPolicy: Never
      securityContext: {runAsNonRoot: true, runAsUser: 1000, seccompProfile: {type: RuntimeDefault}}
      volumes: [{name: disk, persistentVolumeClaim: {claimName: writer.app-disk, readOnly: true}}]
      containers:
      - name: backup
        image: lab.test/busybox:1
        command: [cat, /data/log]
        volumeMounts: [{name: disk, mountPath: /data}]
        securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}`

func TestOneWriter(t *testing.T) {
	t.Parallel()
	n := harness.New(t)
	kinds := []string{"App", "Bucket", "Cache", "Queue"}
	n.Apply(writers)
	n.WaitHealthy("app/writer", "bucket/writer", "cache/writer", "queue/writer")

	history := n.Record("pods")
	n.Delete("pods", "--all", "--grace-period=15")
	n.Kubectl("wait", "pods", "--all", "--for", "condition=Ready", "--timeout", harness.Timeout.String())

	most, seen := map[string]int{}, map[string]bool{}
	history.Replay(func(_ *unstructured.Unstructured, then harness.Moment) {
		for _, kind := range kinds {
			pods := then.RunningPods(kind, "writer")
			most[kind] = max(most[kind], len(pods))
			for _, pod := range pods {
				seen[pod.GetName()] = true
			}
		}
	})
	for _, kind := range kinds {
		if most[kind] != 1 {
			t.Errorf("%s: want one pod on the node at a time, got %d", kind, most[kind])
		}
	}
	if len(seen) != 2*len(kinds) {
		t.Errorf("want a first and a second pod of each kind, got %v", seen)
	}

	n.Admin.Apply(backupJob)
	n.WaitCondition("job/backup", "Complete", "True")
	if turns := slices.Compact(strings.Fields(n.Kubectl("logs", "job/backup"))); len(turns) != 2 {
		t.Errorf("want the first pod's lines and then the second's, got these turns: %v", turns)
	}
}
