package volume

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
)

// Claim describes a PersistentVolumeClaim that holds a resource's data.
//
// Never make a pod wait for it: most storage classes only make the volume once a pod has been scheduled.
type Claim struct {
	// Key and Name identify the child.
	Key, Name string

	// Size is what the spec's Field, such as "spec.storage", asks for. It may be empty.
	Field string
	Size  v1alpha1.Size

	// IfLost is the child's IfLost.
	IfLost string

	// Idle says that no pod mounts the volume now, so that it is no fault if it waits for one.
	Idle bool
}

// Ref returns the Ref of a PersistentVolumeClaim.
func Ref(name string) kind.Ref {
	return kind.Ref{APIVersion: "v1", Kind: "PersistentVolumeClaim", Name: name}
}

// Child returns the claim. Whatever the spec and the settings say, it is one that the API server takes over the existing one.
func (c Claim) Child(req *kind.Request) kind.Child {
	existing := req.ChildOrRetained(c.Key, Ref(c.Name))
	claim := &corev1.PersistentVolumeClaim{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "PersistentVolumeClaim"},
		ObjectMeta: metav1.ObjectMeta{Name: c.Name},
		Spec:       corev1.PersistentVolumeClaimSpec{AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}},
	}

	class := req.Settings.StorageClass
	if existing.Exists() {
		class = existing.Text("spec", "storageClassName")
	}
	if class != "" {
		claim.Spec.StorageClassName = &class
	}

	size, pending := c.resize(req, existing, claim)
	claim.Spec.Resources.Requests = corev1.ResourceList{corev1.ResourceStorage: size}
	return kind.Child{Key: c.Key, Object: claim, Pending: pending, Holds: kind.HoldsData, IfLost: c.IfLost}
}

// resize returns the size to request now, and why the volume is not yet as the spec asks.
func (c Claim) resize(req *kind.Request, existing kind.Existing, claim *corev1.PersistentVolumeClaim) (resource.Quantity, *kind.Problem) {
	request := existing.Text("spec", "resources", "requests", "storage")
	size, problem := Size(c.Field, c.Size, request)
	if !existing.Exists() {
		return size, problem
	}
	requested, _ := Size(c.Field, "", request)

	// A claim's request cannot change until it is bound.
	switch existing.Text("status", "phase") {
	case string(corev1.ClaimBound):
	case string(corev1.ClaimLost):
		return requested, kind.Problemf(v1alpha1.ReasonDataLost, "The volume behind PersistentVolumeClaim %s is gone. %s", c.Name, c.IfLost)
	default:
		if problem == nil && !c.Idle {
			problem = kind.Problemf(v1alpha1.ReasonProvisioning, "Waiting for a volume for PersistentVolumeClaim %s.", c.Name)
		}
		return requested, problem
	}

	// A growth that the driver failed leaves the request above the volume's size, and Kubernetes does not let it back down.
	if capacity := existing.Text("status", "capacity", "storage"); problem != nil && capacity != "" {
		if wanted, shrinks := Size(c.Field, c.Size, capacity); shrinks == nil {
			return requested, c.growing(existing, wanted)
		}
	}
	if problem != nil || c.Size == "" {
		return size, problem
	}
	if size.Cmp(requested) > 0 {
		if why := refusal(req.XR, existing, c.Size); why != "" {
			claim.Annotations = map[string]string{annotationRefused: string(c.Size) + ": " + why}
			return requested, kind.FieldProblemf(v1alpha1.ReasonGrowthFailed, c.Field,
				"the volume stays at %s, since the cluster refused %s: %s. Remove the field to keep the volume as it is. "+
					"To try again, run: kubectl annotate pvc %s -n %s %s-",
				request, c.Size, why, c.Name, req.Namespace, annotationRefused)
		}
	}
	return size, c.growing(existing, size)
}
