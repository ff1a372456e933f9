package importer

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/compose-spec/compose-go/v2/consts"
)

// remark is the text of a note that does not depend on the source.
type remark struct {
	text string
	toDo bool
}

// harmless is a remark about something without which the resources work as before.
func harmless(text string) remark { return remark{text, false} }

func toDo(text string) remark { return remark{text, true} }

func (c *conversion) notef(at place, format string, args ...any) {
	note := c.locate(at)
	note.Message = fmt.Sprintf(format, args...)
	c.notes = append(c.notes, note)
}

// todof adds a to-do about a resource, or with nil about the whole file.
func (c *conversion) todof(about *resource, at place, format string, args ...any) {
	note := c.locate(at)
	note.Message, note.ToDo, note.about = fmt.Sprintf(format, args...), true, about
	c.notes = append(c.notes, note)
}

// skip reports a field that is not carried over. One that the table does not know may matter, and so is a to-do.
func (c *conversion) skip(about *resource, parent place, field string, table map[string]remark) {
	r, known := table[field]
	if !known {
		r = toDo("Allotment has no equivalent.")
	}
	switch at := parent.key(field); {
	case isExtension(field):
	case !r.toDo:
		c.notef(at, "not imported: %s", r.text)
	case about != nil:
		c.todof(about, at, "The field %s of %s is not imported: %s", field, about.source, r.text)
	default:
		c.todof(nil, at, "The field %s is not imported: %s", field, r.text)
	}
}

// isExtension reports whether a key is one that only holds anchors, or the one under which the Compose loader gathers those.
func isExtension(key string) bool { return strings.HasPrefix(key, "x-") || key == consts.Extensions }

// sayOf adds a name to those that a remark is made about. The remark has a %s for the list.
func (c *conversion) sayOf(name string, r remark) { c.alike[r] = append(c.alike[r], name) }

// sortedNotes returns all notes in the order of the source, each once.
func (c *conversion) sortedNotes() []Note {
	for _, r := range slices.SortedFunc(maps.Keys(c.alike), func(a, b remark) int { return cmp.Compare(a.text, b.text) }) {
		c.notes = append(c.notes, Note{Message: fmt.Sprintf(r.text, strings.Join(c.alike[r], ", ")), ToDo: r.toDo})
	}
	var notes []Note
	seen := map[Note]bool{}
	for _, note := range c.notes {
		if note.Message = hideMarks(note.Message); !seen[note] {
			seen[note], notes = true, append(notes, note)
		}
	}
	slices.SortStableFunc(notes, func(a, b Note) int { return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line)) })
	return notes
}
