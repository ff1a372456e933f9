package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/tools/clientcmd"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/diff"
	"allotment.dev/allotment/fn/manifest"
	"allotment.dev/allotment/fn/preview"
	"allotment.dev/allotment/fn/schema"
	"allotment.dev/allotment/fn/untyped"
)

const errExitDataLoss exitError = 3

type diffCmd struct {
	Paths      []string `arg:"" name:"path" predictor:"path" help:"Files, folders, or - for standard input."`
	From       []string `placeholder:"PATH" sep:"none" predictor:"path" help:"Older files to compare with, in place of the cluster. May be repeated."`
	Namespace  string   `short:"n" help:"The namespace of objects that name none. The default is the context's, or with --from, default."`
	Output     string   `short:"o" enum:"text,json,markdown" default:"text" help:"text, json, or markdown for a pull request comment."`
	Prune      bool     `help:"Take the cluster's resources that are not in the files, in the files' namespaces, as deleted. --from always does."`
	Kubeconfig string   `placeholder:"PATH" predictor:"path" help:"The kubeconfig file. The default is kubectl's."`
	Context    string   `help:"The kubeconfig's context. The default is its current one."`
}

func (cmd *diffCmd) Validate() error {
	if len(cmd.From) > 0 && (cmd.Kubeconfig != "" || cmd.Context != "") {
		return errors.New("--from compares with files, and --kubeconfig and --context with a cluster: give one or the other")
	}
	if slices.Contains(cmd.Paths, manifest.Stdin) && slices.Contains(cmd.From, manifest.Stdin) {
		return errors.New("standard input can hold the new files or --from, not both")
	}
	return (&previewInput{Namespace: cmp.Or(cmd.Namespace, "default")}).validate()
}

func (cmd *diffCmd) Run(ctx context.Context, c *console) error {
	old, oldProblems := manifest.Read(cmd.From, c.in)
	docs, problems := manifest.Read(cmd.Paths, c.in)
	if len(docs)+len(old)+len(problems) == 0 {
		problems = append(problems, manifest.Problem{File: strings.Join(cmd.Paths, ", "), Message: "there is no Kubernetes object here"})
	}
	// What is in a file that cannot be read would look deleted. That a folder's broken file is no manifest is disproved by its older self.
	for i, p := range problems {
		problems[i].Warning = p.Warning && !slices.ContainsFunc(old, func(doc manifest.Document) bool { return filepath.Base(doc.File) == filepath.Base(p.File) })
	}
	if err := c.report(append(oldProblems, problems...)); err != nil {
		return err
	}

	var comparison *diff.Comparison
	s, err := newSession(sessionOptions{namespace: cmd.Namespace, wrap: func(fn preview.Function) preview.Function {
		comparison = diff.New(fn)
		return comparison
	}})
	if err != nil {
		return err
	}
	if len(cmd.From) > 0 {
		err = startFromFiles(ctx, c, s, comparison, old, docs)
	} else {
		err = cmd.startFromCluster(ctx, s, comparison, docs)
	}
	if err != nil {
		return err
	}
	s.apply(docs)
	// A resource whose kind or name cannot be made out would look deleted too.
	if slices.ContainsFunc(s.noted, isUnidentified) {
		return c.report(s.noted)
	}
	if err := s.settle(ctx); err != nil {
		return err
	}
	report, err := comparison.Report(ctx)
	if err != nil {
		return err
	}
	return cmd.finish(c, s, report)
}

func isUnidentified(p manifest.Problem) bool {
	return !p.Warning && slices.Contains([]string{"apiVersion", "kind", "metadata.name", "metadata.namespace"}, p.Field)
}

func startFromFiles(ctx context.Context, c *console, s *session, comparison *diff.Comparison, old, docs []manifest.Document) error {
	// The old side may also be what kubectl get or an earlier render printed.
	var live, files []manifest.Document
	// render --once prints children as they are about to be sent, which makes them neither files nor live state.
	old = slices.DeleteFunc(slices.Clone(old), func(doc manifest.Document) bool {
		return doc.Object.GetUID() == "" && doc.Object.GetAnnotations()[v1alpha1.AnnotationLastDesired] != ""
	})
	whole := hasEveryChild(old)
	for _, doc := range old {
		switch o := doc.Object; {
		case o.GetUID() == "":
			files = append(files, doc)
		case whole:
			live = append(live, doc)
		case metav1.GetControllerOf(o) != nil:
		case len(childrenOf(o)) > 0 || s.world.IsComposite(o):
			// A resource without its children would look as if it had lost them, so they are all worked out again.
			o.SetUID("")
			unstructured.RemoveNestedField(o.Object, "spec", "crossplane", "resourceRefs")
			files = append(files, doc)
		default:
			live = append(live, doc)
		}
	}
	s.load(live)
	s.apply(files)
	if err := s.settle(ctx); err != nil {
		return err
	}
	if verdict(s.noted) != nil {
		c.errorf("allotment: the older files are not valid, so there is no state to compare with:\n")
		return c.report(s.noted)
	}
	s.noted = nil
	clear(s.sources)
	// Of such live state, only the resources are something that files could have dropped.
	live = slices.DeleteFunc(live, func(doc manifest.Document) bool {
		return !s.world.IsComposite(doc.Object) || len(doc.Object.GetOwnerReferences()) > 0
	})
	return comparison.FromFiles(ctx, s.world, s.objects(append(files, live...)), s.objects(docs))
}

