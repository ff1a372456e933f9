package preview

import (
	"encoding/base64"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/schema"
	"allotment.dev/allotment/fn/untyped"
)

// Apply does what `kubectl apply` does. The API server's refusal is a
// *schema.InvalidError. An XRD or a Composition adds or changes a kind.
func (w *World) Apply(o *unstructured.Unstructured) error {
	o = o.DeepCopy()
	delete(o.Object, "status")
	if !w.IsComposite(o) || w.objects[RefOf(o)] != nil {
		if err := checkPlain(o); err != nil {
			return err
		}
	}
	normalize(o)
	ref, next := RefOf(o), o.DeepCopy()
	if old := w.objects[ref]; old != nil {
		merged := mergeOnto(old, o, w.declared[ref])
		next.Object["metadata"] = merged.Object["metadata"]
		// An adopted object has two authors, and a file leaves the fields of the other.
		if keyOf(old) != "" && old.GetAnnotations()[v1alpha1.AnnotationAdoptBy] != "" {
			next = merged
		}
		kept := old.DeepCopy()
		if status, ok := kept.Object["status"]; ok {
			next.Object["status"] = status
		}
		// Crossplane's own part of the spec is not in the user's file, and stays.
		if machinery, ok := field(kept, "spec", "crossplane").(map[string]any); ok {
			if spec, ok := next.Object["spec"].(map[string]any); ok {
				given, _ := spec["crossplane"].(map[string]any)
				dropPin(machinery, w.declared[ref])
				maps.Copy(machinery, given)
				spec["crossplane"] = machinery
			}
		}
	}
	if err := w.admit(next); err != nil {
		return err
	}
	if err := w.define(o); err != nil {
		return err
	}
	w.declared[ref] = o
	w.write(next)
	return nil
}

// Update replaces a whole object, status included, if the API server would allow the change.
func (w *World) Update(o *unstructured.Unstructured) error {
	o = o.DeepCopy()
	normalize(o)
	if err := w.admit(o); err != nil {
		return err
	}
	if err := w.define(o); err != nil {
		return err
	}
	w.write(o)
	return nil
}

// Load takes an object as existing, with its status and UID, and does not validate it against its schema.
func (w *World) Load(o *unstructured.Unstructured) error {
	o = o.DeepCopy()
	if err := checkPlain(o); err != nil && !isMarkedChild(o) {
		return err
	}
	w.noteLoaded(o)
	normalize(o)
	k, err := w.schemaOf(o)
	if err == nil && k != nil {
		err = k.Default(o.Object)
	}
	if err != nil {
		return err
	}
	if err := w.define(o); err != nil {
		return err
	}
	ref := RefOf(o)
	for _, owner := range o.GetOwnerReferences() {
		w.learnUID(ownerRef(owner, ref.Namespace), owner.UID)
	}
	// Exported without its Namespace, a Database's Cluster would be taken for a copy.
	w.learnUID(Ref{Kind: kindNamespace, Name: ref.Namespace}, types.UID(o.GetAnnotations()[v1alpha1.AnnotationArchiveNamespace]))
	delete(w.applied, ref)
	w.loaded[ref] = true
	if old := w.objects[ref]; old != nil && o.GetUID() != "" && o.GetUID() != old.GetUID() {
		w.store(ref, nil)
	}
	w.write(o)
	return nil
}

// admit defaults o and checks it against its schema and the object it replaces.
func (w *World) admit(o *unstructured.Unstructured) error {
	k, err := w.schemaOf(o)
	if err != nil {
		return err
	}
	old := w.objects[RefOf(o)]
	switch {
	case k == nil:
		return checkChange(o, old)
	case old == nil:
		return k.Admit(o.Object, nil)
	case equal(o.Object, old.Object):
		return nil
	}
	return k.Admit(o.Object, old.Object)
}

// checkPlain refuses what no object can have, whatever its kind.
func checkPlain(o *unstructured.Unstructured) error {
	if err := schema.CheckMetadata(o.Object); err != nil {
		return err
	}
	if o.GetName() == "" {
		return refuse(o, "metadata.name", "Required value: name is required")
	}
	if o.GetAPIVersion() != "v1" || (o.GetKind() != "Secret" && o.GetKind() != "ConfigMap") {
		return nil
	}
	for _, part := range []string{"data", "stringData"} {
		values, _ := o.Object[part].(map[string]any)
		for _, key := range slices.Sorted(maps.Keys(values)) {
			// No message quotes the value: it may be a secret.
			value, ok := values[key].(string)
			if !ok && values[key] != nil {
				return refuse(o, part+"."+key, "must be of type string; put the value in quotes to make it text")
			}
			if _, err := base64.StdEncoding.DecodeString(value); err != nil && part == "data" && o.GetKind() == "Secret" {
				return refuse(o, part+"."+key, fmt.Sprintf("%v; encode the value, or put it under stringData", err))
			}
		}
	}
	return nil
}

// normalize makes the changes that the API server makes to built-in kinds and that the function can see.
func normalize(o *unstructured.Unstructured) {
	delete(metadata(o), "managedFields")
	if o.GetAPIVersion() != "v1" {
		return
	}
	switch o.GetKind() {
	case kindNamespace:
		untyped.Ensure(o.Object, "metadata", "labels")[corev1.LabelMetadataName] = o.GetName()
	case "Secret":
		values, _ := o.Object["stringData"].(map[string]any)
		for key, value := range values {
			s, _ := value.(string)
			untyped.Ensure(o.Object, "data")[key] = base64.StdEncoding.EncodeToString([]byte(s))
		}
		delete(o.Object, "stringData")
	}
}

func refuse(o *unstructured.Unstructured, path, message string) error {
	return &schema.InvalidError{Kind: o.GetKind(), Name: o.GetName(), Problems: []schema.Problem{{Field: path, Message: message}}}
}
