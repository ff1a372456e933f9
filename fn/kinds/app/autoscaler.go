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
func (p *process) count(hasDisk bool) *int32 {
	count := new(int32(1))
	switch {
	case p.isStopped(hasDisk):
		*count = 0
	case workload.HidesRefusal(p.deployment.Object, p.app.Now) && p.app.Child(keyAccount).Exists():
		*count = count32(p.deployment.Int("status", "replicas"))
	case p.spec.Replicas != nil && hasDisk:
		*count = min(*p.spec.Replicas, 1)
	case p.spec.Replicas != nil:
		count = p.spec.Replicas
	case p.isCron():
		*count = max(p.observedCount(), 1)
	case p.spec.Autoscaling != nil && !hasDisk:
		count = p.handOver()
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
func (p *process) handOver() *int32 {
	count := p.observedCount()
	switch {
	case !p.deployment.Exists():
		return nil
	case count == 0:
		// An autoscaler leaves alone what has been scaled to zero.
		return &p.spec.Autoscaling.MinReplicas
	case p.deployment.Annotation(annotationReplicas) == strconv.Itoa(int(count)):
		return &count
	default:
		return nil
	}
}

func (p *process) observedCount() int32 { return count32(workload.Replicas(p.deployment.Object)) }

func count32(n int64) int32 { return int32(n) }

// scalesWhileHeld is the hold of the autoscaler and the disruption budget, which follow the spec's counts whatever else is wrong.
// A hold lets no new process in, though.
func (p *process) scalesWhileHeld() kind.Hold {
	if !p.isMain() && !p.deployment.Exists() {
		return kind.Hold{}
	}
	return kind.Hold{Except: []kind.Change{kind.Whole(kind.Scale)}}
}

// scalingRemovals lets those two go during a hold as well.
func (p *process) scalingRemovals() (removals []kind.Removal) {
	if !p.hasAutoscaler() {
		removals = append(removals, kind.Removal{Key: p.key(keyAutoscaler), Why: kind.Scale})
	}
	if !p.hasBudget() {
		removals = append(removals, kind.Removal{Key: p.key(keyBudget), Why: kind.Scale})
	}
	return removals
}

// hasAutoscaler is false while the release that runs has a disk, since the autoscaler passes holds.
func (p *process) hasAutoscaler() bool { return p.spec.Autoscaling != nil && !p.deploymentHasDisk() }

func (p *process) autoscaler() []kind.Child {
	if !p.hasAutoscaler() {
		return nil
	}
	scaling := p.spec.Autoscaling
	cpu := scaling.CPUPercent
	if cpu == 0 && scaling.MemoryPercent == 0 {
		cpu = defaultCPUPercent
	}
	return []kind.Child{{Key: p.key(keyAutoscaler), Held: p.scalesWhileHeld(), Object: &autoscalingv2.HorizontalPodAutoscaler{
		TypeMeta:   typeMeta("autoscaling/v2", "HorizontalPodAutoscaler"),
		ObjectMeta: metav1.ObjectMeta{Name: p.partName()},
		Spec: autoscalingv2.HorizontalPodAutoscalerSpec{
			ScaleTargetRef: autoscalingv2.CrossVersionObjectReference{APIVersion: "apps/v1", Kind: "Deployment", Name: p.name()},
			MinReplicas:    &scaling.MinReplicas,
			MaxReplicas:    scaling.MaxReplicas,
			Metrics:        append(p.utilization(corev1.ResourceCPU, cpu), p.utilization(corev1.ResourceMemory, scaling.MemoryPercent)...),
		},
	}}}
}

func (p *process) utilization(name corev1.ResourceName, percent int32) []autoscalingv2.MetricSpec {
	if percent == 0 {
		return nil
	}
	target := autoscalingv2.MetricTarget{Type: autoscalingv2.UtilizationMetricType, AverageUtilization: &percent}
	if len(p.app.spec.Sidecars) > 0 {
		// An idle sidecar would hide the program's load.
		return []autoscalingv2.MetricSpec{{
			Type:              autoscalingv2.ContainerResourceMetricSourceType,
			ContainerResource: &autoscalingv2.ContainerResourceMetricSource{Name: name, Container: containerName, Target: target},
		}}
	}
	return []autoscalingv2.MetricSpec{{
		Type: autoscalingv2.ResourceMetricSourceType, Resource: &autoscalingv2.ResourceMetricSource{Name: name, Target: target},
	}}
}
