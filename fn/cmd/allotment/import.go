package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"

	"allotment.dev/allotment/fn/importer"
	"allotment.dev/allotment/fn/manifest"
	"allotment.dev/allotment/fn/object"
	"allotment.dev/allotment/fn/settings"
	"allotment.dev/allotment/internal/check"
	"allotment.dev/allotment/internal/cluster"
)

// mostRead is above the limits of the readers, even for UTF-16, so that they refuse a file that has been cut there.
const mostRead = 129 << 20

// These tell whose message to give for a file that cannot be parsed.
var (
	startsObject   = regexp.MustCompile(`(?m)^\W*(apiVersion|kind)"?:`)
	startsServices = regexp.MustCompile(`(?m)^\W?(services|include|databases|projects|envVarGroups|ungrouped):`)
)

type importCmd struct {
	Sources    []string      `arg:"" name:"source" predictor:"path" help:"A render.yaml or a Compose file; files or folders of Kubernetes objects; - for standard input; or deployment/NAME and cluster/NAME in the cluster."`
	Git        string        `placeholder:"URL" help:"The repository that the file is in. Services that name no other are built from it."`
	Image      []string      `placeholder:"[SERVICE=]IMAGE" sep:"none" help:"The image of a service or, with no name, of all that are built from source. May be repeated."`
	Profile    []string      `placeholder:"NAME" help:"Also import the services of a Compose profile. May be repeated."`
	Secrets    bool          `help:"Print the Secrets whose values are known, in place of the resources. Apply them, and keep them out of Git."`
	Namespace  namespaceFlag `short:"n" help:"The namespace of the Kubernetes objects. The default is the context's, or the one that the files name."`
	Kubeconfig string        `placeholder:"PATH" predictor:"path" help:"The kubeconfig file. The default is kubectl's."`
	Context    string        `help:"The kubeconfig's context. The default is its current one."`
}

func (cmd *importCmd) Run(ctx context.Context, c *console) error {
	builtIn, err := settings.NewLoader().Load(object.Object{})
	if err != nil {
		return err
	}
	result, err := cmd.convert(ctx, c, importer.Options{
		Settings: builtIn.Settings, Git: cmd.Git, Images: pairs(cmd.Image), Environment: pairs(os.Environ()), Profiles: cmd.Profile,
	})
	if err != nil {
		return err
	}
	if cmd.Secrets {
		_, err := c.out.Write(result.Secrets)
		return err
	}
	if _, err := c.out.Write(result.YAML); err != nil {
		return err
	}
	for _, note := range result.Notes {
		p := manifest.Problem{File: cmp.Or(note.File, cmd.name()), Line: note.Line, Field: note.Field, Message: note.Message}
		if note.ToDo {
			p.Message = "to do: " + p.Message
		}
		c.errorf("%s\n", oneLine(p.String()))
	}
	// The source may allow what Allotment does not, such as a wildcard in the middle of a domain. That is carried over as it is, to be mended.
	return checkGenerated(c, "<output>", result.YAML)
}

// name is what messages call the source, if there is only one.
func (cmd *importCmd) name() string {
	switch {
	case len(cmd.Sources) > 1:
		return ""
	case cmd.Sources[0] == manifest.Stdin:
		return "<stdin>"
	default:
		return cmd.Sources[0]
	}
}

// convert tells what the sources are, and imports them.
func (cmd *importCmd) convert(ctx context.Context, c *console, opts importer.Options) (*importer.Result, error) {
	live, err := liveNames(cmd.Sources)
	if err != nil {
		return nil, err
	}
	if live != nil {
		var objects importer.Objects
		flags := clusterFlags{Namespace: cmd.Namespace, Kubeconfig: cmd.Kubeconfig, Context: cmd.Context}
		if err := flags.with(ctx, func(client *cluster.Client) (err error) {
			objects, err = fetchLive(ctx, client, live)
			return err
		}); err != nil {
			return nil, err
		}
		return importer.ImportObjects(objects, opts)
	}

	if info, err := os.Stat(cmd.Sources[0]); len(cmd.Sources) > 1 || err == nil && info.IsDir() {
		docs, problems := manifest.Read(cmd.Sources, c.in)
		return cmd.convertObjects(c, docs, problems, opts)
	}
	data, err := cmd.read(c)
	if err != nil {
		return nil, err
	}
	if docs, problems := manifest.Parse(cmd.name(), data); len(docs) > 0 || startsObject.Match(data) && !startsServices.Match(data) {
		return cmd.convertObjects(c, docs, problems, opts)
	}
	if cmd.Namespace != "" {
		return nil, errors.New("-n is for Kubernetes objects: leave it out here, and give it to allotment apply")
	}
	result, err := importer.Import(ctx, cmd.Sources[0], data, opts)
	if err != nil {
		var problems []manifest.Problem
		for line := range strings.Lines(err.Error()) {
			problems = append(problems, manifest.Problem{File: cmd.name(), Message: strings.TrimSpace(line)})
		}
		return nil, c.report(problems)
	}
	return result, nil
}

func (cmd *importCmd) convertObjects(c *console, docs []manifest.Document, problems []manifest.Problem, opts importer.Options) (*importer.Result, error) {
	if err := c.report(problems); err != nil {
		return nil, err
	}
	if len(docs) == 0 {
		return nil, errors.New("there is no Kubernetes object in " + strings.Join(cmd.Sources, ", ") + ": name a render.yaml or a Compose file by itself")
	}
	return importer.ImportObjects(importer.Objects{Documents: docs, Namespace: string(cmd.Namespace)}, opts)
}

func (cmd *importCmd) read(c *console) ([]byte, error) {
	in := c.in
	if cmd.Sources[0] != manifest.Stdin {
		f, err := os.Open(cmd.Sources[0])
		if err != nil {
			return nil, fmt.Errorf("%w; give a file or folder, or deployment/NAME or cluster/NAME", err)
		}
		defer f.Close()
		in = f
	}
	return io.ReadAll(io.LimitReader(in, mostRead))
}

// pairs reads NAME=value entries. One with no name goes under "".
func pairs(entries []string) map[string]string {
	values := map[string]string{}
	for _, entry := range entries {
		if name, value, ok := strings.Cut(entry, "="); ok {
			values[name] = value
		} else {
			values[""] = entry
		}
	}
	return values
}

// checkGenerated reports what the API server would refuse in resources that this program wrote.
func checkGenerated(c *console, name string, text []byte) error {
	docs, problems := manifest.Parse(name, text)
	s, err := check.NewSession(check.Options{})
	if err != nil {
		return err
	}
	s.Apply(docs)
	return c.report(slices.Concat(problems, s.Noted()))
}
