//go:build e2e

package database_test

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"
	"time"
)

// baseBackups lists the names of the files of data in the Bucket vault, oldest first.
func (s *story) baseBackups() string {
	s.t.Helper()
	files := strings.Fields(s.Admin.Exec("deployment/vault-bucket", "find", "/data", "-name", "data.tar*"))
	slices.Sort(files)
	for i, file := range files {
		files[i] = path.Base(file)
	}
	return strings.Join(files, " ")
}

func TestAnArchiveWithTwoCompressions(t *testing.T) {
	s := begin(t)
	const store, server = "objectstore/orders.database-backup", "pod/orders-db-1"
	s.apply("Bucket", "vault", "storage: 1Gi")
	s.apply("Database", "orders", "storage: 1Gi, deletionPolicy: Delete, backup: {bucket: vault}")
	s.waitBackedUp(orders)
	s.startClient()
	uri, pod := s.uri("orders"), s.Admin.Field(server, ".metadata.uid")
	s.sql(uri, "create table t as select 1 as n")
	between := s.sql(uri, `select to_char(now() at time zone 'UTC' + '1s', 'YYYY-MM-DD"T"HH24:MI:SS"Z"') from pg_sleep(2)`)
	s.sql(uri, "insert into t values (2)")

	s.step("the platform turns compression off, which restarts nothing and takes no backup")
	s.Settings("postgres: {backupCompression: none}")
	s.Admin.WaitField(store, ".spec.configuration.data.compression", "")
	time.Sleep(11 * time.Second) // The sidecar goes by the ObjectStore as it last read it, for this long.
	s.waitBackedUp(orders)
	s.equal("base backups", s.baseBackups(), "data.tar.gz")

	s.step("the next base backup is not compressed")
	s.Patch(orders, "spec: {backup: {request: plain}}")
	s.WaitField(orders, ".status.backup.request", "plain")
	s.equal("base backups", s.baseBackups(), "data.tar.gz data.tar")
	s.equal("the server's pod", s.Admin.Field(server, ".metadata.uid"), pod)
	s.sql(uri, "insert into t values (3)")
	s.waitArchived(uri)

	s.step("with compression off, a time between the two restores from the compressed one")
	s.apply("Database", "early", fmt.Sprintf("deletionPolicy: Delete, restore: {from: orders, time: %q}", between))
	s.WaitHealthy("database/early")
	s.want(s.uri("early"), rows, "1")
	s.Delete("database/early")

	s.step("with compression on again, and the compressed one removed, the other restores")
	s.Settings("postgres: {backupCompression: gzip}")
	s.Admin.WaitField(store, ".spec.configuration.data.compression", "gzip")
	s.Admin.Exec("deployment/vault-bucket", "find", "/data", "-name", "data.tar.gz", "-exec", "rm", "{}", "+")
	s.equal("base backups", s.baseBackups(), "data.tar")
	s.apply("Database", "latest", "deletionPolicy: Delete, restore: {from: orders}")
	s.WaitHealthy("database/latest")
	s.want(s.uri("latest"), rows, "1 2 3")
}