func childrenOf(o *unstructured.Unstructured) []map[string]any {
	return slices.Concat(mapsAt(o, "spec", "crossplane", "resourceRefs"), mapsAt(o, "status", "holdsData"))
}

// hasEveryChild reports whether live state includes all the objects that its resources name.
func hasEveryChild(docs []manifest.Document) bool {
	present := map[preview.Ref]bool{}
	for _, doc := range docs {
		present[preview.RefOf(doc.Object)] = true
	}
	// An entry of status.holdsData has the group after its kind, and only where two children differ in nothing else.
	holders := map[[3]string]bool{}
	for ref := range present {
		holders[[3]string{ref.Namespace, ref.Kind, ref.Name}] = true
		holders[[3]string{ref.Namespace, ref.Kind + "." + ref.Group, ref.Name}] = true
	}
	return !slices.ContainsFunc(docs, func(doc manifest.Document) bool {
		return slices.ContainsFunc(childrenOf(doc.Object), func(child map[string]any) bool {
			namespace, kind, name := doc.Object.GetNamespace(), untyped.Text(child, "kind"), untyped.Text(child, "name")
			if apiVersion := untyped.Text(child, "apiVersion"); apiVersion != "" {
				return !present[refTo(apiVersion, kind, namespace, name)]
			}
			return !holders[[3]string{namespace, kind, name}]
		})
	})
}

func (cmd *diffCmd) startFromCluster(ctx context.Context, s *session, comparison *diff.Comparison, docs []manifest.Document) error {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = cmd.Kubeconfig
	// Migrating would copy an old kubeconfig to a new place, and this command writes nothing.
	rules.MigrationRules = nil
	kubeconfig := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &clientcmd.ConfigOverrides{CurrentContext: cmd.Context})
	config, err := kubeconfig.ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return errors.New("there is no cluster to compare with: give --kubeconfig, or compare with older files through --from")
	}
	if err == nil && cmd.Namespace == "" {
		s.namespace, _, err = kubeconfig.Namespace()
	}
	if err != nil {
		return fmt.Errorf("cannot use the kubeconfig: %w", err)
	}
	cluster, err := diff.Connect(config)
	if err != nil {
		return err
	}
	return comparison.FromCluster(ctx, s.world, cluster, s.objects(docs), cmd.Prune)
}

// objects returns the documents' own objects, each put into its namespace. One without a usable name is left for apply to report.
func (s *session) objects(docs []manifest.Document) []*unstructured.Unstructured {
	var objects []*unstructured.Unstructured
	for _, doc := range docs {
		if o := doc.Object; o.GetName() != "" && schema.CheckMetadata(o.Object) == nil {
			s.setNamespace(o)
			objects = append(objects, o)
		}
	}
	return objects
}

// finish prints the report, and gives the exit code that it calls for.
func (cmd *diffCmd) finish(c *console, s *session, report *diff.Report) error {
	for _, p := range s.noted {
		if !p.Warning {
			report.Add(diff.Effect{Type: diff.Refused, Message: p.String()})
		}
	}
	var err error
	switch cmd.Output {
	case "json":
		err = writeJSON(c.out, report)
	case "markdown":
		_, err = io.WriteString(c.out, report.Markdown())
	default:
		_, err = io.WriteString(c.out, report.Text(c.colour))
	}
	if err != nil {
		return err
	}
	if report.Summary.Refused > 0 {
		// The report has said what is refused. This says where, in the form that editors follow.
		err = cmp.Or[error](c.report(slices.DeleteFunc(s.problems(), func(p manifest.Problem) bool { return p.Warning })), errExitInvalid)
	} else {
		err = c.report(s.noted)
	}
	if report.Summary.DataLoss {
		return errExitDataLoss
	}
	return err
}
