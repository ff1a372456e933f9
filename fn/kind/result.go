package kind

import (
	"time"

	corev1 "k8s.io/api/core/v1"

	"allotment.dev/allotment/fn/api/v1alpha1"
	input "allotment.dev/allotment/input/v1alpha1"
)

// Result is what a resource should consist of, and how it is doing.
type Result struct {
	// Children are all the children that the spec calls for, those that must wait included. A child that exists and is not
	// listed is deleted, unless it holds data under Retain. Of their problems, the first that says more than Provisioning or
	// RollingOut is the one shown, or else the first.
	Children []Child

	// Bindings become Secrets, each under its BindingKey.
	Bindings []Binding

	// Credentials shapes the Secret of generated values, under CredentialsKey, for an operator that reads it.
	Credentials CredentialsShape

	// Status is a pointer to the kind's typed status, or a map. The engine adds the fields of v1alpha1.CommonStatus.
	Status any

	// Conditions are the kind's own, beside Serving. Send each on every call.
	Conditions []Condition

	// Held holds the resource as a whole.
	Held ResourceHold

	// Features are the gated features that the spec uses. The engine refuses the resource unless the settings allow each.
	Features []FeatureUse

	// Removals are what has to go although leaving it out of Children would not remove it: during a hold, or because it is not a
	// child yet.
	Removals []Removal

	// Undecided says that the kind cannot tell yet which of the objects that another function made it takes over, so all stay.
	Undecided bool

	// Secrets are values, beside the generated ones, that may appear only in a Secret's data.
	Secrets []string

	// Problem keeps the resource from being Ready without holding anything.
	Problem *Problem

	// Suspended makes Suspended the reason once every child is ready.
	Suspended bool

	// Recheck asks for a reconcile within this time even if nothing changes.
	Recheck time.Duration

	// Refusal holds the resource as a whole.
	//
	// Deprecated: Set Held.For.
	Refusal *Problem

	// PassesHolds lists the keys of children that are created, changed and removed as built while an existing resource is held.
	//
	// Deprecated: Add Whole to the child's Held.Except, or a Removal.
	PassesHolds []string
}

// FeatureUse says that the spec uses a feature that the settings may not allow.
type FeatureUse struct {
	Feature input.Feature

	// Field is the path of the field that uses it, such as spec.domains[1].
	Field string
}

// Child is one object that a resource consists of.
type Child struct {
	// Key identifies the child for good. The object under a key can change neither its kind nor its name.
	Key string

	// Object is a pointer to a typed object or a map of JSON values, with its apiVersion, kind and name, and no namespace. The
	// engine may change it. It adds the labels, drops the status and a typed object's empty maps (but not emptyDir or a
	// selector), and gives a pod template the settings that the restricted Pod Security level needs, but for a user ID.
	Object any

	// Pending says why the child is not working, judged by its observed status; nil means that it is. The engine itself takes
	// a child for unready until it exists in the form that was built, so a ConfigMap or a Service needs nothing here.
	Pending *Problem

	// Held says when the child stays as it was last sent, and what may change in it even so.
	Held Hold

	// Holds says what deletionPolicy does to the child.
	Holds Holds

	// HasUnknown says that a preview has marked some of the Object's values as unknown, so that no rule can judge it.
	HasUnknown bool

	// IfLost says how to get the data back, in the DataLost message of a child that holds data.
	IfLost string

	// AnyName says that the child may have had another name than the one that it would be created with. Lost data of its kind is then
	// taken to be its own.
	AnyName bool

	// Adopts says that the spec asks to take over the object that has the child's name. The engine allows that if the object consents
	// with v1alpha1.AnnotationAdoptBy, and nothing else would delete it.
	Adopts bool

	// Claims are the other names that creating the child will take, such as the Services that an operator makes for it. They
	// must be free before it is first created.
	Claims []Ref

	// Wait holds the child.
	//
	// Deprecated: Set Held.For.
	Wait *Problem

	// WhileHeld changes the last sent form whenever the child is held.
	//
	// Deprecated: List the changes in Held.Except.
	WhileHeld func(last map[string]any) (any, error)

	// Fixed marks an object that cannot change.
	//
	// Deprecated: Set Held.Always.
	Fixed bool
}

// Holds says what a child is to the resource's data.
type Holds string

const (
	// HoldsNothing is a child that goes with the resource.
	HoldsNothing Holds = ""
	// HoldsData is a child that, under Retain, outlives both the resource and the field that called for it. Once it has been
	// ready it is never created again: its loss is DataLost.
	HoldsData Holds = v1alpha1.HoldsData
	// HoldsSupport is a child that retained data needs, such as a backup schedule. Under Retain it outlives the resource, but
	// it goes with the field that called for it, and is put back if deleted.
	HoldsSupport Holds = v1alpha1.HoldsSupport
)

// Binding tells others how to connect.
type Binding struct {
	// User is empty for the resource's own binding.
	User string

	// Data has the keys type, provider, host, port and uri, and the kind's own.
	Data map[string]string

	// Annotations go on its Secret.
	Annotations map[string]string

	// Works says that what Data describes answers now. A binding is first published when it does, and stays from then on.
	Works bool

	// Wait holds the binding while Data is incomplete. The engine does so itself while a credential is not stored yet.
	Wait *Problem

	// PassesHolds lets Data reach a published binding while the resource is held. It suits values that change beyond the hold's reach.
	PassesHolds bool
}

// CredentialsShape is what the Secret of generated values has beside them.
type CredentialsShape struct {
	Type   corev1.SecretType
	Labels map[string]string
	Data   map[string]string

	// RotatesWhileHeld lets a rotation start while the resource is held. One that has started always reaches the pod
	// templates that have the annotation v1alpha1.AnnotationCredentialsVersion, and the Secrets too unless no template has it.
	RotatesWhileHeld bool

	// Wait keeps the Secret from being created, while it is not known whether its values have to come from a backup.
	Wait *Problem

	// Restored are the values that a new Secret gets in place of random ones.
	Restored map[string]string
}

// Condition is a status condition of the kind's own.
type Condition struct {
	Type    string
	True    bool
	Reason  v1alpha1.Reason
	Message string

	// Unknown says that the condition is neither true nor false.
	Unknown bool

	// Field is as a Problem's.
	Field string
}
