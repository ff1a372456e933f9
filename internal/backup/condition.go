package backup

import (
	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/internal/archive"
)

// condition returns BackedUp.
func (b *backups) condition() kind.Condition {
	if problem := b.problem(); problem != nil {
		return kind.Condition{Type: v1alpha1.ConditionBackedUp, Reason: problem.Reason, Message: problem.Message, Field: problem.Field}
	}
	return kind.Condition{Type: v1alpha1.ConditionBackedUp, True: true, Reason: v1alpha1.ReasonAvailable, Message: "The last backup is on schedule."}
}

func (b *backups) problem() *kind.Problem {
	switch s := b.status; {
	case b.Backup == nil:
		return kind.Problemf(v1alpha1.ReasonBackupNotConfigured, "No more backups are taken. Those in the bucket stay.")
	case b.wait != nil && (b.wait.Reason == v1alpha1.ReasonWaitingForBinding || b.wait.Reason.IsRefusal()):
		return b.wait
	case b.Volume != nil && !b.claim.Exists() && s != nil && s.LastSuccess != "":
		return kind.Problemf(v1alpha1.ReasonDataLost, "The volume is gone. Its backups are still in the archive %s.", s.Archive)
	case b.moving && s != nil:
		return kind.Problemf(v1alpha1.ReasonBackupPending, "Backups have yet to move to the new bucket or key. If this lasts, see Serving.")
	case s != nil && s.Failure != "":
		return kind.Problemf(v1alpha1.ReasonBackupFailing, "The last backup to the Bucket %s failed, and is tried again. %s See: %s",
			b.Backup.Bucket, archive.Explain(s.Failure), b.Logs(archive.StepBackup))
	case b.stuck != nil:
		return kind.Problemf(v1alpha1.ReasonBackupFailing, "The pod of a backup does not start. %s", b.stuck.Message)
	case b.Suspended:
		return kind.Problemf(v1alpha1.ReasonSuspended, "While the %s is suspended, a backup is taken only on request. Those in the bucket stay.", b.Kind)
	case s == nil || s.LastSuccess == "":
		return kind.Problemf(v1alpha1.ReasonBackupPending, "Nothing can be restored from this archive until its first backup is complete.")
	case s.Values != b.values:
		return kind.Problemf(v1alpha1.ReasonBackupPending, "The generated values have changed since the last backup. Another is being taken.")
	case b.isOverdue(*s):
		return kind.Problemf(v1alpha1.ReasonBackupOverdue, "The last backup, of %s, is older than the schedule %q allows. Another is being taken.",
			s.LastSuccess, b.Backup.Schedule)
	default:
		return nil
	}
}
