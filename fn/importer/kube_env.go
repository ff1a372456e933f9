package importer

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

var (
	// expansion is what the kubelet replaces in a value, a command or an argument.
	expansion = regexp.MustCompile(`\$\$|\$\([^)]*\)`)
	// likeVariable tells a variable of envFrom, which is not known here, from a shell's $(date). A login's keys are often in lower case.
	likeVariable = regexp.MustCompile(`^([A-Z_][A-Z0-9_]*|user|username|password|host|port|dbname|database|uri|url)$`)
	// mayBeVariable is a reference that is taken for text, though envFrom could have such a key.
	mayBeVariable = regexp.MustCompile(`^\$\([A-Za-z_][A-Za-z0-9_.-]*\)$`)
	// serviceLink is a variable that the kubelet sets for a Service, and that an App does not get.
	serviceLink = regexp.MustCompile(`^[A-Z0-9_]+_SERVICE_(HOST|PORT)(_[A-Z0-9_]+)?$`)
	// passwordInAddress finds what stands between the user and the host.
	passwordInAddress = regexp.MustCompile(`://[^/@\s:]*:([^@\s]+)@|:([^@\s:]+)@tcp\(`)
)

// expand goes through a text as the kubelet does. It calls reference for each variable that the container has, given those of its
// env that count, and literal for the text between.
func (w *workload) expand(text string, c container, env []corev1.EnvVar, literal, reference func(string)) {
	var pending strings.Builder
	done := 0
	for _, match := range expansion.FindAllStringIndex(text, -1) {
		found := text[match[0]:match[1]]
		pending.WriteString(text[done:match[0]])
		done = match[1]
		name := strings.TrimSuffix(found[2:], ")")
		isIt := func(v corev1.EnvVar) bool { return v.Name == name }
		switch {
		case found == "$$":
			pending.WriteString("$")
		case slices.ContainsFunc(env, isIt) || len(c.EnvFrom) > 0 && likeVariable.MatchString(name) || serviceLink.MatchString(name):
			literal(pending.String())
			pending.Reset()
			reference(name)
		default:
			if len(c.EnvFrom) > 0 && mayBeVariable.MatchString(found) {
				w.todof(w.app, c.at, "%s in %s is taken for plain text. If it is a key of envFrom, read it in a template or a shell.", found, c.phrase)
			}
			pending.WriteString(found)
		}
	}
	literal(pending.String() + text[done:])
}

// setProgram gives the App or one of its sidecars a container's variables and command.
func (w *workload) setProgram(s *spec, c container) {
	isMain := c.Container == w.main.Container
	for i, source := range c.EnvFrom {
		w.addEnvFrom(s, c, source, c.key("envFrom").item(i).at)
	}
	lost := map[string]bool{}
	for i, e := range c.Env {
		at := c.key("env").item(i).at
		v, ok := w.variable(c, i, lost)
		lost[e.Name] = !ok
		// The last of several variables of one name wins.
		s.Env = slices.DeleteFunc(s.Env, func(earlier variable) bool { return earlier.Name == e.Name })
		switch {
		case !ok:
		case e.Name != "PORT" || !isMain || !w.app.serves():
			s.Env = append(s.Env, v)
		case e.Value != strconv.Itoa(s.Port):
			lost[e.Name] = true
			w.todof(w.app, at, "PORT of %s is not imported: an App sets it to spec.port, which is %d. Check that the program is to listen there.", c.phrase, s.Port)
		}
	}
	if isMain && w.app.serves() && !slices.ContainsFunc(c.Env, func(e corev1.EnvVar) bool { return e.Name == "PORT" }) {
		if len(w.sidecars) > 0 && !slices.ContainsFunc(c.Ports, func(p corev1.ContainerPort) bool { return int(p.ContainerPort) == s.Port }) {
			w.todof(w.app, c.at, "The App gives %s the variable PORT, with %d. If a sidecar listens there, make sure that the program does not.", c.phrase, s.Port)
		} else {
			w.notef(c.at, "it gains the variable PORT, with %d.", s.Port)
		}
	}
	s.Command, s.Args = w.words(c, c.Command, s.Env), w.words(c, c.Args, s.Env)
}

func (w *workload) addEnvFrom(s *spec, c container, source corev1.EnvFromSource, at place) {
	var kind, name string
	var optional *bool
	switch {
	case source.SecretRef != nil:
		kind, name, optional = kindSecret, source.SecretRef.Name, source.SecretRef.Optional
	case source.ConfigMapRef != nil:
		kind, name, optional = kindConfigMap, source.ConfigMapRef.Name, source.ConfigMapRef.Optional
	default:
		w.todof(w.app, at, "An entry of envFrom of %s names neither a Secret nor a ConfigMap, and is not imported.", c.phrase)
		return
	}
	if source.Prefix != "" || c.Container != w.main.Container {
		w.todof(w.app, at, "The variables that %s gets from the %s %s are not imported: envFrom has no prefix, and a sidecar has no envFrom. "+
			"List each in env, with from%[2]s.", c.phrase, kind, name)
		return
	}
	w.reportOptional(optional, at, kind, name)
	if w.read(kind, name); kind == kindSecret {
		s.EnvFrom = append(s.EnvFrom, envFrom{Secret: name})
		w.reportClusterSecret(name, at)
	} else {
		s.EnvFrom = append(s.EnvFrom, envFrom{ConfigMap: name})
	}
}

func (w *workload) reportOptional(optional *bool, at place, kind, name string) {
	if ptr.Deref(optional, false) {
		w.todof(w.app, at, "The %s %s was optional, and an App waits for all that it reads. If it or a key is missing, remove that entry.", kind, name)
	}
}

