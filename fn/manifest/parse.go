package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Limits, far above real use: the API server takes 3 MiB of one object, and an XRD is about 20 levels deep.
const (
	maxFileSize  = 64 << 20
	maxAliasSize = 32 << 20
	maxDepth     = 200
	// A file may have baseValues, or one for each bytesPerValue of its size. A value takes hundreds of bytes of memory and can be
	// written in two; the output of kubectl has one in about 25.
	baseValues    = 250_000
	bytesPerValue = 10
	// maxFaults is how many faults of one file are listed before the rest of it is left unread.
	maxFaults = 100
)

// parser reads one file.
type parser struct {
	file string
	// lenient passes over documents that do not look like Kubernetes objects.
	lenient     bool
	aliasBudget int
	// offset is the number of lines before the part being read.
	offset int

	docs []Document
	// unreadable holds faults of YAML and JSON; misshapen, of documents that could be read.
	unreadable, misshapen []Problem
}

func (p *parser) parse(data []byte) {
	if len(data) > maxFileSize {
		p.fault(0, "", fmt.Sprintf("the file is larger than the limit of %d MiB: split it", maxFileSize>>20))
		return
	}
	if !utf8.Valid(data) {
		p.fault(lineWith(data, 1, func(line []byte) bool { return !utf8.Valid(line) }), "", "this line is not UTF-8 text: save the file as UTF-8")
		return
	}
	// Files that were joined into one keep their byte order marks.
	if mark := []byte("\n\ufeff"); bytes.Contains(data, mark) {
		data = bytes.ReplaceAll(data, mark, []byte("\n"))
	}
	most := max(baseValues, len(data)/bytesPerValue)
	switch values, depth := countValues(data, most); {
	case values > most && depth > maxDepth:
		p.fault(0, "", tooDeep)
		return
	case values > most:
		p.fault(0, "", fmt.Sprintf("the file has more than the limit of %d values for its size: split it", most))
		return
	}
	if nodes, ok := jsonNodes(data); ok {
		for _, node := range nodes {
			p.document(node)
		}
		return
	}
	// Reading the parts one by one, as kubectl does, keeps a syntax error in one from hiding the problems of the rest.
	start, size, lines := 0, 0, 0
	for line := range bytes.Lines(data) {
		if line[0] == '-' && separator.Match(line) && !directivesOnly.Match(data[start:start+size]) {
			p.part(data[start : start+size])
			start, size, p.offset = start+size, 0, lines
		}
		size += len(line)
		lines++
	}
	p.part(data[start:])
}

var (
	separator      = regexp.MustCompile(`^---(\s|$)`)
	directivesOnly = regexp.MustCompile(`^(\s*[%#].*\n)+\s*$`)
	syntaxError    = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)
	unknownAnchor  = regexp.MustCompile(`^unknown anchor '(.*)' referenced`)
	fenced         = regexp.MustCompile("^```")
	oddSpace       = regexp.MustCompile(`^[ -]*(?:[\w./-]+:)?\x{a0}`)
	tabbed         = regexp.MustCompile(`^[ -]*\t\s*[^\s#]`)
)

func (p *parser) part(data []byte) {
	if p.givenUp() {
		return
	}
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	for !p.givenUp() {
		var node yaml.Node
		if err := decoder.Decode(&node); errors.Is(err, io.EOF) {
			return
		} else if err != nil {
			p.syntax(data, err)
			return
		}
		for _, root := range node.Content {
			p.document(root)
		}
	}
}

// syntax reports a parser's error, by its cause where that is a common one.
func (p *parser) syntax(data []byte, err error) {
	message, line := err.Error(), 1
	if m := syntaxError.FindStringSubmatch(message); m != nil {
		message = message[len(m[0]):]
		if n, err := strconv.Atoi(m[1]); err == nil {
			line = n
		}
	}
	tab := lineWith(data, line, tabbed.Match)
	fence, nbsp := lineWith(data, 1, fenced.Match), lineWith(data, 1, oddSpace.Match)
	switch {
	case fence > 0:
		p.fault(fence, "", "this line is a Markdown fence, not YAML: remove it")
	case nbsp > 0:
		p.fault(nbsp, "", "this line has a no-break space, as text copied from a web page may: type a plain space")
	case tab > 0 && (strings.Contains(message, "tab character") || strings.Contains(message, "cannot start any token") && tab <= line+1):
		p.fault(tab, "", "a tab indents this line, which YAML does not allow: use spaces")
	case unknownAnchor.MatchString(message):
		// The name is left out: it is as likely a password that starts with a star.
		alias := []byte("*" + unknownAnchor.FindStringSubmatch(message)[1])
		p.fault(max(lineWith(data, 1, func(line []byte) bool { return bytes.Contains(line, alias) }), 1), "",
			"a value that starts with * is an alias, and this document has no such anchor: add the anchor, or put the value in quotes")
	case strings.Contains(message, "exceeded max depth"):
		p.fault(line, "", tooDeep)
	case bytes.Contains(data, []byte("{{")):
		p.fault(line, "", "not valid YAML: "+message+"; if this is a template, render it first, as in `helm template . | allotment check -`")
	default:
		p.fault(line, "", "not valid YAML: "+message+"; check the indentation, quotes and brackets from this line on")
	}
}

