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
	switch {
	case a.isReserved(h.name):
		return kind.FieldProblemf(v1alpha1.ReasonDomainTaken, "spec.domains",
			"%s has the form of another namespace's default host. Remove it, or use a host under %s.%s.",
			h.name, a.Namespace, a.Settings.Domain)
	case a.isOutranked(h, routes...):
		return kind.FieldProblemf(v1alpha1.ReasonDomainTaken, "spec.domains",
			"%s is already claimed, so it has no route here. Remove it, or have its owner release it.", h.name)
	default:
		return nil
	}
}

// withdrawal returns the cause for which the App's routes for a host go even while it is held, or "". That a host is reserved is no
// such cause: it follows from the domain, which is not the true one while the settings are invalid.
func (a *app) withdrawal(h host, routes ...kind.Existing) kind.Why {
	if slices.ContainsFunc(routes, isCopiedDefault) || a.isOutranked(h, routes...) {
		return kind.Place
	}
	return ""
}

func isCopiedDefault(route kind.Existing) bool {
	return route.Annotation(annotationDefaultHost) == "true" && !hostOf(route.Object).isDefault
}

// isOutranked reports whether someone else's route has a better claim to a host than the App's own.
func (a *app) isOutranked(h host, routes ...kind.Existing) bool {
	own := claim{isDefault: h.isDefault, since: notYet, namespace: a.Namespace, name: a.routeName(h)}
	for _, route := range routes {
		if route.Exists() {
			own.since, own.isDefault = min(own.since, claimedSince(route.Object)), own.isDefault || isDefaultRoute(h, route.Object)
		}
	}
	rivals := a.HostClaims(ingressVersion, "Ingress", h.hash)
	if a.knowsHTTPRoutes() {
		rivals = slices.Concat(rivals, a.HostClaims(httpRouteVersion, "HTTPRoute", h.hash))
	}
	return slices.ContainsFunc(rivals, func(route object.Object) bool {
		rival := claimOf(h, route)
		return (rival.namespace != own.namespace || rival.name != own.name) && rival.beats(own)
	})
}

// isReserved reports whether a host lies below <another namespace>.<domain>, whether or not that namespace exists.
func (a *app) isReserved(name string) bool {
	below, ok := strings.CutSuffix(name, "."+a.Settings.Domain)
	return ok && strings.Contains(below, ".") && !strings.HasSuffix(below, "."+a.Namespace)
}
