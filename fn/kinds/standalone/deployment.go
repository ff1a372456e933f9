package standalone

import (
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/kinds/workload"
)

func (s Server) deployment(req *kind.Request) kind.Child {
	// The server reads its credentials only when it starts.
	rotation := map[string]string{v1alpha1.AnnotationCredentialsVersion: strconv.FormatInt(req.CredentialsVersion(), 10)}
	return kind.Child{
		Key: KeyDeployment,
		Object: &appsv1.Deployment{
			TypeMeta:   metav1.TypeMeta{APIVersion: "apps/v1", Kind: "Deployment"},
			ObjectMeta: metav1.ObjectMeta{Name: s.Name, Annotations: s.Annotations},
			Spec: appsv1.DeploymentSpec{
				Replicas:             new(int32(1)),
				RevisionHistoryLimit: new(int32(1)),
				// Two servers at once would write to one volume, or each hold some of the keys.
				Strategy: appsv1.DeploymentStrategy{Type: appsv1.RecreateDeploymentStrategyType},
				Selector: &metav1.LabelSelector{MatchLabels: req.Selector()},
				Template: corev1.PodTemplateSpec{
					ObjectMeta: metav1.ObjectMeta{Labels: req.Labels(), Annotations: rotation},
					Spec:       s.pod(),
				},
			},
		},
		Pending: workload.Rollout(req, req.Child(KeyDeployment).Object, workload.Advice{}),
		Held:    kind.Hold{For: s.Wait},
	}
}

func (s Server) pod() corev1.PodSpec {
	listening := corev1.ProbeHandler{TCPSocket: &corev1.TCPSocketAction{Port: intstr.FromInt32(s.Port)}}
	started := listening
	if s.Started != nil {
		started = *s.Started
	}

	c := s.Container
	c.Ports = []corev1.ContainerPort{{Name: c.Name, ContainerPort: s.Port, Protocol: corev1.ProtocolTCP}}
	// Half an hour, for a large data set to load. There is no liveness probe: a busy server is better than a restarted one.
	c.StartupProbe = &corev1.Probe{ProbeHandler: started, PeriodSeconds: 2, TimeoutSeconds: 5, FailureThreshold: 900}
	c.ReadinessProbe = &corev1.Probe{ProbeHandler: listening, PeriodSeconds: 10, TimeoutSeconds: 5}
	c.SecurityContext = &corev1.SecurityContext{ReadOnlyRootFilesystem: new(true)}

	var pod corev1.PodSpec
	if s.Volume != nil {
		c.VolumeMounts = []corev1.VolumeMount{{Name: "data", MountPath: DataPath}}
		pod.Volumes = []corev1.Volume{{Name: "data", VolumeSource: corev1.VolumeSource{
			PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: s.Volume.Name},
		}}}
	}
	if s.Hostname != "" {
		pod.Hostname, pod.Subdomain = s.Hostname, s.Name
	}
	pod.Containers = []corev1.Container{c}
	workload.Place(&pod, s.Plan)
	pod.Containers = append(pod.Containers, s.Helpers...)
	workload.RunAs(&pod, s.User)
	return pod
}
