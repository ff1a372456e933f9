package diff

import (
	"slices"
	"strings"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/preview"
	"allotment.dev/allotment/fn/untyped"
	"allotment.dev/allotment/internal/build"
	"allotment.dev/allotment/internal/managed"
)

// checkOutcome reports a resource that the change leaves refused or waiting.
func (c *Comparison) checkOutcome(t transition) {
	if t.after == nil || !t.after.composite {
		return
	}
	was := t.before
	if was == nil {
		was = &state{}
	}
	now, reason := t.after.serving, v1alpha1.Reason(t.after.serving.Reason)
	// Old news is repeated for what is in the files, since applying them will not cure it.
	for _, warning := range t.after.warnings {
		if warning != now.Message && (c.files[t.ref] || !slices.Contains(was.warnings, warning)) {
			c.effectf(Warning, t.ref, "%s", warning)
		}
	}
	switch {
	case reason.IsRefusal() && c.live != nil && c.live.mayExplain(reason):
		if now.Message != was.serving.Message || c.files[t.ref] {
			c.effectf(Warning, t.ref, "what happens to its objects is unknown: it needs settings that cannot be read. With the built-in ones: %s", now.Message)
		}
	case reason.IsRefusal():
		if now.Message != was.serving.Message || c.files[t.ref] {
			c.effectf(Refused, t.ref, "%s: %s", reason, now.Message)
		}
	case t.after.failure != "":
		if t.after.failure != was.failure || c.files[t.ref] {
			c.effectf(Refused, t.ref, "%s", t.after.failure)
		}
	case t.after.isWaiting() && len(t.after.awaited) > 0: // The report lists that as unknown.
	case now.Status == "False" && reason != v1alpha1.ReasonSuspended && (now.Message != was.serving.Message || c.files[t.ref]):
		c.effectf(Warning, t.ref, "it will not be ready. %s: %s", reason, now.Message)
	}
}

// explain says what a change means for users and for data.
func (c *Comparison) explain(t transition, change Change, after map[preview.Ref]*state) {
	if t.before != nil && build.ComponentOf(t.before.form) == build.ComponentWatcher {
		return // It serves nobody.
	}
	switch change.Action {
	case Create:
		c.explainCreation(t)
	case Delete:
		c.explainDeletion(t, after)
	case Retain:
		if t.after.holdsData && !isPassword(t.ref, c.tenantsOwner(t.before)) {
			c.effectf(Retained, t.ref, "it stays with its data, and is used again if what called for it comes back.")
		}
	case Adopt, Update:
		if change.TakenOver {
			c.explainTakeover(t, change.Fields, after)
		}
		c.explainUpdate(t, change.Fields)
	}
}

// isPassword reports whether an object only holds the credentials of a data store, which are worth nothing without the store.
func isPassword(ref, owner preview.Ref) bool {
	return groupKind(ref) == kindSecret && slices.Contains([]string{kindDatabase, kindBucket, kindCache}, groupKind(owner))
}

func (c *Comparison) explainCreation(t transition) {
	if groupKind(t.ref) != "Job.batch" {
		return
	}
	if build.ComponentOf(t.after.form) == build.ComponentJob {
		c.effectf(Warning, t.ref, "a build runs, and its image's digest is unknown until then. If it fails, whatever is serving stays.")
		return
	}
	var words []string
	if containers := untyped.List(t.after.form, "spec", "template", "spec", "containers"); len(containers) > 0 {
		for _, word := range slices.Concat(untyped.List(containers[0], "command"), untyped.List(containers[0], "args")) {
			words = append(words, untyped.Text(word))
		}
	}
	if groupKind(t.after.owner) == kindApp {
		c.effectf(Migration, t.ref, "the pre-deploy command runs before any pod of the new release: %s", compact(words))
	} else {
		c.effectf(Warning, t.ref, "it runs once.")
	}
}

