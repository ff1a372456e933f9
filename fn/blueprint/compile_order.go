package blueprint

import (
	"slices"
	"strings"

	"allotment.dev/allotment/fn/expr"
)

// dependency is one reason why a resource comes after another.
type dependency struct {
	on string
	at place
}

// order puts each resource after those that it depends on, and otherwise keeps the order in which they are written.
func (b *blueprint) order() *Error {
	byName := map[string]*resource{}
	for _, r := range b.resources {
		byName[r.name] = r
	}
	var ordered []*resource
	var visit func(r *resource, trail []string) *Error
	visit = func(r *resource, trail []string) *Error {
		if slices.Contains(ordered, r) {
			return nil
		}
		trail = append(trail, r.name)
		for _, d := range r.dependencies() {
			if byName[d.on] == nil {
				return d.at.errorf("there is no resource %q", d.on)
			}
			if start := slices.Index(trail, d.on); start >= 0 {
				return cycle(d.at, append(trail[start:], d.on))
			}
			if err := visit(byName[d.on], trail); err != nil {
				return err
			}
		}
		for _, name := range r.after {
			byName[name].awaited = true
		}
		ordered = append(ordered, r)
		return nil
	}
	for _, r := range b.resources {
		if err := visit(r, nil); err != nil {
			return err
		}
	}
	b.resources = ordered
	return nil
}

func cycle(at place, names []string) *Error {
	fix := "Remove one of the links, or in a template make it optional with observed.?" + names[0]
	if len(names) == 2 {
		fix = "Remove the link. A template reads its own existing object as self"
	}
	return at.errorf("there is a cycle, so nothing in it could be created: %s. %s", strings.Join(names, " -> "), fix)
}

// dependencies lists what the resource comes after, and notes why in needs and deciding.
func (r *resource) dependencies() []dependency {
	var all []dependency
	for i, name := range r.after {
		all = append(all, dependency{name, r.at.at("after").index(i)})
	}
	for _, v := range []*value{r.when, r.forEach, r.identity} {
		for _, read := range v.reads(varObserved) {
			if name := resourceOf(read); name != "" {
				r.deciding = append(r.deciding, read)
				all = append(all, dependency{name, v.at.at(read.Field)})
			}
		}
	}
	reads := r.template.reads(varObserved)
	// One field may test for the resource and then read it.
	type use struct{ field, resource string }
	optional := map[use]bool{}
	for _, read := range reads {
		if read.Required == 1 {
			optional[use{read.Field, resourceOf(read)}] = true
		}
	}
	for _, read := range reads {
		if name := resourceOf(read); name != "" && !optional[use{read.Field, name}] {
			r.needs = append(r.needs, name)
			all = append(all, dependency{name, r.template.at.at(read.Field)})
		}
	}
	return all
}

// resourceOf returns the resource that a read of observed names, or "" if it names none.
func resourceOf(read expr.Read) string {
	if read.Path[0] != varObserved || len(read.Path) < 2 || read.Path[1] == expr.Each {
		return ""
	}
	return read.Path[1]
}
