package database_test

import (
	"testing"
)

const (
	recovers = "backup: {bucket: vault, recover: true}"
	lastLife = "team.orders.20260201T100000Z.pg17"
)

// searching applies a Database, and returns the Job that looks for its backups.
func searching(t *testing.T, spec string) (world, string) {
	t.Helper()
	w := empty(t)
	w.Apply(manifest("orders", spec))
	return w, w.Asked(orders, "orders.database-find-")
}

// startsFrom answers the search, and returns the archive that the Cluster is then created from.
func (w world) startsFrom(job, newest string) string {
	w.t.Helper()
	w.Answer(job, `{"archive": "`+newest+`"}`)
	w.Freeze(cluster)
	w.Settle()
	defer w.Thaw(cluster)
	for _, external := range w.cluster().Spec.ExternalClusters {
		return external.PluginConfiguration.Parameters["serverName"]
	}
	return ""
}

func TestRecoverCreatesNothingUntilTheBucketHasAnswered(t *testing.T) {
	t.Parallel()
	w, job := searching(t, recovers)
	w.Settle()
	w.wantServing("Provisioning", "")

	w.Answer(job, `{"fault": "unreachable"}`)
	w.Settle()
	w.wantServing("RestoreFailed", "The bucket does not answer")
	for _, name := range []string{cluster, "Secret/orders.database-credentials", "Secret/" + binding} {
		same(t, name+" exists", false, w.Has(name))
	}
}

func TestRecoverStartsFromTheNewestArchiveOrEmpty(t *testing.T) {
	t.Parallel()
	const other = "team.billing.20260101T100000Z.pg17"
	for name, tc := range map[string]struct{ spec, newest, want string }{
		"the first day":                          {"", "", ""},
		"the disaster":                           {"", lastLife, lastLife},
		"a disaster in the middle of an upgrade": {"version: 18, ", lastLife, lastLife},
		"the first day of a copy":                {"restore: {bucket: vault, archive: " + other + "}, ", "", other},
		"the disaster of a copy":                 {"restore: {bucket: vault, archive: " + other + "}, ", lastLife, lastLife},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w, job := searching(t, tc.spec+recovers)
			same(t, "the source", tc.want, w.startsFrom(job, tc.newest))
			w.Settle()
			w.wantReady()
			same(t, "Jobs", nil, w.Names("Job"))
			if archive := w.status().Backup.Archive; archive == tc.newest {
				t.Errorf("the Database writes to the archive %s, which it was recovered from", archive)
			}
		})
	}
}

func TestRecoverLeavesAnEarlierMomentOfTheSameDatabaseToRestore(t *testing.T) {
	t.Parallel()
	w, job := searching(t, "restore: {bucket: vault, archive: "+lastLife+", time: '2026-02-02T00:00:00Z'}, "+recovers)
	w.startsFrom(job, lastLife)
	if w.cluster().Spec.Bootstrap.Recovery.RecoveryTarget == nil {
		t.Error("the time was dropped")
	}

	w, job = searching(t, "restore: {bucket: vault, archive: team.orders.20260101T100000Z.pg17}, "+recovers)
	w.Answer(job, `{"archive": "`+lastLife+`"}`)
	w.Settle()
	w.wantServing("RestoreFailed", "Remove restore to start from the first")
	same(t, "the Cluster exists", false, w.Has(cluster))
}

func TestRecoverLeavesExistingDataAlone(t *testing.T) {
	t.Parallel()
	w := settled(t, "backup: {bucket: vault}")
	before := w.cluster().Spec
	w.Patch(orders, "spec: {backup: {recover: true}}")
	w.Step(orders)
	same(t, "Jobs", nil, w.Names("Job"))

	w.Delete(orders)
	w.Apply(manifest("orders", recovers))
	w.Step(orders)
	same(t, "Jobs after an undelete", nil, w.Names("Job"))
	w.Settle()
	w.wantReady()
	same(t, "the Cluster", before, w.cluster().Spec)
}
