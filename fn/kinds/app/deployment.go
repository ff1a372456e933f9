package app

import (
	"cmp"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/kinds/workload"
)

// How long a new pod must stay ready before an old one goes. A Worker has no health check, so staying up is all it can show.
const (
	serverReadySeconds = 3
	workerReadySeconds = 10
)

func (a *app) deploymentChild(r *release) kind.Child {
	d := &appsv1.Deployment{
		TypeMeta:   typeMeta("apps/v1", "Deployment"),
		ObjectMeta: metav1.ObjectMeta{Name: a.Name, Annotations: map[string]string{annotationRelease: r.hash}},
		Spec: appsv1.DeploymentSpec{
			Selector:             &metav1.LabelSelector{MatchLabels: a.selector(componentServer)},
			Template:             a.pod(r.env, componentServer),
			Strategy:             a.strategy(),
			MinReadySeconds:      workerReadySeconds,
			RevisionHistoryLimit: new(int32(2)),
		},
	}
	pod := &d.Spec.Template.Spec
	if a.listens() {
		a.serve(pod)
		d.Spec.MinReadySeconds = serverReadySeconds
	}
	a.spread(pod)
	a.mountDisk(pod)
	a.markWriter(&d.Spec.Template)
	d.Spec.Replicas = a.count(a.spec.Disk != nil)
	annotate(&d.ObjectMeta, annotationReplicas, stated(d.Spec.Replicas))
	r.next.stamp(&d.ObjectMeta, &d.Spec.Template, a.deployment, a.deployment.At("spec", "template"))
	return kind.Child{Key: keyDeployment, Object: d, Pending: a.rollout(r), Held: kind.Hold{Except: a.heldDeployment(r)}}
}

// strategy is stated whole. Parameters left to the API server's defaults would stay, and have it refuse a change to Recreate.
func (a *app) strategy() appsv1.DeploymentStrategy {
	if a.spec.Disk != nil {
		return appsv1.DeploymentStrategy{Type: appsv1.RecreateDeploymentStrategyType}
	}
	return appsv1.DeploymentStrategy{
		Type:          appsv1.RollingUpdateDeploymentStrategyType,
		RollingUpdate: &appsv1.RollingUpdateDeployment{MaxUnavailable: new(intstr.FromInt32(0)), MaxSurge: new(intstr.FromString("25%"))},
	}
}

// heldDeployment lets scaling, suspension and changed values through to the release that is held.
func (a *app) heldDeployment(r *release) []kind.Change {
	count := a.count(a.deploymentHasDisk())
	return append(r.last.changes(a.deployment, "spec", "template"),
		kind.Set(kind.Scale, count, "spec", "replicas"), kind.SetAnnotation(kind.Scale, annotationReplicas, stated(count)))
}

func (a *app) rollout(r *release) *kind.Problem {
	problem := workload.Rollout(a.Request, a.deployment.Object, advice)
	switch {
	case a.spec.Suspended:
		return problem
	case r.wait != nil:
		return r.wait
	case problem == nil && a.spec.Autoscaling != nil && a.observedCount() < a.spec.Autoscaling.MinReplicas:
		problem = kind.Problemf(v1alpha1.ReasonRollingOut, "Waiting for the autoscaler to reach spec.autoscaling.minReplicas.")
	}
	return cmp.Or(r.next.missing, problem)
}
