// Package archive is what every kind of backup has in common: where its bucket is, when the next one is due, and the Jobs that ask
// the bucket what it has.
//
// An archive is a folder at the top of a bucket, with the backups of one life of one resource. The function never talks to a bucket.
// A pod does, and leaves its answer in its termination message.
package archive

import (
	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/object"
)

// The keys of a Bucket's binding.
const (
	KeyBucket    = "bucket"
	KeyEndpoint  = "endpoint"
	KeyRegion    = "region"
	KeyID        = "access-key-id"
	KeySecret    = "secret-access-key"
	KeyAuthority = "ca.crt"
)

// Location is what a Bucket's binding says about where the bucket is and how to get in.
type Location map[string]string

// LocationIn reads a binding, or a copy of one.
func LocationIn(secret object.Object) Location {
	l := Location{}
	for _, key := range []string{KeyBucket, KeyEndpoint, KeyRegion, KeyID, KeySecret, KeyAuthority} {
		if value, _ := secret.SecretValue(key); value != "" {
			l[key] = value
		}
	}
	return l
}

// Binding returns the name of a Bucket's binding.
func Binding(bucket string) string { return kind.BindingName("Bucket", bucket, "") }

// Locate reads the binding of the Bucket that a field of the spec names.
func Locate(req *kind.Request, field, bucket string) (Location, *kind.Problem) {
	binding := req.Get(kind.Secret(Binding(bucket)))
	if !binding.Exists() {
		return nil, kind.FieldProblemf(v1alpha1.ReasonWaitingForBinding, field,
			"waiting for the Secret %s. Create the Bucket %s, or that Secret for a bucket outside the cluster.", Binding(bucket), bucket)
	}
	l := LocationIn(binding)
	for _, key := range []string{KeyBucket, KeyID, KeySecret} {
		if l[key] == "" {
			return nil, kind.FieldProblemf(v1alpha1.ReasonWaitingForBinding, field, "the Secret %s needs the key %s.", Binding(bucket), key)
		}
	}
	return l, nil
}

// Inputs returns the binding of the Bucket that a field names, or nothing if the field is empty.
func Inputs(field, bucket string) []kind.Input {
	if bucket == "" {
		return nil
	}
	input := kind.BindingInput(field, v1alpha1.BindingOwner{Kind: "Bucket", Name: bucket}, KeyBucket, KeyID, KeySecret)
	input.OptionalKeys = []string{KeyEndpoint, KeyRegion}
	return []kind.Input{input}
}

// BucketOf returns the Bucket of a name, which is absent behind a binding that was made by hand.
func BucketOf(req *kind.Request, name string) object.Object {
	return req.Get(kind.Ref{APIVersion: v1alpha1.APIVersion, Kind: "Bucket", Name: name})
}

// AnnotationStorage is the StorageOf a Bucket, on the object that says that a resource's backups go there.
const AnnotationStorage = v1alpha1.Group + "/storage-uid"

// StorageOf returns what tells a Bucket from an empty one that was made in its place, or "" while that is not known.
func StorageOf(bucket object.Object) (uid string) {
	for data := range bucket.Items("status", "holdsData") {
		if data.Text("uid") != "" {
			uid = data.Text("uid")
		}
	}
	return uid
}