func (c *Comparison) explainDeletion(t transition, after map[preview.Ref]*state) {
	kind, owner := groupKind(t.ref), c.tenantsOwner(t.before)
	switch {
	case t.before.unclaimed && !t.before.composite:
		c.explainForeignDeletion(t, after)
	case managed.Is(t.before.form) && !managed.DeletesInCloud(t.before.form):
		if t.before.holdsData {
			c.effectf(Retained, t.ref, "what it stands for stays in the cloud, with its data and its cost.")
		}
	case isPassword(t.ref, owner), t.before.isClassResource() && !c.isOpaque(t.ref, t.before): // That one's objects are judged one by one.
	case untyped.Text(t.before.form, "spec", "deletionPolicy") == string(v1alpha1.DeletionDelete) && c.isOpaque(t.ref, t.before):
		c.effectf(DataLoss, t.ref, "its objects cannot be worked out here, and under deletionPolicy: Delete, whatever data it holds goes with it.")
	case kind == "Service" && groupKind(owner) == kindApp && after[owner] != nil:
		c.effectf(Downtime, t.ref, "whatever connects to it no longer can.")
	case t.before.holdsData && kind == kindSecret:
		c.effectf(DataLoss, t.ref, "it is deleted with its generated values. To keep them, first apply deletionPolicy: Retain to %s.", owner)
	case t.before.holdsData && owner != preview.Ref{} && after[preview.Ref{Kind: kindNamespace, Name: t.ref.Namespace}] == nil &&
		c.before[preview.Ref{Kind: kindNamespace, Name: t.ref.Namespace}] != nil:
		c.effectf(DataLoss, t.ref, "it is deleted with its Namespace, whatever its deletionPolicy.")
	case t.before.holdsData && after[owner] != nil && after[owner].onlyOthers:
		c.effectf(DataLoss, t.ref, "it is deleted with its data, unless %s composes it under the same key.", functions(after[owner].others))
	case t.before.holdsData && owner != preview.Ref{}:
		c.effectf(DataLoss, t.ref, "it is deleted with its data. To keep it, first apply deletionPolicy: Retain to %s.", owner)
	case t.before.holdsData || kind == kindClaim || kind == kindCluster:
		c.effectf(DataLoss, t.ref, "it is deleted with its data.")
	case c.mayHoldData(t.ref, t.before) && owner != preview.Ref{}:
		c.effectf(DataLoss, t.ref, "it is deleted, and may hold data: its blueprint does not say. First give it holdsData, true or false.")
	case c.mayHoldData(t.ref, t.before):
		c.effectf(DataLoss, t.ref, "it is deleted, and is of a kind that may hold data.")
	case kind == kindIngress || kind == kindHTTPRoute:
		if gone := slices.DeleteFunc(hosts(t.before.form), func(host string) bool { return isRouted(host, after) }); len(gone) > 0 {
			c.effectf(Downtime, t.ref, "%s is no longer served.", strings.Join(gone, ", "))
		}
	case kind == kindDeployment || kind == kindStatefulSet:
		c.effectf(Downtime, t.ref, "its pods stop.")
	}
}

// isOpaque reports whether a resource may have objects that the World does not: it does not come up here for want of something
// that the cluster may well have, or its kind is not known.
func (c *Comparison) isOpaque(ref preview.Ref, s *state) bool {
	if s.onlyOthers {
		return false // See checkOtherSteps.
	}
	return s.serving.Status != "True" && (c.live == nil || c.live.incomplete(ref.Namespace))
}

func hosts(route map[string]any) []string {
	var found []string
	for _, host := range untyped.List(route, "spec", "hostnames") {
		found = append(found, untyped.Text(host))
	}
	for _, rule := range untyped.List(route, "spec", "rules") {
		if host := untyped.Text(rule, "host"); host != "" {
			found = append(found, host)
		}
	}
	return found
}

func isRouted(host string, states map[preview.Ref]*state) bool {
	for ref, s := range states {
		if kind := groupKind(ref); (kind == kindIngress || kind == kindHTTPRoute) && slices.Contains(hosts(s.form), host) {
			return true
		}
	}
	return false
}

func (c *Comparison) explainUpdate(t transition, changed []Field) {
	switch groupKind(t.ref) {
	case kindDeployment, kindStatefulSet, "DaemonSet.apps":
		c.explainWorkload(t, changed)
	case kindCluster:
		c.explainCluster(t, changed)
	case kindPooler:
		if changes(changed, "spec.template") {
			c.effectf(Restart, t.ref, "its pods are replaced, which ends the connections through them.")
		}
	case kindSecret:
		rotated := func(f Field) bool { return strings.Contains(f.Path, v1alpha1.AnnotationCredentialsVersion) }
		if t.after.holdsData && slices.ContainsFunc(changed, rotated) {
			c.effectf(Warning, t.ref, "its values are generated anew, and the old ones stop working.")
		}
	}
	if t.after.isClassResource() {
		c.explainClass(t, changed)
	}
	c.explainRestore(t)
	if t.after.composite && untyped.Text(t.before.form, "spec", "deletionPolicy") != string(v1alpha1.DeletionDelete) &&
		untyped.Text(t.after.form, "spec", "deletionPolicy") == string(v1alpha1.DeletionDelete) {
		c.effectf(Warning, t.ref, "from now on, deleting it deletes its data.")
	}
}

// changes reports whether any field under one of the paths differs.
func changes(changed []Field, paths ...string) bool {
	return slices.ContainsFunc(changed, func(f Field) bool {
		return slices.ContainsFunc(paths, func(path string) bool { return strings.HasPrefix(f.Path, path) })
	})
}

func podVolumes(form map[string]any) []any {
	return slices.Concat(untyped.List(form, "spec", "template", "spec", "volumes"), untyped.List(form, "spec", "jobTemplate", "spec", "template", "spec", "volumes"))
}
