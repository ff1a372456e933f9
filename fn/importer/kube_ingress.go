package importer

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/utils/ptr"
)

const (
	annotationTraefikScheme   = "traefik.ingress.kubernetes.io/service.serversscheme"
	annotationBackendProtocol = "nginx.ingress.kubernetes.io/backend-protocol"
	annotationIngressClass    = "kubernetes.io/ingress.class"
)

var (
	// guarding matches an annotation by which an Ingress may keep people out.
	guarding = regexp.MustCompile(`(?i)auth|(white|allow|deny|black|block)-?list|source-range|middlewares|snippet|inbound-cidrs|security-groups|tls\.options|plugins|` +
		`jwt|oidc|waf|modsecurity|security-policy|pomerium|private-ip`)
	// rewriting matches an annotation by which an Ingress changes a request's path.
	rewriting = regexp.MustCompile(`rewrite|strip-path|backend-path-prefix`)
	// internalHost matches a host that is not meant for the internet.
	internalHost = regexp.MustCompile(`(^|[.-])(internal|intranet|private|vpn)[.-]|\.(internal|intranet|private|local|localhost|lan|corp|home|arpa|ts\.net)$`)
	// internalOnly matches the class or the scheme of an Ingress that is not meant for the internet.
	internalOnly = regexp.MustCompile(`(?i)internal|private|tailscale|vpn`)
	plainPrefix  = regexp.MustCompile(`^(/[A-Za-z0-9._~-]+)*$`)
)

// route is a host and a path prefix of an Ingress that lead to the Deployment's pods.
type route struct {
	host, path string
	offer      offer
	ingress    typed[networkingv1.Ingress]
	at         place
}

func offerOf(offers []offer, backend *networkingv1.IngressBackend) (offer, bool) {
	i := slices.IndexFunc(offers, func(o offer) bool {
		if backend == nil || backend.Service == nil || backend.Service.Name != o.service.name {
			return false
		}
		port := backend.Service.Port
		return port.Number == o.Port || port.Name != "" && port.Name == o.Name
	})
	if i < 0 {
		return offer{}, false
	}
	return offers[i], true
}

// routesTo returns the routes that an App can have, and reports the others.
func (w *workload) routesTo(offers []offer) (routes []route) {
	for _, ingress := range w.ingresses {
		stays := func(at place, what string) {
			w.used[ingress.at] = true
			w.todof(w.app, at, "An App serves path prefixes of named hosts, so %s is not imported. Keep %s and its Service for that.", what, ingress.phrase())
		}
		if _, ok := offerOf(offers, ingress.v.Spec.DefaultBackend); ok {
			stays(ingress.key("spec", "defaultBackend").at, "the default backend")
		}
		for i, rule := range ingress.v.Spec.Rules {
			for j, p := range ptr.Deref(rule.HTTP, networkingv1.HTTPIngressRuleValue{}).Paths {
				at := ingress.key("spec", "rules").item(i).key("http", "paths").item(j).at
				prefix := strings.TrimSuffix(p.Path, "/")
				if p.Path == "/*" {
					prefix = "" // The controllers of AWS and Google write every path so.
				}
				switch o, ok := offerOf(offers, &p.Backend); {
				case !ok:
				case rule.Host == "":
					stays(at, "a rule with no host")
				case ptr.Deref(p.PathType, "") == networkingv1.PathTypeExact:
					stays(at, "the exact path "+rule.Host+p.Path)
				case !plainPrefix.MatchString(prefix):
					stays(at, "the pattern "+rule.Host+p.Path)
				default:
					w.used[ingress.at] = true
					routes = append(routes, route{rule.Host, cmp.Or(prefix, "/"), o, ingress, at})
				}
			}
		}
	}
	w.reportHTTPRoutes(offers)
	return routes
}

func (w *workload) reportHTTPRoutes(offers []offer) {
	for _, httpRoute := range w.httpRoutes {
		for _, rule := range httpRoute.v.Spec.Rules {
			for _, backend := range rule.BackendRefs {
				if slices.ContainsFunc(offers, func(o offer) bool { return o.service.name == string(backend.Name) }) {
					w.used[httpRoute.at] = true
					w.todof(w.app, httpRoute.at, "%s is not imported. Keep it and its Service, or give the App type: Web and its hosts as spec.domains.", httpRoute)
				}
			}
		}
	}
}

