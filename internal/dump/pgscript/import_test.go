package pgscript

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// programs stand in for PostgreSQL's, and leave what they were given in the folder OUT. The end-to-end tests run the real ones.
var programs = map[string]string{
	"psql": `
echo "$*" >>"$OUT/arguments"
if [[ ${PGSERVICE-} ]]; then
  cp "$PGSERVICEFILE" "$OUT/service" && printf %s "$PGPASSWORD" >"$OUT/password"
  [[ -z ${SOURCE_SAYS-} ]] || { echo "$SOURCE_SAYS" >&2; exit 2; }
  echo "${SOURCE_VERSION-170004}"
elif [[ $* == *--file=-* ]]; then
  cat >"$OUT/sql"
elif grep -qsx 'COMMIT;' "$OUT/sql"; then
  echo imported
else
  echo "${TARGET_STATE-180001}"
fi`,
	"pg_dump": `
echo "$*" >>"$OUT/arguments"
echo archive
[[ -z ${DUMP_SAYS-} ]] || { echo "$DUMP_SAYS" >&2; exit 1; }`,
	// It takes any archive for whole.
	"pg_restore": `
if [[ $1 == --list ]]; then echo "${CONTENTS-}"; else cp wanted "$OUT"; printf 'BEGIN;\n%s\nCOMMIT;\n' "${STATEMENTS-}"; fi`,
}

type run struct {
	t      *testing.T
	folder string
	log    string
	ok     bool
}

