//go:build e2e

package app_test

import (
	"testing"

	"allotment.dev/allotment/test/e2e/harness"
)

// An image that cannot be pulled is part of TestRolloutLosesNoRequest.
func TestFailureIsExplainedAndClears(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct {
		broken, reason, part, fix string
	}{
		"crash":         {"command: [testapp, exit, '3']", "CrashLooping", "exit code 3", "command: null"},
		"worker":        {"type: Worker, command: [sh, -c, 'sleep 2; exit 5']", "CrashLooping", "exit code 5", "command: null"},
		"command":       {"command: [absent]", "CrashLooping", "missing from the image", "command: null"},
		"memory":        {"plan: tiny, command: [sh, -c, 'dd if=/dev/zero of=/dev/null bs=64M count=1 && exec testapp']", "OutOfMemory", "larger spec.plan", "plan: small"},
		"unschedulable": {"plan: vast", "Unschedulable", "smaller spec.plan", "plan: small"},
		"health":        {"healthCheck: {path: /absent}", "HealthCheckFailing", "GET /absent on port 8080", "healthCheck: {path: /healthz}"},
		"root":          {"command: [sh, -c, 'mkdir /etc/shop && exec testapp']", "NeedsPrivileges", "spec.runAsUser", "command: null"},
	} {
		t.Run(name, func(t *testing.T) {
			n := tenant(t)
			n.Settings("plans: {App: {tiny: {cpu: 5m, memory: 24Mi}, vast: {cpu: '1000', memory: 64Mi}}}")
			apply(n, "shop", tc.broken)
			wantReason(t, n, tc.reason, tc.part)
			change(n, tc.fix)
			n.WaitHealthy(shop)
		})
	}
}

func TestLowPortIsExplainedAndOpened(t *testing.T) {
	n := tenant(t)
	apply(n, "shop", "command: [env, PORT=80, testapp]")
	// Newer container runtimes let anyone listen below 1024. Then it is the check on port 8080 that fails.
	serving := n.WaitFor(shop, "explained", func(s harness.State) bool {
		reason := s.Condition("Serving").Reason
		return reason == "NeedsPrivileges" || reason == "HealthCheckFailing"
	}).Condition("Serving")
	wantReason(t, n, serving.Reason, "spec.port")
	change(n, "port: 80")
	n.WaitHealthy(shop)
	equal(t, "the answer", "1", n.Site("shop").Get("/"))
}

func TestLargerPlanReachesAFailedPreDeploy(t *testing.T) {
	n := tenant(t)
	n.Settings("plans: {App: {tiny: {cpu: 5m, memory: 24Mi}}}")
	apply(n, "shop", "plan: tiny, preDeploy: {command: [dd, if=/dev/zero, of=/dev/null, bs=64M, count=1]}")
	wantReason(t, n, "PreDeployFailed", "larger spec.plan")
	change(n, "plan: small")
	n.WaitHealthy(shop)
	equal(t, "the answer", "1", n.Site("shop").Get("/"))
}

func TestQuotaIsExplainedAndClears(t *testing.T) {
	n := tenant(t)
	n.Admin.Kubectl("create", "quota", "team", "--hard=limits.memory=600Mi")
	n.Admin.WaitField("resourcequota/team", `.status.used.limits\.memory`, "0")
	apply(n, "shop", "plan: medium")
	wantReason(t, n, "QuotaExceeded", "limits.memory=600Mi", "spec.plan")
	change(n, "plan: small")
	n.WaitHealthy(shop)
}

// A Deployment can be applied a moment before its ServiceAccount. The test makes that so, with the App paused.
func TestQuotaIsExplainedAfterAnEarlierRefusal(t *testing.T) {
	n := tenant(t)
	n.Admin.Kubectl("create", "quota", "team", "--hard=pods=1")
	apply(n, "shop", "replicas: 0")
	n.Admin.WaitField("serviceaccount/shop.app", ".metadata.name", "shop.app")
	n.WaitField("deployment/shop", ".spec.replicas", "0")
	n.Pause(shop)
	n.Admin.Delete("serviceaccount/shop.app")
	n.Admin.Kubectl("scale", "deployment/shop", "--replicas=2")
	n.WaitCondition("deployment/shop", "ReplicaFailure", "True")
	change(n, "replicas: 2")
	n.Resume(shop)

	n.WaitField("deployment/shop", ".status.replicas", "1")
	pod := n.Kubectl("get", "pods", "-o", "name")
	wantReason(t, n, "QuotaExceeded", "pods=1")
	equal(t, "the pod that had room", pod, n.Kubectl("get", "pods", "-o", "name"))
	n.Admin.Patch("resourcequota/team", "spec: {hard: {pods: '2'}}")
	n.WaitHealthy(shop)
}