// publish makes the App a Web App with the routes' hosts and paths, unless that could open what an Ingress keeps closed. A Web App
// also answers at its default host, so one such Ingress is enough to keep it Private, even if none of its rules is imported.
func (w *workload) publish(routes []route) {
	s := &w.app.spec
	if len(routes) == 0 {
		return
	}
	staysPrivate := func(o kubeObject, why string) {
		w.todof(w.app, o.at, "%s has %s, and an App's hosts would not. So the App is Private: keep its Ingresses and their Service, "+
			"or set type: Web and spec.domains if it works without.", o, why)
	}
	for _, ingress := range w.ingresses {
		if why := whyNotPublic(ingress); why != "" && w.isBehind(ingress) {
			staysPrivate(ingress.kubeObject, why)
			return
		}
	}
	for _, r := range routes {
		if internalHost.MatchString(r.host) {
			w.todof(w.app, r.at, "The host %s seems not to be public, and a Web App also answers at its default host. So the App is Private: "+
				"keep its Ingresses and their Service, or set type: Web and spec.domains if it may be public.", r.host)
			return
		}
		if why := whyNotPlain(r.offer); why != "" && r.offer.target == s.Port {
			staysPrivate(r.offer.service.kubeObject, why)
			return
		}
	}
	var hosts []string
	paths := map[string][]string{}
	for _, r := range routes {
		if r.offer.target != s.Port {
			w.todof(w.app, r.at, "%s%s is not imported: it leads to the port %d, and an App's hosts lead to one port. Keep %s and its Service for that.",
				r.host, r.path, r.offer.target, r.ingress.phrase())
			continue
		}
		if paths[r.host] == nil {
			hosts = append(hosts, r.host)
		}
		paths[r.host] = slices.Compact(slices.Sorted(slices.Values(append(paths[r.host], r.path))))
	}
	for _, r := range routes {
		switch {
		case r.offer.target != s.Port:
		case !slices.Equal(paths[r.host], paths[hosts[0]]):
			w.todof(w.app, r.ingress.at, "%s is not imported: it has other paths than %s, and an App serves the same ones on all its hosts. "+
				"Keep %s and its Service for that.", r.host, hosts[0], r.ingress.phrase())
		case !slices.Contains(s.Domains, r.host):
			s.Domains = append(s.Domains, r.host)
			fallthrough
		default:
			w.reportIngress(r.ingress)
		}
	}
	if len(hosts) == 0 {
		return
	}
	if s.Type = typeWeb; !slices.Equal(paths[hosts[0]], []string{"/"}) {
		s.Paths = paths[hosts[0]]
	}
	w.sayOf(w.app.name, harmless("These also answer at <name>.<namespace>.<domain>, where the platform's settings have a domain: %s."))
}

// isBehind reports whether any backend of an Ingress is one of the pods' Services.
func (w *workload) isBehind(ingress typed[networkingv1.Ingress]) bool {
	leadsHere := func(backend networkingv1.IngressBackend) bool {
		return backend.Service != nil && slices.Contains(w.serviceNames, backend.Service.Name)
	}
	for _, rule := range ingress.v.Spec.Rules {
		for _, p := range ptr.Deref(rule.HTTP, networkingv1.HTTPIngressRuleValue{}).Paths {
			if leadsHere(p.Backend) {
				return true
			}
		}
	}
	return leadsHere(ptr.Deref(ingress.v.Spec.DefaultBackend, networkingv1.IngressBackend{}))
}

// whyNotPlain names what a Service asks of an ingress controller beyond plain requests: TLS to the pods, or a guard of the controller's.
func whyNotPlain(o offer) string {
	annotations := o.service.v.Annotations
	if o.Name == "https" || strings.EqualFold(ptr.Deref(o.AppProtocol, ""), "https") || annotations[annotationTraefikScheme] == "https" {
		return "TLS to its pods"
	}
	for _, key := range annotationsOf(o.service.key("metadata")) {
		// Google's BackendConfig is where the Identity-Aware Proxy and Cloud Armor are turned on.
		if guarding.MatchString(key) || strings.HasSuffix(key, "cloud.google.com/backend-config") {
			return "the annotation " + key
		}
	}
	return ""
}

// whyNotPublic names what an Ingress does that an App's would not, and without which its requests would be open to all or go astray.
func whyNotPublic(ingress typed[networkingv1.Ingress]) string {
	annotations := ingress.v.Annotations
	if class := classOf(ingress); internalOnly.MatchString(class) {
		return "the class " + class
	}
	for _, key := range annotationsOf(ingress.key("metadata")) {
		switch value := annotations[key]; {
		case guarding.MatchString(key), rewriting.MatchString(key) && value != "false",
			(strings.HasSuffix(key, "/scheme") || strings.HasSuffix(key, ".entrypoints")) && internalOnly.MatchString(value),
			strings.HasSuffix(key, "/ssl-passthrough") && value == "true", strings.HasSuffix(key, "/canary") && value == "true",
			key == annotationBackendProtocol && value != "HTTP" && value != protocolGRPC:
			return "the annotation " + key
		}
	}
	return ""
}

func classOf(ingress typed[networkingv1.Ingress]) string {
	return ptr.Deref(ingress.v.Spec.IngressClassName, ingress.v.Annotations[annotationIngressClass])
}

// reportIngress says what the App's routes do not have of an Ingress whose hosts they take.
func (w *workload) reportIngress(ingress typed[networkingv1.Ingress]) {
	if ingress.v.Annotations[annotationBackendProtocol] == protocolGRPC {
		w.app.spec.Protocol = protocolGRPC
	}
	w.rest(w.app, ingress.phrase(), ingress.key("spec"), fieldRules{read: "rules tls ingressClassName defaultBackend"})
	w.reportAnnotations(w.app, ingress.phrase(), ingress.key("metadata"), annotationIngressClass, annotationBackendProtocol)
	if class := classOf(ingress); class != "" {
		w.todof(w.app, ingress.key("spec", "ingressClassName").at, "%s has the class %s, and the App's routes have the platform's. "+
			"If that is another, its address is another too, and DNS has to follow.", ingress, class)
	}
	if len(ingress.v.Spec.TLS) > 0 {
		w.todof(w.app, ingress.key("spec", "tls").at, "The certificates of %s are not imported: an App's come from the platform's clusterIssuer or Gateway. "+
			"Keep the Ingress until the App has its own.", ingress.phrase())
	}
	for _, rule := range ingress.v.Spec.Rules {
		for _, p := range ptr.Deref(rule.HTTP, networkingv1.HTTPIngressRuleValue{}).Paths {
			if backend := p.Backend.Service; backend == nil || !slices.Contains(w.serviceNames, backend.Name) {
				w.todof(w.app, ingress.at, "%s also leads %s%s elsewhere. Until that has moved too, remove only this App's rules from it.", ingress, rule.Host, p.Path)
			}
		}
	}
}
