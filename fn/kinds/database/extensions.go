package database

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	cnpg "github.com/cloudnative-pg/cloudnative-pg/api/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
)

// statStatements needs a library loaded at start. The operator loads and installs it when one of its parameters is set.
const statStatements = "pg_stat_statements"

// needs lists what an extension cannot be installed without. The operator does not say CASCADE, which would also get around the
// platform's list.
var needs = map[string][]string{
	"earthdistance":          {"cube"},
	"pgrouting":              {"postgis"},
	"postgis_raster":         {"postgis"},
	"postgis_sfcgal":         {"postgis"},
	"postgis_tiger_geocoder": {"postgis", "fuzzystrmatch"},
	"postgis_topology":       {"postgis"},
}

// wantedExtensions returns the spec's extensions, each after those that it needs, and a refusal of the first that is not allowed.
func (d *database) wantedExtensions() (wanted []cnpg.ExtensionSpec, refusal *kind.Problem) {
	allowed := d.req.Settings.Postgres.Extensions
	for i, asked := range d.spec.Extensions {
		field := "spec.extensions[" + strconv.Itoa(i) + "]"
		for _, name := range slices.Concat(needs[asked], []string{asked}) {
			switch {
			case !allowed[asked]:
				names := slices.DeleteFunc(slices.Sorted(maps.Keys(allowed)), func(name string) bool { return !allowed[name] })
				refusal = cmp.Or(refusal, kind.FieldProblemf(v1alpha1.ReasonInvalidSpec, field,
					"%q may not be installed. Ask the platform team to allow it, or use one of: %s.", asked, strings.Join(names, ", ")))
			case !allowed[name]:
				refusal = cmp.Or(refusal, kind.FieldProblemf(v1alpha1.ReasonInvalidSpec, field,
					"%q needs %q, which may not be installed. Ask the platform team to allow that too.", asked, name))
			case name != statStatements && !lists(wanted, name):
				wanted = append(wanted, cnpg.ExtensionSpec{DatabaseObjectSpec: cnpg.DatabaseObjectSpec{Name: name, Ensure: cnpg.EnsurePresent}})
			}
		}
	}
	return wanted, refusal
}

// extensions returns the operator's own Database object, which installs extensions in a database that exists. It never drops one.
func (d *database) extensions() (children []kind.Child, refusal *kind.Problem) {
	wanted, refusal := d.wantedExtensions()
	// Only a running primary lets the object go. Deleted without one, it would block its name and a foreground deletion for good.
	// So it outlasts a suspension, and is retained with the Cluster.
	if stopped := d.spec.Suspended || d.cluster.hibernating(); len(wanted) == 0 && (!stopped || !d.req.Child(keyExtensions).Exists()) {
		return nil, refusal
	}
	return []kind.Child{{Key: keyExtensions, Holds: kind.HoldsSupport, Pending: d.installing(wanted), Object: &cnpg.Database{
		TypeMeta:   cnpgType(cnpg.DatabaseKind),
		ObjectMeta: metav1.ObjectMeta{Name: d.names.cluster()},
		Spec: cnpg.DatabaseSpec{
			ClusterRef:    corev1.LocalObjectReference{Name: d.names.cluster()},
			Name:          owner,
			Owner:         owner,
			ReclaimPolicy: cnpg.DatabaseReclaimRetain,
			Extensions:    wanted,
		},
	}}}, refusal
}

func (d *database) installing(wanted []cnpg.ExtensionSpec) *kind.Problem {
	existing := d.req.Child(keyExtensions)
	status := existing.At("status")
	if d.cluster.hibernating() || (status.Bool("applied") && status.Int("observedGeneration") == existing.Generation()) {
		return nil
	}
	for extension := range status.Items("extensions") {
		if name, why := extension.Text("name"), extension.Text("message"); why != "" && lists(wanted, name) {
			return kind.FieldProblemf(v1alpha1.ReasonExtensionFailed, "spec.extensions",
				"%s cannot be installed: %s. Remove it, list before it any that it needs, or ask the platform team for "+
					"an image that has it.", name, sentence(why))
		}
	}
	return kind.Problemf(v1alpha1.ReasonProvisioning, "Waiting for the extensions to be installed.")
}

func lists(extensions []cnpg.ExtensionSpec, name string) bool {
	return slices.ContainsFunc(extensions, func(e cnpg.ExtensionSpec) bool { return e.Name == name })
}
