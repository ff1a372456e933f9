package importer

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"allotment.dev/allotment/fn/kind"
)

const (
	// maxVariables bounds the variables of all services together, which groups multiply.
	maxVariables = 100_000
	// maxReferences is how long a chain of variables that copy each other may be.
	maxReferences = 32
)

// renderKeys gives the binding's key for each property that a reference can name.
var renderKeys = map[string]map[string]string{
	kindApp:   {"host": keyHost, "port": keyPort},
	kindCache: {"connectionString": keyURI, "host": keyHost, "port": keyPort},
	kindDatabase: {
		"connectionString": keyURI, "host": keyHost, "port": keyPort, "user": keyUsername, "password": keyPassword, "database": keyDatabase,
	},
}

type renderGroup struct {
	at *field
	// keeper is the first App that uses the group. It generates the group's generated values, and the others read them.
	keeper *resource
}

// declaration is one entry of envVars, of a service or of a group.
type declaration struct {
	name  string
	at    *field
	owner *resource
	// order is its place among the App's variables.
	order int
}

// declare finds an App's variables. Its own win over those of its groups.
func (r *renderImport) declare(app *resource) {
	var own, shared []declaration
	for _, at := range app.at.get("envVars").items() {
		if !at.hasAny("fromGroup") {
			own = append(own, declaration{name: at.get("key").required(), at: at, owner: app})
			continue
		}
		name := at.get("fromGroup").text()
		group := r.groups[name]
		if group == nil {
			secret := toName(name, "group", "-env")
			app.spec.EnvFrom = append(app.spec.EnvFrom, envFrom{secret})
			r.todof(app, at, "The group %q is not in this file. Supply its variables: kubectl create secret generic %s --from-env-file=...", name, secret)
			continue
		}
		group.keeper = cmp.Or(group.keeper, app)
		for _, entry := range group.at.get("envVars").items() {
			if r.declarations+len(shared) > maxVariables {
				break
			}
			shared = append(shared, declaration{name: entry.get("key").required(), at: entry, owner: group.keeper})
		}
	}
	if r.declarations += len(shared) + len(own); r.declarations > maxVariables {
		return
	}
	r.declared[app] = map[string]declaration{}
	for i, d := range slices.Concat(shared, own) {
		if lost, ok := r.undeclare(app, d.name); ok {
			r.notef(lost.at.take(), "not imported for %s: %s is set again on line %d.", app.name, d.name, d.at.line)
		}
		d.order = i
		r.declared[app][d.name] = d
	}
}

func (r *renderImport) declaration(app *resource, name string) (declaration, bool) {
	d, ok := r.declared[app][name]
	return d, ok
}

func (r *renderImport) undeclare(app *resource, name string) (declaration, bool) {
	d, ok := r.declaration(app, name)
	delete(r.declared[app], name)
	return d, ok
}

// takePort returns the value of PORT, which an App sets from spec.port, or 0.
func (r *renderImport) takePort(app *resource) int {
	d, ok := r.undeclare(app, "PORT")
	if !ok {
		return 0
	}
	if !d.at.hasAny("value") {
		r.todof(app, d.at.take(), "PORT has no value in this file, so %s is taken to listen on %d. Check spec.port.", app.name, renderPort)
	}
	return d.at.get("value").number()
}

func (r *renderImport) variables(app *resource) {
	for _, d := range slices.SortedFunc(maps.Values(r.declared[app]), func(a, b declaration) int { return cmp.Compare(a.order, b.order) }) {
		app.spec.Env = append(app.spec.Env, r.variable(app, d, nil))
	}
}

// variable converts a declaration for an App that reads it, which need not be its owner. via lists the references that led here.
func (r *renderImport) variable(app *resource, d declaration, via []*field) variable {
	switch at := d.at; {
	case at.hasAny("fromDatabase"):
		return r.reference(app, d.name, kindDatabase, at.get("fromDatabase"))
	case at.peek("fromService").hasAny("envVarKey"):
		return r.copied(app, d, via)
	case at.hasAny("fromService"):
		return r.reference(app, d.name, renderKind(at.get("fromService", "type").text()), at.get("fromService"))
	case at.get("generateValue").boolean():
		return r.generated(app, d, len(via) > 0)
	case at.hasAny("value"):
		at.get("sync").take()
		return plain(d.owner, d.name, at.get("value").text())
	default:
		at.get("sync").take()
		return withhold(d.owner, d.name)
	}
}

