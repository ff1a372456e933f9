package app

import (
	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/object"
)

// strayRoutes returns the routes that have the App's labels, but none of the hosts that it holds, which are given by hash.
//
// A copy of a namespace brings such routes, and they would answer on the original's hosts. They may be no children of the App, and
// may arrive after it, so they are looked for every time.
func (a *app) strayRoutes(held map[string]bool) (removals []kind.Removal) {
	look := func(keyPrefix, apiVersion, kindName string) {
		for _, route := range a.List(apiVersion, kindName, a.Selector()) {
			h := hostOf(route)
			if held[h.hash] || route.Name() != a.routeName(h) {
				continue
			}
			removals = append(removals, kind.Removal{
				Key: keyPrefix + h.hash, Ref: kind.Ref{APIVersion: apiVersion, Kind: kindName, Name: route.Name()},
				Why: a.withdrawal(h, kind.Existing{Object: route}),
			})
		}
	}
	look(keyIngress, ingressVersion, "Ingress")
	if a.knowsHTTPRoutes() {
		look(keyHTTPRoute, httpRouteVersion, "HTTPRoute")
	}
	return removals
}

// hostOf returns the one host that an App's Ingress or HTTPRoute has.
func hostOf(route object.Object) host {
	h := host{hash: route.Label(v1alpha1.LabelHost)}
	for rule := range route.Items("spec", "rules") {
		h.name = rule.Text("host")
	}
	for name := range route.Items("spec", "hostnames") {
		h.name = name.Text()
	}
	h.isDefault = isDefaultRoute(h, route)
	return h
}
