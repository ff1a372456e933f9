// Package importer turns a Render render.yaml or a Compose file into Allotment resources.
//
// Nothing is dropped silently: each field of the source is carried over or named in a Note. No value that looks like a secret is
// carried over into a variable: the variable reads from a Secret instead, and a Note says how to make it.
package importer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	input "allotment.dev/allotment/input/v1alpha1"
)

// MaxSize is the size in bytes of the largest file that is imported.
const MaxSize = 1 << 20

// Options say how to import.
type Options struct {
	// Settings give the plans and the PostgreSQL versions to choose from.
	Settings *input.Settings

	// Images replace the images of services, by the service's name in the source. The image under "" is for every service
	// that is built from source.
	Images map[string]string

	// Environment is what a Compose file's variables are taken from, before the .env file beside it.
	Environment map[string]string

	// Profiles are the Compose profiles whose services are imported, beside those that have none.
	Profiles []string
}

// Note is something that the person importing has to know.
type Note struct {
	// Line and Field are the place in the source. Either may be empty.
	Line  int
	Field string

	// Message says what became of it.
	Message string

	// ToDo says that the resources will not work as the source did until someone acts.
	ToDo bool

	about *resource
}

// Result is what a file became.
type Result struct {
	// YAML is the resources, each under its to-dos as comments.
	YAML []byte

	// Notes are in the order of the source.
	Notes []Note
}

// conversion is the state of one import.
type conversion struct {
	Options

	resources []*resource
	// bySource has the first resource of each kind and name in the source.
	bySource map[[2]string]*resource
	notes    []Note
}

// Import converts the contents of a file, whose format is told from its structure. The file's name serves to find the files
// that a Compose file refers to.
func Import(ctx context.Context, file string, data []byte, opts Options) (*Result, error) {
	if len(data) > MaxSize {
		return nil, fmt.Errorf("the file is larger than %d MiB", MaxSize>>20)
	}
	root, err := parse(data)
	if err != nil {
		return nil, err
	}
	c := &conversion{Options: opts, bySource: map[[2]string]*resource{}}
	switch services := root.peek("services"); {
	case services.isList() || root.hasAny("databases", "envVarGroups", "projects", "ungrouped"):
		err = c.fromRender(root)
	case services.isMap() || root.hasAny("include"):
		err = c.fromCompose(ctx, file, root)
	default:
		err = errors.New("it has no services: give a Render render.yaml or a Compose file")
	}
	if err != nil {
		return nil, err
	}
	if len(c.resources) == 0 {
		return nil, errors.New("nothing in it becomes a resource")
	}
	if err := c.checkImages(); err != nil {
		return nil, err
	}
	for _, r := range c.resources {
		c.finish(r)
	}
	slices.SortStableFunc(c.notes, func(a, b Note) int { return cmp.Compare(a.Line, b.Line) })
	text, err := c.write()
	if err != nil {
		return nil, fmt.Errorf("cannot write the resources: %w", err)
	}
	return &Result{YAML: text, Notes: c.notes}, nil
}

// checkImages refuses an image for a service that does not exist: a misspelt name would leave the placeholder in place.
func (c *conversion) checkImages() error {
	for _, name := range slices.Sorted(maps.Keys(c.Images)) {
		if name != "" && c.find(kindApp, name) == nil {
			return fmt.Errorf("an image is given for %q, but no service of that name becomes an App", name)
		}
	}
	return nil
}

func (c *conversion) notef(at *field, format string, args ...any) {
	c.notes = append(c.notes, Note{Line: at.line, Field: at.path, Message: fmt.Sprintf(format, args...)})
}

func (c *conversion) todof(about *resource, at *field, format string, args ...any) {
	c.notes = append(c.notes, Note{Line: at.line, Field: at.path, Message: fmt.Sprintf(format, args...), ToDo: true, about: about})
}

// listUnread names every field that no conversion has looked at. Hints say, by the field's key, what to do instead.
func (c *conversion) listUnread(root *field, hints map[string]string) {
	for _, f := range root.unread() {
		c.notef(f, "not imported: %s", cmp.Or(hints[f.key], "Allotment has no equivalent."))
	}
}
