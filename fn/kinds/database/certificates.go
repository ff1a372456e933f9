package database

import (
	"cmp"
	"crypto/x509"
	"encoding/pem"
	"slices"
	"strings"

	cnpg "github.com/cloudnative-pg/cloudnative-pg/api/v1"
	corev1 "k8s.io/api/core/v1"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
)

// certificates is the state of those that the operator issues. When the Secret of its authority is deleted, it makes a new
// authority, keeps the certificates that the old one signed, and can no longer reach the servers. It issues a certificate again
// only when that one's Secret is deleted too, which Crossplane cannot do to an object that the operator controls.
type certificates struct {
	// authority is the certificate that vouches for the servers, or "" while there is none.
	authority string
	// mismatch names the Secrets whose certificates the operator's authority has not signed.
	mismatch *kind.Problem
}

func (d *database) certificates() certificates {
	own := d.cluster.At("spec", "certificates")
	// That Secret also holds the authority's private key, which would let its reader log in as a replica.
	authority, _ := d.req.Get(kind.Secret(cmp.Or(own.Text("serverCASecret"), d.names.authority()))).SecretValue(bindingCA)
	if own.Text("serverCASecret")+own.Text("clientCASecret") != "" {
		return certificates{authority: authority} // An adopted Cluster's certificates may come from elsewhere.
	}
	signer := parseCertificate(authority)

	server := d.names.cluster() + cnpg.ServerSecretSuffix
	issued := []string{server, d.names.cluster() + cnpg.ReplicationSecretSuffix}
	if d.spec.Pooler != nil {
		issued = append(issued, d.names.cluster()+cnpg.DefaultPgBouncerPoolerSecretSuffix)
	}
	stale := slices.DeleteFunc(issued, func(name string) bool {
		text, _ := d.req.Get(kind.Secret(name)).SecretValue(corev1.TLSCertKey)
		certificate := parseCertificate(text)
		return signer == nil || certificate == nil || certificate.CheckSignatureFrom(signer) == nil
	})
	if len(stale) == 0 {
		return certificates{authority: authority}
	}
	if slices.Contains(stale, server) {
		authority, _ = d.req.Child(kind.BindingKey("")).SecretValue(bindingCA)
	}
	return certificates{authority, kind.Problemf(v1alpha1.ReasonCertificateMismatch,
		"The authority in the Secret %s has been replaced, and CloudNativePG cannot look after the servers until their certificates "+
			"are issued again. The data is unharmed. Run: kubectl delete secret %s -n %s",
		d.names.authority(), strings.Join(stale, " "), d.req.Namespace)}
}

// parseCertificate returns the first certificate of a PEM text, or nil.
func parseCertificate(text string) *x509.Certificate {
	block, _ := pem.Decode([]byte(text))
	if block == nil {
		return nil
	}
	certificate, _ := x509.ParseCertificate(block.Bytes)
	return certificate
}
