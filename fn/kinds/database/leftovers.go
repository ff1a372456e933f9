package database

import (
	"maps"
	"slices"

	cnpg "github.com/cloudnative-pg/cloudnative-pg/api/v1"

	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/kinds/netpol"
)

// leftovers returns what was retained for a Cluster that is being taken back, and is not among the children that are called for.
func (d *database) leftovers(children []kind.Child) (removals []kind.Removal) {
	if !d.cluster.Exists() || d.cluster.offered() || d.req.Child(keyCluster).Exists() {
		return nil
	}
	retained := map[string]kind.Ref{
		netpol.Key:    {APIVersion: "networking.k8s.io/v1", Kind: "NetworkPolicy", Name: d.names.base()},
		keyExtensions: cnpgRef(cnpg.DatabaseKind, d.names.base()),
	}
	if d.cluster.archive() != "" {
		retained[keySchedule] = cnpgRef("ScheduledBackup", d.names.base())
		retained[forBackup.storeKey()] = backupStoreRef(d.names)
		retained[forBackup.secretKey()] = kind.Secret(d.names.store(forBackup))
	}
	for role := range d.cluster.Items("spec", "managed", "roles") {
		if name := role.Text("name"); name != d.home.owner && role.Bool("login") {
			retained[prefixPassword+name] = kind.Secret(d.names.password(name))
		}
	}
	for name, o := range d.furtherDatabases() {
		retained[prefixDatabase+name] = kind.RefOf(o)
	}
	for _, child := range children {
		delete(retained, child.Key)
	}

	for _, key := range slices.Sorted(maps.Keys(retained)) {
		removals = append(removals, kind.Removal{Key: key, Ref: retained[key]})
	}
	return removals
}
