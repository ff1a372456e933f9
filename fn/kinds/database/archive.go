package database

import (
	"slices"
	"time"

	cnpg "github.com/cloudnative-pg/cloudnative-pg/api/v1"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/object"
)

// A Cluster that is copied brings along the name of its original's archive, and the operator would write on in it. So a Cluster
// says which namespace its archive belongs to. An admission policy keeps the operator from starting it in any other, until it has
// been given an archive of its own here.

// archive returns the folder that a Cluster of a major version should archive into, or "" if it should not archive. It is "" until
// the ObjectStore exists, since a Cluster that names a missing store or plugin is no longer looked after.
func (b *backups) archive(major int32) string {
	name, ok := b.d.ownArchive()
	// A copy gets its own archive for a moment even if it wants none. The fields that name its original's belong to whatever copied
	// it, and Crossplane removes only what it has set.
	if isCopy := ok && name.String() != b.d.cluster.archive(); b.spec == nil && !isCopy {
		return ""
	}
	if !ok {
		if !b.store.Exists() {
			return ""
		}
		// The store is newer when backups were switched on later, and the Database when the store was retained and the Cluster lost.
		name = b.d.newArchive(createdAt(b.store), createdAt(b.d.req.XR))
	}
	name.major = major
	return name.String()
}

// newArchive names an archive that starts at the latest of the moments.
func (d *database) newArchive(moments ...time.Time) archiveName {
	return archiveName{namespace: d.req.Namespace, database: d.req.Name, started: slices.MaxFunc(moments, time.Time.Compare), home: d.home}
}

// ownArchive returns the archive that the Cluster writes, or for a copy, the one that takes its place.
func (d *database) ownArchive() (archiveName, bool) {
	name, ok := parseArchive(d.cluster.archive())
	if !ok || d.owns(name) {
		return name, ok
	}
	// The original may have the same names, and a clock that is ahead.
	own := d.newArchive(createdAt(d.cluster.Object), name.started.Add(time.Second))
	own.major = name.major
	return own, true
}

// owns reports whether the Cluster's archive was started where the Cluster now is.
func (d *database) owns(name archiveName) bool {
	if name.namespace != d.req.Namespace || name.database != d.req.Name {
		return false
	}
	if uid := d.cluster.Annotation(v1alpha1.AnnotationArchiveNamespace); uid != "" {
		return uid == d.req.NamespaceUID
	}
	// The first release left no mark. It named the archive after the creation of one of these, and in a copy all are younger.
	store := d.req.ChildOrRetained(forBackup.storeKey(), backupStoreRef(d.names)).Object
	return slices.ContainsFunc([]object.Object{d.req.XR, d.cluster.Object, store}, func(o object.Object) bool {
		return o.Exists() && !createdAt(o).After(name.started)
	})
}

// leaveOriginalsArchive returns the changes that give a held copy its own archive.
func (d *database) leaveOriginalsArchive() []kind.Change {
	own, ok := d.ownArchive()
	if !ok || own.String() == d.cluster.archive() {
		return nil
	}
	return []kind.Change{
		kind.Set(kind.Place, d.plugins(own.String()), "spec", "plugins"),
		kind.SetAnnotation(kind.Place, v1alpha1.AnnotationArchiveNamespace, d.req.NamespaceUID),
	}
}

// plugins returns those that an adopted Cluster has of its own, and the one for an archive unless that is "".
func (d *database) plugins(archive string) (plugins []any) {
	for _, plugin := range d.cluster.otherPlugins() {
		plugins = append(plugins, plugin.Value())
	}
	if archive != "" {
		plugins = append(plugins, d.archiver(archive))
	}
	return plugins
}

func (d *database) archiver(archive string) cnpg.PluginConfiguration {
	plugin := barman(d.names.store(forBackup), archive)
	plugin.IsWALArchiver = new(true)
	return plugin
}
