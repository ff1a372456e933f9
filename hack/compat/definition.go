package main

import (
	"fmt"
	"io/fs"
	"slices"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"
)

// definitionFiles match the XRDs, and the CRD of the function's input.
var definitionFiles = []string{"package/configuration/*/definition.yaml", "package/function/input.yaml"}

// A definition is an XRD or a CRD. They have the same form in the parts that users rely on.
type definition struct {
	Metadata struct {
		Name string `json:"name"`
	} `json:"metadata"`
	Spec struct {
		extv1.CustomResourceDefinitionSpec `json:",inline"`

		// Crossplane refuses an update that changes this.
		EnforcedCompositionRef struct {
			Name string `json:"name"`
		} `json:"enforcedCompositionRef"`
	} `json:"spec"`
}

// readDefinitions returns the definitions in a tree, by name.
func readDefinitions(root fs.FS) (map[string]definition, error) {
	found := map[string]definition{}
	for _, pattern := range definitionFiles {
		paths, err := fs.Glob(root, pattern)
		if err != nil {
			return nil, err
		}
		if len(paths) == 0 {
			return nil, fmt.Errorf("no file matches %s", pattern)
		}
		for _, path := range paths {
			data, err := fs.ReadFile(root, path)
			if err != nil {
				return nil, err
			}
			var d definition
			if err := yaml.Unmarshal(data, &d); err != nil {
				return nil, fmt.Errorf("%s: %w", path, err)
			}
			found[d.Metadata.Name] = d
		}
	}
	return found, nil
}

func definitionBreaks(released, current map[string]definition) []string {
	var breaks []string
	for name, was := range released {
		is, ok := current[name]
		if !ok {
			breaks = append(breaks, name+": removed")
			continue
		}
		breaks = append(breaks, at(name, nameBreaks(was, is))...)
		for _, version := range was.Spec.Versions {
			breaks = append(breaks, versionBreaks(name+"/"+version.Name, version, is.Spec.Versions)...)
		}
	}
	slices.Sort(breaks)
	return breaks
}

func nameBreaks(was, is definition) []string {
	old, names := was.Spec.Names, is.Spec.Names
	return slices.Concat(
		changed("group", was.Spec.Group, is.Spec.Group),
		changed("scope", was.Spec.Scope, is.Spec.Scope),
		changed("enforcedCompositionRef", was.Spec.EnforcedCompositionRef.Name, is.Spec.EnforcedCompositionRef.Name),
		changed("kind", old.Kind, names.Kind),
		changed("listKind", old.ListKind, names.ListKind),
		changed("plural", old.Plural, names.Plural),
		changed("singular", old.Singular, names.Singular),
		each("the short name %s is removed", without(old.ShortNames, names.ShortNames)),
		each("the category %s is removed", without(old.Categories, names.Categories)),
	)
}

func versionBreaks(path string, was extv1.CustomResourceDefinitionVersion, versions []extv1.CustomResourceDefinitionVersion) []string {
	i := slices.IndexFunc(versions, func(v extv1.CustomResourceDefinitionVersion) bool { return v.Name == was.Name })
	if i < 0 {
		return []string{path + ": removed"}
	}
	is := versions[i]
	var breaks []string
	if was.Served && !is.Served {
		breaks = append(breaks, "not served")
	}
	if scaleOf(was) != nil {
		breaks = append(breaks, changed("the scale subresource", scaleOf(was), scaleOf(is))...)
	}
	return append(at(path, breaks), schemaBreaks(path+" ", schemaOf(was), schemaOf(is))...)
}

func scaleOf(v extv1.CustomResourceDefinitionVersion) *extv1.CustomResourceSubresourceScale {
	if v.Subresources == nil {
		return nil
	}
	return v.Subresources.Scale
}

func schemaOf(v extv1.CustomResourceDefinitionVersion) *extv1.JSONSchemaProps {
	if v.Schema == nil {
		return nil
	}
	return v.Schema.OpenAPIV3Schema
}
