package database

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	cnpg "github.com/cloudnative-pg/cloudnative-pg/api/v1"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/kinds/workload"
	"allotment.dev/allotment/fn/object"
)

// phaseDiskFull is the one phase for which the operator has no constant.
const phaseDiskFull = "Not enough disk space"

// waitingForHealthy is the reason of a hibernation that has not begun.
const waitingForHealthy = "WaitingForHealthy"

// The values of labelJobRole.
const (
	jobRestore = "full-recovery"
	jobUpgrade = "major-upgrade"
)

// routeDelay is how long a server has to be ready before it counts. A Service leads to it only once the endpoints and then every
// node's rules have followed, and no object says when that is.
const routeDelay = 5 * time.Second

// operatorPatience is how long the operator may go on failing at something that it retries, before a person is asked for.
const operatorPatience = 3 * time.Minute

// health is how a Cluster is doing, measured against its own spec.
type health struct {
	// serving says that every server is up and runs that spec.
	serving bool
	// problem is nil when the Cluster is serving, or has stopped as it was asked to.
	problem *kind.Problem

	findings findings
}

func (d *database) examine(certs certificates) health {
	c := d.cluster
	switch {
	case !c.Exists():
		return health{problem: kind.Problemf(v1alpha1.ReasonProvisioning, "Waiting for PostgreSQL to be set up.")}
	case c.hibernating() && c.Condition(hibernation).True():
		return health{problem: cmp.Or(d.lostWhileStopped(), certs.mismatch)}
	case certs.mismatch != nil:
		return health{problem: certs.mismatch}
	case !c.hibernating() && !c.recovering() && d.runsItsSpec():
		if d.spec.Suspended {
			return health{serving: true, problem: stopping()}
		}
		return health{serving: true}
	}

	h := health{findings: findings{changesAt: []time.Time{d.req.Now.Add(workload.Recheck)}}}
	for _, pod := range d.pods() {
		h.findings.changesAt = append(h.findings.changesAt, routedAt(pod))
	}
	switch {
	case c.hibernating() && c.Condition(hibernation).Reason == waitingForHealthy:
		h.problem = d.cannotStop()
	case c.hibernating():
		h.problem = cmp.Or(d.operatorFailure(), stopping())
	default:
		h.problem = cmp.Or(d.operatorFailure(), d.quotaFailure(), d.podFailure(), d.progress())
	}
	return h
}

// lostWhileStopped looks at the volumes of a stopped Cluster, whose phase stays healthy whatever becomes of them.
func (d *database) lostWhileStopped() *kind.Problem {
	c := d.cluster
	if c.Int("status", "instances") == 0 {
		return d.volumesLost()
	}
	primary, volumes := c.Text("status", "currentPrimary"), slices.Collect(c.Items("status", "instanceNames"))
	if len(volumes) == 0 || slices.ContainsFunc(volumes, func(name object.Object) bool { return name.Text() == primary }) {
		return nil
	}
	return kind.Problemf(v1alpha1.ReasonDegraded,
		"The volume of the primary, %s, has been deleted. A standby takes over when the Database is resumed.", primary)
}

func (d *database) volumesLost() *kind.Problem {
	return kind.Problemf(v1alpha1.ReasonDataLost,
		"Every volume of Cluster %s has been deleted, and it is not started again empty. Delete that Cluster. "+
			"To start afresh, then delete this Database and apply it again. %s", d.cluster.Name(), d.ifLost())
}

func (d *database) runsItsSpec() bool {
	c := d.cluster
	// The pods are looked at only until they have been seen to serve, so that at rest they are neither sent nor watched.
	atRest := d.last.Revision == c.revision() && d.req.XR.Condition(v1alpha1.ConditionServing).Reason == string(v1alpha1.ReasonAvailable)
	return (atRest || len(d.currentPods()) == int(c.instances())) && c.phase() == cnpg.PhaseHealthy &&
		c.readyInstances() == c.instances() && c.Int("status", "instances") == int64(c.instances()) &&
		c.roleIs(prefixRevision+c.revision(), cnpg.RoleStatusReconciled) && !c.rolesPending()
}

