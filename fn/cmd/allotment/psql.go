package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/internal/cluster"
	"allotment.dev/allotment/internal/task"
)

// databaseOwner is the name of a Database's owner, and of its first database, unless its status says otherwise.
const databaseOwner = "app"

// databaseFlags are the arguments of every command that connects to a Database.
type databaseFlags struct {
	clusterFlags

	Name     string `arg:"" name:"database" predictor:"database" help:"The Database."`
	Database string `placeholder:"NAME" help:"One of its further databases, in place of the first."`
	Plan     string `placeholder:"NAME" help:"The size of the client's pod, from the App's plans."`
}

// spec returns the spec of a Task that connects as a user, or why there can be none.
func (f *databaseFlags) spec(ctx context.Context, client *cluster.Client, user string, timeout taskTimeout) (v1alpha1.TaskSpec, error) {
	spec := v1alpha1.TaskSpec{Database: v1alpha1.ResourceName(f.Name), Plan: f.Plan, Timeout: timeout.String()}
	var database v1alpha1.Database
	kind := cluster.BuiltIn("Database")
	if _, err := client.Get(ctx, kind, f.Name, &database); err != nil {
		return spec, err
	}
	if database.Spec.Suspended {
		return spec, suspended(client, kind, f.Name)
	}
	if database.Spec.Import != nil && database.Status.Binding == nil {
		return spec, fmt.Errorf("the Database %s takes no clients until its import is whole: see allotment status %[1]s", f.Name)
	}
	var users []string
	for _, u := range database.Spec.Users {
		users = append(users, u.Name)
	}
	var err error
	if spec.User, err = f.oneOf("user", user, database.Status.Owner, users); err == nil {
		spec.DatabaseName, err = f.oneOf("database", f.Database, database.Status.Database, database.Spec.Databases)
	}
	return spec, err
}

func (f *databaseFlags) oneOf(what, name, first string, further []string) (string, error) {
	first = cmp.Or(first, databaseOwner)
	switch {
	case name == "" || name == first:
		return "", nil
	case slices.Contains(further, name):
		return name, nil
	}
	return "", fmt.Errorf("the Database %s has no %s %q: %s", f.Name, what, name, cluster.Nearest(name, append(further, first), ""))
}

type psqlCmd struct {
	databaseFlags

	Args    []string    `arg:"" optional:"" help:"psql's own arguments, after --."`
	User    string      `placeholder:"NAME" help:"One of its users, in place of the owner."`
	Timeout taskTimeout `default:"1h" help:"How long the session may last."`
	NoTTY   bool        `name:"no-tty" short:"T" help:"Give psql no terminal."`
}

func (cmd *psqlCmd) Run(ctx context.Context, c *console) error {
	return cmd.withTasks(ctx, c, func(ctx context.Context, client *cluster.Client) error {
		spec, err := cmd.spec(ctx, client, cmd.User, cmd.Timeout)
		if err != nil {
			return err
		}
		// The pod has no home to keep a history in, and the user's terminal has its own scrolling.
		spec.Command = []string{"env", "PSQL_HISTORY=/dev/null", "PGOPTIONS=-c client_connection_check_interval=1s", "psql", "--pset=pager=off"}
		spec.Args = cmd.Args
		run := task.Run{Verb: "psql", Spec: spec, Hold: true, In: c.in, Out: c.out, Err: c.err, Say: c.say}
		if !cmd.NoTTY {
			run.Terminal = task.TerminalOf(c.in, c.out)
		}
		return exitWith(run.Do(ctx, client))
	})
}
