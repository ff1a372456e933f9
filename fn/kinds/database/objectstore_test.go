package database_test

import (
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// compression returns how the ObjectStore compresses "data" or "wal", or nil if it does not say.
func (w world) compression(of string) any {
	value, _, _ := unstructured.NestedFieldNoCopy(w.Get(store).Object, "spec", "configuration", of, "compression")
	return value
}

func TestThePlatformChoosesTheCompressionOfBaseBackups(t *testing.T) {
	cases := map[string]struct {
		reason, setting string
		want            any
	}{
		"Default": {"A platform that does not choose keeps gzip.", "", "gzip"},
		"Removed": {"Removing the key is no choice either.", "backupCompression: null", "gzip"},
		"None":    {"The plugin has no word for none, and wants the field left out.", "backupCompression: none", nil},
		"Bzip2":   {"The plugin's own names are passed on.", "backupCompression: bzip2", "bzip2"},
		"LZ4":     {"The plugin's own names are passed on.", "backupCompression: lz4", "lz4"},
		"Snappy":  {"The plugin's own names are passed on.", "backupCompression: snappy", "snappy"},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			w := settled(t, "backup: {bucket: vault}")
			servers, backups := w.cluster().Spec, w.status().Backup
			w.settings("postgres: {" + c.setting + "}")
			w.wantReady()
			same(t, c.reason, c.want, w.compression("data"))
			same[any](t, "the log's compression", "gzip", w.compression("wal"))
			same(t, "the Cluster", servers, w.cluster().Spec)
			same(t, "the backups", backups, w.status().Backup)
		})
	}
}

func TestACompressionThatThePluginLacksChangesNothing(t *testing.T) {
	w := settled(t, "backup: {bucket: vault}")
	w.settings("postgres: {backupCompression: none}")
	w.settings("postgres: {backupCompression: zstd}")
	w.wantServing("InvalidSettings", `postgres.backupCompression: "zstd" is not gzip, bzip2, lz4, snappy or none`)
	same(t, "the compression", nil, w.compression("data"))
}
