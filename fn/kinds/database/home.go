package database

import (
	"cmp"
	"encoding/hex"
	"regexp"
	"slices"
	"strconv"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
)

// home is the database that the bindings lead to, and the role that owns it.
type home struct{ database, owner string }

// defaultHome is that of every Cluster but an adopted one, and those that are restored from its backups.
var defaultHome = home{"app", "app"}

// findHome returns the Cluster's home, or that of the archive which it is to start from.
func (d *database) findHome(r restore) home {
	if d.cluster.Exists() {
		return d.cluster.home()
	}
	if name, ok := parseArchive(r.archive); ok {
		return name.home
	}
	return defaultHome
}

// bootstrapMethod returns the field of spec.bootstrap that names the Cluster's database, its owner and the Secret of their password.
func (c cluster) bootstrapMethod() string {
	for _, method := range []string{"recovery", "pg_basebackup"} {
		if c.At("spec", "bootstrap", method).Exists() {
			return method
		}
	}
	return "initdb"
}

// home fills in the operator's defaults, which a Cluster in a file lacks.
func (c cluster) home() home {
	bootstrap := c.At("spec", "bootstrap", c.bootstrapMethod())
	database := cmp.Or(bootstrap.Text("database"), defaultHome.database)
	return home{database, cmp.Or(bootstrap.Text("owner"), database)}
}

// checkHome refuses a further database or user that is the first one. The schema knows only of app.
func (d *database) checkHome() *kind.Problem {
	if i := slices.Index(d.spec.Databases, d.home.database); i >= 0 {
		return kind.FieldProblemf(v1alpha1.ReasonInvalidSpec, "spec.databases["+strconv.Itoa(i)+"]",
			"%s is the database that the bindings lead to already. Remove it from the list.", d.home.database)
	}
	if i := slices.IndexFunc(d.spec.Users, func(u v1alpha1.DatabaseUser) bool { return u.Name == d.home.owner }); i >= 0 {
		return kind.FieldProblemf(v1alpha1.ReasonInvalidSpec, "spec.users["+strconv.Itoa(i)+"]",
			"%s is the owner, who has a binding already. Remove it from the list.", d.home.owner)
	}
	return nil
}

// homePattern matches what suffix returns.
const homePattern = "([.][-A-Za-z0-9_]+[.][-A-Za-z0-9_]+)?"

var (
	unsafeInFolder = regexp.MustCompile(`[^A-Za-z0-9_]`)
	escapedByte    = regexp.MustCompile(`-[0-9a-f]{2}`)
)

// suffix ends the name of an archive. Nothing else in an archive can tell the function the home, and a restore that assumed the
// default would create it, empty, beside the data.
func (h home) suffix() string {
	if h == defaultHome {
		return ""
	}
	return "." + escapeName(h.database) + "." + escapeName(h.owner)
}

// escapeName writes each byte that a folder's name should not have as a hyphen and two hexadecimal digits.
func escapeName(name string) string {
	return unsafeInFolder.ReplaceAllStringFunc(name, func(character string) (escaped string) {
		for _, b := range []byte(character) {
			escaped += "-" + hex.EncodeToString([]byte{b})
		}
		return escaped
	})
}

// unescapeName is the reverse of escapeName. It reports whether the result can be a name in PostgreSQL, and a word of its pg_hba.conf.
func unescapeName(escaped string) (string, bool) {
	name := escapedByte.ReplaceAllStringFunc(escaped, func(code string) string {
		b, _ := hex.DecodeString(code[1:]) // The pattern admits only what decodes.
		return string(b)
	})
	return name, isPlainName(name) && escapeName(name) == escaped
}

// isPlainName reports whether a name means itself between double quotes. pg_hba.conf takes one that starts with a slash for a pattern.
func isPlainName(name string) bool {
	return name != "" && len(name) <= 63 && name[0] != '/' && strconv.Quote(name) == `"`+name+`"`
}
