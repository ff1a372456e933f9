package database

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	cnpg "github.com/cloudnative-pg/cloudnative-pg/api/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
)

// rights are PostgreSQL's own roles, which unlike grants cover every table and schema that is made later.
var rights = map[v1alpha1.DatabaseAccess][]string{
	v1alpha1.AccessReadOnly:  {"pg_read_all_data"},
	v1alpha1.AccessReadWrite: {"pg_read_all_data", "pg_write_all_data"},
}

func (d *database) ownerSecret() *cnpg.LocalObjectReference {
	return &cnpg.LocalObjectReference{Name: d.req.CredentialsName()}
}

// roles returns every role that the Cluster has ever had, ordered by name. The operator leaves alone a role that is no longer
// declared, so a removed user stays declared, with no login, password or rights.
func (d *database) roles() []cnpg.RoleConfiguration {
	roles := map[string]cnpg.RoleConfiguration{}
	for existing := range d.cluster.Items("spec", "managed", "roles") {
		if name := existing.Text("name"); !strings.HasPrefix(name, prefixRevision) {
			revoked := newRole(name, cnpg.EnsurePresent)
			revoked.DisablePassword = true
			roles[name] = revoked
		}
	}
	login := func(name, secret string, inRoles []string) {
		role := newRole(name, cnpg.EnsurePresent)
		role.Login, role.PasswordSecret, role.InRoles = true, &cnpg.LocalObjectReference{Name: secret}, inRoles
		roles[name] = role
	}
	// The bootstrap sets the owner's password too, from the same Secret, but only a managed role reports that it has.
	login(d.home.owner, d.req.CredentialsName(), nil)
	for _, user := range d.spec.Users {
		login(user.Name, d.names.password(user.Name), rights[user.Access])
	}
	return slices.SortedFunc(maps.Values(roles), func(a, b cnpg.RoleConfiguration) int { return strings.Compare(a.Name, b.Name) })
}

// newRole states the API server's defaults, since the list of roles is replaced whole.
func newRole(name string, ensure cnpg.EnsureOption) cnpg.RoleConfiguration {
	return cnpg.RoleConfiguration{Name: name, Ensure: ensure, ConnectionLimit: -1, Inherit: new(true)}
}

// accessRules admit the spec's users and no one else. A restored copy has its source's roles and their passwords, and nothing
// tells which they are before it is up.
func (d *database) accessRules() []string {
	users := []string{strconv.Quote(d.home.owner)} // See isPlainName.
	for _, user := range d.spec.Users {
		users = append(users, strconv.Quote(user.Name)) // The schema allows nothing that needs escaping.
	}
	slices.Sort(users)
	return []string{"host all " + strings.Join(users, ",") + " all scram-sha-256", "host all all all reject"}
}

// logins are the password of each user, and the binding of each user and of the owner.
type logins struct {
	passwords []kind.Child
	bindings  []kind.Binding

	// ownerAccepted says that the owner can log in with the stored password.
	ownerAccepted bool
}

// credentialsShape makes the Secret of generated values the one that the operator takes the owner's password from.
func (d *database) credentialsShape() kind.CredentialsShape {
	return kind.CredentialsShape{
		Type: corev1.SecretTypeBasicAuth, Labels: reloaded(), Data: map[string]string{corev1.BasicAuthUsernameKey: d.home.owner},
		RotatesWhileHeld: true, // A leaked password cannot wait for a policy to be met.
	}
}

func (d *database) logins(o offer) (l logins) {
	password := d.req.Credential(corev1.BasicAuthPasswordKey, kind.InBinding(bindingPassword))
	secret := d.req.ChildOrRetained(kind.CredentialsKey, kind.Secret(d.req.CredentialsName())).Object
	if d.keptPassword() != "" {
		secret = d.req.Get(kind.Secret(d.keptSecret()))
		password, _ = secret.SecretValue(corev1.BasicAuthPasswordKey)
	}
	l.bindings, l.ownerAccepted = d.bindings(o, "", password, secret), d.cluster.hasPassword(d.home.owner, secret)

	for _, user := range d.spec.Users {
		key, name := prefixPassword+user.Name, d.names.password(user.Name)
		password := d.req.Credential(key,
			kind.Copy{ChildKey: key, DataKey: corev1.BasicAuthPasswordKey},
			kind.Copy{ChildKey: kind.BindingKey(user.Name), DataKey: bindingPassword})
		child := kind.Child{Key: key, Object: passwordSecret(name, user.Name, password), Holds: kind.HoldsSupport}
		if password == "" {
			child.Held.For = kind.Problemf(v1alpha1.ReasonProvisioning, "Waiting for the password of user %s.", user.Name)
		} else {
			child.Held.Except = []kind.Change{kind.Set(kind.Credentials, []byte(password), "data", corev1.BasicAuthPasswordKey)}
		}
		l.passwords = append(l.passwords, child)
		l.bindings = append(l.bindings, d.bindings(o, user.Name, password, d.req.Child(key).Object)...)
	}
	return l
}

// passwordSecret is a user's password in the form that the operator reads: one Secret a role.
func passwordSecret(name, user, password string) *corev1.Secret {
	return &corev1.Secret{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"},
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: reloaded()},
		Type:       corev1.SecretTypeBasicAuth,
		Data:       map[string][]byte{corev1.BasicAuthUsernameKey: []byte(user), corev1.BasicAuthPasswordKey: []byte(password)},
	}
}

// reloaded returns the label without which the operator does not notice that a Secret has changed.
func reloaded() map[string]string { return map[string]string{labelReload: "true"} }
