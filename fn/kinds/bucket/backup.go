package bucket

import (
	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/kinds/standalone"
	input "allotment.dev/allotment/input/v1alpha1"
	"allotment.dev/allotment/internal/archive"
	"allotment.dev/allotment/internal/backup"
)

// unfinishedUploads is the folder in which the gateway keeps the parts of an object until it is whole.
const unfinishedUploads = ".sgwtmp"

// prepareBackups describes the gateway's volume for backups. The access keys are left out, since no object depends on them.
func prepareBackups(req *kind.Request, spec v1alpha1.BucketSpec, plan input.Plan) *backup.Work {
	s := backup.Subject{
		Runner: archive.Runner{Request: req, Plan: plan, User: gatewayUser, Group: gatewayUser}, Field: "spec", Backup: spec.Backup,
		Volume: &backup.Volume{
			Key: standalone.KeyVolume, Name: gatewayName(req), Writer: gatewayName(req), Components: []string{req.Labels()[archive.LabelComponent]},
			Stopped: !req.Child(standalone.KeyDeployment).Exists(), Skip: unfinishedUploads,
			Folder: func(name string) string { return gatewayFolder + "/" + s3Name(name) },
		},
	}
	if spec.Restore != nil {
		s.Restore = &v1alpha1.DiskRestore{FileRestore: *spec.Restore}
	}
	return backup.Prepare(s)
}

// hasNoVolume refuses backup and restore for a class whose objects are not on a volume.
func hasNoVolume(spec v1alpha1.BucketSpec, class string) *kind.Problem {
	field := "spec.backup"
	if spec.Backup == nil {
		field = "spec.restore"
	}
	if spec.Backup == nil && spec.Restore == nil {
		return nil
	}
	return kind.FieldProblemf(v1alpha1.ReasonInvalidSpec, field,
		"the class %s keeps its objects outside the namespace, where Allotment cannot back them up. Remove the field, or use a Bucket of the class builtin.", class)
}

// Inputs returns the Secrets that a Bucket's spec names.
func Inputs(spec *v1alpha1.BucketSpec) []kind.Input {
	return backup.Inputs("spec", spec.Backup, spec.Restore)
}
