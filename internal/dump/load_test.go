package dump

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// server stands in for the Task: it takes all input, and commits if that ends well.
type server struct {
	command []string
	got     bytes.Buffer
}

func (s *server) run(_ context.Context, command []string, in io.Reader, out io.Writer) (int, error) {
	s.command = command
	if _, err := s.got.ReadFrom(in); err != nil {
		return 0, err
	}
	_, err := io.WriteString(out, "committed\n")
	return 0, err
}

func gzipped(t *testing.T, text string) string {
	t.Helper()
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	if _, err := io.WriteString(w, text); errors.Join(err, w.Close()) != nil {
		t.Fatal(err)
	}
	return packed.String()
}

func TestScriptIsFiltered(t *testing.T) {
	const same = "the same"
	long := strings.Repeat("x;", 2*mostHeld)
	for name, tc := range map[string]struct{ in, want string }{
		"owners":             {"ALTER TABLE public.t\n OWNER TO \"Some One\";\nALTER FUNCTION f(a int, b text) OWNER TO x;\nSELECT 1;", "\n\n\nSELECT 1;"},
		"a column owner":     {"ALTER TABLE t RENAME owner TO boss;", same},
		"more than an owner": {"ALTER TABLE t ADD c int, OWNER TO app;", same},
		"grants":             {"GRANT ALL ON t TO x; revoke all on t from y; SELECT 1;", "  SELECT 1;"},
		"transactions":       {"BEGIN;\nSELECT lo_open(1, 2);\n/* c */ commit /* d */;\nEND;", "\nSELECT lo_open(1, 2);\n/* c */ \n"},
		"sequences":          {`SELECT pg_catalog.setval('public."It''s"', 7, true);`, `ALTER SEQUENCE public."It's" RESTART; SELECT pg_catalog.setval('public."It''s"', 7, true);`},
		"savepoints":         {"SAVEPOINT a; ROLLBACK TO a;", same},
		"extensions":         {"CREATE EXTENSION IF NOT EXISTS citext;\nCOMMENT ON EXTENSION citext IS 'a;b';", "CREATE EXTENSION IF NOT EXISTS citext;\n"},
		"Heroku's schema":    {`CREATE SCHEMA _heroku;CREATE FUNCTION "_heroku"."f"() RETURNS event_trigger AS $$ a; $$;SELECT 1;`, "SELECT 1;"},
		"Heroku's triggers":  {"DROP EVENT TRIGGER t;CREATE EVENT TRIGGER t ON sql_drop\n EXECUTE FUNCTION _heroku.f();SELECT 1;", "\nSELECT 1;"},
		"not Heroku's":       {"CREATE SCHEMA _herokus;CREATE FUNCTION public._heroku();CREATE EVENT TRIGGER t ON sql_drop EXECUTE FUNCTION public.f();", same},
		"other comments":     {"COMMENT ON TABLE t IS 'GRANT x;';", same},
		"the schema public":  {"DROP SCHEMA public;CREATE SCHEMA public;CREATE SCHEMA publicity;", "CREATE SCHEMA IF NOT EXISTS public;CREATE SCHEMA publicity;"},
		"--create":           {"CREATE DATABASE d;\n\\connect d\n\\restrict k\nSELECT 1;\n\\connect d\n", "\n\n\nSELECT 1;\n\n"},
		"rows":               {"COPY t (a) FROM stdin;\nCOMMIT;\n'\n\\N\n\\.x\n\\.\nSELECT 1;", same},
		"rows with CRLF":     {"COPY t FROM stdin;\r\n1\r\n\\.\r\nSELECT 1;", same},
		"PostGIS's rows":     {"COPY public.spatial_ref_sys (srid) FROM stdin;\n1\n\\.\nSELECT 1;", "\n\n\nSELECT 1;"},
		"texts":              {`INSERT INTO "a;""b" VALUES ('it''s; COMMIT; \', E'\'; COMMIT;');`, same},
		"old texts":          {`SET standard_conforming_strings = off; SELECT '\'; COMMIT;';`, same},
		"quoted bodies":      {"CREATE FUNCTION f$x() RETURNS int AS $_$ BEGIN; SELECT $1, $$;$$; END; $_$;", same},
		"SQL bodies":         {"CREATE FUNCTION f() RETURNS int BEGIN ATOMIC SELECT CASE WHEN true THEN 1 END; END;", same},
		"rules":              {"CREATE RULE r AS ON INSERT TO t DO (SELECT 1; SELECT 2;);", same},
		"nested comments":    {"/* /* */ COMMIT; */ SELECT 1; -- COMMIT; '", same},
		"long statements":    {"SELECT '" + long + "';GRANT a TO b;", "SELECT '" + long + "';"},
		"long rows":          {"COPY t FROM stdin;\n" + strings.Repeat("x", bufferSize) + "\\.\nCOMMIT;\n\\.\n", same},
		"a byte order mark":  {"\ufeffSELECT 1;", "SELECT 1;"},
	} {
		if tc.want == same {
			tc.want = tc.in
		}
		for _, in := range []string{tc.in, gzipped(t, tc.in)} {
			var s server
			if err := Load(t.Context(), s.run, strings.NewReader(in)); err != nil {
				t.Errorf("%s: %v", name, err)
			} else if diff := cmp.Diff(opening+tc.want+closing, s.got.String()); diff != "" {
				t.Errorf("%s: -want +got\n%s", name, diff)
			}
		}
	}
}

