package importer_test

import (
	"cmp"
	"flag"
	"os"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/yaml"

	"allotment.dev/allotment/fn/importer"
	"allotment.dev/allotment/fn/manifest"
	"allotment.dev/allotment/fn/object"
	"allotment.dev/allotment/fn/preview/previewtest"
	"allotment.dev/allotment/fn/settings"
	"allotment.dev/allotment/fn/untyped"
)

func convertObjects(t *testing.T, text string, objects importer.Objects) (*importer.Result, error) {
	t.Helper()
	defaults, err := settings.NewLoader().Load(object.Object{})
	if err != nil {
		t.Fatal(err)
	}
	var problems []manifest.Problem
	if objects.Documents, problems = manifest.Parse("in.yaml", []byte(text)); len(problems) > 0 {
		t.Fatal(problems)
	}
	return importer.ImportObjects(objects, importer.Options{Settings: defaults.Settings})
}

// mustConvertObjects applies the result beside the source, and checks that it holds no secret and that nothing refuses it.
func mustConvertObjects(t *testing.T, text, existing string) (*previewtest.World, *importer.Result) {
	t.Helper()
	result, err := convertObjects(t, text, importer.Objects{})
	if err != nil {
		t.Fatal(err)
	}
	if all := string(result.YAML) + listed(result, false); strings.Contains(all, secret) {
		t.Errorf("a secret was copied:\n%s", all)
	}
	w := previewtest.New(t)
	w.ApplySettings("{domain: apps.example.com}")
	w.Apply("---\n" + existing + "\n---\n" + string(result.Secrets) + "\n---\n" + string(result.YAML))
	w.Settle()
	for _, name := range w.Names("App") {
		if c := w.Condition("App/"+name, "Serving"); c.Reason == "NameTaken" || c.Reason == "InvalidSpec" {
			t.Errorf("%s is refused: %s\n%s", name, c.Message, result.YAML)
		}
	}
	return w, result
}

func TestKubernetesGolden(t *testing.T) {
	source := read(t, "kubernetes.yaml")
	for _, text := range []string{source, "\ufeff" + strings.ReplaceAll(source, "\n", "\r\n"), source + "---\n" + source} {
		existing, _, _ := strings.Cut(source, "apiVersion: autoscaling")
		w, result := mustConvertObjects(t, text, existing)
		for name, got := range map[string]string{"kubernetes.want.yaml": string(result.YAML), "kubernetes.notes.txt": listed(result, false)} {
			if flag.Lookup("update").Value.String() == "true" {
				if err := os.WriteFile("testdata/"+name, []byte(got), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			if diff := gocmp.Diff(read(t, name), got); diff != "" {
				t.Errorf("%s (-want +got):\n%s", name, diff)
			}
		}
		if !w.Ready("App/shop-app") {
			t.Fatalf("the App does not run beside the Deployment: %+v", w.Condition("App/shop-app", "Serving"))
		}
		selector := previewtest.As[appsv1.Deployment](w, "Deployment/shop-app").Spec.Selector.MatchLabels
		if patch, _ := yaml.YAMLToJSON([]byte(asYAML(t, selector))); !strings.Contains(listed(result, true), string(patch)) {
			t.Errorf("no to-do gives the old Service the selector %s", patch)
		}
	}
}

// kubeCase is one claim about what the Deployment web becomes. Its texts are YAML in flow style.
type kubeCase struct {
	Reason string
	// Container, Pod and Spec are further fields of its first container, its pod and itself. Sidecar is a second container.
	Container, Sidecar, Pod, Spec string
	// Served adds a Service for the port 3000. Rules and Annotations add an Ingress, in which $web is that Service. Beside are further objects.
	Served             bool
	Rules, Annotations string
	Beside             []string
	// Want has fields of the App's spec. A null is one that must be absent.
	Want map[string]any
	// ToDo is in some to-do, and NoToDo in none.
	ToDo   []string
	NoToDo string
}

func (tc kubeCase) source() string {
	docs := []string{`{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}},
  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: "shop:1", ` + tc.Container + `}, ` + tc.Sidecar + `], ` + tc.Pod + `}}, ` + tc.Spec + `}}`}
	if tc.Served || tc.Rules != "" {
		docs = append(docs, "{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: web}, ports: [{port: 80, targetPort: 3000}, {port: 9000}]}}")
	}
	if tc.Rules != "" {
		docs = append(docs, "{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: web, annotations: "+cmp.Or(tc.Annotations, "{}")+"}, spec: {rules: "+
			strings.ReplaceAll(tc.Rules, "$web", "backend: {service: {name: web, port: {number: 80}}}")+"}}")
	}
	return "---\n" + strings.Join(append(docs, tc.Beside...), "\n---\n")
}

func TestKubernetesCases(t *testing.T) {
	var cases map[string]kubeCase
	if err := yaml.UnmarshalStrict([]byte(read(t, "kubernetes-cases.yaml")), &cases); err != nil {
		t.Fatal(err)
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			w, result := mustConvertObjects(t, tc.source(), "")
			for field, want := range tc.Want {
				if diff := gocmp.Diff(asYAML(t, want), asYAML(t, untyped.At(w.Get("App/web-app").Object, "spec", field))); diff != "" {
					t.Errorf("%s\n%s (-want +got):\n%s", tc.Reason, field, diff)
				}
			}
			todos := listed(result, true)
			for _, want := range tc.ToDo {
				if !strings.Contains(todos, want) {
					t.Errorf("%s\nno to-do has %q:\n%s", tc.Reason, want, todos)
				}
			}
			if tc.NoToDo != "" && strings.Contains(todos, tc.NoToDo) {
				t.Errorf("%s\na to-do has %q:\n%s", tc.Reason, tc.NoToDo, todos)
			}
		})
	}
}

