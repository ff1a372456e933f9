package database

import (
	"cmp"
	"slices"
	"strings"

	cnpg "github.com/cloudnative-pg/cloudnative-pg/api/v1"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/object"
)

// hibernation is both the annotation that stops a Cluster and the condition that says it has stopped.
const hibernation = "cnpg.io/hibernation"

// cluster is a Cluster as it is in Kubernetes. It is all that remains of a retained Database, so whatever must outlive the
// Database is read back from it.
type cluster struct{ object.Object }

func observeCluster(req *kind.Request, n names) cluster {
	c := cluster{req.ChildOrRetained(keyCluster, cnpgRef(cnpg.ClusterKind, n.cluster())).Object}
	if !c.Exists() && n.adopted != "" {
		return offeredCluster(req, n)
	}
	return c
}

func (c cluster) phase() string         { return c.Text("status", "phase") }
func (c cluster) image() string         { return c.Text("spec", "imageName") }
func (c cluster) instances() int32      { return int32(c.Int("spec", "instances")) }
func (c cluster) readyInstances() int32 { return int32(c.Int("status", "readyInstances")) }
func (c cluster) hibernating() bool     { return c.Annotation(hibernation) == "on" }

func (c cluster) size() string {
	storage := c.At("spec", "storage")
	return cmp.Or(storage.Text("size"), storage.Text("pvcTemplate", "resources", "requests", "storage"))
}

// major returns the major version that the Cluster's spec asks for.
func (c cluster) major() int32 {
	return cmp.Or(majorOf(c.image()), int32(c.Int("spec", "imageCatalogRef", "major")))
}

// servesStandbys reports whether there is a Service for them. An adopted Cluster may have switched it off.
func (c cluster) servesStandbys() bool {
	disabled := slices.Collect(c.Items("spec", "managed", "services", "disabledDefaultServices"))
	return !slices.ContainsFunc(disabled, func(service object.Object) bool { return service.Text() == string(cnpg.ServiceSelectorTypeRO) })
}

// started reports whether a server has ever run on the Cluster's data.
func (c cluster) started() bool { return c.Text("status", "currentPrimary") != "" }

// recovering reports whether the Cluster is still set to start from a backup. An adopted one may have done so long ago.
func (c cluster) recovering() bool {
	return c.At("spec", "bootstrap", "recovery").Exists() && !c.kept()
}

// dataVersion returns the major version of the data on disk, which lags behind the image's during an upgrade.
func (c cluster) dataVersion() int32 {
	return cmp.Or(int32(c.Int("status", "pgDataImageInfo", "majorVersion")), c.major())
}

// archive returns the folder that the Cluster archives into, or "".
func (c cluster) archive() string {
	for plugin := range c.Items("spec", "plugins") {
		if c.isArchiver(plugin) {
			return plugin.Text("parameters", parameterArchive)
		}
	}
	return ""
}

// isArchiver tells the plugin that archives for spec.backup from one that an adopted Cluster has of its own.
func (c cluster) isArchiver(plugin object.Object) bool {
	return plugin.Text("name") == barmanPlugin &&
		(!c.kept() || plugin.Text("parameters", parameterStore) == names{name: c.Label(v1alpha1.LabelName)}.store(forBackup))
}

// otherPlugins returns those that an adopted Cluster has of its own.
func (c cluster) otherPlugins() []object.Object {
	if !c.kept() {
		return nil
	}
	return slices.DeleteFunc(slices.Collect(c.Items("spec", "plugins")), c.isArchiver)
}

// hasOwnArchive reports whether an adopted Cluster archives its log as its author has set up.
func (c cluster) hasOwnArchive() bool {
	return c.At("spec", "backup", "barmanObjectStore").Exists() || slices.ContainsFunc(c.otherPlugins(), func(plugin object.Object) bool {
		return plugin.Text("name") == barmanPlugin || plugin.Bool("isWALArchiver")
	})
}

// role returns the entry of a role that the Cluster's spec declares.
func (c cluster) role(name string) object.Object {
	for role := range c.Items("spec", "managed", "roles") {
		if role.Text("name") == name {
			return role
		}
	}
	return object.Object{}
}

// revision returns the revision of the Cluster's spec. See prefixRevision.
func (c cluster) revision() string {
	for role := range c.Items("spec", "managed", "roles") {
		if revision, ok := strings.CutPrefix(role.Text("name"), prefixRevision); ok {
			return revision
		}
	}
	return ""
}

// roleIs reports whether the primary lists a role under a status.
func (c cluster) roleIs(name string, status cnpg.RoleStatus) bool {
	for role := range c.Items("status", "managedRolesStatus", "byStatus", string(status)) {
		if role.Text() == name {
			return true
		}
	}
	return false
}

// rolesPending reports whether the primary found a role that differs from the spec, when it last looked.
func (c cluster) rolesPending() bool {
	return c.At("status", "managedRolesStatus", "byStatus", string(cnpg.RoleStatusPendingReconciliation)).Exists()
}

// hasPassword reports whether the primary has given a role the password that a Secret now holds.
func (c cluster) hasPassword(role string, secret object.Object) bool {
	if c.kept() && role == c.home().owner && !c.role(role).At("passwordSecret").Exists() {
		// The primary reports only on managed roles. It takes this Secret as soon as the operator has noted its version.
		seen := c.Text("status", "secretsResourceVersion", "applicationSecretVersion")
		return seen != "" && seen == secret.Text("metadata", "resourceVersion") && c.roleIs(prefixRevision+c.revision(), cnpg.RoleStatusReconciled)
	}
	applied := c.Text("status", "managedRolesStatus", "passwordStatus", role, "resourceVersion")
	return applied != "" && applied == secret.Text("metadata", "resourceVersion") && c.roleIs(role, cnpg.RoleStatusReconciled)
}

// variable returns the value of an environment variable of a container, or of a Cluster's spec.
func variable(holder object.Object, name string) string {
	for v := range holder.Items("env") {
		if v.Text("name") == name {
			return v.Text("value")
		}
	}
	return ""
}
