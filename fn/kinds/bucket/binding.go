package bucket

import (
	"cmp"
	"net/url"
)

const (
	keyAccessKeyID = "access-key-id"
	keySecretKey   = "secret-access-key"
	keyAuthority   = "ca.crt"

	defaultRegion = "us-east-1"
)

// access is how to reach a bucket of any class.
type access struct {
	provider, bucket, region string
	endpoint                 *url.URL
	accessKeyID, secretKey   string

	// publicEndpoint is empty unless the bucket is public.
	publicEndpoint string

	// authority is empty unless a private one signs the endpoint.
	authority string
}

func (a access) binding() map[string]string {
	schemePort := "80"
	if a.endpoint.Scheme == "https" {
		schemePort = "443"
	}
	data := map[string]string{
		"type":         "s3",
		"provider":     a.provider,
		"host":         a.endpoint.Hostname(),
		"port":         cmp.Or(a.endpoint.Port(), schemePort),
		"uri":          a.endpoint.JoinPath(a.bucket).String(),
		"endpoint":     a.endpoint.String(),
		"bucket":       a.bucket,
		"region":       cmp.Or(a.region, defaultRegion),
		keyAccessKeyID: a.accessKeyID,
		keySecretKey:   a.secretKey,
	}
	if a.publicEndpoint != "" {
		data["public-endpoint"] = a.publicEndpoint
	}
	if a.authority != "" && a.endpoint.Scheme == "https" {
		data[keyAuthority] = a.authority
	}
	return data
}
