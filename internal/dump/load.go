package dump

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync/atomic"

	"allotment.dev/allotment/internal/dump/pgscript"
)

const bufferSize = 64 << 10

// The script is not run with psql's --single-transaction, which commits at any end of its input. A cursor that is held over a commit
// is evaluated then, so this one fails every commit but the last line's. There is no line break, to keep the file's line numbers.
const (
	opening = `BEGIN; DECLARE allotment_load CURSOR WITH HOLD FOR SELECT ('a dump may not commit ' || pg_catalog.random())::int; `
	closing = "\nCLOSE allotment_load;\nCOMMIT;\n\\echo committed\n"
)

var (
	psql = []string{"psql", "--no-psqlrc", "--quiet", "--output=/dev/null", "--set=ON_ERROR_STOP=1", "--set=AUTOCOMMIT=off", "--file=-"}
	// Without this, the server would finish a long statement, and keep its locks, after the load has been stopped.
	watchful = []string{"env", "PGOPTIONS=-c client_connection_check_interval=1s -c client_min_messages=warning"}
)

// ErrRefused means that PostgreSQL refused the dump, and has said why on the command's standard error.
var ErrRefused = errors.New("PostgreSQL refused the dump")

// Load restores a dump in one transaction. It may be SQL or pg_dump's custom format, and either may be gzipped.
func Load(ctx context.Context, run Runner, from io.Reader) error {
	// Reading may block for good, as on a pipe, so nothing here waits for it once the context has ended.
	in, out := io.Pipe()
	defer in.Close()
	defer context.AfterFunc(ctx, func() { out.CloseWithError(context.Cause(ctx)) })()
	var sent atomic.Bool
	commands := make(chan []string, 1)
	go func() { out.CloseWithError(send(from, out, commands, &sent)) }()

	// A file of the wrong kind fails here, before any Task is made.
	first := bufio.NewReaderSize(in, bufferSize)
	if _, err := first.Peek(1); err != nil {
		return unchanged(err)
	}
	var said tail
	code, err := run(ctx, append(watchful[:len(watchful):len(watchful)], <-commands...), first, &said)
	switch {
	case said.committed.Load():
		return nil
	case err == nil && code == 0:
		return unchanged(errors.New("the dump did not arrive whole"))
	// These are the codes for an error in a statement. psql has 2 for a lost connection, which may have been lost in the commit.
	case err == nil && (code == 1 || code == 3):
		return unchanged(ErrRefused)
	case err == nil:
		err = fmt.Errorf("the load failed with the exit code %d", code)
	}
	if sent.Load() {
		return fmt.Errorf("%w. All of the dump had been sent, so the database has all of it or none: look with allotment psql", err)
	}
	return unchanged(err)
}

func unchanged(err error) error { return fmt.Errorf("nothing was loaded: %w", err) }

// tail notes the line that both programs print after their commit, which is all that they print.
type tail struct {
	text      []byte
	committed atomic.Bool
}

func (t *tail) Write(p []byte) (int, error) {
	const line = "committed\n"
	t.text = append(t.text, p...)
	t.text = t.text[max(len(t.text)-len(line), 0):]
	t.committed.Store(string(t.text) == line)
	return len(p), nil
}

// send picks the command for the input's format, and writes what that command is to read. What lets it commit comes last, once the
// input has ended well, and sent is set before that.
func send(from io.Reader, to io.Writer, command chan<- []string, sent *atomic.Bool) error {
	in := bufio.NewReaderSize(from, bufferSize)
	if starts(in, "\x1f\x8b") {
		unpacked, err := gzip.NewReader(in)
		if err != nil {
			return damaged(err)
		}
		in = bufio.NewReaderSize(gunzipped{unpacked}, bufferSize)
	}
	if starts(in, "PGDMP") {
		command <- bash(pgscript.Load(), "load")
		return sendArchive(in, to, sent)
	}
	command <- psql
	if byteOrderMark := "\ufeff"; starts(in, byteOrderMark) {
		_, _ = in.Discard(len(byteOrderMark)) // It has been peeked at.
	}
	if start, _ := in.Peek(512); bytes.IndexByte(start, 0) >= 0 {
		return errNotText
	}
	out := bufio.NewWriterSize(to, bufferSize)
	_, _ = out.WriteString(opening) // Flush has the error.
	if err := (&script{in: in, out: out, line: 1}).copy(); err != nil {
		return err
	}
	if err := out.Flush(); err != nil {
		return err
	}
	sent.Store(true)
	_, err := io.Copy(to, strings.NewReader(closing))
	return err
}

// sendArchive keeps the last byte back until the input has ended, which is when gzip checks its sum.
func sendArchive(in *bufio.Reader, to io.Writer, sent *atomic.Bool) error {
	for {
		_, err := in.Peek(2)
		if errors.Is(err, io.EOF) {
			sent.Store(true)
			_, err := in.WriteTo(to)
			return err
		}
		if err != nil {
			return err
		}
		most, _ := in.Peek(in.Buffered() - 1)
		if _, err := to.Write(most); err != nil {
			return err
		}
		_, _ = in.Discard(len(most)) // It has been peeked at.
	}
}

func starts(in *bufio.Reader, magic string) bool {
	start, _ := in.Peek(len(magic))
	return string(start) == magic
}

type gunzipped struct{ io.Reader }

func (g gunzipped) Read(p []byte) (int, error) {
	n, err := g.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = damaged(err)
	}
	return n, err
}

func damaged(err error) error {
	return fmt.Errorf("the gzipped input is cut short or damaged (%w): fetch it again", err)
}
