package backup

import (
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"allotment.dev/allotment/internal/archive"
)

// lab runs the pods' scripts with the real programs, against an S3 server on loopback.
type lab struct {
	t *testing.T

	// bucket is the folder that has the objects as files.
	bucket, endpoint, files, values string
}

func newLab(t *testing.T) lab {
	t.Helper()
	for _, program := range []string{"restic", "rclone", "versitygw", "jq", "timeout"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip("the scripts need restic, rclone, versitygw, jq and timeout")
		}
	}
	root, address := t.TempDir(), freeAddress(t)
	l := lab{t, filepath.Join(root, "vault"), "http://" + address, t.TempDir(), t.TempDir()}
	l.must(os.Mkdir(l.bucket, 0o700))
	server := exec.CommandContext(t.Context(), "versitygw", "--access", "some-key-id", "--secret", "some-secret-key", "--port", address, "posix", root)
	l.must(server.Start())
	t.Cleanup(func() { _ = server.Wait() })
	for range 600 {
		if conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", address); err == nil {
			l.must(conn.Close())
			break
		}
		time.Sleep(100 * time.Millisecond)
	}
	return l
}

func freeAddress(t *testing.T) string {
	t.Helper()
	server := httptest.NewServer(nil)
	defer server.Close()
	return server.Listener.Addr().String()
}

func (l lab) must(err error) {
	l.t.Helper()
	if err != nil {
		l.t.Fatal(err)
	}
}

func (l lab) write(root, name, content string) {
	l.t.Helper()
	l.must(os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o700))
	l.must(os.WriteFile(filepath.Join(root, name), []byte(content), 0o600))
}

// run returns a script's answer, which must agree with its exit code.
func (l lab) run(script string, env ...string) (answer archive.Answer) {
	l.t.Helper()
	work := l.t.TempDir()
	cmd := exec.CommandContext(l.t.Context(), "sh", "-c", archive.Prelude+script)
	cmd.Env = append([]string{
		"PATH=" + os.Getenv("PATH"), "WORK=" + work, "MESSAGE_FILE=" + work + "/message", "FILES=" + l.files, "VALUES=" + l.values,
		"ENDPOINT=" + l.endpoint, "BUCKET=vault", "AWS_ACCESS_KEY_ID=some-key-id", "AWS_SECRET_ACCESS_KEY=some-secret-key", "KEY=a $(key) 'of' \"ours\"",
	}, env...)
	log, err := cmd.CombinedOutput()
	message, _ := os.ReadFile(work + "/message")
	if unread := json.Unmarshal(message, &answer); unread != nil || (err != nil) != (answer.Fault != "") {
		l.t.Fatalf("the script said %q: %v\n%s", message, errors.Join(err, unread), log)
	}
	return answer
}

func (l lab) want(what string, want, got any) {
	l.t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		l.t.Errorf("%s: -want +got:\n%s", what, diff)
	}
}

func TestTheNewestArchiveWithABackupIsFound(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	newest := func(layout archive.Layout, ending string, env ...string) archive.Answer {
		return l.run(archive.NewestScript, append([]string{"LAYOUT=" + string(layout), "PATTERN=team[.]shop[.][0-9]{8}T[0-9]{6}Z[.]" + ending}, env...)...)
	}
	l.want("an empty bucket", archive.Answer{}, newest(archive.Restic, "app"))
	left, err := filepath.Glob(l.bucket + "/allotment-*")
	l.must(err)
	l.want("objects that the search has left", 0, len(left))

	for name, content := range map[string]string{
		"team.shop.20260101T000000Z.app/snapshots/a": "", "team.shop.20260102T000000Z.app/snapshots/a": "", "team.shop.20260103T000000Z.app/config": "",
		"team.shop.20260104T000000Z.bucket/snapshots/a": "", "my-team.shop.20260105T000000Z.app/snapshots/a": "",
		"team.shop.20260101T000000Z.pg17/base/20260301T030000/backup.info": "status=DONE\n",
		"team.shop.20260201T000000Z.pg17/base/20260201T000100/backup.info": "status=DONE\n", // A practice run.
		"team.shop.20260101T000000Z.pg17/base/20260302T030000/backup.info": "status=FAILED\n",
		"team.shop.20260101T000000Z.pg18/base/20260303T030000/backup.info": "status=STARTED\n", "team.shop.20260102T000000Z.pg18/wals/1": "",
	} {
		l.write(l.bucket, name, content)
	}
	l.want("files", archive.Answer{Archive: "team.shop.20260102T000000Z.app"}, newest(archive.Restic, "app"))
	l.want("a Database", archive.Answer{Archive: "team.shop.20260101T000000Z.pg17"}, newest(archive.Barman, "pg[1-9][0-9]"))

	answering := func(status int, body string) string {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(status)
			_, _ = fmt.Fprint(w, body)
		}))
		t.Cleanup(server.Close)
		return "ENDPOINT=" + server.URL
	}
	private := httptest.NewTLSServer(nil)
	defer private.Close()
	for name, tc := range map[string]struct{ env, fault string }{
		"a wrong access key":           {"AWS_SECRET_ACCESS_KEY=wrong", "denied"},
		"no such bucket":               {"BUCKET=typo", "no-bucket"},
		"a server that is down":        {"ENDPOINT=http://" + freeAddress(t), "unreachable"},
		"an unknown authority":         {"ENDPOINT=" + private.URL, "certificate"},
		"a proxy with no server":       {answering(http.StatusBadGateway, "down"), "unreachable"},
		"a proxy with no route":        {answering(http.StatusNotFound, "no route"), "no-bucket"},
		"a web site that says it's OK": {answering(http.StatusOK, "<html></html>"), "not-s3"},
	} {
		l.want(name, archive.Answer{Fault: tc.fault}, newest(archive.Restic, "app", tc.env))
	}
}

