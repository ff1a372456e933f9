package engine

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/untyped"
)

// keepOneWriter keeps a workload's next pod from starting beside one that is still stopping, if only one may write to its volume.
//
// Recreate orders pods only during a rollout: a pod that is deleted or evicted is replaced at once. ReadWriteOnce keeps the new pod
// waiting on any other node, and this keeps it off the same one. ReadWriteOncePod would need a new claim, and shut out a backup.
func keepOneWriter(f form, siblings []child) {
	pod := f.podTemplate()
	if isLoneWriter(f, siblings) {
		pod.ensure("metadata", "labels").setDefault(v1alpha1.LabelWriter, labelValue(f.ref().Name))
	}
	writer := pod.get("metadata", "labels", v1alpha1.LabelWriter)
	if writer == nil {
		return
	}
	const required = "requiredDuringSchedulingIgnoredDuringExecution"
	apart := pod.ensure("spec", "affinity", "podAntiAffinity")
	apart[required] = append(slices.Clip(untyped.List(apart[required])), map[string]any{
		"topologyKey":   corev1.LabelHostname,
		"labelSelector": map[string]any{"matchLabels": map[string]any{v1alpha1.LabelWriter: writer}},
	})
}

// isLoneWriter reports whether a form is a Deployment that mounts a claim, and asks never to have two pods.
func isLoneWriter(f form, siblings []child) bool {
	if f.text("apiVersion") != "apps/v1" || f.text("kind") != "Deployment" ||
		f.get("spec", "strategy", "type") != string(appsv1.RecreateDeploymentStrategyType) {
		return false
	}
	switch f.get("spec", "replicas") {
	case int64(0), int64(1), float64(0), float64(1):
	case nil:
		if slices.ContainsFunc(siblings, func(c child) bool { return isAutoscaler(c.ref) }) {
			return false
		}
	default:
		return false
	}
	return slices.ContainsFunc(untyped.List(f.podTemplate().get("spec", "volumes")), func(volume any) bool {
		return untyped.Map(volume, "persistentVolumeClaim") != nil && untyped.At(volume, "persistentVolumeClaim", "readOnly") != true
	})
}

func isAutoscaler(ref kind.Ref) bool {
	return groupOf(ref.APIVersion) == "autoscaling" && ref.Kind == "HorizontalPodAutoscaler"
}

// labelValue returns a name, or its hash if it is too long for a label.
func labelValue(name string) string {
	if len(name) <= validation.DNS1123LabelMaxLength {
		return name
	}
	sum := sha256.Sum256([]byte(name))
	return hex.EncodeToString(sum[:16])
}
