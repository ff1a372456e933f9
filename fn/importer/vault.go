package importer

import (
	"regexp"
	"strconv"
	"strings"
)

// withheldMark starts what stands in for a secret that is filled into a Compose file. A mark is valid inside a URL.
const withheldMark = "WITHHELD"

var anyMark = regexp.MustCompile(withheldMark + `\d+X`)

// vault keeps secret values apart from the resources.
type vault struct {
	// marks gives the mark of each secret that was filled in, and values the value behind each mark for which it is known.
	marks, values map[string]string
	// kept gives the place of each value that is withheld, so that services which shared a value still do.
	kept map[string]secretKey

	secrets []*secret
	byOwner map[*resource]*secret
}

// secret is a Secret that the resources read.
type secret struct {
	name  string
	owner *resource
	keys  []string
	// values has each key's value, or nil where the source does not give it.
	values map[string]*string
}

func newVault() vault {
	return vault{marks: map[string]string{}, values: map[string]string{}, kept: map[string]secretKey{}, byOwner: map[*resource]*secret{}}
}

// mark returns what stands in for a secret variable with a value, or with "" for one that is not set.
func (v *vault) mark(name, value string) string {
	id := name + "=" + value
	if v.marks[id] == "" {
		v.marks[id] = withheldMark + strconv.Itoa(len(v.marks)) + "X"
		v.values[v.marks[id]] = value
	}
	return v.marks[id]
}

// reveal puts the values in place of a text's marks, and reports whether all are known.
func (v *vault) reveal(text string) (_ string, known bool) {
	known = true
	return anyMark.ReplaceAllStringFunc(text, func(mark string) string {
		if v.values[mark] == "" {
			known = false
			return mark
		}
		return v.values[mark]
	}), known
}

func hideMarks(text string) string { return anyMark.ReplaceAllLiteralString(text, withheldMark) }

// withhold returns a variable that reads an entry's value from a Secret: the App's own, unless another App's has it already.
func (v *vault) withhold(app *resource, e entry) variable {
	id := e.name + "=" + e.value
	switch {
	case e.unknown:
		id = string(e.at)
	case anyMark.FindString(e.value) == e.value:
		id = e.value
	}
	key, ok := v.kept[id]
	if !ok {
		if v.byOwner[app] == nil {
			v.byOwner[app] = &secret{name: app.name + "-secrets", owner: app, values: map[string]*string{}}
			v.secrets = append(v.secrets, v.byOwner[app])
		}
		s := v.byOwner[app]
		key = secretKey{s.name, e.name}
		if _, taken := s.values[key.Key]; taken {
			key.Key += "_" + strconv.Itoa(len(s.keys))
		}
		v.kept[id], s.keys, s.values[key.Key] = key, append(s.keys, key.Key), nil
		if value, known := v.reveal(e.value); known && !e.unknown {
			s.values[key.Key] = &value
		}
	}
	return variable{Name: e.name, FromSecret: &key}
}

// plain returns a variable with an entry's value, unless that looks like a secret.
func (v *vault) plain(app *resource, e entry) variable {
	if e.unknown || isSecret(e.name, e.value) {
		return v.withhold(app, e)
	}
	return literal(e.name, e.value)
}

func (s *secret) isKnown() bool {
	for _, value := range s.values {
		if value == nil {
			return false
		}
	}
	return true
}

// askForSecrets says how to make each App's own Secret.
func (c *conversion) askForSecrets() {
	for _, s := range c.vault.secrets {
		if s.owner == nil {
			continue
		}
		flags := make([]string, len(s.keys))
		for i, key := range s.keys {
			flags[i] = shellWord("--from-literal=" + key + "=...")
		}
		how := "Supply them"
		if s.isKnown() {
			how = "Import again with --secrets and apply what that prints, or supply them"
		}
		c.todof(s.owner, s.owner.at, "Secret values are not imported. %s: %s create secret generic %s %s", how, c.kubectl(), s.name, strings.Join(flags, " "))
	}
}
