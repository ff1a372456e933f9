package backup

import (
	_ "embed"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/internal/archive"
)

var (
	//go:embed restic.sh
	resticScript string
	//go:embed backup.sh
	backupScript string
	//go:embed choose.sh
	chooseScript string
	//go:embed restore.sh
	restoreScript string
)

// Where a snapshot has a volume's files and the generated values. These are a stored format.
const (
	filesPath  = "/data"
	valuesPath = "/values"
)

// source is an archive to read, and the Secrets that lead into it.
type source struct {
	location, keySecret string

	// archive is "" for the newest of the resource's own.
	archive string
	// notAfter is zero for the newest backup.
	notAfter time.Time
}

func (w *Work) restic(name, script, location, keySecret string, env ...corev1.EnvVar) corev1.Container {
	env = append(env, archive.FromSecret("KEY", keySecret, dataKey), archive.Variable("FILES", filesPath), archive.Variable("VALUES", valuesPath))
	return w.Container(name, w.Settings.Images.Restic, resticScript+script, location, env...)
}

// choosePod finds the snapshot to restore, and reads its values. It has no volume.
func (w *Work) choosePod(s source) corev1.PodTemplateSpec {
	if s.archive == "" {
		newest := w.Newest(s.location, archive.Restic, strings.ToLower(w.Kind))
		return w.Pod(archive.StepFind, newest, w.restic("choose", chooseScript, s.location, s.keySecret))
	}
	env := []corev1.EnvVar{archive.Variable(archive.VariableArchive, s.archive)}
	if !s.notAfter.IsZero() {
		env = append(env, archive.Variable("NOT_AFTER", s.notAfter.UTC().Format(time.RFC3339)))
	}
	return w.Pod(archive.StepFind, w.restic("choose", chooseScript, s.location, s.keySecret, env...))
}

// restorePod is one more writer of the volume, and so never runs beside another.
func (w *Work) restorePod(s source, chosen archive.Answer) corev1.PodTemplateSpec {
	env := []corev1.EnvVar{archive.Variable(archive.VariableArchive, chosen.Archive), archive.Variable("SNAPSHOT", chosen.Snapshot)}
	if folder := w.Volume.Folder; folder != nil && folder(resourceOf(chosen.Archive)) != folder(w.Name) {
		env = append(env, archive.Variable("MOVE_FROM", folder(resourceOf(chosen.Archive))), archive.Variable("MOVE_TO", folder(w.Name)))
	}
	pod := w.Pod(archive.StepRestore, w.restic("restore", restoreScript, s.location, s.keySecret, env...))
	pod.Labels[v1alpha1.LabelWriter] = w.Volume.Writer
	w.mountVolume(&pod.Spec, false)
	return pod
}

func (w *Work) backupPod() corev1.PodTemplateSpec {
	store := w.storeName()
	c := w.restic("backup", backupScript, store, store,
		archive.FromSecret(archive.VariableArchive, store, dataArchive), archive.FromSecret("DAYS", store, dataDays),
		archive.FromSecret("PLAIN", store, dataValues), archive.FromSecret("SEALED", store, dataSealed))
	c.VolumeMounts = append(c.VolumeMounts, corev1.VolumeMount{Name: "values", MountPath: valuesPath})
	if w.Volume != nil {
		c.Env = append(c.Env, archive.Variable("HAS_FILES", "true"))
		if w.Volume.Skip != "" {
			c.Env = append(c.Env, archive.Variable("SKIP", w.Volume.Skip))
		}
	}
	pod := w.Pod(archive.StepBackup, c)
	inMemory := corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{Medium: corev1.StorageMediumMemory}}
	pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{Name: "values", VolumeSource: inMemory})
	if w.Volume != nil {
		w.mountVolume(&pod.Spec, true)
		pod.Spec.Affinity = w.besideWriter(pod.Labels)
	}
	return pod
}

func (w *Work) mountVolume(pod *corev1.PodSpec, readOnly bool) {
	// Some drivers refuse a claim that one pod of a node asks for read-only and another does not. So only the mount says it.
	pod.Volumes = append(pod.Volumes, corev1.Volume{Name: "files", VolumeSource: corev1.VolumeSource{
		PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: w.Volume.Name},
	}})
	c := &pod.Containers[0]
	c.VolumeMounts = append(c.VolumeMounts, corev1.VolumeMount{Name: "files", MountPath: filesPath, ReadOnly: readOnly})
}

// besideWriter puts a pod on the node that has the volume. The pod matches its own rule, and the scheduler lets such a pod go
// anywhere when no other matches. So it also runs while there is no writer.
func (w *Work) besideWriter(labels map[string]string) *corev1.Affinity {
	const instance = "app.kubernetes.io/instance"
	return &corev1.Affinity{PodAffinity: &corev1.PodAffinity{RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{{
		TopologyKey: corev1.LabelHostname,
		LabelSelector: &metav1.LabelSelector{
			MatchLabels: map[string]string{instance: labels[instance]},
			MatchExpressions: []metav1.LabelSelectorRequirement{{
				Key: archive.LabelComponent, Operator: metav1.LabelSelectorOpIn, Values: append([]string{string(archive.StepBackup)}, w.Volume.Components...),
			}},
		},
	}}}}
}
