package database

import (
	"time"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/kinds/workload"
	"allotment.dev/allotment/internal/archive"
)

// annotationRecovered, on a Cluster, is the archive that backup.recover started it from.
const annotationRecovered = "allotment.dev/recovered"

const fieldRecover = "spec.backup.recover"

// recovery is what backup.recover has found.
type recovery struct {
	findings

	// archive is the one to start from, or "" if the Database starts as it would without recover.
	archive string

	// wait says why that is not known yet. Until it is, nothing may be created or generated.
	wait     *kind.Problem
	children []kind.Child
}

// recovery asks the bucket for the newest backup, unless there is a Cluster.
func (d *database) recovery() recovery {
	spec := d.spec.Backup
	if d.cluster.Exists() {
		return recovery{archive: d.cluster.Annotation(annotationRecovered)}
	}
	if spec == nil || !spec.Recover {
		return recovery{}
	}

	runner := archive.Runner{Request: d.req, Plan: d.plan}
	runner.Pods() // Asking for them together with the binding saves a call.
	l, unbound := archive.Locate(d.req, "spec.backup.bucket", spec.Bucket)
	if unbound != nil {
		return recovery{wait: unbound}
	}
	question := archive.Search(fieldRecover, spec.Bucket, l)
	question.Pod = runner.Pod(archive.StepFind, runner.Newest(archive.Binding(spec.Bucket), archive.Barman, "pg[1-9][0-9]"+homePattern))
	reply := runner.Ask(question)

	r := recovery{wait: reply.Wait, children: reply.Children}
	if r.wait != nil {
		r.changesAt = []time.Time{d.req.Now.Add(workload.Recheck)}
		return r
	}
	named := ""
	if d.spec.Restore != nil {
		named = d.spec.Restore.Archive
	}
	var recovers bool
	if recovers, r.wait = archive.Recovers(d.req, fieldRecover, reply.Archive, named); recovers {
		r.archive = reply.Archive
	}
	return r
}

// restoreSpec returns the restore that the Cluster starts with, or nil.
func (d *database) restoreSpec(found recovery) *v1alpha1.DatabaseRestore {
	if found.archive != "" && d.spec.Backup != nil {
		return &v1alpha1.DatabaseRestore{Bucket: d.spec.Backup.Bucket, Archive: found.archive}
	}
	return d.spec.Restore
}
