package importer

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	// serviceAddress takes a value apart: scheme, credentials, host, port and the rest. net/url refuses both a JDBC URL and a
	// host with no scheme, and Compose files are full of those.
	serviceAddress = regexp.MustCompile(`^(?:([a-zA-Z][\w+.:-]*)://(?:(\S*)@)?)?([\w.-]+)(?::(\d{1,5}))?([/?]\S*)?$`)
	// hostName is the name of a variable whose value is a host alone. Without it, POSTGRES_USER=postgres would be an address.
	hostName   = regexp.MustCompile(`^(.*?)(HOST|HOSTNAME|SERVER|ADDR|ADDRESS|ENDPOINT)$`)
	word       = regexp.MustCompile(`[\w.-]+`)
	bucketName = regexp.MustCompile(`(^|_)(AWS|S3|MINIO|BUCKET|STORAGE)(_|$)`)
)

// companions give the binding's key for a variable that shares its prefix with one that holds a data store's address.
var companions = map[string]map[string]string{
	kindDatabase: {
		"PORT": keyPort, "USER": keyUsername, "USERNAME": keyUsername, "PASSWORD": keyPassword, "PASS": keyPassword, "PASSWD": keyPassword,
		"NAME": keyDatabase, "DB": keyDatabase, "DATABASE": keyDatabase, "DBNAME": keyDatabase,
	},
	kindCache:  {"PORT": keyPort, "PASSWORD": keyPassword, "PASS": keyPassword},
	kindBucket: {"PORT": keyPort},
}

// bucketSuffixes give the binding's key by the end of a variable's name, the longer first.
var bucketSuffixes = [][2]string{
	{"SECRET_ACCESS_KEY", keySecretKey}, {"SECRET_KEY", keySecretKey}, {"ROOT_PASSWORD", keySecretKey},
	{"ACCESS_KEY_ID", keyAccessKey}, {"ACCESS_KEY", keyAccessKey}, {"ROOT_USER", keyAccessKey},
	{"BUCKET_NAME", keyBucket}, {"BUCKET", keyBucket}, {"REGION", keyRegion}, {"REGION_NAME", keyRegion},
}

// wiring converts the variables of one service.
type wiring struct {
	*composeImport

	app    *resource
	values map[string]string
	done   map[string]variable
	// read has the keys of bindings that variables read, and each such binding with no key.
	read map[bindingKey]bool
	// forBucket has the variables that end as a Bucket's do, and are not bound yet.
	forBucket []string
}

func (ci *composeImport) variables(app *resource) {
	service := ci.project.Services[app.source]
	w := &wiring{composeImport: ci, app: app, values: map[string]string{}, done: map[string]variable{}, read: map[bindingKey]bool{}}
	app.at.get("environment").take()
	for name, value := range service.Environment {
		if value != nil {
			w.values[name] = *value
		}
	}
	names := slices.Sorted(maps.Keys(service.Environment))
	lines := make(map[string]int, len(names))
	for _, name := range names {
		if lines[name] = w.at(name).line; bucketKey(name) != "" {
			w.forBucket = append(w.forBucket, name)
		}
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(lines[a], lines[b]) })
	for _, name := range names {
		w.address(name)
	}
	for _, name := range names {
		v, ok := w.done[name]
		if value, set := w.values[name]; !ok && set {
			v = plain(app, name, value)
			w.noteMentions(name)
		} else if !ok {
			// It has no value, and is passed on from the shell of whoever starts the service.
			v = withhold(app, name)
		}
		app.spec.Env = append(app.spec.Env, v)
		if typed := w.at(name).typed; v.Value != nil && typed != "" && typed != *v.Value {
			w.notef(w.at(name), "Compose reads %s as the number %s, and so that is the value. To keep it as typed, put it in quotes.", typed, *v.Value)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(service.DependsOn)) {
		w.dependency(ci.hosts[name])
	}
}

// at returns the place of a variable.
func (w *wiring) at(name string) *field {
	env := w.app.at.peek("environment")
	if env.isList() {
		return &field{path: env.pathOf(name), line: env.item(len(env.children), name).line}
	}
	return env.peek(name)
}

// address converts a variable if it holds the address of another service.
func (w *wiring) address(name string) {
	m := serviceAddress.FindStringSubmatch(w.values[name])
	if m == nil || w.hosts[m[3]] == nil {
		return
	}
	scheme, credentials, target, port, rest := m[1], m[2], w.hosts[m[3]], m[4], m[5]
	named := hostName.FindStringSubmatch(name)
	switch {
	case scheme == "" && (rest != "" || port == "" && named == nil):
	case target.kind == kindApp:
		w.appAddress(name, target, scheme, credentials, port, rest)
	case scheme != "":
		w.storeURL(name, target, scheme, rest)
	case port == "":
		w.bind(name, target, keyHost)
		w.bindCompanions(name, named[1], target)
		if target.kind == kindCache && !w.reads(target, keyPassword) {
			w.needsPassword(w.app, target, w.at(name))
		}
	case target.kind == kindBucket:
		w.storeURL(name, target, scheme, rest)
		w.todof(w.app, w.at(name), "%s was a host and port, and is now a URL that starts with http://. Check that %s takes that.", name, w.app.name)
	}
}

