package diff

import (
	"slices"
	"strings"

	"allotment.dev/allotment/fn/untyped"
)

const (
	kindDeployment  = "Deployment.apps"
	kindStatefulSet = "StatefulSet.apps"
	kindCluster     = "Cluster.postgresql.cnpg.io"
	kindPooler      = "Pooler.postgresql.cnpg.io"
)

// startupParameters are the parameters that PostgreSQL reads only when it starts, of those that a Database can come to set.
var startupParameters = []string{
	"autovacuum_freeze_max_age", "autovacuum_max_workers", "autovacuum_worker_slots", "huge_pages", "max_connections", "max_files_per_process",
	"max_locks_per_transaction", "max_logical_replication_workers", "max_pred_locks_per_transaction", "max_prepared_transactions",
	"max_replication_slots", "max_wal_senders", "max_worker_processes", "shared_buffers", "track_activity_query_size",
	"track_commit_timestamp", "wal_buffers", "wal_level", "wal_log_hints",
}

// preloaded are the prefixes of parameters for which CloudNativePG loads a library at start-up.
var preloaded = []string{"auto_explain.", "pg_failover_slots.", "pg_stat_statements.", "pgaudit."}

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

// explainCluster follows what CloudNativePG does about a change.
func (c *Comparison) explainCluster(t transition, changed []Field) {
	hibernates := func(s *state) bool {
		return untyped.Text(s.form, "metadata", "annotations", "cnpg.io/hibernation") == "on"
	}
	was, is := majorVersion(t.before), majorVersion(t.after)
	switch {
	case hibernates(t.before):
	case hibernates(t.after):
		c.effectf(Downtime, t.ref, "PostgreSQL stops until it is resumed. Its volumes stay.")
	case was != is:
		c.effectf(Migration, t.ref, "PostgreSQL is upgraded from %s to %s, which cannot be undone.", was, is)
		c.effectf(Restart, t.ref, "its pods are replaced.")
		c.effectf(Downtime, t.ref, "every instance stops for the upgrade.")
	case restartsPostgres(t, changed):
		c.effectf(Restart, t.ref, "its instances restart, one at a time.")
		if untyped.At(t.before.form, "spec", "instances") == int64(1) {
			c.effectf(Downtime, t.ref, "it has one instance, so nothing answers while that restarts.")
		} else {
			c.effectf(Downtime, t.ref, "connections to the primary end when its turn comes, and writes pause briefly.")
		}
	}
}

func majorVersion(s *state) string {
	image, _, _ := strings.Cut(untyped.Text(s.form, "spec", "imageName"), "@")
	tag := image[strings.LastIndex(image, ":")+1:]
	return tag[:len(tag)-len(strings.TrimLeft(tag, "0123456789"))]
}

func restartsPostgres(t transition, changed []Field) bool {
	paths := []string{
		"spec.imageName", "spec.resources", "spec.affinity", "spec.topologySpreadConstraints", "spec.env", "spec.priorityClassName",
		"spec.probes", "spec.postgresql.shared_preload_libraries", "spec.postgresql.extensions",
	}
	for _, name := range startupParameters {
		paths = append(paths, "spec.postgresql.parameters."+name)
	}
	// A plugin brings a container of its own. Its parameters are read as it runs.
	if changes(changed, paths...) || len(untyped.List(t.before.form, "spec", "plugins")) != len(untyped.List(t.after.form, "spec", "plugins")) {
		return true
	}
	return slices.ContainsFunc(preloaded, func(prefix string) bool { return hasParameter(t.before, prefix) != hasParameter(t.after, prefix) })
}

func hasParameter(s *state, prefix string) bool {
	parameters := untyped.Map(s.form, "spec", "postgresql", "parameters")
	for name := range parameters {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return false
}
