package main

import (
	"path/filepath"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"allotment.dev/allotment/internal/cluster/clustertest"
)

const (
	handWrittenDeployment = `{"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "web"}, "spec": {"selector": {"matchLabels": {"app": "web"}},
  "template": {"metadata": {"labels": {"app": "web"}}, "spec": {"containers": [{"name": "web", "image": "shop:1", "workingDir": "/srv"}]}}}}`
	handWrittenService = `{"apiVersion": "v1", "kind": "Service", "metadata": {"name": "web"}, "spec": {"selector": {"app": "web"}, "ports": [{"port": 3000}]}}`
)

func TestImportSavedObjects(t *testing.T) {
	dir := t.TempDir()
	deployment, service := saveAs(t, filepath.Join(dir, "web.json"), handWrittenDeployment), saveAs(t, filepath.Join(dir, "service.yml"), handWrittenService)
	saveAs(t, filepath.Join(dir, "values.yaml"), "replicas: 2")
	want := invoke(t, "", "import", deployment, service)
	if want.code != 0 || !strings.Contains(want.out, "port: 3000") || !strings.Contains(want.err, deployment+":2: spec.template.spec.containers[0].workingDir: to do") {
		t.Fatalf("got %+v, want the App and the place of each to-do", want)
	}
	_, spec, _ := strings.Cut(want.out, "\napiVersion")
	for name, got := range map[string]ran{
		"a folder":  invoke(t, "", "import", dir),
		"a List":    invoke(t, `{"apiVersion": "v1", "kind": "List", "items": [`+handWrittenDeployment+","+handWrittenService+"]}", "import", "-"),
		"documents": invoke(t, "\ufeff---\r\n# Source: a\r\n---\r\n"+handWrittenService+"\r\n---\r\n"+handWrittenDeployment, "import", "-"),
	} {
		if got.code != 0 || !strings.HasSuffix(got.out, spec) {
			t.Errorf("%s: got %+v, want the same App", name, got)
		}
	}
	for wanted, got := range map[string]ran{
		"render it first":        invoke(t, "apiVersion: apps/v1\nkind: Deployment\n{{- if .Values.a }}\n", "import", "-"),
		"leave out --git":        invoke(t, "", "import", deployment, "--git", "https://git.example.com/a"),
		"give either files":      invoke(t, "", "import", deployment, "deployment/web"),
		"no Kubernetes object":   invoke(t, "", "import", t.TempDir()),
		"-n is for Kubernetes":   invoke(t, "services: {a: {image: i}}", "import", "-", "-n", "shop"),
		"no such file":           invoke(t, "", "import", "deploy/web.yaml"),
		"as in deployment/web\n": invoke(t, "", "import", "deployment"),
	} {
		if got.code != 1 || got.out != "" || !strings.Contains(got.err, wanted) {
			t.Errorf("got %+v, want a refusal with %q", got, wanted)
		}
	}
}

func TestImportLiveObjects(t *testing.T) {
	server := clustertest.New(t, "---\n"+handWrittenDeployment+"\n---\n"+handWrittenService+"\n---\n"+strings.ReplaceAll(handWrittenDeployment, "web", "other"))
	forbidden := "networkpolicies"
	server.Refuse = func(r clustertest.Request) *apierrors.StatusError {
		if r.Resource.Resource == "secrets" {
			t.Error("a Secret is read")
		}
		if r.Resource.Resource == forbidden {
			return r.Forbidden()
		}
		return nil
	}
	live := func(args ...string) ran {
		return invoke(t, "", append([]string{"import", "--kubeconfig", server.Kubeconfig()}, args...)...)
	}
	for _, args := range [][]string{{"deployment/web"}, {"deploy", "web"}, {"deployment.apps/web", "-n", "shop"}} {
		got := live(args...)
		for _, want := range []string{"name: web-app\n  namespace: shop", "port: 3000", "You may not list the kind NetworkPolicy"} {
			if got.code != 0 || !strings.Contains(got.out, want) || strings.Contains(got.out, "other-app") {
				t.Errorf("%v: got %+v, want that App alone, with %q", args, got, want)
			}
		}
	}
	if got := live("deployment/wbe"); got.code != 1 || !strings.Contains(got.err, `there is no Deployment "wbe" in the namespace shop`) {
		t.Errorf("a misspelt name: got %+v", got)
	}
	forbidden = "deployments"
	if got := live("deployment/web"); got.code != 1 || !strings.Contains(got.err, "deployments") {
		t.Errorf("without the right: got %+v, want that said", got)
	}
	if writes := server.Writes(); len(writes) > 0 {
		t.Errorf("the import wrote to the cluster: %v", writes)
	}
}
