// Package cnpg knows what CloudNativePG does about a change to a Cluster, whichever kind has made that Cluster.
package cnpg

import (
	"fmt"
	"slices"
	"strings"

	"allotment.dev/allotment/fn/untyped"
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

// Change is an edit of a Cluster.
type Change struct {
	Before, After map[string]any
	// Touches reports whether a field differs at or beneath any of the paths, such as spec.resources.
	Touches func(paths ...string) bool
}

// Disruption is a way in which a change is felt.
type Disruption int

// Disruptions.
const (
	Restart Disruption = iota
	Downtime
	Migration
)

// Effect is one consequence of a Change. Its message follows the Cluster's name.
type Effect struct {
	Disruption Disruption
	Message    string
}

// Effects returns what the change does to PostgreSQL's users, or nothing for one that is taken up as it runs.
func (c Change) Effects() []Effect {
	was, is := majorVersion(c.Before), majorVersion(c.After)
	switch {
	case hibernates(c.Before):
		return nil
	case hibernates(c.After):
		return []Effect{{Downtime, "PostgreSQL stops until it is resumed. Its volumes stay."}}
	case was != is:
		return []Effect{
			{Migration, fmt.Sprintf("PostgreSQL is upgraded from %s to %s, which cannot be undone.", was, is)},
			{Restart, "its pods are replaced."},
			{Downtime, "every instance stops for the upgrade."},
		}
	case !c.restarts():
		return nil
	}
	downtime := "connections to the primary end when its turn comes, and writes pause briefly."
	if untyped.At(c.Before, "spec", "instances") == int64(1) {
		downtime = "it has one instance, so nothing answers while that restarts."
	}
	return []Effect{{Restart, "its instances restart, one at a time."}, {Downtime, downtime}}
}

func hibernates(cluster map[string]any) bool {
	return untyped.Text(cluster, "metadata", "annotations", "cnpg.io/hibernation") == "on"
}

func majorVersion(cluster map[string]any) string {
	if major := untyped.At(cluster, "spec", "imageCatalogRef", "major"); major != nil {
		return fmt.Sprint(major)
	}
	image, _, _ := strings.Cut(untyped.Text(cluster, "spec", "imageName"), "@")
	tag := image[strings.LastIndex(image, ":")+1:]
	return tag[:len(tag)-len(strings.TrimLeft(tag, "0123456789"))]
}

func (c Change) restarts() bool {
	paths := []string{
		"spec.imageName", "spec.resources", "spec.affinity", "spec.topologySpreadConstraints", "spec.env", "spec.priorityClassName",
		"spec.probes", "spec.postgresql.shared_preload_libraries", "spec.postgresql.extensions",
	}
	for _, name := range startupParameters {
		paths = append(paths, "spec.postgresql.parameters."+name)
	}
	// A plugin brings a container of its own. Its parameters are read as it runs.
	if c.Touches(paths...) || len(untyped.List(c.Before, "spec", "plugins")) != len(untyped.List(c.After, "spec", "plugins")) {
		return true
	}
	return slices.ContainsFunc(preloaded, func(prefix string) bool { return hasParameter(c.Before, prefix) != hasParameter(c.After, prefix) })
}

func hasParameter(cluster map[string]any, prefix string) bool {
	parameters := untyped.Map(cluster, "spec", "postgresql", "parameters")
	for name := range parameters {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return false
}
