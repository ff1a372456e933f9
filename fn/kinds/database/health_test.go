package database_test

import (
	"strconv"
	"testing"
	"time"

	cnpg "github.com/cloudnative-pg/cloudnative-pg/api/v1"

	"allotment.dev/allotment/fn/preview/previewtest"
)

const server = "Pod/orders-db-1"

func TestNotReadyUntilTheChangeHasArrived(t *testing.T) {
	for name, c := range map[string]struct{ change, stale string }{
		"the primary has not seen a parameter": {"parameters: {work_mem: 9MB}", cluster},
		"the primary has not seen a user":      {"users: [{name: reports}]", cluster},
		"a standby is missing":                 {"instances: 2", cluster},
		"the pod still has the old size":       {"plan: large", server},
	} {
		t.Run(name, func(t *testing.T) {
			w := settled(t, "")
			w.Freeze(c.stale) // It goes on saying that it is healthy.
			w.change(c.change)
			same(t, "Ready", false, w.Ready(orders))
			w.Thaw(c.stale)
			w.Simulate()
			w.Settle()
			w.wantReady()
		})
	}
}

func TestOperatorsTrouble(t *testing.T) {
	for phase, want := range map[string]struct{ reason, message string }{
		"Not enough disk space":                                                            {"DiskFull", "Raise spec.storage"},
		"Cluster is unrecoverable and needs manual intervention":                           {"OperatorFailed", "needs manual intervention"},
		"Cluster cannot proceed to reconciliation due to an unknown plugin being required": {"OperatorFailed", "Barman Cloud plugin"},
		"Failing over": {"Degraded", "1 of 2 servers are ready"},
	} {
		t.Run(want.reason, func(t *testing.T) {
			w := settled(t, "instances: 2")
			w.setStatus(cluster, phase, "phase")
			w.setStatus(cluster, int64(1), "readyInstances")
			w.Settle()
			w.Advance(3 * time.Minute)
			w.Settle()
			w.wantServing(want.reason, want.message)
			same(t, "there is a binding", true, w.Has("Secret/"+binding))
		})
	}
}

func TestLostVolumes(t *testing.T) {
	w := settled(t, backedUp)
	w.setStatus(cluster, "Cluster is unrecoverable and needs manual intervention", "phase")
	w.setStatus(cluster, int64(0), "pvcCount")
	w.Settle()
	w.wantServing("DataLost", "archive: "+w.status().Backup.Archive)
}

func TestPassingTroubleAsksForNobody(t *testing.T) {
	for _, phase := range []string{cnpg.PhaseFailurePlugin, cnpg.PhaseUnknownPlugin, cnpg.PhaseCannotCreateClusterObjects} {
		w := settled(t, "")
		for range 2 { // The second time is counted from its own start.
			w.setStatus(cluster, phase, "phase")
			w.Settle()
			w.Advance(2 * time.Minute)
			w.Settle()
			w.wantServing("RollingOut", "tries again")
			w.setStatus(cluster, cnpg.PhaseHealthy, "phase")
			w.Settle()
			w.wantReady()
		}
	}
}

func TestVolumesLostWhileSuspended(t *testing.T) {
	w := settled(t, "instances: 2, suspended: true")
	w.Delete("PersistentVolumeClaim/orders-db-1")
	w.Simulate()
	w.Settle()
	w.wantServing("Degraded", "orders-db-1")

	w.Delete("PersistentVolumeClaim/orders-db-2")
	w.Simulate()
	w.Settle()
	w.wantServing("DataLost", "Every volume")
}

func TestNotReadyUntilTheServiceLeadsToTheServer(t *testing.T) {
	for name, change := range map[string]string{"replaced": "plan: large", "resumed": "suspended: false"} {
		t.Run(name, func(t *testing.T) {
			w := settled(t, "suspended: "+strconv.FormatBool(name == "resumed"))
			w.Patch(orders, "spec: {"+change+"}")
			w.Step(orders)
			w.Simulate()
			w.SetStatus(server, `{phase: Running, conditions: [{type: Ready, status: "True", lastTransitionTime: "`+w.Now().Format(time.RFC3339)+`"}]}`)
			w.Settle()
			same(t, "Ready with a pod that has just become so", false, w.Ready(orders))
			w.Advance(10 * time.Second)
			w.Settle()
			w.wantReady()
		})
	}
}

func TestSlotsCannotFillTheVolume(t *testing.T) {
	for spec, want := range map[string]string{"instances: 2, storage: 10Gi": "2560MB", "storage: 512Mi": "128MB"} {
		same(t, spec, want, settled(t, spec).cluster().Spec.PostgresConfiguration.Parameters["max_slot_wal_keep_size"])
	}
}

