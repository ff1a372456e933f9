package dump

import (
	"regexp"

	"allotment.dev/allotment/internal/dump/pgscript"
)

var advice = []struct {
	said *regexp.Regexp
	fix  string
}{
	{pgscript.NeedsExtension, "add that extension to the Database's spec.extensions"},
	{regexp.MustCompile(`ERROR: .* already exists`), "load into a new Database, or drop what is in the way"},
	{regexp.MustCompile(`unsupported version|unrecognized configuration parameter`), "it comes from a later PostgreSQL, so raise the Database's version"},
	{regexp.MustCompile(`end of file|file is too short|could not find block|could not uncompress`), "it is cut short or damaged, so fetch it again"},
	{pgscript.NeedsRole, "it needs a superuser or another role, so dump it as SQL and remove that statement"},
}

// Advice returns the fix for what PostgreSQL said when it refused a dump.
func Advice(said string) string {
	for _, a := range advice {
		if a.said.MatchString(said) {
			return a.fix
		}
	}
	return "its reason is above"
}
