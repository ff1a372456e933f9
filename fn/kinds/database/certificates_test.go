package database_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"testing"
)

type authority struct {
	certificate *x509.Certificate
	key         ed25519.PrivateKey
}

// issue writes a new certificate into one of the operator's Secrets. The zero authority makes a new one, which is returned.
func (w world) issue(by authority, secret, dataKey string) authority {
	w.t.Helper()
	public, key, err := ed25519.GenerateKey(rand.Reader)
	if err != nil {
		w.t.Fatal(err)
	}
	template := &x509.Certificate{IsCA: by.key == nil, BasicConstraintsValid: true}
	if template.IsCA {
		by = authority{template, key}
	}
	der, err := x509.CreateCertificate(rand.Reader, template, by.certificate, public, by.key)
	if err != nil {
		w.t.Fatal(err)
	}
	w.Load("apiVersion: v1\nkind: Secret\nmetadata: {name: " + secret + "}\ndata: {" + dataKey + ": " +
		base64.StdEncoding.EncodeToString(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})) + "}")
	w.Settle()
	return by
}

func TestReplacedAuthority(t *testing.T) {
	w := settled(t, "")
	first := w.issue(authority{}, "orders-db-ca", "ca.crt")
	w.issue(first, "orders-db-server", "tls.crt")
	w.issue(first, "orders-db-replication", "tls.crt")
	w.wantReady()
	before := w.Secret(binding)["ca.crt"]

	second := w.issue(authority{}, "orders-db-ca", "ca.crt")
	w.wantServing("CertificateMismatch", "kubectl delete secret orders-db-server orders-db-replication -n")
	same(t, "the binding's authority", before, w.Secret(binding)["ca.crt"])

	w.issue(second, "orders-db-server", "tls.crt")
	w.wantServing("CertificateMismatch", "kubectl delete secret orders-db-replication -n")
	same(t, "the binding's authority", w.Secret("orders-db-ca")["ca.crt"], w.Secret(binding)["ca.crt"])

	w.issue(second, "orders-db-replication", "tls.crt")
	w.wantReady()
}
