package importer

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

const maxName = 40

var (
	notInName = regexp.MustCompile(`[^a-z0-9]+`)
	accent    = regexp.MustCompile(`\p{Mn}`)
	validName = regexp.MustCompile(`^[a-z]([-a-z0-9]{0,38}[a-z0-9])?$`)
	plainWord = regexp.MustCompile(`^[-\w=./:@]+$`)
)

// serviceSuffixes give the Services that a resource causes. They share one namespace, so the App "jobs-cache" and the Cache
// "jobs" cannot both exist, while an App and a Database can have the same name.
var serviceSuffixes = map[string][]string{
	kindApp:      {""},
	kindDatabase: {"-db-rw", "-db-ro", "-db-r"},
	kindCache:    {"-cache"},
	kindBucket:   {"-bucket"},
}

// host returns the name at which the others of its namespace reach a resource.
func (r *resource) host() string { return r.name + serviceSuffixes[r.kind][0] }

// nameAll gives each resource a valid name that takes no other's. Those whose own name is valid choose first.
func (c *conversion) nameAll() {
	taken := map[string]bool{}
	claim := func(r *resource, name string) {
		suffixes := serviceSuffixes[r.kind]
		if slices.ContainsFunc(suffixes, func(suffix string) bool { return taken[name+suffix] }) {
			return
		}
		for _, suffix := range suffixes {
			taken[name+suffix] = true
		}
		r.name, c.names[[2]string{r.kind, name}] = name, true
	}
	for _, r := range c.resources {
		if validName.MatchString(r.source) {
			claim(r, r.source)
		}
	}
	for _, r := range c.resources {
		if r.name != "" {
			continue
		}
		for r.name == "" {
			claim(r, c.tried.next(r.source, r.kind))
		}
		c.notef(r.at, "%q becomes the %s %s: a name is a DNS label of up to %d characters that clashes with no other.", r.source, r.kind, r.name, maxName)
	}
}

// candidates counts the names that have been tried, by kind and first choice, so that none is tried twice.
type candidates map[[2]string]int

// next returns the name for a text, and from then on the same with -2, -3 and so on.
func (tried candidates) next(text, kind string) string {
	first := [2]string{kind, toName(text, kind, "")}
	if tried[first]++; tried[first] == 1 {
		return first[1]
	}
	return toName(text, kind, "-"+strconv.Itoa(tried[first]))
}

// toName makes a valid name of any text, with room for a suffix.
func toName(text, kind, suffix string) string {
	if validName.MatchString(text + suffix) {
		return text + suffix
	}
	kind = strings.ToLower(kind)
	name := cmp.Or(strings.Trim(notInName.ReplaceAllString(strings.ToLower(accent.ReplaceAllString(norm.NFD.String(text), "")), "-"), "-"), kind)
	if name[0] < 'a' {
		name = kind + "-" + name
	}
	return strings.TrimRight(name[:min(len(name), maxName-len(suffix))], "-") + suffix
}

// fresh returns the first name for a text that no resource of the kind has, and keeps it from the next caller.
func (c *conversion) fresh(text, kind string) string {
	for {
		if id := [2]string{kind, c.tried.next(text, kind)}; !c.names[id] {
			c.names[id] = true
			return id[1]
		}
	}
}

// shellWord quotes text for a command that a note invites someone to paste.
func shellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// kubectl starts a command for the namespace that is imported.
func (c *conversion) kubectl() string {
	if c.namespace == "" {
		return "kubectl"
	}
	return "kubectl -n " + shellWord(c.namespace)
}