func TestBadInputIsNeverCommitted(t *testing.T) {
	for in, want := range map[string]string{
		"":                            "no SQL statement",
		"-- nothing\n":                "no SQL statement",
		"DELETE FROM t":               "ends in the middle",
		"SELECT 1;\nROLLBACK;":        "line 2 would end the transaction",
		"SELECT 1;\n\n\\! ls\n":       `line 3 has psql's command "\\!"`,
		"\\connect a\n\\connect b\n":  "several databases",
		"toc.dat\x00\x00\x00":         "neither SQL nor",
		"COPY t FROM stdin;\n1\n2\n":  "ends in the middle",
		"\x1f\x8b is no gzip, really": "damaged",

		"--\n-- PostgreSQL database cluster dump\n--\nCREATE ROLE x;": "several databases",
	} {
		var s server
		err := Load(t.Context(), s.run, strings.NewReader(in))
		if err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), "nothing was loaded") {
			t.Errorf("%q: got %v, want %q", in, err, want)
		}
		if strings.Contains(s.got.String(), "COMMIT") {
			t.Errorf("%q: sent %q", in, &s.got)
		}
	}
}

func TestEveryCutIsNoticed(t *testing.T) {
	const sql = "--\n-- PostgreSQL database dump\n--\nCREATE TABLE t (a text);\nCOPY t (a) FROM stdin;\n1\n\\.\nSELECT 'a';\n" +
		"--\n-- PostgreSQL database dump complete"
	for _, whole := range []string{sql, gzipped(t, sql)} {
		for n := range len(whole) + 1 {
			var s server
			err := Load(t.Context(), s.run, strings.NewReader(whole[:n]))
			if commits := strings.Contains(s.got.String(), "COMMIT"); commits != (n == len(whole)) || commits != (err == nil) {
				t.Errorf("%q: commits is %t, with the error %v", whole[:n], commits, err)
			}
		}
	}
}

func TestArchiveLacksItsEndUntilGzipHasCheckedIt(t *testing.T) {
	archive := "PGDMP" + strings.Repeat("\x00data", bufferSize)
	packed := gzipped(t, archive)
	var whole, cut server
	if err := Load(t.Context(), whole.run, strings.NewReader(packed)); err != nil || whole.got.String() != archive {
		t.Errorf("got %d of %d bytes, and %v", whole.got.Len(), len(archive), err)
	}
	if !slices.Contains(whole.command, "bash") {
		t.Errorf("ran %q", whole.command)
	}
	if err := Load(t.Context(), cut.run, strings.NewReader(packed[:len(packed)-2])); err == nil || cut.got.Len() >= len(archive) {
		t.Errorf("got %d of %d bytes, and %v", cut.got.Len(), len(archive), err)
	}
}

func TestLoadIsDoneOnlyOnceTheServerSaysSo(t *testing.T) {
	for want, failure := range map[string]error{"did not arrive whole": nil, "all of it or none": io.ErrClosedPipe} {
		err := Load(t.Context(), func(_ context.Context, _ []string, in io.Reader, _ io.Writer) (int, error) {
			_, _ = io.Copy(io.Discard, in)
			return 0, failure
		}, strings.NewReader("SELECT 1;"))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