// routedAt returns when the Services can be taken to lead to a pod that is ready.
func routedAt(pod object.Object) time.Time {
	for condition := range pod.Items("status", "conditions") {
		if condition.Text("type") == "Ready" {
			return timeOf(condition.Text("lastTransitionTime")).Add(routeDelay)
		}
	}
	return time.Time{}
}

// onlyStandbysLag reports whether an ailing Cluster has a primary that needs no replacing, given the revision that was just built.
// Such a Cluster needs its backups all the more.
func (d *database) onlyStandbysLag(h health, revision string) bool {
	c := d.cluster
	if h.problem == nil || c.readyInstances() == 0 || c.recovering() {
		return false
	}
	return c.revision() == d.last.Revision || d.established() && c.revision() == revision &&
		c.roleIs(prefixRevision+revision, cnpg.RoleStatusReconciled) && slices.Contains(d.currentPods(), c.Text("status", "currentPrimary"))
}

// currentPods returns the names of the servers that can be reached and are made from the Cluster's spec.
func (d *database) currentPods() (current []string) {
	want := variable(d.cluster.At("spec"), variablePodRevision)
	for _, pod := range d.pods() {
		if pod.Label(labelPodRole) != "instance" || pod.Deleting() || !pod.Condition("Ready").True() || routedAt(pod).After(d.req.Now) {
			continue
		}
		for container := range pod.Items("spec", "containers") {
			if container.Text("name") == "postgres" && variable(container, variablePodRevision) == want {
				current = append(current, pod.Name())
			}
		}
	}
	return current
}

func (d *database) pods() []object.Object { return d.req.List("v1", "Pod", d.names.pods()) }

// failedAttempts counts the failed pods of one of the operator's jobs.
func (d *database) failedAttempts(job string) int {
	failed := 0
	for _, pod := range d.pods() {
		if pod.Label(labelJobRole) == job && pod.Text("status", "phase") == "Failed" {
			failed++
		}
	}
	return failed
}

func (d *database) jobLogs(job string) string {
	return "kubectl logs -n " + d.req.Namespace + " --all-containers -l " + labelCluster + "=" + d.names.cluster() + "," + labelJobRole + "=" + job
}

func (d *database) operatorFailure() *kind.Problem {
	c := d.cluster
	restoreFailures, upgradeFailures := d.failedAttempts(jobRestore), d.failedAttempts(jobUpgrade)
	// A restore's first attempt may fail only because the plugin's rights have not arrived yet.
	if c.recovering() && !c.started() && (restoreFailures > 1 || c.phase() == cnpg.PhaseUnrecoverable) {
		return d.restoreFailure()
	}
	if c.phase() == cnpg.PhaseUnrecoverable && d.established() && c.Int("status", "pvcCount") == 0 {
		return d.volumesLost()
	}
	if since := d.operatorFailingSince(); since != "" && d.req.Now.Sub(timeOf(since)) < operatorPatience {
		return nil
	}
	switch c.phase() {
	case cnpg.PhaseMajorUpgrade:
		if upgradeFailures > 0 {
			return kind.FieldProblemf(v1alpha1.ReasonUpgradeFailed, "spec.version",
				"the upgrade has failed, and the database is down. Set the version back to %d to start it again. "+
					"For the cause, run: %s", c.dataVersion(), d.jobLogs(jobUpgrade))
		}
	case phaseDiskFull:
		// In this phase the operator stops before it gets to the volumes.
		return kind.Problemf(v1alpha1.ReasonDiskFull,
			"A server has stopped because its volume is full. Raise spec.storage, and ask the platform team to give the same size to "+
				"the PersistentVolumeClaims labelled %s=%s. If BackedUp is false, fix that too: what cannot be archived stays on the volume.",
			labelCluster, c.Name())
	case cnpg.PhaseUnknownPlugin, cnpg.PhaseFailurePlugin:
		return kind.Problemf(v1alpha1.ReasonOperatorFailed,
			"CloudNativePG cannot use its Barman Cloud plugin, which backup and restore need. Ask the platform team to install or repair it.")
	case cnpg.PhaseUnrecoverable, cnpg.PhaseCannotCreateClusterObjects, cnpg.PhaseDefinitionInvalid:
		return kind.Problemf(v1alpha1.ReasonOperatorFailed, "CloudNativePG cannot go on with Cluster %s: %s. Ask the platform team.",
			c.Name(), sentence(cmp.Or(c.Text("status", "phaseReason"), c.phase())))
	}
	return nil
}

