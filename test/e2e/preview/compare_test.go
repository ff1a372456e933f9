//go:build e2e

package preview_test

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/manifest"
	"allotment.dev/allotment/fn/record"
	"allotment.dev/allotment/test/e2e/harness"
)

// compare checks that the cluster has the rendered objects and no others, each applied in the same form and still holding every field of it.
func compare(n *harness.Tenant, rendered []manifest.Document) error {
	want, kinds := map[string]*unstructured.Unstructured{}, map[string]bool{}
	for _, doc := range rendered {
		o := doc.Object
		want[identity(o)] = o
		kinds[strings.TrimSuffix(o.GetKind()+"."+o.GroupVersionKind().Group, ".")] = true
	}
	var errs []error
	for _, live := range n.Admin.List(strings.Join(slices.Sorted(maps.Keys(kinds)), ",")) {
		o := want[identity(&live)]
		if o == nil {
			continue
		}
		delete(want, identity(o))
		if diff := cmp.Diff(form(o), form(&live)); diff != "" {
			errs = append(errs, fmt.Errorf("%s, -render +cluster:\n%s", identity(o), diff))
		}
		if path := firstMissing(form(o), steady(live.Object), ""); path != "" {
			errs = append(errs, fmt.Errorf("%s has another %s in the cluster", identity(o), path))
		}
		if diff := cmp.Diff(children(o), children(&live)); diff != "" {
			errs = append(errs, fmt.Errorf("the children of %s, -render +cluster:\n%s", identity(o), diff))
		}
	}
	for name := range want {
		errs = append(errs, fmt.Errorf("the cluster has no %s", name))
	}
	return errors.Join(errs...)
}

func identity(o *unstructured.Unstructured) string {
	return o.GetAPIVersion() + " " + o.GetKind() + "/" + volatile.ReplaceAllString(o.GetName(), "~")
}

// form is what Crossplane was told to apply for a child, and the spec with its defaults for a resource from the files.
func form(o *unstructured.Unstructured) any {
	if recorded, err := record.Read(o.GetAnnotations()[v1alpha1.AnnotationLastDesired]); err == nil {
		return steady(recorded)
	}
	spec, _, _ := unstructured.NestedMap(o.Object, "spec")
	delete(spec, "crossplane")
	return steady(map[string]any{"spec": spec})
}

func children(o *unstructured.Unstructured) []string {
	refs, _, _ := unstructured.NestedSlice(o.Object, "spec", "crossplane", "resourceRefs")
	var names []string
	for _, item := range refs {
		ref, _ := item.(map[string]any)
		names = append(names, volatile.ReplaceAllString(fmt.Sprint(ref["kind"], "/", ref["name"]), "~"))
	}
	return names
}

// volatile matches times, which no preview can know.
var volatile = regexp.MustCompile(`\d{4}-\d\d-\d\dT[\d:]{8}Z|\d{8}[Tt-]?\d{6}[Zz]?`)

// salted are the annotations that hold a UID, or a hash that takes in the UIDs of Secrets.
var salted = []string{
	"allotment.dev/storage-uid", "allotment.dev/archive-namespace-uid", "allotment.dev/values", "allotment.dev/rolled-for", "allotment.dev/template",
	"allotment.dev/archive-for", "allotment.dev/resource-uid",
}

// steady returns a value without what follows from the clock, from UIDs and from generated values.
func steady(value any) any {
	switch value := value.(type) {
	case string:
		return volatile.ReplaceAllString(value, "~")
	case []any:
		list := make([]any, len(value))
		for i, item := range value {
			list[i] = steady(item)
		}
		return list
	case map[string]any:
		m := map[string]any{}
		for key, item := range value {
			m[key] = steady(item)
			if slices.Contains(salted, key) || value["kind"] == "Secret" && key == "data" {
				m[key] = keysOf(item)
			}
		}
		// Of two routes for one host, the later has this only if it was made in another second.
		delete(m, "allotment.dev/held-since")
		return m
	}
	return value
}

func keysOf(value any) string {
	m, _ := value.(map[string]any)
	return strings.Join(slices.Sorted(maps.Keys(m)), " ")
}

// firstMissing returns the path of a field of want that have lacks or has otherwise, or "". The server drops zero values.
func firstMissing(want, have any, path string) string {
	switch want := want.(type) {
	case map[string]any:
		m, _ := have.(map[string]any)
		for key, item := range want {
			if missing := firstMissing(item, m[key], path+"."+key); missing != "" {
				return missing
			}
		}
	case []any:
		list, _ := have.([]any)
		if len(list) != len(want) {
			return path
		}
		for i, item := range want {
			if missing := firstMissing(item, list[i], fmt.Sprintf("%s[%d]", path, i)); missing != "" {
				return missing
			}
		}
	default:
		if want != have && (have != nil || !slices.Contains([]any{"", false, int64(0)}, want)) {
			return fmt.Sprintf("%s: %v, not %v", path, have, want)
		}
	}
	return ""
}
