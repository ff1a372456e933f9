package importer

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compose-spec/compose-go/v2/dotenv"
	"github.com/compose-spec/compose-go/v2/loader"
	"github.com/compose-spec/compose-go/v2/template"
	"github.com/compose-spec/compose-go/v2/types"
	"github.com/sirupsen/logrus"
	"go.yaml.in/yaml/v3"
)

// interpolation fills in a Compose file's variables and remembers which, so that no value arrives from outside unannounced.
type interpolation struct {
	filled, unset map[string]bool
}

func (in *interpolation) substitute(text string, lookup template.Mapping) (string, error) {
	variables := template.ExtractVariables(map[string]any{"": text}, template.DefaultPattern)
	return template.Substitute(text, func(name string) (string, bool) {
		value, ok := lookup(name)
		switch {
		case isSecretName(name) || isSecret(name, value):
			return withheldMark, true
		case ok:
			in.filled[name] = true
		case variables[name].DefaultValue == "" && variables[name].PresenceValue == "":
			in.unset[name] = true
		}
		return value, ok
	})
}

// inBlockStyle takes two styles out of a tree that the encoder does not write back faithfully: an empty value inside braces
// becomes a string, and a folded text can gain line breaks.
func inBlockStyle(node *yaml.Node) *yaml.Node {
	if node.Style&yaml.FoldedStyle != 0 {
		node.Style |= yaml.DoubleQuotedStyle
	}
	node.Style &^= yaml.FlowStyle | yaml.FoldedStyle
	for _, child := range node.Content {
		inBlockStyle(child)
	}
	return node
}

// invalidCompose gives a fault that the loader's schema found in the file its line, and plainer words for an unknown key.
func invalidCompose(file string, source *field, err error) error {
	fault, own := strings.CutPrefix(err.Error(), "validating "+file+": ")
	if !own {
		return fmt.Errorf("it is not a valid Compose file: %w", err)
	}
	path, why, _ := strings.Cut(fault, " ")
	for key := range strings.SplitSeq(path, ".") {
		source = source.peek(key)
	}
	if why == "false schema" {
		why = "Compose has no such field: check its spelling and its indentation"
	}
	return fmt.Errorf("it is not a valid Compose file: line %d: %s: %s", source.line, path, why)
}

// loadCompose returns a Compose file as a project, and the same as fields: with includes and extends resolved, but no defaults.
func (c *conversion) loadCompose(ctx context.Context, file string, source *field) (*types.Project, *field, error) {
	// The loader reports through the standard logger what the notes say better.
	logrus.SetOutput(io.Discard)

	dir, err := filepath.Abs(filepath.Dir(file))
	if err != nil {
		return nil, nil, fmt.Errorf("cannot find its folder: %w", err)
	}
	env := map[string]string{}
	if info, err := os.Stat(filepath.Join(dir, ".env")); err == nil && !info.IsDir() {
		if env, err = dotenv.GetEnvFromFile(c.Environment, []string{filepath.Join(dir, ".env")}); err != nil {
			// The parser's own message quotes the line, which may hold a secret.
			return nil, nil, fmt.Errorf("cannot read %s: each line must be NAME=value", filepath.Join(filepath.Dir(file), ".env"))
		}
	}
	maps.Copy(env, c.Environment)

	// The loader refuses a file with an empty document in it, so it is given the one that counts.
	data, err := yaml.Marshal(inBlockStyle(source.node))
	if err != nil {
		return nil, nil, fmt.Errorf("cannot pass it to the Compose loader: %w", err)
	}
	in := &interpolation{map[string]bool{}, map[string]bool{}}
	details := types.ConfigDetails{WorkingDir: dir, Environment: env, ConfigFiles: []types.ConfigFile{{Filename: file, Content: data}}}
	options := []func(*loader.Options){func(o *loader.Options) {
		o.SetProjectName("imported", true)
		o.Profiles = c.Profiles
		o.Interpolate.Substitute = in.substitute
		o.ResolvePaths = false
		o.SkipNormalization, o.SkipResolveEnvironment, o.SkipResolveLabels = true, true, true
	}}
	model, err := loader.LoadModelWithContext(ctx, details, options...)
	if err != nil {
		return nil, nil, invalidCompose(file, source, err)
	}
	var node yaml.Node
	if err := node.Encode(model); err != nil {
		return nil, nil, fmt.Errorf("cannot read the Compose model: %w", err)
	}
	root := newField("", "", 0, &node, new([]error))
	root.takeLines(source)
	for _, service := range root.peek("services").children {
		if !source.peek("services").peek(service.key).exists() {
			service.takeLines(&field{line: source.peek("include").line})
		}
	}
	project, err := toProject(model, loader.ToOptions(&details, options), details)
	if err != nil {
		return nil, nil, fmt.Errorf("it is not a valid Compose file: %w", err)
	}

	whole := &field{}
	if len(in.filled) > 0 {
		c.notef(whole, "filled in from the environment or .env: %s.", strings.Join(slices.Sorted(maps.Keys(in.filled)), ", "))
	}
	if len(in.unset) > 0 {
		c.todof(nil, whole, "Not set, and so taken as empty: %s. Set them and import again.", strings.Join(slices.Sorted(maps.Keys(in.unset)), ", "))
	}
	ext := filepath.Ext(file)
	override := strings.TrimSuffix(file, ext) + ".override" + ext
	if _, err := os.Stat(override); err == nil {
		c.notef(whole, "%s is not imported. To merge it in, import the output of: docker compose config --no-interpolate", override)
	}
	return project, root, nil
}
