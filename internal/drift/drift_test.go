package drift_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	appsv1 "k8s.io/api/apps/v1"
	kjson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"sigs.k8s.io/yaml"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/object"
	"allotment.dev/allotment/fn/untyped"
	"allotment.dev/allotment/internal/drift"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func parse(t testing.TB, format string, args ...any) map[string]any {
	t.Helper()
	text, err := yaml.YAMLToJSON(fmt.Appendf(nil, format, args...))
	must(t, err)
	var m map[string]any
	must(t, kjson.Unmarshal(text, &m))
	return m
}

func view(t testing.TB, m map[string]any) object.Object {
	t.Helper()
	o, err := object.From(m)
	must(t, err)
	return o
}

// deployment has the pods' spec, of which a manager owns some fields.
func deployment(t testing.TB, pod, manager, owned string) map[string]any {
	t.Helper()
	return parse(t, `{apiVersion: apps/v1, kind: Deployment, spec: {template: {spec: {%s}}}, metadata: {name: shop, namespace: team, managedFields: [
		{manager: %q, fieldsV1: {"f:spec": {"f:replicas": {}, "f:template": {"f:metadata": {"f:annotations": {"f:restartedAt": {}}}, "f:spec": {%s}}}}}]}}`,
		pod, manager, owned)
}

// repaired applies the patch in a message as the API server would.
func repaired(t *testing.T, observed map[string]any, message string) map[string]any {
	t.Helper()
	_, patch, _ := strings.Cut(message, " -p ")
	if strings.Count(patch, "'") != 2 {
		t.Fatalf("a shell would not take the patch as one word: %s", patch)
	}
	before, err := json.Marshal(observed)
	must(t, err)
	after, err := strategicpatch.StrategicMergePatch(before, []byte(strings.Trim(patch, "'")), appsv1.Deployment{})
	must(t, err)
	return parse(t, "%s", after)
}

func app(fields string) string { return "containers: [{name: app, image: shop, " + fields + "}]" }

func ownsInApp(fields string) string { return `"f:containers": {'k:{"name":"app"}': {` + fields + `}}` }

