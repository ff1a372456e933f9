// Package kustomize tests package/kustomize with Kustomize's own library. An overlay cannot lie inside the component's folder.
package kustomize

import (
	"regexp"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"allotment.dev/allotment/fn/preview/previewtest"
)

// built has the objects that Kustomize made, by Kind/name. A generated name has HASH in place of its hash.
type built struct {
	text    string
	objects map[string]map[string]any
}

var hash = regexp.MustCompile(`-[a-z0-9]{10}$`)

func build(t *testing.T, folder string) built {
	t.Helper()
	resources, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(filesys.MakeFsOnDisk(), folder)
	if err != nil {
		t.Fatal(err)
	}
	text, err := resources.AsYaml()
	if err != nil {
		t.Fatal(err)
	}
	out := built{text: string(text), objects: map[string]map[string]any{}}
	for _, r := range resources.Resources() {
		if out.objects[r.GetKind()+"/"+hash.ReplaceAllString(r.GetName(), "-HASH")], err = r.Map(); err != nil {
			t.Fatal(err)
		}
	}
	return out
}

// want checks the values at a path of an object, in every list on the way.
func (b built) want(t *testing.T, object, path string, want ...string) {
	t.Helper()
	got := valuesAt(b.objects[object], path)
	for i := range got {
		got[i] = hash.ReplaceAllString(got[i], "-HASH")
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s of %s: -want +got:\n%s", path, object, diff)
	}
}

func TestEveryReferenceFollows(t *testing.T) {
	b := build(t, "testdata/every-reference")
	const web, keys, env = "App/a-web-pr42", "a-keys-pr42-HASH", "a-env-pr42-HASH"
	for _, container := range []string{"spec", "spec/sidecars"} {
		b.want(t, web, container+"/image", "ghcr.io/acme/saas:pr42")
		b.want(t, web, container+"/env/fromSecret/name", keys)
		b.want(t, web, container+"/env/fromConfigMap/name", env)
		b.want(t, web, container+"/env/from/name", "a-web-pr42", "a-db-pr42")
	}
	for _, list := range []string{"spec/envFrom", "spec/files"} {
		b.want(t, web, list+"/secret", keys)
		b.want(t, web, list+"/configMap", env)
	}
	b.want(t, web, "spec/imagePullSecrets/name", keys)
	b.want(t, web, "spec/uses/name", "a-db-pr42", "a-photos-pr42", "a-jobs-pr42", "a-events-pr42", "elsewhere")
	b.want(t, web, "spec/sidecars/name", "db")
	b.want(t, "Database/a-db-pr42", "spec/backup/bucket", "a-photos-pr42")
	b.want(t, "Database/a-copy-pr42", "spec/restore/from", "a-db-pr42")
	b.want(t, "Database/a-older-pr42", "spec/restore/bucket", "a-photos-pr42")
	b.want(t, "Database/a-moved-pr42", "spec/import/secret", keys)
	b.want(t, "Database/a-adopter-pr42", "spec/adopt/cluster", "a-legacy-pr42")
	previewtest.New(t).Apply(b.text)
}

func TestAnAliasKeepsAReferenceOnTheOriginal(t *testing.T) {
	b := build(t, "testdata/namesakes/preview")
	b.want(t, "App/shop-pr42", "spec/uses/kind", "Database", "Cache")
	b.want(t, "App/shop-pr42", "spec/uses/name", "shop-pr42", "shop")
	b.want(t, "App/shop-pr42", "spec/env/from/name", "shop-pr42")
	b.want(t, "Database/shop-pr42", "spec/restore/from", "shop")
	if len(b.objects) != 2 {
		t.Errorf("got more than the App and the Database:\n%s", b.text)
	}
}

func TestABaseKeepsItsOwnWhenBuiltWithAPreview(t *testing.T) {
	b := build(t, "testdata/together")
	for _, suffix := range []string{"", "-pr42"} {
		b.want(t, "App/shop"+suffix, "spec/uses/name", "orders"+suffix)
		b.want(t, "App/shop"+suffix, "spec/envFrom/configMap", "shop-settings"+suffix)
	}
}

func TestTheExampleRunsBesideItsBase(t *testing.T) {
	w := previewtest.New(t)
	w.Apply(build(t, "../../examples/previews/base").text)
	w.Apply(build(t, "../../examples/previews/pr42").text)
	w.Settle()
	for _, suffix := range []string{"", "-pr42"} {
		if !w.Ready("App/shop" + suffix) {
			t.Errorf("shop%s is not Ready: %s", suffix, w.Reason("App/shop"+suffix))
		}
		secrets := valuesAt(w.Get("Deployment/shop"+suffix).Object, "spec/template/spec/containers/env/valueFrom/secretKeyRef/name")
		if diff := cmp.Diff([]string{"orders" + suffix + "-database"}, slices.Compact(secrets)); diff != "" {
			t.Errorf("the Secrets of shop%s: -want +got:\n%s", suffix, diff)
		}
	}
}
