package app

import (
	corev1 "k8s.io/api/core/v1"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/kinds/volume"
	"allotment.dev/allotment/fn/object"
)

// diskLost follows the engine's own words on starting afresh.
const diskLost = "To bring the files back, first make a claim of that name from a snapshot, with the labels " +
	"allotment.dev/kind=App, allotment.dev/name=<the App's name> and allotment.dev/retain=true."

func (a *app) disk(r *release) []kind.Child {
	main := r.processes[0]
	claim := volume.Claim{Key: keyDisk, Name: a.diskName(), Field: "spec.disk.size", IfLost: diskLost}
	switch {
	case a.spec.Disk != nil:
		claim.Size = a.spec.Disk.Size
		claim.Idle = a.diskIsIdle(main.process)
	case !a.Child(keyDisk).Exists():
		return nil
	case main.wait != nil && (main.deploymentHasDisk() || hasDisk(main.cronJobPod())), !main.out && a.spec.DeletionPolicy == v1alpha1.DeletionDelete:
		// The spec has dropped the disk, but the release before still has it.
		claim.Idle = true
	default:
		return nil
	}
	return []kind.Child{claim.Child(a.Request)}
}

// diskIsIdle reports whether the spec asks for no pod that has the disk right now.
func (a *app) diskIsIdle(main *process) bool {
	return main.isCron() || a.spec.Suspended || (a.spec.Replicas != nil && *a.spec.Replicas == 0)
}

func (p *process) mountDisk(pod *corev1.PodSpec) {
	if p.disk == nil {
		return
	}
	pod.Volumes = append(pod.Volumes, corev1.Volume{Name: diskVolume, VolumeSource: corev1.VolumeSource{
		PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: p.app.diskName()},
	}})
	c := &pod.Containers[0]
	c.VolumeMounts = append(c.VolumeMounts, corev1.VolumeMount{Name: diskVolume, MountPath: string(p.disk.MountPath)})
	if p.disk.Mounts != nil {
		for _, mount := range *p.disk.Mounts {
			c.VolumeMounts = append(c.VolumeMounts, corev1.VolumeMount{Name: diskVolume, MountPath: string(mount.MountPath), SubPath: mount.Folder})
		}
	}
}

// markWriter keeps a pod from starting while an earlier one that has the disk is stopping, whether that is a server or a run.
func (p *process) markWriter(pod *corev1.PodTemplateSpec) {
	if p.disk != nil {
		pod.Labels[v1alpha1.LabelWriter] = p.partName()
	}
}

func (p *process) deploymentHasDisk() bool { return hasDisk(p.deployment.At("spec", "template")) }

func hasDisk(template object.Object) bool {
	for v := range template.Items("spec", "volumes") {
		if v.Text("name") == diskVolume {
			return true
		}
	}
	return false
}
