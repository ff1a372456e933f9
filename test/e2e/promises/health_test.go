//go:build e2e

package promises

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/untyped"
	"allotment.dev/allotment/test/e2e/harness"
)

// looksHealthy is State.Healthy without the generation of Synced. The engine keeps even this true of its own children.
func looksHealthy(s harness.State) bool {
	return s.Status.ObservedGeneration == s.Metadata.Generation && s.Condition("Ready").Status == "True" &&
		s.Condition("Synced").Status == "True" && s.Condition("Serving").Status == "True"
}

// An edit is specs that are applied within milliseconds of each other, the moment that the edit before looks healthy. So each but the
// first arrives during a reconcile, and a repeated spec only starts one.
type edit []string

func TestHealthyIsNeverEarly(t *testing.T) {
	t.Parallel()
	const (
		one       = "image: " + harness.Image
		two       = "image: " + harness.Image2
		suspended = two + ", suspended: true"
	)
	version := func(v int) string { return "storage: 1Gi, credentialsVersion: " + strconv.Itoa(v) }
	for kind, tc := range map[string]struct {
		edits []edit
		// lacks says what of a resource's spec is not in effect at a moment.
		lacks func(n *harness.Tenant, xr *unstructured.Unstructured, then harness.Moment) string
	}{
		"App": {lacks: appLacks, edits: []edit{
			{one}, {two}, {two, suspended}, {suspended, two}, {two, two + ", replicas: 2"}, {suspended}, {two}, {suspended, two}, {two, two, one},
		}},
		"Bucket": {lacks: bucketLacks, edits: []edit{
			{version(1)}, {version(2)}, {version(2), version(3)}, {version(3), version(3), version(4)}, {version(5), version(6)},
		}},
	} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			n := harness.New(t)
			history := n.Record(kind, "deployments", "pods")
			for i, specs := range tc.edits {
				var documents strings.Builder
				for j, spec := range specs {
					fmt.Fprintf(&documents, "---\n{apiVersion: allotment.dev/v1alpha1, kind: %s, metadata: {name: shop, labels: {edit: e%d-%d}}, spec: {%s}}\n", kind, i, j, spec)
				}
				if err := n.TryApply(documents.String(), "--server-side"); err != nil {
					t.Fatal(err)
				}
				if i == len(tc.edits)-1 {
					waitAsTheGuideSays(t, n, kind+"/shop")
					if state := n.State(kind + "/shop"); !state.Healthy() {
						t.Errorf("the guide's command returned at: %s", state)
					}
				}
				n.WaitFor(kind+"/shop", "healthy", harness.State.Healthy)
			}

			healthy := map[int64]bool{}
			history.Replay(func(written *unstructured.Unstructured, then harness.Moment) {
				state := harness.As[harness.State](n.Client, written)
				if written.GetKind() != kind || !looksHealthy(state) {
					return
				}
				healthy[written.GetGeneration()] = true
				if lacks := tc.lacks(n, written, then); lacks != "" {
					t.Errorf("generation %d looks healthy, with Synced at generation %d, but %s",
						written.GetGeneration(), state.Condition("Synced").ObservedGeneration, lacks)
				}
			})
			if len(healthy) < len(tc.edits) {
				t.Errorf("want a healthy generation for each of %d edits, got %v", len(tc.edits), healthy)
			}
		})
	}
}

// waitAsTheGuideSays runs the command that docs/agents.md gives for waiting.
func waitAsTheGuideSays(t *testing.T, n *harness.Tenant, ref string) {
	t.Helper()
	page, err := os.ReadFile(harness.Path(t, "docs/agents.md"))
	if err != nil {
		t.Fatal(err)
	}
	found := regexp.MustCompile("(?s)## When it is done.*?```sh\n(.*?)```").FindSubmatch(page)
	if found == nil {
		t.Fatal("the guide has no command for waiting")
	}
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", strings.ReplaceAll(string(found[1]), "app/shop", ref))
	cmd.Env = append(os.Environ(), "KUBECONFIG="+n.Kubeconfig())
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("the guide's command: %v: %s", err, out)
	}
}

func rolloutLacks(d appsv1.Deployment, want int32) string {
	s := d.Status
	if d.Spec.Replicas == nil || *d.Spec.Replicas != want || s.ObservedGeneration != d.Generation || s.Replicas != want || s.UpdatedReplicas != want || s.AvailableReplicas != want {
		return fmt.Sprintf("the Deployment is not at %d pods: it is at generation %d and has seen %d, with %d pods, %d updated and %d available",
			want, d.Generation, s.ObservedGeneration, s.Replicas, s.UpdatedReplicas, s.AvailableReplicas)
	}
	return ""
}

func appLacks(n *harness.Tenant, xr *unstructured.Unstructured, then harness.Moment) string {
	app := harness.As[struct {
		Spec   v1alpha1.AppSpec   `json:"spec"`
		Status v1alpha1.AppStatus `json:"status"`
	}](n.Client, xr)
	d, want := harness.As[appsv1.Deployment](n.Client, then["Deployment/shop"]), int32(1)
	if app.Spec.Suspended {
		want = 0
	} else if app.Spec.Replicas != nil {
		want = *app.Spec.Replicas
	}
	if lacks := rolloutLacks(d, want); lacks != "" {
		return lacks
	}
	if image := d.Spec.Template.Spec.Containers[0].Image; image != app.Spec.Image {
		return "the pods run " + image
	}
	if app.Status.ReadyReplicas != want {
		return fmt.Sprintf("status.readyReplicas is %d", app.Status.ReadyReplicas)
	}
	return ""
}

func bucketLacks(n *harness.Tenant, xr *unstructured.Unstructured, then harness.Moment) string {
	want := fmt.Sprint(untyped.At(xr.Object, "spec", "credentialsVersion"))
	for _, pod := range then.RunningPods("Bucket", "shop") {
		if got := pod.GetAnnotations()[v1alpha1.AnnotationCredentialsVersion]; got != want {
			return "a pod still takes the keys of version " + got
		}
	}
	return rolloutLacks(harness.As[appsv1.Deployment](n.Client, then["Deployment/shop-bucket"]), 1)
}
