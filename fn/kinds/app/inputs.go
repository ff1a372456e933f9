package app

import (
	"cmp"
	"iter"
	"slices"
	"strconv"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/internal/build"
)

// Inputs returns every Secret and ConfigMap that an App's spec reads.
func Inputs(spec *v1alpha1.AppSpec) []kind.Input {
	return slices.Concat(inputsOf(spec, false), build.Inputs(spec.Source), backupInputs(spec))
}

// inputsOf is the one place that works out what a release reads. For plain, see environment.
func inputsOf(spec *v1alpha1.AppSpec, plain bool) []kind.Input {
	var inputs []kind.Input
	for i, use := range spec.Uses {
		inputs = append(inputs, inputOfUse(index("spec.uses", i), use, plain))
	}
	inputs = appendVariableInputs(inputs, "spec.env", spec.Env)
	for i, source := range spec.EnvFrom {
		input := inputOfObject(index("spec.envFrom", i), source.Secret, source.ConfigMap, "")
		for _, v := range spec.Env {
			input.OptionalKeys = append(input.OptionalKeys, references(v.Template)...)
		}
		inputs = append(inputs, input)
	}
	for i, files := range spec.Files {
		if files.Content == nil {
			inputs = append(inputs, inputOfObject(index("spec.files", i), files.Secret, files.ConfigMap, files.Key))
		}
	}
	for i, sidecar := range spec.Sidecars {
		inputs = appendVariableInputs(inputs, index("spec.sidecars", i)+".env", sidecar.Env)
	}
	return inputs
}

func index(list string, i int) string { return list + "[" + strconv.Itoa(i) + "]" }

func inputOfUse(field string, use v1alpha1.Use, plain bool) kind.Input {
	input := kind.BindingInput(field, use.BindingOwner)
	input.Whole = true
	if use.Database != "" {
		input.KeyField = field + ".database"
	}
	for _, v := range variablesOf(use, plain) {
		switch {
		case v.key == "" || isExcepted(use, v.name):
		case v.optional:
			input.OptionalKeys = append(input.OptionalKeys, v.key)
		default:
			input.Keys = append(input.Keys, v.key)
		}
	}
	return input
}

func appendVariableInputs(inputs []kind.Input, list string, env []v1alpha1.EnvVar) []kind.Input {
	for i, v := range env {
		var input kind.Input
		switch {
		case v.FromSecret != nil:
			input = kind.Input{Field: ".fromSecret", Kind: readSecret, Name: string(v.FromSecret.Name), Keys: []string{string(v.FromSecret.Key)}}
		case v.FromConfigMap != nil:
			input = kind.Input{Field: ".fromConfigMap", Kind: readConfigMap, Name: string(v.FromConfigMap.Name), Keys: []string{string(v.FromConfigMap.Key)}}
		case v.From != nil:
			input = kind.BindingInput(".from", v.From.BindingOwner, cmp.Or(string(v.From.Key), keyURI))
		default:
			continue
		}
		input.Field = index(list, i) + input.Field
		input.KeyField = input.Field + ".key"
		inputs = append(inputs, input)
	}
	return inputs
}

// inputOfObject returns the Input of a Secret or else a ConfigMap: all of it, or one key.
func inputOfObject(field string, secret, configMap v1alpha1.LocalName, key v1alpha1.DataKey) kind.Input {
	input := kind.Input{Field: field + ".secret", Kind: readSecret, Name: string(secret), Whole: key == ""}
	if secret == "" {
		input.Field, input.Kind, input.Name = field+".configMap", readConfigMap, string(configMap)
	}
	if key != "" {
		input.Keys, input.KeyField = []string{string(key)}, field+".key"
	}
	return input
}

// declared yields the variables of the App's env and of its sidecars'.
func declared(spec *v1alpha1.AppSpec) iter.Seq[v1alpha1.EnvVar] {
	all := slices.Clip(spec.Env)
	for _, sidecar := range spec.Sidecars {
		all = append(all, sidecar.Env...)
	}
	return slices.Values(all)
}
