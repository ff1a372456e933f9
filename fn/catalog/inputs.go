package catalog

import (
	"k8s.io/apimachinery/pkg/runtime"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/kinds/app"
	"allotment.dev/allotment/fn/kinds/bucket"
	"allotment.dev/allotment/fn/kinds/database"
	"allotment.dev/allotment/fn/kinds/task"
	"allotment.dev/allotment/fn/untyped"
)

// Inputs returns the Secrets and ConfigMaps that an object's spec names, if it is a resource of a built-in kind. A spec that cannot
// be decoded names none: its schema says what is wrong with it.
func Inputs(xr map[string]any) []kind.Input {
	if untyped.Text(xr, "apiVersion") != v1alpha1.APIVersion {
		return nil
	}
	switch untyped.Text(xr, "kind") {
	case "App":
		return askAbout(xr, app.Inputs)
	case "Bucket":
		return askAbout(xr, bucket.Inputs)
	case "Database":
		return askAbout(xr, database.Inputs)
	case "Task":
		return askAbout(xr, task.Inputs)
	default:
		return nil
	}
}

// WhyNoKey returns why a Secret lacks a key that its kind publishes only at times, or "".
func WhyNoKey(secret string, labels map[string]string, key string) string {
	return app.WhyNoKey(secret, labels, key)
}

func askAbout[Spec any](xr map[string]any, inputs func(*Spec) []kind.Input) []kind.Input {
	var spec Spec
	if runtime.DefaultUnstructuredConverter.FromUnstructured(untyped.Map(xr, "spec"), &spec) != nil {
		return nil
	}
	return inputs(&spec)
}
