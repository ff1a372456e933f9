package diff

import (
	"allotment.dev/allotment/fn/untyped"
	"allotment.dev/allotment/internal/backup"
)

// explainRestore reports a restore in place. A preview that gets as far as the claim tells by that. One that cannot, for want of a
// Secret, must not let the change pass for harmless, and goes by the App's spec.
func (c *Comparison) explainRestore(t transition) {
	changed := func(path ...string) bool {
		request := untyped.Text(t.after.form, path...)
		return request != "" && request != untyped.Text(t.before.form, path...)
	}
	switch groupKind(t.ref) {
	case kindClaim:
		if t.before.holdsData && changed("metadata", "annotations", backup.AnnotationRequest) {
			c.effectf(DataLoss, t.ref, "its files are replaced by those of a backup, and whatever was written since is lost. Its pods stop meanwhile.")
		}
	case kindApp:
		if t.after.serving.Status != "True" && untyped.At(t.before.form, "spec", "disk") != nil && changed("spec", "disk", "restore", "request") {
			c.effectf(DataLoss, t.ref, "once the restore can start, it replaces the files of the disk, and whatever was written since the backup is lost.")
		}
	}
}
