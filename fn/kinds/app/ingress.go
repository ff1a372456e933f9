package app

import (
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
)

const ingressVersion = "networking.k8s.io/v1"

// ingress is ready once it exists: many controllers never write an Ingress's status.
func (a *app) ingress(h host, meta metav1.ObjectMeta, existing kind.Existing) kind.Child {
	backend := networkingv1.IngressBackend{Service: &networkingv1.IngressServiceBackend{
		Name: a.Name, Port: networkingv1.ServiceBackendPort{Number: servicePort},
	}}
	ingress := &networkingv1.Ingress{
		TypeMeta:   typeMeta(ingressVersion, "Ingress"),
		ObjectMeta: meta,
		Spec: networkingv1.IngressSpec{Rules: []networkingv1.IngressRule{{
			Host: h.name,
			IngressRuleValue: networkingv1.IngressRuleValue{HTTP: &networkingv1.HTTPIngressRuleValue{
				Paths: []networkingv1.HTTPIngressPath{{Path: "/", PathType: new(networkingv1.PathTypePrefix), Backend: backend}},
			}},
		}}},
	}
	child := kind.Child{Object: ingress}
	settings := a.Settings.Ingress
	if settings.ClassName != "" {
		ingress.Spec.IngressClassName = &settings.ClassName
	}
	if settings.ClusterIssuer != "" {
		annotate(&ingress.ObjectMeta, "cert-manager.io/cluster-issuer", settings.ClusterIssuer)
		ingress.Spec.TLS = []networkingv1.IngressTLS{{Hosts: []string{h.name}, SecretName: a.certificateName(h)}}
		if !existing.At("spec", "tls").Exists() {
			child.Held.For = a.certificateNameTaken(h)
		}
	}
	return child
}

// certificateNameTaken keeps cert-manager from overwriting a Secret that it did not make. This is not one of the child's Claims:
// cert-manager leaves its Secret behind when a route goes, and TLS can be turned on for a route that exists.
func (a *app) certificateNameTaken(h host) *kind.Problem {
	name := a.certificateName(h)
	secret := a.Get(kind.Secret(name))
	if !secret.Exists() || secret.Annotation("cert-manager.io/certificate-name") == name {
		return nil
	}
	return kind.Problemf(v1alpha1.ReasonNameTaken,
		"Secret %s exists, and the certificate of %s would overwrite it. Delete that Secret, or give the App another name.", name, h.name)
}
