package importer

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"allotment.dev/allotment/fn/manifest"
)

// field is a value in the source that remembers whether it has been read, so that whatever has not can be listed. An absent
// field reads as empty and has its parent's line.
type field struct {
	key, path string
	line      int
	node      *yaml.Node
	children  []*field
	// byKey has the entries of a mapping, or the items of a list that are KEY or KEY=value.
	byKey map[string]*field
	read  bool
	// typed is how a number was spelt in the source of a generated tree.
	typed string
	// errs is shared by a whole tree. It collects values of the wrong type, so that one run names them all.
	errs *[]error
}

// parse returns the one document of a file.
func parse(data []byte) (*field, error) {
	var root *yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var doc yaml.Node
		err := decoder.Decode(&doc)
		if errors.Is(err, io.EOF) {
			break
		}
		switch {
		case err != nil && strings.Contains(err.Error(), "tab character"):
			return nil, fmt.Errorf("it is not valid YAML: line %d: a tab indents this line: use spaces", manifest.FirstTab(data))
		case err != nil:
			return nil, invalidYAML(err)
		case len(doc.Content) == 0 || doc.Content[0].ShortTag() == "!!null":
		case root != nil:
			return nil, fmt.Errorf("line %d: a second document starts here: import one file's worth at a time", doc.Line)
		default:
			root = doc.Content[0]
		}
	}
	if root == nil {
		return nil, errors.New("it is empty")
	}
	if err := new(checker).check(root, 0, 0); err != nil {
		return nil, err
	}
	return newField("", "", root.Line, root, new([]error)), nil
}

// invalidYAML words an error of the parser. It returns nil for nil.
func invalidYAML(err error) error {
	if err == nil {
		return nil
	}
	cause := strings.Join(strings.Fields(strings.TrimPrefix(err.Error(), "yaml:")), " ")
	return fmt.Errorf("it is not valid YAML: %s", strings.Replace(cause, "character that cannot start any token", "a tab, ` or @ where none can stand", 1))
}

func newField(key, path string, line int, node *yaml.Node, errs *[]error) *field {
	node = resolved(node)
	f := &field{key: key, path: path, line: line, errs: errs}
	if node.ShortTag() == "!!null" {
		return f
	}
	f.node = node
	if f.isList() {
		for i, item := range node.Content {
			f.children = append(f.children, newField("", fmt.Sprintf("%s[%d]", path, i), item.Line, item, errs))
		}
	}
	if f.isMap() {
		f.byKey = make(map[string]*field, len(node.Content)/2)
		f.addEntries(node)
	}
	return f
}

// addEntries adds the entries of a mapping, and then those merged in with "<<", which lose to earlier ones.
func (f *field) addEntries(node *yaml.Node) {
	var merged []*yaml.Node
	switch node.Kind {
	case yaml.AliasNode:
		merged = []*yaml.Node{node.Alias}
	case yaml.SequenceNode:
		merged = node.Content
	default:
		for entry := range slices.Chunk(node.Content, 2) {
			if key := entry[0]; key.ShortTag() == "!!merge" {
				merged = append(merged, entry[1])
			} else if f.byKey[key.Value] == nil {
				child := newField(key.Value, f.pathOf(key.Value), key.Line, entry[1], f.errs)
				f.children, f.byKey[key.Value] = append(f.children, child), child
			}
		}
	}
	for _, m := range merged {
		f.addEntries(m)
	}
}

func (f *field) pathOf(key string) string { return strings.TrimPrefix(f.path+"."+key, ".") }

func (f *field) exists() bool { return f.node != nil }
func (f *field) isMap() bool  { return f.exists() && f.node.Kind == yaml.MappingNode }
func (f *field) isList() bool { return f.exists() && f.node.Kind == yaml.SequenceNode }

func (f *field) hasAny(keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return f.peek(key).exists() })
}

func (f *field) failf(format string, args ...any) {
	*f.errs = append(*f.errs, fmt.Errorf("line %d: %s: %s", f.line, f.path, fmt.Sprintf(format, args...)))
}

func (f *field) err() error { return errors.Join(*f.errs...) }

// peek returns the entry of a mapping without counting it as read.
func (f *field) peek(key string) *field {
	if child := f.byKey[key]; child != nil && f.isMap() {
		return child
	}
	return &field{key: key, path: f.pathOf(key), line: f.line, errs: f.errs}
}

// get returns the field at a path of keys.
func (f *field) get(keys ...string) *field {
	for _, key := range keys {
		if f.exists() && !f.isMap() && !f.read {
			f.failf("a mapping is wanted here, with keys such as %q", key)
		}
		f.read = true
		f = f.peek(key)
	}
	return f
}

// take counts a field as read, with all that is inside it.
func (f *field) take() *field {
	f.read = true
	for _, child := range f.children {
		child.take()
	}
	return f
}

func (f *field) items() []*field {
	f.read = true
	if f.exists() && !f.isList() {
		f.failf("a list is wanted here")
		return nil
	}
	return f.children
}

// text returns a scalar as it was typed, so that 007 and 1.10 stay as they are.
func (f *field) text() string {
	f.take()
	if !f.exists() {
		return ""
	}
	if f.node.Kind != yaml.ScalarNode {
		f.failf("a single value is wanted here")
	}
	return f.node.Value
}

func (f *field) required() string {
	if f.text() == "" && !f.isList() && !f.isMap() {
		f.failf("it is required")
	}
	return f.text()
}

func (f *field) number() int {
	n, err := strconv.ParseUint(cmp.Or(f.text(), "0"), 10, 31)
	if err != nil {
		f.failf("a whole number is wanted here, not %q", f.text())
	}
	return int(n)
}

func (f *field) boolean() bool {
	var b bool
	if f.take().exists() && f.node.Decode(&b) != nil {
		f.failf("true or false is wanted here")
	}
	return b
}

// unread returns the outermost fields that hold something and that nobody has read. Extension keys (x-...) only hold anchors.
func (f *field) unread() []*field {
	var found []*field
	for _, child := range f.children {
		switch {
		case child.read:
			found = append(found, child.unread()...)
		case (child.isList() || child.isMap()) && len(child.children) == 0 && child.key != "ipAllowList":
		case child.exists() && !strings.HasPrefix(child.key, "x-"):
			found = append(found, child)
		}
	}
	return found
}

// takeLines gives the fields of a tree that was generated from another the lines of their counterparts.
func (f *field) takeLines(source *field) {
	f.line = source.line
	if source.exists() && (source.node.ShortTag() == "!!int" || source.node.ShortTag() == "!!float") {
		f.typed = source.node.Value
	}
	for i, child := range f.children {
		counterpart := source.peek(child.key)
		if source.isList() {
			counterpart = source.item(i, child.key)
		}
		child.takeLines(counterpart)
	}
}

// item returns the item of a list that is KEY or KEY=value, as Compose allows in place of a mapping, or else the i-th.
func (f *field) item(i int, key string) *field {
	if f.byKey == nil {
		f.byKey = map[string]*field{}
		for _, child := range slices.Backward(f.children) {
			if child.exists() {
				name, _, _ := strings.Cut(child.node.Value, "=")
				f.byKey[name] = child
			}
		}
	}
	if child := f.byKey[key]; child != nil && key != "" {
		return child
	}
	if i < len(f.children) {
		return f.children[i]
	}
	return f
}
