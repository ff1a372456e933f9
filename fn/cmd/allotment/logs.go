package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/untyped"
	"allotment.dev/allotment/internal/build"
	"allotment.dev/allotment/internal/cluster"
	"allotment.dev/allotment/internal/dump/pgscript"
	"allotment.dev/allotment/internal/follow"
	"allotment.dev/allotment/internal/logs"
	"allotment.dev/allotment/internal/release"
	"allotment.dev/allotment/internal/task"
)

// defaultTail is how many of each container's lines are shown, unless the flags ask for a Task, a pre-deploy command, a build or a time.
const defaultTail = 100

const kindDatabase = "Database"

type logsCmd struct {
	clusterFlags

	Name string `arg:"" name:"app" predictor:"app" help:"An App, task/NAME, or database/NAME for its import."`

	Follow     bool          `short:"f" help:"Go on with new lines, through rollouts and restarts."`
	Process    string        `placeholder:"NAME" xor:"part" help:"Only this process. The App's own is main."`
	PreDeploy  bool          `xor:"part" help:"Only the pre-deploy command, also one that failed."`
	Build      bool          `xor:"part" help:"Only the latest build of the App's source."`
	Tail       *int64        `placeholder:"LINES" help:"How many past lines of each container. The default is 100, and --tail=-1 is all."`
	Since      time.Duration `placeholder:"TIME" help:"Only the lines of this last stretch, such as 10m."`
	Timestamps bool          `help:"Print each line's time."`
}

func (cmd *logsCmd) Run(ctx context.Context, c *console) error {
	return cmd.with(ctx, func(client *cluster.Client) error {
		kind, name := release.Kind, cmd.Name
		if word, rest, ok := strings.Cut(name, "/"); ok {
			switch name = rest; strings.TrimSuffix(strings.ToLower(word), "s") {
			case "app":
			case "task":
				kind = task.Kind
			case "database":
				kind = cluster.BuiltIn(kindDatabase)
			default:
				return fmt.Errorf("logs takes an App, task/NAME or database/NAME: for anything else, use kubectl logs -l %s=%s", v1alpha1.LabelName, name)
			}
		}
		var app v1alpha1.App
		var into any
		if kind == release.Kind {
			into = &app
		}
		o, err := client.Get(ctx, kind, name, into)
		if err != nil {
			return err
		}
		q, err := cmd.query(kind, name, &app)
		if err != nil {
			return err
		}
		if app.Spec.Suspended && cmd.Follow {
			return suspended(client, kind, name)
		}
		reader := logs.Reader{Pods: client.Core.Pods(client.Namespace), Emit: cmd.printer(c, kind == task.Kind), Warn: func(pod, container string, err error) {
			c.say(fmt.Sprintf("cannot read the log of %s: %v", source(pod, container), err))
		}}
		// A Task that has finished gets no pod any more.
		if phase := v1alpha1.TaskPhase(untyped.Text(o.Object, "status", "phase")); phase == v1alpha1.TaskSucceeded || phase == v1alpha1.TaskFailed {
			q.Follow = false
		}
		switch err = reader.Read(ctx, q); {
		case cmd.Follow && errors.Is(ctx.Err(), context.Canceled):
			return nil
		case !errors.Is(err, logs.ErrNothingStarted):
			return err
		case app.Spec.Suspended:
			return suspended(client, kind, name)
		case kind.Name == kindDatabase:
			return fmt.Errorf("the Database %s has no import that is running or has failed: for its servers, use kubectl logs -l %s=%s,%s=%[1]s",
				name, v1alpha1.LabelKind, kindDatabase, v1alpha1.LabelName)
		case cmd.Build:
			return fmt.Errorf("the App %s has no build that has started, and only the latest one's log is kept: see allotment status %[1]s", name)
		case cmd.PreDeploy:
			return fmt.Errorf("the App %s has no pod of a pre-deploy command: see allotment releases %[1]s", name)
		}
		return fmt.Errorf("the %s %s has no such pod that has started: wait for one with -f. It says %s", kind.Name, name, follow.Judge(o).Text())
	})
}

func (cmd *logsCmd) query(kind cluster.Kind, name string, app *v1alpha1.App) (logs.Query, error) {
	q := logs.Query{Follow: cmd.Follow, Since: cmd.Since, Tail: cmd.Tail, Once: kind == task.Kind}
	switch {
	case q.Tail == nil && !q.Once && !cmd.PreDeploy && !cmd.Build && q.Since == 0:
		q.Tail = new(int64(defaultTail))
	case q.Tail != nil && *q.Tail < 0:
		q.Tail = nil
	}
	q.Selector = labels.Set{v1alpha1.LabelKind: kind.Name, v1alpha1.LabelName: name}.String()
	const component = ",app.kubernetes.io/component"
	switch {
	case kind.Name == kindDatabase && (cmd.PreDeploy || cmd.Build || cmd.Process != ""):
		return q, errors.New("a Database has only its import's log: leave out --process, --pre-deploy and --build")
	case kind.Name == kindDatabase:
		q.Selector += component + "=" + pgscript.Component
	case q.Once && (cmd.PreDeploy || cmd.Build || cmd.Process != ""):
		return q, errors.New("a Task has one command: leave out --process, --pre-deploy and --build")
	case cmd.PreDeploy:
		q.Selector += component + "=pre-deploy"
	case cmd.Build:
		q.Selector += component + "=" + build.ComponentJob
	case cmd.Process != "":
		process, err := processOf(app, cmd.Process)
		q.Selector += fmt.Sprintf("%s in (server%s,cron%[2]s)", component, strings.TrimSuffix("-"+process, "-"))
		return q, err
	}
	return q, nil
}

// source names a pod, and a container if it is a sidecar.
func source(pod, container string) string {
	return strings.TrimSuffix(pod+"/"+container, "/"+task.Container)
}

// printer returns what prints a line. A Task has one pod, so only its sidecars' lines are labelled.
func (cmd *logsCmd) printer(c *console, ofTask bool) func(logs.Line) error {
	colours := map[string]int{}
	return func(line logs.Line) error {
		if ofTask {
			if line.Text = task.WithoutMarks(line.Text); len(line.Text) == 0 {
				return nil
			}
		}
		text := bytes.TrimSuffix(line.Text, []byte{'\n'})
		if cmd.json() {
			return json.NewEncoder(c.out).Encode(struct {
				Time      time.Time `json:"time"`
				Pod       string    `json:"pod"`
				Container string    `json:"container"`
				Text      string    `json:"text"`
			}{line.Time, line.Pod, line.Container, string(text)})
		}
		label := source(line.Pod, line.Container) + " | "
		if ofTask && line.Container == task.Container {
			label = ""
		} else if c.colour {
			if colours[line.Pod] == 0 {
				colours[line.Pod] = 32 + len(colours)%5
			}
			label = fmt.Sprintf("\x1b[%dm%s%s", colours[line.Pod], label, styleReset)
		}
		if cmd.Timestamps {
			label = line.Time.UTC().Format("2006-01-02T15:04:05.000Z ") + label
		}
		_, err := fmt.Fprintf(c.out, "%s%s\n", label, text)
		return err
	}
}
