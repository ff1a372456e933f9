package compat_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"allotment.dev/allotment/fn/preview"
	"allotment.dev/allotment/fn/untyped"
)

// A restart is a change to pods that an upgrade makes on purpose, to correct a fault.
type restart struct {
	// from is the release whose pods are replaced.
	from   string
	reason string
	// change makes the release's pod template into today's. Any other difference fails the tests.
	change func(template map[string]any, workloadName string)
	// workloads are named as a failing test names them: "example Kind namespace/name".
	workloads []string
}

// restarts lists the only changes that an upgrade may make to pod templates. The section "Upgrade" of docs/install.md has to
// tell users of every entry.
var restarts = []restart{{
	from:   "e80d98e",
	reason: "A deleted pod was replaced while it was still stopping, so two pods wrote to one volume.",
	change: func(template map[string]any, workloadName string) {
		labels, writer := untyped.Ensure(template, "metadata", "labels"), workloadName
		if labels["allotment.dev/kind"] == "App" {
			writer += ".app"
		}
		labels["allotment.dev/writer"] = writer
		untyped.Ensure(template, "spec", "affinity", "podAntiAffinity")["requiredDuringSchedulingIgnoredDuringExecution"] = []any{
			map[string]any{
				"topologyKey":   "kubernetes.io/hostname",
				"labelSelector": map[string]any{"matchLabels": map[string]any{"allotment.dev/writer": writer}},
			},
		}
	},
	workloads: []string{
		"app-disk Deployment team/wiki",
		"bucket Deployment team/photos-bucket",
		"bucket-classes Deployment team/scratch-bucket",
		"cache Deployment team/jobs-cache",
		"database-production Deployment team/backups-bucket",
		"database-restore Deployment team/backups-bucket",
		"everything CronJob team/reports",
		"everything Deployment team/asleep",
		"everything Deployment team/events-queue",
		"everything Deployment team/ledger",
		"everything Deployment team/pages-cache",
		"everything Deployment team/photos-bucket",
		"everything Deployment team/private",
		"everything Deployment team/rotated-queue",
		"policies Deployment shop-production/backups-bucket",
		"queue Deployment team/jobs-queue",
		"shop Deployment team/photos-bucket",
	},
}}

// wantRestarts checks that each loaded workload went to today's pod template in one step, and that only listed changes were made.
func (c *cluster) wantRestarts() {
	c.t.Helper()
	c.noteTemplates()
	for ref, seen := range c.templates {
		name := c.example + " " + ref.String()
		want := runtime.DeepCopyJSON(seen[0])
		for _, r := range restarts {
			if r.from == c.commit && slices.Contains(r.workloads, name) {
				r.change(want, ref.Name)
			}
		}
		if diff := cmp.Diff(want, seen[len(seen)-1]); diff != "" {
			c.t.Errorf("the pod template of %q is not what restarts_test.go allows (-allowed +upgraded):\n%s", name, diff)
		}
		if len(seen) > 2 {
			c.t.Errorf("the pods of %q were replaced %d times, first by (-released +upgraded):\n%s", name, len(seen)-1, cmp.Diff(seen[0], seen[1]))
		}
	}
}

func TestEveryListedRestartIsOfAWorkload(t *testing.T) {
	releases := readReleases(t)
	for _, r := range restarts {
		if r.reason == "" {
			t.Errorf("the restart of %v has no reason", r.workloads)
		}
		for _, workload := range r.workloads {
			example, name, _ := strings.Cut(workload, " ")
			if !slices.ContainsFunc(releases[r.from].Examples[example].Running, func(o *unstructured.Unstructured) bool {
				return preview.RefOf(o).String() == name && podTemplate(o) != nil
			}) {
				t.Errorf("the release %s has no workload %q", r.from, workload)
			}
		}
	}
}
