package compat_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"allotment.dev/allotment/fn/preview"
	"allotment.dev/allotment/fn/untyped"
)

// lastingFields are what an object of any kind must keep, if it has them. A map may gain keys.
var lastingFields = []string{
	"metadata uid",
	"metadata annotations crossplane.io/composition-resource-name",
	"metadata labels",
	"data",
	"spec configuration destinationPath",
	"status backup archive",
	"status url",
	"status deletionPolicy",
}

// facts returns all that an upgrade must leave as it is on an object, by a name for each.
func facts(o *unstructured.Unstructured) map[string]string {
	found := map[string]string{}
	note := func(name string, value any) {
		if value != nil {
			found[name] = show(value)
		}
	}
	for _, path := range lastingFields {
		value := untyped.At(o.Object, strings.Fields(path)...)
		if entries, ok := value.(map[string]any); ok {
			for key, entry := range entries {
				note(path+" "+key, entry)
			}
		} else {
			note(path, value)
		}
	}
	// A selector that gains a key selects other pods, so it is one fact.
	note("selector", untyped.At(o.Object, "spec", "selector"))
	note("pod selector", untyped.At(o.Object, "spec", "podSelector"))
	for _, plugin := range untyped.List(o.Object, "spec", "plugins") {
		note("archive", untyped.At(plugin, "parameters", "serverName"))
	}
	for _, held := range untyped.List(o.Object, "status", "holdsData") {
		note(fmt.Sprint("holdsData ", untyped.At(held, "kind"), "/", untyped.At(held, "name")), untyped.At(held, "uid"))
	}
	for _, owner := range o.GetOwnerReferences() {
		note("owner "+owner.Kind+"/"+owner.Name, owner.UID)
	}
	for _, rule := range untyped.List(o.Object, "spec", "rules") {
		note("host "+untyped.Text(rule, "host"), untyped.At(rule, "host"))
	}
	note("hosts", untyped.At(o.Object, "spec", "hostnames"))
	return found
}

// postgresPodFields are the fields of a Cluster that CloudNativePG makes its pods from. The pod revision is in env.
var postgresPodFields = []string{"env", "imageName", "resources", "affinity", "topologySpreadConstraints", "priorityClassName", "probes"}

// podTemplate returns the part of an object whose change replaces pods, or nil.
func podTemplate(o *unstructured.Unstructured) map[string]any {
	switch ref := preview.RefOf(o); {
	case ref.Kind == "CronJob":
		return untyped.Map(o.Object, "spec", "jobTemplate", "spec", "template")
	case ref.Kind == "Cluster" && ref.Group == "postgresql.cnpg.io":
		return pick(o, postgresPodFields)
	case ref.Kind == "Pooler":
		return pick(o, []string{"template", "pgbouncer"})
	}
	return untyped.Map(o.Object, "spec", "template")
}

func pick(o *unstructured.Unstructured, fields []string) map[string]any {
	picked := map[string]any{}
	for name, value := range untyped.Map(o.Object, "spec") {
		if slices.Contains(fields, name) {
			picked[name] = value
		}
	}
	return picked
}

func show(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err) // Every value here was read from JSON.
	}
	return string(text)
}
