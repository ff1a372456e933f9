package settings

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation"

	"allotment.dev/allotment/fn/untyped"
	input "allotment.dev/allotment/input/v1alpha1"
)

// sorted iterates over a map in the order of its keys, so that the same fault is reported on every call.
func sorted[V any](m map[string]V) iter.Seq2[string, V] {
	return func(yield func(string, V) bool) {
		for _, key := range slices.Sorted(maps.Keys(m)) {
			if !yield(key, m[key]) {
				return
			}
		}
	}
}

// checkQuantities runs before decoding, whose error for a bad quantity does not say where it is.
func checkQuantities(tree map[string]any) error {
	for kind, plans := range sorted(untyped.Map(tree["plans"])) {
		for name, plan := range sorted(untyped.Map(plans)) {
			if err := checkPlanQuantities("plans."+kind+"."+name, plan); err != nil {
				return err
			}
		}
	}
	return checkPlanQuantities("build.plan", untyped.At(tree, "build", "plan"))
}

func checkPlanQuantities(path string, plan any) error {
	for _, field := range []string{"cpu", "memory", "cpuLimit"} {
		if value := untyped.Map(plan)[field]; value != nil {
			if _, err := resource.ParseQuantity(fmt.Sprint(value)); err != nil {
				return fieldErrorf(path+"."+field, "%v is not a quantity such as 500m or 2Gi", value)
			}
		}
	}
	return nil
}

// validate checks the merged settings.
func validate(s *input.Settings) error {
	return cmp.Or(s.Buckets.Validate(), validateNames(s), validateImages(s), validatePlans(s), validatePlacement("placement", s.Placement),
		validatePostgres(s.Postgres), validateBuild(s.Build), validateClasses(s), validateAuthorities(s.Buckets))
}

func validateNames(s *input.Settings) error {
	names := map[string]string{
		"domain": s.Domain, "clusterDomain": s.ClusterDomain, "storageClass": s.StorageClass,
		"ingress.className": s.Ingress.ClassName, "ingress.clusterIssuer": s.Ingress.ClusterIssuer, "ingress.namespace": s.Ingress.Namespace,
	}
	if g := s.Gateway; g != nil {
		if g.Name == "" {
			return fieldErrorf("gateway.name", "it is required")
		}
		if g.Scheme != "" && g.Scheme != "http" && g.Scheme != "https" {
			return fieldErrorf("gateway.scheme", "%q is neither http nor https", g.Scheme)
		}
		names["gateway.name"], names["gateway.namespace"], names["gateway.sectionName"] = g.Name, g.Namespace, g.SectionName
	}
	for field, name := range sorted(names) {
		if (name != "" || field == "clusterDomain") && len(validation.IsDNS1123Subdomain(name)) > 0 {
			return fieldErrorf(field, "%q must be a DNS name of lower-case letters, digits, hyphens and dots", name)
		}
	}
	return nil
}

func validateImages(s *input.Settings) error {
	images := map[string]string{
		"pgbouncer": s.Images.PgBouncer, "valkey": s.Images.Valkey, "s3": s.Images.S3, "curl": s.Images.Curl,
		"git": s.Images.Git, "buildctl": s.Images.BuildCtl, "caddy": s.Images.Caddy, "restic": s.Images.Restic, "rclone": s.Images.Rclone,
	}
	for major, image := range sorted(s.Images.Postgres) {
		if _, err := strconv.ParseUint(major, 10, 8); err != nil {
			return fieldErrorf("images.postgres", "the key %q is not a major version such as \"18\"", major)
		}
		images["postgres."+major] = image
	}
	for field, image := range sorted(images) {
		if strings.ContainsAny(image, " \t\r\n") {
			return fieldErrorf("images."+field, "%q is not an image reference", image)
		}
	}
	return nil
}

func validatePlans(s *input.Settings) error {
	for kind, plans := range sorted(s.Plans) {
		if err := checkKindName(s, "plans", kind); err != nil {
			return err
		}
		for name, plan := range sorted(plans) {
			path := "plans." + kind + "." + name
			// The rest of a blueprint's plan may be in its own Composition, which other kinds do not see. It is checked on use.
			if err := plan.Validate(); err != nil && builtInKinds()[kind] != nil {
				return fieldErrorf(path, "%w", err)
			}
			if err := validatePlacement(path+".placement", plan.Placement); err != nil {
				return err
			}
		}
	}
	return nil
}

func validatePlacement(path string, p input.Placement) error {
	for key, value := range sorted(p.NodeSelector) {
		if len(validation.IsQualifiedName(key))+len(validation.IsValidLabelValue(value)) > 0 {
			return fieldErrorf(path+".nodeSelector", "%s: %s is not a label", key, value)
		}
	}
	return nil
}

// builtInKinds has a key for each kind that has built-in plans.
func builtInKinds() map[string]any {
	tree, _ := defaults() // Nothing is validated unless they could be read.
	return untyped.Map(tree["plans"])
}

// checkKindName catches a misspelt kind, which would otherwise switch a plan or a policy off in silence. Blueprints can add any
// kind, so only a near miss of a kind that has built-in plans is taken for a mistake.
func checkKindName(s *input.Settings, path, kind string) error {
	known := builtInKinds()
	if _, declared := s.Blueprints[kind]; declared || known[kind] != nil {
		return nil
	}
	for name := range sorted(known) {
		if levenshtein.ComputeDistance(strings.ToLower(kind), strings.ToLower(name)) <= 1+len(name)/6 {
			return fmt.Errorf("%s: there is no kind %s. Write %s, or if it is a kind of your own, add blueprints.%s: {}", path, kind, name, kind)
		}
	}
	return nil
}
