package diff

import (
	"errors"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/xcrd"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/preview"
	"allotment.dev/allotment/fn/record"
	"allotment.dev/allotment/fn/untyped"
	input "allotment.dev/allotment/input/v1alpha1"
	"allotment.dev/allotment/internal/history"
	"allotment.dev/allotment/internal/merge"
)

// Kinds, as groupKind gives them.
const (
	kindNamespace   = "Namespace"
	kindSecret      = "Secret"
	kindConfigMap   = "ConfigMap"
	kindClaim       = "PersistentVolumeClaim"
	kindXRD         = "CompositeResourceDefinition.apiextensions.crossplane.io"
	kindComposition = "Composition.apiextensions.crossplane.io"
	kindRevision    = "CompositionRevision.apiextensions.crossplane.io"
	kindSettings    = "EnvironmentConfig.apiextensions.crossplane.io"
	kindApp         = "App." + v1alpha1.Group
	kindCache       = "Cache." + v1alpha1.Group
	kindBucket      = "Bucket." + v1alpha1.Group
	kindDatabase    = "Database." + v1alpha1.Group
	kindIngress     = "Ingress.networking.k8s.io"
	kindHTTPRoute   = "HTTPRoute.gateway.networking.k8s.io"
)

// state is what counts of an object.
type state struct {
	// form is the object as a person or the function asks for it.
	form map[string]any
	// owner is its controller, if it has one.
	owner preview.Ref
	uid   types.UID

	composite, holdsData bool
	// spare says that it stays for its data although its resource no longer calls for it.
	spare bool
	// replicas is spec.replicas of the object itself, which an autoscaler may have set.
	replicas any
	// serving is a resource's condition of that name, and failure what kept its last reconcile from being applied.
	serving metav1.Condition
	failure string
	// warnings are those of its last reconcile.
	warnings []string
	// awaited is what it waits for that only real controllers can tell. The objects that depend on that have marks.
	awaited []string

	// foreign says that another function has composed the object, under key. Its form is then all of it, and inherited is the part
	// that the function set, or nil if that is not known.
	foreign   bool
	key       string
	inherited map[string]any
	// unclaimed says that it is foreign, or has only been held since: no blueprint has built it, or said whether it holds data.
	unclaimed bool
	// offered says that it consents to an adoption that has not happened yet. Its form is then all of it.
	offered bool

	pipeline
}

// pipeline is what counts of a resource's pipeline.
type pipeline struct {
	// revision is empty unless the resource is pinned.
	composition, revision string
	others                []preview.OtherStep
	// onlyOthers says that it has no step of Allotment's.
	onlyOthers bool
	// marksData says that its blueprint uses holdsData, and so can be believed where it does not.
	marksData bool
	// replaces says that a blueprint makes all its objects.
	replaces bool
}

func pipelineOf(p preview.Pipeline) pipeline {
	out := pipeline{composition: p.Composition, revision: p.Revision, others: p.Others, onlyOthers: len(p.Others) > 0 && !p.CallsAllotment}
	for _, blueprint := range p.Blueprints {
		out.replaces = untyped.Text(blueprint, "mode") != string(input.BlueprintAdd)
		for _, resource := range untyped.List(blueprint, "resources") {
			out.marksData = out.marksData || untyped.At(resource, "holdsData") != nil
		}
	}
	return out
}

func (s *state) ownerRef() preview.Ref {
	if s == nil {
		return preview.Ref{}
	}
	return s.owner
}

func (c *Comparison) snapshot() map[preview.Ref]*state {
	states := map[preview.Ref]*state{}
	for _, ref := range c.world.Refs() {
		s := c.stateOf(c.world.Get(ref))
		if s == nil {
			continue
		}
		s.pipeline, s.spare = pipelineOf(c.world.Pipeline(ref)), slices.Contains(c.world.Outcome(s.owner).Spare, s.key)
		outcome := c.world.Outcome(ref)
		s.awaited = outcome.Unknown
		if err := errors.Join(append(outcome.Refused, outcome.Err)...); err != nil {
			s.failure = err.Error()
		}
		for _, w := range outcome.Warnings {
			s.warnings = append(s.warnings, w.Message)
		}
		for _, function := range outcome.Skipped {
			s.warnings = append(s.warnings, "what the function "+function+" composes is unknown, as it cannot run here.")
		}
		states[ref] = s
	}
	spreadAwaited(states)
	return states
}

// stateOf returns nil for an object that is neither a resource, nor a child, nor in the files: a pod, say, or an operator's Secret.
func (c *Comparison) stateOf(o *unstructured.Unstructured) *state {
	if history.Is(o) || o.GetAnnotations()[xcrd.AnnotationKeyCompositionResourceName] == kind.DataRecordKey {
		return nil // Like a status, it only tells of the other changes.
	}
	ref, annotations := preview.RefOf(o), o.GetAnnotations()
	s := &state{
		uid:       o.GetUID(),
		composite: c.world.IsComposite(o),
		holdsData: annotations[v1alpha1.AnnotationHolds] == v1alpha1.HoldsData,
		replicas:  untyped.At(o.Object, "spec", "replicas"),
		serving:   preview.Condition(o, v1alpha1.ConditionServing),
	}
	if owner := metav1.GetControllerOf(o); owner != nil {
		s.owner = preview.Ref{Group: schema.FromAPIVersionAndKind(owner.APIVersion, "").Group, Kind: owner.Kind, Namespace: ref.Namespace, Name: owner.Name}
	}
	s.key = annotations[xcrd.AnnotationKeyCompositionResourceName]
	s.unclaimed = s.key != "" && s.owner != preview.Ref{} && !c.declared[ref] && !s.holdsData && o.GetLabels()[v1alpha1.LabelKind] == ""
	form, err := record.Read(annotations[v1alpha1.AnnotationLastDesired])
	switch {
	case err == nil:
		// The record leaves out a Secret's values and the mark of retention.
		if groupKind(ref) == kindSecret {
			form["data"] = o.Object["data"]
		}
		if retain := o.GetLabels()[v1alpha1.LabelRetain]; retain != "" {
			untyped.Ensure(form, "metadata", "labels")[v1alpha1.LabelRetain] = retain
		}
		if s.form = form; s.unclaimed {
			s.form = merge.OwnFields(&unstructured.Unstructured{Object: form})
		}
	case preview.IsForeign(o) && s.owner != preview.Ref{} && !c.declared[ref]:
		s.foreign, s.unclaimed, s.form = true, true, merge.OwnFields(o)
		if inherited := c.world.Inherited(ref); inherited != nil {
			s.inherited = merge.OwnFields(inherited)
		}
	case annotations[v1alpha1.AnnotationAdoptBy] != "" && !s.composite:
		s.offered, s.form = true, merge.OwnFields(o)
	case s.composite || c.declared[ref] || s.holdsData:
		s.form = merge.OwnFields(o)
		if pin := preview.Pin(o); pin != nil && s.composite {
			untyped.Ensure(s.form, "spec")["crossplane"] = pin
		}
	default:
		return nil
	}
	return s
}

func groupKind(ref preview.Ref) string {
	return schema.GroupKind{Group: ref.Group, Kind: ref.Kind}.String()
}
