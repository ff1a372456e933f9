package database

import (
	"cmp"
	"strings"
	"time"

	cnpg "github.com/cloudnative-pg/cloudnative-pg/api/v1"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/object"
	"allotment.dev/allotment/internal/archive"
)

// annotationRestored, on a Cluster, says which restore its data came from.
const annotationRestored = "allotment.dev/restored"

// externalSource is the Cluster's name for the archive that it starts from.
const externalSource = "source"

// postgresTime is the form of a time that both the operator and PostgreSQL read. PostgreSQL refuses a final Z.
const postgresTime = "2006-01-02 15:04:05.000000-07:00"

// restore is a Database's start from a backup.
//
// Once the copy is up, its Cluster is changed into one like any other and the source's store is dropped. So the copy needs nothing
// of its source from then on, and nothing is left that could restore over its data.
type restore struct {
	source
	findings

	// record is the value of annotationRestored, which stays for good.
	record string
	// recovered is the value of annotationRecovered, which stays too.
	recovered string
	// active says that the Cluster is set to start from the source.
	active bool
	// target is the moment to stop at, or zero for the latest.
	target time.Time

	// wait says why a new Cluster cannot be created yet.
	wait *kind.Problem
	// undecided is that cause while it is not even known whether there is a backup to start from.
	undecided *kind.Problem
	children  []kind.Child
}

// source is an archive, and what is known of the database that wrote it.
type source struct {
	location archive.Location
	archive  string
	major    int32

	// earliest is a moment before which nothing can be restored.
	earliest time.Time

	size       string
	parameters object.Object
}

func (d *database) restore() restore {
	found := d.recovery()
	if found.wait != nil {
		return restore{findings: found.findings, wait: found.wait, undecided: found.wait, children: found.children}
	}
	r := d.restoreFrom(d.restoreSpec(found), found.archive)
	r.children = append(r.children, found.children...)
	return r
}

// restoreFrom is given what to start from: spec.restore, or in its place an archive that is recovered.
func (d *database) restoreFrom(spec *v1alpha1.DatabaseRestore, recovered string) restore {
	c := d.cluster
	r := restore{record: c.Annotation(annotationRestored), recovered: recovered}
	if spec != nil {
		r.target = timeOf(spec.Time)
		// A restore that a recovery has overtaken counts as done.
		asked := cmp.Or(d.spec.Restore, spec)
		if c.Exists() && r.record != describe(asked) && d.spec.Restore != nil {
			r.refusal = kind.FieldProblemf(v1alpha1.ReasonInvalidSpec, "spec.restore",
				"the Cluster %s already has data of its own, which a restore never replaces. Remove restore to use that "+
					"data, or restore into a Database of another name.", c.Name())
			return r
		}
		r.record = cmp.Or(r.record, describe(asked))
	}
	if c.Exists() && !c.recovering() {
		return r
	}
	if c.readyInstances() > 0 {
		// The plugin fails a Cluster that names a missing store, and Crossplane deletes before it applies.
		r.children = d.store(forRestore, nil, "", nil, restoring())
		return r
	}
	if spec == nil {
		if c.recovering() {
			r.refusal = kind.FieldProblemf(v1alpha1.ReasonInvalidSpec, "spec.restore",
				"it was removed before the restore was complete. Delete the Database and apply it again.")
		}
		return r
	}

	r.active = true
	var unreachable *kind.Problem
	if spec.From != "" {
		r.source, unreachable = d.sourceDatabase(spec.From)
	} else {
		r.source, unreachable = d.sourceArchive(spec)
	}
	if c.Exists() {
		// The source may be upgraded or deleted while it is being read.
		for external := range c.Items("spec", "externalClusters") {
			r.archive = external.Text("plugin", "parameters", parameterArchive)
		}
		r.major, r.parameters = majorOf(c.image()), c.At("spec", "postgresql", "parameters")
		if unreachable != nil {
			unreachable = restoring()
		}
	} else {
		r.wait = cmp.Or(unreachable, d.checkRestore(spec, r))
		r.changesAt = []time.Time{r.target, r.archivedAt()}
	}
	r.children = d.store(forRestore, r.location, "", nil, cmp.Or(r.wait, unreachable))
	if r.wait == nil && !d.req.Child(forRestore.storeKey()).Exists() {
		r.wait = restoring()
	}
	return r
}

