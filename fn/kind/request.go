package kind

import (
	"maps"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/validation"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/object"
	input "allotment.dev/allotment/input/v1alpha1"
)

// Request is all that a kind may know about one resource.
type Request struct {
	Cluster

	Kind, Name, Namespace string

	// NamespaceUID tells the namespace from one of the same name in another cluster, and from an earlier one in this cluster.
	NamespaceUID string

	// XR is the resource. Decode its spec with XR.At("spec").Into(&spec).
	XR object.Object

	// Settings are the merged and checked settings, and SettingsTree is the same as plain values, for CEL. Both are shared
	// between calls and must not be changed.
	Settings     *input.Settings
	SettingsTree map[string]any

	Now time.Time

	// GoOnWithout is nil on a cluster. A preview answers whether it has given up on something that only a real controller can tell,
	// so that the children which wait for it are to be built all the same.
	GoOnWithout func(missing string) bool

	// Tentative reports whether the result will create nothing, because the settings are invalid or something that has been asked for
	// is not fetched yet. A kind needs it only to put off asking for a kind whose CRD may be absent.
	Tentative func() bool

	// RelatedClaims is HostClaims for the label whose key is v1alpha1.LabelHost followed by the relation. Such labels tie a wildcard
	// to the hosts below it.
	RelatedClaims func(apiVersion, kind, relation, hash string) []object.Object

	// Schema returns a kind's OpenAPI v3 schema, which is absent if the API server has none. Asking is requiring, as with Cluster.
	// But Crossplane keeps no schema from one reconcile to the next: each reconcile that asks costs a second call, and Crossplane
	// parses the whole API group for it. So do not ask while AtRest.
	Schema func(apiVersion, kind string) object.Object

	// Connection returns the connection details of the child under a key: the values of the Secret that it names in
	// spec.writeConnectionSecretToRef.
	Connection func(key string) map[string]string
}

// Cluster is what a kind can see of the cluster.
//
// Asking is requiring. When Build asks for something that Crossplane has not fetched yet, it reads as absent; the engine then
// throws the result away, has it fetched, and builds again. So no kind can take "not fetched" for "not there". What was asked
// for is watched. Ask for everything before returning early: each step of "read this to learn what to read next" is one more
// call, and there is room for three. Never ask for a kind whose CRD may be absent unless the spec or the settings call for it.
type Cluster interface {
	// Get returns an object in the resource's namespace.
	Get(ref Ref) object.Object

	// List returns the objects in the resource's namespace that have all the labels, ordered by name.
	List(apiVersion, kind string, labels map[string]string) []object.Object

	// HostClaims returns the routes, in any namespace, whose label v1alpha1.LabelHost has the value. Nothing of another
	// namespace's route may reach a child or a message.
	HostClaims(apiVersion, kind, hostHash string) []object.Object

	// Child returns the child that the resource has under a key.
	Child(key string) Existing

	// ChildKeys returns the keys of the children that the resource has, in order.
	ChildKeys() []string

	// ChildOrRetained is Child, or else the object that an earlier resource of this kind and name left under Retain, which is
	// about to be adopted. Use it for whatever holds data.
	ChildOrRetained(key string, ref Ref) Existing

	// Credential returns the generated value that is stored under a key of the Secret named CredentialsName, and has the
	// engine generate it if there is none. It is "" until the Secret is seen to hold it, and during a rotation it is the old
	// value until the Secret holds the new one, so no child can get ahead of the Secret. Values are 64 hexadecimal digits.
	//
	// Should the Secret be edited or deleted, the value is recovered from one of the copies.
	Credential(key string, copies ...Copy) string

	// CredentialsVersion returns the spec.credentialsVersion that the stored values were generated for. On a pod template it
	// rolls the pods once a rotation has reached the Secret.
	CredentialsVersion() int64
}

// Ref names an object in the resource's namespace.
type Ref struct{ APIVersion, Kind, Name string }

// RefOf returns the Ref of an object.
func RefOf(o object.Object) Ref { return Ref{o.APIVersion(), o.Kind(), o.Name()} }

// Secret returns the Ref of a Secret.
func Secret(name string) Ref { return Ref{"v1", "Secret", name} }

// Service returns the Ref of a Service.
func Service(name string) Ref { return Ref{"v1", "Service", name} }

// Copy says which key of which child Secret also holds a generated value.
type Copy struct{ ChildKey, DataKey string }

// InBinding is the Copy under a key of the resource's own binding.
func InBinding(dataKey string) Copy { return Copy{BindingKey(""), dataKey} }

// AddedPrefix starts the keys of the children that a blueprint adds to a built-in kind.
const AddedPrefix = "added."

// DataRecordKey is the child key of the ConfigMap that stands in for status.holdsData. No resource of a blueprint can have it.
const DataRecordKey = "allotment.holds-data"