func runImport(t *testing.T, url string, env ...string) run {
	t.Helper()
	folder := t.TempDir()
	for name, text := range programs {
		if err := os.WriteFile(filepath.Join(folder, name), []byte("#!/bin/bash"+text), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	cmd := exec.CommandContext(t.Context(), "bash", "-c", Import())
	cmd.Env = append([]string{
		"PATH=" + folder + ":" + os.Getenv("PATH"), "TMPDIR=" + folder, "OUT=" + folder, ReportFile + "=" + filepath.Join(folder, "report"),
		SourceURL + "=" + url, TargetHost + "=target", TargetUser + "=app", TargetDatabase + "=app", TargetPassword + "=of-the-target",
	}, env...)
	log, err := cmd.CombinedOutput()
	return run{t, folder, string(log), err == nil}
}

func (r run) file(name string) string {
	text, _ := os.ReadFile(filepath.Join(r.folder, name)) // A program that has not run leaves none.
	return string(text)
}

func TestURLIsTakenApart(t *testing.T) {
	for name, tc := range map[string]struct{ url, options, password string }{
		"plain":        {"postgres://u:hunter2@h:6432/d", "host=h port=6432 user=u dbname=d", "hunter2"},
		"a line break": {"postgresql://u:hunter2@h/d?sslmode=require\n", "sslmode=require host=h port=5432 user=u dbname=d", "hunter2"},
		"encoded":      {`postgres://u%40x:a%2F%25\n$(id)&'"%20@h/d%C3%A9`, "host=h port=5432 user=u@x dbname=dé", `a/%\n$(id)&'" `},
		"a bare @":     {"postgres://u:hun@ter:2@h/d", "host=h port=5432 user=u dbname=d", "hun@ter:2"},
		"as options":   {"postgres://h?user=u&password=hunter2", "user=u host=h port=5432", "hunter2"},
		"two hosts":    {"postgres://u:hunter2@[::1]:1,h/d", "host=::1,h port=1,5432 user=u dbname=d", "hunter2"},
	} {
		t.Run(name, func(t *testing.T) {
			r := runImport(t, tc.url)
			options, _, _ := strings.Cut(strings.TrimPrefix(r.file("service"), "[source]\n"), "\nconnect_timeout")
			if diff := cmp.Diff([]any{true, tc.options, tc.password}, []any{r.ok, strings.ReplaceAll(options, "\n", " "), r.file("password")}); diff != "" {
				t.Errorf("-want +got:\n%s%s", diff, r.log)
			}
			if shown := r.log + r.file("arguments"); strings.Contains(shown, tc.password) || strings.Contains(shown, "of-the-target") {
				t.Errorf("a password is in:\n%s", shown)
			}
		})
	}
}

func TestFailureCommitsNothingAndShowsNoSecret(t *testing.T) {
	const url = "postgres://someone:hunter2@somewhere/d"
	const refused = `SOURCE_SAYS=psql: error: connection to server at "somewhere" (10.0.0.1), port 5432 failed: `
	for name, tc := range map[string]struct {
		url, env string
		want     Cause
	}{
		"another kind of Secret":  {"hunter2", "A=", BadURL},
		"a bare / in a password":  {"postgres://someone:hunter2/x@somewhere/d", "A=", BadURL},
		"a bare % in a password":  {"postgres://someone:hunter2%@somewhere/d", "A=", BadURL},
		"a line break in a value": {"postgres://someone:hunter2@somewhere/d%0Ahost=x", "A=", BadURL},
		"a wrong password":        {url, refused + `FATAL:  password authentication failed for user "someone"`, BadPassword},
		"no database":             {url, refused + `FATAL:  database "d" does not exist`, NoDatabase},
		"not admitted":            {url, refused + `FATAL:  no pg_hba.conf entry for host "10.0.0.2", user "someone", database "d", no encryption`, NotAdmitted},
		"nothing listens":         {url, refused + "Connection refused", Unreachable},
		"no such host":            {url, `SOURCE_SAYS=psql: error: could not translate host name "somewhere" to address`, UnknownHost},
		"a later version":         {url, "SOURCE_VERSION=190000", Newer},
		"data that exists":        {url, "TARGET_STATE=occupied", Occupied},
		"a cut that pg_restore does not notice": {
			url, "DUMP_SAYS=pg_dump: error: query failed: server closed the connection unexpectedly", Cut,
		},
		"a table that may not be read": {url, "DUMP_SAYS=pg_dump: error: query failed: ERROR:  permission denied for table connections", Unreadable},
	} {
		t.Run(name, func(t *testing.T) {
			r := runImport(t, tc.url, tc.env)
			if got, _ := ReadReport(r.file("report")); r.ok || got != tc.want || strings.Contains(r.file("sql"), "COMMIT;") {
				t.Errorf("got success %t, the cause %q and the statements %q, want the cause %q\n%s", r.ok, got, r.file("sql"), tc.want, r.log)
			}
			for _, part := range []string{"hunter2", "someone", "somewhere"} {
				if shown := r.log + r.file("report") + r.file("arguments"); strings.Contains(shown, part) {
					t.Errorf("%s is in:\n%s", part, shown)
				}
			}
		})
	}
}

func TestCopyThatIsThereIsNotRepeated(t *testing.T) {
	if r := runImport(t, "the source is gone", "TARGET_STATE=imported"); !r.ok || r.file("sql")+r.file("service") != "" {
		t.Errorf("got success %t and the statements %q\n%s", r.ok, r.file("sql"), r.log)
	}
}

func TestHerokuExtensionsAreLookedForInPublic(t *testing.T) {
	const dump = "CREATE EXTENSION citext WITH SCHEMA %;\nCREATE TABLE t (n %.citext);\nCOPY t (n) FROM stdin;\nheroku_ext.row\n\\.\nSELECT %.f();"
	r := runImport(t, "postgres://h/d", "CONTENTS=6; 2615 16385 SCHEMA - heroku_ext postgres", "STATEMENTS="+strings.ReplaceAll(dump, "%", "heroku_ext"))
	if want := strings.ReplaceAll(dump, "%", "public"); !strings.Contains(r.file("sql"), want) {
		t.Errorf("got:\n%s\nwant:\n%s", r.file("sql"), want)
	}
}

func TestHerokusOwnObjectsAreLeftOut(t *testing.T) {
	const herokus = `6; 2615 1 SCHEMA - _heroku heroku_admin
7; 0 0 COMMENT - SCHEMA _heroku heroku_admin
8; 1255 2 FUNCTION _heroku create_ext() heroku_admin
9; 0 0 SEQUENCE SET _heroku numbers heroku_admin
10; 3466 3 EVENT TRIGGER - log_create_ext heroku_admin
11; 0 0 COMMENT - EVENT TRIGGER log_create_ext heroku_admin
`
	const others = `12; 1259 4 TABLE public _heroku shop
13; 0 4 TABLE DATA SHOP _heroku shop
14; 2615 5 SCHEMA - _herokus shop
15; 3466 6 EVENT TRIGGER - audit postgres`
	r := runImport(t, "postgres://h/d", "CONTENTS="+herokus+others)
	if diff := cmp.Diff(others+"\n", r.file("wanted")); diff != "" {
		t.Errorf("-want +got:\n%s%s", diff, r.log)
	}
}

func TestReadReport(t *testing.T) {
	for report, want := range map[string][2]string{
		"":         {"", ""},
		"newer 19": {"newer", "19"},
		`refused ERROR:  permission denied to create extension "uuid-ossp"`:       {"extension", "uuid-ossp"},
		`refused ERROR:  extension "postgis" is not available`:                    {"extension", "postgis"},
		`refused ERROR:  extension "Not A Name" is not available`:                 {"extension", ""},
		`refused ERROR:  role "reports" does not exist`:                           {"role", ""},
		`refused ERROR:  could not extend file "base/1": No space left on device`: {"disk", ""},
		`refused ERROR:  out of shared memory`:                                    {"locks", ""},
		`refused ERROR:  invalid input syntax for type integer: "a row"`:          {"refused", ""},
		`refused FATAL:  terminating connection due to administrator command`:     {"target", ""},
	} {
		if cause, detail := ReadReport(report); [2]string{string(cause), detail} != want {
			t.Errorf("%q: got %q and %q, want %q", report, cause, detail, want)
		}
	}
}
