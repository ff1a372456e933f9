package blueprint_test

import "testing"

func TestABrokenPlanIsThePlatformTeamsToMend(t *testing.T) {
	w := newWidget(t, "resources:"+configMap("sizes", `{cpu: "${plan.cpu}"}`), "{}")
	w.ApplySettings("{plans: {Widget: {small: {cpu: 100m}}}}")
	w.Settle()
	w.wantServing("InvalidSettings", "plans.Widget.small")

	w.apply("{plan: huge}")
	w.Settle()
	w.wantServing("InvalidSpec", "spec.plan")
}
