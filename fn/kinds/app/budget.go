package app

import (
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"allotment.dev/allotment/fn/kind"
)

func (a *app) hasBudget() bool {
	return a.spec.Autoscaling != nil || a.spec.Replicas != nil && *a.spec.Replicas > 1
}

// budget has a drain take the pods one at a time. It never blocks one: a pod may always go, and a broken pod at once.
func (a *app) budget() []kind.Child {
	if !a.hasBudget() {
		return nil
	}
	return []kind.Child{{Key: keyBudget, Held: scalesWhileHeld(), Object: &policyv1.PodDisruptionBudget{
		TypeMeta:   typeMeta("policy/v1", "PodDisruptionBudget"),
		ObjectMeta: metav1.ObjectMeta{Name: a.partName()},
		Spec: policyv1.PodDisruptionBudgetSpec{
			Selector:                   &metav1.LabelSelector{MatchLabels: a.selector(componentServer)},
			MaxUnavailable:             new(intstr.FromInt32(1)),
			UnhealthyPodEvictionPolicy: new(policyv1.AlwaysAllow),
		},
	}}}
}
