package app

import (
	"strconv"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/kinds/workload"
)

const defaultCPUPercent = 70

// count returns a Deployment's count, or nil to leave it to the autoscaler. hasDisk is about the Deployment: a held one can still
// have a disk that the spec has dropped.
func (a *app) count(hasDisk bool) *int32 {
	count := new(int32(1))
	switch {
	case a.spec.Suspended:
		*count = 0
	case workload.HidesRefusal(a.deployment.Object, a.Now) && a.Child(keyAccount).Exists():
		*count = count32(a.deployment.Int("status", "replicas"))
	case a.spec.Replicas != nil && hasDisk:
		*count = min(*a.spec.Replicas, 1)
	case a.spec.Replicas != nil:
		count = a.spec.Replicas
	case a.isCron():
		*count = max(a.observedCount(), 1)
	case a.spec.Autoscaling != nil && !hasDisk:
		count = a.handOver()
	}
	return count
}

// stated returns the value of annotationReplicas for a count.
func stated(count *int32) string {
	if count == nil {
		return ""
	}
	return strconv.Itoa(int(*count))
}

// handOver returns the count to state under an autoscaler, or nil for none.
//
// Under server-side apply, a count that its only owner stops stating falls back to 1. The autoscaler becomes its owner by
// changing it. So the count is stated as it is until it differs from what was last stated, and never after that.
func (a *app) handOver() *int32 {
	count := a.observedCount()
	switch {
	case !a.deployment.Exists():
		return nil
	case count == 0:
		// An autoscaler leaves alone what has been scaled to zero.
		return &a.spec.Autoscaling.MinReplicas
	case a.deployment.Annotation(annotationReplicas) == strconv.Itoa(int(count)):
		return &count
	default:
		return nil
	}
}

func (a *app) observedCount() int32 { return count32(workload.Replicas(a.deployment.Object)) }

func count32(n int64) int32 { return int32(n) }

// scalesWhileHeld is the hold of the autoscaler and the disruption budget, which follow the spec's counts whatever else is wrong.
func scalesWhileHeld() kind.Hold { return kind.Hold{Except: []kind.Change{kind.Whole(kind.Scale)}} }

// scalingRemovals lets those two go during a hold as well.
func (a *app) scalingRemovals() (removals []kind.Removal) {
	if !a.hasAutoscaler() {
		removals = append(removals, kind.Removal{Key: keyAutoscaler, Why: kind.Scale})
	}
	if !a.hasBudget() {
		removals = append(removals, kind.Removal{Key: keyBudget, Why: kind.Scale})
	}
	return removals
}

// hasAutoscaler is false while the release that runs has a disk, since the autoscaler passes holds.
func (a *app) hasAutoscaler() bool { return a.spec.Autoscaling != nil && !a.deploymentHasDisk() }

func (a *app) autoscaler() []kind.Child {
	if !a.hasAutoscaler() {
		return nil
	}
	scaling := a.spec.Autoscaling
	cpu := scaling.CPUPercent
	if cpu == 0 && scaling.MemoryPercent == 0 {
		cpu = defaultCPUPercent
	}
	return []kind.Child{{Key: keyAutoscaler, Held: scalesWhileHeld(), Object: &autoscalingv2.HorizontalPodAutoscaler{
		TypeMeta:   typeMeta("autoscaling/v2", "HorizontalPodAutoscaler"),
		ObjectMeta: metav1.ObjectMeta{Name: a.partName()},
		Spec: autoscalingv2.HorizontalPodAutoscalerSpec{
			ScaleTargetRef: autoscalingv2.CrossVersionObjectReference{APIVersion: "apps/v1", Kind: "Deployment", Name: a.Name},
			MinReplicas:    &scaling.MinReplicas,
			MaxReplicas:    scaling.MaxReplicas,
			Metrics:        append(utilization(corev1.ResourceCPU, cpu), utilization(corev1.ResourceMemory, scaling.MemoryPercent)...),
		},
	}}}
}

func utilization(name corev1.ResourceName, percent int32) []autoscalingv2.MetricSpec {
	if percent == 0 {
		return nil
	}
	return []autoscalingv2.MetricSpec{{
		Type: autoscalingv2.ResourceMetricSourceType,
		Resource: &autoscalingv2.ResourceMetricSource{
			Name:   name,
			Target: autoscalingv2.MetricTarget{Type: autoscalingv2.UtilizationMetricType, AverageUtilization: &percent},
		},
	}}
}
