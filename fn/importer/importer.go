// Package importer turns a Render render.yaml, a Compose file or Kubernetes objects into Allotment resources.
//
// The result does what the source did, or a Note that is marked as a to-do says what differs. No value that looks like a secret is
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

const (
	// MaxSize is the size in bytes of the largest file that is imported.
	MaxSize = 1 << 20

	// maxVariables bounds the variables of all services together, which groups and env files multiply.
	maxVariables = 100_000
)

// Options say how to import.
type Options struct {
	// Settings give the plans and the PostgreSQL versions, extensions and parameters to choose from.
	Settings *input.Settings

	// Git is the URL of the repository that the file is in. Services that name no other are built from it.
	Git string

	// Images replace the images of services, by the service's name in the source. The image under "" is for every service
	// that is built from source, and takes the place of its build.
	Images map[string]string

	// Environment is what a Compose file's variables are taken from, before the .env file beside it.
	Environment map[string]string

	// Profiles are the Compose profiles whose services are imported, beside those that have none.
	Profiles []string
}

// Note is something that the person importing has to know.
type Note struct {
	// File is set for Kubernetes objects, which may come from several.
	File string

	// Line and Field are the place in the source. Either may be empty.
	Line  int
	Field string

	// Message says what became of it.
	Message string

	// ToDo says that the resources may not work as the source did until someone acts.
	ToDo bool

	about *resource
}

// Result is what a file became.
type Result struct {
	// YAML is the resources, each under its to-dos as comments.
	YAML []byte

	// Secrets is the YAML of those Secrets that the resources read and whose every value is known. It does not belong in Git.
	Secrets []byte

	// Notes are in the order of the source.
	Notes []Note
}

// conversion is the state of one import.
type conversion struct {
	Options

	// file is the source, unless that is Kubernetes objects. locate returns a Note with the position of a place in either.
	file   *document
	locate func(place) Note
	// namespace is that of the resources, or "".
	namespace string

	resources []*resource
	// bySource has the first resource of each kind and name in the source.
	bySource map[[2]string]*resource
	// names has the kind and name of each object that the result has or names.
	names map[[2]string]bool
	tried candidates
	// hosts gives the resource for each name by which the services reached each other, and public for each address by which a
	// browser reached one. Both are in lower case.
	hosts, public map[string]*resource
	vault         vault
	// variables counts those of all services.
	variables int

	notes []Note
	// alike has the services to which a remark applies, so that it is made once.
	alike map[remark][]string
}

func newConversion(opts Options) *conversion {
	return &conversion{
		Options: opts, bySource: map[[2]string]*resource{}, hosts: map[string]*resource{}, public: map[string]*resource{},
		names: map[[2]string]bool{}, tried: candidates{}, vault: newVault(), alike: map[remark][]string{},
	}
}

// Import converts the contents of a file, whose format is told from its structure. The file's name serves to find the files
// that a Compose file refers to.
func Import(ctx context.Context, file string, data []byte, opts Options) (*Result, error) {
	if len(data) > MaxSize {
		return nil, fmt.Errorf("the file is larger than %d MiB", MaxSize>>20)
	}
	if _, _, ok := gitURL(opts.Git); opts.Git != "" && !ok {
		return nil, errors.New("--git takes a repository's URL, such as https://git.example.com/acme/shop")
	}
	doc, err := parse(data)
	if err != nil {
		return nil, err
	}
	c := newConversion(opts)
	c.file, c.locate = doc, func(at place) Note { return Note{Line: doc.line(at), Field: string(at)} }
	switch {
	case doc.isList("services") || slices.ContainsFunc([]place{"databases", "envVarGroups", "projects", "ungrouped"}, doc.has):
		err = c.fromRender()
	case doc.isMap("services") || doc.has("include"):
		err = c.fromCompose(ctx, file)
	default:
		err = errors.New("it has no services: give a Render render.yaml, a Compose file or Kubernetes objects")
	}
	if err := cmp.Or(err, c.checkResources(), c.checkImages()); err != nil {
		return nil, err
	}
	c.finish()
	return c.write()
}

// checkResources refuses a file of which nothing is left, with the first reason that was noted.
func (c *conversion) checkResources() error {
	switch {
	case len(c.resources) > 0:
		return nil
	case len(c.notes) > 0:
		return fmt.Errorf("nothing in it becomes a resource: line %d: %s", c.notes[0].Line, c.notes[0].Message)
	default:
		return errors.New("nothing in it becomes a resource")
	}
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

// count adds to the number of variables, and refuses too many.
func (c *conversion) count(variables int, at place) error {
	if c.variables += variables; c.variables > maxVariables {
		return fmt.Errorf("line %d: with what they share, the services pass the limit of %d variables: split the file", c.locate(at).Line, maxVariables)
	}
	return nil
}
