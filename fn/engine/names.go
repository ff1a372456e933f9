package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/object"
)

// found is what was found under a child's name.
type found struct {
	// existing is the object, if it belongs to the resource or is about to.
	existing object.Object
	// wait holds the child, and refusal the whole resource.
	wait, refusal *kind.Problem
}

// findByName finds the object that has a child's name, and refuses the resource if that is someone else's. Left to itself,
// Crossplane adopts an object that has no controller, and later deletes it.
func findByName(v *view, c child, creds credentials) found {
	if observed, ok := v.observed[c.Key]; ok {
		// Crossplane applies whatever is sent under this key to the observed object's name.
		ref := kind.RefOf(observed)
		switch _, mine := v.children[c.Key]; {
		case !mine:
			return found{refusal: nameTaken(ref)}
		case identify(ref) != identify(c.ref):
			return found{existing: observed, refusal: cannotBecome(v.resource, c, ref)}
		default:
			return found{existing: observed}
		}
	}

	o := v.Get(c.ref)
	switch whose := v.ownerOf(o); {
	case whose == ownerNobody:
		return checkClaims(v, c)
	case whose == ownerOther && c.Adopts:
		if refusal := checkConsent(v.resource, o); refusal != nil {
			return found{refusal: refusal}
		}
		return found{existing: o}
	case whose == ownerOther:
		return found{refusal: nameTaken(c.ref)}
	case whose == ownerSelf && o.Deleting():
		return found{wait: waitForDeletion(c.ref)}
	case whose == ownerLeaving || o.Deleting():
		return found{refusal: waitForDeletion(c.ref)}
	case v.isChild(o):
		// Crossplane would delete it under the old key and create it under the new one.
		return found{refusal: cannotMove(v.resource, c, v.keyOf(o))}
	case c.Key == kind.CredentialsKey && v.mayBeNamesakes(o, creds):
		return found{refusal: kind.Problemf(v1alpha1.ReasonNameTaken,
			"%s has values that this kind does not generate, so it is taken for that of a %s of %s, and left as it is. Give this "+
				"resource another name. If the Secret is this kind's own, run: kubectl annotate secret %s -n %s %s=%s",
			c, v.kind, v1alpha1.Group, c.ref.Name, v.namespace, v1alpha1.AnnotationGroup, v.group)}
	default:
		return found{existing: o}
	}
}

// isChild reports whether an object is one of the resource's children, under any key.
func (r resource) isChild(o object.Object) bool { return r.keyOf(o) != "" }

// keyOf returns the key under which an object is one of the resource's children, or "".
func (r resource) keyOf(o object.Object) string {
	want := identify(kind.RefOf(o))
	for key, child := range r.children {
		if identify(kind.RefOf(child)) == want {
			return key
		}
	}
	return ""
}

// cannotBecome refuses a child that has the key of another object.
func cannotBecome(r resource, c child, existing kind.Ref) *kind.Problem {
	fix := "Keep its kind and name, or give the new object a key of its own."
	if r.hasBlueprint() && identify(existing).GroupKind == identify(c.ref).GroupKind {
		fix = fmt.Sprintf("To keep the object with its name, give its resource in the blueprint formerly: [%s]. "+
			"For a new object, give the resource another name.", c.Key)
	}
	return kind.Problemf(v1alpha1.ReasonUnsafeChild, "The child %q is %s %s of %s and cannot become %s of %s. %s",
		c.Key, existing.Kind, existing.Name, existing.APIVersion, c, c.ref.APIVersion, fix)
}

// cannotMove refuses a child whose object has another key.
func cannotMove(r resource, c child, key string) *kind.Problem {
	fix := "Give it the key that it had."
	if r.hasBlueprint() {
		fix = fmt.Sprintf("To keep it, give its resource in the blueprint formerly: [%s].", strings.TrimSuffix(key, "/"+c.ref.Name))
	}
	return kind.Problemf(v1alpha1.ReasonUnsafeChild, "%s cannot move to the key %q from %q. %s", c, c.Key, key, fix)
}

// unmarkedKinds are Allotment's own kinds in the release that did not mark children with their resource's group.
var unmarkedKinds = []string{"App", "Bucket", "Cache", "Database", "Queue"}

// mayBeNamesakes reports whether retained credentials that name no group may be those of Allotment's kind of the same name, and not
// this kind's. Only the Secret's keys can tell.
func (r resource) mayBeNamesakes(secret object.Object, creds credentials) bool {
	if r.group == v1alpha1.Group || !slices.Contains(unmarkedKinds, r.kind) ||
		secret.Annotation(v1alpha1.AnnotationGroup) != "" || secret.Controller().Exists() {
		return false
	}
	for key := range secret.Entries("data") {
		if _, asked := creds.values[key]; !asked && !kind.IsBookkeeping(key) {
			return true
		}
	}
	return false
}

// checkClaims checks the names that an operator will take for a child that does not exist yet.
func checkClaims(v *view, c child) (out found) {
	for _, ref := range c.Claims {
		switch o := v.Get(ref); {
		case !o.Exists() || v.ownerOf(o).usable():
		case o.Deleting() || identifyOwner(o.Controller()) == identify(c.ref):
			out.wait = waitForDeletion(ref)
		default:
			out.refusal = cmp.Or(out.refusal, nameTaken(ref))
		}
	}
	return out
}

func nameTaken(ref kind.Ref) *kind.Problem {
	return kind.Problemf(v1alpha1.ReasonNameTaken,
		"%s %s already exists and belongs to something else, so it is left as it is. Remove it, or give this resource another name.",
		ref.Kind, ref.Name)
}

func waitForDeletion(ref kind.Ref) *kind.Problem {
	return kind.Problemf(v1alpha1.ReasonProvisioning, "Waiting for the earlier %s %s to be deleted.", ref.Kind, ref.Name)
}
