package blueprint

import (
	"cmp"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
)

const defaultPlan = "small"

func (run *build) setVariables(b *blueprint) {
	req := run.req
	generated := make(map[string]any, len(b.generate))
	for _, g := range b.generate {
		if value := req.Credential(g.name, g.copies...); value != "" {
			generated[g.name] = value
		}
	}
	run.observe(b.resources)
	vars := map[string]any{varXR: req.XR, varSettings: req.SettingsTree, varObserved: run.observed, varGenerated: generated}
	if b.uses[varLabels] {
		vars[varLabels] = untyped(req.Labels())
	}
	if b.uses[varSelector] {
		vars[varSelector] = untyped(req.Selector())
	}
	if b.uses[varCredentials] {
		vars[varCredentials] = map[string]any{"name": req.CredentialsName(), "version": req.CredentialsVersion()}
	}
	if b.uses[varPlan] {
		vars[varPlan] = run.plan()
	}
	run.scope.Vars = vars
}

// observe fills observed with the children that exist. None is decoded until an expression reads it.
func (run *build) observe(resources []*resource) {
	run.observed, run.existing = make(map[string]any, len(resources)), make(map[string][]string, len(resources))
	for _, key := range run.req.ChildKeys() {
		owner, _, _ := strings.Cut(key, "/")
		run.existing[owner] = append(run.existing[owner], key)
	}
	for _, r := range resources {
		run.show(r, run.existing[r.key])
	}
}

// show makes a resource's entry in observed that of those of the keys that exist.
func (run *build) show(r *resource, keys []string) {
	delete(run.observed, r.name)
	var byName map[string]any
	if r.forEach != nil {
		byName = make(map[string]any, len(keys))
		run.observed[r.name] = byName
	}
	for _, key := range keys {
		switch child := run.req.Child(key); {
		case !child.Exists():
		case r.forEach != nil:
			byName[child.Name()] = child.Object
		case key == r.key:
			run.observed[r.name] = child.Object
		}
	}
}

// plan returns the variable of that name. What a plan lacks is null, which leaves a template's key out.
func (run *build) plan() map[string]any {
	req := run.req
	if len(req.Settings.Plans[req.Kind]) == 0 {
		run.fail(kind.Problemf(v1alpha1.ReasonInvalidSettings,
			"plans.%s: the blueprint reads plan, but the settings have no plans for this kind. Add them to the Composition's input.", req.Kind))
		return nil
	}
	plan, err := req.Plan(cmp.Or(req.XR.Text("spec", "plan"), defaultPlan))
	if err != nil {
		run.fail(kind.AsProblem(err))
		return nil
	}
	cpu, memory := plan.CPU.String(), plan.Memory.String()
	limits := map[string]any{"memory": memory}
	if plan.CPULimit != nil {
		limits["cpu"] = plan.CPULimit.String()
	}
	placement, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&plan.Placement)
	if err != nil {
		run.fail(kind.Problemf(v1alpha1.ReasonInternalError, "Cannot convert the placement: %v.", err))
	}
	return map[string]any{
		"cpu": cpu, "memory": memory, "nodeSelector": placement["nodeSelector"], "tolerations": placement["tolerations"],
		"resources": map[string]any{"requests": map[string]any{"cpu": cpu, "memory": memory}, "limits": limits},
	}
}

func untyped(m map[string]string) map[string]any {
	out := make(map[string]any, len(m))
	for key, value := range m {
		out[key] = value
	}
	return out
}
