package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// AnnotationArchiveNamespace is the UID of the Namespace that the archive of a Database's Cluster belongs to.
const AnnotationArchiveNamespace = Group + "/archive-namespace-uid"

// Database is a PostgreSQL database, run by CloudNativePG or by a class. It publishes the binding <name>-database.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:scale:specpath=.spec.instances,statuspath=.status.readyInstances
// +kubebuilder:printcolumn:name="Version",type=integer,JSONPath=".status.version"
// +kubebuilder:printcolumn:name="Instances",type=integer,JSONPath=".status.readyInstances"
// +kubebuilder:printcolumn:name="Backed-Up",type=string,JSONPath=".status.conditions[?(@.type=='BackedUp')].status"
// +kubebuilder:printcolumn:name="Last-Backup",type=date,JSONPath=".status.backup.lastSuccess",priority=1
// +kubebuilder:printcolumn:name="Class",type=string,JSONPath=".status.class",priority=1
// +kubebuilder:validation:XValidation:rule="!has(self.spec.version) || (has(oldSelf.spec.version) && self.spec.version == oldSelf.spec.version) || self.spec.version >= oldSelf.?status.?version.orValue(oldSelf.spec.?version.orValue(0))",fieldPath=".spec.version",message="the version cannot fall below that of the data. To go back, restore a backup of the older version into a new Database"
// +kubebuilder:validation:XValidation:rule="!has(self.spec.restore) || !has(self.spec.restore.from) || self.spec.restore.from != self.metadata.name",fieldPath=".spec.restore.from",message="a Database cannot be restored from itself. Give the copy another name, or use bucket and archive to restore one that is gone"
type Database struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The database that you want. Every field is optional.
	Spec DatabaseSpec `json:"spec"`

	// How the database is doing.
	// +optional
	Status DatabaseStatus `json:"status,omitzero"`
}

