package settings

import (
	"crypto/x509"
	"encoding/pem"
	"strings"

	input "allotment.dev/allotment/input/v1alpha1"
)

// maxBundle leaves room for the public authorities beside a private one. Every binding of the class holds a copy.
const maxBundle = 256 << 10

func validateAuthorities(buckets input.Buckets) error {
	for name, class := range sorted(buckets.Classes) {
		path := "buckets.classes." + name + ".caBundle"
		switch {
		case class.CABundle == "":
		case strings.HasPrefix(strings.ToLower(class.Endpoint), "http:"):
			return fieldErrorf(path, "the class's endpoint has no TLS for it to vouch for. Remove it, or use an https endpoint")
		default:
			if err := validateBundle(path, class.CABundle); err != nil {
				return err
			}
		}
	}
	return nil
}

// validateBundle quotes nothing from the bundle, since it may be a private key and tenants can read the error.
func validateBundle(path, bundle string) error {
	blocks := strings.Count(bundle, "-----BEGIN")
	switch {
	case len(bundle) > maxBundle:
		return fieldErrorf(path, "it is larger than %d KiB. Keep only the authority that signs the endpoint", maxBundle>>10)
	case strings.Contains(bundle, "PRIVATE KEY"):
		return fieldErrorf(path, "it holds a private key, which every tenant would get. Keep only the certificates")
	case blocks == 0:
		return fieldErrorf(path, "it holds no certificate. Give the text that starts with -----BEGIN CERTIFICATE-----, not its base64 or a file's name")
	}
	for rest := []byte(bundle); blocks > 0; blocks-- {
		var block *pem.Block
		if block, rest = pem.Decode(rest); block == nil {
			return fieldErrorf(path, "a certificate in it is cut short or has lost its line breaks. Write it as a block, after caBundle: |")
		}
		if _, err := x509.ParseCertificate(block.Bytes); err != nil || block.Type != "CERTIFICATE" {
			return fieldErrorf(path, "one of its blocks is not an X.509 certificate. Keep only whole CERTIFICATE blocks")
		}
	}
	return nil
}
