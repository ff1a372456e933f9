package cache_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/preview/previewtest"
)

const (
	cache      = "Cache/pages"
	deployment = "Deployment/pages-cache"
	claim      = "PersistentVolumeClaim/pages-cache"
)

func apply(w *previewtest.World, spec string) {
	w.Apply("{apiVersion: allotment.dev/v1alpha1, kind: Cache, metadata: {name: pages}, spec: " + spec + "}")
	w.Settle()
}

func settings(w *previewtest.World, data string) {
	w.ApplySettings(data)
	w.Settle()
}

func pod(w *previewtest.World) corev1.PodTemplateSpec {
	return previewtest.As[appsv1.Deployment](w, deployment).Spec.Template
}

// option returns the value of one of the server's options.
func option(w *previewtest.World, name string) string {
	args := pod(w).Spec.Containers[0].Args
	if i := slices.Index(args, "--"+name); i >= 0 {
		return args[i+1]
	}
	return "absent"
}

func TestGolden(t *testing.T) {
	for name, spec := range map[string]string{"default": "{}", "persistent": "{plan: medium, eviction: noeviction, storage: 2Gi}"} {
		t.Run(name, func(t *testing.T) {
			w := previewtest.New(t)
			apply(w, spec)
			w.Golden("testdata/"+name+".golden.yaml", cache)
		})
	}
}

func TestBinding(t *testing.T) {
	w := previewtest.New(t)
	w.Freeze(deployment)
	apply(w, "{}")
	if w.Has("Secret/pages-cache") || w.Ready(cache) {
		t.Fatal("the Cache is offered before its server answers")
	}
	w.Thaw(deployment)
	w.Settle()

	password := w.Secret("pages.cache-credentials")["password"]
	want := map[string]string{
		"type": "redis", "provider": "valkey", "host": "pages-cache.team.svc.cluster.local", "port": "6379", "password": password,
		"uri": "redis://default:" + password + "@pages-cache.team.svc.cluster.local:6379",
	}
	if diff := cmp.Diff(want, w.Secret("pages-cache")); diff != "" || password == "" {
		t.Errorf("the binding (-want +got):\n%s", diff)
	}
}

func TestMemoryFollowsThePlan(t *testing.T) {
	for name, tc := range map[string]struct {
		reason, spec string
		mebibytes    int
	}{
		"Small":      {"Three quarters of what the server itself leaves.", "{}", 180},
		"Large":      {"The same share of a larger plan.", "{plan: large}", 3060},
		"Persistent": {"Half, since rewriting the log can copy every page.", "{storage: 1Gi}", 120},
	} {
		t.Run(name, func(t *testing.T) {
			w := previewtest.New(t)
			apply(w, tc.spec)
			want := []string{fmt.Sprint(tc.mebibytes << 20), fmt.Sprint(tc.mebibytes, "Mi")}
			got := []string{option(w, "maxmemory"), previewtest.As[v1alpha1.Cache](w, cache).Status.MaxMemory}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("%s (-want +got):\n%s", tc.reason, diff)
			}
		})
	}
}

func TestRefusals(t *testing.T) {
	for name, tc := range map[string]struct{ settings, spec, reason, message string }{
		"UnknownPlan": {"{}", "{plan: huge}", "InvalidSpec", "large, medium, small"},
		// To Valkey, a limit of nothing is no limit.
		"TinyPlan": {"{plans: {Cache: {small: {memory: 16Mi}}}}", "{}", "InvalidSettings", "plans.Cache.small.memory"},
	} {
		t.Run(name, func(t *testing.T) {
			w := previewtest.New(t)
			settings(w, tc.settings)
			apply(w, tc.spec)
			if got := w.Condition(cache, "Serving"); got.Reason != tc.reason || !strings.Contains(got.Message, tc.message) || w.Has(deployment) {
				t.Errorf("want %s with %q and no server, got %+v", tc.reason, tc.message, got)
			}
		})
	}
}

func TestSettingsNeverShrinkStoredKeys(t *testing.T) {
	w := previewtest.New(t)
	apply(w, "{plan: medium, storage: 2Gi}")
	check := func(when, want string) {
		t.Helper()
		if got := pod(w).Spec.Containers[0].Resources.Limits.Memory().String(); got != want || !w.Ready(cache) {
			t.Errorf("%s: want a ready Cache with %s, got %s", when, want, got)
		}
	}
	settings(w, "{plans: {Cache: {medium: {memory: 512Mi}}}}")
	check("the settings lower the plan", "1Gi")
	settings(w, "{plans: {Cache: {medium: {memory: 2Gi}}}}")
	check("the settings raise the plan", "2Gi")
	apply(w, "{plan: small, storage: 2Gi}")
	check("the tenant picks a smaller plan", "256Mi")
}

func TestPersistenceLastsAsLongAsTheVolume(t *testing.T) {
	w := previewtest.New(t)
	check := func(when string, want bool) {
		t.Helper()
		got := []bool{w.Has(claim), len(pod(w).Spec.Volumes) == 1, option(w, "appendonly") == "yes", w.Ready(cache)}
		if diff := cmp.Diff([]bool{want, want, want, true}, got); diff != "" {
			t.Errorf("%s: claim, mount, log and readiness (-want +got):\n%s", when, diff)
		}
	}
	apply(w, "{}")
	check("at first", false)
	apply(w, "{storage: 1Gi}")
	check("with storage", true)
	apply(w, "{}")
	check("with the field removed", true)
	w.Delete(cache)
	apply(w, "{}")
	check("after an undelete", true)
	w.Delete(claim)
	w.Settle()
	check("with the volume deleted too", false)
}

func TestRotation(t *testing.T) {
	w := previewtest.New(t)
	apply(w, "{}")
	password, template := w.Secret("pages-cache")["password"], pod(w)

	w.Patch(cache, "spec: {credentialsVersion: 2}")
	w.Step(cache)
	if diff := cmp.Diff(template, pod(w)); diff != "" {
		t.Errorf("the server restarts before the Secret is known to hold the new password:\n%s", diff)
	}
	if w.Ready(cache) {
		t.Error("Ready while the server has the old password")
	}
	w.Settle()
	if w.Secret("pages-cache")["password"] == password || cmp.Equal(template, pod(w)) || !w.Ready(cache) {
		t.Error("want a new password, a new pod and a ready Cache")
	}
}

func TestPlacementAndNetworkPolicy(t *testing.T) {
	w := previewtest.New(t)
	apply(w, "{}")
	settings(w, `{networkPolicy: true, placement: {nodeSelector: {zone: a}},
  plans: {Cache: {small: {placement: {nodeSelector: {pool: memory}, tolerations: [{key: memory, operator: Exists}]}}}}}`)

	spec := pod(w).Spec
	if diff := cmp.Diff(map[string]string{"zone": "a", "pool": "memory"}, spec.NodeSelector); diff != "" || len(spec.Tolerations) != 1 {
		t.Errorf("tolerations %v, node selector (-want +got):\n%s", spec.Tolerations, diff)
	}
	want := map[string]any{
		"podSelector": map[string]any{"matchLabels": map[string]any{v1alpha1.LabelKind: "Cache", v1alpha1.LabelName: "pages"}},
		"policyTypes": []any{"Ingress"},
		"ingress":     []any{map[string]any{"from": []any{map[string]any{"podSelector": map[string]any{}}}}},
	}
	if diff := cmp.Diff(want, w.Get("NetworkPolicy/pages-cache").Object["spec"]); diff != "" {
		t.Errorf("the policy (-want +got):\n%s", diff)
	}
}
