// Package pgscript has the shell scripts that restore a dump in PostgreSQL's image, and knows what their failures mean. Both the
// command line and the function run them.
package pgscript

import (
	_ "embed"
	"regexp"
)

var (
	//go:embed contents.sh
	contents string
	//go:embed archive.sh
	archive string
	//go:embed source.sh
	source string
	//go:embed import.sh
	importing string
)

// Load returns the script that restores pg_dump's custom format from standard input.
func Load() string { return contents + archive }

// Import returns the script that copies a database from another server. ReadReport reads what it says of a failure.
func Import() string { return contents + source + importing }

// Component is the label app.kubernetes.io/component of a pod that runs the Import script.
const Component = "import"

// The variables of the Import script.
const (
	SourceURL      = "SOURCE_URL"
	TargetHost     = "TARGET_HOST"
	TargetDatabase = "TARGET_DATABASE"
	TargetUser     = "TARGET_USER"
	TargetPassword = "TARGET_PASSWORD"
	// ReportFile is where it says why it has failed.
	ReportFile = "REPORT"
)

// What PostgreSQL says when it refuses a dump that is restored as a database's owner.
var (
	// NeedsExtension captures the extension's name in one of its groups.
	NeedsExtension = regexp.MustCompile(`permission denied to create extension(?: "([^"]*)")?|extension "([^"]*)" is not available`)
	NeedsRole      = regexp.MustCompile(`ERROR: +(permission denied|must be|role ")`)
)
