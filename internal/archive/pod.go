package archive

import (
	"cmp"
	_ "embed"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/kinds/workload"
	"allotment.dev/allotment/fn/object"
	input "allotment.dev/allotment/input/v1alpha1"
)

// Prelude starts every script.
//
//go:embed prelude.sh
var Prelude string

// Step is what a pod does. It is the pod's label LabelComponent.
type Step string

// Steps.
const (
	StepFind    Step = "find"
	StepRestore Step = "restore"
	StepBackup  Step = "backup"
)

// Labels of the pods.
const (
	LabelComponent = "app.kubernetes.io/component"
	// labelOf names the resource. The usual two labels would put the pod behind a Bucket's Service.
	labelOf = v1alpha1.Group + "/archive-of"
)

const (
	nobody   = 65534
	workPath = "/tmp"
)

// Runner makes the pods that reach a bucket for one resource.
type Runner struct {
	*kind.Request

	// Plan is the resource's. The pods take its placement and its CPU limit.
	Plan input.Plan

	// User and Group are those of the pods that write the resource's volume. Without a User, the pods run as nobody.
	User, Group int64
}

// Stem starts the name of every object of the resource's backups.
func (r Runner) Stem() string { return r.Name + "." + strings.ToLower(r.Kind) }

// Pods returns the resource's pods of every step.
func (r Runner) Pods() []object.Object {
	return r.List("v1", "Pod", map[string]string{labelOf: r.Stem()})
}

// Logs returns the command that shows the log of a step.
func (r Runner) Logs(step Step) string {
	return "kubectl logs -n " + r.Namespace + " --all-containers --ignore-errors -l " + labelOf + "=" + r.Stem() + "," + LabelComponent + "=" + string(step)
}

// Container runs a script that reaches the bucket which a Secret describes. Text from a spec reaches it only in variables.
func (r Runner) Container(name, image, script, location string, env ...corev1.EnvVar) corev1.Container {
	// restic's index of a terabyte in a million files takes some hundreds of megabytes.
	size := corev1.ResourceRequirements{
		Requests: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("10m"), corev1.ResourceMemory: resource.MustParse("64Mi")},
		Limits:   corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("1Gi")},
	}
	return corev1.Container{
		Name: name, Image: image, Command: []string{"sh", "-c", workload.Literal(Prelude + script), name}, Resources: LimitCPU(r.Plan, size),
		Env: append([]corev1.EnvVar{
			FromSecret("BUCKET", location, KeyBucket), FromSecret("AWS_ACCESS_KEY_ID", location, KeyID),
			FromSecret("AWS_SECRET_ACCESS_KEY", location, KeySecret), optional(FromSecret("ENDPOINT", location, KeyEndpoint)),
			optional(FromSecret("REGION", location, KeyRegion)), optional(FromSecret("AUTHORITY", location, KeyAuthority)),
			Variable("WORK", workPath), Variable("MESSAGE_FILE", corev1.TerminationMessagePathDefault), Variable("GOMEMLIMIT", "768MiB"),
		}, env...),
		VolumeMounts:    []corev1.VolumeMount{{Name: "work", MountPath: workPath}},
		SecurityContext: &corev1.SecurityContext{ReadOnlyRootFilesystem: new(true)},
	}
}

// LimitCPU gives a helper container the plan's CPU limit, if it has one: a quota on CPU limits refuses a container without.
func LimitCPU(plan input.Plan, size corev1.ResourceRequirements) corev1.ResourceRequirements {
	if limit := plan.CPULimit; limit != nil {
		size.Limits[corev1.ResourceCPU] = *limit
		if size.Requests.Cpu().Cmp(*limit) > 0 {
			size.Requests[corev1.ResourceCPU] = *limit
		}
	}
	return size
}

// Pod runs containers one after the other. The last one gives the answer.
func (r Runner) Pod(step Step, containers ...corev1.Container) corev1.PodTemplateSpec {
	labels := r.Labels()
	delete(labels, v1alpha1.LabelKind)
	delete(labels, v1alpha1.LabelName)
	labels[labelOf], labels[LabelComponent] = r.Stem(), string(step)

	last := len(containers) - 1
	spec := corev1.PodSpec{
		InitContainers: containers[:last], Containers: containers[last:], RestartPolicy: corev1.RestartPolicyNever,
		Volumes:      []corev1.Volume{{Name: "work", VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}}},
		NodeSelector: r.Plan.Placement.NodeSelector, Tolerations: r.Plan.Placement.Tolerations,
	}
	workload.RunAs(&spec, cmp.Or(r.User, nobody))
	if r.User != 0 {
		spec.SecurityContext.RunAsGroup, spec.SecurityContext.FSGroup = &r.Group, &r.Group
	}
	return corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: spec}
}

// Variable returns a variable that reaches a script as it is.
func Variable(name, value string) corev1.EnvVar {
	return corev1.EnvVar{Name: name, Value: workload.Literal(value)}
}

// FromSecret returns a variable that is read from a Secret whenever the container starts.
func FromSecret(name, secret, key string) corev1.EnvVar {
	return corev1.EnvVar{Name: name, ValueFrom: &corev1.EnvVarSource{SecretKeyRef: &corev1.SecretKeySelector{
		LocalObjectReference: corev1.LocalObjectReference{Name: secret}, Key: key,
	}}}
}

func optional(v corev1.EnvVar) corev1.EnvVar {
	v.ValueFrom.SecretKeyRef.Optional = new(true)
	return v
}
