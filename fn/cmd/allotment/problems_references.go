package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kschema "k8s.io/apimachinery/pkg/runtime/schema"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/preview"
	"allotment.dev/allotment/fn/schema"
	"allotment.dev/allotment/fn/untyped"
)

// maxSuggestions bounds the names that a misspelling is compared with, so that many misses among many resources stay cheap.
const maxSuggestions = 200

// resourceNames holds the names of what exists or is in the files, of the kinds that an App can refer to.
type resourceNames map[scope]map[string]bool

// scope is a kind in a namespace. A reference names no group: it is to a resource of any group, or else to a core object.
type scope struct {
	namespace, kind string
	resource        bool
}

func (s *session) resourceNames() resourceNames {
	names, composite := resourceNames{}, map[kschema.GroupKind]bool{}
	for _, k := range s.world.Kinds() {
		composite[k.GVK.GroupKind()] = true
	}
	for _, ref := range slices.AppendSeq(s.world.Refs(), maps.Keys(s.sources)) {
		in := scope{ref.Namespace, ref.Kind, composite[kschema.GroupKind{Group: ref.Group, Kind: ref.Kind}]}
		if !in.resource && ref.Group != "" {
			continue
		}
		if names[in] == nil {
			names[in] = map[string]bool{}
		}
		names[in][ref.Name] = true
	}
	return names
}

// references checks what one App refers to.
type references struct {
	*session

	namespace string
	names     resourceNames
	problems  []*kind.Problem
}

// missingReferences has a problem for each of an App's references that names nothing in the files. The function tells of the
// first only.
func (s *session) missingReferences(xr *unstructured.Unstructured, names resourceNames) []*kind.Problem {
	if ref := preview.RefOf(xr); ref.Group != v1alpha1.Group || ref.Kind != "App" {
		return nil
	}
	r := &references{session: s, namespace: xr.GetNamespace(), names: names}
	for i, use := range mapsAt(xr, "spec", "uses") {
		r.binding(fmt.Sprintf("spec.uses[%d]", i), use)
	}
	for i, variable := range mapsAt(xr, "spec", "env") {
		r.binding(fmt.Sprintf("spec.env[%d].from", i), untyped.Map(variable, "from"))
		for _, kindName := range []string{"Secret", "ConfigMap"} {
			from := untyped.Map(variable, "from"+kindName)
			r.object(fmt.Sprintf("spec.env[%d].from%s", i, kindName), kindName, untyped.Text(from, "name"), untyped.Text(from, "key"))
		}
	}
	for _, list := range []string{"envFrom", "files"} {
		for i, item := range mapsAt(xr, "spec", list) {
			r.object(fmt.Sprintf("spec.%s[%d].secret", list, i), "Secret", untyped.Text(item, "secret"), "")
			r.object(fmt.Sprintf("spec.%s[%d].configMap", list, i), "ConfigMap", untyped.Text(item, "configMap"), "")
		}
	}
	return r.problems
}

func (r *references) objects(kindName string) map[string]bool {
	return r.names[scope{namespace: r.namespace, kind: kindName}]
}

func (r *references) resources(kindName string) map[string]bool {
	return r.names[scope{namespace: r.namespace, kind: kindName, resource: true}]
}

func suggestName(name string, peers map[string]bool) string {
	if len(peers) <= maxSuggestions {
		return schema.Suggest(name, slices.Collect(maps.Keys(peers)))
	}
	return ""
}

func (r *references) problemf(path, format string, args ...any) {
	r.problems = append(r.problems, kind.FieldProblemf("", path, format, args...))
}

func (r *references) missing(path, what, hint string) {
	r.problemf(path, "these files have no %s in the namespace %s; %s", what, r.namespace, cmp.Or(hint, "the App will wait until the cluster has one"))
}

func (r *references) binding(path string, use map[string]any) {
	kindName, name, user := untyped.Text(use, "kind"), untyped.Text(use, "name"), untyped.Text(use, "user")
	secret := kind.BindingName(kindName, name, user)
	switch secrets := r.objects("Secret"); {
	case kindName == "":
	case secrets[secret]:
		r.object(path, "Secret", secret, untyped.Text(use, "key"))
	case !r.resources(kindName)[name]:
		hint := schema.Suggest(kindName, r.kindNames())
		if slices.Contains(r.kindNames(), kindName) {
			hint = suggestName(name, r.resources(kindName))
		}
		r.missing(path, fmt.Sprintf("%s %q, nor a Secret %q,", kindName, name, secret), hint)
	case secrets[kind.BindingName(kindName, name, "")]:
		r.problemf(path+".user", "the %s %q has no user %q; add it to that resource's users", kindName, name, user)
	}
}

// object checks that a Secret or a ConfigMap is there and, given a key, has it.
func (r *references) object(path, kindName, name, key string) {
	if name != "" && !r.objects(kindName)[name] {
		r.missing(path, fmt.Sprintf("%s %q", kindName, name), suggestName(name, r.objects(kindName)))
	}
	if o := r.world.Get(preview.Ref{Kind: kindName, Namespace: r.namespace, Name: name}); o != nil && key != "" {
		if keys := slices.Sorted(maps.Keys(untyped.Map(o.Object, "data"))); !slices.Contains(keys, key) {
			r.problemf(path+".key", "the %s %q has no key %q; %s", kindName, name, key,
				cmp.Or(schema.Suggest(key, keys), "its keys are: "+strings.Join(keys, ", ")))
		}
	}
}
