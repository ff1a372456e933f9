package preview

import (
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kschema "k8s.io/apimachinery/pkg/runtime/schema"

	"allotment.dev/allotment/fn/api/v1alpha1"
)

// operands lists, for each kind that an operator acts on, the objects that it makes: by kind, the endings after the name.
var operands = map[kschema.GroupKind]map[string][]string{
	{Group: groupPostgres, Kind: "Cluster"}: {
		"Service":                               {"-rw", "-ro", "-r"},
		"Secret":                                {"-ca", "-server", "-replication", "-pooler"},
		"ServiceAccount":                        {""},
		"Role.rbac.authorization.k8s.io":        {"", "-barman-cloud"},
		"RoleBinding.rbac.authorization.k8s.io": {"", "-barman-cloud"},
		"PodDisruptionBudget.policy":            {"", "-primary"},
		"Lease.coordination.k8s.io":             {""},
		"Pod":                                   {eachInstance},
		kindClaim:                               {eachInstance},
	},
	{Group: groupPostgres, Kind: "Pooler"}: {
		"Service":                               {""},
		"Deployment.apps":                       {""},
		"ServiceAccount":                        {""},
		"Role.rbac.authorization.k8s.io":        {""},
		"RoleBinding.rbac.authorization.k8s.io": {""},
	},
	{Group: "objectbucket.io", Kind: "ObjectBucketClaim"}: {"Secret": {""}, "ConfigMap": {""}},
}

// eachInstance stands for the endings -1, -2 and so on, up to spec.instances.
const eachInstance = "-<n>"

// operandAt returns an outline of the object that an operator makes under a name, or nil.
//
// The simulated controllers make only what is read, and only when their turn comes. So this is what keeps a resource from taking
// such a name, whichever is reconciled first. The resource that the operator works for sees only what has been made.
func (w *World) operandAt(apiVersion string, ref, reader Ref) *unstructured.Unstructured {
	kind := ref.groupKind().String()
	for parentKind, made := range operands {
		for _, ending := range made[kind] {
			serial := int64(0)
			if ending == eachInstance {
				serial, _ = strconv.ParseInt(ref.Name[strings.LastIndex(ref.Name, "-")+1:], 10, 64)
				ending = "-" + strconv.FormatInt(max(serial, 1), 10)
			}
			name, fits := strings.CutSuffix(ref.Name, ending)
			parent := w.objects[Ref{Group: parentKind.Group, Kind: parentKind.Kind, Namespace: ref.Namespace, Name: name}]
			if !fits || parent == nil || isMarkedFor(parent, reader) {
				continue
			}
			if instances, _ := field(parent, "spec", "instances").(int64); serial <= instances {
				o := operand(apiVersion, ref.Kind, ref.Name, nil, map[string]any{})
				o.SetNamespace(ref.Namespace)
				o.SetOwnerReferences([]metav1.OwnerReference{*metav1.NewControllerRef(parent, parent.GroupVersionKind())})
				return o
			}
		}
	}
	return nil
}

// isMarkedFor reports whether an object is a child of a resource, or was retained for it.
func isMarkedFor(o *unstructured.Unstructured, resource Ref) bool {
	return text(o, "metadata", "labels", v1alpha1.LabelKind) == resource.Kind && text(o, "metadata", "labels", v1alpha1.LabelName) == resource.Name
}
