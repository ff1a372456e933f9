// Package bucket builds a Bucket: an S3 gateway on a volume, or an ObjectBucketClaim, behind one binding.
package bucket

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/kinds/standalone"
	"allotment.dev/allotment/fn/kinds/volume"
	input "allotment.dev/allotment/input/v1alpha1"
)

// Build returns what a Bucket consists of.
func Build(req *kind.Request) (*kind.Result, error) {
	var spec v1alpha1.BucketSpec
	if err := req.XR.At("spec").Into(&spec); err != nil {
		return nil, err
	}

	made := existingClass(req)
	if made != "" && spec.Class != "" && spec.Class != made {
		return nil, kind.FieldProblemf(v1alpha1.ReasonInvalidSpec, "spec.class",
			"this bucket's objects are kept in the class %s, which cannot change. Remove the field, or create a Bucket "+
				"of another name and copy the objects.", made)
	}
	name := cmp.Or(made, spec.Class, req.Settings.Buckets.DefaultClass, input.BuiltinBucketClass)
	if name == input.BuiltinBucketClass {
		return buildGateway(req, spec)
	}

	classes := req.Settings.Buckets.Classes
	class, ok := classes[name]
	switch {
	case ok:
		return buildClaim(req, spec, name, class)
	case made != "":
		return nil, kind.Problemf(v1alpha1.ReasonInvalidSettings,
			"buckets.classes: the class %s, which keeps this bucket's objects, is gone. Put it back.", name)
	default:
		names := append([]string{input.BuiltinBucketClass}, slices.Sorted(maps.Keys(classes))...)
		return nil, kind.FieldProblemf(v1alpha1.ReasonInvalidSpec, "spec.class", "there is no class %q. Use one of: %s.", name, strings.Join(names, ", "))
	}
}

// existingClass returns the class that the bucket's objects are already kept in, or "" for a new bucket.
func existingClass(req *kind.Request) string {
	claim := req.Child(keyClaim)
	if !claim.Exists() {
		if req.ChildOrRetained(standalone.KeyVolume, volume.Ref(gatewayName(req))).Exists() {
			return input.BuiltinBucketClass
		}
		// Without a class in the settings, the CRD may not be there to ask.
		if len(req.Settings.Buckets.Classes) > 0 {
			claim = req.ChildOrRetained(keyClaim, claimRef(req))
		}
	}
	// The status outlasts a lost child, so that the loss is not taken for a new bucket of the default class.
	return cmp.Or(claim.Annotation(annotationClass), req.XR.Text("status", "class"))
}

func gatewayName(req *kind.Request) string { return req.Name + "-bucket" }

// s3Name returns the bucket's name in the S3 API: the resource's own, unless S3 refuses it as too short or SDKs read a meaning
// into it, as they do into the endings -s3alias and --x-s3. No other bucket shares its gateway, so any name will do.
func s3Name(name string) string {
	if len(name) < 3 || strings.Contains(name, "--") || strings.HasSuffix(name, "-s3alias") {
		return "bucket"
	}
	return name
}
