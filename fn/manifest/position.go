package manifest

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// position is where a value was written. It stands in for the parser's nodes, which take seven times the memory.
type position struct {
	// key is the value's key in its mapping.
	key string
	// line is that of the key or the list item, and start that of the value, which an alias can put elsewhere.
	line, start int32
	// inside has a list's items in order, or a mapping's entries in the order of their keys.
	inside []position
}

func byKey(a, b position) int { return cmp.Compare(a.key, b.key) }

func (p *position) entry(key string) *position {
	if i, found := slices.BinarySearchFunc(p.inside, position{key: key}, byKey); found && key != "" {
		return &p.inside[i]
	}
	return nil
}

// descend follows the first step of a path. Keys may hold dots and brackets, so the longest that fits wins.
func (p *position) descend(path string) (next *position, rest string) {
	if n := len(p.inside); n > 0 && p.inside[n-1].key == "" {
		index, after, _ := strings.Cut(strings.TrimPrefix(path, "["), "]")
		if i, err := strconv.Atoi(index); err == nil && i >= 0 && i < n {
			return &p.inside[i], after
		}
		return nil, ""
	}
	for end := len(path); end > 0; end = strings.LastIndexAny(path[:end], ".[") {
		step := path[:end]
		next = p.entry(step)
		if next == nil && step[0] == '[' && step[end-1] == ']' {
			key := step[1 : end-1]
			if next = p.entry(key); next == nil {
				key, _ = strconv.Unquote(key) // What is not in quotes gives "", which is no key.
				next = p.entry(key)
			}
		}
		if next != nil {
			return next, path[end:]
		}
	}
	return nil, ""
}
