package dump

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var (
	errEmpty    = errors.New("the input has no SQL statement: check the file, or the command that feeds this one")
	errCutShort = errors.New("the input ends in the middle of the dump or of a statement: fetch it again, or end its last statement with ;")
	errNotText  = errors.New("the input is neither SQL nor pg_dump's custom format: unpack it, or convert it with: pg_restore -f dump.sql FILE")
	errCluster  = errors.New("the input has several databases: dump one of them, with pg_dump")
)

// leftOut are the statements that are about the server that a dump came from, or that the owner of a database may not make.
// Package pgscript leaves the same out of the custom format.
var leftOut = []string{
	// The whole load is one transaction. pg_dump puts large objects in one of their own.
	"BEGIN", "START TRANSACTION", "COMMIT", "END",

	"GRANT", "REVOKE", "ALTER DEFAULT PRIVILEGES", "SECURITY LABEL",
	"SET SESSION AUTHORIZATION", "RESET SESSION AUTHORIZATION", "SET ROLE",
	"CREATE DATABASE", "ALTER DATABASE", "DROP DATABASE", "COMMENT ON DATABASE",
	"CREATE SUBSCRIPTION", "ALTER SUBSCRIPTION", "DROP SUBSCRIPTION", "COMMENT ON SUBSCRIPTION",
	"SET DEFAULT_TABLESPACE", "DROP EVENT TRIGGER",
	// PostgreSQL 16 does not know this one, which later releases of pg_dump always set.
	"SET TRANSACTION_TIMEOUT",

	// A Database's extensions belong to the superuser, and they are in the schema public.
	"COMMENT ON EXTENSION", "DROP EXTENSION", "COPY PUBLIC SPATIAL_REF_SYS",
	"DROP SCHEMA PUBLIC", "DROP SCHEMA IF EXISTS PUBLIC", `DROP SCHEMA "public"`, `DROP SCHEMA IF EXISTS "public"`,
}

var (
	createSchema = regexp.MustCompile(`(?i)^CREATE\s+SCHEMA`)
	// inHeroku matches the first words of a statement about the schema _heroku or one of its functions.
	inHeroku = regexp.MustCompile(`^(CREATE|DROP|COMMENT ON) (SCHEMA|FUNCTION) (IF EXISTS )?(_HEROKU|"_heroku")( |$)`)
	// setSequence matches the statement with which pg_dump sets a sequence, and captures the name.
	setSequence = regexp.MustCompile(`^SELECT pg_catalog\.setval\('((?:[\w$.]|"(?:[^"'\\\n]|'')*")+)', -?\d+, (?:true|false)\);$`)
)

// judge returns the text to send in place of a statement's, or nil to leave it out.
func (s *script) judge(st *statement, text []byte) ([]byte, error) {
	switch {
	case st.startsWith("ROLLBACK", "ABORT", "PREPARE TRANSACTION") && !slices.Contains(st.words, "TO"):
		return nil, fmt.Errorf("line %d would end the transaction that the load runs in: remove that %s", s.line, st.words[0])
	case st.startsWith(leftOut...), st.isHerokus():
		return nil, nil
	case st.startsWith("ALTER") && st.last[0] == "OWNER" && st.last[1] == "TO" && !st.renames && !st.lists:
		return nil, nil
	case st.startsWith("CREATE SCHEMA PUBLIC", `CREATE SCHEMA "public"`):
		return createSchema.ReplaceAll(text, []byte("$0 IF NOT EXISTS")), nil
	case st.startsWith("SELECT PG_CATALOG SETVAL"):
		// A rollback does not undo setval, unless the sequence was restarted in the same transaction.
		if found := setSequence.FindSubmatch(text); found != nil {
			return fmt.Appendf(nil, "ALTER SEQUENCE %s RESTART; %s", strings.ReplaceAll(string(found[1]), "''", "'"), text), nil
		}
	case st.startsWith("SET STANDARD_CONFORMING_STRINGS"):
		s.backslashes = strings.EqualFold(strings.Trim(st.last[2], "'"), "off")
	}
	return text, nil
}

// isHerokus reports whether a statement makes what Heroku puts in every database: the schema _heroku, its functions, and the event
// triggers that call them.
func (s *statement) isHerokus() bool {
	if s.startsWith("CREATE EVENT TRIGGER") {
		return s.last[0] == "_HEROKU" || s.last[0] == `"_heroku"`
	}
	return inHeroku.MatchString(strings.Join(s.words, " "))
}

func (s *script) judgeCommand(name, argument string) error {
	switch name {
	case "restrict", "unrestrict":
		// They keep psql from running its own commands, as this function does.
		return nil
	case "connect", "c":
		// pg_dump --create connects to its database, and once more after it has set its properties.
		if s.database != "" && s.database != argument {
			return errCluster
		}
		s.database = argument
		return nil
	}
	return fmt.Errorf("line %d has psql's command %q, which no dump needs: remove it, or feed the script to allotment psql", s.line, `\`+name)
}

// noteComment reads the comments with which pg_dump begins and ends. Only they show that a file was cut between two statements.
func (s *script) noteComment(text string) error {
	switch text {
	case "PostgreSQL database dump":
		s.open++
	case "PostgreSQL database dump complete":
		s.open = max(s.open-1, 0)
	case "PostgreSQL database cluster dump":
		return errCluster
	}
	return nil
}