func TestStandbysHaveSlotsOnlyWithoutAnArchive(t *testing.T) {
	for spec, want := range map[string]bool{"instances: 2": true, "instances: 2, backup: {bucket: vault}": false} {
		slots := settled(t, spec).cluster().Spec.ReplicationSlots
		same(t, spec, want, slots == nil || slots.HighAvailability.GetEnabled())
	}
}

func TestExtensionBringsWhatItNeeds(t *testing.T) {
	for _, list := range []string{"earthdistance", "earthdistance, cube", "cube, earthdistance"} {
		w := settled(t, "extensions: ["+list+"]")
		var installed []string
		for _, extension := range previewtest.As[cnpg.Database](w.World, "Database.postgresql.cnpg.io/orders-db").Spec.Extensions {
			installed = append(installed, extension.Name)
		}
		same(t, list, []string{"cube", "earthdistance"}, installed)
	}

	w := empty(t)
	w.settings("postgres: {extensions: {cube: false}}")
	w.create("orders", "extensions: [citext, earthdistance]")
	w.wantServing("InvalidSpec", `spec.extensions[1]: "earthdistance" needs "cube", which may not be installed`)
}

func TestQuota(t *testing.T) {
	for name, c := range map[string]struct{ quota, reason, message string }{
		"room":         {"status: {hard: {limits.memory: 1Gi}, used: {limits.memory: 512Mi}}", "RollingOut", ""},
		"memory":       {"status: {hard: {limits.memory: 1Gi}, used: {limits.memory: 513Mi}}", "QuotaExceeded", "1Gi of limits.memory, and 512Mi more"},
		"storage":      {"status: {hard: {requests.storage: 15Gi}, used: {requests.storage: 10Gi}}", "QuotaExceeded", "10Gi more"},
		"no CPU limit": {`status: {hard: {limits.cpu: "4"}}`, "QuotaExceeded", "which the plan does not set"},
		"other pods":   {`spec: {scopes: [BestEffort]}` + "\n" + `status: {hard: {pods: "0"}}`, "RollingOut", ""},
	} {
		t.Run(name, func(t *testing.T) {
			w := settled(t, "")
			w.Load("apiVersion: v1\nkind: ResourceQuota\nmetadata: {name: share}\n" + c.quota)
			w.Freeze(cluster)
			w.change("instances: 2")
			w.wantServing(c.reason, c.message)
		})
	}
}

func TestNoServerIsAskedForWhoseVolumeAQuotaRefuses(t *testing.T) {
	w := settled(t, "")
	w.Load("apiVersion: v1\nkind: ResourceQuota\nmetadata: {name: share}\nstatus: {hard: {requests.storage: 25Gi}, used: {requests.storage: 10Gi}}")
	w.change("instances: 3")
	w.wantServing("QuotaExceeded", "20Gi more")
	same(t, "instances", 1, w.cluster().Spec.Instances)
	w.change("instances: 2")
	w.wantReady()

	w.create("large", "storage: 16Gi")
	w.wantCondition("Database/large", "Serving", "QuotaExceeded", "16Gi more")
	same(t, "there is a Cluster", false, w.Has("Cluster/large-db"))
}

func TestSynchronousCommits(t *testing.T) {
	standbys := func(w world) int {
		if s := w.cluster().Spec.PostgresConfiguration.Synchronous; s != nil {
			return s.Number
		}
		return 0
	}
	for spec, want := range map[string]int{"instances: 1": 0, "instances: 2": 0, "instances: 3": 1, "instances: 4": 2, "instances: 5": 2} {
		w := settled(t, spec)
		same(t, spec+": standbys", want, standbys(w))
		same(t, spec+": disruption budget", spec != "instances: 1", *w.cluster().Spec.EnablePDB)
	}

	w := settled(t, "")
	w.Freeze(cluster)
	w.change("instances: 3")
	same(t, "while the first standby is being copied", 0, standbys(w))
	w.setStatus(cluster, int64(2), "readyInstances")
	w.Settle()
	same(t, "once it is up", 1, standbys(w))
	w.setStatus(cluster, int64(1), "readyInstances")
	w.Settle()
	same(t, "after it has failed", 1, standbys(w))
}

