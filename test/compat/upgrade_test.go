// Package compat_test runs today's engine over the state that each release left. See docs/testing.md.
package compat_test

import (
	"encoding/base64"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"allotment.dev/allotment/fn/manifest"
	"allotment.dev/allotment/fn/preview"
	"allotment.dev/allotment/fn/untyped"
	"allotment.dev/allotment/test/compat/internal/state"
)

func TestAnUpgradeKeepsEverything(t *testing.T) {
	overExamples(t, func(_ *testing.T, c *cluster) {
		c.load(c.Running)
		c.settleHealthy()
		c.apply(c.Manifests)
		c.settleHealthy()
		c.wantKept(c.Running)
		c.wantRestarts()
	})
}

// An installation upgrades the function before the Compositions, and a resource can be pinned to an old revision of its own.
func TestTheReleasesCompositionsStillWork(t *testing.T) {
	overExamples(t, func(_ *testing.T, c *cluster) {
		today := shippedCompositions(c)
		c.apply(c.release.Compositions)
		c.load(c.Running)
		c.settleHealthy()
		c.wantKept(c.Running)

		c.apply(today)
		c.settleHealthy()
		c.wantKept(c.Running)
		c.wantRestarts()
	})
}

func TestWhatTheReleaseRetainedComesBack(t *testing.T) {
	overExamples(t, func(t *testing.T, c *cluster) {
		c.load(c.Retained)
		c.apply(c.Manifests)
		c.settleHealthy()
		c.wantKept(c.Retained)
		c.wantRestarts()

		// A Database publishes its binding only once it has run.
		for _, xr := range c.resources() {
			if untyped.At(xr.Object, "spec", "suspended") == true {
				untyped.Ensure(xr.Object, "spec")["suspended"] = false
				c.must(c.World.World.Update(xr))
			}
		}
		c.settleHealthy()

		// The bindings went with the resources. They have to come back with the passwords that were retained.
		passwords := generated(c.Retained)
		for _, was := range c.Running {
			for key, value := range secretValues(was) {
				hasPassword := slices.ContainsFunc(passwords, func(password string) bool { return strings.Contains(value, password) })
				if got := secretValues(c.get(was))[key]; hasPassword && got != value {
					t.Errorf("%s of %s: want %q, got %q", key, preview.RefOf(was), value, got)
				}
			}
		}
	})
}

func TestADeletionAfterTheUpgradeRetainsAsMuch(t *testing.T) {
	overExamples(t, func(_ *testing.T, c *cluster) {
		c.load(c.Running)
		c.settleHealthy()
		for _, o := range c.Manifests {
			if c.World.World.IsComposite(o) {
				c.World.World.Delete(preview.RefOf(o))
			}
		}
		c.Settle()
		c.wantKept(c.Retained)
	})
}

// shippedCompositions returns the Compositions of the working tree's package.
func shippedCompositions(c *cluster) state.Objects {
	c.t.Helper()
	paths, err := filepath.Glob("../../package/configuration/*/composition.yaml")
	c.must(err)
	docs, problems := manifest.Read(paths, nil)
	if len(docs) == 0 || len(problems) > 0 {
		c.t.Fatalf("cannot read the Compositions: %v", problems)
	}
	var objects state.Objects
	for _, doc := range docs {
		objects = append(objects, doc.Object)
	}
	return objects
}

// generated returns the generated values in credentials Secrets.
func generated(objects state.Objects) []string {
	var values []string
	for _, o := range objects {
		if strings.HasSuffix(o.GetName(), "-credentials") {
			values = slices.AppendSeq(values, maps.Values(secretValues(o)))
		}
	}
	// Those Secrets also have names, and a generated value is 32 bytes in hexadecimal.
	return slices.DeleteFunc(values, func(value string) bool { return len(value) != 64 })
}

// secretValues returns the decoded values of a Secret, and none for any other object or for nil.
func secretValues(o *unstructured.Unstructured) map[string]string {
	values := map[string]string{}
	if o == nil || o.GetKind() != "Secret" {
		return values
	}
	for key := range untyped.Map(o.Object, "data") {
		value, _ := base64.StdEncoding.DecodeString(untyped.Text(o.Object, "data", key)) // The preview stores nothing else.
		values[key] = string(value)
	}
	return values
}
