package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/preview"
	"allotment.dev/allotment/fn/schema"
)

// maxSuggestions bounds the names that a misspelling is compared with, so that many misses among many resources stay cheap.
const maxSuggestions = 200

// resourceNames holds the names of what exists or is in the files, by namespace and kind.
type resourceNames map[preview.Ref]map[string]bool

func (s *session) resourceNames() resourceNames {
	names := resourceNames{}
	for _, ref := range slices.AppendSeq(s.world.Refs(), maps.Keys(s.sources)) {
		scope := preview.Ref{Kind: ref.Kind, Namespace: ref.Namespace}
		if names[scope] == nil {
			names[scope] = map[string]bool{}
		}
		names[scope][ref.Name] = true
	}
	return names
}

// missingBindings has a message for each of an App's references that names nothing in the files.
func (s *session) missingBindings(xr *unstructured.Unstructured, names resourceNames) []string {
	if ref := preview.RefOf(xr); ref.Group != v1alpha1.Group || ref.Kind != "App" {
		return nil
	}
	var messages []string
	check := func(path string, use map[string]any) {
		kind, name := textAt(use, "kind"), textAt(use, "name")
		secret := name + "-" + strings.ToLower(kind)
		if user := textAt(use, "user"); user != "" {
			secret = name + "." + strings.ReplaceAll(user, "_", "-") + "-" + strings.ToLower(kind)
		}
		peers := names[preview.Ref{Kind: kind, Namespace: xr.GetNamespace()}]
		if kind == "" || peers[name] || names[preview.Ref{Kind: "Secret", Namespace: xr.GetNamespace()}][secret] {
			return
		}
		hint := schema.Suggest(kind, s.kindNames())
		if slices.Contains(s.kindNames(), kind) {
			hint = ""
			if len(peers) <= maxSuggestions {
				hint = schema.Suggest(name, slices.Collect(maps.Keys(peers)))
			}
		}
		messages = append(messages, fmt.Sprintf("%s: these files have no %s %q, nor a Secret %q, in the namespace %s; %s",
			path, kind, name, secret, xr.GetNamespace(), cmp.Or(hint, "the App will wait until the cluster has one")))
	}
	for i, use := range mapsAt(xr, "spec", "uses") {
		check(fmt.Sprintf("spec.uses[%d]", i), use)
	}
	for i, variable := range mapsAt(xr, "spec", "env") {
		from, _ := variable["from"].(map[string]any)
		check(fmt.Sprintf("spec.env[%d].from", i), from)
	}
	return messages
}
