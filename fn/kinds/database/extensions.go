package database

import (
	"maps"
	"slices"
	"strings"

	cnpg "github.com/cloudnative-pg/cloudnative-pg/api/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
)

// statStatements needs a library loaded at start. The operator loads and installs it when one of its parameters is set.
const statStatements = "pg_stat_statements"

// extensions returns the operator's own Database object, which installs extensions in a database that exists. It never drops one.
func (d *database) extensions() []kind.Child {
	allowed := d.req.Settings.Postgres.Extensions
	var wanted []cnpg.ExtensionSpec
	for i, name := range d.spec.Extensions {
		if !allowed[name] {
			names := slices.DeleteFunc(slices.Sorted(maps.Keys(allowed)), func(name string) bool { return !allowed[name] })
			d.refuse(kind.Problemf(v1alpha1.ReasonInvalidSpec,
				"spec.extensions[%d]: %q may not be installed. Ask the platform team to allow it, or use one of: %s.",
				i, name, strings.Join(names, ", ")))
		} else if name != statStatements {
			wanted = append(wanted, cnpg.ExtensionSpec{DatabaseObjectSpec: cnpg.DatabaseObjectSpec{Name: name, Ensure: cnpg.EnsurePresent}})
		}
	}
	// Only a running primary lets the object go. Deleted without one, it would block its name and a foreground deletion for good.
	// So it outlasts a suspension, and is retained with the Cluster.
	if stopped := d.spec.Suspended || d.cluster.hibernating(); len(wanted) == 0 && (!stopped || !d.req.Child(keyExtensions).Exists()) {
		return nil
	}
	return []kind.Child{{Key: keyExtensions, Holds: kind.HoldsSupport, Pending: d.installing(), Object: &cnpg.Database{
		TypeMeta:   cnpgType(cnpg.DatabaseKind),
		ObjectMeta: metav1.ObjectMeta{Name: d.names.cluster()},
		Spec: cnpg.DatabaseSpec{
			ClusterRef:    corev1.LocalObjectReference{Name: d.names.cluster()},
			Name:          owner,
			Owner:         owner,
			ReclaimPolicy: cnpg.DatabaseReclaimRetain,
			Extensions:    wanted,
		},
	}}}
}

func (d *database) installing() *kind.Problem {
	existing := d.req.Child(keyExtensions)
	status := existing.At("status")
	if d.cluster.hibernating() || (status.Bool("applied") && status.Int("observedGeneration") == existing.Generation()) {
		return nil
	}
	for extension := range status.Items("extensions") {
		if name, why := extension.Text("name"), extension.Text("message"); why != "" && slices.Contains(d.spec.Extensions, name) {
			return kind.Problemf(v1alpha1.ReasonExtensionFailed,
				"spec.extensions: %s cannot be installed: %s. Remove it, list before it any that it needs, or ask the platform team for "+
					"an image that has it.", name, sentence(why))
		}
	}
	return kind.Problemf(v1alpha1.ReasonProvisioning, "Waiting for the extensions to be installed.")
}
