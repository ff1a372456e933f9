package manifest_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"allotment.dev/allotment/fn/manifest"
)

const (
	head  = "apiVersion: allotment.dev/v1alpha1\nkind: App\n"
	clean = head + "metadata:\n  name: shop\nspec:\n  image: shop:1 😀\n  port: 80\n"
	flat  = `{"apiVersion": "allotment.dev/v1alpha1", "kind": "App", "metadata": {"name": "shop"}, "spec": {"image": "shop:1 \ud83d\ude00", "port": 80}}`
)

func objects(docs []manifest.Document) []map[string]any {
	var found []map[string]any
	for _, doc := range docs {
		found = append(found, doc.Object.Object)
	}
	return found
}

func lines(problems []manifest.Problem) []string {
	var found []string
	for _, p := range problems {
		found = append(found, p.String())
	}
	return found
}

func TestFormsOfOneFileReadTheSame(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	if err != nil {
		t.Fatal(err)
	}
	want := []map[string]any{{
		"apiVersion": "allotment.dev/v1alpha1", "kind": "App",
		"metadata": map[string]any{"name": "shop"}, "spec": map[string]any{"image": "shop:1 😀", "port": int64(80)},
	}}
	for reason, text := range map[string]string{
		"clean":                      clean,
		"byte order mark":            "\ufeff" + clean,
		"UTF-16, from PowerShell":    utf16,
		"CRLF":                       strings.ReplaceAll("---\n"+clean+"---\n", "\n", "\r\n"),
		"no last newline":            strings.TrimSpace(clean),
		"empty documents, from Helm": "---\n# Source: a.yaml\n---\n\n--- # b\n" + clean + "...\n---\n{}\n---\nnull\n",
		"directive":                  "%YAML 1.1\n---\n" + clean,
		"merge key":                  head + "metadata: {name: shop}\nspec:\n  <<: [{image: shop:1 😀, port: 1}, {image: other}]\n  port: 80\n",
		"a mark after a separator":   "# first\n---\n\ufeff" + clean,
		"whole float":                strings.Replace(clean, "80", "80.0", 1),
		"JSON":                       flat,
		"JSON with tabs and a mark":  "\ufeff\t" + strings.ReplaceAll(flat, ", ", ",\n\t"),
		"JSON array":                 "[" + flat + "]",
		"List":                       `{"apiVersion": "v1", "kind": "List", "items": [` + flat + `]}`,
		"JSON series":                flat + "\n" + `{"apiVersion": "v1", "kind": "List", "items": []}`,
	} {
		t.Run(reason, func(t *testing.T) {
			docs, problems := manifest.Parse("f", []byte(text))
			if diff := cmp.Diff(want, objects(docs)); diff != "" || len(problems) > 0 {
				t.Errorf("problems %v, -want +got:\n%s", problems, diff)
			}
		})
	}
}

