package importer

import (
	"cmp"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// volume returns the pod's volume of a name, or an empty one.
func (w *workload) volume(name string) (corev1.Volume, field) {
	i := slices.IndexFunc(w.pod.Volumes, func(v corev1.Volume) bool { return v.Name == name })
	if i < 0 {
		return corev1.Volume{}, w.podField.key("volumes")
	}
	return w.pod.Volumes[i], w.podField.key("volumes").item(i)
}

// mount is a volume at a path of one container.
type mount struct {
	corev1.VolumeMount
	field

	in container
}

// mountVolumes gives the App the mounts of all its containers, since an App's sidecars have the same files as its program.
func (w *workload) mountVolumes() {
	var mounts []mount
	for _, c := range w.containers() {
		for i, m := range c.VolumeMounts {
			m.MountPath = path.Join("/", m.MountPath)
			next := mount{m, c.key("volumeMounts").item(i), c}
			w.rest(w.app, "the mount at "+m.MountPath+" of "+c.phrase, next.field, mountFields)
			v, _ := w.volume(m.Name)
			switch j := slices.IndexFunc(mounts, func(other mount) bool { return other.MountPath == m.MountPath }); {
			case v.PersistentVolumeClaim != nil && c.Container != w.main.Container:
				w.todof(w.app, next.at, "The volume %s is not mounted in %s: a sidecar does not get the App's disk.", m.Name, c.phrase)
			case j < 0:
				mounts = append(mounts, next)
			case mounts[j].Name != m.Name || mounts[j].SubPath != m.SubPath:
				w.todof(w.app, next.at, "At %s, %s gets the volume %s in place of %s: an App's containers have the same files. Move one of the two.",
					m.MountPath, c.phrase, mounts[j].Name, m.Name)
			}
		}
	}
	var onDisk []mount
	for i, m := range mounts {
		w.reportSharing(m)
		switch v, at := w.volume(m.Name); {
		case v.Secret != nil:
			w.reportClusterSecret(v.Secret.SecretName, m.at)
			w.addFiles(m, files{Secret: w.read(kindSecret, v.Secret.SecretName)}, v.Secret.Items, at.key("secret"))
		case v.ConfigMap != nil:
			w.addFiles(m, files{ConfigMap: w.read(kindConfigMap, v.ConfigMap.Name)}, v.ConfigMap.Items, at.key("configMap"))
		case v.PersistentVolumeClaim != nil && (onDisk == nil || onDisk[0].Name == m.Name):
			onDisk = append(onDisk, m)
		case v.Name != "" && (v.EmptyDir != nil || v.VolumeSource == corev1.VolumeSource{}):
			w.addScratch(m, mounts[:i], at)
		default:
			w.todof(w.app, m.at, "The volume %s at %s of %s is not imported: an App mounts Secrets, ConfigMaps, empty folders and one disk.",
				m.Name, m.MountPath, m.in.phrase)
		}
	}
	w.addDisk(onDisk)
}

// reportSharing names the containers that gain a mount, which may hide their own files or show them a Secret.
func (w *workload) reportSharing(m mount) {
	if v, _ := w.volume(m.Name); v.Secret == nil && v.ConfigMap == nil && v.EmptyDir == nil {
		return
	}
	var gaining []string
	for _, c := range w.containers() {
		if !slices.ContainsFunc(c.VolumeMounts, func(own corev1.VolumeMount) bool { return path.Join("/", own.MountPath) == m.MountPath }) {
			gaining = append(gaining, c.Name)
		}
	}
	if len(gaining) > 0 {
		w.todof(w.app, m.at, "An App's containers have the same files, so the volume %s is now also at %s in: %s. Check that it may be, and hides nothing there.",
			m.Name, m.MountPath, strings.Join(gaining, ", "))
	}
}

// addFiles mounts a Secret or ConfigMap. Where items pick some of its keys, each becomes a file of its own.
func (w *workload) addFiles(m mount, source files, items []corev1.KeyToPath, volume field) {
	of := "the volume " + m.Name + " of " + w.deployment.name
	w.rest(w.app, of, volume, fileFields)
	add := func(mountPath, key string) {
		source.MountPath, source.Key = mountPath, key
		w.app.spec.Files = append(w.app.spec.Files, source)
	}
	if len(items) == 0 {
		add(m.MountPath, m.SubPath)
		return
	}
	before := len(w.app.spec.Files)
	for i, item := range items {
		w.rest(w.app, of, volume.key("items").item(i), fileFields)
		if below, ok := strings.CutPrefix(path.Join("/", item.Path)+"/", strings.TrimSuffix(path.Join("/", m.SubPath), "/")+"/"); ok {
			add(path.Join(m.MountPath, below), item.Key)
		}
	}
	if len(w.app.spec.Files) == before {
		w.todof(w.app, m.at, "Nothing is mounted at %s: no item of %s is at the subPath %s.", m.MountPath, of, m.SubPath)
	} else if m.SubPath == "" {
		w.todof(w.app, m.at, "Each item of %s is mounted as a file, so the image's own files in %s are no longer hidden. Check that they do no harm.", of, m.MountPath)
	}
}

func (w *workload) addScratch(m mount, earlier []mount, volume field) {
	w.app.spec.Scratch = append(w.app.spec.Scratch, m.MountPath)
	w.rest(w.app, "the volume "+m.Name+" of "+w.deployment.name, volume.key("emptyDir"), scratchFields)
	for _, other := range earlier {
		if other.Name == m.Name && (other.SubPath == m.SubPath || other.SubPath == "" || m.SubPath == "") {
			w.todof(w.app, m.at, "%s and %s were one volume, and are now two scratch folders. If files pass between them, use one path for both.",
				other.MountPath, m.MountPath)
		}
	}
}

// addDisk gives the App a disk in place of the claim that some mounts share.
func (w *workload) addDisk(mounts []mount) {
	if len(mounts) == 0 {
		return
	}
	v, _ := w.volume(mounts[0].Name)
	name := v.PersistentVolumeClaim.ClaimName
	d := &disk{Size: composeDiskSize}
	size := "The claim's size is not known, so check disk.size."
	for _, claim := range w.claims {
		if asked := claim.v.Spec.Resources.Requests.Storage(); claim.name == name && !asked.IsZero() {
			w.used[claim.at], d.Size = true, asked.String()
			size = "It has the platform's storage class, and one pod at a time can use it."
		}
	}
	for _, m := range mounts {
		if m.ReadOnly || v.PersistentVolumeClaim.ReadOnly {
			w.todof(w.app, m.at, "%s was only read, and an App may write to its disk. If something else fills the claim %s, use a Bucket for both.", m.MountPath, name)
		}
		switch {
		case m.SubPath != "":
			d.Mounts = append(d.Mounts, diskMount{path.Clean(m.SubPath), m.MountPath})
		case d.MountPath == "":
			d.MountPath = m.MountPath
		default:
			w.todof(w.app, m.at, "The whole disk is mounted once, at %s, and not at %s.", d.MountPath, m.MountPath)
		}
	}
	d.MountPath = cmp.Or(d.MountPath, severalVolumes)
	w.app.spec.Disk = d
	w.todof(w.app, mounts[0].at, "The disk of %s stands for the claim %s, and starts empty. Stop the writes, copy the files with kubectl cp, "+
		"and only then let it take requests. %s", w.app.name, name, size)
}
