package database

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	cnpg "github.com/cloudnative-pg/cloudnative-pg/api/v1"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/object"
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

// installing says why one of the operator's Database objects has not installed the extensions yet, or returns nil.
func (d *database) installing(existing object.Object, wanted []cnpg.ExtensionSpec) *kind.Problem {
	status := existing.At("status")
	if d.cluster.hibernating() || (status.Bool("applied") && status.Int("observedGeneration") == existing.Generation()) {
		return nil
	}
	return cmp.Or(d.failedExtension(existing, wanted), kind.Problemf(v1alpha1.ReasonProvisioning, "Waiting for the extensions to be installed."))
}

func (d *database) failedExtension(existing object.Object, wanted []cnpg.ExtensionSpec) *kind.Problem {
	for extension := range existing.Items("status", "extensions") {
		if name, why := extension.Text("name"), extension.Text("message"); why != "" && lists(wanted, name) {
			where := ""
			if database := existing.Text("spec", "name"); database != d.home.database {
				where = " in the database " + database
			}
			return kind.FieldProblemf(v1alpha1.ReasonExtensionFailed, "spec.extensions",
				"%s cannot be installed%s: %s. Remove it, list before it any that it needs, or ask the platform team for "+
					"an image that has it.", name, where, sentence(why))
		}
	}
	return nil
}

func lists(extensions []cnpg.ExtensionSpec, name string) bool {
	return slices.ContainsFunc(extensions, func(e cnpg.ExtensionSpec) bool { return e.Name == name })
}