func TestScalarsReadAsKubectlReadsThem(t *testing.T) {
	docs, problems := manifest.Parse("f", []byte(head+`spec: [yes, "yes", off, 0755, 1.10, 2026-03-01T10:00:00Z, 10Gi, ~, &a x, *a, !!str 5]`))
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	want := []any{true, "yes", false, int64(493), 1.1, "2026-03-01T10:00:00Z", "10Gi", nil, "x", "x", "5"}
	if diff := cmp.Diff(want, docs[0].Object.Object["spec"]); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func aliasBomb() string {
	text := head + "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	var b strings.Builder
	for i := 1; i < 12; i++ {
		fmt.Fprintf(&b, "a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 9))
	}
	return text + b.String()
}

func TestFaultsNameThePlaceAndTheCause(t *testing.T) {
	for reason, tc := range map[string]struct{ text, want string }{
		"duplicate key":            {clean + "  port: 81\n", "f:8: spec.port: duplicate key: it is also on line 7"},
		"in a later document":      {clean + "---\n" + clean + "  port: 81\n", "f:16: spec.port: duplicate key: it is also on line 15"},
		"duplicate JSON key":       {"{\n\"kind\": \"A\",\n\"kind\": \"B\"}", "f:3: kind: duplicate key: it is also on line 2"},
		"tab":                      {clean + "\treplicas: 2\n", "f:8: a tab indents this line"},
		"tab after a key":          {head + "spec:\n\timage: a\n", "f:4: a tab indents this line"},
		"open quote":               {head + "spec: \"a\n", "f:3: not valid YAML"},
		"template":                 {head + "metadata:\n  name: {{ .Values.name }}\n", "f:4: metadata.name: a key must be text; if this is a template"},
		"no kind":                  {"apiVersion: v1\nmetadata: {name: a}\n", "f:1: kind: Required value"},
		"no apiVersion":            {"kind: App\nspec: {}\n", "f:1: apiVersion: Required value"},
		"not an object":            {"hello\n", "f:1: this is not a Kubernetes object"},
		"another encoding":         {clean + "# caf\xe9\n", "f:8: this line is not UTF-8 text"},
		"merge below its override": {clean + "  <<: {port: 81}\n", "f:8: spec: << brings another port than line 7"},
		"a password with a star":   {clean + "  a: *hunter2\n", "f:8: a value that starts with * is an alias, and this document has no such anchor: add"},
		"Markdown fence":           {"```yaml\n" + clean + "```\n", "f:1: this line is a Markdown fence"},
		"no-break space":           {strings.Replace(clean, "kind: ", "kind:\u00a0", 1), "f:2: this line has a no-break space"},
		"infinity":                 {head + "spec: {port: .inf}\n", "f:3: spec.port: Kubernetes has no such number"},
		"alias expansion":          {aliasBomb(), "aliases expand to more than the limit"},
		"alias within itself":      {head + "spec: &a [*a]\n", "nested more than the limit"},
		"deep YAML":                {head + "spec: " + strings.Repeat("[", 300) + strings.Repeat("]", 300), "nested more than the limit"},
		"deeper than a parser":     {head + "spec: " + strings.Repeat("[", 20000), "nested more than the limit"},
		"deep JSON":                {strings.Repeat("[", 1<<20), "nested more than the limit"},
		"large":                    {strings.Repeat(" ", 65<<20), "f: the file is larger than the limit of 64 MiB"},
	} {
		t.Run(reason, func(t *testing.T) {
			_, problems := manifest.Parse("f", []byte(tc.text))
			if len(problems) != 1 || !strings.Contains(problems[0].String(), tc.want) {
				t.Errorf("got %q, want one problem with %q", lines(problems), tc.want)
			}
		})
	}
}

func TestASyntaxErrorHidesNoOtherDocument(t *testing.T) {
	docs, problems := manifest.Parse("f", []byte("a: [\n---\n"+clean))
	if len(docs) != 1 || docs[0].Line != 3 || len(problems) != 1 {
		t.Errorf("got documents %v and problems %v, want the App at line 3 and one problem", docs, problems)
	}
}

func TestLineOf(t *testing.T) {
	docs, problems := manifest.Parse("f", []byte(clean+"---\n"+head+`metadata:
  labels: &labels
    app: a
    app.kubernetes.io/name: b
spec:
  <<: *labels
  env:
  - name: A
  - name: B
    value: b
`))
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	for path, want := range map[string]int{
		"": 9, "absent": 9, "spec": 15, "spec.image": 15, "spec.app": 13, "spec.env[1]": 19, "spec.env[1].value": 20, "spec.env[7].name": 17,
		"metadata.labels.app.kubernetes.io/name": 14, "metadata.labels[app.kubernetes.io/name]": 14, `metadata.labels["app.kubernetes.io/name"]`: 14,
	} {
		if got := docs[1].LineOf(path); got != want {
			t.Errorf("LineOf(%q) = %d, want %d", path, got, want)
		}
	}
}

func TestAFolderMayHoldOtherFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"a.yaml":                clean,
		"deep/er/b.JSON":        flat,
		"README.md":             clean,
		"values.yaml":           "kind: blue\nreplicas: 2\n",
		"Chart.yaml":            "apiVersion: v2\nname: shop\n",
		"tsconfig.json":         "{ // comment\n ]",
		".github/ci.yaml":       clean,
		"node_modules/x/x.yaml": clean,
		"templates/t.yaml":      "apiVersion: v1\nkind: Service\n{{- if .Values.x }}\n",
		"broken.yml":            head + "spec: [\n",
	} {
		if err := os.MkdirAll(filepath.Dir(name), 0o750); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink("deep", "linked"); err != nil {
		t.Skipf("cannot make a link: %v", err)
	}
	docs, problems := manifest.Read([]string{".", "a.yaml", "-", "absent"}, strings.NewReader(clean))
	var got []string
	for _, doc := range docs {
		got = append(got, filepath.ToSlash(doc.File))
	}
	for _, p := range problems {
		got = append(got, fmt.Sprint(filepath.ToSlash(p.File), " warning=", p.Warning))
	}
	want := []string{"a.yaml", "deep/er/b.JSON", "<stdin>", "broken.yml warning=false", "linked warning=true", "templates/t.yaml warning=true", "absent warning=false"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestFoldersIncludeThoseOfLinkedFiles(t *testing.T) {
	elsewhere, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	target, link := filepath.Join(elsewhere, "a.yaml"), filepath.Join(t.TempDir(), "a.yaml")
	if err := errors.Join(os.WriteFile(target, nil, 0o600), os.Symlink(target, link)); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{link, filepath.Dir(link)} {
		if got := manifest.Folders([]string{path}); !slices.Contains(got, elsewhere) {
			t.Errorf("%s: got %v, want %s among them", path, got, elsewhere)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{clean, flat, head + "a: &a {b: [1, yes]}\nspec: {<<: *a}\n", "kind: List\n<<: {items: [{a: b}]}\n", "kind: List\nitems: [a]\nitems: []\n"} {
		f.Add([]byte(seed), "spec.b[1]")
	}
	f.Fuzz(func(t *testing.T, data []byte, path string) {
		docs, problems := manifest.Parse("f", data)
		for _, doc := range docs {
			// DeepCopy panics on a value that JSON cannot hold.
			if _, err := doc.Object.DeepCopy().MarshalJSON(); err != nil {
				t.Errorf("the object is not JSON: %v", err)
			}
			if doc.LineOf(path) < 1 {
				t.Errorf("%q has no line", path)
			}
		}
		for _, p := range problems {
			if p.File != "f" || p.Message == "" {
				t.Errorf("the problem %+v lacks a place or a cause", p)
			}
		}
	})
}