// DatabaseSpec is the database that you want.
//
// +kubebuilder:validation:XValidation:rule="!has(self.restore) || (has(oldSelf.restore) && self.restore == oldSelf.restore)",fieldPath=".restore",message="restore is read at creation only, and cannot be added or changed. Restore into a new Database"
// +kubebuilder:validation:XValidation:rule="!has(self.__import__) || has(oldSelf.__import__)",fieldPath=".import",message="import fills a new Database only, and cannot be added. Import into a new Database, or use allotment load"
// +kubebuilder:validation:XValidation:rule="has(self.adopt) ? has(oldSelf.adopt) && self.adopt == oldSelf.adopt : !has(oldSelf.adopt)",fieldPath=".adopt",message="adopt cannot be added, changed or removed. Delete the Database, which under Retain keeps its Cluster, and apply it again"
// +kubebuilder:validation:XValidation:rule="[has(self.adopt), has(self.__import__), has(self.restore)].filter(given, given).size() <= 1",message="adopt, import and restore exclude each other. Give one of them"
type DatabaseSpec struct {
	// The PostgreSQL major version. Raising it upgrades the data in place, with the database offline; it cannot fall.
	// When absent, that of the existing or restored data, or else the platform's default, which is 18 unless it says otherwise.
	// +optional
	// +kubebuilder:validation:Minimum=13
	// +kubebuilder:validation:Maximum=99
	Version int32 `json:"version,omitempty"`

	// The size of each instance, by its name in the platform's settings: small, medium and large are built in.
	// PostgreSQL's memory settings follow it.
	// +optional
	// +kubebuilder:default=small
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	Plan string `json:"plan,omitempty"`

	// The size of each instance's volume, such as 50Gi. It can grow and never shrinks.
	// When absent, that of the existing volume or of the Database restored from, or else 10Gi.
	// +optional
	// +kubebuilder:validation:XValidation:rule="!isQuantity(self) || !quantity(self).isLessThan(quantity('500M'))",message="PostgreSQL needs room for its write-ahead log. Ask for 512Mi or more"
	Storage Size `json:"storage,omitempty"`

	// The number of PostgreSQL servers. From 2, a standby takes over when the primary fails.
	// From 3, a commit also waits for a standby, so that a failover loses none.
	// +optional
	// +kubebuilder:default=1
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=9
	Instances int32 `json:"instances,omitempty"`

	// Where the database runs: builtin, in this namespace, or a class from the platform's settings. It cannot change.
	// When absent, the class that the database already has, or the platform's default for a new one.
	// +optional
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="a Database's class cannot change. Create a Database of the other class and copy the data. To correct a class that does not exist, remove the field first"
	Class string `json:"class,omitempty"`

	// Runs PgBouncer in front of the primary, and adds pooled-uri to the bindings.
	// +optional
	Pooler *DatabasePooler `json:"pooler,omitempty"`

	// Users beside the owner, app. Each has its own binding, <name>.<user>-database. One that is removed can no longer log in.
	// +optional
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=32
	Users []DatabaseUser `json:"users,omitempty"`

	// Further databases on the server, beside app, with the same owner, users and extensions. For each, the bindings gain
	// <database>.uri and its like. One that is removed keeps its data, and has it again when it is named again.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:MaxLength=63
	// +kubebuilder:validation:items:XValidation:rule="self.matches('^[a-z][a-z0-9_]*$')",message="a database's name has lower-case letters, digits and underscores, and starts with a letter, as in shop_cache"
	// +kubebuilder:validation:items:XValidation:rule="!(self in ['app', 'postgres', 'template0', 'template1', 'pgbouncer'])",message="this name is reserved. The database app is always there, and postgres, template0, template1 and pgbouncer belong to the servers"
	Databases []string `json:"databases,omitempty"`

	// Extensions to install, from the platform's list, with any that they need. One that is removed stays installed, since tables may depend on it.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=63
	// +kubebuilder:validation:items:Pattern=`^[a-z][a-z0-9_-]*$`
	Extensions []string `json:"extensions,omitempty"`

	// PostgreSQL parameters, from the platform's list, such as work_mem: 16MB. Put a bare number, on or off in quotes.
	// +optional
	// +kubebuilder:validation:MaxProperties=64
	Parameters map[string]DatabaseParameter `json:"parameters,omitempty"`

	// Takes base backups and archives every change to a bucket, so that any moment can be restored.
	// +optional
	Backup *DatabaseBackup `json:"backup,omitempty"`

	// Starts the database from a backup. It is read at creation only, so it can stay in the file for good.
	// +optional
	Restore *DatabaseRestore `json:"restore,omitempty"`

	// Copies a PostgreSQL database from elsewhere into the new Database, which publishes its bindings once the copy is whole.
	// It runs once, so it can stay in the file for good. With backup.recover, a backup goes before it.
	// +optional
	Import *DatabaseImport `json:"import,omitempty"`

	// Takes over a CloudNativePG Cluster that is running, with no restart and no change of password. It cannot change.
	// With backup.recover, a Cluster that is gone is made again from the newest backup.
	// +optional
	Adopt *DatabaseAdopt `json:"adopt,omitempty"`

	// Raise it to give the owner and every user a new password. When absent, the passwords stay as they are.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=2147483647
	CredentialsVersion int64 `json:"credentialsVersion,omitempty"`

	// Stops the servers, the pooler and the backup schedule, and keeps the data.
	// +optional
	Suspended bool `json:"suspended,omitempty"`

	// What deleting the Database does. Retain leaves the servers running and backed up, for a Database of the same name to take
	// back. Delete removes them with their data. Neither removes backups from the bucket.
	// +optional
	// +kubebuilder:default=Retain
	DeletionPolicy DeletionPolicy `json:"deletionPolicy,omitempty"`
}

// DatabaseParameter is a value as postgresql.conf has it.
// +kubebuilder:validation:MinLength=1
// +kubebuilder:validation:MaxLength=128
type DatabaseParameter string

// PoolMode says how long a client of the pooler keeps a server connection.
// +kubebuilder:validation:Enum=Transaction;Session
type PoolMode string

