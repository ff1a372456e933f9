package database

import (
	"cmp"
	"fmt"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/kinds/workload"
	"allotment.dev/allotment/fn/object"
	"allotment.dev/allotment/internal/dump/pgscript"
)

// importCauses has the words for each cause that needs no detail. None quotes the URL or PostgreSQL.
var importCauses = map[pgscript.Cause]string{
	pgscript.BadURL: "the Secret's value is not a URL that PostgreSQL can read. Write it as postgres://user:password@host:5432/database, " +
		"with any / ? or % of the password percent-encoded, and only libpq's options",
	pgscript.UnknownHost: "the source's host name is not known. Check it in the URL",
	pgscript.Unreachable: "the source cannot be reached. Check the URL's host and port, and that the source's firewall admits this cluster",
	pgscript.BadTLS:      "no TLS connection to the source could be made as the URL's sslmode asks. Check that option",
	pgscript.NotAdmitted: "the source's pg_hba.conf does not admit this user from this cluster. Have it do so",
	pgscript.BadPassword: "the source refuses the user or the password. Correct the URL",
	pgscript.NoDatabase:  "the source has no such database, or the user may not connect to it. Correct the URL",
	pgscript.Busy:        "the source takes no connection: it is starting or stopping, or has too many",
	pgscript.Cut:         "the connection to the source was cut",
	pgscript.Unreadable:  "the source did not let all of its data be read. Use a user that may read every table and sequence, past any row-level security",
	pgscript.NoTarget:    "the connection to this Database's own server failed",
	pgscript.Occupied:    "this Database has tables already, and an import never adds to data. Drop them, or remove import to keep them",
	pgscript.NoRole: "the source has something that needs a superuser or another role, such as an event trigger or a policy for a role. " +
		"Add that role to spec.users, drop the object at the source, or remove import and use allotment load with an edited dump",
	pgscript.DiskFull: "this Database's volume is full. Raise spec.storage",
	pgscript.NoLocks:  "the source has more objects than one transaction can lock. Raise max_locks_per_transaction in spec.parameters",
	pgscript.Refused:  "PostgreSQL has refused one of the source's objects or rows, and the log says which",
}

// importFailure explains a Job whose pod has failed.
func (d *database) importFailure(job, pod object.Object) *kind.Problem {
	var report string
	for container := range pod.Items("status", "containerStatuses") {
		report = container.Text("state", "terminated", "message")
	}
	cause, detail := pgscript.ReadReport(report)
	why := importCauses[cause]
	switch {
	case cause == pgscript.Newer:
		why = fmt.Sprintf("the source is PostgreSQL %s, which is newer than this Database. Raise spec.version to %[1]s", detail)
	case cause == pgscript.NoExtension:
		why = fmt.Sprintf("the source needs the extension %s. Add it to spec.extensions, or drop it at the source", cmp.Or(detail, "that the log names"))
	case why == "":
		why = "the import " + workload.Failure(d.req, job)
	}
	return kind.FieldProblemf(v1alpha1.ReasonImportFailed, "spec.import",
		"%s. Nothing is half loaded. It is tried again when the Secret %s or such a field changes, or after: kubectl delete job -n %s %s. See: %s",
		why, d.spec.Import.Secret, d.req.Namespace, job.Name(), d.importLogs())
}
