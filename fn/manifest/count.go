package manifest

import "bytes"

// countValues returns about how many documents, list items and mapping entries there are in YAML or JSON, and stops once it has
// passed most. Depth is the number of brackets that are open there. The parser builds a whole document before it returns, at
// 160 bytes a node, so the count has to come first.
//
// It follows the text only far enough to pass over comments and scalars, whose commas and colons are no values.
func countValues(data []byte, most int) (values, depth int) {
	c := counter{data: data, parent: -1, fresh: true}
	for c.at < len(data) && c.values <= most {
		c.token()
	}
	return c.values, c.flow
}

type counter struct {
	data       []byte
	at, values int
	// flow is the number of open brackets.
	flow int
	// lineStart is where the line starts, and nodeStart where the key or value being read does. Fresh says that none is.
	lineStart, nodeStart int
	fresh                bool
	// parent is the column of the last key or dash. A scalar goes on for as long as its lines are indented further.
	parent int
	// awaited says that a bracket or a comma has opened a place, which is counted once something fills it.
	awaited bool
}

func isBlank(b byte) bool { return b == ' ' || b == '\t' || b == '\r' || b == '\n' }

// endsWord reports whether white space, or nothing, is at an index.
func (c *counter) endsWord(i int) bool { return i >= len(c.data) || isBlank(c.data[i]) }

func (c *counter) atSeparator() bool {
	return c.at == c.lineStart && bytes.HasPrefix(c.data[c.at:], []byte("---")) && c.endsWord(c.at+3)
}

func (c *counter) token() {
	switch b := c.data[c.at]; {
	case b == '\n' || b == '\r':
		c.at++
		c.lineStart, c.fresh = c.at, true
	case isBlank(b):
		c.at++
	case b == '#':
		c.skipLine()
	case c.atSeparator():
		*c = counter{data: c.data, at: c.at + 3, values: c.values + 1, lineStart: c.at, parent: -1, fresh: true}
	case b == ']' || b == '}':
		c.at, c.flow, c.awaited = c.at+1, max(c.flow-1, 0), false
	case b == ',':
		c.at, c.awaited = c.at+1, c.flow > 0
	case b == ':' && c.flow > 0:
		c.at++
	case c.flow == 0 && (b == '-' || b == '?' || b == ':') && c.endsWord(c.at+1):
		if c.fresh {
			c.nodeStart = c.at
		}
		c.at, c.values, c.parent, c.fresh = c.at+1, c.values+1, c.nodeStart-c.lineStart, true
	default:
		c.node(b)
	}
}

// node passes over a scalar, or over what a node starts with.
func (c *counter) node(first byte) {
	if c.awaited {
		c.values, c.awaited = c.values+1, false
	}
	if c.fresh {
		c.nodeStart, c.fresh = c.at, false
	}
	c.at++
	switch first {
	case '[', '{':
		c.flow, c.awaited = c.flow+1, true
		// Brackets can open a document with no separator before it, as in a series of JSON values.
		if c.flow == 1 && c.parent < 0 {
			c.values++
		}
	case '"', '\'':
		c.skipQuoted(first)
	case '|', '>':
		c.skipLine()
		c.skipIndented()
	case '&', '!', '*':
		for !c.endsWord(c.at) && !c.endsFlowScalar() {
			c.at++
		}
	default:
		c.skipPlain()
	}
}

func (c *counter) skipLine() {
	for c.at < len(c.data) && c.data[c.at] != '\n' && c.data[c.at] != '\r' {
		c.at++
	}
}

// skipQuoted stops at a separator too, since each part of a file is parsed whatever the one before it left open.
func (c *counter) skipQuoted(quote byte) {
	for ; c.at < len(c.data) && !c.atSeparator(); c.at++ {
		switch b := c.data[c.at]; {
		case b == quote:
			c.at++
			return
		case b == '\n':
			c.lineStart = c.at + 1
		case b == '\\' && quote == '"' && !c.endsWord(c.at+1):
			c.at++
		}
	}
}

func (c *counter) endsFlowScalar() bool {
	b := c.data[c.at]
	return c.flow > 0 && (b == ',' || b == '[' || b == ']' || b == '{' || b == '}')
}

func (c *counter) skipPlain() {
	for ; c.at < len(c.data) && !c.endsFlowScalar() && !c.atSeparator(); c.at++ {
		switch b := c.data[c.at]; {
		case b == ':' && c.endsWord(c.at+1), b == '#' && isBlank(c.data[c.at-1]):
			return
		case b != '\n' && b != '\r':
		case c.flow > 0:
			c.lineStart = c.at + 1
		default:
			if c.parent >= 0 {
				c.skipIndented()
			}
			return
		}
	}
}

// skipIndented passes, from the end of a line, over the lines that are blank or indented further than the parent.
func (c *counter) skipIndented() {
	for c.at < len(c.data) {
		text := c.at + 1
		for text < len(c.data) && c.data[text] == ' ' {
			text++
		}
		if !c.endsWord(text) && text-c.at-1 <= max(c.parent, 0) {
			return
		}
		c.at = text
		c.skipLine()
	}
}
