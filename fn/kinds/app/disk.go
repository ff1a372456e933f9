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
	claim := volume.Claim{Key: keyDisk, Name: a.diskName(), Field: "spec.disk.size", IfLost: diskLost}
	switch {
	case a.spec.Disk != nil:
		claim.Size = a.spec.Disk.Size
		claim.Idle = a.isCron() || a.spec.Suspended || (a.spec.Replicas != nil && *a.spec.Replicas == 0)
	case r.wait != nil && a.Child(keyDisk).Exists() && (a.deploymentHasDisk() || hasDisk(a.cronJobPod())):
		// The spec has dropped the disk, but the release that is held still has it.
		claim.Idle = true
	default:
		return nil
	}
	return []kind.Child{claim.Child(a.Request)}
}

func (a *app) mountDisk(pod *corev1.PodSpec) {
	if a.spec.Disk == nil {
		return
	}
	pod.Volumes = append(pod.Volumes, corev1.Volume{Name: diskVolume, VolumeSource: corev1.VolumeSource{
		PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: a.diskName()},
	}})
	c := &pod.Containers[0]
	c.VolumeMounts = append(c.VolumeMounts, corev1.VolumeMount{Name: diskVolume, MountPath: string(a.spec.Disk.MountPath)})
}

// markWriter keeps a pod from starting while an earlier one that has the disk is stopping, whether that is a server or a run.
func (a *app) markWriter(pod *corev1.PodTemplateSpec) {
	if a.spec.Disk != nil {
		pod.Labels[v1alpha1.LabelWriter] = a.partName()
	}
}

func (a *app) deploymentHasDisk() bool { return hasDisk(a.deployment.At("spec", "template")) }

func hasDisk(template object.Object) bool {
	for v := range template.Items("spec", "volumes") {
		if v.Text("name") == diskVolume {
			return true
		}
	}
	return false
}
