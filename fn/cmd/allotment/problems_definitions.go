package main

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/kubernetes/scheme"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/blueprint"
	"allotment.dev/allotment/fn/manifest"
	"allotment.dev/allotment/fn/object"
	"allotment.dev/allotment/fn/preview"
	"allotment.dev/allotment/fn/schema"
	"allotment.dev/allotment/fn/schema/xrd"
	"allotment.dev/allotment/fn/settings"
	"allotment.dev/allotment/fn/untyped"
)

const crossplaneGroup = "apiextensions.crossplane.io"

var (
	settingsName = regexp.MustCompile(`EnvironmentConfig "?([a-z0-9.-]*[a-z0-9])`)
	// settingsField matches the ways in which a message about settings names a key.
	settingsField = regexp.MustCompile(`unknown field "([^"]+)"|: ([a-z][A-Za-z]*(?:[.\[]\S+)?): |Go struct field \w*\.(\S+)`)
)

func (s *session) kindNames() []string {
	var names []string
	for _, k := range s.world.Kinds() {
		names = append(names, k.GVK.Kind)
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// misspeltKind reports an object that was meant as a resource, which would otherwise pass as any other object does.
func (s *session) misspeltKind(doc manifest.Document) bool {
	o := doc.Object
	// A blueprint's kind may have the name of one of Kubernetes' own.
	if scheme.Scheme.Recognizes(o.GroupVersionKind()) {
		return false
	}
	group := preview.RefOf(o).Group
	unknown := fmt.Sprintf("no matches for kind %q in version %q; ", o.GetKind(), o.GetAPIVersion())
	for _, k := range s.world.Kinds() {
		// A group with no dot is one of Kubernetes' own, such as apps, to which nobody can add a kind.
		if k.GVK.Kind == o.GetKind() && (!strings.Contains(group, ".") || strings.HasPrefix(group, "allotment") || schema.Suggest(group, []string{k.GVK.Group}) != "") {
			s.noted = append(s.noted, doc.Problem("apiVersion", unknown+fmt.Sprintf("did you mean %q?", k.GVK.GroupVersion().String())))
			return true
		}
	}
	hint := schema.Suggest(o.GetKind(), s.kindNames())
	ownGroup := slices.ContainsFunc(s.world.Kinds(), func(k *schema.Kind) bool { return k.GVK.Group == group })
	if group != v1alpha1.Group && (!ownGroup || hint == "") {
		return false
	}
	hint = cmp.Or(hint, "the kinds are "+strings.Join(s.kindNames(), ", ")+": for another, add its XRD and Composition to the files")
	s.noted = append(s.noted, doc.Problem("kind", unknown+hint))
	return true
}

// checkDefinitions checks what the platform team writes, whether or not any resource in the files makes use of it.
func (s *session) checkDefinitions(docs []manifest.Document) {
	for _, doc := range docs {
		switch ref := preview.RefOf(doc.Object); {
		case ref.Group != crossplaneGroup:
		case ref.Kind == "CompositeResourceDefinition":
			// An XRD that cannot be read at all was reported when it was applied.
			if _, err := schema.FromXRD(doc.Object.Object); err == nil {
				s.note(doc, xrd.Check(doc.Object.Object))
			}
		case ref.Kind == "Composition":
			s.checkBlueprints(doc)
		case ref.Kind == "EnvironmentConfig" && ref.Name == "allotment":
			s.checkSettings(doc)
		case ref.Kind == "EnvironmentConfig" && strings.HasPrefix(ref.Name, "allotment-"):
			base := s.world.Get(preview.Ref{Group: crossplaneGroup, Kind: ref.Kind, Name: "allotment"})
			// Without the layer beneath it, this one may rightly be incomplete.
			if base != nil {
				s.checkSettings(doc, base)
			}
		}
	}
}

func (s *session) checkBlueprints(doc manifest.Document) {
	var props *extv1.JSONSchemaProps
	for _, k := range s.world.Kinds() {
		served := func(key string) string { return untyped.Text(doc.Object.Object, "spec", "compositeTypeRef", key) }
		if k.GVK.Kind == served("kind") && k.GVK.GroupVersion().String() == served("apiVersion") {
			props = k.Props()
		}
	}
	for i, step := range mapsAt(doc.Object, "spec", "pipeline") {
		if !hasBlueprint(step) {
			continue
		}
		input, err := object.From(step["input"])
		if !s.note(doc, err) {
			continue
		}
		for _, mistake := range blueprint.Check(input.At("blueprint"), props) {
			s.noted = append(s.noted, doc.Problem(fmt.Sprintf("spec.pipeline[%d].input.%s", i, mistake.Field), mistake.Message))
		}
	}
}

func hasBlueprint(step map[string]any) bool {
	input, _ := step["input"].(map[string]any)
	return input["blueprint"] != nil && strings.HasPrefix(untyped.Text(input, "apiVersion"), "fn."+v1alpha1.Group+"/")
}

// blueprintStep returns the path of the step of a Composition that holds a blueprint.
func blueprintStep(composition *unstructured.Unstructured) string {
	return fmt.Sprintf("spec.pipeline[%d]", max(slices.IndexFunc(mapsAt(composition, "spec", "pipeline"), hasBlueprint), 0))
}

// checkSettings checks an EnvironmentConfig on top of those beneath it.
func (s *session) checkSettings(doc manifest.Document, beneath ...*unstructured.Unstructured) {
	var layers []settings.Layer
	for _, config := range append(beneath, doc.Object) {
		o, err := object.From(config.Object)
		if !s.note(doc, err) {
			return
		}
		layers = append(layers, settings.Layer{Source: "EnvironmentConfig " + config.GetName(), Data: o.At("data")})
	}
	loader := settings.NewLoader()
	if _, err := loader.Load(object.Object{}, layers[:len(beneath)]...); err != nil {
		return
	}
	if _, err := loader.Load(object.Object{}, layers...); err != nil {
		s.noted = append(s.noted, settingsProblem(doc, err.Error()))
	}
}

// placeInSettings places a message at the topmost of the EnvironmentConfigs that it starts with.
func (s *session) placeInSettings(message string) (manifest.Problem, bool) {
	layers, _, _ := strings.Cut(message, ": ")
	names := settingsName.FindAllStringSubmatch(layers, -1)
	if len(names) == 0 {
		return manifest.Problem{}, false
	}
	doc, ok := s.sources[preview.Ref{Group: crossplaneGroup, Kind: "EnvironmentConfig", Name: names[len(names)-1][1]}]
	return settingsProblem(doc, message), ok
}

func settingsProblem(doc manifest.Document, message string) manifest.Problem {
	path := "data"
	if m := settingsField.FindStringSubmatch(message); m != nil {
		path += "." + cmp.Or(m[1:]...)
	}
	return doc.Problem(path, string(v1alpha1.ReasonInvalidSettings)+": "+message)
}
