package database

import (
	cnpg "github.com/cloudnative-pg/cloudnative-pg/api/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"allotment.dev/allotment/fn/kind"
)

// count is the number of servers to ask for.
type count struct {
	findings

	instances int32
	// noRoom says which quota has no room for the volumes of the spec's number.
	noRoom *kind.Problem
}

// count keeps the number of instances as it is while a quota has no room for the further volumes, and says so. The operator would
// start a job for a server whose volume is refused, and wait for that job even after instances is lowered again.
func (d *database) count(size resource.Quantity) count {
	n := count{instances: d.spec.Instances}
	if further := n.instances - d.cluster.instances(); further > 0 {
		n.noRoom = d.overQuota(volumeNeeds(int64(further), size))
	}
	if n.noRoom != nil && d.cluster.Exists() {
		n.instances, n.problem = d.cluster.instances(), n.noRoom
	}
	return n
}

// wantsDisruptionBudget is false for a lone server, whose budget would block the draining of its node.
func (n count) wantsDisruptionBudget() bool { return n.instances > 1 }

// synchronous says how many standbys a commit waits for, or is nil for none. With the primary they are a majority, so whichever
// majority survives has every commit.
func (d *database) synchronous(n count) *cnpg.SynchronousReplicaConfiguration {
	standbys := int(n.instances / 2)
	if d.cluster.Exists() {
		// Waiting for a standby that is still being copied would stop every write until it is done.
		standbys = min(standbys, max(int(d.cluster.Int("spec", "postgresql", "synchronous", "number")), int(d.cluster.readyInstances())-1))
	}
	if n.instances < 3 || standbys < 1 {
		return nil
	}
	return &cnpg.SynchronousReplicaConfiguration{
		Method: cnpg.SynchronousReplicaConfigurationMethodAny, Number: standbys,
		DataDurability: cnpg.DataDurabilityLevelRequired, FailoverQuorum: true,
	}
}

// hibernationMark returns the annotation that stops the servers, or "". A new Database is first set up, so that its binding is known
// to work.
func (d *database) hibernationMark() string {
	if d.spec.Suspended && (d.cluster.hibernating() || d.established()) {
		return "on"
	}
	return ""
}