func TestFind(t *testing.T) {
	const (
		probe     = "readinessProbe: {httpGet: {port: 80, path: /up}}"
		defaulted = "readinessProbe: {httpGet: {port: 80, path: /up, scheme: HTTP}, successThreshold: 1, periodSeconds: 10}"
		ownsProbe = `"f:readinessProbe": {.: {}, "f:httpGet": {.: {}, "f:port": {}, "f:path": {}, "f:scheme": {}}, "f:successThreshold": {}, "f:periodSeconds": {}}`
		ownsOld   = `"f:env": {.: {}, 'k:{"name":"OLD"}': {.: {}, "f:name": {}, "f:value": {}}}`
	)
	for reason, tc := range map[string]struct {
		sent, observed, manager, owned string
		// want is the fields that are named, and left is the pods' spec after the repair, if that is not the sent one.
		want, left string
	}{
		"an undo leaves arguments and variables": {
			sent: app("env: [{name: NEW}]"), observed: app("args: [hunter], env: [{name: OLD, value: hunter}, {name: NEW}]"),
			manager: "kubectl", owned: ownsInApp(`"f:args": {}, ` + ownsOld), want: "containers[app].args, containers[app].env[OLD]",
		},
		"the repair spares what a webhook added to the same list": {
			sent: app(""), observed: app("env: [{name: OLD}, {name: TRACING}]"), left: app("env: [{name: TRACING}]"),
			manager: "kubectl-set", owned: ownsInApp(ownsOld), want: "containers[app].env[OLD]",
		},
		"a volume goes together with its mount": {
			sent:     app("volumeMounts: [{name: a, mountPath: /a}]") + ", volumes: [{name: a}]",
			observed: app("volumeMounts: [{name: a, mountPath: /a}, {name: b, mountPath: /it's}]") + ", volumes: [{name: a}, {name: b}]",
			manager:  "kubectl-edit", want: "containers[app].volumeMounts[/it's], volumes[b]",
			owned: ownsInApp(`"f:volumeMounts": {'k:{"mountPath":"/it''s"}': {.: {}}}`) + `, "f:volumes": {'k:{"name":"b"}': {.: {}}}`,
		},
		"a probe goes whole": {
			sent: app(""), observed: app(defaulted), manager: "kubectl", owned: ownsInApp(ownsProbe), want: "containers[app].readinessProbe",
		},
		"a probe's handler gives way to the one that was sent": {
			sent: app(probe), observed: app("readinessProbe: {tcpSocket: {port: 80}}"), manager: "kubectl",
			owned: ownsInApp(`"f:readinessProbe": {"f:tcpSocket": {.: {}, "f:port": {}}}`), want: "containers[app].readinessProbe.tcpSocket",
		},
		"a volume's source gives way to the one that was sent": {
			sent: app("") + ", volumes: [{name: a, secret: {secretName: s}}]", observed: app("") + ", volumes: [{name: a, configMap: {name: c}}]",
			manager: "kubectl", owned: `"f:volumes": {'k:{"name":"a"}': {"f:configMap": {.: {}, "f:name": {}}}}`, want: "volumes[a].configMap",
		},
		"one field of a map that was sent": {
			sent: app("resources: {limits: {memory: 1Gi}}"), observed: app("resources: {limits: {memory: 1Gi, cpu: 1m}}"),
			manager: "kubectl-set", owned: ownsInApp(`"f:resources": {"f:limits": {"f:cpu": {}}}`), want: "containers[app].resources.limits.cpu",
		},
		"a field that has a default, with another value": {
			sent: app(""), observed: app("") + ", terminationGracePeriodSeconds: 40",
			manager: "kubectl", owned: `"f:terminationGracePeriodSeconds": {}`, want: "terminationGracePeriodSeconds",
		},
		"another program's arguments": {
			sent: app(""), observed: app("args: [old]"), manager: "dashboard", owned: ownsInApp(`"f:args": {}`), want: "containers[app].args",
		},

		"defaults and webhooks' fields have no owner": {sent: app(""), observed: app("args: [a], " + defaulted), manager: "kubectl"},
		"a restart, or an autoscaler's count":         {sent: app(""), observed: app(""), manager: "kubectl-rollout"},
		"Crossplane takes back what it sends":         {sent: app("args: [new]"), observed: app("args: [old]"), manager: "kubectl", owned: ownsInApp(`"f:args": {}`)},
		"Crossplane removes what it stops sending": {
			sent: app(""), observed: app("args: [old]"), manager: "apiextensions.crossplane.io/composed/1", owned: ownsInApp(`"f:args": {}`),
		},
		"Reloader's variable":      {sent: app(""), observed: app("env: [{name: OLD}]"), manager: "Reloader", owned: ownsInApp(ownsOld)},
		"a field that is gone":     {sent: app(""), observed: app(""), manager: "kubectl", owned: ownsInApp(`"f:args": {}, ` + ownsOld)},
		"the spec follows an undo": {sent: app(probe), observed: app(defaulted), manager: "kubectl", owned: ownsInApp(ownsProbe)},
		"a port that leaves its protocol to the default": {
			sent: app("ports: [{containerPort: 80}]"), observed: app("ports: [{containerPort: 80, protocol: TCP}]"), manager: "kubectl",
			owned: ownsInApp(`"f:ports": {'k:{"containerPort":80,"protocol":"TCP"}': {.: {}, "f:containerPort": {}, "f:protocol": {}}}`),
		},
		"the default that a repair leaves": {
			sent: app(""), observed: app("") + ", terminationGracePeriodSeconds: 30", manager: "kubectl-patch", owned: `"f:terminationGracePeriodSeconds": {}`,
		},
		"a change to a webhook's container": {
			sent: app(""), observed: "containers: [{name: app}, {name: proxy, args: [a]}]", manager: "kubectl",
			owned: `"f:containers": {'k:{"name":"proxy"}': {"f:args": {}}}`,
		},
	} {
		t.Run(reason, func(t *testing.T) {
			sent, observed := deployment(t, tc.sent, "", ""), deployment(t, tc.observed, tc.manager, tc.owned)
			got := drift.Find(sent, view(t, observed))
			if tc.want == "" {
				if got != nil {
					t.Fatalf("want no drift, got: %s", got)
				}
				return
			}
			if got == nil || got.Reason != v1alpha1.ReasonDrifted || !strings.Contains(got.Message, ": "+tc.want+". ") || strings.Contains(got.Message, "hunter") {
				t.Fatalf("want %s named, and no value, got: %v", tc.want, got)
			}
			if tc.left != "" {
				sent = deployment(t, tc.left, "", "")
			}
			if diff := cmp.Diff(sent["spec"], repaired(t, observed, got.Message)["spec"]); diff != "" {
				t.Errorf("%s\nleaves: -want +got:\n%s", got, diff)
			}
		})
	}
}

