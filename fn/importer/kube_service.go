package importer

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	appkind "allotment.dev/allotment/fn/kinds/app"
)

const protocolGRPC = "GRPC"

// furtherPortName is a name that an entry of an App's ports may keep.
var furtherPortName = regexp.MustCompile(`^[a-z][a-z0-9]{0,14}$`)

// monitoring matches the name of a port or a Service that is not for the program's own callers.
var monitoring = regexp.MustCompile(`metrics|prometheus|exporter|health|debug|pprof`)

// offer is a port of a Service that leads to the Deployment's pods.
type offer struct {
	corev1.ServicePort

	service typed[corev1.Service]
	// target is the pods' port.
	target int
}

func (w *workload) selector() map[string]string { return appkind.ServerSelector(w.app.name) }

// portNumber returns the number of one of the pod's ports, or 0 for a name that no container has.
func (w *workload) portNumber(port intstr.IntOrString) int {
	if port.Type == intstr.Int {
		return port.IntValue()
	}
	for _, c := range w.containers() {
		for _, p := range c.Ports {
			if p.Name == port.StrVal {
				return int(p.ContainerPort)
			}
		}
	}
	return 0
}

// expose sets the App's type, ports and hosts from the Services that select the pods, and from the Ingresses that lead to those.
func (w *workload) expose() {
	s := &w.app.spec
	var offers []offer
	for _, service := range w.services {
		if selector := service.v.Spec.Selector; len(selector) > 0 && w.selects(&metav1.LabelSelector{MatchLabels: selector}) {
			offers = append(offers, w.offersOf(service)...)
		}
	}
	if len(offers) == 0 {
		s.Type = typeWorker
		if i := slices.IndexFunc(w.main.Ports, func(p corev1.ContainerPort) bool { return isTCP(p.Protocol) }); i >= 0 {
			w.todof(w.app, w.main.at.key("ports"), "No Service was found for the port %d of %s, so the App is a Worker. If it takes requests, "+
				"import it together with its Service and Ingress.", w.main.Ports[i].ContainerPort, w.deployment.name)
		}
		return
	}
	routes := w.routesTo(offers)
	main := w.mainOffer(offers)
	if len(routes) > 0 {
		main = routes[0].offer
	}
	s.Type, s.Port = typePrivate, main.target
	if protocol := ptr.Deref(main.AppProtocol, ""); protocol == "grpc" || protocol == "kubernetes.io/h2c" ||
		strings.HasPrefix(main.Name, "grpc") && !strings.HasPrefix(main.Name, "grpc-web") || main.service.v.Annotations[annotationTraefikScheme] == "h2c" {
		s.Protocol = protocolGRPC
	}
	for _, o := range offers {
		w.addPort(o)
	}
	w.publish(routes)
}

// mainOffer picks the App's port where no Ingress does. The program gets it as PORT, so it should be the one that it serves on.
func (w *workload) mainOffer(offers []offer) offer {
	i := slices.IndexFunc(offers, func(o offer) bool { return o.target == writtenPort(w.main) })
	if i < 0 {
		i = slices.IndexFunc(offers, func(o offer) bool { return !monitoring.MatchString(o.Name + " " + o.service.name) })
	}
	return offers[max(i, 0)]
}

func isTCP(protocol corev1.Protocol) bool {
	return cmp.Or(protocol, corev1.ProtocolTCP) == corev1.ProtocolTCP
}

// offersOf returns the ports of a Service that an App can have, and says how to point the Service at the App.
func (w *workload) offersOf(service typed[corev1.Service]) (offers []offer) {
	type operation struct {
		Op    string `json:"op"`
		Path  string `json:"path"`
		Value any    `json:"value"`
	}
	w.used[service.at], w.serviceNames = true, append(w.serviceNames, service.name)
	patch := []operation{{"replace", "/spec/selector", w.selector()}}
	for i, p := range service.v.Spec.Ports {
		target := int(p.Port)
		if p.TargetPort != (intstr.IntOrString{}) {
			target = w.portNumber(p.TargetPort)
		}
		if target == 0 || !isTCP(p.Protocol) {
			w.todof(w.app, service.key("spec", "ports").item(i).at, "The port %d of %s is not imported: it is not TCP, or leads to no port of the pods.", p.Port, service.phrase())
			continue
		}
		offers = append(offers, offer{p, service, target})
		// The App's pods have other names for their ports.
		if p.TargetPort.Type == intstr.String {
			patch = append(patch, operation{"replace", fmt.Sprintf("/spec/ports/%d/targetPort", i), target})
		}
	}
	if len(offers) == 0 {
		return nil
	}
	text, _ := json.Marshal(patch) //nolint:errchkjson // Texts and numbers always encode.
	w.todof(w.app, service.at, "%s stays as it is, and leads to the Deployment. Once the App is healthy, send its callers there: %s patch service %s --type=json -p %s",
		service, w.kubectl(), shellWord(service.name), shellWord(string(text)))
	if plain := service.v.Spec; cmp.Or(plain.Type, corev1.ServiceTypeClusterIP) != corev1.ServiceTypeClusterIP || plain.ClusterIP == corev1.ClusterIPNone ||
		plain.SessionAffinity == corev1.ServiceAffinityClientIP || len(plain.ExternalIPs) > 0 || len(annotationsOf(service.key("metadata"))) > 0 {
		w.todof(w.app, service.at, "The App's own Service is a plain one inside the cluster. Keep %s for its type, address, affinity or annotations.", service.phrase())
	}
	for _, other := range w.deployments {
		if other.name != w.deployment.name && (&workload{deployment: other}).selects(&metav1.LabelSelector{MatchLabels: service.v.Spec.Selector}) {
			w.todof(w.app, service.at, "%s also leads to the Deployment %s, which gets no requests once it leads to the App.", service, other.name)
		}
	}
	return offers
}

// addPort opens a further port on the App's Service.
func (w *workload) addPort(o offer) {
	s := &w.app.spec
	switch {
	case o.target == s.Port || slices.ContainsFunc(s.Ports, func(p port) bool { return p.Port == o.target }):
	case o.target == servicePort || len(s.Ports) == maxPorts:
		w.todof(w.app, o.service.at, "The App's own Service does not lead to the port %d of its pods. Keep %s for that.", o.target, o.service.phrase())
	case furtherPortName.MatchString(o.Name) && o.Name != "http" && !slices.ContainsFunc(s.Ports, func(p port) bool { return p.Name == o.Name }):
		s.Ports = append(s.Ports, port{o.Name, o.target})
	default:
		s.Ports = append(s.Ports, port{"tcp-" + strconv.Itoa(o.target), o.target})
	}
}
