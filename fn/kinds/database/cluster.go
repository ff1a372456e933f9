package database

import (
	"fmt"
	"slices"
	"time"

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

// servers is all that has been decided about the Cluster.
type servers struct {
	restore    restore
	importing  importing
	version    version
	archive    string
	storage    storage
	count      count
	parameters parameters
}

// builtCluster is the Cluster as a child, and the revision of its spec.
type builtCluster struct {
	kind.Child
	findings

	revision string
}

// clusterChild returns the Cluster. notYet says why a new one cannot be created now.
func (d *database) clusterChild(s servers, h health, notYet *kind.Problem) builtCluster {
	out := builtCluster{Child: kind.Child{
		Key: keyCluster, Pending: h.problem, Held: kind.Hold{Except: d.heldChanges(s)},
		Holds: kind.HoldsData, IfLost: d.ifLost(), Adopts: d.cluster.offered(),
	}}
	if d.cluster.kept() {
		out.Object, out.revision = d.keptCluster(s)
	} else {
		out.Object, out.revision = d.newCluster(s)
	}
	if !d.cluster.Exists() {
		out.Claims, out.Held.For = d.clusterClaims(), notYet
	}
	if d.nudging() {
		out.problem = h.problem // Each nudge is an update, behind which the engine would hide this.
		out.changesAt = []time.Time{d.req.Now.Add(nudgeEvery)}
	}
	if d.established() && d.last.Revision == "" {
		// Adopted data must count as data even if it is ailing, or its loss would go unnoticed. Only a ready child does.
		out.Pending, out.problem = nil, h.problem
	}
	if s.restore.active && !d.cluster.started() && !d.established() {
		// There is no data yet. If it were retained, a failed restore would be in the way of the corrected one.
		out.Holds = kind.HoldsNothing
	}
	return out
}

// heldChanges lists what changes in the Cluster while it is held.
func (d *database) heldChanges(s servers) []kind.Change {
	changes := slices.Concat(d.leaveOriginalsArchive(), s.storage.heldChanges(d.cluster), s.importing.heldChanges(), []kind.Change{
		kind.Set(kind.Scale, s.count.instances, "spec", "instances"),
		kind.SetAnnotation(kind.Suspension, hibernation, d.hibernationMark()),
		kind.SetAnnotation(kind.Steering, annotationNudged, d.nudgedAt()),
	})
	if d.cluster.kept() {
		return append(d.keptHeldChanges(), changes...) // A copy's change of archive has the last word.
	}
	return append(changes,
		kind.Set(kind.Scale, s.count.wantsDisruptionBudget(), "spec", "enablePDB"),
		kind.Set(kind.Scale, d.synchronous(s.count), "spec", "postgresql", "synchronous"),
		kind.Set(kind.Steering, d.updateMethod(s.count, d.cluster.image()), "spec", "primaryUpdateMethod"))
}

// newCluster returns the Cluster and the revision of its spec.
func (d *database) newCluster(s servers) (*cnpg.Cluster, string) {
	c := &cnpg.Cluster{
		TypeMeta:   cnpgType(cnpg.ClusterKind),
		ObjectMeta: metav1.ObjectMeta{Name: d.names.cluster()},
		Spec: cnpg.ClusterSpec{
			InheritedMetadata:    &cnpg.EmbeddedObjectMetadata{Labels: d.req.Selector()},
			ImageName:            s.version.image,
			Instances:            int(s.count.instances),
			EnablePDB:            new(s.count.wantsDisruptionBudget()),
			Resources:            d.plan.Resources(),
			StorageConfiguration: cnpg.StorageConfiguration{Size: s.storage.size.String(), StorageClass: s.storage.class},
			PostgresConfiguration: cnpg.PostgresConfiguration{
				Parameters:  s.parameters.values,
				Synchronous: d.synchronous(s.count),
				PgHBA:       d.accessRules(),
			},
			Bootstrap: &cnpg.BootstrapConfiguration{InitDB: &cnpg.BootstrapInitDB{
				Database: d.home.database, Owner: d.home.owner, Secret: d.ownerSecret(), DataChecksums: new(true),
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
	s.restore.apply(c, d)

	hasSidecar := s.archive != "" || s.restore.active
	c.Spec.Env = []corev1.EnvVar{{Name: variablePodRevision, Value: digest(s.version.image, c.Spec.Resources, d.plan.Placement, hasSidecar)}}
	// The archive's name holds a time that no preview can know. It changes only with the image, or when archiving starts.
	revision := digest(c.Spec, s.archive != "")
	c.Spec.Managed.Roles = append(c.Spec.Managed.Roles, newRole(prefixRevision+revision, cnpg.EnsureAbsent))
	if s.archive != "" {
		c.Spec.Plugins = []cnpg.PluginConfiguration{d.archiver(s.archive)}
		c.Finalizers = d.archiverFinalizers()
		annotate(c, v1alpha1.AnnotationArchiveNamespace, d.req.NamespaceUID)
		// A standby catches up from the archive, so it needs no slot. From PostgreSQL 18 on, a slot that has once passed
		// max_slot_wal_keep_size refuses its standby for good, and the operator does not replace it.
		c.Spec.ReplicationSlots = &cnpg.ReplicationSlotsConfiguration{HighAvailability: &cnpg.ReplicationSlotsHAConfiguration{Enabled: new(false)}}
	}

	// What follows only steers the operator through a change, and is no part of the revision.
	s.storage.apply(c)
	c.Spec.PrimaryUpdateMethod = d.updateMethod(s.count, s.version.image)
	annotate(c, annotationImport, s.importing.mark)
	annotate(c, hibernation, d.hibernationMark())
	annotate(c, annotationNudged, d.nudgedAt())
	return c, revision
}

// annotate gives a Cluster an annotation, unless the value is "".
func annotate(c *cnpg.Cluster, key, value string) {
	if value != "" {
		metav1.SetMetaDataAnnotation(&c.ObjectMeta, key, value)
	}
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

// established reports whether the Cluster has been set up: it has served this Database, an earlier one of its name, or its author.
func (d *database) established() bool {
	heldData := slices.ContainsFunc(d.last.HoldsData, func(r v1alpha1.DataReference) bool { return r.Kind == cnpg.ClusterKind })
	older := d.cluster.kept() || createdAt(d.cluster.Object).Before(createdAt(d.req.XR))
	return heldData || d.last.Revision != "" || (d.cluster.started() && older)
}

// updateMethod prefers a switchover, which takes seconds. The operator refuses one in an update that changes both the image and a
// parameter, so that update goes without; the next reconcile brings it back while the standbys are still being replaced.
func (d *database) updateMethod(n count, image string) cnpg.PrimaryUpdateMethod {
	if n.instances == 1 || (d.cluster.Exists() && d.cluster.image() != image) {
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
	const afresh = "Leave adopt out then, since a Database that adopts never starts empty. "
	switch backedUp := d.last.Backup != nil && d.spec.Backup != nil; {
	case d.spec.Adopt != nil && backedUp:
		return afresh + "To get the data back, apply it with backup.recover: true, and enough storage."
	case d.spec.Adopt != nil:
		return afresh + "Allotment has no backups of it."
	case !backedUp:
		return "It has no backups."
	}
	return fmt.Sprintf("To get the data back, apply it with restore: {bucket: %s, archive: %s}, and enough storage.",
		d.spec.Backup.Bucket, d.last.Backup.Archive)
}
