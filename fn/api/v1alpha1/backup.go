package v1alpha1

// FileBackup says where and when a Bucket's objects, or an App's disk and generated values, are backed up.
type FileBackup struct {
	// The name of a Bucket in this namespace. For outside storage, make its binding Secret, <bucket>-bucket, by hand.
	// +kubebuilder:validation:MaxLength=40
	// +kubebuilder:validation:Pattern=`^[a-z]([-a-z0-9]*[a-z0-9])?$`
	Bucket string `json:"bucket"`

	// A Secret in this namespace. Its key named key has 32 characters or more, under which the backups are encrypted.
	// Keep a copy outside the cluster: nothing can be restored without it.
	KeySecret LocalName `json:"keySecret"`

	// When backups are taken, as five-field cron in UTC. The first is taken at once.
	// +optional
	// +kubebuilder:default="0 3 * * *"
	// +kubebuilder:validation:MaxLength=128
	// +kubebuilder:validation:XValidation:rule="self.matches('^[-0-9*/,]+( +[-0-9*/,]+){2}( +[-0-9A-Za-z*/,]+){2}$')",message="a schedule has five fields: minute, hour, day of the month, month and day of the week, as in '0 3 * * *'"
	Schedule string `json:"schedule,omitempty"`

	// For how many days before the newest backup the others are kept.
	// +optional
	// +kubebuilder:default=14
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=3650
	RetentionDays int32 `json:"retentionDays,omitempty"`

	// Any text. Change it to take a backup now: status.backup.request repeats it once that backup is complete.
	// +optional
	// +kubebuilder:validation:MaxLength=128
	Request string `json:"request,omitempty"`

	// Starts a resource that has no data from the newest complete backup of its namespace, kind and name in the bucket, or as usual if
	// there is none. Nothing starts until the bucket has answered. It never touches data that exists, so it can stay in the file for good.
	// +optional
	Recover bool `json:"recover,omitempty"`
}

// FileRestore names a backup of files.
type FileRestore struct {
	// The name of another resource of this kind in this namespace that has backups. A retained one will do.
	// +optional
	// +kubebuilder:validation:MaxLength=40
	// +kubebuilder:validation:Pattern=`^[a-z]([-a-z0-9]*[a-z0-9])?$`
	From string `json:"from,omitempty"`

	// The name of the Bucket that holds the archive, for when its resource is gone.
	// +optional
	// +kubebuilder:validation:MaxLength=40
	// +kubebuilder:validation:Pattern=`^[a-z]([-a-z0-9]*[a-z0-9])?$`
	Bucket string `json:"bucket,omitempty"`

	// A folder at the top of that bucket, such as team.uploads.20260301T100000Z.bucket: the source's status.backup.archive.
	// +optional
	// +kubebuilder:validation:MaxLength=160
	// +kubebuilder:validation:XValidation:rule="self.matches('^[a-z0-9][-a-z0-9]*[.][a-z][-a-z0-9]*[.][0-9]{8}T[0-9]{6}Z[.](app|bucket)$')",message="an archive is a folder at the top of the bucket, named like team.uploads.20260301T100000Z.bucket or team.shop.20260301T100000Z.app, with no slash"
	Archive string `json:"archive,omitempty"`

	// The Secret with the key that the archive was written with. When absent, that of backup.
	// +optional
	KeySecret LocalName `json:"keySecret,omitempty"`

	// A moment with its time zone, such as 2026-03-01T10:00:00Z. The last backup that began by then is restored. When absent, the newest.
	// +optional
	// +kubebuilder:validation:MaxLength=40
	// +kubebuilder:validation:XValidation:rule="self.matches('^[0-9]{4}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])T([01][0-9]|2[0-3])(:[0-5][0-9]){2}([.][0-9]{1,9})?(Z|[+-][01][0-9]:[0-5][0-9])$')",message="a time has a date, seconds and a time zone, as in 2026-03-01T10:00:00Z or 2026-03-01T12:00:00+02:00"
	Time string `json:"time,omitempty"`
}

// DiskRestore names the backup that a disk is filled from.
//
// +kubebuilder:validation:XValidation:rule="has(self.from) ? !has(self.bucket) && !has(self.archive) && !has(self.keySecret) : has(self.bucket) == has(self.archive) && (has(self.bucket) || !has(self.keySecret))",message="give either from, or bucket and archive with their keySecret, or none of them for the App's own backups"
// +kubebuilder:validation:XValidation:rule="has(self.from) || has(self.archive) || has(self.request)",fieldPath=".request",message="a restore from the App's own backups replaces the files of its disk, which takes a request: add one with any text"
type DiskRestore struct {
	FileRestore `json:",inline"`

	// Any text. A change stops the App and replaces every file of its disk with those of the backup. A disk that is new needs none.
	// +optional
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=128
	Request string `json:"request,omitempty"`
}

// FileBackupStatus says what can be restored.
type FileBackupStatus struct {
	// The folder of the bucket that holds the backups. It is what restore.archive takes.
	// +optional
	// +kubebuilder:validation:MaxLength=160
	Archive string `json:"archive,omitempty"`

	// When the newest complete backup began. As restore.time, it names that backup.
	// +optional
	// +kubebuilder:validation:MaxLength=40
	LastSuccess string `json:"lastSuccess,omitempty"`

	// When the oldest backup that is kept began.
	// +optional
	// +kubebuilder:validation:MaxLength=40
	EarliestRestore string `json:"earliestRestore,omitempty"`

	// When a backup last failed, unless one has succeeded since.
	// +optional
	// +kubebuilder:validation:MaxLength=40
	LastFailure string `json:"lastFailure,omitempty"`

	// One word for the cause of that failure. BackedUp explains it.
	// +optional
	// +kubebuilder:validation:MaxLength=32
	Failure string `json:"failure,omitempty"`

	// The latest backup.request whose backup is complete.
	// +optional
	// +kubebuilder:validation:MaxLength=128
	Request string `json:"request,omitempty"`

	// Identifies the generated values that the newest backup has.
	// +optional
	// +kubebuilder:validation:MaxLength=32
	Values string `json:"values,omitempty"`
}