// FirstTab returns the first line that a tab indents, or 0. A YAML parser blames the line on which the value before it starts.
func FirstTab(data []byte) int { return lineWith(data, 1, tabbed.Match) }

// lineWith returns the first line, from a given one on, that matches, or 0.
func lineWith(data []byte, from int, match func([]byte) bool) int {
	n := 0
	for line := range bytes.Lines(data) {
		if n++; n >= from && match(line) {
			return n
		}
	}
	return 0
}

// givenUp reports whether the rest of the file is left unread.
func (p *parser) givenUp() bool {
	return p.aliasBudget < 0 || len(p.unreadable) > maxFaults || len(p.misshapen) > maxFaults
}

// listed adds a problem to a list, or in its place, says that the list is full.
func listed(problems []Problem, p Problem) []Problem {
	switch {
	case len(problems) > maxFaults:
		return problems
	case len(problems) == maxFaults:
		p.Field, p.Message = "", fmt.Sprintf("the file has more than the limit of %d faults, and is not read past here", maxFaults)
	}
	return append(problems, p)
}

func (p *parser) fault(line int, field, message string) {
	p.unreadable = listed(p.unreadable, Problem{File: p.file, Line: p.offset + line, Field: field, Message: message})
}

func (p *parser) document(node *yaml.Node) {
	if p.givenUp() {
		return
	}
	faults := len(p.unreadable)
	c, at := converter{parser: p}, &position{}
	if value := c.value(node, at); len(p.unreadable) == faults {
		p.object(at, value)
	}
}

// object takes a document's value as an object, or as a list of them.
func (p *parser) object(at *position, value any) {
	doc := Document{File: p.file, Line: p.offset + int(at.start), at: at}
	switch value := value.(type) {
	case nil:
	case []any:
		for i := 0; i < min(len(value), len(at.inside)) && !p.givenUp(); i++ {
			p.object(&at.inside[i], value[i])
		}
	case map[string]any:
		doc.Object = &unstructured.Unstructured{Object: value}
		if items := at.entry("items"); items != nil && strings.HasSuffix(doc.Object.GetKind(), "List") {
			p.object(items, value["items"])
			return
		}
		p.typed(doc)
	default:
		p.unrelated(doc)
	}
}

func (p *parser) typed(doc Document) {
	o := doc.Object
	_, hasSpec := o.Object["spec"]
	_, hasMetadata := o.Object["metadata"]
	switch {
	case len(o.Object) == 0:
	case o.GetAPIVersion() != "" && o.GetKind() != "":
		p.docs = append(p.docs, doc)
	case o.GetKind() != "" && (hasMetadata || hasSpec):
		p.misshapen = listed(p.misshapen, doc.Problem("apiVersion", "Required value; add it, as in `apiVersion: allotment.dev/v1alpha1`"))
	case o.GetAPIVersion() != "" && (hasMetadata || hasSpec):
		p.misshapen = listed(p.misshapen, doc.Problem("kind", "Required value; add it, as in `kind: App`"))
	default:
		p.unrelated(doc)
	}
}

func (p *parser) unrelated(doc Document) {
	if !p.lenient || hasOurVersion(doc) {
		p.misshapen = listed(p.misshapen, doc.Problem("", "this is not a Kubernetes object: it needs apiVersion, kind and metadata.name, spelt just so"))
	}
}

// hasOurVersion tells a resource whose keys are misspelt from another tool's file.
func hasOurVersion(doc Document) bool {
	if doc.Object == nil {
		return false
	}
	for key, value := range doc.Object.Object {
		if text, _ := value.(string); strings.HasPrefix(text, "allotment.dev/v") || strings.HasPrefix(key, "allotment.dev/v") {
			return true
		}
	}
	return false
}
