// Command allotment previews Allotment resources with the code that runs in the cluster, applies them and operates them.
package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"runtime/debug"

	"github.com/alecthomas/kong"
	"github.com/willabides/kongplete"
	"k8s.io/klog/v2"
)

// Exit codes that every command shares.
const (
	errExitInvalid exitError = 1
	errExitUsage   exitError = 2
)

// version is set at link time by a release build.
var version string

type cli struct {
	Version kong.VersionFlag `help:"Print the version."`

	Render renderCmd `cmd:"" help:"Print each resource and every object that it will settle into."`
	Check  checkCmd  `cmd:"" help:"Print only the problems, each with its file, line, field and fix."`
	Diff   diffCmd   `cmd:"" help:"Print what applying would create, change, restart and delete."`
	Test   testCmd   `cmd:"" help:"Run the cases of a blueprint."`
	New    newCmd    `cmd:"" help:"Print a resource to start from, or write a new kind."`
	Import importCmd `cmd:"" help:"Turn a render.yaml, a Compose file, a Deployment or a CloudNativePG Cluster into resources."`

	Apply  applyCmd  `cmd:"" help:"Show the diff, apply it, and wait until each resource is healthy or needs you."`
	Status statusCmd `cmd:"" help:"Print how a namespace or one resource stands, and what deleted resources have left."`
	Purge  purgeCmd  `cmd:"" help:"Delete for good what a deleted resource has left."`

	Logs     logsCmd     `cmd:"" help:"Print or follow the logs of an App or a Task."`
	Run      runCmd      `cmd:"" help:"Run a command once, with an App's image, variables and files."`
	Psql     psqlCmd     `cmd:"" help:"Open psql on a Database."`
	Dump     dumpCmd     `cmd:"" help:"Write a dump of a Database."`
	Load     loadCmd     `cmd:"" help:"Load a dump into a Database, all of it or none."`
	Releases releasesCmd `cmd:"" help:"List an App's releases."`
	Rollback rollbackCmd `cmd:"" help:"Put an earlier release back into an App's spec."`
	Restart  restartCmd  `cmd:"" help:"Replace an App's pods, one by one."`

	Completion completionCmd `cmd:"" help:"Print a script that completes commands and flags in a shell."`
}

// exitError ends the program with a code, and with nothing more printed.
type exitError int

func (e exitError) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

// gcPercent trades memory for time: a preview makes much garbage and keeps little.
const gcPercent = 300

func main() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	// client-go logs what it also returns as an error, or retries.
	klog.SetSlogLogger(slog.New(slog.DiscardHandler))
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	// Once the first interrupt has been taken, a second ends the program at once.
	context.AfterFunc(ctx, stop)
	os.Exit(run(ctx, os.Args[1:], newConsole()))
}

// run is the whole program. It returns the exit code.
func run(ctx context.Context, args []string, c *console) int {
	// Help, the version and completion end the program from inside the parser.
	done := false
	finish := func(int) { done = true }
	parser := kong.Must(&cli{},
		kong.Name("allotment"),
		kong.Description("Preview, apply and operate Allotment resources."),
		kong.Vars{"version": "allotment " + currentVersion()},
		kong.Writers(c.out, c.err),
		kong.Exit(finish),
		kong.BindTo(ctx, (*context.Context)(nil)),
		kong.Bind(c),
	)
	kongplete.Complete(parser, kongplete.WithExitFunc(finish), kongplete.WithPredictors(predictors(ctx)))
	if done {
		return 0
	}
	command, err := parser.Parse(args)
	if done {
		return 0
	}
	if err != nil {
		c.errorf("allotment: %v\nRun `allotment --help` for the commands and their flags.\n", err)
		return int(errExitUsage)
	}
	err = command.Run()
	if code, ok := errors.AsType[exitError](err); ok || err == nil {
		return int(code)
	}
	// A request that an interrupt has cut off has only its URL to tell.
	if ctx.Err() != nil && (errors.Is(err, context.Canceled) || errors.Is(err, context.Cause(ctx))) {
		err = errors.New("interrupted")
	}
	c.errorf("allotment: %s\n", oneLine(err.Error()))
	return int(errExitInvalid)
}

func currentVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}