func TestABucketUnderAPrivateAuthority(t *testing.T) {
	t.Parallel()
	const name = "team.shop.20260101T000000Z.app"
	l := newLab(t)
	server, err := url.Parse(l.endpoint)
	l.must(err)
	front := httptest.NewTLSServer(httputil.NewSingleHostReverseProxy(server))
	defer front.Close()
	env := []string{
		"ENDPOINT=" + front.URL, "AUTHORITY=" + string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: front.Certificate().Raw})),
		"ARCHIVE=" + name, "DAYS=14", "PLAIN=", "SEALED=", "LAYOUT=restic", "PATTERN=.*",
	}
	l.want("restic's archive", name, l.run(resticScript+backupScript, env...).Archive)
	l.want("the one that rclone finds", name, l.run(archive.NewestScript, env...).Archive)
}

func TestFilesAreBackedUpPrunedAndRestored(t *testing.T) {
	t.Parallel()
	const name = "team.shop.20260101T000000Z.app"
	l := newLab(t)
	run := func(script string, env ...string) archive.Answer {
		return l.run(resticScript+script, append([]string{"ARCHIVE=" + name, "HAS_FILES=true", "DAYS=14", "PLAIN={}", "SEALED=1:abc", "SKIP=.part"}, env...)...)
	}
	l.want("before the first backup", archive.Answer{Fault: "no-archive"}, run(chooseScript))
	l.write(l.files, "old/a note", "early")
	l.write(l.files, "old/.part/upload", "unfinished")
	first := run(backupScript)
	l.want("the first backup", archive.Answer{Archive: name, Time: first.Time, Earliest: first.Time}, first)

	// One backup that has expired, and a later one that lacks files.
	run(`open_archive; restic backup --time '2020-01-01 00:00:00' "$VALUES"; restic backup --tag incomplete "$VALUES"; echo {} >"$MESSAGE_FILE"`)
	chosen := run(chooseScript)
	l.want("the newest complete backup", archive.Answer{Archive: name, Snapshot: chosen.Snapshot, Time: first.Time, Files: true, Sealed: "1:abc"}, chosen)
	l.want("an earlier one, with no files", false, run(chooseScript, "NOT_AFTER=2020-01-01T00:00:00Z").Files)

	// Of the archives that a search has found, the first was left by a practice run, and the last has an earlier key.
	once := `open_archive || restic init; restic backup --time '2021-01-01 00:00:00' "$VALUES"; echo {} >"$MESSAGE_FILE"`
	run(once, "ARCHIVE=practice")
	run(once, "ARCHIVE=earlier", "KEY=earlier")
	l.want("the newest backup of several archives", chosen, run(`echo practice `+name+` earlier >"$WORK/archives"`+"\n"+chooseScript, "ARCHIVE="))

	l.write(l.files, "old/a note", "later")
	l.write(l.files, "added", "later")
	l.want("the earliest backup after pruning", first.Time, run(backupScript).Earliest)
	l.want("a time before every backup", archive.Answer{Fault: "no-snapshot"}, run(chooseScript, "NOT_AFTER=2020-01-01T00:00:00Z"))
	l.want("another key", archive.Answer{Fault: "wrong-key"}, run(backupScript, "KEY=other"))
	l.want("a server that is down", archive.Answer{Fault: "unreachable"}, run(backupScript, "PATIENCE=2", "ENDPOINT=http://"+freeAddress(t)))

	l.write(l.files, "lost+found/kept", "the file system's")
	l.want("the restore", archive.Answer{}, run(restoreScript, "SNAPSHOT="+chosen.Snapshot, "MOVE_FROM=old", "MOVE_TO=new"))
	files := map[string]string{}
	l.must(filepath.WalkDir(l.files, func(path string, entry os.DirEntry, err error) error {
		if content, unread := os.ReadFile(path); unread == nil && !entry.IsDir() {
			files[strings.TrimPrefix(path, l.files)] = string(content)
		}
		return err
	}))
	l.want("the files", map[string]string{"/new/a note": "early", "/lost+found/kept": "the file system's"}, files)
}