// generated returns a variable that the App generates, or one that reads what another generates.
func (r *renderImport) generated(app *resource, d declaration, copied bool) variable {
	if d.owner == app && !copied {
		r.notef(d.at, "%s gets a new random value. If stored data depends on the old one, put that in a Secret and use fromSecret.", d.name)
		return variable{Name: d.name, Generate: true}
	}
	if kept, _ := r.declaration(d.owner, d.name); kept.at != d.at {
		// The group's keeper has a value of its own under this name, so nobody generates the group's.
		return withhold(app, d.name)
	}
	credentials := (&kind.Request{Kind: kindApp, Name: d.owner.name}).CredentialsName()
	return variable{Name: d.name, FromSecret: &secretKey{credentials, d.name}}
}

// copied converts a reference to another service's variable.
func (r *renderImport) copied(app *resource, d declaration, via []*field) variable {
	ref := d.at.get("fromService")
	ref.get("type").take()
	service, key := ref.get("name").required(), ref.get("envVarKey").text()
	target := r.find(kindApp, service)
	if slices.Contains(via, ref) {
		ref.failf("the references to %s form a circle", key)
		return variable{}
	}
	if len(via) == maxReferences {
		via[0].failf("the references pass the limit of %d in a row", maxReferences)
		return variable{}
	}
	if target != nil && target.serves() && key == "PORT" {
		return literal(d.name, fmt.Sprint(target.spec.Port))
	}
	if source, ok := r.declaration(target, key); ok {
		v := r.variable(app, source, append(via, ref))
		v.Name = d.name
		return v
	}
	r.notef(ref, "%s of %q is not set in this file, so %s reads it from its own Secret.", key, service, app.name)
	return withhold(app, d.name)
}

// reference converts a reference to a property of a database or a service.
func (r *renderImport) reference(app *resource, name, targetKind string, ref *field) variable {
	ref.get("type").take()
	source, property := ref.get("name").required(), ref.get("property").required()
	key, target := renderKeys[targetKind][property], r.find(targetKind, source)
	if primary := r.replicaOf[source]; target == nil && targetKind == kindDatabase && primary != nil {
		target = primary
		if key == keyURI {
			key = "read-uri"
		}
		if key == keyHost {
			r.notef(ref, "%s names the primary: the binding has the replicas' address only as read-uri.", name)
		}
	}
	if target == nil && targetKind != kindApp && key != "" {
		target = r.outsideStore(app, targetKind, source, ref)
	}
	switch {
	case target == nil, targetKind == kindApp && !target.serves():
	case targetKind == kindApp && property == "hostport":
		return literal(name, fmt.Sprintf("%s:%d", target.name, target.spec.Port))
	case targetKind == kindApp && key == keyPort:
		// Not the binding's port: a program may well pair this with a host that it has from elsewhere.
		return literal(name, fmt.Sprint(target.spec.Port))
	case key != "":
		if targetKind == kindCache && key == keyHost {
			r.needsPassword(app, target, ref)
		}
		return bound(name, target, key)
	}
	r.notef(ref, "the %s of %q has no equivalent here, so %s reads %s from its own Secret.", property, source, app.name, name)
	return withhold(app, name)
}

func (c *conversion) needsPassword(app, cache *resource, at *field) {
	c.todof(app, at, "A Cache has a password. Have %s read it: from: {kind: Cache, name: %s, key: password}.", app.name, cache.name)
}

// outsideStore stands for a data store that the file does not define. A binding made by hand connects to it.
func (r *renderImport) outsideStore(app *resource, storeKind, source string, at *field) *resource {
	id := [2]string{storeKind, source}
	if store := r.outside[id]; store != nil {
		return store
	}
	store := &resource{kind: storeKind}
	for store.name == "" || r.taken[[2]string{storeKind, store.name}] {
		store.name = r.tried.next(source, storeKind)
	}
	r.outside[id], r.taken[[2]string{storeKind, store.name}] = store, true
	r.todof(app, at, "%q is not in this file. Add a %s named %s, or to use it where it is, make the Secret %s with those of these keys that are read: %s.",
		source, storeKind, store.name, kind.BindingName(storeKind, store.name, ""), strings.Join(slices.Sorted(maps.Values(renderKeys[storeKind])), ", "))
	return store
}

func (r *renderImport) noteUnusedGroups() {
	for _, name := range slices.Sorted(maps.Keys(r.groups)) {
		if group := r.groups[name]; group.keeper == nil {
			r.notef(group.at.take(), "not imported: no service in this file uses the group %q.", name)
		}
	}
}