// variable converts one of a container's variables, or says why it cannot. lost has the earlier ones that could not be converted.
func (w *workload) variable(c container, i int, lost map[string]bool) (_ variable, ok bool) {
	e, at := c.Env[i], c.key("env").item(i).at
	switch from := e.ValueFrom; {
	case from == nil:
		return w.value(c, i, lost)
	case from.SecretKeyRef != nil:
		ref := from.SecretKeyRef
		if key := w.bindingKeyFor(c, i); key != nil {
			return variable{Name: e.Name, From: key}, true
		}
		w.reportClusterSecret(ref.Name, at)
		w.reportOptional(ref.Optional, at, kindSecret, ref.Name)
		return variable{Name: e.Name, FromSecret: &secretKey{w.read(kindSecret, ref.Name), ref.Key}}, true
	case from.ConfigMapKeyRef != nil:
		ref := from.ConfigMapKeyRef
		w.reportOptional(ref.Optional, at, kindConfigMap, ref.Name)
		return variable{Name: e.Name, FromConfigMap: &secretKey{w.read(kindConfigMap, ref.Name), ref.Key}}, true
	case from.FieldRef != nil && from.FieldRef.FieldPath == "metadata.namespace" && w.namespace != "":
		w.notef(at, "%s is written out, as %s.", e.Name, w.namespace)
		return literal(e.Name, w.namespace), true
	case from.FieldRef != nil:
		w.todof(w.app, at, "%s of %s is not imported: an App cannot read its pod's %s. The pod's name is in HOSTNAME.", e.Name, c.phrase, from.FieldRef.FieldPath)
	default:
		w.todof(w.app, at, "%s of %s is not imported: an App reads variables only from Secrets, ConfigMaps and bindings. Write its value out.", e.Name, c.phrase)
	}
	return variable{}, false
}

// value converts a variable whose value is written out, to a template if it names others.
func (w *workload) value(c container, i int, lost map[string]bool) (_ variable, ok bool) {
	e, at := c.Env[i], c.key("env").item(i).at
	var plain, template strings.Builder
	var names []string
	w.expand(e.Value, c, c.Env[:i], func(text string) {
		plain.WriteString(text)
		template.WriteString(strings.ReplaceAll(text, "$(", "$$("))
	}, func(name string) {
		// What stands for a variable is never taken for a password.
		plain.WriteString("$ ")
		template.WriteString("$(" + name + ")")
		names = append(names, name)
	})
	if len(names) == 0 {
		return w.vault.plain(w.app, entry{name: e.Name, value: plain.String(), at: at}), true
	}
	for _, name := range names {
		// A template reads the last variable of a name, where the kubelet reads the latest so far.
		isLost, inEnv := lost[name]
		if isLost || !inEnv && !w.keepsInherited(c, name) || slices.ContainsFunc(c.Env[i:], func(later corev1.EnvVar) bool { return later.Name == name }) {
			w.todof(w.app, at, "%s of %s is not imported: it is made of %s, which is not imported or is set again later. Write its value out.", e.Name, c.phrase, name)
			return variable{}, false
		}
	}
	if text := plain.String(); secretValue.MatchString(text) || hasPassword(text) || isSecretName(e.Name) && !onlyJoins(text) {
		return w.vault.withhold(w.app, entry{name: e.Name, at: at, unknown: true}), true
	}
	return variable{Name: e.Name, Template: template.String()}, true
}

// onlyJoins reports whether the text around a template's variables leaves the secret to them: it is a URL, or it is empty.
func onlyJoins(text string) bool {
	return strings.Contains(text, "://") || strings.Trim(text, "$ :") == ""
}

// hasPassword reports whether an address has more than variables, each written as "$ ", for its password.
func hasPassword(text string) bool {
	return slices.ContainsFunc(passwordInAddress.FindAllStringSubmatch(strings.ReplaceAll(text, "$ ", "$"), -1), func(match []string) bool {
		return strings.Trim(match[1]+match[2], "$") != ""
	})
}

// keepsInherited reports whether a variable that a container's env does not set is sure to come from where it did.
func (w *workload) keepsInherited(c container, name string) bool {
	return c.Container == w.main.Container && !serviceLink.MatchString(name) && (name != "PORT" || !w.app.serves()) &&
		!slices.ContainsFunc(c.EnvFrom, func(source corev1.EnvFromSource) bool {
			return source.Prefix != "" && strings.HasPrefix(name, source.Prefix)
		})
}

// writtenPort returns the number in a container's variable PORT, or 0.
func writtenPort(c container) (port int) {
	for _, e := range c.Env {
		if e.Name == "PORT" {
			port, _ = strconv.Atoi(e.Value) // Any other value gives 0.
		}
	}
	return port
}

// words returns a command with the plain values of env filled in, since an App's command is not expanded.
func (w *workload) words(c container, command []string, env []variable) []string {
	var words []string
	for _, word := range command {
		var b strings.Builder
		w.expand(word, c, c.Env, func(text string) { b.WriteString(text) }, func(name string) {
			i := slices.IndexFunc(env, func(v variable) bool { return v.Name == name })
			switch {
			case i >= 0 && env[i].Value != nil:
				b.WriteString(*env[i].Value)
			case name == "PORT" && writtenPort(c) != 0:
				b.WriteString(strconv.Itoa(writtenPort(c)))
			default:
				b.WriteString("$(" + name + ")")
				w.todof(w.app, c.at, `A command of %s has $(%s), which an App does not expand. Run it with sh -c and write "$%[2]s", or have the program read the variable.`,
					c.phrase, name)
			}
		})
		words = append(words, b.String())
	}
	return words
}