// archivedAt returns when the log that holds the target has reached the bucket.
func (r restore) archivedAt() time.Time { return r.target.Add(archiveDelay + archiveDelay/4) }

// describe names a restore, alike for any way of writing its time.
func describe(spec *v1alpha1.DatabaseRestore) string {
	moment := "latest"
	if spec.Time != "" {
		moment = timeOf(spec.Time).UTC().Format(time.RFC3339Nano)
	}
	return cmp.Or(spec.From, spec.Archive) + " at " + moment
}

// sourceDatabase reads the other Database's children and not the Database, so that a retained one serves as well.
func (d *database) sourceDatabase(name string) (source, *kind.Problem) {
	n, c := names{name: name}, cluster{}
	if found := clustersOf(d.req, name); len(found) > 0 {
		c = found[0]
	}
	store, keys := d.req.Get(backupStoreRef(n)), d.req.Get(kind.Secret(n.store(forBackup)))
	w := windowOf(store, c.archive())
	folder, archiving := parseArchive(c.archive())
	other := d.req.Get(kind.Ref{APIVersion: v1alpha1.APIVersion, Kind: d.req.Kind, Name: name})
	lost := other.Condition(v1alpha1.ConditionServing).Reason == string(v1alpha1.ReasonDataLost)

	switch {
	case other.Text("status", "class") != "":
		return source{}, kind.FieldProblemf(v1alpha1.ReasonRestoreFailed, "spec.restore.from",
			"the Database %s has the class %s, which keeps its own backups. Delete this Database and apply it again without restore, "+
				"and copy the data with allotment dump and allotment load.", name, other.Text("status", "class"))
	case w.earliest == "" && other.At("spec", "backup").Exists() && !lost:
		return source{}, kind.FieldProblemf(v1alpha1.ReasonWaitingForBackup, "spec.restore.from",
			"the restore starts once the Database %s has its first base backup. If this lasts, see its BackedUp.", name)
	case !c.Exists():
		return source{}, kind.FieldProblemf(v1alpha1.ReasonRestoreFailed, "spec.restore.from",
			"there is no Database %s with data in this namespace. If it is gone, delete this Database and apply it "+
				"again with restore.bucket and restore.archive.", name)
	case !archiving || w.earliest == "" || !keys.Exists():
		return source{}, kind.FieldProblemf(v1alpha1.ReasonRestoreFailed, "spec.restore.from",
			"the Database %s has no backup. The restore starts once it has spec.backup and its BackedUp is true.", name)
	}
	return source{
		location: archive.LocationIn(keys), archive: c.archive(), major: folder.major, earliest: timeOf(w.earliest),
		size: c.size(), parameters: c.At("spec", "postgresql", "parameters"),
	}, nil
}

func (d *database) sourceArchive(spec *v1alpha1.DatabaseRestore) (source, *kind.Problem) {
	l, unbound := archive.Locate(d.req, "spec.restore.bucket", spec.Bucket)
	folder, ok := parseArchive(spec.Archive)
	if !ok {
		return source{}, kind.FieldProblemf(v1alpha1.ReasonRestoreFailed, "spec.restore.archive",
			"%s is not the name of an archive. %s one of the folders at the top of the bucket.", spec.Archive, startOver)
	}
	return source{location: l, archive: spec.Archive, major: folder.major, earliest: folder.started}, unbound
}

// startOver begins the fix for a restore, which cannot be edited.
const startOver = "Delete this Database and apply it again with"

