package importer

import (
	"cmp"
	"maps"
	"slices"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	apiresource "k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/utils/ptr"
)

const (
	// defaultCPUPercent is what Kubernetes aims for when an autoscaler names no metric.
	defaultCPUPercent = 80
	maxCPUPercent     = 1000
	maxMemoryPercent  = 100
)

// requestOf returns what a container asks for, in thousandths. Kubernetes takes the limit where there is no request.
func requestOf(c container, name corev1.ResourceName) int64 {
	amount, ok := c.Resources.Requests[name]
	if !ok {
		amount = c.Resources.Limits[name]
	}
	return amount.MilliValue()
}

// planFor returns the smallest plan with a container's memory and its request for CPU, or "" for the default one.
func (w *workload) planFor(c container) string {
	resources := c.key("resources")
	w.rest(w.app, c.phrase, resources, fieldRules{read: "requests limits"})
	w.rest(w.app, "the requests of "+c.phrase, resources.key("requests"), fieldRules{read: "cpu memory"})
	w.rest(w.app, "the limits of "+c.phrase, resources.key("limits"), fieldRules{read: "memory", remarks: map[string]remark{
		"cpu": harmless("a built-in plan has no limit on CPU."),
	}})

	memory, limited := max(c.Resources.Limits.Memory().Value(), c.Resources.Requests.Memory().Value()), !c.Resources.Limits.Memory().IsZero()
	if !limited && c.Container == w.main.Container {
		memory = max(memory, gibibyte)
	}
	cpu, plans := requestOf(c, corev1.ResourceCPU), w.Settings.Plans[kindApp]
	names := slices.Sorted(maps.Keys(plans))
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(w.planMemory(kindApp, a), w.planMemory(kindApp, b)) })
	if len(names) == 0 {
		return ""
	}
	i := slices.IndexFunc(names, func(name string) bool {
		return w.planMemory(kindApp, name) >= memory && w.planAmount(name, corev1.ResourceCPU) >= cpu
	})
	if i < 0 {
		i = len(names) - 1
		w.todof(w.app, resources.at, "No built-in plan has the %d MiB and %dm of CPU that %s needs, so it has the largest. Ask your platform team for a larger one.",
			memory/mebibyte, cpu, c.phrase)
	}
	if !limited {
		w.todof(w.app, resources.at, "There was no limit on the memory of %s, and the plan %s stops it at %d MiB. Choose the plan that fits what it uses.",
			c.phrase, names[i], w.planMemory(kindApp, names[i])/mebibyte)
	}
	if names[i] == defaultPlan {
		return ""
	}
	return names[i]
}

// planAmount returns the CPU or the memory of an App's plan, in thousandths.
func (w *workload) planAmount(plan string, name corev1.ResourceName) int64 {
	amount := w.Settings.Plans[kindApp][cmp.Or(plan, defaultPlan)].Resources().Requests[name]
	return amount.MilliValue()
}

// setScale carries over the number of pods, or the autoscaler. The plans have to be set.
func (w *workload) setScale() {
	s := &w.app.spec
	s.Replicas = int(ptr.Deref(w.deployment.v.Spec.Replicas, 1))
	if s.Suspended = s.Replicas == 0; s.Suspended {
		w.notef(w.deployment.key("spec", "replicas").at, "it has no pods, so the App is suspended.")
	}
	for _, hpa := range w.autoscalers {
		if target := hpa.v.Spec.ScaleTargetRef; target.Kind != deploymentKind.Kind || target.Name != w.deployment.name || s.Autoscaling != nil {
			continue
		}
		w.used[hpa.at] = true
		w.rest(w.app, hpa.phrase(), hpa.key("spec"), fieldRules{read: "scaleTargetRef minReplicas maxReplicas metrics targetCPUUtilizationPercentage"})
		w.reportAnnotations(w.app, hpa.phrase(), hpa.key("metadata"))
		scaling := &autoscaling{MinReplicas: int(ptr.Deref(hpa.v.Spec.MinReplicas, 1)), MaxReplicas: int(hpa.v.Spec.MaxReplicas)}
		for i, metric := range metricsOf(hpa) {
			at := hpa.key("spec", "metrics").item(i).at
			switch source := ptr.Deref(metric.Resource, autoscalingv2.ResourceMetricSource{}); source.Name { //nolint:exhaustive // An App scales on these two.
			case corev1.ResourceCPU:
				scaling.CPUPercent = w.percentOfPlan(source, maxCPUPercent, at)
			case corev1.ResourceMemory:
				scaling.MemoryPercent = w.percentOfPlan(source, maxMemoryPercent, at)
			default:
				w.todof(w.app, at, "A metric of the type %s of %s is not imported: an App scales on its pods' CPU and memory.", metric.Type, hpa.phrase())
			}
		}
		if s.Replicas > scaling.MinReplicas {
			w.todof(w.app, hpa.at, "%s has %d pods, and the App starts with %d. Raise autoscaling.minReplicas for the move.", w.deployment.name, s.Replicas, scaling.MinReplicas)
		}
		s.Replicas, s.Autoscaling = 0, scaling
	}
}

// metricsOf also reads autoscaling/v1, which has one field in place of the list.
func metricsOf(hpa typed[autoscalingv2.HorizontalPodAutoscaler]) []autoscalingv2.MetricSpec {
	if len(hpa.v.Spec.Metrics) > 0 {
		return hpa.v.Spec.Metrics
	}
	percent, _ := hpa.key("spec", "targetCPUUtilizationPercentage").value.(int64)
	target := autoscalingv2.MetricTarget{AverageUtilization: new(int32(min(max(cmp.Or(percent, defaultCPUPercent), 1), maxCPUPercent)))}
	return []autoscalingv2.MetricSpec{{Resource: &autoscalingv2.ResourceMetricSource{Name: corev1.ResourceCPU, Target: target}}}
}

// percentOfPlan returns the target at which the App scales at the same use as before. A percentage is of the pod's requests, which the
// plans have changed.
func (w *workload) percentOfPlan(source autoscalingv2.ResourceMetricSource, most int64, at place) int {
	var before int64
	for _, c := range w.containers() {
		before += requestOf(c, source.Name)
	}
	now := w.planAmount(w.app.spec.Plan, source.Name)
	for _, sidecar := range w.app.spec.Sidecars {
		now += w.planAmount(sidecar.Spec.Plan, source.Name)
	}
	percent := int64(ptr.Deref(source.Target.AverageUtilization, 0))
	use := before * percent / 100
	if value := ptr.Deref(source.Target.AverageValue, apiresource.Quantity{}); !value.IsZero() {
		use = value.MilliValue()
	}
	if use == 0 || now == 0 {
		w.todof(w.app, at, "The autoscaler of %s had no request or no target for %s to go by. Check spec.autoscaling.", w.deployment.name, source.Name)
		return int(percent)
	}
	scaled := min(max((100*use+now/2)/now, 1), most)
	if scaled != percent {
		w.notef(at, "the target for %s becomes %d%%, which is the same use with the built-in plans.", source.Name, scaled)
	}
	return int(scaled)
}
