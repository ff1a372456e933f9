package diff_test

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"allotment.dev/allotment/fn/catalog"
	"allotment.dev/allotment/fn/diff"
	"allotment.dev/allotment/fn/engine"
	"allotment.dev/allotment/fn/manifest"
	"allotment.dev/allotment/fn/preview"
	"allotment.dev/allotment/fn/preview/previewtest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Clean(path))
	must(t, err)
	return string(data)
}

func shop(t *testing.T) string {
	t.Helper()
	return readFile(t, "testdata/shop.yaml")
}

// edit replaces pieces of text, given in pairs, each of which must be there.
func edit(t *testing.T, text string, pairs ...string) string {
	t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		if !strings.Contains(text, pair[0]) {
			t.Fatalf("there is no %q to replace", pair[0])
		}
		text = strings.Replace(text, pair[0], pair[1], 1)
	}
	return text
}

// without drops the document of the object that has a name.
func without(text, name string) string {
	named := regexp.MustCompile(`metadata: \{name: ` + name + `\b`)
	return strings.Join(slices.DeleteFunc(strings.Split(text, "---\n"), named.MatchString), "---\n")
}

func parse(t *testing.T, w *preview.World, text string) []*unstructured.Unstructured {
	t.Helper()
	docs, problems := manifest.Parse("test", []byte(text))
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	objects := make([]*unstructured.Unstructured, len(docs))
	for i, doc := range docs {
		if objects[i] = doc.Object; w.IsNamespaced(doc.Object) && doc.Object.GetNamespace() == "" {
			doc.Object.SetNamespace(previewtest.Namespace)
		}
	}
	return objects
}

func begin(t *testing.T) (*diff.Comparison, *preview.World) {
	t.Helper()
	c := diff.New(catalog.NewEngine(engine.Options{}))
	w, err := preview.New(c, preview.Options{})
	must(t, err)
	return c, w
}

func settle(t *testing.T, w *preview.World, objects []*unstructured.Unstructured) {
	t.Helper()
	for _, o := range objects {
		must(t, w.Apply(o))
	}
	must(t, w.SettleWithUnknowns(t.Context()))
}

func report(t *testing.T, c *diff.Comparison) *diff.Report {
	t.Helper()
	r, err := c.Report(t.Context())
	must(t, err)
	data, err := json.Marshal(r)
	must(t, err)
	// The test files' secrets, plain and in base64, and whatever is generated.
	if leak := regexp.MustCompile(`hunter|aHVudGVy|[0-9a-f]{64}|[\w+/]{80}`).FindString(string(data) + r.Text(true) + r.Markdown()); leak != "" {
		t.Errorf("the report shows a secret, %s:\n%s", leak, data)
	}
	return r
}

func fromFiles(t *testing.T, old, files string) *diff.Report {
	t.Helper()
	c, w := begin(t)
	before, after := parse(t, w, old), parse(t, w, files)
	settle(t, w, before)
	must(t, c.FromFiles(t.Context(), w, before, after))
	settle(t, w, after)
	return report(t, c)
}

func fromCluster(t *testing.T, cluster diff.Cluster, files string, prune bool) *diff.Report {
	t.Helper()
	c, w := begin(t)
	objects := parse(t, w, files)
	must(t, c.FromCluster(t.Context(), w, cluster, objects, prune))
	settle(t, w, objects)
	return report(t, c)
}

// cluster is a settled World, read by someone who may not read some kinds, nor any across namespaces unless admin.
type cluster struct {
	*previewtest.World

	forbidden []string
	admin     bool
	broken    string
}

// newCluster applies objects as kubectl does, with the annotation that it leaves.
func newCluster(t *testing.T, text string, forbidden ...string) *cluster {
	t.Helper()
	c := &cluster{World: previewtest.New(t), forbidden: forbidden}
	objects := parse(t, c.World.World, text)
	for _, o := range objects {
		applied, err := o.MarshalJSON()
		must(t, err)
		must(t, unstructured.SetNestedField(o.Object, string(applied), "metadata", "annotations", "kubectl.kubernetes.io/last-applied-configuration"))
	}
	settle(t, c.World.World, objects)
	return c
}

func (c *cluster) IsNamespaced(kind schema.GroupKind) (namespaced, known bool) {
	o := &unstructured.Unstructured{}
	o.SetGroupVersionKind(kind.WithVersion("v1"))
	return c.World.World.IsNamespaced(o), true
}

func (c *cluster) Find(_ context.Context, q diff.Query) ([]*unstructured.Unstructured, error) {
	if q.Kind.Kind == c.broken {
		return nil, errors.New("connection reset")
	}
	namespaced, _ := c.IsNamespaced(q.Kind.GroupKind())
	if slices.Contains(c.forbidden, q.Kind.Kind) || namespaced && q.Namespace != previewtest.Namespace && !c.admin {
		return nil, apierrors.NewForbidden(schema.GroupResource{Resource: q.Kind.Kind}, q.Name, errors.New("no rights"))
	}
	var found []*unstructured.Unstructured
	for _, ref := range c.World.World.Refs() {
		if ref.Group != q.Kind.Group || ref.Kind != q.Kind.Kind || q.Name != "" && ref.Name != q.Name || q.Namespace != "" && ref.Namespace != q.Namespace {
			continue
		}
		if o := c.World.World.Get(ref); labels.SelectorFromSet(q.Labels).Matches(labels.Set(o.GetLabels())) {
			found = append(found, o)
		}
	}
	return found, nil
}

var hashInName = regexp.MustCompile(`-[0-9a-f]{10,}$`)

func short(o diff.Object) string { return o.Kind + "/" + hashInName.ReplaceAllString(o.Name, "-*") }

func changesOf(r *diff.Report) []string {
	var all []string
	for _, c := range r.Changes {
		all = append(all, string(c.Action)+" "+short(c.Object))
	}
	slices.Sort(all)
	return all
}

func effectsOf(r *diff.Report) []string {
	var all []string
	for _, e := range r.Effects {
		all = append(all, string(e.Type)+" "+short(e.Object))
	}
	return all
}
