package database

import (
	"cmp"
	"strings"
	"time"

	cnpg "github.com/cloudnative-pg/cloudnative-pg/api/v1"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
)

// condition returns BackedUp.
func (b *backups) condition() kind.Condition {
	if problem := b.problem(); problem != nil {
		return kind.Condition{Type: v1alpha1.ConditionBackedUp, Reason: problem.Reason, Message: problem.Message, Field: problem.Field}
	}
	return kind.Condition{
		Type: v1alpha1.ConditionBackedUp, True: true, Reason: v1alpha1.ReasonAvailable,
		Message: "Changes are being archived, and the last base backup is on schedule.",
	}
}

func (b *backups) problem() *kind.Problem {
	if b.spec == nil {
		return kind.Problemf(v1alpha1.ReasonBackupNotConfigured, "There are no backups. Set spec.backup.bucket to have them.")
	}
	bucket := b.bucketDown()
	switch c := b.d.cluster; {
	case b.d.spec.Suspended:
		return kind.Problemf(v1alpha1.ReasonSuspended, "No backups are taken while the Database is suspended. Those in the bucket stay.")
	case b.unbound != nil:
		return b.unbound
	case !c.Exists() && b.d.last.Backup != nil:
		return kind.Problemf(v1alpha1.ReasonDataLost, "The Cluster is gone. Its backups are still in the archive %s.", b.d.last.Backup.Archive)
	case c.archive() == "" || !c.started() || b.d.awaitsImport() && bucket == nil && b.archiving() == nil:
		return firstBackupPending()
	case bucket != nil || b.archiving() != nil:
		return cmp.Or(bucket, b.archiving())
	case b.base.failed() || b.lastFailed():
		return kind.Problemf(v1alpha1.ReasonBackupFailing, "The last base backup to the Bucket %s failed (%s). It is tried again. For the cause, run: %s",
			b.spec.Bucket, sentence(cmp.Or(b.base.Text("status", "error"), "no reason given")), b.logs())
	case b.window.lastSuccess == "" || b.moved():
		return firstBackupPending()
	case b.overdue():
		return kind.Problemf(v1alpha1.ReasonBackupOverdue,
			"The last base backup, of %s, is older than the schedule %q allows. Another is taken as soon as the database is serving.",
			b.window.lastSuccess, b.spec.Schedule)
	case !c.Condition(string(cnpg.ConditionContinuousArchiving)).True():
		return firstBackupPending()
	}
	return nil
}

func firstBackupPending() *kind.Problem {
	return kind.Problemf(v1alpha1.ReasonBackupPending, "Nothing can be restored until the archive's first base backup is complete.")
}

// archiving says why changes are not reaching the bucket, or returns nil.
func (b *backups) archiving() *kind.Problem {
	condition := b.d.cluster.Condition(string(cnpg.ConditionContinuousArchiving))
	if condition.Status != "False" {
		return nil
	}
	return kind.Problemf(v1alpha1.ReasonBackupFailing,
		"Changes cannot be archived to the Bucket %s (%s). They pile up on the database's volume until they can. Check that the bucket "+
			"is up, has room and takes its keys. For the cause, run: %s", b.spec.Bucket, sentence(condition.Message), b.logs())
}

// bucketDown asks the Bucket itself, since an idle database has nothing to archive and so never fails to.
func (b *backups) bucketDown() *kind.Problem {
	serving := b.bucket.Condition(v1alpha1.ConditionServing)
	reason := v1alpha1.Reason(serving.Reason)
	if reason == v1alpha1.ReasonDataLost {
		return kind.Problemf(v1alpha1.ReasonBackupFailing,
			"The Bucket %s has lost its data, and the backups with it. Once it serves again, a new base backup is taken.", b.spec.Bucket)
	}
	// A Bucket whose change is refused, whose volume cannot grow or that was edited by hand is still running.
	if serving.Status != "False" || reason.IsRefusal() || reason == v1alpha1.ReasonGrowthFailed || reason == v1alpha1.ReasonDrifted {
		return nil
	}
	return kind.Problemf(v1alpha1.ReasonBackupFailing,
		"The Bucket %s is not serving (%s). Changes pile up on the database's volume until it is back. See: kubectl describe bucket %[1]s -n %[3]s",
		b.spec.Bucket, serving.Reason, b.d.req.Namespace)
}

// moved reports whether the window may describe another bucket, or backups that are cut off from the present by a gap in the log.
func (b *backups) moved() bool {
	return !strings.HasPrefix(b.taken, b.destination.id(b.d.cluster.archive()))
}

func (b *backups) lastFailed() bool {
	return timeOf(b.window.lastFailure).After(timeOf(b.window.lastSuccess))
}

// overdue reports whether the schedule has let a backup slip.
func (b *backups) overdue() bool { return !b.d.req.Now.Before(b.deadline()) }

// deadline returns when the next base backup has to be complete.
func (b *backups) deadline() time.Time {
	return b.schedule.Deadline(timeOf(b.window.lastSuccess))
}

func (b *backups) logs() string {
	return "kubectl logs -n " + b.d.req.Namespace + " -c plugin-barman-cloud -l " + labelCluster + "=" + b.d.names.cluster() + ",cnpg.io/instanceRole=primary"
}
