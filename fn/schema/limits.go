package schema

import (
	"maps"
	"slices"

	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

const (
	// maxUnknown is how many unknown fields of one object are listed.
	maxUnknown = 100
	// longList is the most items that are still checked one by one in a list or a map that has too many. The server's
	// validator compares each fault that it finds with every one before it.
	longList = 1000
)

// farTooLong finds the lists and maps that pass both their own limit and longList.
func farTooLong(path *field.Path, value any, s *structural.Structural) (errs field.ErrorList) {
	if s == nil {
		return nil
	}
	var bounds structural.ValueValidation
	if s.ValueValidation != nil {
		bounds = *s.ValueValidation
	}
	passes := func(n int, most *int64) bool { return most != nil && int64(n) > max(*most, longList) }
	switch value := value.(type) {
	case []any:
		if passes(len(value), bounds.MaxItems) {
			return field.ErrorList{field.TooMany(path, len(value), int(*bounds.MaxItems))}
		}
		for i, item := range value {
			errs = append(errs, farTooLong(path.Index(i), item, s.Items)...)
		}
	case map[string]any:
		if passes(len(value), bounds.MaxProperties) {
			return field.ErrorList{field.TooMany(path, len(value), int(*bounds.MaxProperties))}
		}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if property, ok := s.Properties[key]; ok {
				errs = append(errs, farTooLong(path.Child(key), value[key], &property)...)
			} else if s.AdditionalProperties != nil {
				errs = append(errs, farTooLong(path.Child(key), value[key], s.AdditionalProperties.Structural)...)
			}
		}
	}
	return errs
}
