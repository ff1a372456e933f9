package database

import (
	"fmt"
	"slices"

	cnpg "github.com/cloudnative-pg/cloudnative-pg/api/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
)

// A Cluster's status has no observedGeneration, and stays healthy for a while after a change. Two marks in its spec come back
// as evidence that the change has arrived.
const (
	// prefixRevision starts the name of a role that is declared absent, and so never exists. The primary lists it as
	// reconciled once it has loaded that spec's configuration and compared its roles.
	prefixRevision = "allotment_revision_"

	// variablePodRevision changes with whatever replaces the pods, so that a pod shows which spec it was made from.
	variablePodRevision = "ALLOTMENT_POD_REVISION"
)

// smartShutdownSeconds is how long a server that has to stop waits for clients to leave. A connection pool never leaves, and
// new connections are refused meanwhile.
const smartShutdownSeconds = 10

// clusterChild returns the Cluster and the revision of its spec.
func (d *database) clusterChild(v version, s storage, r restore, archive string) (kind.Child, string) {
	c := &cnpg.Cluster{
		TypeMeta:   cnpgType(cnpg.ClusterKind),
		ObjectMeta: metav1.ObjectMeta{Name: d.names.cluster()},
		Spec: cnpg.ClusterSpec{
			InheritedMetadata:    &cnpg.EmbeddedObjectMetadata{Labels: d.req.Selector()},
			ImageName:            v.image,
			Resources:            d.plan.Resources(),
			StorageConfiguration: cnpg.StorageConfiguration{Size: s.size.String(), StorageClass: s.class},
			PostgresConfiguration: cnpg.PostgresConfiguration{
				Parameters: d.parameters(s.size, r),
				PgHBA:      d.accessRules(),
			},
			Bootstrap: &cnpg.BootstrapConfiguration{InitDB: &cnpg.BootstrapInitDB{
				Database: owner, Owner: owner, Secret: d.ownerSecret(), DataChecksums: new(true),
				// Sorting by bytes keeps indexes valid under any C library. With the operator's C for case too, upper('é') is 'é'.
				Encoding: "UTF8", LocaleCollate: "C", LocaleCType: "C.UTF-8",
			}},
			Managed:               &cnpg.ManagedConfiguration{Roles: d.roles()},
			Certificates:          &cnpg.CertificatesConfiguration{ServerAltDNSNames: d.certificateNames()},
			EnableSuperuserAccess: new(false),
			SmartShutdownTimeout:  new(int32(smartShutdownSeconds)),
		},
	}
	d.place(&c.Spec)
	d.steer(c)
	r.apply(c, d)

	hasSidecar := archive != "" || r.active
	c.Spec.Env = []corev1.EnvVar{{Name: variablePodRevision, Value: digest(v.image, c.Spec.Resources, d.plan.Placement, hasSidecar)}}
	// The archive's name holds a time that no preview can know. It changes only with the image, or when archiving starts.
	revision := digest(c.Spec, archive != "")
	c.Spec.Managed.Roles = append(c.Spec.Managed.Roles, newRole(prefixRevision+revision, cnpg.EnsureAbsent))
	if archive != "" {
		plugin := barman(d.names.store(forBackup), archive)
		plugin.IsWALArchiver = new(true)
		c.Spec.Plugins = []cnpg.PluginConfiguration{plugin}
	}

	// What follows only steers the operator through a change, and is no part of the revision.
	s.apply(c)
	c.Spec.PrimaryUpdateMethod = d.updateMethod(v.image)

	child := kind.Child{
		Key: keyCluster, Object: c, Pending: d.health.problem, WhileHeld: kind.Amend(d.steer),
		Holds: kind.HoldsData, IfLost: d.ifLost(),
	}
	if !d.cluster.Exists() {
		child.Claims = d.clusterClaims()
	}
	if d.nudging() {
		d.report(d.health.problem) // Each nudge is an update, behind which the engine would hide this.
		d.recheckAt(d.req.Now.Add(nudgeEvery))
	}
	if d.established() && d.last.Revision == "" {
		// Adopted data must count as data even if it is ailing, or its loss would go unnoticed. Only a ready child does.
		child.Pending = nil
		d.report(d.health.problem)
	}
	if r.active && !d.cluster.started() && !d.established() {
		// There is no data yet. If it were retained, a failed restore would be in the way of the corrected one.
		child.Holds = kind.HoldsNothing
	}
	return child, revision
}

