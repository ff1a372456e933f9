package engine

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	kjson "k8s.io/apimachinery/pkg/util/json"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/record"
	"allotment.dev/allotment/fn/untyped"
)

// form is an object as it is sent to Crossplane. The engine handles children of any kind, so from here on they are untyped.
type form map[string]any

// newForm makes a form of a kind.Child's Object.
func newForm(obj any) (form, error) {
	m, isMap := obj.(map[string]any)
	if !isMap {
		if obj == nil {
			return nil, errors.New("it has no object")
		}
		var err error
		if m, err = runtime.DefaultUnstructuredConverter.ToUnstructured(obj); err != nil {
			return nil, fmt.Errorf("cannot convert %T: %w", obj, err)
		}
	}
	f := form(m)
	delete(f, "status")
	prune(f, !isMap)
	for _, key := range []string{"ownerReferences", "uid", "resourceVersion", "generation", "creationTimestamp", "managedFields"} {
		delete(f.at("metadata"), key)
	}
	delete(f.at("metadata", "labels"), v1alpha1.LabelRetain)
	for _, mark := range []string{v1alpha1.AnnotationLastDesired, v1alpha1.AnnotationGroup, v1alpha1.AnnotationAdopted} {
		delete(f.at("metadata", "annotations"), mark)
	}
	if isSecret(f.ref()) {
		return f, f.foldStringData()
	}
	return f, nil
}

// prune drops nulls, and the empty maps that Go's zero structs leave. Applying one of those again can count as a write.
func prune(m map[string]any, emptyMaps bool) {
	for key, value := range m {
		switch value := value.(type) {
		case nil:
			delete(m, key)
		case map[string]any:
			prune(value, emptyMaps)
			if emptyMaps && len(value) == 0 && key != "emptyDir" && key != "selector" && !strings.HasSuffix(key, "Selector") {
				delete(m, key)
			}
		case []any:
			for _, item := range value {
				if item, ok := item.(map[string]any); ok {
					prune(item, emptyMaps)
				}
			}
		}
	}
}

// foldStringData moves a Secret's stringData into its data, since server-side apply cannot own the former.
func (f form) foldStringData() error {
	for key, value := range f.at("stringData") {
		text, ok := value.(string)
		if !ok {
			return fmt.Errorf("stringData.%s is not a string", key)
		}
		f.ensure("data")[key] = base64.StdEncoding.EncodeToString([]byte(text))
	}
	delete(f, "stringData")
	return nil
}

// at returns the map at a path, or nil.
func (f form) at(path ...string) form { return untyped.Map(map[string]any(f), path...) }

// ensure returns the map at a path, making it if need be.
func (f form) ensure(path ...string) form { return untyped.Ensure(f, path...) }

func (f form) text(key string) string { return untyped.Text(f[key]) }

func (f form) setDefault(key string, value any) {
	if _, ok := f[key]; !ok {
		f[key] = value
	}
}

func (f form) ref() kind.Ref {
	return kind.Ref{APIVersion: f.text("apiVersion"), Kind: f.text("kind"), Name: f.at("metadata").text("name")}
}

// isStub reports whether the form only names an object, as that of a child that cannot be worked out yet does.
func (f form) isStub() bool {
	for key := range f {
		if key != "apiVersion" && key != "kind" && key != "metadata" {
			return false
		}
	}
	return true
}

// addLabels adds the labels that the form lacks. The two that name the resource are not the kind's to choose.
func (f form) addLabels(labels map[string]string) {
	own := f.ensure("metadata", "labels")
	for key, value := range labels {
		if _, ok := own[key]; !ok || key == v1alpha1.LabelKind || key == v1alpha1.LabelName {
			own[key] = value
		}
	}
}

// public returns the form with a Secret's values blanked.
func (f form) public() form {
	if !isSecret(f.ref()) || len(f.at("data")) == 0 {
		return f
	}
	blank := map[string]any{}
	for key := range f.at("data") {
		blank[key] = ""
	}
	public := maps.Clone(f)
	public["data"] = blank
	return public
}

// record returns the form in the stored format of package record.
func (f form) record() (string, error) { return record.Write(f.public()) }

// get returns the value at a path, or nil.
func (f form) get(path ...string) any { return untyped.At(map[string]any(f), path...) }

// set puts a value at a path, or removes what is there for nil.
func (f form) set(value any, path ...string) {
	parent, key := path[:len(path)-1], path[len(path)-1]
	if value != nil {
		f.ensure(parent...)[key] = value
		return
	}
	delete(f.at(parent...), key)
	// A form that is built has no empty map of annotations, and a held one must have the same record.
	if len(parent) > 0 && parent[len(parent)-1] == "annotations" && len(f.at(parent...)) == 0 {
		f.set(nil, parent...)
	}
}

// change makes the changes that name a field.
func (f form) change(changes []kind.Change) error {
	for _, change := range changes {
		if len(change.Field) == 0 {
			continue
		}
		var value any
		encoded, err := json.Marshal(change.Value)
		if err == nil {
			err = kjson.Unmarshal(encoded, &value)
		}
		if err != nil {
			return fmt.Errorf("cannot set %v: %w", change.Field, err)
		}
		f.set(value, change.Field...)
	}
	return nil
}
