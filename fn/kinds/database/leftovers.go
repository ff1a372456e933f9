package database

import (
	"maps"
	"slices"

	cnpg "github.com/cloudnative-pg/cloudnative-pg/api/v1"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/kinds/netpol"
)

// adoptLeftovers takes back, along with a retained Cluster, what was retained for it and is no longer called for. Only a child
// can be removed, so each is sent once as it is, and the next reconcile drops it. Call it when every other child has been added.
func (d *database) adoptLeftovers() {
	if !d.cluster.Exists() || d.req.Child(keyCluster).Exists() {
		return
	}
	retained := map[string]kind.Ref{
		netpol.Key:    {APIVersion: "networking.k8s.io/v1", Kind: "NetworkPolicy", Name: d.names.cluster()},
		keyExtensions: cnpgRef(cnpg.DatabaseKind, d.names.cluster()),
	}
	if d.cluster.archive() != "" {
		retained[keySchedule] = cnpgRef("ScheduledBackup", d.names.cluster())
		retained[forBackup.storeKey()] = storeRef(d.names, forBackup)
		retained[forBackup.secretKey()] = kind.Secret(d.names.store(forBackup))
	}
	for role := range d.cluster.Items("spec", "managed", "roles") {
		if name := role.Text("name"); name != owner && role.Bool("login") {
			retained[prefixPassword+name] = kind.Secret(d.names.password(name))
		}
	}
	for _, child := range d.result.Children {
		delete(retained, child.Key)
	}

	for _, key := range slices.Sorted(maps.Keys(retained)) {
		if ref := retained[key]; d.req.ChildOrRetained(key, ref).Exists() {
			d.add(kind.Child{
				Key:    key,
				Object: map[string]any{"apiVersion": ref.APIVersion, "kind": ref.Kind, "metadata": map[string]any{"name": ref.Name}},
				Wait:   kind.Problemf(v1alpha1.ReasonRollingOut, "Removing %s %s, which the spec no longer calls for.", ref.Kind, ref.Name),
			})
		}
	}
}
