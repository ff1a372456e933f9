package manifest_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"allotment.dev/allotment/fn/manifest"
)

// allocated returns how many bytes f allocates.
func allocated(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func numbered(format string, n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format, i)
	}
	return b.String()
}

func TestADenseFileIsRefusedBeforeItIsParsed(t *testing.T) {
	const n = 300_000
	dense := "[" + strings.Repeat("1,", n) + "1]"
	for reason, text := range map[string]string{
		"a list in brackets":       head + "spec: " + dense,
		"a list of dashes":         head + "spec:\n" + strings.Repeat("- 1\n", n),
		"old Mac line endings":     head + "spec:\r" + strings.Repeat("- 1\r", n),
		"lists in lists":           head + "spec:\n" + strings.Repeat("- - - 1\n", n/3),
		"keys":                     head + numbered("%x:\n", n),
		"documents":                strings.Repeat("---\n", n),
		"JSON":                     `{"spec":` + dense + "}",
		"a series of JSON values":  strings.Repeat("{}", n),
		"after an apostrophe":      head + "a: it's\n  'so\nspec: " + dense,
		"after a block of text":    head + "spec:\n- a: |\n    \"\n  b: " + dense,
		"after an open quote":      "a: \"\n---\n" + head + "spec: " + dense,
		"after an anchor or a tag": head + "spec: &a !!seq " + dense,
	} {
		t.Run(reason, func(t *testing.T) {
			var problems []manifest.Problem
			spent := allocated(func() { _, problems = manifest.Parse("f", []byte(text)) })
			if want := "f: the file has more than the limit of 250000 values for its size: split it"; len(problems) != 1 || problems[0].String() != want {
				t.Errorf("got %.200q, want %q", lines(problems[:min(len(problems), 3)]), want)
			}
			if spent > 10*uint64(len(text)) {
				t.Errorf("it allocated %d bytes for %d", spent, len(text))
			}
		})
	}
}

func TestTextIsNotCountedAsValues(t *testing.T) {
	dense := "[" + strings.Repeat("1,", 300_000) + "1]"
	for reason, text := range map[string]string{
		"a block":           "|\n  " + dense + "\n\n" + strings.Repeat("  - 1\n", 300_000),
		"double quotes":     `"\"` + dense + `"`,
		"single quotes":     "'it''s\n  " + dense + "'",
		"no quotes":         "a" + dense + "\n  " + dense,
		"a comment":         "a # " + dense,
		"quotes in a list":  `[{"a":"` + dense + `"}]`,
		"a block in a list": "\n- a: >-\n    " + dense,
	} {
		if docs, problems := manifest.Parse("f", []byte(head+"spec: "+text)); len(docs) != 1 || len(problems) > 0 {
			t.Errorf("%s: got %d documents and %q", reason, len(docs), lines(problems))
		}
	}
}

// dump is like the output of kubectl get -o yaml, with 12 values for each object.
func dump(objects int) []byte {
	return []byte("apiVersion: v1\nitems:\n" + numbered(`- apiVersion: allotment.dev/v1alpha1
  kind: App
  metadata:
    generation: 1
    name: app-%d
    namespace: team
  spec:
    image: shop:1
    plan: small
    port: 8080
    type: Web
`, objects) + "kind: List\n")
}

func TestALargeDumpIsRead(t *testing.T) {
	docs, problems := manifest.Parse("f", dump(25_000))
	if len(docs) != 25_000 || len(problems) > 0 {
		t.Fatalf("got %d documents and %q", len(docs), lines(problems))
	}
	if got, want := docs[24_999].LineOf("spec.type"), 2+11*25_000; got != want {
		t.Errorf("the last field is on line %d, want %d", got, want)
	}
}

func TestFaultsAreListedUpToALimit(t *testing.T) {
	for reason, text := range map[string]string{
		"duplicate keys": head + strings.Repeat("a: 1\n", 1000),
		"syntax errors":  strings.Repeat("---\n[\n", 1000),
		"not objects":    strings.Repeat("- a\n", 1000),
	} {
		_, problems := manifest.Parse("f", []byte(text))
		if len(problems) != 101 || !strings.Contains(problems[100].Message, "more than the limit of 100 faults") {
			t.Errorf("%s: got %d problems, ending in %q", reason, len(problems), problems[len(problems)-1])
		}
	}
}

func TestLineOfDoesNotVisitEveryKey(t *testing.T) {
	docs, _ := manifest.Parse("f", []byte(head+"spec:\n"+numbered("  field%d: 1\n", 5000)))
	var line int
	if allocations := testing.AllocsPerRun(1, func() { line = docs[0].LineOf("spec.field4999") }); line != 5003 || allocations > 10 {
		t.Errorf("got line %d with %v allocations", line, allocations)
	}
}

func BenchmarkParse(b *testing.B) {
	for name, data := range map[string][]byte{
		"a dump of 500":   dump(500),
		"a dump of 5000":  dump(5000),
		"10 MiB, refused": []byte(head + "spec: [" + strings.Repeat("1,", 5<<20) + "]"),
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				manifest.Parse("f", data)
			}
		})
	}
}
