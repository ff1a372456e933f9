package main

import (
	"cmp"
	"regexp"
	"slices"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// schemaBreaks compares a field and all that is below it. A schema is nil where there is no such field.
func schemaBreaks(path string, was, is *extv1.JSONSchemaProps) []string {
	if was == nil {
		return nil
	}
	if is == nil {
		return at(path, []string{"removed"})
	}
	breaks := at(path, slices.Concat(
		changed("type", was.Type, is.Type),
		changed("default", was.Default, is.Default),
		each("%s is newly required", without(is.Required, was.Required)),
		enumBreaks(was, is),
		boundBreaks(was, is),
		opennessBreaks(was, is),
		ruleBreaks(was, is),
		changed("the rest of the schema", rest(*was), rest(*is)),
	))
	for name := range was.Properties {
		breaks = append(breaks, schemaBreaks(path+"."+name, property(was, name), property(is, name))...)
	}
	return slices.Concat(breaks, schemaBreaks(path+"[]", items(was), items(is)), schemaBreaks(path+".*", values(was), values(is)))
}

// rest leaves the keywords that no comparison here understands, such as anyOf. Any change to those counts as a break.
func rest(s extv1.JSONSchemaProps) extv1.JSONSchemaProps {
	s.Description, s.Title, s.Example, s.ExternalDocs = "", "", nil, nil
	s.Type, s.Default, s.Required, s.Enum, s.XValidations = "", nil, nil, nil, nil
	s.Minimum, s.MinLength, s.MinItems, s.MinProperties, s.ExclusiveMinimum = nil, nil, nil, nil, false
	s.Maximum, s.MaxLength, s.MaxItems, s.MaxProperties, s.ExclusiveMaximum = nil, nil, nil, nil, false
	s.Pattern, s.Format, s.Nullable, s.XPreserveUnknownFields = "", "", false, nil
	s.Properties, s.Items = nil, nil
	if values(&s) != nil {
		s.AdditionalProperties = nil
	}
	return s
}

func enumBreaks(was, is *extv1.JSONSchemaProps) []string {
	if len(is.Enum) == 0 {
		return nil
	}
	if len(was.Enum) == 0 {
		return []string{"an enum is added"}
	}
	texts := func(enum []extv1.JSON) (texts []string) {
		for _, value := range enum {
			texts = append(texts, show(value))
		}
		return texts
	}
	return each("the enum value %s is removed", without(texts(was.Enum), texts(is.Enum)))
}

func boundBreaks(was, is *extv1.JSONSchemaProps) []string {
	breaks := slices.Concat(
		tightened("minimum", was.Minimum, is.Minimum, up),
		tightened("minLength", was.MinLength, is.MinLength, up),
		tightened("minItems", was.MinItems, is.MinItems, up),
		tightened("minProperties", was.MinProperties, is.MinProperties, up),
		tightened("maximum", was.Maximum, is.Maximum, down),
		tightened("maxLength", was.MaxLength, is.MaxLength, down),
		tightened("maxItems", was.MaxItems, is.MaxItems, down),
		tightened("maxProperties", was.MaxProperties, is.MaxProperties, down),
	)
	if is.ExclusiveMinimum {
		breaks = append(breaks, changed("exclusiveMinimum", was.ExclusiveMinimum, true)...)
	}
	if is.ExclusiveMaximum {
		breaks = append(breaks, changed("exclusiveMaximum", was.ExclusiveMaximum, true)...)
	}
	// One pattern or format is not compared with another, so only removing it is known to be safe.
	if is.Pattern != "" {
		breaks = append(breaks, changed("pattern", was.Pattern, is.Pattern)...)
	}
	if is.Format != "" {
		breaks = append(breaks, changed("format", was.Format, is.Format)...)
	}
	return breaks
}

// The directions in which a bound can move, as cmp.Compare gives them.
const (
	up   = 1
	down = -1
)

func tightened[T cmp.Ordered](keyword string, was, is *T, tighter int) []string {
	if is == nil || was != nil && cmp.Compare(*is, *was) != tighter {
		return nil
	}
	return changed(keyword, was, is)
}

// opennessBreaks looks at what a field takes beyond its declared type: null, and fields of any name.
func opennessBreaks(was, is *extv1.JSONSchemaProps) []string {
	var breaks []string
	if was.Nullable {
		breaks = changed("nullable", true, is.Nullable)
	}
	if was.XPreserveUnknownFields == nil || !*was.XPreserveUnknownFields {
		return breaks
	}
	for name := range is.Properties {
		if property(was, name) == nil {
			breaks = append(breaks, name+" took any value, and is given a schema")
		}
	}
	if values(was) == nil && values(is) != nil {
		breaks = append(breaks, "its fields took any value, and are given a schema")
	}
	return append(breaks, changed("x-kubernetes-preserve-unknown-fields", true, is.XPreserveUnknownFields)...)
}

// ruleBreaks reports each validation rule that the release did not have. A rule's message may change.
func ruleBreaks(was, is *extv1.JSONSchemaProps) []string {
	var breaks []string
	for _, rule := range is.XValidations {
		known := slices.ContainsFunc(was.XValidations, func(old extv1.ValidationRule) bool {
			return old.Rule == rule.Rule && show(old.OptionalOldSelf) == show(rule.OptionalOldSelf)
		})
		if !known && !needsNewField(rule.Rule, was, is) {
			breaks = append(breaks, "the rule "+show(rule.Rule)+" is new or changed")
		}
	}
	return breaks
}

var (
	unlessAbsent = regexp.MustCompile(`^!has\(self\.([a-zA-Z0-9]+)\)\s*\|\|`)
	// conditional matches the ? of "a ? b : c", the one operator that binds less tightly than ||. It does not match .? or [?.
	conditional = regexp.MustCompile(`[^.\[]\?`)
)

// needsNewField reports whether a rule has the form "!has(self.x) || ..." for a field x that no older manifest can have.
func needsNewField(rule string, was, is *extv1.JSONSchemaProps) bool {
	match := unlessAbsent.FindStringSubmatch(rule)
	if match == nil || conditional.MatchString(rule) {
		return false
	}
	field := property(is, match[1])
	return property(was, match[1]) == nil && field != nil && field.Default == nil
}

func property(s *extv1.JSONSchemaProps, name string) *extv1.JSONSchemaProps {
	if field, ok := s.Properties[name]; ok {
		return &field
	}
	return nil
}

func items(s *extv1.JSONSchemaProps) *extv1.JSONSchemaProps {
	if s.Items == nil {
		return nil
	}
	return s.Items.Schema
}

// values returns the schema of a map's values.
func values(s *extv1.JSONSchemaProps) *extv1.JSONSchemaProps {
	if s.AdditionalProperties == nil {
		return nil
	}
	return s.AdditionalProperties.Schema
}
