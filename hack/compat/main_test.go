package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const (
	release = "testdata/release"

	source = "widget/widget.go"
	xrd    = "package/configuration/widget/definition.yaml"
	input  = "package/function/input.yaml"
)

// An edit replaces some text in one file of the release. With no text to replace, it removes the file.
type edit struct{ file, from, to string }

func TestRun(t *testing.T) {
	// A case that wants nothing is a compatible change.
	cases := map[string]struct {
		edit edit
		want string
	}{
		"FunctionAdded":     {edit{source, "helper", "Helper"}, ""},
		"GoFieldAdded":      {edit{source, "Size int", "Size, Weight int"}, ""},
		"UnexportedRenamed": {edit{source, "helper", "other"}, ""},
		"InternalChanged":   {edit{"internal/parts/parts.go", "Cog", "Gear"}, ""},
		"CommandChanged":    {edit{"cmd/main.go", "Run", "Start"}, ""},
		"FunctionRemoved":   {edit{source, "New", "Make"}, "example.com/m/widget: New: removed"},
		"SignatureChanged":  {edit{source, "size int", "size, weight int"}, "New: changed from func(int) Widget to func(int, int) Widget"},
		"GoFieldRemoved":    {edit{source, "Size", "Length"}, "Widget.Size: removed"},
		"MethodRequired":    {edit{source, "Build() Widget", "Build() Widget; Close()"}, "Builder.Close: added"},
		"ConstantChanged":   {edit{source, "com/widget", "com/gadget"}, "Label: value changed"},
		"PackageRemoved":    {edit{file: "spare/spare.go"}, "example.com/m/spare: removed"},
		"DoesNotCompile":    {edit{source, "Size: size", "Size: absent"}, "cannot read the Go API"},

		"FieldAdded":         {edit{xrd, "{size: ", "{colour: {type: string}, size: "}, ""},
		"VersionAdded":       {edit{xrd, "  - name: v1", "  - name: v2\n  - name: v1"}, ""},
		"ShortNameAdded":     {edit{xrd, "[wg]", "[w, wg]"}, ""},
		"FieldRemoved":       {edit{xrd, "{size: ", "{length: "}, "widgets.example.com/v1 .spec.size: removed"},
		"InputFieldRemoved":  {edit{input, "domain", "zone"}, "inputs.example.com/v1 .domain: removed"},
		"KindRemoved":        {edit{xrd, "widgets.example.com", "gadgets.example.com"}, "widgets.example.com: removed"},
		"VersionRemoved":     {edit{xrd, "name: v1", "name: v2"}, "widgets.example.com/v1: removed"},
		"VersionNotServed":   {edit{xrd, "served: true", "served: false"}, "widgets.example.com/v1: not served"},
		"GroupChanged":       {edit{xrd, "group: example.com", "group: example.org"}, "group changed"},
		"ScopeChanged":       {edit{xrd, "Namespaced", "Cluster"}, "scope changed"},
		"CompositionChanged": {edit{xrd, "standard", "other"}, "enforcedCompositionRef changed"},
		"KindChanged":        {edit{xrd, "kind: Widget", "kind: Gadget"}, "kind changed"},
		"ListKindChanged":    {edit{xrd, "Widgets", "WidgetList"}, "listKind changed"},
		"PluralChanged":      {edit{xrd, "plural: widgets", "plural: gadgets"}, "plural changed"},
		"SingularChanged":    {edit{xrd, "singular: widget", "singular: gadget"}, "singular changed"},
		"ShortNameRemoved":   {edit{xrd, "[wg]", "[]"}, "the short name wg is removed"},
		"CategoryRemoved":    {edit{xrd, "[things]", "[]"}, "the category things is removed"},
		"ScaleRemoved":       {edit{xrd, "subresources", "# subresources"}, "the scale subresource changed"},
		"DefinitionsMoved":   {edit{file: xrd}, "no file matches"},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			wantRun(t, tc.edit, "", tc.want)
		})
	}
}

func TestAccepted(t *testing.T) {
	const accepted = "# The reason.\nexample.com/m/widget: New: removed\n"
	wantRun(t, edit{source, "New", "Make"}, accepted, "")
	wantRun(t, edit{source, "Label", "Tag"}, accepted, "Label: removed")
	wantRun(t, edit{source, "helper", "other"}, accepted, "these lines match no change")
}

// wantRun checks an edited copy of the release against the release.
func wantRun(t *testing.T, e edit, accepted, want string) {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	dir := t.TempDir()
	must(os.CopyFS(dir, os.DirFS(release)))
	path := filepath.Join(dir, e.file)
	text, err := os.ReadFile(path)
	must(err)
	switch {
	case e.from == "":
		must(os.Remove(path))
	case strings.Contains(string(text), e.from):
		must(os.WriteFile(path, []byte(strings.ReplaceAll(string(text), e.from, e.to)), 0o600))
	default:
		t.Fatalf("%s has no %q", e.file, e.from)
	}
	acceptedFile := filepath.Join(dir, "accepted.txt")
	must(os.WriteFile(acceptedFile, []byte(accepted), 0o600))

	err = run(acceptedFile, dir, []string{release})
	if want == "" {
		must(err)
	} else if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("want an error with %q, got %v", want, err)
	}
}