// CredentialsKey is the child key of the Secret of generated values.
const CredentialsKey = "credentials"

// IsBookkeeping reports whether a key of the Secret of generated values is the engine's own, and no generated value.
func IsBookkeeping(key string) bool { return key == DataChecksums || key == DataRetired }

// The engine's keys in that Secret.
const (
	// DataChecksums tells its values from ones written by hand, and a true copy from a false one.
	DataChecksums = "allotment.checksums"
	// DataRetired has the checksums of the values that rotations have replaced, newest first.
	DataRetired = "allotment.retired"
)

// BindingKey returns the child key of the resource's binding, or with a user, of that user's.
func BindingKey(user string) string {
	if user == "" {
		return "binding"
	}
	return "binding-" + user
}

// Existing is a child as it is in the cluster. Its Exists is false when there is none. Never return it as a Child's Object.
type Existing struct{ object.Object }

// AtRest reports whether the last reconcile saw this generation of the resource, and left it serving or refused.
func (r *Request) AtRest() bool {
	synced, serving := r.XR.Condition("Synced"), r.XR.Condition(v1alpha1.ConditionServing)
	return synced.True() && IsCurrent(r.XR) && (serving.True() || v1alpha1.Reason(serving.Reason).IsRefusal())
}

// IsCurrent reports whether the status of a resource that Allotment composes is about its spec as it stands.
func IsCurrent(xr object.Object) bool {
	return xr.Int("status", "observedGeneration") == xr.Generation() ||
		xr.Condition(v1alpha1.ConditionObserved).Reason == string(v1alpha1.ObservedReason(xr.Generation()))
}

// WaitsFor reports whether whatever needs a child has to wait, given why the child does not work. On a cluster any cause means that. A
// preview may give up on a child that has not failed.
func (r *Request) WaitsFor(child Ref, pending *Problem) bool {
	if pending == nil || r.GoOnWithout == nil || pending.Reason.IsRefusal() || pending.Reason == v1alpha1.ReasonChildFailed {
		return pending != nil
	}
	return !r.GoOnWithout("whether " + child.Kind + " " + child.Name + " gets ready")
}

// CredentialsName returns the name of the Secret that holds the resource's generated values.
func (r *Request) CredentialsName() string {
	return r.Name + "." + strings.ToLower(r.Kind) + "-credentials"
}

// BindingName returns the name of a resource's binding Secret, or with a user, of that user's.
func BindingName(kind, name, user string) string {
	if user != "" {
		name += "." + strings.ReplaceAll(user, "_", "-")
	}
	return name + "-" + strings.ToLower(kind)
}

// Selector returns a new map of the two labels that name the resource. The engine puts them on every child, but not on pods.
func (r *Request) Selector() map[string]string {
	return map[string]string{v1alpha1.LabelKind: r.Kind, v1alpha1.LabelName: r.Name}
}

// Labels returns a new map of Selector and the usual app.kubernetes.io labels.
func (r *Request) Labels() map[string]string {
	labels, component := r.Selector(), strings.ToLower(r.Kind)
	labels["app.kubernetes.io/name"] = r.Name
	labels["app.kubernetes.io/component"] = component
	labels["app.kubernetes.io/managed-by"] = "allotment"
	// Argo CD can track by this label, and would prune a child whose value is an Application's name. Hence not the bare name.
	if instance := r.Name + "." + component; len(instance) <= validation.DNS1123LabelMaxLength {
		labels["app.kubernetes.io/instance"] = instance
	}
	return labels
}

// ServiceHost returns the DNS name of a Service in the resource's namespace.
func (r *Request) ServiceHost(service string) string {
	return service + "." + r.Namespace + ".svc." + r.Settings.ClusterDomain
}

// Plan returns this kind's plan of a name, with the general placement merged into its own. The error is a *Problem.
func (r *Request) Plan(name string) (input.Plan, error) {
	plans := r.Settings.Plans[r.Kind]
	plan, ok := plans[name]
	if !ok {
		return plan, FieldProblemf(v1alpha1.ReasonInvalidSpec, "spec.plan", "there is no plan %q. Use one of: %s.",
			name, strings.Join(slices.Sorted(maps.Keys(plans)), ", "))
	}
	if err := plan.Validate(); err != nil {
		return plan, Problemf(v1alpha1.ReasonInvalidSettings, "plans.%s.%s: %s. The platform team must correct this.", r.Kind, name, err)
	}
	general := r.Settings.Placement
	if len(general.NodeSelector) > 0 {
		selector := maps.Clone(general.NodeSelector)
		maps.Copy(selector, plan.Placement.NodeSelector)
		plan.Placement.NodeSelector = selector
	}
	plan.Placement.Tolerations = slices.Concat(general.Tolerations, plan.Placement.Tolerations)
	return plan, nil
}
