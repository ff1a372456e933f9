package database

import (
	"cmp"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/internal/archive"
)

// Inputs returns the Secret to import from and the bindings of the Buckets that a Database's spec names.
func Inputs(spec *v1alpha1.DatabaseSpec) (inputs []kind.Input) {
	if spec.Backup != nil {
		inputs = append(inputs, archive.Inputs("spec.backup.bucket", spec.Backup.Bucket)...)
	}
	if spec.Restore != nil {
		inputs = append(inputs, archive.Inputs("spec.restore.bucket", spec.Restore.Bucket)...)
	}
	if spec.Import != nil {
		inputs = append(inputs, kind.Input{
			Field: "spec.import.secret", Kind: "Secret", Name: spec.Import.Secret, KeyField: "spec.import.key", Keys: []string{cmp.Or(spec.Import.Key, "uri")},
		})
	}
	return inputs
}
