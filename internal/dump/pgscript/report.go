package pgscript

import (
	"cmp"
	"regexp"
	"strings"
)

// Cause is why an import has failed.
type Cause string

// The causes that the script names itself.
const (
	// BadURL means that the text is no URL of PostgreSQL's, or has an option that libpq does not know.
	BadURL Cause = "url"
	// UnknownHost means that the source's name does not resolve.
	UnknownHost Cause = "host"
	// Unreachable means that nothing answers at the source's address.
	Unreachable Cause = "unreachable"
	// BadTLS means that the source's TLS does not meet the URL's sslmode.
	BadTLS Cause = "tls"
	// NotAdmitted means that the source's pg_hba.conf turns the connection away.
	NotAdmitted Cause = "admission"
	// BadPassword means that the source refuses the user or the password.
	BadPassword Cause = "password"
	// NoDatabase means that the source has no such database for this user.
	NoDatabase Cause = "database"
	// Busy means that the source refuses connections for another cause.
	Busy Cause = "busy"
	// Newer means that the source has a later major version, which is the detail.
	Newer Cause = "newer"
	// Cut means that the connection to the source was lost.
	Cut Cause = "cut"
	// Unreadable means that pg_dump has failed in another way.
	Unreadable Cause = "unreadable"
	// NoTarget means that the target does not answer, or has stopped doing so.
	NoTarget Cause = "target"
	// Occupied means that the target has tables that were not imported.
	Occupied Cause = "occupied"
	// Refused means that the target has refused a statement, for none of the causes below.
	Refused Cause = "refused"
)

// The causes that are told from the target's words.
const (
	// NoExtension means that the owner cannot install an extension, whose name is the detail.
	NoExtension Cause = "extension"
	// NoRole means that a statement needs a superuser or another role.
	NoRole Cause = "role"
	// DiskFull means that the target's volume has no room.
	DiskFull Cause = "disk"
	// NoLocks means that one transaction cannot lock as many objects as the source has.
	NoLocks Cause = "locks"
)

// word is all that is passed on of a report. PostgreSQL's errors can quote a row.
var word = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,62}$`)

// ReadReport returns the cause in what the Import script has reported, or "" for no report, and a detail that is safe to show.
func ReadReport(report string) (cause Cause, detail string) {
	first, said, _ := strings.Cut(report, " ")
	cause, detail = Cause(first), said
	if cause == Refused {
		cause, detail = readRefusal(said)
	}
	if !word.MatchString(detail) {
		detail = ""
	}
	return cause, detail
}

func readRefusal(said string) (Cause, string) {
	switch extension := NeedsExtension.FindStringSubmatch(said); {
	case extension != nil:
		return NoExtension, cmp.Or(extension[1], extension[2])
	case NeedsRole.MatchString(said):
		return NoRole, ""
	case strings.Contains(said, "No space left on device"):
		return DiskFull, ""
	case strings.Contains(said, "out of shared memory"):
		return NoLocks, ""
	case !strings.HasPrefix(said, "ERROR:"):
		return NoTarget, ""
	default:
		return Refused, ""
	}
}
