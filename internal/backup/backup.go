// Package backup backs up a resource's volume and generated values with restic, and brings them back.
//
// A kind describes what it has as a Subject. Prepare says whether its pods may start, and Finish adds the rest to its result.
package backup

import (
	"cmp"
	"slices"
	"time"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/kinds/volume"
	"allotment.dev/allotment/fn/kinds/workload"
	"allotment.dev/allotment/internal/archive"
)

// Subject is what one resource has to back up, and what its spec asks for.
type Subject struct {
	archive.Runner

	// Field is the path of the object that has the fields backup and restore, such as spec.disk.
	Field   string
	Backup  *v1alpha1.FileBackup
	Restore *v1alpha1.DiskRestore

	// Volume is nil for a resource that has only generated values.
	Volume *Volume

	// HasValues says that the kind's generated values are part of its data, and Generates that the spec calls for some now.
	HasValues, Generates bool

	Suspended bool
}

// Volume is a claim that one pod at a time writes to.
type Volume struct {
	Key, Name string

	// Writer is the value of v1alpha1.LabelWriter on that pod, and Components are those that it may have.
	Writer     string
	Components []string

	// Idle says that the spec asks for no such pod now. Stopped says that there is none, and that none is about to start.
	Idle, Stopped bool

	// Skip is the name of files that are no part of the data, wherever they are.
	Skip string

	// Folder, if set, returns the folder in which a resource of a name keeps its data. A restore under another name moves that.
	Folder func(name string) string
}

// Work is all that backups and a restore call for.
type Work struct {
	Subject

	claim   kind.Existing
	restore restore
}

// Prepare finds out whether the resource has to be filled from a backup first. It asks for nothing if the spec has no use for it.
func Prepare(s Subject) *Work {
	w := &Work{Subject: s}
	if s.Volume != nil {
		w.claim = s.ChildOrRetained(s.Volume.Key, volume.Ref(s.Volume.Name))
	}
	w.restore = w.planRestore()
	return w
}

// Wait says why no pod may start with the resource's volume or values, or is nil.
func (w *Work) Wait() *kind.Problem { return w.restore.wait }

// Filling reports whether the volume is part of the way through a restore, so that pods which have it must stop. It ends only
// once the claim is seen to say so.
func (w *Work) Filling() bool {
	return w.restore.marks.filling != "" || w.claim.Annotation(annotationFilling) != ""
}

// Finish adds the children, the condition and the refusals to a result that has the volume's child. It returns the two fields of the
// status.
func (w *Work) Finish(result *kind.Result) (status *v1alpha1.FileBackupStatus, restoredFrom string) {
	r, b := w.restore, w.backups()
	if w.Volume != nil {
		if i := slices.IndexFunc(result.Children, func(c kind.Child) bool { return c.Key == w.Volume.Key }); i >= 0 {
			result.Children[i] = w.markClaim(result.Children[i])
		}
	}
	result.Children = slices.Concat(result.Children, r.children, b.children)
	result.Credentials.Wait, result.Credentials.Restored = r.valuesWait, r.values
	result.Held.For = cmp.Or(result.Held.For, r.refusal, b.refusal)
	result.Problem = cmp.Or(r.problem, r.wait, result.Problem)
	if w.Backup != nil || w.XR.Condition(v1alpha1.ConditionBackedUp).Status != "" {
		result.Conditions = append(result.Conditions, b.condition())
	}

	if cmp.Or(r.problem, r.wait) != nil {
		recheck(result, workload.Recheck)
	}
	recheck(result, b.recheck)
	return b.status, w.claim.Annotation(annotationRestoredFrom)
}

func recheck(result *kind.Result, within time.Duration) {
	if within > 0 && (result.Recheck == 0 || within < result.Recheck) {
		result.Recheck = within
	}
}

// Inputs returns the Secrets that the fields backup and restore of an object of the spec name.
func Inputs(field string, backup *v1alpha1.FileBackup, restore *v1alpha1.FileRestore) (inputs []kind.Input) {
	add := func(field, bucket string, keySecret v1alpha1.LocalName) {
		inputs = append(inputs, archive.Inputs(field+".bucket", bucket)...)
		if keySecret != "" {
			inputs = append(inputs, kind.Input{Field: field + ".keySecret", Kind: "Secret", Name: string(keySecret), Keys: []string{dataKey}})
		}
	}
	if backup != nil {
		add(field+".backup", backup.Bucket, backup.KeySecret)
	}
	if restore != nil {
		add(field+".restore", restore.Bucket, restore.KeySecret)
	}
	return inputs
}

// timeOf returns the moment that an RFC 3339 text names, or the zero time.
func timeOf(text string) time.Time {
	t, _ := time.Parse(time.RFC3339, text)
	return t
}
