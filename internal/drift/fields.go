package drift

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	kjson "k8s.io/apimachinery/pkg/util/json"

	"allotment.dev/allotment/fn/object"
	"allotment.dev/allotment/fn/untyped"
)

// A path leads from a pod's spec to one of its fields or list items.
type path []step

// A step is a map's field, or else the list item that has a key, given as JSON.
type step struct {
	field, key string
	// instead has the fields that take this one's place when it is removed, as a JSON object.
	instead string
}

// itemKey decodes the key by which managedFields name a list's item, such as k:{"name":"app"}. It returns nil for any other name.
func itemKey(name string) map[string]any {
	var key map[string]any
	if text, ok := strings.CutPrefix(name, "k:"); !ok || kjson.Unmarshal([]byte(text), &key) != nil {
		return nil
	}
	return key
}

// hasKey reports whether a list's item is the one that a key names. An item may leave a part of its key to the server's default.
func hasKey(item any, key map[string]any) bool {
	for name, want := range key {
		// A number that was sent may be of any Go type.
		if have := untyped.At(item, name); fmt.Sprint(have) != fmt.Sprint(want) && (have != nil || !isDefault(name, want)) {
			return false
		}
	}
	return true
}

// unsent returns the outermost fields in a set of managedFields that the observed value has and the sent one lacks.
func unsent(at path, owned object.Object, sent any, observed object.Object) []path {
	var extra []path
	for name, inner := range owned.Entries() {
		var (
			here step
			want any
			have object.Object
		)
		if field, ok := strings.CutPrefix(name, "f:"); ok {
			here, want, have = step{field: field}, untyped.At(sent, field), observed.At(field)
			if field == "serviceAccount" && want == nil {
				want = untyped.At(sent, "serviceAccountName") // The server keeps the two the same.
			}
		} else if key := itemKey(name); key != nil {
			here = step{key: name}
			want, have = sentItem(sent, key), observedItem(observed, key)
		}
		p := append(slices.Clip(at), here)
		switch {
		case !have.Exists():
		case want != nil:
			extra = append(extra, unsent(p, inner, want, have)...)
		case here.key != "":
			// Without the dot, the manager has only changed an item that something else added.
			if inner.At(".").Exists() {
				extra = append(extra, p)
			}
		case isPartly(inner):
			extra = append(extra, unsent(p, inner, nil, have)...)
		case !isDefault(here.field, have.Value()):
			p[len(at)].instead = alternatives(at, sent, observed)
			extra = append(extra, p)
		}
	}
	return extra
}

// alternatives returns the maps that were sent in a part of a container or in a volume, and that have not arrived. A probe has one
// handler and a volume one source, so while the wrong one is there the API server refuses Crossplane's, and it refuses none at all too.
func alternatives(at path, sent any, observed object.Object) string {
	if isVolume := len(at) == 2 && at[0].field == "volumes"; len(at) <= 2 && !isVolume {
		return ""
	}
	missing := map[string]any{}
	fields, _ := sent.(map[string]any)
	for name, value := range fields {
		if _, isMap := value.(map[string]any); isMap && !observed.At(name).Exists() {
			missing[name] = value
		}
	}
	text, _ := json.Marshal(missing) // It holds only what can be sent as JSON.
	return string(text)
}

// isPartly reports whether a set names a list's items, or some fields of a map that its manager did not add. Others may own the rest.
func isPartly(owned object.Object) bool {
	for name := range owned.Entries() {
		if strings.HasPrefix(name, "k:") || !owned.At(".").Exists() {
			return true
		}
	}
	return false
}

func sentItem(list any, key map[string]any) any {
	for _, item := range untyped.List(list) {
		if hasKey(item, key) {
			return item
		}
	}
	return nil
}

func observedItem(list object.Object, key map[string]any) object.Object {
	for item := range list.Items() {
		fields := map[string]any{}
		for name := range key {
			fields[name] = item.At(name).Value()
		}
		if hasKey(fields, key) {
			return item
		}
	}
	return object.Object{}
}

// defaults are the values that the API server gives to fields of a pod's spec. A manager that adds a probe or a volume, or that
// removes one of these fields, comes to own the default.
var defaults = map[string]any{
	"apiVersion": "v1", "defaultMode": int64(0o644), "divisor": "0", "dnsPolicy": "ClusterFirst", "expirationSeconds": int64(3600),
	"failureThreshold": int64(3), "path": "/", "periodSeconds": int64(10), "protocol": "TCP", "restartPolicy": "Always",
	"schedulerName": "default-scheduler", "scheme": "HTTP", "service": "", "successThreshold": int64(1),
	"terminationGracePeriodSeconds": int64(30), "terminationMessagePath": "/dev/termination-log", "terminationMessagePolicy": "File",
	"timeoutSeconds": int64(1), "volumeMode": "Filesystem",
}

func isDefault(field string, value any) bool {
	switch value := value.(type) {
	case map[string]any:
		return len(value) == 0 && field != "emptyDir"
	case []any:
		return false
	default:
		// The default of these two depends on the image's tag.
		return field == "imagePullPolicy" || field == "pullPolicy" || defaults[field] == value
	}
}

// String gives such as containers[app].env[PORT].
func (p path) String() string {
	var b strings.Builder
	for _, s := range p {
		if s.key == "" {
			b.WriteString("." + s.field)
			continue
		}
		var values []string
		for _, value := range itemKey(s.key) {
			values = append(values, fmt.Sprint(value))
		}
		slices.Sort(values)
		b.WriteString("[" + strings.Join(values, " ") + "]")
	}
	return strings.TrimPrefix(b.String(), ".")
}

// removeIn adds the field's removal to a strategic merge patch, given where the pods' spec is. Such a patch finds list items by
// their keys, so it stays right if the lists change before it is run.
func (p path) removeIn(patch map[string]any, pod []string) {
	at := untyped.Ensure(patch, pod...)
	for i, s := range p {
		last := i == len(p)-1
		switch {
		case s.key != "":
			list, key := p[i-1].field, itemKey(s.key)
			item, _ := sentItem(at[list], key).(map[string]any)
			if item == nil {
				item, at[list] = key, append(untyped.List(at, list), key)
			}
			if at = item; last {
				at["$patch"] = "delete"
			}
		case last:
			at[s.field] = nil
			_ = json.Unmarshal([]byte(s.instead), &at) // Where there is none, nothing is added.
		case p[i+1].key == "":
			at = untyped.Ensure(at, s.field)
		}
	}
}

// quote gives a patch as one word of a shell's command.
func quote(patch map[string]any) string {
	text, _ := json.Marshal(patch) // It holds only what was decoded from JSON.
	return "'" + strings.ReplaceAll(string(text), "'", `\u0027`) + "'"
}
