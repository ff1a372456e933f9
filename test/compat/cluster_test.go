package compat_test

import (
	"maps"
	"os"
	"strings"
	"testing"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/preview"
	"allotment.dev/allotment/fn/preview/previewtest"
	"allotment.dev/allotment/test/compat/internal/state"
)

// A cluster runs today's engine over what a release left of one example.
type cluster struct {
	*previewtest.World
	state.Example

	t               *testing.T
	commit, example string
	release         state.Release

	// templates holds each pod template that a loaded workload has had, starting with the release's.
	templates map[preview.Ref][]map[string]any
}

func readReleases(t *testing.T) map[string]state.Release {
	t.Helper()
	commits, err := os.ReadFile("../../hack/releases.txt")
	if err != nil {
		t.Fatal(err)
	}
	releases := map[string]state.Release{}
	for _, commit := range strings.Fields(string(commits)) {
		if releases[commit], err = state.Read("testdata/" + commit + ".json.gz"); err != nil {
			t.Fatalf("%v: run hack/capture-release.sh %s", err, commit)
		}
	}
	if len(releases) == 0 {
		t.Fatal("hack/releases.txt names no commit")
	}
	return releases
}

// overExamples runs a test for each example of each release, in a cluster that is still empty.
func overExamples(t *testing.T, test func(t *testing.T, c *cluster)) {
	t.Helper()
	overExamplesThat(t, func(state.Example) bool { return true }, test)
}

func overExamplesThat(t *testing.T, suit func(state.Example) bool, test func(t *testing.T, c *cluster)) {
	t.Helper()
	t.Parallel()
	for commit, release := range readReleases(t) {
		for name, example := range release.Examples {
			if !suit(example) {
				continue
			}
			t.Run(commit+"/"+name, func(t *testing.T) {
				c := &cluster{
					World: previewtest.New(t), Example: example,
					t: t, commit: commit, example: name, release: release, templates: map[preview.Ref][]map[string]any{},
				}
				c.Advance(release.Time.Sub(c.Now()) + time.Hour)
				c.OnCall(func(*fnv1.RunFunctionRequest, *fnv1.RunFunctionResponse) { c.noteTemplates() })
				test(t, c)
			})
		}
	}
}

func (c *cluster) must(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

// get returns the object that has another's name, or nil.
func (c *cluster) get(o *unstructured.Unstructured) *unstructured.Unstructured {
	return c.World.World.Get(preview.RefOf(o))
}

func (c *cluster) load(objects state.Objects) {
	c.t.Helper()
	for _, o := range objects {
		c.must(c.World.World.Load(o))
		if template := podTemplate(o); template != nil {
			c.templates[preview.RefOf(o)] = []map[string]any{template}
		}
	}
}

func (c *cluster) apply(objects state.Objects) {
	c.t.Helper()
	for _, o := range objects {
		c.must(c.World.World.Apply(o))
	}
}

// resources returns the resources of Allotment's kinds and of blueprints, nested ones included.
func (c *cluster) resources() state.Objects {
	var found state.Objects
	for _, ref := range c.World.World.Refs() {
		if o := c.World.World.Get(ref); c.World.World.IsComposite(o) {
			found = append(found, o)
		}
	}
	return found
}

func (c *cluster) noteTemplates() {
	for ref, seen := range c.templates {
		if o := c.World.World.Get(ref); o != nil && show(podTemplate(o)) != show(seen[len(seen)-1]) {
			c.templates[ref] = append(seen, podTemplate(o))
		}
	}
}

// settleHealthy checks that every resource becomes healthy, and that nothing is written from then on.
func (c *cluster) settleHealthy() {
	c.t.Helper()
	c.Settle()
	for _, xr := range c.resources() {
		for _, name := range []string{"Ready", "Synced", v1alpha1.ConditionServing} {
			if got := preview.Condition(xr, name); got.Status != metav1.ConditionTrue {
				c.t.Errorf("%s is not healthy: %+v", preview.RefOf(xr), got)
			}
		}
	}
	c.wantSilence()
}

func (c *cluster) wantSilence() {
	c.t.Helper()
	before := c.Writes()
	c.Advance(time.Hour)
	c.Settle()
	if writes := c.Writes() - before; writes > 0 {
		c.t.Errorf("%d writes were made at rest", writes)
	}
}

// wantKept checks that each object is still there, with all its facts.
func (c *cluster) wantKept(objects state.Objects) {
	c.t.Helper()
	for _, was := range objects {
		is := c.get(was)
		if is == nil {
			c.t.Errorf("%s was deleted or renamed", preview.RefOf(was))
			continue
		}
		want, got := facts(was), facts(is)
		maps.DeleteFunc(got, func(name, _ string) bool { return want[name] == "" })
		if diff := cmp.Diff(want, got); diff != "" {
			c.t.Errorf("%s changed (-released +upgraded):\n%s", preview.RefOf(was), diff)
		}
	}
}
