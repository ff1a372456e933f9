package database

import (
	"cmp"
	"maps"
	"net"
	"net/url"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/object"
)

// Keys of a binding.
const (
	bindingPassword = "password"
	bindingCA       = "ca.crt"
	bindingDatabase = "database"
	bindingRead     = "read-uri"
	bindingPooled   = "pooled-uri"
)

// offer is what the servers have for every binding.
type offer struct {
	authority string
	// standbys says that the Cluster is to have some, current that it runs the spec, and pooled that the pooler, if there is one, is up.
	standbys, current, pooled bool
	// made has those of spec.databases that are known to exist.
	made map[string]bool
}

// bindings returns the binding of a user, or with "" of the owner, given the Secret that PostgreSQL takes the password from.
func (d *database) bindings(o offer, user, password string, secret object.Object) []kind.Binding {
	role, published := cmp.Or(user, d.home.owner), d.req.Child(kind.BindingKey(user))
	publishes := func(key string) bool { return published.At("data", key).Exists() }
	// Nothing can vouch for a new binding until the servers are back. One that came with a copy still has to leave its original.
	if d.cluster.hibernating() && !d.req.ChildOrRetained(kind.BindingKey(user), kind.Secret(kind.BindingName(d.req.Kind, d.req.Name, user))).Exists() {
		return nil
	}

	services := map[string]string{"uri": d.names.primary()}
	if o.standbys && (publishes(bindingRead) || d.cluster.readyInstances() > 1) {
		services[bindingRead] = d.names.standbys()
	}
	if d.spec.Pooler != nil && (publishes(bindingPooled) || (o.pooled && !d.spec.Suspended)) {
		services[bindingPooled] = d.names.pooler()
	}
	data := d.serverKeys(role, password, o.authority)
	maps.Copy(data, d.databaseKeys(d.home.database, role, password, services))
	complete := true
	for _, name := range d.spec.Databases {
		if !o.made[name] && !publishes(name+"."+bindingDatabase) {
			complete = false
			continue
		}
		for key, value := range d.databaseKeys(name, role, password, services) {
			data[name+"."+key] = value
		}
	}

	// A new Database's first binding waits for everything, so that an App starts on its final form. Later ones need only a primary
	// and the databases.
	up := d.cluster.readyInstances() > 0 && !d.cluster.recovering() && !d.awaitsImport() && (d.established() || (o.current && o.pooled))
	stored, _ := secret.SecretValue(corev1.BasicAuthPasswordKey)
	accepted := stored == password && d.cluster.hasPassword(role, secret)
	binding := kind.Binding{User: user, Data: data, Works: up && accepted && complete}

	last, _ := published.SecretValue(bindingPassword)
	switch {
	case user == "" && password == "" && d.keptPassword() != "":
		binding.Wait = d.awaitKeptSecret()
	case o.authority == "":
		binding.Wait = kind.Problemf(v1alpha1.ReasonProvisioning, "Waiting for the server's certificate.")
	case accepted && user == "" && d.cluster.kept() && last != "" && last != password:
		// The engine takes a rotation through a hold by the checksum of the old password, which it has only of one that it has made.
		binding.Data, binding.PassesHolds = withPassword(published.Object, role, last, password), true
	case !published.Exists() || last == password || accepted:
	case d.cluster.hibernating():
		binding.Wait = kind.Problemf(v1alpha1.ReasonSuspended, "The new passwords take effect when the Database is resumed.")
	case user == "" && d.keptPassword() != "" && secret.Label(labelReload) == "":
		binding.Wait = kind.Problemf(v1alpha1.ReasonRollingOut,
			"Waiting for PostgreSQL to take the new password of %s. Give the Secret %s the label %s=true, without which CloudNativePG "+
				"does not notice an edit.", role, secret.Name(), labelReload)
	default:
		binding.Wait = kind.Problemf(v1alpha1.ReasonRollingOut, "Waiting for PostgreSQL to take the new password of %s.", role)
	}
	return []kind.Binding{binding}
}

// withPassword returns a published binding's data with another password, and no other change.
func withPassword(published object.Object, role, last, next string) map[string]string {
	replacer := strings.NewReplacer(
		"//"+url.UserPassword(role, last).String()+"@", "//"+url.UserPassword(role, next).String()+"@",
		"?password="+url.QueryEscape(last)+"&", "?password="+url.QueryEscape(next)+"&")
	data := map[string]string{}
	for key := range published.Entries("data") {
		value, _ := published.SecretValue(key)
		data[key] = replacer.Replace(value)
	}
	data[bindingPassword] = next
	return data
}

func (d *database) awaitKeptSecret() *kind.Problem {
	if !d.cluster.started() {
		return kind.Problemf(v1alpha1.ReasonProvisioning, "Waiting for PostgreSQL to be set up.")
	}
	return kind.Problemf(v1alpha1.ReasonWaitingForBinding,
		"Waiting for the Secret %s, which has the password of %s. Put it back, or raise spec.credentialsVersion for a new password.",
		d.keptSecret(), d.home.owner)
}

// serverKeys returns the keys that are the same for every database.
func (d *database) serverKeys(role, password, authority string) map[string]string {
	return map[string]string{
		"type":          "postgresql",
		"provider":      "allotment",
		"host":          d.req.ServiceHost(d.names.primary()),
		"port":          strconv.Itoa(port),
		"username":      role,
		bindingPassword: password,
		bindingCA:       authority,
	}
}

// databaseKeys returns the keys that name one database, given the Service that the URI under each key leads to.
func (d *database) databaseKeys(name, role, password string, services map[string]string) map[string]string {
	jdbc := url.URL{
		Scheme: "postgresql", Host: d.address(d.names.primary()), Path: name,
		RawQuery: url.Values{"user": {role}, "password": {password}, "sslmode": {"require"}}.Encode(),
	}
	keys := map[string]string{bindingDatabase: name, "jdbc-uri": "jdbc:" + jdbc.String()}
	for key, service := range services {
		uri := url.URL{Scheme: "postgresql", User: url.UserPassword(role, password), Host: d.address(service), Path: name, RawQuery: "sslmode=require"}
		keys[key] = uri.String()
	}
	return keys
}

func (d *database) address(service string) string {
	return net.JoinHostPort(d.req.ServiceHost(service), strconv.Itoa(port))
}
