//go:build e2e

package preview_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	jsonpatch "github.com/evanphx/json-patch/v5"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/manifest"
	"allotment.dev/allotment/fn/preview/previewtest"
	"allotment.dev/allotment/test/e2e/harness"
)

func TestRenderIsWhatTheClusterEndsUpWith(t *testing.T) {
	entries, err := os.ReadDir(harness.Path(t, "examples"))
	if err != nil {
		t.Fatal(err)
	}
	// A preview cannot know what a build will push.
	for _, entry := range slices.DeleteFunc(entries, func(e os.DirEntry) bool { return !e.IsDir() || e.Name() == "source" }) {
		t.Run(entry.Name(), func(t *testing.T) {
			t.Parallel()
			n := harness.New(t)
			docs := readExample(t, n, entry.Name())
			switch entry.Name() {
			case "app-paths":
				fillIn(t, docs, "App", map[string]string{"image": "lab.test/nginx:1"}, "spec")
			case "database-outside-bucket", "recover":
				giveOutsideBucket(t, docs)
			case "database-adopt":
				fillIn(t, docs, "Cluster", map[string]string{"imageName": "lab.test/postgresql:17"}, "spec")
			case "database-import":
				giveSource(t, docs)
			case "database-restore":
				giveArchive(t, n, docs)
			}
			files := install(t, n, docs)
			if entry.Name() == "bucket-classes" {
				n.BindClaim("videos-bucket-claim", "videos-1234")
			}

			// The preview sees the files and the cluster's settings, and nothing that the cluster has made.
			settings := filepath.Join(t.TempDir(), "settings.json")
			text := n.Admin.Kubectl("get", "-o", "json", "namespace/"+n.Namespace, "environmentconfig/allotment", "environmentconfig/allotment-"+n.Namespace)
			if err := os.WriteFile(settings, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
			out, problems, code := allotment(t, append([]string{"render", "-o", "json", "-n", n.Namespace, settings}, files...)...)
			rendered, faults := manifest.Parse("render", out)
			if code != 0 || len(faults) > 0 {
				t.Fatalf("render ended with %d: %s%v", code, problems, faults)
			}

			for _, doc := range rendered {
				if o := doc.Object; o.GetAnnotations()[v1alpha1.AnnotationLastDesired] == "" {
					n.WaitHealthy(o.GetKind() + "." + o.GroupVersionKind().Group + "/" + o.GetName())
				}
			}
			// A first backup, say, is applied a little after its resource is Ready.
			err := compare(n, rendered)
			for try := 0; err != nil && try < 6; try++ {
				time.Sleep(10 * time.Second)
				err = compare(n, rendered)
			}
			if err != nil {
				t.Fatal(err)
			}
			t.Logf("%d objects agree", len(rendered))
			checkNoDiff(t, n, files)
		})
	}
}

// readExample returns an example's objects. Those of a kustomization are its base's.
func readExample(t *testing.T, n *harness.Tenant, name string) []manifest.Document {
	t.Helper()
	folder := harness.Path(t, filepath.Join("examples", name))
	docs, faults := manifest.Read([]string{folder}, nil)
	if name == "previews" {
		docs, faults = manifest.Parse(name, []byte(n.Kubectl("kustomize", filepath.Join(folder, "base"))))
	}
	if len(faults) > 0 {
		t.Fatal(faults)
	}
	return docs
}

// install applies an example in the tenant's namespace, and returns a file for each of its resources and definitions.
func install(t *testing.T, n *harness.Tenant, docs []manifest.Document) []string {
	t.Helper()
	var files, resources []string
	configs, environment := map[string]any{}, ""
	for _, doc := range docs {
		o := doc.Object
		switch o.GetKind() {
		case "Namespace":
			// An example for several environments is run in the first.
			if environment == "" {
				environment = o.GetLabels()[v1alpha1.LabelEnvironment]
			}
		case "EnvironmentConfig":
			configs[o.GetName()] = o.Object["data"]
		case "ClusterRole":
			// Left out of the files: a tenant's diff could only say that it cannot read one.
			n.Admin.Kubectl("apply", "-f", previewtest.WriteFile(t, o))
		case "Cluster":
			// A tenant cannot write one, or its consent to an adoption.
			files = append(files, previewtest.WriteFile(t, o))
			n.Admin.Kubectl("apply", "-f", files[len(files)-1])
		case "CompositeResourceDefinition", "Composition":
			files = append(files, previewtest.WriteFile(t, o))
			n.Admin.Kubectl("apply", "-f", files[len(files)-1])
		default:
			o.SetNamespace("")
			resources = append(resources, previewtest.WriteFile(t, o))
		}
	}
	// A claim goes on to state the class that it was given, and a preview cannot know the cluster's default.
	class := n.Admin.Kubectl("get", "storageclass", "-o", "jsonpath={.items[0].metadata.name}")
	n.Settings(merged(t, map[string]any{"storageClass": class}, configs["allotment"], configs["allotment-"+environment]))
	for _, file := range resources {
		// A kind that was just added takes a moment to be served and granted.
		harness.Eventually(t, "the resource to be accepted", func() error {
			_, err := n.Try("apply", "-f", file)
			return err
		})
	}
	return append(files, resources...)
}

// merged makes one layer of an example's settings, since the cluster's own EnvironmentConfig is shared by all tests.
func merged(t *testing.T, layers ...any) string {
	t.Helper()
	all := []byte("{}")
	for _, layer := range slices.DeleteFunc(layers, func(layer any) bool { return layer == nil }) {
		data, err := json.Marshal(layer)
		if err == nil {
			all, err = jsonpatch.MergePatch(all, data)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return string(all)
}

func checkNoDiff(t *testing.T, n *harness.Tenant, files []string) {
	t.Helper()
	out, problems, code := allotment(t, append([]string{"diff", "-o", "json", "--kubeconfig", n.Kubeconfig(), "-n", n.Namespace}, files...)...)
	var plan struct {
		Changes []any `json:"changes"`
		Effects []any `json:"effects"`
		Unknown []any `json:"unknown"`
	}
	if err := json.Unmarshal(out, &plan); err != nil || code != 0 || len(plan.Changes)+len(plan.Effects)+len(plan.Unknown) > 0 {
		t.Errorf("diff against the cluster ended with %d and is not empty: %s%s", code, problems, out)
	}
}
