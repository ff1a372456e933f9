package workload

import (
	"regexp"
	"strings"
	"time"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/object"
)

// RolledOut reports whether a Deployment or StatefulSet has exactly the pods that its spec now asks for, all available.
func RolledOut(o object.Object) bool {
	status, want := o.At("status"), Replicas(o)
	return o.Exists() && statusIsCurrent(o) &&
		status.Int("replicas") == want && status.Int("updatedReplicas") == want && status.Int("availableReplicas") == want
}

// Replicas returns the number of pods that a Deployment or StatefulSet asks for.
func Replicas(o object.Object) int64 {
	if replicas := o.At("spec", "replicas"); replicas.Exists() {
		return replicas.Int()
	}
	return 1
}

func statusIsCurrent(o object.Object) bool {
	seen := o.At("status", "observedGeneration")
	return seen.Exists() && seen.Int() >= o.Generation()
}

// Rollout says why a Deployment or StatefulSet is not rolled out, or returns nil when it is. Only then does it not list pods.
func Rollout(req *kind.Request, o object.Object, advice Advice) *kind.Problem {
	if RolledOut(o) && !HidesRefusal(o, req.Now) {
		return nil
	}
	if !o.Exists() {
		return kind.Problemf(v1alpha1.ReasonProvisioning, "Waiting for the pods to start.")
	}
	if statusIsCurrent(o) {
		if refused := o.Condition("ReplicaFailure"); refused.True() {
			return refusal(refused.Message)
		}
	}
	// Pods are asked for even while the status is stale, so that what is required stays the same throughout a rollout.
	selector := map[string]string{}
	for key, value := range o.Entries("spec", "selector", "matchLabels") {
		selector[key] = value.Text()
	}
	if len(selector) > 0 {
		if problem := Diagnose(req, selector, advice); problem != nil && statusIsCurrent(o) {
			return problem
		}
	}
	if o.Generation() <= 1 && o.Int("status", "availableReplicas") == 0 {
		return kind.Problemf(v1alpha1.ReasonProvisioning, "Waiting for the pods to start.")
	}
	return kind.Problemf(v1alpha1.ReasonRollingOut, "Waiting for the pods of %s %s to be up to date and available.", o.Kind(), o.Name())
}

const noAccount = "error looking up service account"

// HidesRefusal reports whether a Deployment with no older pods still blames its ServiceAccount, well after that was made. A
// ReplicaSet keeps the first refusal that it met, so any later one, such as a quota's, stays hidden until it is asked for no more
// pods than it has.
func HidesRefusal(deployment object.Object, now time.Time) bool {
	if deployment.Int("status", "replicas") > deployment.Int("status", "updatedReplicas") {
		return false
	}
	for c := range deployment.Items("status", "conditions") {
		if c.Text("type") == "ReplicaFailure" && strings.Contains(c.Text("message"), noAccount) {
			return since(c.Text("lastTransitionTime"), now) >= Recheck
		}
	}
	return false
}

var (
	// The refused pod's random name and the quota's current use differ from one try to the next.
	refusedPod = regexp.MustCompile(`^pods? "[^"]*" is forbidden: `)
	quotaInUse = regexp.MustCompile(`, used: .*?, limited:`)
)

// refusal explains the API server's answer to a controller that tried to create a pod.
func refusal(answer string) *kind.Problem {
	answer = quotaInUse.ReplaceAllString(refusedPod.ReplaceAllString(answer, ""), ", limited:")
	answer = strings.TrimSuffix(answer, ".")
	switch {
	case strings.Contains(answer, "quota:"), strings.Contains(answer, " usage per "), strings.Contains(answer, "limit to request ratio"):
		return kind.Problemf(v1alpha1.ReasonQuotaExceeded,
			"The namespace's quota or limits refuse a pod (%s). Choose another spec.plan or fewer pods, or ask the platform team "+
				"for more. A rollout needs room for one pod more.", answer)
	case strings.Contains(answer, noAccount):
		// Children are applied in no fixed order, so the ServiceAccount is a moment away.
		return kind.Problemf(v1alpha1.ReasonProvisioning, "Waiting for the pods to start.")
	default:
		return kind.Problemf(v1alpha1.ReasonPodRefused, "The cluster refuses a pod (%s). Ask the platform team about that rule.", answer)
	}
}
