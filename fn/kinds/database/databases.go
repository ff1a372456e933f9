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
	"allotment.dev/allotment/fn/object"
)

// databases are the operator's own Database objects, each of which makes one database and installs its extensions.
type databases struct {
	children []kind.Child

	// made has those of spec.databases that are known to exist.
	made map[string]bool
}

func (d *database) databases(extensions []cnpg.ExtensionSpec) databases {
	out := databases{made: map[string]bool{}}
	// Only a running primary lets such an object go. Deleted without one, it would block its name and a foreground deletion for good.
	// So it outlasts a suspension, and is retained with the Cluster.
	stopped := d.spec.Suspended || d.cluster.hibernating()

	// The owner's database comes with the Cluster, and needs an object only for extensions.
	if existing := d.req.Child(keyExtensions).Object; len(extensions) > 0 || stopped && existing.Exists() {
		child := d.databaseChild(keyExtensions, d.names.base(), d.home.database, extensions)
		child.Pending = d.installing(existing, extensions)
		out.children = append(out.children, child)
	}

	existing, wanted := d.furtherDatabases(), d.spec.Databases
	if stopped {
		wanted = slices.Concat(wanted, slices.Collect(maps.Keys(existing)))
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(wanted))) {
		o, child := existing[name], d.databaseChild(prefixDatabase+name, d.names.database(name), name, extensions)
		// The operator tries the extensions only in a database that it has made.
		out.made[name] = o.Bool("status", "applied") || d.failedExtension(o, extensions) != nil
		if out.made[name] || d.cluster.hibernating() {
			child.Pending = d.installing(o, extensions)
		} else {
			child.Pending = kind.Problemf(v1alpha1.ReasonProvisioning,
				"Waiting for the database %s to be created. If this lasts, see: kubectl describe -n %s databases.postgresql.cnpg.io %s",
				name, d.req.Namespace, d.names.database(name))
		}
		out.children = append(out.children, child)
	}
	return out
}

// furtherDatabases returns the objects that there are for spec.databases, past or present, by the name of the database.
func (d *database) furtherDatabases() map[string]object.Object {
	var found []object.Object
	if !d.req.Child(keyCluster).Exists() {
		// Nothing on a retained Cluster says which it had.
		found = d.req.List(cnpgAPI, cnpg.DatabaseKind, d.req.Selector())
	}
	for _, key := range d.req.ChildKeys() {
		if strings.HasPrefix(key, prefixDatabase) {
			found = append(found, d.req.Child(key).Object)
		}
	}
	byName := map[string]object.Object{}
	for _, o := range found {
		if name := o.Text("spec", "name"); o.Name() == d.names.database(name) && !o.Deleting() {
			byName[name] = o
		}
	}
	return byName
}

// databaseChild takes a database of that name as it finds it, and leaves it with its data when the child goes.
func (d *database) databaseChild(key, objectName, name string, extensions []cnpg.ExtensionSpec) kind.Child {
	return kind.Child{Key: key, Holds: kind.HoldsSupport, Object: &cnpg.Database{
		TypeMeta:   cnpgType(cnpg.DatabaseKind),
		ObjectMeta: metav1.ObjectMeta{Name: objectName},
		Spec: cnpg.DatabaseSpec{
			ClusterRef:    corev1.LocalObjectReference{Name: d.names.cluster()},
			Name:          name,
			Owner:         d.home.owner,
			ReclaimPolicy: cnpg.DatabaseReclaimRetain,
			Extensions:    extensions,
		},
	}}
}
