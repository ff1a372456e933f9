package database

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	cnpg "github.com/cloudnative-pg/cloudnative-pg/api/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/object"
)

// backupTarget is the primary, which closes its log segment at the end of a backup. One taken on a standby cannot be restored
// until the primary happens to do so.
const backupTarget = cnpg.BackupTargetPrimary

// retryDelay is the pause between two backups of one cause. It also gives the ObjectStore time to show the first.
const retryDelay = time.Minute

// baseBackup is the latest Backup that was asked for outside the schedule: for a new archive or bucket, on request, before an
// upgrade, or to make up for one that failed or was missed.
type baseBackup struct {
	object.Object

	// cause changes whenever the spec calls for a backup now.
	cause string
	// attempt counts the Backups of that cause, each of which runs only once.
	attempt int
}

func (b baseBackup) id() string      { return b.cause + "-" + strconv.Itoa(b.attempt) }
func (b baseBackup) completed() bool { return b.Text("status", "phase") == cnpg.BackupPhaseCompleted }

func (b baseBackup) running() bool {
	phase := b.Text("status", "phase")
	return phase == cnpg.BackupPhaseStarted || phase == cnpg.BackupPhaseRunning
}

func (b baseBackup) failed() bool {
	phase := b.Text("status", "phase")
	return phase == cnpg.BackupPhaseFailed || phase == cnpg.BackupPhaseWalArchivingFailing
}

// retryAt returns when the next attempt may start. The pause doubles after a failure, up to a quarter of an hour or so.
func (b baseBackup) retryAt() time.Time {
	ended := timeOf(cmp.Or(b.Text("status", "stoppedAt"), b.Text("metadata", "creationTimestamp")))
	if b.failed() {
		return ended.Add(retryDelay << min(b.attempt-1, 4))
	}
	return ended.Add(retryDelay)
}

func (b *backups) observeBaseBackup() baseBackup {
	upgrade := max(b.d.spec.Version-b.d.cluster.major(), 0)
	latest := baseBackup{cause: b.destination.id(b.d.cluster.archive()) + digest(b.spec.Request, upgrade)}
	for _, key := range b.d.req.ChildKeys() {
		if suffix, ok := strings.CutPrefix(key, prefixBaseBackup+latest.cause+"-"); ok {
			if attempt, _ := strconv.Atoi(suffix); attempt > latest.attempt {
				latest.Object, latest.attempt = b.d.req.Child(key).Object, attempt
			}
		}
	}
	return latest
}

// landed reports whether the latest Backup is complete and in the bucket that is in use. The plugin caches the ObjectStore, so a
// backup that starts just after a change can go to the earlier bucket. It then fails to update the window.
func (b *backups) landed() bool {
	return b.base.completed() && b.window.lastSuccess != "" && !timeOf(b.window.lastSuccess).Before(timeOf(b.base.Text("status", "startedAt")))
}

// freshFor is how long a backup is good enough to upgrade on, should something else have kept the upgrade waiting.
const freshFor = time.Hour

// takenBeforeUpgrade reports whether there is a backup to fall back on, taken since the version was raised.
func (b *backups) takenBeforeUpgrade() bool {
	return b.landed() && !b.tooOldForUpgrade() && b.archiving() == nil
}

func (b *backups) tooOldForUpgrade() bool {
	return b.d.spec.Version > b.d.cluster.major() && b.d.req.Now.Sub(timeOf(b.base.Text("status", "stoppedAt"))) > freshFor
}

// baseBackupChildren returns the latest Backup, or the next if one is due. Removing a Backup removes nothing from the bucket.
func (b *backups) baseBackupChildren(archive string, steady bool) []kind.Child {
	latest := b.base
	if b.canBackUp(archive, steady) && b.due() {
		latest.attempt++
	}
	var children []kind.Child
	if latest.attempt > 0 {
		children = append(children, b.baseBackupChild(latest.id()))
	}
	// Removing one that runs would not stop it, and the operator would start the next beside it.
	for _, key := range b.d.req.ChildKeys() {
		id, ok := strings.CutPrefix(key, prefixBaseBackup)
		if ok && id != latest.id() && (baseBackup{Object: b.d.req.Child(key).Object}).running() {
			children = append(children, b.baseBackupChild(id))
		}
	}
	return children
}

func (b *backups) baseBackupChild(id string) kind.Child {
	return kind.Child{Key: prefixBaseBackup + id, Held: kind.Hold{Always: true}, Object: &cnpg.Backup{
		TypeMeta:   cnpgType(cnpg.BackupKind),
		ObjectMeta: metav1.ObjectMeta{Name: b.d.names.baseBackup(id)},
		Spec: cnpg.BackupSpec{
			Cluster:             cnpg.LocalObjectReference{Name: b.d.names.cluster()},
			Target:              backupTarget,
			Method:              cnpg.BackupMethodPlugin,
			PluginConfiguration: &cnpg.BackupPluginConfiguration{Name: barmanPlugin},
		},
	}}
}

// canBackUp reports whether a backup started now would reach the right archive and not be cut short by a restart.
func (b *backups) canBackUp(archive string, steady bool) bool {
	c := b.d.cluster
	return steady && !b.paused() && !c.hibernating() && archive != "" && archive == c.archive() && b.archiving() == nil &&
		b.destination.sameAddress(destinationOf(b.store))
}

func (b *backups) due() bool {
	if !b.base.Exists() {
		// The plugin deletes a Backup when it expires from the bucket, which is no reason to take it again.
		return b.behind() || b.taken != b.base.cause
	}
	return b.needsRetry() && !b.d.req.Now.Before(b.base.retryAt())
}

func (b *backups) behind() bool { return b.window.lastSuccess == "" || b.lastFailed() || b.overdue() }

// needsRetry reports whether the latest Backup has ended, and is not enough.
func (b *backups) needsRetry() bool {
	return b.base.failed() || b.base.completed() && (b.behind() || !b.landed() || b.tooOldForUpgrade())
}
