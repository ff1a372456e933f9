// Package untyped reads and writes paths in decoded JSON, without the copies and errors of the unstructured package.
package untyped

// At returns the value at a path of keys, or nil.
func At(v any, path ...string) any {
	for _, key := range path {
		m, _ := v.(map[string]any)
		v = m[key]
	}
	return v
}

// Text returns the string at a path, or "".
func Text(v any, path ...string) string {
	s, _ := At(v, path...).(string)
	return s
}

// List returns the list at a path, or nil.
func List(v any, path ...string) []any {
	items, _ := At(v, path...).([]any)
	return items
}

// Map returns the map at a path, or nil.
func Map(v any, path ...string) map[string]any {
	m, _ := At(v, path...).(map[string]any)
	return m
}

// Ensure returns the map at a path, making it if need be.
func Ensure(m map[string]any, path ...string) map[string]any {
	for _, key := range path {
		next := Map(m, key)
		if next == nil {
			next = map[string]any{}
			m[key] = next
		}
		m = next
	}
	return m
}