func (w *wiring) storeURL(name string, store *resource, scheme, rest string) {
	key := keyURI
	switch {
	case store.kind == kindBucket:
		key = keyEndpoint
	case store.kind == kindDatabase && strings.HasPrefix(scheme, "jdbc:"):
		key = "jdbc-uri"
	case store.kind == kindDatabase && scheme != "postgres" && scheme != "postgresql":
		w.todof(w.app, w.at(name), "%s started with %s://, and the binding's URI is a plain PostgreSQL one. Have %s name its driver itself.", name, scheme, w.app.name)
	}
	path, query, _ := strings.Cut(rest, "?")
	if query != "" || store.kind != kindDatabase && !slices.Contains([]string{"", "/", "/0"}, path) {
		w.notef(w.at(name), "the URL's own path and options are not imported: the %s's binding gives the whole of it.", store.kind)
	}
	if store.kind == kindDatabase {
		w.noteDatabase(name, store, strings.TrimPrefix(path, "/"))
	}
	w.bind(name, store, key)
	w.bindCompanions(name, name[:strings.LastIndex(name, "_")+1], store)
}

// noteDatabase points out a second database on one server, since a Database has only one.
func (w *wiring) noteDatabase(name string, store *resource, database string) {
	first := cmp.Or(w.databases[store], database)
	if w.databases[store] = first; database != "" && database != first {
		w.todof(w.app, w.at(name), "%s named the database %s, and now leads to the same one as %s. Add a second Database for it.", name, database, first)
	}
}

// bindCompanions binds the variables that go with an address, since the data store now makes its own credentials.
func (w *wiring) bindCompanions(address, prefix string, store *resource) {
	bind := func(name, key string) {
		_, set := w.project.Services[w.app.source].Environment[name]
		if _, done := w.done[name]; set && name != address && !done {
			if key == keyDatabase {
				w.noteDatabase(name, store, w.values[name])
			}
			w.bind(name, store, key)
		}
	}
	if prefix != "" {
		for _, suffix := range slices.Sorted(maps.Keys(companions[store.kind])) {
			bind(prefix+suffix, companions[store.kind][suffix])
		}
	}
	if store.kind == kindBucket {
		w.forBucket = slices.DeleteFunc(w.forBucket, func(name string) bool {
			related := prefix != "" && strings.HasPrefix(name, prefix) || bucketName.MatchString(name)
			if related {
				bind(name, bucketKey(name))
			}
			return related
		})
	}
}

// bucketKey returns the key of a Bucket's binding that a variable's name ends as, or "".
func bucketKey(name string) string {
	for _, s := range bucketSuffixes {
		if strings.HasSuffix(name, s[0]) {
			return s[1]
		}
	}
	return ""
}

func (w *wiring) bind(name string, target *resource, key string) {
	w.done[name] = bound(name, target, key)
	w.read[bindingKey{target.kind, target.name, key}], w.read[bindingKey{target.kind, target.name, ""}] = true, true
}

// appAddress converts the address of a service that stays an App, and makes sure that the App can be reached.
func (w *wiring) appAddress(name string, target *resource, scheme, credentials, port, rest string) {
	number, _ := strconv.Atoi(port) // Without a port it is 0.
	if named := hostName.FindStringSubmatch(name); named != nil && scheme == "" && port == "" {
		number, _ = strconv.Atoi(w.values[named[1]+"PORT"])
	}
	if scheme == "http" && port == "" {
		number = 80
	}
	if !target.serves() {
		target.spec.Type = typePrivate
	}
	target.spec.Port = cmp.Or(target.spec.Port, number)
	if number != 0 && number != target.spec.Port {
		w.todof(w.app, w.at(name), "%s names port %d, and %s has only port %d.", name, number, target.name, target.spec.Port)
	}
	switch {
	case credentials != "":
		w.done[name] = withhold(w.app, name)
		w.notef(w.at(name), "it holds credentials, and is left to a Secret. Its host is now %s.", target.name)
	case scheme == "http" && rest == "":
		w.bind(name, target, keyURI)
	case scheme == "" && port == "":
		w.bind(name, target, keyHost)
	default:
		value := strings.TrimPrefix(scheme+"://", "://") + strings.TrimSuffix(target.name+":"+port, ":") + rest
		w.done[name] = plain(w.app, name, value)
	}
}

// noteMentions points out an address that is too entangled to convert, such as a connection string or a list of hosts.
func (w *wiring) noteMentions(name string) {
	value := w.values[name]
	if !strings.ContainsAny(value, ":=") {
		return
	}
	_, afterScheme, hasScheme := strings.Cut(value, "://")
	if hasScheme {
		value, _, _ = strings.Cut(afterScheme[strings.LastIndex(afterScheme, "@")+1:], "/")
	}
	for _, host := range word.FindAllString(value, -1) {
		if target := w.hosts[host]; target != nil && (target.kind != kindApp || target.name != host || !target.serves()) {
			w.todof(w.app, w.at(name), "%s seems to name %s, which is now the %s %s. Take its address from its binding, with env[].from.",
				name, host, target.kind, target.name)
			return
		}
	}
}

// reads reports whether a variable reads a key of a resource's binding, or with "", any key.
func (w *wiring) reads(target *resource, key string) bool {
	return w.read[bindingKey{target.kind, target.name, key}]
}

// dependency wires up a service that is named in depends_on and in no variable, so its address is in the code or in an env_file.
func (w *wiring) dependency(target *resource) {
	if target == nil || w.reads(target, "") {
		return
	}
	at := w.app.at.peek("depends_on").peek(target.source)
	u := use{Kind: target.kind, Name: target.name}
	switch {
	case target.kind == kindApp && target.serves():
	case target.kind == kindApp:
		w.notef(at, "not imported: Apps start in any order. If %s connects to %s, give that type: Private and a port.", w.app.name, target.name)
	case addUse(w.app, u):
		w.todof(w.app, at, "No variable of %s names %s. Have it connect with %s.", w.app.name, target.source, strings.Join(slices.Sorted(maps.Keys(u.sets())), ", "))
	default:
		w.todof(w.app, at, "No variable of %s names %s. Give it one that reads the binding of the %s %s, with env[].from.", w.app.name, target.source, target.kind, target.name)
	}
}