// place spreads the servers over nodes and zones where there are enough, and runs them anyway where there are not.
func (d *database) place(spec *cnpg.ClusterSpec) {
	spec.Affinity = cnpg.AffinityConfiguration{
		EnablePodAntiAffinity: new(true),
		PodAntiAffinityType:   cnpg.PodAntiAffinityTypePreferred,
		TopologyKey:           corev1.LabelHostname,
		NodeSelector:          d.plan.Placement.NodeSelector,
		Tolerations:           d.plan.Placement.Tolerations,
	}
	spec.TopologySpreadConstraints = []corev1.TopologySpreadConstraint{spread(corev1.LabelTopologyZone, d.instanceLabels())}
}

func spread(topology string, pods map[string]string) corev1.TopologySpreadConstraint {
	return corev1.TopologySpreadConstraint{
		MaxSkew: 1, TopologyKey: topology, WhenUnsatisfiable: corev1.ScheduleAnyway,
		LabelSelector: &metav1.LabelSelector{MatchLabels: pods},
	}
}

func (d *database) instanceLabels() map[string]string {
	return map[string]string{labelCluster: d.names.cluster(), labelPodRole: "instance"}
}

// steer sets all that passes through a hold.
func (d *database) steer(c *cnpg.Cluster) {
	d.scale(c)
	d.nudge(c)
}

// scale sets all that follows from instances and suspended.
func (d *database) scale(c *cnpg.Cluster) {
	c.Spec.Instances = int(d.spec.Instances)
	c.Spec.EnablePDB = new(d.spec.Instances > 1) // On a lone server, a disruption budget blocks the draining of its node.

	c.Spec.PostgresConfiguration.Synchronous = nil
	if standbys := d.synchronousStandbys(); standbys > 0 {
		c.Spec.PostgresConfiguration.Synchronous = &cnpg.SynchronousReplicaConfiguration{
			Method: cnpg.SynchronousReplicaConfigurationMethodAny, Number: standbys,
			DataDurability: cnpg.DataDurabilityLevelRequired, FailoverQuorum: true,
		}
	}

	delete(c.Annotations, hibernation)
	if d.hibernate() {
		metav1.SetMetaDataAnnotation(&c.ObjectMeta, hibernation, "on")
	}
}

// hibernate reports whether to stop the servers. A new Database is first set up, so that its binding is known to work.
func (d *database) hibernate() bool {
	return d.spec.Suspended && (d.cluster.hibernating() || d.established())
}

// established reports whether the Cluster has been set up: it has served this Database, or an earlier one of its name.
func (d *database) established() bool {
	heldData := slices.ContainsFunc(d.last.HoldsData, func(r v1alpha1.DataReference) bool { return r.Kind == cnpg.ClusterKind })
	return heldData || d.last.Revision != "" || (d.cluster.started() && createdAt(d.cluster.Object).Before(createdAt(d.req.XR)))
}

// synchronousStandbys returns how many standbys a commit waits for. With the primary they are a majority, so whichever majority
// survives has every commit.
func (d *database) synchronousStandbys() int {
	if d.spec.Instances < 3 {
		return 0
	}
	majority := int(d.spec.Instances / 2)
	if !d.cluster.Exists() {
		return majority
	}
	// Waiting for a standby that is still being copied would stop every write until it is done.
	return min(majority, max(int(d.cluster.Int("spec", "postgresql", "synchronous", "number")), int(d.cluster.readyInstances())-1))
}

// updateMethod prefers a switchover, which takes seconds. The operator refuses one in an update that changes both the image and a
// parameter, so that update goes without; the next reconcile brings it back while the standbys are still being replaced.
func (d *database) updateMethod(image string) cnpg.PrimaryUpdateMethod {
	if d.spec.Instances == 1 || (d.cluster.Exists() && d.cluster.image() != image) {
		return cnpg.PrimaryUpdateMethodRestart
	}
	return cnpg.PrimaryUpdateMethodSwitchover
}

// certificateNames has the pooler's names from the start, so that adding one needs no new certificate, and the bindings' hosts,
// since the operator may assume another cluster domain.
func (d *database) certificateNames() []string {
	pooler := d.names.pooler()
	return []string{
		pooler, pooler + "." + d.req.Namespace, pooler + "." + d.req.Namespace + ".svc", d.req.ServiceHost(pooler),
		d.req.ServiceHost(d.names.primary()), d.req.ServiceHost(d.names.standbys()),
	}
}

func (d *database) ifLost() string {
	if d.last.Backup == nil || d.spec.Backup == nil {
		return "It has no backups."
	}
	return fmt.Sprintf("To get the data back, apply it with restore: {bucket: %s, archive: %s}, and enough storage.",
		d.spec.Backup.Bucket, d.last.Backup.Archive)
}