func TestAppTakesNoName(t *testing.T) {
	long := strings.Repeat("a", 60)
	for want, source := range map[string]string{
		"web-app-3": kubeCase{Beside: []string{
			"{apiVersion: v1, kind: Service, metadata: {name: web-app}}", "{apiVersion: allotment.dev/v1alpha1, kind: App, metadata: {name: web-app-2}}",
		}}.source(),
		"web-app-2":        kubeCase{Container: "envFrom: [{secretRef: {name: web-app-secrets}}]"}.source(),
		long[:36] + "-app": strings.Replace(kubeCase{}.source(), "name: web", "name: "+long, 1),
		"app-3d-shop-app":  strings.Replace(kubeCase{}.source(), "name: web", "name: 3d.shop", 1),
	} {
		if w, result := mustConvertObjects(t, source, ""); !w.Has("App/" + want) {
			t.Errorf("want the App %s, got:\n%s", want, result.YAML)
		}
	}
}

func TestProgramOfAChart(t *testing.T) {
	source := strings.Replace(kubeCase{Sidecar: "{name: chart, image: 'chart:1'}"}.source(), "name: web", "name: release-chart", 1)
	w, result := mustConvertObjects(t, source, "")
	if got := untyped.At(w.Get("App/release-chart-app").Object, "spec", "image"); got != "chart:1" {
		t.Errorf("want the container that is named after the chart to be the program, got:\n%s", result.YAML)
	}
}

func TestNamespaces(t *testing.T) {
	in := func(namespace string) string {
		return strings.ReplaceAll(kubeCase{Served: namespace == "b"}.source(), "metadata: {name: web", "metadata: {namespace: "+namespace+", name: web") + "\n"
	}
	if _, err := convertObjects(t, in("a")+in("b"), importer.Objects{}); err == nil || !strings.Contains(err.Error(), "namespaces a, b: import one at a time") {
		t.Errorf("got %v, want a refusal that names both", err)
	}
	result, err := convertObjects(t, in("a")+in("b"), importer.Objects{Namespace: "a"})
	if err != nil {
		t.Fatal(err)
	}
	if got := string(result.YAML); !strings.Contains(got, "namespace: a\n") || !strings.Contains(got, "type: Worker") || strings.Count(got, "kind: App") != 1 {
		t.Errorf("want one App in a, without the Service of b, got:\n%s", got)
	}
}

func TestBadObjects(t *testing.T) {
	plain := kubeCase{}.source()
	for name, tc := range map[string]struct{ source, want string }{
		"Nothing":   {"{apiVersion: v1, kind: Service, metadata: {name: a}}", "there is no Deployment"},
		"Unquoted":  {kubeCase{Container: "env: [{name: A, value: 80}]"}.source(), "value: Kubernetes would refuse this number here: it wants text"},
		"Quantity":  {kubeCase{Container: "resources: {limits: {memory: lots}}"}.source(), "in.yaml:2: Kubernetes would refuse this Deployment: quantities must"},
		"Patch":     {"{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 3}}", "kustomize build"},
		"Twice":     {plain + "\n" + kubeCase{Spec: "replicas: 3"}.source(), "the Deployment web is also at in.yaml:2"},
		"NoName":    {strings.Replace(plain, "{name: web}", "{}", 1), "a name is required"},
		"OfAnApp":   {strings.Replace(plain, "{name: web}", "{name: web, labels: {allotment.dev/kind: App, allotment.dev/name: web}}", 1), "part of the App web already"},
		"OfAnOwner": {strings.Replace(plain, "{name: web}", "{name: web, ownerReferences: [{kind: Pooler, name: pg, controller: true}]}", 1), "run by the Pooler pg"},
	} {
		t.Run(name, func(t *testing.T) {
			if _, err := convertObjects(t, tc.source, importer.Objects{}); err == nil || !strings.Contains(err.Error(), tc.want) {
				t.Errorf("got %v, want an error with %q", err, tc.want)
			}
		})
	}
}
