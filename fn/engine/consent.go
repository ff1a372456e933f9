package engine

import (
	"slices"
	"strings"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/object"
)

// checkConsent says why the resource may not take over an object that Allotment has not made, or returns nil. Both sides have to
// agree: the spec names the object, and the object names the resource. No tenant's role can write to such an object.
func checkConsent(r resource, o object.Object) *kind.Problem {
	refusef := func(format string, args ...any) *kind.Problem {
		return kind.Problemf(v1alpha1.ReasonNameTaken, "%s %s is left as it is. "+format, append([]any{o.Kind(), o.Name()}, args...)...)
	}
	switch controller := o.Controller(); {
	case controller.Exists():
		return refusef("It belongs to the %s %s, and cannot be adopted while it does.", controller.Kind(), controller.Text("name"))
	case o.Label(v1alpha1.LabelKind) != "":
		return refusef("The %s %s has left it, and a resource of that name takes it back.", o.Label(v1alpha1.LabelKind), o.Label(v1alpha1.LabelName))
	case hasRecord(o):
		return refusef("It has been another resource's, as its annotation %s says.", v1alpha1.AnnotationLastDesired)
	case o.Deleting():
		return refusef("It is being deleted.")
	case o.Annotation(v1alpha1.AnnotationAdoptBy) != r.name:
		return refusef("It has not consented to the adoption. Ask whoever may edit it to run: kubectl annotate --overwrite -n %s %s.%s %s %s=%s",
			r.namespace, strings.ToLower(o.Kind()), groupOf(o.APIVersion()), o.Name(), v1alpha1.AnnotationAdoptBy, r.name)
	}
	if tool, fix := prunedBy(o); tool != "" {
		return refusef("%s would delete it once its manifest is removed. %s", tool, fix)
	}
	return nil
}

// prunedBy returns the tool that tracks an object and has not been told to spare it, and how to tell it. Retain does not stop such
// a deletion.
func prunedBy(o object.Object) (tool, fix string) {
	const (
		fluxPrune   = "kustomize.toolkit.fluxcd.io/prune"
		argoOptions = "argocd.argoproj.io/sync-options"
		instance    = "app.kubernetes.io/instance"
		applySet    = "applyset.kubernetes.io/part-of"
	)
	options := strings.Split(strings.ReplaceAll(o.Annotation(argoOptions), " ", ""), ",")
	argoSpares := slices.Contains(options, "Prune=false") && slices.Contains(options, "Delete=false")
	const argoFix = "Give it the annotation " + argoOptions + ": Prune=false,Delete=false"

	switch {
	case (o.Annotation("meta.helm.sh/release-name") != "" || o.Label("helm.toolkit.fluxcd.io/name") != "") &&
		o.Annotation("helm.sh/resource-policy") != "keep":
		return "Helm", "Give it the annotation helm.sh/resource-policy: keep in its chart, and upgrade the release."
	case o.Label("kustomize.toolkit.fluxcd.io/name") != "" && o.Annotation(fluxPrune) != "disabled" && o.Label(fluxPrune) != "disabled":
		return "Flux", "Give it the annotation " + fluxPrune + ": disabled in Git."
	case !argoSpares && (o.Annotation("argocd.argoproj.io/tracking-id") != "" || o.Label("argocd.argoproj.io/instance") != ""):
		return "Argo CD", argoFix + " in Git."
	case !argoSpares && o.Label(instance) != "":
		return "Argo CD, if it tracks it by its label " + instance + ",", argoFix + ", or remove that label."
	case o.Label(applySet) != "":
		return "kubectl apply --prune", "Remove its label " + applySet + " and its manifest together."
	default:
		return "", ""
	}
}
