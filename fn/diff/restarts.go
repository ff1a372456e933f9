package diff

import (
	"slices"
	"strings"

	"allotment.dev/allotment/fn/untyped"
	"allotment.dev/allotment/internal/cnpg"
)

const (
	kindDeployment  = "Deployment.apps"
	kindStatefulSet = "StatefulSet.apps"
	kindCluster     = "Cluster.postgresql.cnpg.io"
	kindPooler      = "Pooler.postgresql.cnpg.io"
)

func (c *Comparison) explainWorkload(t transition, changed []Field) {
	was, is := t.before.replicas != int64(0), t.after.replicas != int64(0)
	if was && !is {
		c.effectf(Downtime, t.ref, "its pods stop.")
	}
	if !was || !is || !changes(changed, "spec.template") {
		return
	}
	cause := "a Secret or ConfigMap that they read changes"
	for _, f := range changed {
		if strings.HasPrefix(f.Path, "spec.template") && !digest.MatchString(f.Path) {
			cause = "their template changes"
		}
	}
	c.effectf(Restart, t.ref, "its pods are replaced, as %s.", cause)

	var lost string
	if groupKind(t.before.owner) == kindCache && !slices.ContainsFunc(podVolumes(t.before.form), func(v any) bool { return untyped.At(v, "persistentVolumeClaim") != nil }) {
		lost = " The Cache has no storage, so it comes back empty."
	}
	if untyped.Text(t.after.form, "spec", "strategy", "type") == "Recreate" || groupKind(t.ref) == kindStatefulSet && (t.after.replicas == nil || t.after.replicas == int64(1)) {
		c.effectf(Downtime, t.ref, "the old pod stops before the new one starts.%s", lost)
	}
}

func (c *Comparison) explainCluster(t transition, changed []Field) {
	types := map[cnpg.Disruption]EffectType{cnpg.Downtime: Downtime, cnpg.Migration: Migration, cnpg.Restart: Restart}
	change := cnpg.Change{Before: t.before.form, After: t.after.form, Touches: func(paths ...string) bool { return changes(changed, paths...) }}
	if t.before.offered && !t.after.offered {
		// What the resource does not send stays as it is.
		change.Before, _ = project("", t.before.form, nil, t.after.form).(map[string]any)
	}
	for _, effect := range change.Effects() {
		c.effectf(types[effect.Disruption], t.ref, "%s", effect.Message)
	}
}
