package app_test

import (
	"slices"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"allotment.dev/allotment/fn/preview/previewtest"
)

// hostsIn lists the hosts of every route in a namespace, whoever owns it.
func hostsIn(w *previewtest.World, namespace string) (hosts []string) {
	for _, ref := range w.World.Refs() {
		if ref.Namespace != namespace {
			continue
		}
		o := w.World.Get(ref).Object
		names, _, _ := unstructured.NestedStringSlice(o, "spec", "hostnames")
		hosts = append(hosts, names...)
		if rules, _, _ := unstructured.NestedSlice(o, "spec", "rules"); ref.Kind == "Ingress" {
			hosts = append(hosts, rules[0].(map[string]any)["host"].(string))
		}
	}
	slices.Sort(hosts)
	return hosts
}

func without(path ...string) func(*unstructured.Unstructured) bool {
	return func(o *unstructured.Unstructured) bool {
		unstructured.RemoveNestedField(o.Object, path...)
		return true
	}
}

// The copy's namespace comes first in the alphabet, which wins a tie.
func TestACopyGivesUpTheHostsOfItsOriginal(t *testing.T) {
	own := []string{"shop.copy.apps.example.com"}
	for name, c := range map[string]struct {
		before, after string
		edit          func(*unstructured.Unstructured) bool
		want          []string
	}{
		"as it was":                 {edit: without("absent"), want: own},
		"without its list of parts": {edit: without("spec", "crossplane"), want: own},
		"without the domain":        {edit: without("spec", "domains"), want: own},
		"behind a gateway":          {before: withGateway, after: withGateway, edit: without("spec", "crossplane"), want: own},
		"held by a policy":          {after: freeze, edit: without("absent")},
		"held, and with no list":    {after: freeze, edit: without("spec", "crossplane")},
		"under invalid settings":    {after: "domian: x", edit: without("absent")},
		"a gateway, and a typo":     {before: withGateway, after: withGateway + ", domian: x", edit: without("absent")},
	} {
		t.Run(name, func(t *testing.T) {
			w := running(t, www, settings(withDomain))
			w.Advance(time.Hour)
			w.Apply(settings(withDomain + ", " + c.before))
			w.Settle()
			original := hostsIn(w, "team")

			w.Advance(time.Hour)
			w.Apply(settings(withDomain + ", " + c.after))
			w.CopyNamespace("copy", c.edit)
			w.Step(shop)
			equal(t, "the original's hosts before the copy is reconciled", original, hostsIn(w, "team"))
			w.Settle()
			equal(t, "the original's hosts", original, hostsIn(w, "team"))
			equal(t, "the copy's hosts", c.want, hostsIn(w, "copy"))
		})
	}
}

func TestACopiedRouteDoesNotKeepADefaultHostFromItsApp(t *testing.T) {
	w := running(t, "", settings(withDomain))
	w.CopyNamespace("copy", func(o *unstructured.Unstructured) bool { return o.GetKind() == "Ingress" })
	w.Delete(shop)
	w.Advance(time.Hour)
	w.Apply(manifest("team", "shop", ""))
	w.Settle()
	wantReason(t, w, "Available")
}

// Under invalid settings the kind is given the Composition's domain, below which the true default host looks like someone else's.
func TestATypoInTheSettingsWithdrawsNoRoute(t *testing.T) {
	w := previewtest.New(t)
	w.Apply(`{apiVersion: apiextensions.crossplane.io/v1, kind: Composition, metadata: {name: apps.allotment.dev}, spec: {
	  compositeTypeRef: {apiVersion: allotment.dev/v1alpha1, kind: App}, mode: Pipeline,
	  pipeline: [{step: allotment, functionRef: {name: function-allotment},
	  input: {apiVersion: fn.allotment.dev/v1alpha1, kind: Input, settings: {domain: example.com}}}]}}`)
	w.Apply(settings(withDomain))
	w.Apply(manifest("team", "shop", "domains: [www.team.apps.example.com]"))
	w.Settle()
	w.Apply(settings(withDomain + ", domian: x"))
	w.Settle()
	wantReason(t, w, "InvalidSettings")
	equal(t, "the hosts", []string{"shop.team.apps.example.com", "www.team.apps.example.com"}, hostsIn(w, "team"))
}
