package bucket

import (
	"cmp"
	"fmt"
	"net"
	"net/url"
	"strconv"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/kinds/volume"
	input "allotment.dev/allotment/input/v1alpha1"
)

const keyClaim = "claim"

// claimRef names the ObjectBucketClaim. Its provisioner makes a Secret of the same name, which must not be the binding's.
func claimRef(req *kind.Request) kind.Ref {
	return kind.Ref{APIVersion: "objectbucket.io/v1alpha1", Kind: "ObjectBucketClaim", Name: req.Name + "-bucket-claim"}
}

// buildClaim builds a Bucket of a class from the settings.
func buildClaim(req *kind.Request, spec v1alpha1.BucketSpec, className string, class input.BucketClass) (*kind.Result, error) {
	ref := claimRef(req)
	existing := req.ChildOrRetained(keyClaim, ref)
	outputs := []kind.Ref{kind.Secret(ref.Name), {APIVersion: "v1", Kind: "ConfigMap", Name: ref.Name}}
	secret, config := req.Get(outputs[0]), req.Get(outputs[1])

	endpoint, err := url.Parse(class.Endpoint)
	if err != nil {
		return nil, fmt.Errorf("cannot read the endpoint of the class %s: %w", className, err)
	}
	if class.Endpoint == "" {
		endpoint = &url.URL{Scheme: "http", Host: net.JoinHostPort(config.Text("data", "BUCKET_HOST"), config.Text("data", "BUCKET_PORT"))}
		if endpoint.Port() == "443" || config.Text("data", "BUCKET_SSL") == "true" {
			endpoint.Scheme = "https"
		}
	}
	reach := access{
		provider: "objectbucket.io", endpoint: endpoint, bucket: config.Text("data", "BUCKET_NAME"),
		region: cmp.Or(class.Region, config.Text("data", "BUCKET_REGION")), authority: class.CABundle,
	}
	reach.accessKeyID, _ = secret.SecretValue("AWS_ACCESS_KEY_ID")
	reach.secretKey, _ = secret.SecretValue("AWS_SECRET_ACCESS_KEY")

	quota := existing.Text("spec", "additionalConfig", "maxSize")
	size, shrinks := volume.Size("spec.storage", spec.Storage, quota)
	version, rotates := keptVersion(existing, spec.CredentialsVersion, className)
	pending := unbound(existing, ref, reach)

	status := &v1alpha1.BucketStatus{Class: existingClass(req), Storage: quota}
	if pending == nil {
		status.Endpoint, status.Bucket = endpoint.String(), reach.bucket
	}
	return &kind.Result{
		Children: []kind.Child{{
			Key: keyClaim,
			Object: map[string]any{
				"apiVersion": ref.APIVersion,
				"kind":       ref.Kind,
				"metadata": map[string]any{
					"name":        ref.Name,
					"annotations": map[string]any{v1alpha1.AnnotationClass: className, v1alpha1.AnnotationCredentialsVersion: version},
				},
				"spec": map[string]any{
					"storageClassName": cmp.Or(existing.Text("spec", "storageClassName"), class.StorageClass),
					// A store's bucket names are shared by all tenants, so the provisioner adds a random ending.
					"generateBucketName": s3Name(req.Name),
					"additionalConfig":   map[string]any{"maxSize": size.String()},
				},
			},
			Pending: pending,
			Holds:   kind.HoldsData,
			IfLost:  "The objects are still in the store if its StorageClass has reclaimPolicy: Retain; ask the platform team.",
			Claims:  outputs,
		}},
		Bindings: []kind.Binding{{Data: reach.binding(), Works: pending == nil, Wait: pending}},
		Held:     kind.ResourceHold{For: cmp.Or(cannotBePublic(spec, className), hasNoVolume(spec, className))},
		Problem:  cmp.Or(shrinks, rotates),
		Status:   status,
	}, nil
}

// cannotBePublic refuses public, and with it corsOrigins. A claim can ask for neither a host nor origins.
func cannotBePublic(spec v1alpha1.BucketSpec, class string) *kind.Problem {
	if !spec.Public {
		return nil
	}
	return kind.FieldProblemf(v1alpha1.ReasonInvalidSpec, fieldPublic,
		"the class %s cannot give a bucket a public host or corsOrigins. Remove these fields, or use a Bucket of the class builtin.", class)
}

// keptVersion returns the credentialsVersion that the claim was made with. A claim's keys cannot be replaced, and whoever asks
// for that must not think that it has happened.
func keptVersion(claim kind.Existing, wanted int64, class string) (string, *kind.Problem) {
	recorded := claim.Annotation(v1alpha1.AnnotationCredentialsVersion)
	has, err := strconv.ParseInt(recorded, 10, 64)
	if err != nil {
		return strconv.FormatInt(wanted, 10), nil //nolint:nilerr // A new claim has no version yet.
	}
	if wanted > has {
		return recorded, kind.FieldProblemf(v1alpha1.ReasonInvalidSpec, "spec.credentialsVersion",
			"the class %s cannot rotate keys, so the old ones still work. Remove the field, and ask the "+
				"platform team to replace them in the object store.", class)
	}
	return recorded, nil
}

// unbound says why the claim has not yet given a bucket.
func unbound(claim kind.Existing, ref kind.Ref, reach access) *kind.Problem {
	switch phase := claim.Text("status", "phase"); {
	case phase == "Failed":
		return kind.Problemf(v1alpha1.ReasonInvalidSettings,
			"The object store has failed ObjectBucketClaim %s. Ask the platform team to look at its provisioner's log.", ref.Name)
	case phase != "Bound":
		return kind.Problemf(v1alpha1.ReasonProvisioning,
			"Waiting for the object store to bind ObjectBucketClaim %s. If this lasts, ask the platform team to check its provisioner.", ref.Name)
	case reach.bucket == "" || reach.endpoint.Hostname() == "" || reach.accessKeyID == "" || reach.secretKey == "":
		return kind.Problemf(v1alpha1.ReasonProvisioning, "Waiting for the object store to write the Secret and the ConfigMap %s.", ref.Name)
	default:
		return nil
	}
}
