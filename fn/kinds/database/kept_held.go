package database

import (
	"slices"
	"strings"

	cnpg "github.com/cloudnative-pg/cloudnative-pg/api/v1"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/object"
)

// lastSent returns the Cluster as its record has it.
func (c cluster) lastSent() *cnpg.Cluster {
	last := &cnpg.Cluster{}
	_ = kind.Existing{Object: c.Object}.Last(last) // One that is only offered has no record, and the engine reports a damaged one.
	return last
}

// lastRoles returns the roles that were last sent for the Database itself: its users and its revision.
func lastRoles(last *cnpg.Cluster) []cnpg.RoleConfiguration {
	if last.Spec.Managed == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(last.Spec.Managed.Roles), func(role cnpg.RoleConfiguration) bool {
		return role.Comment != addedUser && !strings.HasPrefix(role.Name, prefixRevision)
	})
}

// keptHeldChanges lists what changes in an adopted Cluster while it is held. Its record has values of its author's beside the
// Database's. Sent again, they would undo the author's later edits for good, so they are taken from the Cluster as it is.
func (d *database) keptHeldChanges() (changes []kind.Change) {
	c, last := d.cluster, d.cluster.lastSent()
	follow := func(wasSent bool, value any, path ...string) {
		if wasSent {
			changes = append(changes, kind.Set(kind.Steering, value, path...))
		}
	}
	for key := range d.req.Labels() {
		follow(c.Label(key) != "" && key != v1alpha1.LabelKind && key != v1alpha1.LabelName, c.Label(key), "metadata", "labels", key)
	}
	follow(last.Spec.ImageName != "", c.At("spec", "imageName").Value(), "spec", "imageName")
	follow(last.Spec.StorageConfiguration.Size != "", c.At("spec", "storage", "size").Value(), "spec", "storage", "size")
	follow(len(last.Spec.Env) > 0, c.heldVariables(last), "spec", "env")
	follow(len(last.Spec.Plugins) > 0, d.heldPlugins(last), "spec", "plugins")
	follow(len(lastRoles(last)) > 0, d.heldRoles(last), "spec", "managed", "roles")
	if track := c.Text("spec", "postgresql", "parameters", trackStatements); track != "" {
		follow(last.Spec.PostgresConfiguration.Parameters[trackStatements] != "", track, "spec", "postgresql", "parameters", trackStatements)
	}
	if sent := last.Spec.Certificates; sent != nil {
		ours := slices.DeleteFunc(d.certificateNames(), func(name string) bool { return !slices.Contains(sent.ServerAltDNSNames, name) })
		follow(true, c.certificateNamesWith(ours), "spec", "certificates", "serverAltDNSNames")
	}
	if d.keptPassword() == "" {
		changes = append(changes, kind.SetAnnotation(kind.Credentials, annotationKeptPassword, ""),
			kind.Set(kind.Credentials, d.req.CredentialsName(), "spec", "bootstrap", c.bootstrapMethod(), "secret", "name"))
	}
	return changes
}

func (c cluster) heldVariables(last *cnpg.Cluster) []any {
	variables := c.ownVariables()
	for _, v := range last.Spec.Env {
		if v.Name == variablePodRevision {
			variables = append(variables, v)
		}
	}
	return variables
}

func (d *database) heldPlugins(last *cnpg.Cluster) []any {
	for _, plugin := range last.Spec.Plugins {
		if plugin.Name == barmanPlugin && plugin.Parameters[parameterStore] == d.names.store(forBackup) && !d.cluster.hasOwnArchive() {
			return d.plugins(plugin.Parameters[parameterArchive])
		}
	}
	return d.plugins("")
}

func (d *database) heldRoles(last *cnpg.Cluster) []any {
	roles := d.ownRoles()
	for _, role := range lastRoles(last) {
		if !isOwnRole(d.cluster.role(role.Name)) {
			roles = append(roles, role)
		}
	}
	return roles
}

// isOwnRole reports whether a role is declared by the Cluster's author.
func isOwnRole(role object.Object) bool {
	return role.Exists() && !isAddedUser(role) && !strings.HasPrefix(role.Text("name"), prefixRevision)
}
