package main

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"
)

func TestSchemaBreaks(t *testing.T) {
	rule := func(rule string) string { return "x-kubernetes-validations: [{rule: '" + rule + "'}]" }
	const (
		a    = "properties: {a: {}}"
		ab   = "properties: {a: {}, b: {}}"
		open = "x-kubernetes-preserve-unknown-fields: true"
	)
	// A case that wants nothing is a compatible change.
	cases := map[string]struct{ was, is, want string }{
		"Reworded":           {"description: Old.", "description: New.", ""},
		"FieldAdded":         {a, ab, ""},
		"StrictFieldAdded":   {a, "properties: {a: {}, b: {required: [c], maxProperties: 1, " + rule("false") + "}}", ""},
		"FieldRemoved":       {ab, a, "f.b: removed"},
		"ItemFieldRemoved":   {"items: {" + ab + "}", "items: {" + a + "}", "f[].b: removed"},
		"ValueFieldRemoved":  {"additionalProperties: {" + ab + "}", "additionalProperties: {" + a + "}", "f.*.b: removed"},
		"ValueFieldAdded":    {"additionalProperties: {" + a + "}", "additionalProperties: {" + ab + "}", ""},
		"TypeChanged":        {"type: string", "type: integer", `f: type changed from "string" to "integer"`},
		"DefaultChanged":     {"default: 1", "default: 2", "f: default changed from 1 to 2"},
		"DefaultAdded":       {"", "default: 2", "f: default changed from null to 2"},
		"DefaultRemoved":     {"default: 1", "", "f: default changed from 1 to null"},
		"Required":           {a, a + ", required: [a]", "f: a is newly required"},
		"RequiredAdded":      {a, ab + ", required: [b]", "f: b is newly required"},
		"MadeOptional":       {a + ", required: [a]", a, ""},
		"EnumValueRemoved":   {"enum: [A, B]", "enum: [A, C]", `f: the enum value "B" is removed`},
		"EnumValueAdded":     {"enum: [A]", "enum: [B, A]", ""},
		"EnumAdded":          {"", "enum: [A]", "f: an enum is added"},
		"EnumRemoved":        {"enum: [A]", "", ""},
		"ExclusiveMinimum":   {"minimum: 1", "minimum: 1, exclusiveMinimum: true", "f: exclusiveMinimum changed from false to true"},
		"ExclusiveMaximum":   {"maximum: 1", "maximum: 1, exclusiveMaximum: true", "f: exclusiveMaximum changed from false to true"},
		"MadeInclusive":      {"maximum: 1, exclusiveMaximum: true", "maximum: 1", ""},
		"PatternChanged":     {"pattern: a+", "pattern: a", `f: pattern changed from "a+" to "a"`},
		"PatternAdded":       {"", "pattern: a", `f: pattern changed from "" to "a"`},
		"PatternRemoved":     {"pattern: a", "", ""},
		"FormatChanged":      {"format: int64", "format: int32", `f: format changed from "int64" to "int32"`},
		"NullRefused":        {"nullable: true", "", "f: nullable changed from true to false"},
		"NullAllowed":        {"", "nullable: true", ""},
		"Closed":             {open, "", "f: x-kubernetes-preserve-unknown-fields changed from true to null"},
		"Opened":             {"", open, ""},
		"OpenFieldTyped":     {open, open + ", " + a, "f: a took any value, and is given a schema"},
		"OpenValuesTyped":    {open, open + ", additionalProperties: {type: string}", "f: its fields took any value, and are given a schema"},
		"OtherKeyword":       {"", "x-kubernetes-list-type: set", `f: the rest of the schema changed from {} to {"x-kubernetes-list-type":"set"}`},
		"RuleAdded":          {"", rule("self > 1"), `f: the rule "self > 1" is new or changed`},
		"RuleChanged":        {rule("self > 0"), rule("self > 1"), `f: the rule "self > 1" is new or changed`},
		"RuleRemoved":        {rule("self > 0"), "", ""},
		"RuleReworded":       {rule("x"), "x-kubernetes-validations: [{rule: x, message: New.}]", ""},
		"RuleRunOnCreation":  {rule("x"), "x-kubernetes-validations: [{rule: x, optionalOldSelf: true}]", `f: the rule "x" is new or changed`},
		"RuleForNewField":    {a, ab + ", " + rule("!has(self.b) || self.?a.hasValue()"), ""},
		"RuleForOldField":    {ab, ab + ", " + rule("!has(self.b) || x"), `f: the rule "!has(self.b) || x" is new or changed`},
		"RuleForNewDefault":  {a, "properties: {a: {}, b: {default: 1}}, " + rule("!has(self.b) || x"), `f: the rule "!has(self.b) || x" is new or changed`},
		"RuleWithACondition": {a, ab + ", " + rule("!has(self.b) || x ? y : z"), `f: the rule "!has(self.b) || x ? y : z" is new or changed`},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) { wantSchemaBreaks(t, tc.was, tc.is, tc.want) })
	}
}

func TestBounds(t *testing.T) {
	for tight, keywords := range map[string][]string{
		"6": {"minimum", "minLength", "minItems", "minProperties"},
		"4": {"maximum", "maxLength", "maxItems", "maxProperties"},
	} {
		for _, keyword := range keywords {
			t.Run(keyword, func(t *testing.T) {
				looser, tighter := keyword+": 5", keyword+": "+tight
				wantSchemaBreaks(t, looser, tighter, "f: "+keyword+" changed from 5 to "+tight)
				wantSchemaBreaks(t, "", tighter, "f: "+keyword+" changed from null to "+tight)
				wantSchemaBreaks(t, tighter, tighter, "")
				wantSchemaBreaks(t, tighter, looser, "")
				wantSchemaBreaks(t, tighter, "", "")
			})
		}
	}
}

func wantSchemaBreaks(t *testing.T, was, is, want string) {
	t.Helper()
	parse := func(keywords string) *extv1.JSONSchemaProps {
		s := &extv1.JSONSchemaProps{}
		if err := yaml.UnmarshalStrict([]byte("{"+keywords+"}"), s); err != nil {
			t.Fatal(err)
		}
		return s
	}
	if diff := cmp.Diff(want, strings.Join(schemaBreaks("f", parse(was), parse(is)), "\n")); diff != "" {
		t.Errorf("from {%s} to {%s} (-want +got):\n%s", was, is, diff)
	}
}
