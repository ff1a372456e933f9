package bucket_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"math/big"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"

	"allotment.dev/allotment/fn/preview/previewtest"
)

func authority(t *testing.T) string {
	t.Helper()
	public, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		t.Fatal(err)
	}
	template := &x509.Certificate{SerialNumber: big.NewInt(1), IsCA: true, BasicConstraintsValid: true}
	der, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	if err != nil {
		t.Fatal(err)
	}
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}))
}

func signedBy(endpoint, bundle string) string {
	return fmt.Sprintf("{buckets: {defaultClass: noobaa, classes: {noobaa: {storageClass: noobaa, endpoint: %q, caBundle: %q}}}}", endpoint, bundle)
}

func TestAuthorityReachesTheBindingAndBackups(t *testing.T) {
	w := previewtest.New(t)
	first := authority(t)
	settings(w, signedBy("", first))
	apply(w, "{}")
	if _, ok := w.Secret("photos-bucket")["ca.crt"]; ok {
		t.Error("an endpoint without TLS has an authority")
	}

	w.Patch("ConfigMap/photos-bucket-claim", `data: {BUCKET_PORT: "443"}`)
	w.Apply("{apiVersion: allotment.dev/v1alpha1, kind: Database, metadata: {name: orders}, spec: {backup: {bucket: photos}}}")
	for _, bundle := range []string{first, "# The next one\r\n" + strings.ReplaceAll(authority(t), "\n", "\r\n") + first} {
		settings(w, signedBy("", bundle))
		for _, secret := range []string{"photos-bucket", "orders.database-backup"} {
			if got := w.Secret(secret)["ca.crt"]; got != bundle {
				t.Errorf("ca.crt of %s is %q, want %q", secret, got, bundle)
			}
		}
	}
}

func TestUnusableAuthority(t *testing.T) {
	good := authority(t)
	block := func(kind string) string {
		return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: []byte("other")}))
	}
	for name, tc := range map[string]struct{ endpoint, bundle, want string }{
		"FileName":        {"", "/etc/ssl/ca.crt", "holds no certificate"},
		"Base64":          {"", base64.StdEncoding.EncodeToString([]byte(good)), "not its base64"},
		"Folded":          {"", strings.ReplaceAll(good, "\n", " "), "lost its line breaks"},
		"CutShort":        {"", good[:100] + "\n" + good, "cut short"},
		"PrivateKey":      {"", good + block("EC PRIVATE KEY"), "private key"},
		"NotACertificate": {"", block("CERTIFICATE"), "not an X.509 certificate"},
		"TooLarge":        {"", strings.Repeat(good, 1000), "larger than 256 KiB"},
		"NoTLS":           {"http://s3.example.com", good, "has no TLS"},
	} {
		t.Run(name, func(t *testing.T) {
			w := previewtest.New(t)
			settings(w, signedBy("https://s3.example.com", good))
			apply(w, "{}")
			settings(w, signedBy(tc.endpoint, tc.bundle))
			wantServing(t, w, "InvalidSettings", "buckets.classes.noobaa.caBundle")
			wantServing(t, w, "InvalidSettings", tc.want)
			if got := w.Secret("photos-bucket")["ca.crt"]; got != good {
				t.Errorf("the binding has %q, want the authority that it had", got)
			}
		})
	}
}

func TestAppsTrustTheAuthority(t *testing.T) {
	const file, byHand = "/bindings/photos-bucket/ca.crt", `{apiVersion: v1, kind: Secret, metadata: {name: outside-bucket},
  stringData: {bucket: b, region: r, access-key-id: a, secret-access-key: s, provider: objectbucket.io, ca.crt: c}}`
	for name, tc := range map[string]struct{ bundle, uses, aws, node string }{
		"Claim":         {authority(t), "{kind: Bucket, name: photos}", file, file},
		"NoAuthority":   {"", "{kind: Bucket, name: photos}", "", ""},
		"MadeByHand":    {"", "{kind: Bucket, name: outside}", "", ""},
		"CallsAWS":      {authority(t), "{kind: Bucket, name: photos, except: [AWS_ENDPOINT_URL]}", "", file},
		"WithADatabase": {authority(t), "{kind: Bucket, name: photos}, {kind: Database, name: photos}", file, "/.allotment/authorities/ca.crt"},
	} {
		t.Run(name, func(t *testing.T) {
			w := previewtest.New(t)
			settings(w, signedBy("https://s3.example.com", tc.bundle))
			w.Apply(byHand)
			w.Apply("{apiVersion: allotment.dev/v1alpha1, kind: Database, metadata: {name: photos}, spec: {}}")
			w.Apply("{apiVersion: allotment.dev/v1alpha1, kind: App, metadata: {name: shop}, spec: {image: shop, uses: [" + tc.uses + "]}}")
			apply(w, "{}")
			got := map[string]string{}
			for _, v := range previewtest.As[appsv1.Deployment](w, "Deployment/shop").Spec.Template.Spec.Containers[0].Env {
				got[v.Name] = v.Value
			}
			if got["AWS_CA_BUNDLE"] != tc.aws || got["NODE_EXTRA_CA_CERTS"] != tc.node || !w.Ready("App/shop") {
				t.Errorf("want a ready App with %q for AWS and %q for Node.js, got %v", tc.aws, tc.node, got)
			}
		})
	}
}
