package diff

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"allotment.dev/allotment/fn/preview"
	"allotment.dev/allotment/fn/untyped"
	"allotment.dev/allotment/internal/build"
)

// identities are the sets of keys by which the items of a list may be told apart, tried in order.
var identities = [][]string{{"name"}, {"kind", "name", "user", "prefix"}, {"mountPath"}, {"step"}, {"host"}, {"key"}, {"port"}}

var (
	plainKey = regexp.MustCompile(`^[\w-]+$`)
	// ordered matches the lists whose order has a meaning although their items could be told apart.
	ordered = regexp.MustCompile(`\.(command|args|initContainers|pipeline|envFrom)$`)
	// digest matches the annotations that make pods roll when a value that they read changes. They are made from secrets.
	digest = regexp.MustCompile(`\.annotations\["allotment\.dev/(values|rolled-for)"\]$`)
	// bookkeeping matches the annotations in which an App notes what its other fields say anyway.
	bookkeeping = regexp.MustCompile(`^metadata\.annotations\["allotment\.dev/(values|release|reads|replicas)"\]$`)
)

// walker collects the differences between two forms of an object.
type walker struct {
	// spec says that a person wrote the form. The order of a list of names then means nothing, or shows in the children.
	spec  bool
	found []Field
}

func fields(ref preview.Ref, before, after *state) []Field {
	switch {
	case after.foreign, before.foreign && after.unclaimed:
		return nil // What another function does to its object is not known, and a hold changes nothing.
	case before.foreign, before.offered && !after.offered:
		return takeoverFields(ref, before, after)
	default:
		return changedFields(ref, before, after)
	}
}

func changedFields(ref preview.Ref, before, after *state) []Field {
	w := &walker{spec: after.composite}
	w.compare("", before.form, after.form)
	// Kubernetes does mind the order in a pod template.
	if was, is := untyped.At(before.form, "spec", "template"), untyped.At(after.form, "spec", "template"); !w.spec && !reflect.DeepEqual(was, is) &&
		!slices.ContainsFunc(w.found, func(f Field) bool { return strings.HasPrefix(f.Path, "spec.template") }) {
		w.found = append(w.found, Field{"spec.template", mask("(one order)"), mask("(another order)")})
	}
	isBookkeeping := func(f Field) bool { return bookkeeping.MatchString(f.Path) }
	if rest := slices.DeleteFunc(slices.Clone(w.found), isBookkeeping); len(rest) > 0 {
		w.found = rest
	}
	for i, f := range w.found {
		if digest.MatchString(f.Path) || groupKind(ref) == kindSecret && !strings.HasPrefix(f.Path, "metadata.labels") && f.Path != "type" {
			w.found[i] = f.masked(maskSecret)
		} else {
			w.found[i].Before, w.found[i].After = markUnbuilt(f.Before), markUnbuilt(f.After)
		}
	}
	return w.found
}

// markUnbuilt marks the digest and the commit that a preview makes up.
func markUnbuilt(value any) any {
	if text, ok := value.(string); ok {
		return build.Unknown.ReplaceAllString(text, string(maskUnknown))
	}
	return value
}

func (f Field) masked(with mask) Field {
	if f.Before != nil {
		f.Before = with
	}
	if f.After != nil {
		f.After = with
	}
	return f
}

// maskDoubtful hides the values of fields that were worked out from something unknown.
func maskDoubtful(found, doubtful []Field) []Field {
	for i, f := range found {
		_, hidden := f.After.(mask)
		if !hidden && slices.ContainsFunc(doubtful, func(d Field) bool { return strings.HasPrefix(f.Path, d.Path) || strings.HasPrefix(d.Path, f.Path) }) {
			found[i] = f.masked(maskUnknown)
		}
	}
	return found
}

func (w *walker) compare(path string, before, after any) {
	if reflect.DeepEqual(before, after) {
		return
	}
	wasMap, wasOK := before.(map[string]any)
	isMap, isOK := after.(map[string]any)
	// A map that comes or goes is shown key by key, but an item of a list as a whole.
	if wasOK && isOK || !strings.HasSuffix(path, "]") && (before == nil && len(isMap) > 0 || after == nil && len(wasMap) > 0) {
		keys := slices.Concat(slices.Collect(maps.Keys(wasMap)), slices.Collect(maps.Keys(isMap)))
		slices.Sort(keys)
		for _, key := range slices.Compact(keys) {
			w.compare(join(path, key), wasMap[key], isMap[key])
		}
		return
	}
	was, wasOK := before.([]any)
	is, isOK := after.([]any)
	if (wasOK || before == nil) && (isOK || after == nil) {
		w.compareLists(path, was, is)
		return
	}
	w.found = append(w.found, Field{path, before, after})
}

func join(path, key string) string {
	if !plainKey.MatchString(key) {
		return fmt.Sprintf("%s[%q]", path, key)
	}
	return strings.TrimPrefix(path+"."+key, ".")
}

func (w *walker) compareLists(path string, before, after []any) {
	all := slices.Concat(before, after)
	if len(all) == 0 {
		return
	}
	if _, isMap := all[0].(map[string]any); !isMap {
		if w.spec && !ordered.MatchString(path) && slices.Equal(sortedJSON(before), sortedJSON(after)) {
			return
		}
		w.found = append(w.found, Field{path, orNil(before), orNil(after)})
		return
	}
	for _, keys := range identities {
		was, wasIDs := index(before, keys)
		is, isIDs := index(after, keys)
		if ordered.MatchString(path) || len(was) < len(before) || len(is) < len(after) {
			continue
		}
		for _, id := range wasIDs {
			w.compare(path+"["+id+"]", was[id], is[id])
		}
		for _, id := range isIDs {
			if was[id] == nil {
				w.compare(path+"["+id+"]", nil, is[id])
			}
		}
		return
	}
	if !ordered.MatchString(path) && slices.Equal(sortedJSON(before), sortedJSON(after)) {
		return
	}
	for i := range max(len(before), len(after)) {
		w.compare(fmt.Sprintf("%s[%d]", path, i), item(before, i), item(after, i))
	}
}

// index returns the items that have any of the keys, by their values, and those values in order.
func index(items []any, keys []string) (map[string]any, []string) {
	byID, ids := map[string]any{}, []string{}
	for _, item := range items {
		var parts []string
		for _, key := range keys {
			if value := untyped.At(item, key); value != nil {
				parts = append(parts, fmt.Sprintf("%s=%v", key, value))
			}
		}
		if id := strings.Join(parts, ","); id != "" {
			byID[id], ids = item, append(ids, id)
		}
	}
	return byID, ids
}

func item(items []any, i int) any {
	if i < len(items) {
		return items[i]
	}
	return nil
}

func orNil(items []any) any {
	if len(items) == 0 {
		return nil
	}
	return items
}

func sortedJSON(items []any) []string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = compact(item)
	}
	slices.Sort(texts)
	return texts
}

// compact returns a value as one line of JSON, in which no control character survives to reach a terminal.
func compact(value any) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return fmt.Sprintf("(%v)", err)
	}
	return strings.TrimSuffix(b.String(), "\n")
}
