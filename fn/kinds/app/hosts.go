package app

import (
	"cmp"
	"slices"
	"strings"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/object"
)

// host is one host that an App asks for.
type host struct {
	name, hash string

	// isDefault marks <name>.<namespace>.<domain>.
	isDefault bool
}

// hosts returns the spec's domains and then the default host.
func (a *app) hosts() []host {
	names, own := slices.Clip(a.spec.Domains), ""
	if a.Settings.Domain != "" {
		if own = a.Name + "." + a.Namespace + "." + a.Settings.Domain; !slices.Contains(names, own) {
			names = append(names, own)
		}
	}
	hosts := make([]host, len(names))
	for i, name := range names {
		hosts[i] = host{name: name, hash: hash([]byte(name), hostHashLength), isDefault: name == own}
	}
	return hosts
}

// claim is a route's standing. Of those for one host, the least wins.
type claim struct {
	// A default host goes to its App whatever came first. That covers the domains of other environments, which this namespace's
	// settings do not show.
	isDefault       bool
	since           string
	namespace, name string
}

// notYet is later than any time.
const notYet = "~"

func claimOf(h host, route object.Object) claim {
	return claim{isDefault: isDefaultRoute(h, route), since: claimedSince(route), namespace: route.Namespace(), name: route.Name()}
}

// isDefaultRoute reports whether a route is that of its App's default host. A copy in another namespace only has the mark.
func isDefaultRoute(h host, route object.Object) bool {
	return route.Annotation(annotationDefaultHost) == "true" &&
		strings.HasPrefix(h.name, route.Label(v1alpha1.LabelName)+"."+route.Namespace()+".")
}

// claimedSince returns when a route's host was claimed. A copy, which has no controller until it is adopted, does not get the
// standing of its original.
func claimedSince(route object.Object) string {
	created := route.Text("metadata", "creationTimestamp")
	if !route.Controller().Exists() || route.Annotation(v1alpha1.AnnotationAdopted) != "" {
		return created
	}
	return cmp.Or(route.Annotation(annotationClaimedAt), created)
}

func (c claim) beats(other claim) bool {
	if c.isDefault != other.isDefault {
		return c.isDefault
	}
	return cmp.Or(cmp.Compare(c.since, other.since), cmp.Compare(c.namespace, other.namespace), cmp.Compare(c.name, other.name)) < 0
}

// taken says why the App cannot have a host, or returns nil. routes are its own for that host, of either kind.
// The message is the same whoever has the host.
func (a *app) taken(h host, routes ...kind.Existing) *kind.Problem {
	if a.isReserved(h.name) {
		return kind.FieldProblemf(v1alpha1.ReasonDomainTaken, "spec.domains",
			"%s has the form of another namespace's default host. Remove it, or use a host under %s.%s.",
			h.name, a.Namespace, a.Settings.Domain)
	}
	own := claim{isDefault: h.isDefault, since: notYet, namespace: a.Namespace, name: a.routeName(h)}
	for _, route := range routes {
		if route.Exists() {
			own.since = min(own.since, claimedSince(route.Object))
		}
	}
	rivals := a.HostClaims(ingressVersion, "Ingress", h.hash)
	if a.usesGateway() {
		// Only then is the kind known to exist.
		rivals = slices.Concat(rivals, a.HostClaims(httpRouteVersion, "HTTPRoute", h.hash))
	}
	for _, route := range rivals {
		rival := claimOf(h, route)
		if (rival.namespace != own.namespace || rival.name != own.name) && rival.beats(own) {
			return kind.FieldProblemf(v1alpha1.ReasonDomainTaken, "spec.domains",
				"%s is already claimed, so it has no route here. Remove it, or have its owner release it.", h.name)
		}
	}
	return nil
}

// isReserved reports whether a host lies below <another namespace>.<domain>, whether or not that namespace exists.
func (a *app) isReserved(name string) bool {
	below, ok := strings.CutSuffix(name, "."+a.Settings.Domain)
	return ok && strings.Contains(below, ".") && !strings.HasSuffix(below, "."+a.Namespace)
}
