// Package database builds a Database: a CloudNativePG Cluster with its users, pooler, extensions and backups.
package database

import (
	"cmp"
	"fmt"
	"time"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/kinds/workload"
	"allotment.dev/allotment/fn/object"
	input "allotment.dev/allotment/input/v1alpha1"
)

// database is what every child of one Database is built from.
type database struct {
	req   *kind.Request
	names names
	spec  v1alpha1.DatabaseSpec
	plan  input.Plan

	// last is the status as it was last reported.
	last v1alpha1.DatabaseStatus

	// cluster is the Cluster as it is now, and health is how it is doing.
	cluster cluster
	health  health

	result kind.Result
}

// Build returns what a Database should consist of.
func Build(req *kind.Request) (*kind.Result, error) {
	d := &database{req: req, names: names(req.Name)}
	if err := req.XR.At("spec").Into(&d.spec); err != nil {
		return nil, fmt.Errorf("cannot read the spec: %w", err)
	}
	if err := req.XR.At("status").Into(&d.last); err != nil {
		return nil, fmt.Errorf("cannot read the status: %w", err)
	}
	d.spec.Instances = max(d.spec.Instances, 1)
	d.cluster = observeCluster(req, d.names)
	d.health = d.examine()

	var err error
	if d.plan, err = req.Plan(cmp.Or(d.spec.Plan, "small")); err != nil {
		d.refuse(kind.Problemf(v1alpha1.ReasonInvalidSpec, "%s", err))
	}

	restore := d.restore()
	backups := d.backups()
	version := d.version(restore, backups)
	archive := backups.archive(version.major)
	storage := d.storage(restore)
	noRoom := d.fitVolumes(storage.size)
	built, revision := d.clusterChild(version, storage, restore, archive)
	if !d.cluster.Exists() {
		built.Wait = cmp.Or(noRoom, restore.wait, backups.wait)
	}
	current := d.health.problem == nil && d.cluster.revision() == revision

	d.add(built)
	d.add(restore.children...)
	d.add(backups.children(archive, current || d.onlyStandbysLag(revision))...)
	d.add(d.networkPolicy()...)
	d.add(d.extensions()...)
	pooled := d.addPooler()
	d.addLogins(current, pooled)
	d.adoptLeftovers()

	status := &v1alpha1.DatabaseStatus{
		Version:        cmp.Or(d.cluster.dataVersion(), d.last.Version),
		ReadyInstances: d.cluster.readyInstances(),
		Revision:       d.last.Revision,
		Backup:         backups.status(),
	}
	if d.health.serving {
		status.Revision = d.cluster.revision()
	}
	d.result.Status = status
	d.result.Conditions = []kind.Condition{backups.condition()}
	if backups.unsettled() {
		// Crossplane drops events after a burst of them, as a start causes, and a Ready resource is seldom polled.
		d.recheckAt(req.Now.Add(workload.Recheck))
	}
	d.result.Suspended = d.spec.Suspended
	return &d.result, nil
}

func (d *database) add(children ...kind.Child) {
	d.result.Children = append(d.result.Children, children...)
}

// refuse holds the Database for the first problem that it is given. Building goes on, so that scaling, suspension and a
// rotation still get through.
func (d *database) refuse(problem *kind.Problem) {
	d.result.Refusal = cmp.Or(d.result.Refusal, problem)
}

// report keeps the Database from being Ready, and holds nothing. The first problem that says more than RollingOut is shown.
func (d *database) report(problem *kind.Problem) {
	if shown := d.result.Problem; problem != nil && (shown == nil || shown.Reason == v1alpha1.ReasonRollingOut) {
		d.result.Problem = problem
	}
}

// recheckAt asks for a reconcile at a moment when the outcome changes although no object does.
func (d *database) recheckAt(moment time.Time) {
	if wait := moment.Sub(d.req.Now); wait > 0 && (d.result.Recheck == 0 || wait < d.result.Recheck) {
		d.result.Recheck = wait
	}
}

// rotate lets a Secret that exists through a hold when one of its keys has a new value. A leaked password cannot wait for a
// policy to be met, and a rotation that stopped halfway would lock everyone out.
func (d *database) rotate(childKey, dataKey, value string) {
	if old, exists := d.req.Child(childKey).SecretValue(dataKey); exists && old != value {
		d.result.PassesHolds = append(d.result.PassesHolds, childKey)
	}
}

// timeOf returns the moment that an RFC 3339 text names, or the zero time.
func timeOf(text string) time.Time {
	t, _ := time.Parse(time.RFC3339, text)
	return t
}

func createdAt(o object.Object) time.Time { return timeOf(o.Text("metadata", "creationTimestamp")) }
