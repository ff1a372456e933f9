package diff

import (
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/json"

	"allotment.dev/allotment/fn/untyped"
)

// keepUnapplied adds to a file's object the fields that an apply would leave on the existing one. An apply removes only what an
// earlier apply set, so a server's default stays, and so does a count that was set with kubectl scale.
func keepUnapplied(file, existing *unstructured.Unstructured) {
	own := runtime.DeepCopyJSON(ownFields(existing))
	applied := appliedFields(existing)
	if applied == nil {
		// Helm and kubectl create leave no record. Such a tool may remove any field, but hardly the labels of others.
		applied = map[string]any{"spec": own["spec"], "data": own["data"]}
		if !strings.Contains(existing.GetAPIVersion(), ".") {
			delete(applied, "spec") // A built-in kind's spec is full of defaults that nothing here could put back.
		}
	}
	if values, ok := applied["stringData"].(map[string]any); ok {
		for key := range values {
			untyped.Ensure(applied, "data")[key] = ""
		}
	}
	keep(file.Object, own, applied)
}

// appliedFields returns a tree that has the keys which earlier applies set, client-side or server-side, or nil if there was none.
func appliedFields(o *unstructured.Unstructured) map[string]any {
	var applied map[string]any
	if json.Unmarshal([]byte(o.GetAnnotations()[corev1.LastAppliedConfigAnnotation]), &applied) == nil {
		return applied
	}
	for _, entry := range o.GetManagedFields() {
		var set map[string]any
		if entry.Operation != metav1.ManagedFieldsOperationApply || strings.Contains(entry.Manager, "crossplane.io") || entry.FieldsV1 == nil ||
			json.Unmarshal(entry.FieldsV1.GetRawBytes(), &set) != nil {
			continue
		}
		if applied == nil {
			applied = map[string]any{}
		}
		addFieldSet(applied, set)
	}
	return applied
}

func addFieldSet(tree, set map[string]any) {
	for key, inner := range set {
		if name, ok := strings.CutPrefix(key, "f:"); ok {
			inner, _ := inner.(map[string]any)
			addFieldSet(untyped.Ensure(tree, name), inner)
		}
	}
}

func keep(file, existing, applied map[string]any) {
	for key, have := range existing {
		was, wasApplied := applied[key]
		want, stated := file[key]
		haveMap, isMap := have.(map[string]any)
		wasMap, _ := was.(map[string]any)
		wantMap, wantsMap := want.(map[string]any)
		switch {
		case !stated && !wasApplied:
			file[key] = have
		case isMap && wantsMap:
			keep(wantMap, haveMap, wasMap)
		case isMap && !stated && slices.Contains([]string{"labels", "annotations", "data"}, key):
			keep(untyped.Ensure(file, key), haveMap, wasMap)
		case stated && reflect.DeepEqual(want, was) && covers(have, want):
			// A list that the file leaves as it was keeps the defaults in its items.
			file[key] = have
		}
	}
}

// covers reports whether have is want, but for more keys in its maps.
func covers(have, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		for key, value := range want {
			if !covers(untyped.At(have, key), value) {
				return false
			}
		}
		return true
	case []any:
		return slices.EqualFunc(untyped.List(have), want, covers)
	default:
		return have == want
	}
}
