package app

import (
	"cmp"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/internal/archive"
	"allotment.dev/allotment/internal/backup"
)

// prepareBackups describes the App's disk and generated values for backups, and for a restore that has to come before its pods.
func (a *app) prepareBackups(main *process) *backup.Work {
	s := backup.Subject{
		Runner: archive.Runner{Request: a.Request, Plan: main.plan, User: a.spec.RunAsUser, Group: *cmp.Or(a.spec.RunAsGroup, &a.spec.RunAsUser)},
		Field:  "spec", Backup: a.spec.Backup, HasValues: true, Suspended: a.spec.Suspended,
	}
	for v := range declared(&a.spec) {
		s.Generates = s.Generates || v.Generate
	}
	if disk := a.spec.Disk; disk != nil {
		s.Field, s.Backup, s.Restore = "spec.disk", disk.Backup, disk.Restore
		s.Volume = &backup.Volume{
			Key: keyDisk, Name: a.diskName(), Writer: main.partName(), Components: []string{componentServer, componentCron},
			Idle: a.diskIsIdle(main), Stopped: main.hasLeftDisk(),
		}
	}
	return backup.Prepare(s)
}

// hasLeftDisk reports whether no pod of the process has the disk, and none will be started with it.
func (p *process) hasLeftDisk() bool {
	if p.deploymentHasDisk() && (p.observedCount() > 0 || p.deployment.Int("status", "replicas") > 0) {
		return false
	}
	for range p.cronJob.Items("status", "active") {
		return !hasDisk(p.cronJobPod())
	}
	return !hasDisk(p.cronJobPod()) || p.cronJob.Bool("spec", "suspend")
}

// isStopped reports whether the process is to start no pod, given whether its pods have the disk.
func (p *process) isStopped(hasDisk bool) bool {
	return p.app.spec.Suspended || hasDisk && p.app.backups.Filling()
}

func backupInputs(spec *v1alpha1.AppSpec) []kind.Input {
	if spec.Disk == nil {
		return backup.Inputs("spec", spec.Backup, nil)
	}
	return backup.Inputs("spec.disk", spec.Disk.Backup, &cmp.Or(spec.Disk.Restore, &v1alpha1.DiskRestore{}).FileRestore)
}