func TestEveryWorkload(t *testing.T) {
	const (
		pod   = "{template: {spec: {containers: [{name: app%s}]}}}"
		owned = `{"f:template": {"f:spec": {"f:containers": {'k:{"name":"app"}': {"f:args": {}}}}}}`
	)
	for _, tc := range []struct{ apiVersion, kind, spec, owned, want string }{
		{"apps/v1", "StatefulSet", pod, owned, `patch statefulset/shop -p '{"spec":{"template":`},
		{"apps/v1", "DaemonSet", pod, owned, `patch daemonset/shop -p '{"spec":{"template":`},
		{"batch/v1", "CronJob", "{jobTemplate: {spec: " + pod + "}}", `{"f:jobTemplate": {"f:spec": ` + owned + "}}", `patch cronjob/shop -p '{"spec":{"jobTemplate":`},
		{"example.org/v1", "Deployment", pod, owned, ""},
	} {
		object := func(args string) map[string]any {
			return parse(t, `{apiVersion: %s, kind: %s, spec: %s, metadata: {name: shop, managedFields: [{manager: kubectl, fieldsV1: {"f:spec": %s}}]}}`,
				tc.apiVersion, tc.kind, fmt.Sprintf(tc.spec, args), tc.owned)
		}
		if got := drift.Find(object(""), view(t, object(", args: [a]"))); (got == nil) != (tc.want == "") || got != nil && !strings.Contains(got.Message, tc.want) {
			t.Errorf("%s of %s: want %q, got %v", tc.kind, tc.apiVersion, tc.want, got)
		}
	}
}

func TestPausedRollout(t *testing.T) {
	sent, observed := deployment(t, app(""), "", ""), deployment(t, app(""), "kubectl-rollout", "")
	untyped.Ensure(observed, "spec")["paused"] = true
	got := drift.Find(sent, view(t, observed))
	if got == nil || !strings.HasSuffix(got.Message, `run: kubectl -n team patch deployment/shop -p '{"spec":{"paused":null}}'`) {
		t.Errorf("want the command that resumes it, got %v", got)
	}
	untyped.Ensure(sent, "spec")["paused"] = true
	if got := drift.Find(sent, view(t, observed)); got != nil {
		t.Errorf("a pause that was sent is no drift, got %s", got)
	}
}

func TestLongRepairComesInParts(t *testing.T) {
	var variables, owned string
	for i := range 150 {
		variables += fmt.Sprintf("{name: VARIABLE_%d}, ", i)
		owned += fmt.Sprintf(`'k:{"name":"VARIABLE_%d"}': {.: {}}, `, i)
	}
	sent := deployment(t, app("env: [{name: NEW}]"), "", "")
	observed := deployment(t, app("env: ["+variables+"{name: NEW}]"), "kubectl", ownsInApp(`"f:env": {`+owned+"}"))
	for range 3 {
		got := drift.Find(sent, view(t, observed))
		if got == nil || len(got.Message) > 4<<10 {
			t.Fatalf("want a message that fits a condition, got %v", got)
		}
		observed = repaired(t, observed, got.Message)
	}
	if diff := cmp.Diff(sent["spec"], observed["spec"]); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func BenchmarkSettled(b *testing.B) {
	sent, observed := deployment(b, app(""), "", ""), deployment(b, app(""), "apiextensions.crossplane.io/composed/1", ownsInApp(`"f:image": {}`))
	metadata := untyped.Map(observed, "metadata")
	metadata["managedFields"] = append(untyped.List(metadata, "managedFields"), parse(b, `{manager: kube-controller-manager, fieldsV1: {"f:status": {}}}`))
	o := view(b, observed)
	b.ReportAllocs()
	for b.Loop() {
		if drift.Find(sent, o) != nil {
			b.Fatal("found drift")
		}
	}
}
