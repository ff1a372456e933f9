package manifest

import (
	"fmt"
	"iter"
	"math"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// valueSize is about what one value costs in memory, beside its text.
const valueSize = 32

var tooDeep = fmt.Sprintf("values are nested more than the limit of %d levels deep", maxDepth)

// booleans are the words that kubectl, which reads YAML 1.1, takes as true and false beyond those two.
var booleans = map[string]bool{
	"y": true, "Y": true, "yes": true, "Yes": true, "YES": true, "on": true, "On": true, "ON": true,
	"n": false, "N": false, "no": false, "No": false, "NO": false, "off": false, "Off": false, "OFF": false,
}

// converter turns one document's nodes into the values that kubectl would send.
type converter struct {
	*parser

	path []step
	// alias is the outermost alias being expanded, or nil.
	alias   *yaml.Node
	depth   int
	stopped bool
}

// step is a key, or with an index of 0 or more, a list's item.
type step struct {
	key   string
	index int
}

func (c *converter) fail(node *yaml.Node, message string) {
	var field strings.Builder
	for _, s := range c.path {
		if s.index >= 0 {
			fmt.Fprintf(&field, "[%d]", s.index)
		} else {
			field.WriteString("." + s.key)
		}
	}
	c.fault(node.Line, strings.TrimPrefix(field.String(), "."), message)
	c.stopped = c.stopped || c.givenUp()
}

func (c *converter) stop(node *yaml.Node, message string) {
	c.stopped = true
	c.fault(node.Line, "", message)
}

// value converts a node, and notes in at where it and all that is inside it were written.
func (c *converter) value(node *yaml.Node, at *position) any {
	c.depth++
	defer func() { c.depth-- }()
	if c.alias != nil {
		c.aliasBudget -= valueSize + len(node.Value)
	}
	at.start = int32(node.Line)
	switch {
	case c.stopped:
	case c.depth > maxDepth:
		c.stop(node, tooDeep)
	case c.alias != nil && c.aliasBudget < 0:
		c.stop(c.alias, fmt.Sprintf("aliases expand to more than the limit of %d MiB in one file", maxAliasSize>>20))
	case node.Kind == yaml.AliasNode:
		if c.alias == nil {
			c.alias = node
			defer func() { c.alias = nil }()
		}
		return c.value(node.Alias, at)
	case node.Kind == yaml.MappingNode:
		return c.mapping(node, at)
	case node.Kind == yaml.SequenceNode:
		list := make([]any, len(node.Content))
		at.inside = make([]position, len(node.Content))
		for i, item := range node.Content {
			at.inside[i].line = int32(item.Line)
			list[i] = c.below(step{index: i}, item, &at.inside[i])
		}
		return list
	default:
		return c.scalar(node)
	}
	return nil
}

func (c *converter) below(s step, node *yaml.Node, at *position) any {
	c.path = append(c.path, s)
	defer func() { c.path = c.path[:len(c.path)-1] }()
	return c.value(node, at)
}

func (c *converter) mapping(node *yaml.Node, at *position) map[string]any {
	m := make(map[string]any, len(node.Content)/2)
	lines := make(map[string]int, len(node.Content)/2)
	at.inside = make([]position, 0, len(node.Content)/2)
	var merged []position
	for k, v := range pairs(node) {
		if c.stopped {
			break
		}
		if isMerge(k) {
			merged = append(merged, c.merge(m, lines, v)...)
			continue
		}
		if resolve(k).Kind != yaml.ScalarNode {
			c.fail(k, "a key must be text; if this is a template's {{ }}, render it first or put it in quotes")
			continue
		}
		key := fmt.Sprint(c.value(k, &position{}))
		// A duplicate inside an anchor is reported there, not at each use.
		if first, again := lines[key]; again && c.alias == nil && !c.stopped {
			c.path = append(c.path, step{key: key, index: -1})
			c.fail(k, fmt.Sprintf("duplicate key: it is also on line %d; keep one%s", c.offset+first, separatorHint(key)))
			c.path = c.path[:len(c.path)-1]
		}
		lines[key] = k.Line
		at.inside = append(at.inside, position{key: key, line: int32(k.Line)})
		m[key] = c.below(step{key: key, index: -1}, v, &at.inside[len(at.inside)-1])
	}
	for _, entry := range merged {
		if _, overridden := lines[entry.key]; !overridden {
			at.inside = append(at.inside, entry)
		}
	}
	slices.SortFunc(at.inside, byKey)
	return m
}

func separatorHint(key string) string {
	if key == "apiVersion" || key == "kind" {
		return ", or put a line of --- between two objects"
	}
	return ""
}

// merge adds the entries of a << key, and returns their positions. Written holds the lines of the keys above it: YAML lets such
// a key win and kubectl does not.
func (c *converter) merge(into map[string]any, written map[string]int, node *yaml.Node) (added []position) {
	var at position
	value := c.value(node, &at)
	sources, ok := value.([]any)
	if !ok {
		sources, at.inside = []any{value}, []position{at}
	}
	for i, source := range sources {
		entries, ok := source.(map[string]any)
		if c.stopped {
			break
		}
		if !ok {
			c.fail(node, "<< takes a mapping, or a list of them")
			continue
		}
		for _, entry := range at.inside[i].inside {
			key := entry.key
			have, set := into[key]
			if !set {
				into[key], added = entries[key], append(added, entry)
			} else if line, above := written[key]; above && c.alias == nil && !reflect.DeepEqual(have, entries[key]) {
				c.fail(node, fmt.Sprintf("<< brings another %s than line %d has, and tools differ on which wins: put << first", key, c.offset+line))
			}
		}
	}
	return added
}

func (c *converter) scalar(node *yaml.Node) any {
	if b, ok := booleans[node.Value]; ok && node.Style == 0 {
		return b
	}
	if tag := node.ShortTag(); tag == "!!str" || tag == "!!timestamp" {
		return node.Value
	}
	var value any
	if err := node.Decode(&value); err != nil {
		c.fail(node, "the value does not fit its tag "+node.ShortTag())
	}
	switch n := value.(type) {
	case int:
		return int64(n)
	case uint64:
		return float64(n)
	case float64:
		if math.IsInf(n, 0) || math.IsNaN(n) {
			c.fail(node, "Kubernetes has no such number; put the value in quotes to make it text")
		} else if n == math.Trunc(n) && math.Abs(n) < math.MaxInt64 {
			return int64(n)
		}
	}
	return value
}

// pairs yields a mapping's keys and values, and nothing for any other node.
func pairs(node *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		for i := 0; node.Kind == yaml.MappingNode && i+1 < len(node.Content); i += 2 {
			if !yield(node.Content[i], node.Content[i+1]) {
				return
			}
		}
	}
}

func resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func isMerge(key *yaml.Node) bool { return key.Kind == yaml.ScalarNode && key.ShortTag() == "!!merge" }