func TestGrowth(t *testing.T) {
	w := settled(t, "storage: 10Gi")
	w.change("storage: 20Gi")
	w.wantReady()
	same(t, "size", "20Gi", w.cluster().Spec.StorageConfiguration.Size)

	resizing := func() bool { return *w.cluster().Spec.StorageConfiguration.ResizeInUseVolumes }
	w.Freeze("PersistentVolumeClaim/orders-db-1")
	w.change("storage: 1Ti")
	w.wantServing("RollingOut", "growing to 1Ti")

	w.Advance(2 * time.Minute)
	w.Settle()
	w.wantServing("GrowthFailed", "stays at 20Gi")
	same(t, "the operator keeps trying", false, resizing())

	w.Advance(8 * time.Minute)
	w.Settle()
	same(t, "the operator tries again later", true, resizing())

	w.change("storage: null")
	w.wantReady()
	same(t, "size", "20Gi", w.cluster().Spec.StorageConfiguration.Size)
	same(t, "validation", "", w.cluster().Annotations["cnpg.io/validation"])
}

func TestSuspendedFromTheStart(t *testing.T) {
	w := settled(t, "suspended: true, pooler: {}, backup: {bucket: vault}, extensions: [citext]")
	w.wantServing("Suspended", "")
	w.wantBackedUp("Suspended", "")
	same(t, "servers", 0, w.status().ReadyInstances)

	w.change("suspended: false")
	w.wantServing("Available", "")
	w.wantBackedUp("Available", "")
	same(t, "there is a pooled-uri", true, w.Secret(binding)["pooled-uri"] != "")
}

func TestExtensions(t *testing.T) {
	w := settled(t, "extensions: [vector]")
	w.SetStatus("Database.postgresql.cnpg.io/orders-db", `{applied: false, extensions: [{name: vector, applied: false, message: not available}]}`)
	w.Settle()
	w.wantServing("ExtensionFailed", "vector cannot be installed: not available")

	w.change("extensions: [citext, dblink]")
	w.wantServing("InvalidSpec", `spec.extensions[1]: "dblink" may not be installed`)
}

func TestParameters(t *testing.T) {
	w := settled(t, "")
	for _, c := range []struct{ name, value, refusal string }{
		{"work_mem", "64kB", ""},
		{"work_mem", "1.5GB", ""},
		{"work_mem", "63kB", "Use 64kB to 2GB"},
		{"work_mem", "16mb", "Use 64kB to 2GB"},
		{"work_mem", "4096", "Use 64kB to 2GB"},
		{"work_mem", "5min", "Use 64kB to 2GB"},
		{"work_mem", `4MB'\nfsync = off`, "Use 64kB to 2GB"},
		{"statement_timeout", "0", ""},
		{"statement_timeout", "25d", "Use 1s to 24d, or 0"},
		{"max_connections", "50.5", "Use 20 to 2000"},
		{"max_connections", "099", "Use 20 to 2000"},
		{"random_page_cost", "2", ""},
		{"jit", "maybe", "Use on, or off"},
		{"fsync", "off", `"fsync" may not be set`},
	} {
		w.change("parameters: null")
		w.change("parameters: {" + c.name + `: "` + c.value + `"}`)
		if c.refusal == "" {
			same(t, c.name, c.value, w.cluster().Spec.PostgresConfiguration.Parameters[c.name])
		} else {
			w.wantServing("InvalidSpec", c.refusal)
		}
	}
}

func TestSuspensionThatCannotBegin(t *testing.T) {
	w := settled(t, "instances: 2")
	w.setStatus(cluster, []any{map[string]any{"type": "cnpg.io/hibernation", "status": "False", "reason": "WaitingForHealthy"}}, "conditions")
	w.change("suspended: true")
	w.wantServing("RollingOut", "only once all are healthy")

	w.SetStatus("Pod/orders-db-2", `{phase: Pending, conditions: [{type: PodScheduled, status: "False", reason: Unschedulable, message: no room}]}`)
	w.Settle()
	w.wantServing("Unschedulable", "The servers go on running")
}

// Only a running primary removes that object's finalizer.
func TestExtensionsAreNotDeletedWhileSuspended(t *testing.T) {
	const extensions = "Database.postgresql.cnpg.io/orders-db"
	w := settled(t, "extensions: [citext]")
	uid := w.Get(extensions).GetUID()
	w.change("suspended: true, extensions: null")
	w.Delete(orders)
	w.create("orders", "suspended: true")
	w.wantReady()
	same(t, "UID", uid, w.Get(extensions).GetUID())

	w.change("suspended: false")
	w.wantReady()
	same(t, "it is there once resumed", false, w.Has(extensions))
}
