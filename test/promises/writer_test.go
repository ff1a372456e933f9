package promises_test

import (
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"

	"allotment.dev/allotment/fn/preview/previewtest"
	"allotment.dev/allotment/test/promises"
)

func TestAPodThatWritesToAVolumeShunsItsOwnLike(t *testing.T) {
	w := prepare(t, previewtest.New(t), promises.Kind{})
	for _, k := range promises.Kinds {
		w.Apply(k.Manifest(""))
	}
	w.Apply(`{apiVersion: allotment.dev/v1alpha1, kind: App, metadata: {name: nightly},
	  spec: {image: "job:1", type: Cron, schedule: "0 3 * * *", disk: {mountPath: /data}}}`)
	w.Settle()

	pods := podTemplates(t, w.objects(previewtest.Namespace))
	var writers []string
	for name, pod := range pods {
		var want, shunned []string
		if slices.ContainsFunc(pod.Spec.Volumes, func(v corev1.Volume) bool { return v.PersistentVolumeClaim != nil }) {
			writers, want = append(writers, name), []string{name}
		}
		for other, otherPod := range pods {
			if shuns(t, pod, otherPod) {
				shunned = append(shunned, other)
			}
		}
		w.wantSame("the pods that those of "+name+" do not share a node with", want, shunned)
	}
	slices.Sort(writers)
	w.wantSame("the writers",
		[]string{"CronJob/nightly", "Deployment/events-queue", "Deployment/pages-cache", "Deployment/photos-bucket", "Deployment/site"}, writers)
}

func podTemplates(t *testing.T, objects map[string]*unstructured.Unstructured) map[string]corev1.PodTemplateSpec {
	t.Helper()
	pods := map[string]corev1.PodTemplateSpec{}
	for name, o := range objects {
		for _, path := range [][]string{{"spec", "template"}, {"spec", "jobTemplate", "spec", "template"}} {
			if fields, found, _ := unstructured.NestedMap(o.Object, path...); found {
				var pod corev1.PodTemplateSpec
				if err := runtime.DefaultUnstructuredConverter.FromUnstructured(fields, &pod); err != nil {
					t.Fatal(err)
				}
				pods[name] = pod
			}
		}
	}
	return pods
}

func shuns(t *testing.T, pod, other corev1.PodTemplateSpec) bool {
	t.Helper()
	if pod.Spec.Affinity == nil || pod.Spec.Affinity.PodAntiAffinity == nil {
		return false
	}
	return slices.ContainsFunc(pod.Spec.Affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution, func(term corev1.PodAffinityTerm) bool {
		selector, err := metav1.LabelSelectorAsSelector(term.LabelSelector)
		if err != nil {
			t.Fatal(err)
		}
		return term.TopologyKey == corev1.LabelHostname && selector.Matches(labels.Set(other.Labels))
	})
}
