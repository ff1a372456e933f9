package importer

import (
	"cmp"
	"reflect"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	appkind "allotment.dev/allotment/fn/kinds/app"
)

// Kubernetes' defaults for a probe.
const (
	defaultProbePeriod   = 10
	defaultProbeFailures = 3
)

// namedProbe is a probe and the field that it is in.
type namedProbe struct {
	*corev1.Probe

	name string
}

// probesOf returns a container's probes, the one that decides about requests first.
func probesOf(c container) (probes []namedProbe) {
	for _, p := range []namedProbe{{c.ReadinessProbe, "readinessProbe"}, {c.LivenessProbe, "livenessProbe"}, {c.StartupProbe, "startupProbe"}} {
		if p.Probe != nil {
			probes = append(probes, p)
		}
	}
	return probes
}

// setHealthCheck makes the App's one check of the main container's probes.
func (w *workload) setHealthCheck() {
	for _, c := range w.sidecars {
		for _, p := range probesOf(c) {
			w.todof(w.app, c.at.key(p.name), "The %s of %s is not imported: a sidecar has no health check.", p.name, c.phrase)
		}
	}
	c, probes := w.main, probesOf(w.main)
	if len(probes) == 0 {
		return
	}
	first := probes[0]
	check := w.healthCheckOf(first)
	if !reflect.DeepEqual(check, healthCheck{}) {
		w.app.spec.HealthCheck = &check
	}
	for _, p := range probes {
		if p.InitialDelaySeconds+cmp.Or(p.PeriodSeconds, defaultProbePeriod)*cmp.Or(p.FailureThreshold, defaultProbeFailures) > appkind.StartSeconds {
			w.todof(w.app, c.at.key(p.name), "The %s of %s waits longer than the five minutes that an App has to start. Check that those are enough.", p.name, c.phrase)
		}
		if !reflect.DeepEqual(p.ProbeHandler, first.ProbeHandler) {
			w.todof(w.app, c.at.key(p.name), "The %s of %s is not imported: an App has one health check, which is that of the %s. "+
				"A pod that fails it for two minutes is restarted.", p.name, c.phrase, first.name)
		}
	}
	w.notef(c.at.key(first.name), "it becomes the App's health check, with the App's own timing. A pod that fails it for two minutes is restarted.")
}

func (w *workload) healthCheckOf(p namedProbe) healthCheck {
	c, s := w.main, &w.app.spec
	at := c.at.key(p.name)
	var check healthCheck
	var port intstr.IntOrString
	switch {
	case p.Exec != nil:
		return healthCheck{Command: w.words(c, p.Exec.Command, s.Env)}
	case p.TCPSocket != nil:
		port = p.TCPSocket.Port
	case p.GRPC != nil:
		port = intstr.FromInt32(p.GRPC.Port)
		w.todof(w.app, at, "The %s of %s asked over gRPC, and the App only connects. For more, use healthCheck.command.", p.name, c.phrase)
	case p.HTTPGet == nil:
		w.todof(w.app, at, "The %s of %s is not imported: it has no check that an App knows.", p.name, c.phrase)
		return check
	case p.HTTPGet.Scheme == corev1.URISchemeHTTPS || p.HTTPGet.Host != "":
		port = p.HTTPGet.Port
		w.todof(w.app, at, "The %s of %s asked over HTTPS or at another address, and the App only connects. For more, use healthCheck.command.", p.name, c.phrase)
	default:
		port, check.Path = p.HTTPGet.Port, "/"+strings.TrimPrefix(p.HTTPGet.Path, "/")
		// By default the check names the App's first host, so adding the domains later would replace the pods.
		if len(s.Domains) > 0 && !strings.HasPrefix(s.Domains[0], "*") {
			check.Host = s.Domains[0]
		}
		for _, header := range p.HTTPGet.HTTPHeaders {
			if strings.EqualFold(header.Name, "Host") {
				check.Host = header.Value
			} else {
				w.todof(w.app, at, "The header %s of the %s of %s is not imported: a health check sends only Host.", header.Name, p.name, c.phrase)
			}
		}
		if secretValue.MatchString(check.Path) {
			w.todof(w.app, at, "The path of the health check of %s seems to hold a secret. Remove it before you commit this.", w.app.name)
		}
	}
	switch number := w.portNumber(port); number {
	case 0:
		w.todof(w.app, at, "The %s of %s is not imported: no container has the port %s.", p.name, c.phrase, port.String())
		return healthCheck{}
	case s.Port:
	default:
		check.Port = number
	}
	return check
}
