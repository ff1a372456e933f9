package database

import (
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"allotment.dev/allotment/fn/kinds/workload"
	"allotment.dev/allotment/fn/object"
	"allotment.dev/allotment/internal/archive"
	"allotment.dev/allotment/internal/dump/pgscript"
)

// annotationAttempt, on the Job of an import, changes with whatever could turn a failure into a success.
const annotationAttempt = "allotment.dev/attempt"

// importUser owns the files of CloudNativePG's images.
const importUser = 26

// importJob logs in as the owner. CloudNativePG's own import would restore as a superuser, from a server that the tenant chooses.
// The Job has no deadline, since a copy takes as long as its size demands.
func (d *database) importJob(image string, url object.Object) *batchv1.Job {
	// The programs hold one row at a time, which can be as large as the server can hold.
	size := archive.LimitCPU(d.plan, sidecarSize())
	if d.plan.Memory.Cmp(size.Limits[corev1.ResourceMemory]) > 0 {
		size.Limits[corev1.ResourceMemory] = d.plan.Memory
	}
	pod := corev1.PodSpec{
		RestartPolicy: corev1.RestartPolicyNever,
		// There is nothing to tidy up: the server rolls back when the connection ends.
		TerminationGracePeriodSeconds: new(int64(1)),
		NodeSelector:                  d.plan.Placement.NodeSelector,
		Tolerations:                   d.plan.Placement.Tolerations,
		Containers: []corev1.Container{{
			Name: "import", Image: image, Resources: size,
			Command: []string{"bash", "-c", workload.Literal(pgscript.Import()), "import"},
			Env: []corev1.EnvVar{
				archive.FromSecret(pgscript.SourceURL, d.spec.Import.Secret, d.spec.Import.Key),
				{Name: pgscript.TargetHost, Value: d.req.ServiceHost(d.names.primary())},
				{Name: pgscript.TargetDatabase, Value: d.home.database},
				{Name: pgscript.TargetUser, Value: d.home.owner},
				archive.FromSecret(pgscript.TargetPassword, d.req.CredentialsName(), corev1.BasicAuthPasswordKey),
				{Name: pgscript.ReportFile, Value: corev1.TerminationMessagePathDefault},
			},
			VolumeMounts:    []corev1.VolumeMount{{Name: "tmp", MountPath: "/tmp"}},
			SecurityContext: &corev1.SecurityContext{ReadOnlyRootFilesystem: new(true)},
		}},
		// The parts of the URL are written there, and so stay off the node's disk.
		Volumes: []corev1.Volume{{Name: "tmp", VolumeSource: corev1.VolumeSource{
			EmptyDir: &corev1.EmptyDirVolumeSource{Medium: corev1.StorageMediumMemory, SizeLimit: new(resource.MustParse("256Mi"))},
		}}},
	}
	workload.RunAs(&pod, importUser)

	labels := d.req.Labels()
	labels["app.kubernetes.io/component"] = pgscript.Component
	// A digest of the Secret's value could be used to guess the password.
	attempt := digest(pod, url.UID(), url.Text("metadata", "resourceVersion"),
		d.spec.Extensions, d.spec.Parameters, d.spec.Storage, d.spec.Plan, d.spec.CredentialsVersion, d.spec.Users)
	return &batchv1.Job{
		TypeMeta:   metav1.TypeMeta{APIVersion: "batch/v1", Kind: "Job"},
		ObjectMeta: metav1.ObjectMeta{Name: d.names.importJob(), Annotations: map[string]string{annotationAttempt: attempt}},
		Spec: batchv1.JobSpec{
			BackoffLimit: new(int32(0)),
			Template:     corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: pod},
		},
	}
}
