package settings

import input "allotment.dev/allotment/input/v1alpha1"

func validatePostgres(p input.Postgres) error {
	switch p.BackupCompression {
	case "", input.BackupCompressionGzip, input.BackupCompressionBzip2, input.BackupCompressionLZ4, input.BackupCompressionSnappy,
		input.BackupCompressionNone:
		return nil
	default:
		return fieldErrorf("postgres.backupCompression", "%q is not gzip, bzip2, lz4, snappy or none", p.BackupCompression)
	}
}
