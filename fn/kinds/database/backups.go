package database

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	cnpg "github.com/cloudnative-pg/cloudnative-pg/api/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/kinds/workload"
	"allotment.dev/allotment/fn/object"
	"allotment.dev/allotment/internal/archive"
)

// backups is the state of a Database's backups. Its methods also serve a Database that has none.
type backups struct {
	d    *database
	spec *v1alpha1.DatabaseBackup

	// bucket is the Bucket, which is absent behind a binding that was made by hand.
	bucket      object.Object
	location    archive.Location
	destination destination
	schedule    archive.Schedule
	// noSchedule says why the spec's schedule cannot be used.
	noSchedule *kind.Problem

	// store is the ObjectStore as it is, and window what it says of the archive that the Cluster now writes.
	store  object.Object
	window window

	// unbound says that the Bucket's binding is missing, and wait that a new Cluster cannot archive yet.
	unbound, wait *kind.Problem

	base baseBackup
	// taken is the cause of the latest base backup that was completed, or at least the destination that window describes.
	taken string
}

// takenNone is no cause, and matches no destination.
const takenNone = "none"

func (d *database) backups() *backups {
	b := &backups{d: d, spec: d.spec.Backup}
	if b.spec == nil {
		return b
	}
	b.schedule, b.noSchedule = archive.ParseSchedule("spec.backup.schedule", b.spec.Schedule, d.req.Now)
	b.store = d.req.ChildOrRetained(forBackup.storeKey(), backupStoreRef(d.names)).Object
	b.window = windowOf(b.store, d.cluster.archive())

	b.bucket = archive.BucketOf(d.req, b.spec.Bucket)
	b.location, b.unbound = archive.Locate(d.req, "spec.backup.bucket", b.spec.Bucket)
	stored := destinationOf(b.store)
	if b.unbound != nil {
		b.location = archive.LocationIn(d.req.ChildOrRetained(forBackup.secretKey(), kind.Secret(d.names.store(forBackup))).Object)
		b.destination = stored
	} else {
		b.destination = stored.follow(b.location, b.bucket)
	}
	if !b.store.Exists() {
		b.wait = cmp.Or(b.unbound, kind.Problemf(v1alpha1.ReasonProvisioning,
			"Waiting for the ObjectStore %s. If this lasts, ask the platform team to install CloudNativePG's Barman Cloud plugin.",
			d.names.store(forBackup)))
	}
	b.base = b.observeBaseBackup()
	switch last := d.last.Backup; {
	case b.landed():
		b.taken = b.base.cause
	case last != nil && last.Archive != d.cluster.archive():
		// An upgrade that is called off returns to an archive that has backups, but lacks the log that went to the new one.
		b.taken = takenNone
	case last != nil && last.Taken != "":
		b.taken = last.Taken
	default:
		b.taken = stored.id(d.cluster.archive())
	}
	return b
}

func (b *backups) findings() findings {
	if b.spec == nil || b.d.spec.Suspended {
		return findings{refusal: b.noSchedule}
	}
	f := findings{refusal: b.noSchedule, changesAt: []time.Time{b.deadline()}}
	if b.needsRetry() {
		f.changesAt = append(f.changesAt, b.base.retryAt())
	}
	if b.problem() != nil || (b.base.Exists() && !b.landed()) {
		// Crossplane drops events after a burst of them, as a start causes, and a Ready resource is seldom polled.
		f.changesAt = append(f.changesAt, b.d.req.Now.Add(workload.Recheck))
	}
	return f
}

// children returns all that backups need. steady says that the primary is up and not about to be replaced.
func (b *backups) children(folder string, steady bool) []kind.Child {
	if b.spec == nil {
		return nil
	}
	children := b.d.store(forBackup, b.location, fmt.Sprintf("%dd", b.spec.RetentionDays), b.destination.annotations(), b.unbound)
	children[1].Pending = b.wait
	if b.unbound == nil && b.destination.sameAddress(destinationOf(b.store)) {
		for _, key := range []string{archive.KeyID, archive.KeySecret} {
			children[0].Held.Except = append(children[0].Held.Except, kind.Set(kind.Credentials, []byte(b.location[key]), "data", key))
		}
	}
	return append(append(children, b.scheduleChild()), b.baseBackupChildren(folder, steady)...)
}

// paused reports whether no base backup may be taken. One from before an import is whole would be recovered as if it were the data.
func (b *backups) paused() bool { return b.d.spec.Suspended || b.d.awaitsImport() }

func (b *backups) scheduleChild() kind.Child {
	schedule := &cnpg.ScheduledBackup{
		TypeMeta:   cnpgType("ScheduledBackup"),
		ObjectMeta: metav1.ObjectMeta{Name: b.d.names.base()},
		Spec: cnpg.ScheduledBackupSpec{
			Cluster:              cnpg.LocalObjectReference{Name: b.d.names.cluster()},
			Schedule:             "0 " + strings.Join(strings.Fields(b.spec.Schedule), " "), // The operator's cron starts with seconds.
			Suspend:              new(b.paused()),
			BackupOwnerReference: "cluster",
			Target:               backupTarget,
			Method:               cnpg.BackupMethodPlugin,
			PluginConfiguration:  &cnpg.BackupPluginConfiguration{Name: barmanPlugin},
		},
	}
	child := kind.Child{Key: keySchedule, Object: schedule, Holds: kind.HoldsSupport}
	child.Held.Except = []kind.Change{kind.Set(kind.Suspension, b.paused(), "spec", "suspend")}
	if !b.d.req.Child(keySchedule).Exists() && b.d.cluster.archive() == "" {
		child.Held.For = kind.Problemf(v1alpha1.ReasonProvisioning, "Waiting for archiving to start.")
	}
	return child
}

func (b *backups) status() *v1alpha1.DatabaseBackupStatus {
	last := b.d.last.Backup
	if !b.d.cluster.Exists() {
		return last // When the Cluster is lost, this is the only record of where its backups are.
	}
	if b.spec == nil || b.d.cluster.archive() == "" {
		return nil
	}
	status := &v1alpha1.DatabaseBackupStatus{Archive: b.d.cluster.archive(), Taken: b.taken}
	if !b.moved() {
		status.LastSuccess, status.EarliestRestore = b.window.lastSuccess, b.window.earliest
	}
	switch {
	case b.landed():
		status.Request = b.spec.Request
	case last != nil:
		status.Request = last.Request
	}
	return status
}
