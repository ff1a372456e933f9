package main

import (
	"context"
	"fmt"
	"reflect"
	"slices"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/preview"
	"allotment.dev/allotment/fn/untyped"
	"allotment.dev/allotment/test/compat/internal/state"
)

// pending is a change to every pod. It comes with a fault, so it must not get through.
const pending = `overlays: {pending: {target: {kind: Deployment}, patch: {spec: {template: {spec: {priorityClassName: pending}}}}}}`

// A fault starts a hold. It is a merge patch to each manifest that it picks.
type fault struct {
	picks func(*unstructured.Unstructured) bool
	patch string
}

var faults = map[v1alpha1.Reason]fault{
	v1alpha1.ReasonPolicyViolation:   {isSettings, `data: {policies: {never: {level: Mandatory, expression: "false", message: Never.}}, ` + pending + `}`},
	v1alpha1.ReasonInvalidSettings:   {isSettings, `data: {storageClas: fast, ` + pending + `}`},
	v1alpha1.ReasonWaitingForBinding: {isPlainApp, `spec: {image: "registry.example.com/pending:2", uses: [{kind: Database, name: absent}]}`},
}

func isSettings(o *unstructured.Unstructured) bool {
	return o.GetKind() == "EnvironmentConfig" && o.GetName() == "allotment"
}

// isPlainApp leaves out an App with a pre-deploy command, since a new image rightly removes its finished Job.
func isPlainApp(o *unstructured.Unstructured) bool {
	return o.GetKind() == "App" && untyped.At(o.Object, "spec", "preDeploy") == nil
}

// captureHolds runs an example once for each fault that applies to it.
func captureHolds(example state.Example) (map[v1alpha1.Reason]state.Hold, error) {
	manifests := example.Manifests
	if !slices.ContainsFunc(manifests, isSettings) {
		manifests = append(slices.Clip(manifests), &unstructured.Unstructured{Object: map[string]any{
			"apiVersion": "apiextensions.crossplane.io/v1beta1", "kind": "EnvironmentConfig",
			"metadata": map[string]any{"name": "allotment"}, "data": map[string]any{},
		}})
	}
	holds := map[v1alpha1.Reason]state.Hold{}
	for reason, f := range faults {
		sound := slices.DeleteFunc(slices.Clone(manifests), func(o *unstructured.Unstructured) bool { return !f.picks(o) })
		if len(sound) == 0 {
			continue
		}
		hold, err := captureHold(example, sound, f.patch)
		if err != nil {
			return nil, fmt.Errorf("cannot start a hold for %s: %w", reason, err)
		}
		holds[reason] = hold
	}
	return holds, nil
}

func captureHold(example state.Example, sound state.Objects, patch string) (state.Hold, error) {
	w, err := run(example.Manifests)
	if err != nil {
		return state.Hold{}, err
	}
	hold := state.Hold{Sound: sound}
	for _, o := range sound {
		faulty, err := patched(o, patch)
		if err != nil {
			return state.Hold{}, err
		}
		if err := w.Apply(faulty); err != nil {
			return state.Hold{}, err
		}
		hold.Faulty = append(hold.Faulty, faulty)
	}
	if err := w.Settle(context.Background()); err != nil {
		return state.Hold{}, err
	}
	for _, was := range example.Running {
		if w.Get(preview.RefOf(was)) == nil {
			return state.Hold{}, fmt.Errorf("it deleted %s", preview.RefOf(was))
		}
	}
	hold.Changed = slices.DeleteFunc(dump(w), func(o *unstructured.Unstructured) bool {
		return slices.ContainsFunc(example.Running, func(was *unstructured.Unstructured) bool { return reflect.DeepEqual(was, o) })
	})
	return hold, nil
}

func patched(o *unstructured.Unstructured, patch string) (*unstructured.Unstructured, error) {
	before, err := o.MarshalJSON()
	if err != nil {
		return nil, err
	}
	change, err := yaml.YAMLToJSON([]byte(patch))
	if err != nil {
		return nil, err
	}
	after, err := jsonpatch.MergePatch(before, change)
	if err != nil {
		return nil, err
	}
	result := &unstructured.Unstructured{}
	return result, result.UnmarshalJSON(after)
}
