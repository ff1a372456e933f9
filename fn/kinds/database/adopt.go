package database

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	cnpg "github.com/cloudnative-pg/cloudnative-pg/api/v1"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
)

// This file decides whether a Cluster that someone else has written can be adopted. kept.go says what is then sent for it. The engine
// checks the Cluster's consent, and sends nothing to a Cluster that it or the kind refuses.

const fieldAdopt = "spec.adopt.cluster"

// offeredCluster returns the Cluster that spec.adopt names, if it is waiting to be adopted by this Database.
func offeredCluster(req *kind.Request, n names) cluster {
	c := cluster{req.Get(cnpgRef(cnpg.ClusterKind, n.cluster()))}
	if c.Annotation(v1alpha1.AnnotationAdoptBy) != req.Name || !c.offered() || c.Deleting() {
		return cluster{}
	}
	return c
}

// clustersOf returns the Clusters that a Database has or has left, whatever their names.
func clustersOf(req *kind.Request, name string) (found []cluster) {
	for _, c := range req.List(cnpgAPI, cnpg.ClusterKind, map[string]string{v1alpha1.LabelKind: req.Kind, v1alpha1.LabelName: name}) {
		if cmp.Or(c.Annotation(v1alpha1.AnnotationGroup), v1alpha1.Group) == v1alpha1.Group {
			found = append(found, cluster{c})
		}
	}
	return found
}

// checkNoOtherCluster keeps a Database from starting empty beside the data that it has left under another name.
func (d *database) checkNoOtherCluster() *kind.Problem {
	if d.req.Child(keyCluster).Exists() {
		return nil
	}
	for _, c := range clustersOf(d.req, d.req.Name) {
		if c.Name() == d.names.cluster() || c.Deleting() || c.Label(v1alpha1.LabelRetain) != "true" && c.Controller().Exists() {
			continue
		}
		return kind.Problemf(v1alpha1.ReasonInvalidSpec,
			"An earlier Database of this name has left its data in the Cluster %s. %s adopt: {cluster: %[1]s} to take that back, "+
				"or choose another name.", c.Name(), startOver)
	}
	return nil
}

// awaitedCluster says why there is no Cluster to adopt, or is nil. A Database that adopts never starts empty, but it may start from
// its backups.
func (d *database) awaitedCluster(r restore) *kind.Problem {
	if d.spec.Adopt == nil || d.cluster.Exists() || r.active {
		return nil
	}
	backups := ""
	if d.spec.Backup != nil && d.spec.Backup.Recover {
		backups = ", nor a backup of this Database in the Bucket " + d.spec.Backup.Bucket
	}
	return cmp.Or(r.wait, kind.FieldProblemf(v1alpha1.ReasonWaitingForCluster, fieldAdopt,
		"there is no Cluster %s in this namespace%s. Nothing is created in its place. To name another, delete this Database and apply it again.",
		d.names.cluster(), backups))
}

// holdUntilAdopted keeps back every child but the Cluster. The write that adopts it may fail, and they would act on it all the same.
// They stay in the result, so that a name that is taken or a policy that fails still refuses the adoption.
func holdUntilAdopted(children []kind.Child) {
	for i := range children {
		if child := &children[i]; child.Key != keyCluster {
			child.Held.For = cmp.Or(child.Held.For, kind.Problemf(v1alpha1.ReasonProvisioning, "Waiting for the Cluster to be adopted."))
		}
	}
}

// checkAdoption returns the first reason to leave an adopted Cluster, or one that is about to be, as it is.
func (d *database) checkAdoption() *kind.Problem {
	c := d.cluster
	switch {
	case !c.kept():
		return nil
	case c.offered():
		return cmp.Or(d.checkAdoptable(), d.checkNothingChanges())
	default:
		return cmp.Or(d.checkCanArchive(), d.checkUsersAreNew())
	}
}

func (d *database) checkAdoptable() *kind.Problem {
	c := d.cluster
	refusef := func(format string, args ...any) *kind.Problem {
		return kind.FieldProblemf(v1alpha1.ReasonInvalidSpec, fieldAdopt, "the Cluster %s "+format, append([]any{c.Name()}, args...)...)
	}
	replica, bootstrap := c.At("spec", "replica"), c.At("spec", "bootstrap", c.bootstrapMethod())
	secret := d.req.Get(kind.Secret(d.keptSecret()))
	user, _ := secret.SecretValue("username")
	switch primary := replica.Text("primary"); {
	case replica.Bool("enabled") || primary != "" && primary != cmp.Or(replica.Text("self"), c.Name()):
		return refusef("is a replica of another, and takes no writes. Have it promoted first.")
	case c.hibernating():
		return refusef("is hibernating. Have it woken first.")
	case bootstrap.Text("database") == "" && bootstrap.Text("import", "type") == string(cnpg.MonolithSnapshotType):
		return refusef("does not say which database is its application's. Have database and owner set in its spec.bootstrap.initdb.")
	case d.home.owner == "postgres":
		return refusef("has the superuser as its database's owner, and no binding has a superuser. Have another owner set in its spec.bootstrap.")
	case c.declaresSuperuser(d.home.owner):
		return refusef("gives its database's owner, %s, the rights of a superuser, and no binding has those. "+
			"Have them taken away in its spec.managed.roles.", d.home.owner)
	case secret.Exists() && user != d.home.owner:
		return refusef("takes the password of %s from the Secret %s, whose username is another. Have that corrected.", d.home.owner, secret.Name())
	default:
		return nil
	}
}

