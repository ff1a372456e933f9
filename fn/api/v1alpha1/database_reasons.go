package v1alpha1

// ConditionBackedUp is true on a Database while archiving works and the last base backup is as fresh as the schedule says.
const ConditionBackedUp = "BackedUp"

// Reasons that a Database gives.
const (
	// ReasonBackupNotConfigured means that the spec asks for no backups.
	ReasonBackupNotConfigured Reason = "BackupNotConfigured"
	// ReasonBackupPending means that the archive's first base backup is not complete yet.
	ReasonBackupPending Reason = "BackupPending"
	// ReasonBackupFailing means that changes cannot be archived, or that a base backup has failed.
	ReasonBackupFailing Reason = "BackupFailing"
	// ReasonBackupOverdue means that the last base backup is older than the schedule allows.
	ReasonBackupOverdue Reason = "BackupOverdue"
	// ReasonRestoreFailed means that the database cannot be started from the backups that its spec names.
	ReasonRestoreFailed Reason = "RestoreFailed"
	// ReasonImportFailed means that the database that the spec names could not be copied in.
	ReasonImportFailed Reason = "ImportFailed"
	// ReasonWaitingForCluster means that the Cluster that the spec adopts does not exist.
	ReasonWaitingForCluster Reason = "WaitingForCluster"
	// ReasonWaitingForBackup means that a major upgrade or a restore waits for a fresh backup.
	ReasonWaitingForBackup Reason = "WaitingForBackup"
	// ReasonUpgradeFailed means that a major upgrade has failed, and left the data at the old version.
	ReasonUpgradeFailed Reason = "UpgradeFailed"
	// ReasonExtensionFailed means that an extension cannot be installed.
	ReasonExtensionFailed Reason = "ExtensionFailed"
	// ReasonDiskFull means that a server has stopped because its volume is full.
	ReasonDiskFull Reason = "DiskFull"
	// ReasonDegraded means that a database that was serving has lost a server, or is failing over.
	ReasonDegraded Reason = "Degraded"
	// ReasonCertificateMismatch means that the database's authority has been replaced, and has not signed its certificates.
	ReasonCertificateMismatch Reason = "CertificateMismatch"
	// ReasonOperatorFailed means that CloudNativePG cannot go on.
	ReasonOperatorFailed Reason = "OperatorFailed"
)