// checkRestore finds what can be known to fail before anything is created.
func (d *database) checkRestore(spec *v1alpha1.DatabaseRestore, r restore) *kind.Problem {
	// The cluster may have been lost before an upgrade had its first backup. The recovered data is then upgraded again.
	if v := d.spec.Version; v != 0 && v != r.major && (r.recovered == "" || v < r.major) {
		return kind.FieldProblemf(v1alpha1.ReasonRestoreFailed, "spec.version",
			"the backups are of PostgreSQL %d, and cannot be restored as %d. Remove the field; "+
				"the version can be raised once the copy is Ready.", r.major, v)
	}
	if spec.Time == "" {
		return d.checkSourceHasNoGap(spec.From)
	}
	switch {
	case r.target.IsZero():
		return kind.FieldProblemf(v1alpha1.ReasonRestoreFailed, "spec.restore.time", "there is no such day as %s. %s another time.",
			strings.Split(spec.Time, "T")[0], startOver)
	case r.target.Before(r.earliest):
		return kind.FieldProblemf(v1alpha1.ReasonRestoreFailed, "spec.restore.time",
			"the archive %s has nothing before %s. %s a later time, or with an older archive.",
			r.archive, r.earliest.UTC().Format(time.RFC3339), startOver)
	case r.target.After(d.req.Now):
		return kind.FieldProblemf(v1alpha1.ReasonRestoreFailed, "spec.restore.time",
			"%s is in the future. Check its time zone. %s an earlier time, or with none for the latest.",
			spec.Time, startOver)
	case spec.From != "" && r.archivedAt().After(d.req.Now):
		return kind.Problemf(v1alpha1.ReasonProvisioning, "Waiting for the changes up to %s to be archived.", spec.Time)
	}
	return nil
}

// checkSourceHasNoGap waits while the source's archive may lack a part of the log. PostgreSQL would take the gap for the end, and
// come up without the later rows. Given a time, it fails instead.
func (d *database) checkSourceHasNoGap(from string) *kind.Problem {
	backup := d.req.Get(kind.Ref{APIVersion: v1alpha1.APIVersion, Kind: d.req.Kind, Name: from}).At("status", "backup")
	if !backup.Exists() || backup.Text("lastSuccess") != "" {
		return nil
	}
	return kind.FieldProblemf(v1alpha1.ReasonWaitingForBackup, "spec.restore.from",
		"the backups of %s have moved, and its latest changes cannot be restored until it has a new base backup. "+
			"The restore starts then. If this lasts, see its BackedUp.", from)
}

func (r restore) apply(c *cnpg.Cluster, d *database) {
	annotate(c, annotationRestored, r.record)
	annotate(c, annotationRecovered, r.recovered)
	if !r.active {
		return
	}
	recovery := &cnpg.BootstrapRecovery{Source: externalSource, Database: d.home.database, Owner: d.home.owner, Secret: d.ownerSecret()}
	if !r.target.IsZero() {
		recovery.RecoveryTarget = &cnpg.RecoveryTarget{TargetTime: r.target.UTC().Format(postgresTime)}
	}
	c.Spec.Bootstrap = &cnpg.BootstrapConfiguration{Recovery: recovery}
	c.Spec.ExternalClusters = []cnpg.ExternalCluster{{Name: externalSource, PluginConfiguration: new(barman(d.names.store(forRestore), r.archive))}}
}

func restoring() *kind.Problem {
	return kind.Problemf(v1alpha1.ReasonProvisioning, "Restoring from the backup.")
}

// restoreFailure lists the likely causes, since the real one is only in a log.
func (d *database) restoreFailure() *kind.Problem {
	causes := "the archive is not in the bucket or has no base backup, the bucket cannot be reached, or the volume is too small"
	if d.cluster.At("spec", "bootstrap", "recovery", "recoveryTarget").Exists() {
		causes = "the time is before the archive's first base backup or after its last commit (leave time out to get the latest), " + causes
	}
	field := "spec.restore"
	if d.cluster.Annotation(annotationRecovered) != "" {
		field = fieldRecover
	}
	return kind.FieldProblemf(v1alpha1.ReasonRestoreFailed, field, "the restore has failed, for a cause that is not known. The usual ones are that %s. "+
		"%s that corrected. For the cause, run: %s",
		causes, startOver, d.jobLogs(jobRestore))
}
