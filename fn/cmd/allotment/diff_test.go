package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestDiffOfFiles(t *testing.T) {
	app := resourceText("App", "shop", "image: shop:1")
	store := func(fields string) string { return resourceText("Bucket", "files", fields) }
	retained, doomed := store("storage: 2Gi"), store("deletionPolicy: Delete")
	listed := strings.Replace(doomed, "name: files", "name: files, uid: u1", 1) + "status: {holdsData: [{kind: PersistentVolumeClaim, name: files-bucket}]}\n"
	for reason, tc := range map[string]struct {
		old, next string
		code      int
		out, err  string
	}{
		"the same files":                    {app, app, 0, "No changes.\n", ""},
		"kubectl get, unchanged":            {listed, doomed, 0, "No changes.\n", ""},
		"kubectl get, deleted":              {listed, app, 3, "DATA LOSS", ""},
		"from nothing":                      {"", app, 0, "+ App default/shop\n", ""},
		"a change is no failure":            {app, strings.Replace(app, ":1", ":2", 1), 0, `spec.image: "shop:1" -> "shop:2"`, ""},
		"retained data is no loss":          {app + retained, app, 0, "= PersistentVolumeClaim files-bucket (retained)", ""},
		"data loss":                         {app + doomed, app, 3, "DATA LOSS", ""},
		"everything deleted":                {doomed, "", 3, "DATA LOSS", ""},
		"the API server's refusal":          {retained, store("storage: 1Gi"), 1, "Refused", "<stdin>:6: spec.storage"},
		"Allotment's refusal":               {app, app + "  plan: huge\n", 1, "Refused", "<stdin>:7: spec.plan"},
		"loss wins over a refusal":          {app + doomed, app + "  plan: huge\n", 3, "DATA LOSS", "spec.plan"},
		"a broken file is not a deletion":   {doomed, "kind: [", 1, "", "<stdin>"},
		"a misspelt kind is not a deletion": {doomed, strings.Replace(doomed, "Bucket", "Buckt", 1), 1, "", `did you mean "Bucket"`},
		"invalid older files":               {app + "  colour: red\n", app, 1, "", "the older files are not valid"},
	} {
		t.Run(reason, func(t *testing.T) {
			got := invoke(t, tc.next, "diff", "-", "--from", saveTemp(t, tc.old))
			if got.code != tc.code || !strings.Contains(got.out, tc.out) || !strings.Contains(got.err, tc.err) ||
				(tc.out == "") != (got.out == "") || (tc.err == "") != (got.err == "") {
				t.Errorf("got %+v, want exit code %d, output with %q and problems with %q", got, tc.code, tc.out, tc.err)
			}
		})
	}
}

func TestEveryExampleEqualsItselfAndItsRender(t *testing.T) {
	examples, err := os.ReadDir(examplesDir)
	if err != nil {
		t.Fatal(err)
	}
	for _, example := range slices.DeleteFunc(examples, func(e os.DirEntry) bool { return !e.IsDir() }) {
		t.Run(example.Name(), func(t *testing.T) {
			folder := filepath.Join(examplesDir, example.Name())
			rendered := saveTemp(t, invoke(t, "", "render", folder).out)
			for _, from := range [][]string{{"--from", folder}, {"--from", rendered, "--from", folder}} {
				got := invoke(t, "", append([]string{"diff", "-o", "json", folder}, from...)...)
				var report struct{ Changes []any }
				if err := json.Unmarshal([]byte(got.out), &report); err != nil || got.code != 0 || report.Changes == nil || len(report.Changes) > 0 {
					t.Errorf("%v: got %+v: %v", from, got, err)
				}
			}
		})
	}
}

func TestFilesEqualTheirFirstReconcile(t *testing.T) {
	once := saveTemp(t, succeed(t, "", "render", "--once", shopDir))
	if got := succeed(t, "", "diff", shopDir, "--from", once); got != "No changes.\n" {
		t.Errorf("got:\n%s", got)
	}
}

func TestMisspeltKeysInAFolderAreNotADeletion(t *testing.T) {
	bucket := resourceText("Bucket", "files", "deletionPolicy: Delete")
	for _, keys := range [][]string{{"apiVersion", "ApiVersion", "kind", "Kind"}, {"kind", "Kind", "metadata", "Metadata", "spec", "Spec"}} {
		next := t.TempDir()
		saveAs(t, filepath.Join(next, "bucket.yaml"), strings.NewReplacer(keys...).Replace(bucket))
		if got := invoke(t, "", "diff", next, "--from", saveTemp(t, bucket)); got.code != 1 || !strings.Contains(got.err, "bucket.yaml:2: ") {
			t.Errorf("%v: got %+v, want the file and line", keys, got)
		}
	}
}

func TestBrokenFileInAFolderIsNotADeletion(t *testing.T) {
	old, next := t.TempDir(), t.TempDir()
	saveAs(t, filepath.Join(old, "claim.yaml"), "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: a}}")
	saveAs(t, filepath.Join(next, "claim.yaml"), "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: a}")
	if got := invoke(t, "", "diff", next, "--from", old); got.code != 1 || got.out != "" {
		t.Errorf("got %+v, want a refusal and no report", got)
	}
}

func TestDiffNeedsOneSource(t *testing.T) {
	app := resourceText("App", "shop", "image: shop:1")
	if got := invoke(t, app, "diff", "-", "--kubeconfig", saveTemp(t, "")); got.code != 1 || !strings.Contains(got.err, "--from") {
		t.Errorf("an empty kubeconfig: got %+v, want --from suggested", got)
	}
	if got := invoke(t, app, "diff", "-", "--from", saveTemp(t, app), "--context", "a"); got.code != 2 {
		t.Errorf("two sources: got %+v, want wrong usage", got)
	}
}
