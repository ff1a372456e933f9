//go:build e2e

package imported_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"allotment.dev/allotment/test/e2e/harness"
)

// handWritten starts testdata/deployment.yaml, and returns the host that it serves.
func handWritten(t *testing.T, n *harness.Tenant) string {
	t.Helper()
	text, err := os.ReadFile("testdata/deployment.yaml")
	if err != nil {
		t.Fatal(err)
	}
	host := n.Namespace + ".shop.test"
	n.Admin.Apply(strings.ReplaceAll(string(text), "HOST", host))
	n.Admin.WaitField("deployment/web", ".status.availableReplicas", "2")
	harness.Host(t, host).Wait("/", "1")
	return host
}

// underLoad has four clients send requests, each of which fails the test if it is lost. The function that it returns stops them, and
// checks that both the old image and the new one have answered.
func underLoad(t *testing.T, site harness.Site) func() {
	t.Helper()
	start := time.Now()
	stops := []func() map[string]int{site.Steady(), site.Steady(), site.Steady(), site.Steady()}
	return func() {
		t.Helper()
		total, answers := 0, map[string]int{}
		for _, stop := range stops {
			for answer, count := range stop() {
				total, answers[answer] = total+count, answers[answer]+count
			}
		}
		t.Logf("%d requests in %s: %d answered by the Deployment, %d by the App, %d failed",
			total, time.Since(start).Round(time.Second), answers["1"], answers["2"], total-answers["1"]-answers["2"])
		if answers["1"] == 0 || answers["2"] == 0 {
			t.Errorf("want answers from both, got %v", answers)
		}
	}
}

// waitMoved waits until the App alone answers.
func waitMoved(t *testing.T, site harness.Site) {
	t.Helper()
	harness.Eventually(t, "the App to answer every request", func() error {
		for range 40 {
			if got, err := site.Try(http.MethodGet, "/", ""); got != "2" {
				return fmt.Errorf("got %q: %w", got, err)
			}
			time.Sleep(50 * time.Millisecond)
		}
		return nil
	})
}

func podsOf(n *harness.Tenant, selector string) string {
	return n.Kubectl("get", "pods", "--selector", selector, "-o", "name")
}

func removeDeployment(t *testing.T, n *harness.Tenant, site harness.Site) {
	t.Helper()
	n.Admin.Delete("deployment/web", "--cascade=foreground")
	if pods := podsOf(n, "app=web"); pods != "" {
		t.Errorf("old pods are left: %s", pods)
	}
	waitMoved(t, site)
}

// These are the steps of "Move a host to an App" in docs/routing.md. The App gets the next image, whose answers tell it from the Deployment.
func TestMoveAHost(t *testing.T) {
	t.Parallel()
	n := harness.New(t)
	site := harness.Host(t, handWritten(t, n))
	before := map[string]string{}
	for _, path := range []string{"/env/GREETING", "/env/THEME", "/env/PORT", "/file/keys/now/session.txt"} {
		before[path] = site.Get(path)
	}
	finish := underLoad(t, site)

	printed := imported(t, "deployment/web", "--kubeconfig", n.Kubeconfig(), "--image", "web=lab.test/testapp:2")
	if strings.Contains(printed, "sesame") {
		t.Errorf("a Secret's value is printed:\n%s", printed)
	}
	var app map[string]any
	if err := yaml.Unmarshal([]byte(printed), &app); err != nil {
		t.Fatal(err)
	}
	unstructured.RemoveNestedField(app, "spec", "domains")
	withoutDomains, err := json.Marshal(app)
	if err != nil {
		t.Fatal(err)
	}

	t.Log("1. Apply the App without its domains, and try it at its default host.")
	n.Apply(string(withoutDomains))
	n.WaitHealthy("app/web-app")
	for path, want := range before {
		if got := n.Site("web-app").Get(path); got != want {
			t.Errorf("%s is %q in the App, and %q in the Deployment", path, got, want)
		}
	}
	site.Wait("/", "1")
	pods := podsOf(n, "allotment.dev/name=web-app")

	t.Log("2. Point the old Service at the App.")
	patch := regexp.MustCompile(`patch service web --type=json -p '(.*)'`).FindStringSubmatch(printed)
	if patch == nil {
		t.Fatalf("no to-do moves the Service:\n%s", printed)
	}
	n.Admin.Kubectl("patch", "service", "web", "--type=json", "-p", patch[1])
	waitMoved(t, site)

	t.Log("3. Add the domains.")
	n.Apply(printed)
	n.WaitHealthy("app/web-app")
	n.Admin.Kubectl("wait", "ingress", "--selector", "allotment.dev/name=web-app", "--for=jsonpath={.status.loadBalancer.ingress}", "--timeout=3m")

	t.Log("4. Delete the old Ingress.")
	n.Admin.Delete("ingress/web")
	waitMoved(t, site)

	t.Log("5. Delete the Deployment, and the Service.")
	removeDeployment(t, n, site)
	n.Admin.Delete("service/web")
	waitMoved(t, site)
	finish()
	if now := podsOf(n, "allotment.dev/name=web-app"); now != pods {
		t.Errorf("the move replaced the App's pods: %s became %s", pods, now)
	}
}

// Someone who skips the steps applies the App as it is printed, so its Ingress has the host before it has a pod.
func TestMoveAHostAtOnce(t *testing.T) {
	t.Parallel()
	n := harness.New(t)
	site := harness.Host(t, handWritten(t, n))
	saved := t.TempDir() + "/saved.json"
	if err := os.WriteFile(saved, []byte(n.Admin.Kubectl("get", "all,ingress,secret", "-o", "json")), 0o600); err != nil {
		t.Fatal(err)
	}
	finish := underLoad(t, site)
	n.Apply(imported(t, saved, "--image", "web=lab.test/testapp:2"))
	n.WaitHealthy("app/web-app")
	n.Admin.Delete("ingress/web")
	waitMoved(t, site)
	removeDeployment(t, n, site)
	finish()
}