// Pool modes.
const (
	PoolTransaction PoolMode = "Transaction"
	PoolSession     PoolMode = "Session"
)

// DatabasePooler is a connection pooler.
type DatabasePooler struct {
	// How long a client keeps a server connection: for one Transaction, which serves the most clients, or for its whole Session.
	// +optional
	// +kubebuilder:default=Transaction
	Mode PoolMode `json:"mode,omitempty"`

	// The number of PgBouncer pods.
	// +optional
	// +kubebuilder:default=1
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=9
	Instances int32 `json:"instances,omitempty"`
}

// DatabaseAccess says what a user may do.
// +kubebuilder:validation:Enum=ReadOnly;ReadWrite
type DatabaseAccess string

// Kinds of access.
const (
	AccessReadOnly  DatabaseAccess = "ReadOnly"
	AccessReadWrite DatabaseAccess = "ReadWrite"
)

// DatabaseUser is a user beside the owner.
type DatabaseUser struct {
	// The name to log in with: lower-case letters, digits and underscores.
	// +kubebuilder:validation:MaxLength=40
	// +kubebuilder:validation:XValidation:rule="self.matches('^[a-z]([a-z0-9_]*[a-z0-9])?$')",message="a user's name has lower-case letters, digits and underscores, starts with a letter and does not end with an underscore, as in reports_2"
	// +kubebuilder:validation:XValidation:rule="!self.matches('^(app|postgres|pgbouncer|streaming_replica|public|none|all|current_role|current_user|session_user|(pg|cnpg|allotment)_.*)$')",message="this name is reserved. Choose another: not app, postgres or a word of SQL such as public, and not starting with pg_, cnpg_ or allotment_"
	Name string `json:"name"`

	// ReadOnly reads every table, present and future. ReadWrite also inserts, updates and deletes. Only the owner changes the schema.
	// +optional
	// +kubebuilder:default=ReadOnly
	Access DatabaseAccess `json:"access,omitempty"`
}

// DatabaseBackup says where and when backups are taken.
type DatabaseBackup struct {
	// The name of a Bucket in this namespace. For outside storage, make its binding Secret, <bucket>-bucket, by hand.
	// +kubebuilder:validation:MaxLength=40
	// +kubebuilder:validation:Pattern=`^[a-z]([-a-z0-9]*[a-z0-9])?$`
	Bucket string `json:"bucket"`

	// When base backups are taken, as five-field cron in UTC. The first is taken at once.
	// +optional
	// +kubebuilder:default="0 3 * * *"
	// +kubebuilder:validation:MaxLength=128
	// +kubebuilder:validation:XValidation:rule="self.matches('^[-0-9*/,]+( +[-0-9*/,]+){2}( +[-0-9A-Za-z*/,]+){2}$')",message="a schedule has five fields: minute, hour, day of the month, month and day of the week, as in '0 3 * * *'"
	Schedule string `json:"schedule,omitempty"`

	// How many days back a restore can reach.
	// +optional
	// +kubebuilder:default=14
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=3650
	RetentionDays int32 `json:"retentionDays,omitempty"`

	// Any text. Change it to take a backup now: status.backup.request repeats it once that backup is complete.
	// +optional
	// +kubebuilder:validation:MaxLength=128
	Request string `json:"request,omitempty"`

	// Starts a Database that has no data from the newest complete backup of its namespace and name in the bucket, or as usual if there
	// is none. Nothing starts until the bucket has answered. It never touches data that exists, so it can stay in the file for good.
	// +optional
	Recover bool `json:"recover,omitempty"`
}

