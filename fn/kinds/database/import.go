package database

import (
	"cmp"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/kinds/workload"
	"allotment.dev/allotment/fn/object"
)

// annotationImport, on a Cluster, says how its import stands. A Cluster that has none was not made for one, and never gets one.
const annotationImport = "allotment.dev/import"

// The values of annotationImport.
const (
	importPending = "pending"
	importDone    = "done"
	// importSkipped is on a Cluster that has started from a backup, which has what was imported and all that has happened since.
	importSkipped = "skipped"
)

// importing is a Database's copy from a server elsewhere.
type importing struct {
	findings

	// mark is the next value of annotationImport.
	mark string
}

// awaitsImport reports whether the Cluster's data is not whole yet. Until the Cluster is seen to say that it is, nothing may use it
// or back it up.
func (d *database) awaitsImport() bool {
	return d.spec.Import != nil && (!d.cluster.Exists() || d.cluster.Annotation(annotationImport) == importPending)
}

func (d *database) importing(r restore) importing {
	c := d.cluster
	i := importing{mark: c.Annotation(annotationImport)}
	switch {
	case d.spec.Import == nil:
		if i.mark == importPending {
			i.mark = "" // The Database is used from now on, so a later one must not import into it.
		}
	case !c.Exists() && r.active:
		i.mark = importSkipped
	case !c.Exists():
		i.mark = importPending
	case i.mark == "":
		i.refusal = kind.FieldProblemf(v1alpha1.ReasonInvalidSpec, "spec.import",
			"the Cluster %s already has data of its own, which an import never touches. Remove import to use that data, or import "+
				"into a Database of another name.", c.Name())
	case i.mark == importPending:
		i.changesAt = []time.Time{d.req.Now.Add(workload.Recheck)}
		if workload.OutcomeOf(d.req, d.req.Child(keyImport).Object) == workload.Succeeded {
			i.mark = importDone
		}
	}
	return i
}

// heldChanges records a success during a hold, too: the pod that shows it may not last.
func (i importing) heldChanges() []kind.Change {
	if i.mark != importDone {
		return nil
	}
	return []kind.Change{kind.SetAnnotation(kind.Steering, annotationImport, importDone)}
}

// importChildren returns the Job while there is a use for it, and why the Database waits if the Job does not say. ready says that the
// servers run the spec, and have its extensions and its storage.
func (d *database) importChildren(i importing, image string, ready bool) ([]kind.Child, *kind.Problem) {
	if !d.cluster.Exists() || !d.awaitsImport() || d.spec.Suspended {
		return nil, nil
	}
	job, secret := d.req.Child(keyImport), d.req.Get(kind.Secret(d.spec.Import.Secret))
	if i.mark == importDone {
		return []kind.Child{job.Kept(keyImport)}, d.copying()
	}

	built := d.importJob(image, secret)
	child := kind.Child{Key: keyImport, Object: built, Held: kind.Hold{Always: true}}
	switch {
	case !job.Exists():
		child.Held.For, child.Pending = d.missingURL(secret), d.copying()
		if !ready && child.Held.For == nil {
			child.Held.For = kind.Problemf(v1alpha1.ReasonProvisioning, "The import starts once PostgreSQL is set up.")
		}
	case job.Deleting():
		return nil, d.copying()
	default:
		var again bool
		child.Pending, again = d.importProgress(job.Object)
		// A Job cannot change, so it is made again. That is always safe: a run that finds the copy there changes nothing.
		corrected := job.Annotation(annotationAttempt) != built.Annotations[annotationAttempt]
		if again || corrected && child.Pending.Reason != v1alpha1.ReasonProvisioning {
			return nil, d.copying()
		}
	}
	return []kind.Child{child}, nil
}

func (d *database) missingURL(secret object.Object) *kind.Problem {
	spec := d.spec.Import
	switch {
	case !secret.Exists():
		return kind.FieldProblemf(v1alpha1.ReasonWaitingForBinding, "spec.import.secret",
			"waiting for the Secret %s. Create it, with the URL of the database to import under the key %s.", spec.Secret, spec.Key)
	case !secret.At("data", spec.Key).Exists():
		return kind.FieldProblemf(v1alpha1.ReasonWaitingForBinding, "spec.import.key", "the Secret %s needs the key %s.", spec.Secret, spec.Key)
	default:
		return nil
	}
}

// importProgress says how a Job that has not succeeded is doing, or that it has lost its pod, and with it the outcome.
func (d *database) importProgress(job object.Object) (problem *kind.Problem, again bool) {
	if workload.OutcomeOf(d.req, job) != workload.Failed {
		return cmp.Or(workload.Stuck(d.req, job, workload.Advice{}), d.copying()), false
	}
	pods := slices.DeleteFunc(slices.Clone(d.req.List("v1", "Pod", map[string]string{batchv1.JobNameLabel: job.Name()})),
		func(pod object.Object) bool { return pod.Deleting() || pod.Controller().Text("uid") != job.UID() })
	switch {
	case len(pods) == 0:
		return d.copying(), true
	case pods[0].Text("status", "phase") != "Failed":
		return d.copying(), false // This reading of the pod is older than that of the Job.
	default:
		return d.importFailure(job, pods[0]), false
	}
}

func (d *database) copying() *kind.Problem {
	return kind.Problemf(v1alpha1.ReasonProvisioning, "Importing the data. The bindings are published once it is whole. See: %s", d.importLogs())
}

func (d *database) importLogs() string {
	return "kubectl logs -n " + d.req.Namespace + " job/" + d.names.importJob()
}