// operatorFailingSince returns when the Cluster entered a phase that any one error causes, such as a conflict, a cache that lags
// or a plugin that restarts. It is "" in any other phase. The Cluster itself does not say.
func (d *database) operatorFailingSince() string {
	switch d.cluster.phase() {
	case cnpg.PhaseUnknownPlugin, cnpg.PhaseFailurePlugin, cnpg.PhaseCannotCreateClusterObjects:
		return cmp.Or(d.last.OperatorFailingSince, textOf(d.req.Now))
	default:
		return ""
	}
}

func (d *database) podFailure() *kind.Problem {
	problem := workload.Diagnose(d.req, d.names.pods(), workload.Advice{})
	// A server that replays its log, or a job that waits for its Secret, is slow and not at fault.
	if problem != nil && (problem.Reason == v1alpha1.ReasonHealthCheckFailing || problem.Reason == v1alpha1.ReasonWaitingForBinding) {
		return nil
	}
	return problem
}

func (d *database) progress() *kind.Problem {
	c := d.cluster
	stuck := maps.Collect(c.Entries("status", "managedRolesStatus", "cannotReconcile"))
	switch {
	case c.recovering():
		return restoring()
	case !d.established():
		return kind.Problemf(v1alpha1.ReasonProvisioning,
			"Waiting for PostgreSQL to be set up. If this lasts, see the events of Cluster %s.", c.Name())
	case d.operatorFailingSince() != "":
		return kind.Problemf(v1alpha1.ReasonRollingOut, "CloudNativePG has met an error, and tries again. See the status of Cluster %s.", c.Name())
	case c.phase() == cnpg.PhaseMajorUpgrade:
		return kind.Problemf(v1alpha1.ReasonRollingOut, "Upgrading to PostgreSQL %d. The database is down until that is done.", majorOf(c.image()))
	case len(stuck) > 0:
		return kind.Problemf(v1alpha1.ReasonRollingOut, "Waiting for PostgreSQL to accept the users %s. If this lasts, see the status of Cluster %s.",
			strings.Join(slices.Sorted(maps.Keys(stuck)), ", "), c.Name())
	case d.last.Revision == c.revision() && c.readyInstances() < c.instances() && !d.resuming():
		return kind.Problemf(v1alpha1.ReasonDegraded, "%d of %d servers are ready. CloudNativePG is bringing the rest back.",
			c.readyInstances(), c.instances())
	default:
		return kind.Problemf(v1alpha1.ReasonRollingOut, "Waiting for every server to run the current spec.")
	}
}

// resuming reports whether the servers are missing because the Database was suspended until now.
func (d *database) resuming() bool {
	reason := v1alpha1.Reason(d.req.XR.Condition(v1alpha1.ConditionServing).Reason)
	return reason == v1alpha1.ReasonSuspended || reason == v1alpha1.ReasonRollingOut
}

func (d *database) cannotStop() *kind.Problem {
	cause := cmp.Or(d.operatorFailure(), d.quotaFailure(), d.podFailure(),
		kind.Problemf(v1alpha1.ReasonRollingOut, "If this lasts, see the events of Cluster %s.", d.cluster.Name()))
	return kind.Problemf(cause.Reason, "The servers go on running: CloudNativePG stops them only once all are healthy. %s", cause.Message)
}

func stopping() *kind.Problem {
	return kind.Problemf(v1alpha1.ReasonRollingOut, "Waiting for the servers to stop.")
}

// sentence trims an operator's words to fit inside a message.
func sentence(text string) string {
	const limit = 300
	text = strings.Join(strings.Fields(text), " ")
	return strings.TrimSuffix(text[:min(len(text), limit)], ".")
}