// DatabaseRestore names the backups to start from.
//
// +kubebuilder:validation:XValidation:rule="has(self.from) ? !has(self.bucket) && !has(self.archive) : has(self.bucket) && has(self.archive)",message="give either from, or both bucket and archive"
type DatabaseRestore struct {
	// The name of a Database in this namespace that has backups. A retained one will do.
	// +optional
	// +kubebuilder:validation:MaxLength=40
	// +kubebuilder:validation:Pattern=`^[a-z]([-a-z0-9]*[a-z0-9])?$`
	From string `json:"from,omitempty"`

	// The name of the Bucket that holds the archive, for when its Database is gone.
	// +optional
	// +kubebuilder:validation:MaxLength=40
	// +kubebuilder:validation:Pattern=`^[a-z]([-a-z0-9]*[a-z0-9])?$`
	Bucket string `json:"bucket,omitempty"`

	// A folder at the top of that bucket, such as team.orders.20260301T100000Z.pg18: the source's status.backup.archive.
	// +optional
	// +kubebuilder:validation:MaxLength=255
	// +kubebuilder:validation:XValidation:rule="self.matches('^[a-z0-9][-a-z0-9]*[.][a-z][-a-z0-9]*[.][0-9]{8}T[0-9]{6}Z[.]pg[1-9][0-9]([.][-A-Za-z0-9_]+[.][-A-Za-z0-9_]+)?$')",message="an archive is a folder at the top of the bucket, named like team.orders.20260301T100000Z.pg18, with no slash"
	Archive string `json:"archive,omitempty"`

	// The moment to restore to, with its time zone, such as 2026-03-01T10:00:00Z. When absent, the latest that was archived.
	// +optional
	// +kubebuilder:validation:MaxLength=40
	// +kubebuilder:validation:XValidation:rule="self.matches('^[0-9]{4}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])T([01][0-9]|2[0-3])(:[0-5][0-9]){2}([.][0-9]{1,9})?(Z|[+-][01][0-9]:[0-5][0-9])$')",message="a time has a date, seconds and a time zone, as in 2026-03-01T10:00:00Z or 2026-03-01T12:00:00+02:00"
	Time string `json:"time,omitempty"`
}

// DatabaseStatus is how the database is doing.
type DatabaseStatus struct {
	CommonStatus `json:",inline"`

	// The class that the database was made with. Absent for the built-in one.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	Class string `json:"class,omitempty"`

	// The PostgreSQL major version of the data.
	// +optional
	Version int32 `json:"version,omitempty"`

	// The database that the bindings lead to. Absent when it and its owner are both app, as all are but adopted ones and their copies.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	Database string `json:"database,omitempty"`

	// The role that owns that database. Absent when database is.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	Owner string `json:"owner,omitempty"`

	// The number of servers that take connections.
	// +optional
	ReadyInstances int32 `json:"readyInstances"`

	// Identifies the configuration that every server last ran.
	// +optional
	// +kubebuilder:validation:MaxLength=32
	Revision string `json:"revision,omitempty"`

	// Since when CloudNativePG has been failing at something that it tries again. After three minutes, the reason is OperatorFailed.
	// +optional
	// +kubebuilder:validation:MaxLength=40
	OperatorFailingSince string `json:"operatorFailingSince,omitempty"`

	// What can be restored.
	// +optional
	Backup *DatabaseBackupStatus `json:"backup,omitempty"`
}

// DatabaseBackupStatus says what can be restored.
type DatabaseBackupStatus struct {
	// The folder of the bucket that holds the backups. It is what restore.archive takes.
	// +optional
	// +kubebuilder:validation:MaxLength=255
	Archive string `json:"archive,omitempty"`

	// When the latest base backup was completed.
	// +optional
	// +kubebuilder:validation:MaxLength=40
	LastSuccess string `json:"lastSuccess,omitempty"`

	// The earliest moment that can be restored.
	// +optional
	// +kubebuilder:validation:MaxLength=40
	EarliestRestore string `json:"earliestRestore,omitempty"`

	// The latest spec.backup.request whose backup is complete.
	// +optional
	// +kubebuilder:validation:MaxLength=128
	Request string `json:"request,omitempty"`

	// Identifies the latest backup that Allotment asked for and got, so that it is not taken again when it expires.
	// +optional
	// +kubebuilder:validation:MaxLength=32
	Taken string `json:"taken,omitempty"`
}
