package archive

import (
	_ "embed"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
)

// NewestScript finds the archives of a resource.
//
//go:embed newest.sh
var NewestScript string

// TimeFormat is how an archive's name, <namespace>.<name>.<time>.<ending>, says when it was started.
const TimeFormat = "20060102T150405Z"

// Layout is the program that wrote an archive.
type Layout string

// Layouts.
const (
	Barman Layout = "barman"
	Restic Layout = "restic"
)

// Newest returns the container that finds the resource's archives that have a backup, among those whose names have an ending,
// which is a regular expression. It leaves them in $WORK/archives, and for Barman answers with the one that has the newest backup.
func (r Runner) Newest(location string, layout Layout, ending string) corev1.Container {
	pattern := r.Namespace + "[.]" + r.Name + "[.][0-9]{8}T[0-9]{6}Z[.]" + ending
	return r.Container("newest", r.Settings.Images.Rclone, NewestScript, location, Variable("PATTERN", pattern), Variable("LAYOUT", string(layout)))
}

// Search is the Question of backup.recover, but for its pod.
func Search(field, bucket string, l Location) Question {
	return Question{
		Step: StepFind, About: []string{l[KeyEndpoint], l[KeyBucket]}, Field: field,
		Doing:  "Looking for an earlier backup in the Bucket " + bucket + ".",
		Cannot: "nothing is created until it is known what the Bucket " + bucket + " has to recover",
	}
}

// Recovers says whether a resource with no data starts from its newest archive, which is "" if it has none, although its spec may
// also name an archive to restore. A manifest outlives the restore that it once asked for, so the newest wins. But whoever names an
// archive of this very resource may want to go back to it.
func Recovers(req *kind.Request, field, newest, named string) (bool, *kind.Problem) {
	switch {
	case newest == "" || newest == named:
		return false, nil
	case strings.HasPrefix(named, req.Namespace+"."+req.Name+"."):
		return false, kind.FieldProblemf(v1alpha1.ReasonRestoreFailed, field,
			"the newest backup is in the archive %s, but restore names %s. Remove restore to start from the first, or recover to start from the second.",
			newest, named)
	default:
		return true, nil
	}
}