// superusers are PostgreSQL's own superuser, and the roles that reach the server's files or programs and so can become one.
var superusers = []string{"postgres", "pg_execute_server_program", "pg_read_server_files", "pg_write_server_files"}

// declaresSuperuser reports whether the Cluster's spec makes a role a superuser, or a member of one at any remove.
func (c cluster) declaresSuperuser(name string) bool {
	reached := []string{name}
	for i := 0; i < len(reached); i++ {
		role := c.role(reached[i])
		if role.Bool("superuser") || slices.Contains(superusers, reached[i]) {
			return true
		}
		for parent := range role.Items("inRoles") {
			if !slices.Contains(reached, parent.Text()) {
				reached = append(reached, parent.Text())
			}
		}
	}
	return false
}

// checkNothingChanges keeps the adoption itself from doing anything to the servers. A change that follows it can be previewed.
func (d *database) checkNothingChanges() *kind.Problem {
	c, spec := d.cluster, d.spec
	refusef := func(field, format string, args ...any) *kind.Problem {
		return kind.FieldProblemf(v1alpha1.ReasonInvalidSpec, field,
			format+" A Cluster is adopted as it is. Make the change once the Database is Ready: allotment diff then shows what it restarts.", args...)
	}
	theirs := c.At("spec", "postgresql", "parameters")
	size, wanted := quantity(c.size()), quantity(string(spec.Storage))
	switch {
	case spec.Instances != c.instances():
		return refusef("spec.instances", "the Cluster has %d, so write that.", c.instances())
	case spec.Version != 0 && spec.Version != c.major():
		return refusef("spec.version", "the Cluster runs PostgreSQL %d, so write that or leave the field out.", c.major())
	case spec.Storage != "" && wanted.Cmp(size) != 0:
		return refusef("spec.storage", "the Cluster has %s, so write that or leave the field out.", c.size())
	case spec.Backup != nil:
		return refusef("spec.backup", "archiving adds a container to each server, which restarts it, so leave the field out for now.")
	case len(spec.Users) > 0:
		return refusef("spec.users", "it is not known yet which roles the Cluster has, so leave the field out for now.")
	case spec.Suspended:
		return refusef("spec.suspended", "the Cluster is running, so leave the field out for now.")
	case slices.Contains(spec.Extensions, statStatements) && !c.loadsStatStatements():
		return refusef("spec.extensions", "%s needs a restart, so leave it out for now.", statStatements)
	}
	for _, name := range slices.Sorted(maps.Keys(spec.Parameters)) {
		if string(spec.Parameters[name]) != theirs.Text(name) {
			return refusef("spec.parameters", "the Cluster does not have this value of %s, so leave it out for now.", sentence(name))
		}
	}
	return nil
}

func (c cluster) loadsStatStatements() bool {
	for name := range c.Entries("spec", "postgresql", "parameters") {
		if strings.HasPrefix(name, statStatements+".") {
			return true
		}
	}
	for library := range c.Items("spec", "postgresql", "shared_preload_libraries") {
		if library.Text() == statStatements {
			return true
		}
	}
	return false
}

// longestArchive is the longest name of a folder that every S3 server takes.
const longestArchive = 255

func (d *database) checkCanArchive() *kind.Problem {
	if d.spec.Backup == nil {
		return nil
	}
	c := d.cluster
	name := d.newArchive(d.req.Now)
	name.major = c.major()
	switch {
	case c.hasOwnArchive():
		return kind.FieldProblemf(v1alpha1.ReasonInvalidSpec, "spec.backup",
			"the Cluster %s has an archive of its own, and can write only one. Have that removed from its spec, with its ScheduledBackups, "+
				"or remove backup.", c.Name())
	case !isPlainName(d.home.database) || !isPlainName(d.home.owner) || len(name.String()) > longestArchive:
		return kind.FieldProblemf(v1alpha1.ReasonInvalidSpec, "spec.backup",
			"the names of the Cluster's database and owner are too long for an archive's name, or have a quote or a backslash, so its "+
				"backups could not be restored. Remove backup, and move the data into a new Database with import.")
	case c.archive() == "" && !d.offers(c.major()):
		return kind.FieldProblemf(v1alpha1.ReasonInvalidSpec, "spec.backup",
			"there is no image here for the Cluster's PostgreSQL %d, so its backups could not be restored. Ask the platform team to set "+
				"images.postgres.%[1]d, or remove backup until the Cluster is upgraded.", c.major())
	default:
		return nil
	}
}

// checkUsersAreNew keeps a role that was there before from getting a new password, and losing its rights.
func (d *database) checkUsersAreNew() *kind.Problem {
	for i, user := range d.spec.Users {
		if c := d.cluster; !c.hasAddedUser(user.Name) && (c.role(user.Name).Exists() || c.roleIs(user.Name, cnpg.RoleStatusNotManaged)) {
			return kind.FieldProblemf(v1alpha1.ReasonInvalidSpec, "spec.users["+strconv.Itoa(i)+"]",
				"the Cluster has a role %s of its own, which would lose its password and its rights. Choose another name.", user.Name)
		}
	}
	return nil
}
