// Package bucket builds a Bucket: an S3 gateway on a volume, an ObjectBucketClaim or a blueprint's resource, behind one binding.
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
	"allotment.dev/allotment/internal/class"
)

// Build returns what a Bucket consists of.
func Build(req *kind.Request) (*kind.Result, error) {
	var spec v1alpha1.BucketSpec
	if err := req.XR.At("spec").Into(&spec); err != nil {
		return nil, err
	}

	buckets := req.Settings.Buckets
	choice, err := class.Choose(req, class.Own{Kept: keptIn, Others: slices.Collect(maps.Keys(buckets.Classes)), Default: buckets.DefaultClass})
	switch store, ok := buckets.Classes[choice.Name]; {
	case err != nil:
		return nil, err
	case !choice.IsOwn():
		return buildElsewhere(req, spec, choice)
	case choice.Name == input.BuiltinClass:
		return buildGateway(req, spec)
	case ok:
		return buildClaim(req, spec, choice.Name, store)
	default:
		return nil, kind.Problemf(v1alpha1.ReasonInvalidSettings,
			"buckets.classes: the class %s, which keeps this bucket's objects, is gone. Put it back.", choice.Name)
	}
}

// buildElsewhere builds a Bucket whose class is a blueprint's kind. Amazon S3 itself needs no endpoint, so that key is optional.
func buildElsewhere(req *kind.Request, spec v1alpha1.BucketSpec, choice class.Choice) (*kind.Result, error) {
	result, err := choice.Build(req, class.Contract{BindingType: "s3", BindingKeys: []string{"bucket", "region", keyAccessKeyID, keySecretKey}})
	if err == nil && spec.Public {
		result.Features = []kind.FeatureUse{{Feature: input.FeaturePublicBuckets, Field: fieldPublic}}
	}
	return result, err
}

// keptIn returns the class of the bucket's volume or claim, or "" if it has neither.
func keptIn(req *kind.Request) string {
	claim := req.Child(keyClaim)
	if !claim.Exists() {
		if req.ChildOrRetained(standalone.KeyVolume, volume.Ref(gatewayName(req))).Exists() {
			return input.BuiltinClass
		}
		// Without a class in the settings, the CRD may not be there to ask.
		if len(req.Settings.Buckets.Classes) > 0 {
			claim = req.ChildOrRetained(keyClaim, claimRef(req))
		}
	}
	return claim.Annotation(v1alpha1.AnnotationClass)
}

// existingClass returns the class for the status, which is "" until something has been made in it.
func existingClass(req *kind.Request) string {
	return cmp.Or(keptIn(req), req.XR.Text("status", "class"))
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
