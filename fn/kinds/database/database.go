// Package database builds a Database: a CloudNativePG Cluster with its databases, users, pooler, extensions and backups.
package database

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/object"
	input "allotment.dev/allotment/input/v1alpha1"
)

// database is what every child of one Database is built from. No method changes it.
type database struct {
	req   *kind.Request
	names names
	spec  v1alpha1.DatabaseSpec
	plan  input.Plan

	// last is the status as it was last reported.
	last v1alpha1.DatabaseStatus

	// cluster is the Cluster as it is now.
	cluster cluster
	// home is known once the restore is.
	home home
}

// buildCluster builds a Database of the built-in class.
func buildCluster(req *kind.Request) (*kind.Result, error) {
	d := &database{req: req, names: namesOf(req), cluster: observeCluster(req, namesOf(req))}
	if err := req.XR.At("spec").Into(&d.spec); err != nil {
		return nil, fmt.Errorf("cannot read the spec: %w", err)
	}
	if err := req.XR.At("status").Into(&d.last); err != nil {
		return nil, fmt.Errorf("cannot read the status: %w", err)
	}
	if !req.Child(keyCluster).Exists() {
		d.pods() // A retained Cluster's pods decide what else is asked for. Asking for them together with it saves a call.
	}
	d.spec.Instances = max(d.spec.Instances, 1)
	var noPlan error
	d.plan, noPlan = req.Plan(cmp.Or(d.spec.Plan, defaultPlan))

	certificates := d.certificates()
	health := d.examine(certificates)
	backups := d.backups()

	s := servers{restore: d.restore()}
	d.home = d.findHome(s.restore)
	awaited := d.awaitedCluster(s.restore)
	s.importing = d.importing(s.restore)
	s.version = d.version(s.restore, backups)
	s.archive = backups.archive(s.version.major)
	s.storage = d.storage(s.restore)
	s.count = d.count(s.storage.size)
	s.parameters = d.parameters(s.storage.size, s.restore)
	built := d.clusterChild(s, health, cmp.Or(awaited, s.count.noRoom, s.restore.wait, backups.wait))
	current := health.problem == nil && d.cluster.revision() == built.revision

	extensions, noExtension := d.wantedExtensions()
	databases := d.databases(extensions)
	pooler := d.poolerChildren()
	pooled := len(pooler) == 0 || pooler[0].Pending == nil
	logins := d.logins(offer{
		authority: certificates.authority, standbys: s.count.instances > 1 && d.cluster.servesStandbys(),
		current: current, pooled: pooled, made: databases.made,
	})

	installed := !slices.ContainsFunc(databases.children, func(c kind.Child) bool { return c.Pending != nil })
	grown := s.storage.growingSince.IsZero()
	importJob, unimported := d.importChildren(s.importing, s.version.image, current && installed && grown && logins.ownerAccepted)

	unfit := findings{refusal: cmp.Or(kind.AsProblem(noPlan), d.checkNoOtherCluster(), d.checkAdoption(), d.checkHome())}
	result := summarize(req.Now, unfit, health.findings, s.restore.findings, backups.findings(),
		s.version.findings, s.storage.findings, s.count.findings, s.parameters.findings, built.findings, findings{refusal: noExtension},
		s.importing.findings)
	if health.problem == nil {
		result.Problem = cmp.Or(result.Problem, unimported)
	}
	result.Children = slices.Concat([]kind.Child{built.Child}, importJob, s.restore.children,
		backups.children(s.archive, current || d.onlyStandbysLag(health, built.revision)),
		d.networkPolicy(), databases.children, pooler, logins.passwords)
	if d.cluster.offered() {
		holdUntilAdopted(result.Children)
	}
	result.Removals = d.leftovers(result.Children)
	result.Bindings, result.Credentials = logins.bindings, d.credentialsShape()
	result.Credentials.Wait = cmp.Or(s.restore.undecided, awaited)
	if awaited != nil {
		// Any other child would act on whichever Cluster gets that name, with its consent or without.
		built.Adopts = true
		result.Children, result.Bindings = append([]kind.Child{built.Child}, s.restore.children...), nil
	}
	result.Status = d.status(health, backups)
	result.Conditions = []kind.Condition{backups.condition()}
	result.Suspended = d.spec.Suspended
	return &result, nil
}

func (d *database) status(h health, b *backups) *v1alpha1.DatabaseStatus {
	status := &v1alpha1.DatabaseStatus{
		Version:              cmp.Or(d.cluster.dataVersion(), d.last.Version),
		ReadyInstances:       d.cluster.readyInstances(),
		Revision:             d.last.Revision,
		OperatorFailingSince: d.operatorFailingSince(),
		Backup:               b.status(),
	}
	if d.home != defaultHome {
		status.Database, status.Owner = d.home.database, d.home.owner
	}
	if h.serving {
		status.Revision = d.cluster.revision()
	}
	return status
}

// timeOf returns the moment that an RFC 3339 text names, or the zero time.
func timeOf(text string) time.Time {
	t, _ := time.Parse(time.RFC3339, text)
	return t
}

// textOf is the reverse of timeOf.
func textOf(moment time.Time) string {
	if moment.IsZero() {
		return ""
	}
	return moment.UTC().Format(time.RFC3339)
}

func createdAt(o object.Object) time.Time { return timeOf(o.Text("metadata", "creationTimestamp")) }
