package app

import (
	"cmp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
)

// routing is an App's routes, one for each host that it holds.
type routing struct {
	children []kind.Child
	url      string

	// removals are the routes that have to go, and problem names the first host of the spec that the App cannot have.
	removals []kind.Removal
	problem  *kind.Problem
}

func (a *app) routes(r *release) routing {
	var out routing
	if a.spec.Type != v1alpha1.AppWeb {
		if !a.keepsRoutes(r) {
			return out
		}
		for _, key := range a.ChildKeys() {
			if isRoute(key) {
				out.children = append(out.children, a.outlast(key, r)...)
				out.url = a.XR.Text("status", "url")
			}
		}
		return out
	}

	held := map[string]bool{}
	for _, h := range a.hosts() {
		key, oldKey, build := keyIngress+h.hash, keyHTTPRoute+h.hash, a.ingress
		if a.usesGateway() {
			key, oldKey, build = oldKey, key, a.httpRoute
		}
		existing, old := a.Child(key), a.Child(oldKey)
		if problem := a.taken(h, existing, old); problem != nil {
			why := a.withdrawal(h, existing, old)
			out.removals = append(out.removals, kind.Removal{Key: key, Why: why}, kind.Removal{Key: oldKey, Why: why})
			out.problem = cmp.Or(out.problem, problem)
			continue
		}
		held[h.hash] = true
		child := build(h, a.routeMeta(h, existing, old), existing)
		child.Key = key
		if a.staysPrivate(r) {
			child.Held.For = cmp.Or(child.Held.For, kind.Problemf(v1alpha1.ReasonRollingOut, "%s is routed once the release is out.", h.name))
			if a.spec.Suspended {
				continue
			}
		}
		out.children = append(out.children, child)

		// When the settings switch between the kinds, the old route keeps the host until the new one has it.
		if old.Exists() && (!existing.Exists() || child.Pending != nil) {
			cause := kind.Problemf(v1alpha1.ReasonRollingOut, "Moving %s to its new route.", h.name)
			out.children = append(out.children, a.leaving(oldKey, cause))
		}
		if out.url == "" && (existing.Exists() || old.Exists()) {
			out.url = a.scheme() + "://" + h.name
		}
	}
	out.removals = append(out.removals, a.strayRoutes(held)...)
	return out
}

// staysPrivate reports whether pods that have never had a route may be running. They need not be fit for the internet.
func (a *app) staysPrivate(r *release) bool {
	return !r.out && a.deployment.Exists() && !a.hasRoutes()
}

func (a *app) hasRoutes() bool { return slices.ContainsFunc(a.ChildKeys(), isRoute) }

func isRoute(key string) bool {
	return strings.HasPrefix(key, keyIngress) || strings.HasPrefix(key, keyHTTPRoute)
}

// keepsRoutes reports whether an App that is no longer of type Web still has its Web release running. One that becomes Private
// leaves the internet as soon as it is not held.
func (a *app) keepsRoutes(r *release) bool {
	return r.wait != nil || (!r.out && !a.listens())
}

func (a *app) routeMeta(h host, existing, old kind.Existing) metav1.ObjectMeta {
	meta := metav1.ObjectMeta{Name: a.routeName(h), Labels: map[string]string{v1alpha1.LabelHost: h.hash}}
	if h.isDefault {
		annotate(&meta, annotationDefaultHost, "true")
	}
	if existing.Exists() {
		annotate(&meta, annotationClaimedAt, existing.Annotation(annotationClaimedAt))
	} else if old.Exists() {
		annotate(&meta, annotationClaimedAt, claimedSince(old.Object))
	}
	return meta
}

func (a *app) usesGateway() bool { return a.Settings.Gateway != nil && a.Settings.Gateway.Name != "" }

// knowsHTTPRoutes reports whether the cluster is known to have that kind. Asking for a kind that it lacks fails the reconcile.
func (a *app) knowsHTTPRoutes() bool {
	return a.usesGateway() || slices.ContainsFunc(a.ChildKeys(), func(key string) bool { return strings.HasPrefix(key, keyHTTPRoute) })
}

func (a *app) scheme() string {
	switch {
	case a.usesGateway():
		return cmp.Or(a.Settings.Gateway.Scheme, "https")
	case a.Settings.Ingress.ClusterIssuer != "":
		return "https"
	default:
		return "http"
	}
}
