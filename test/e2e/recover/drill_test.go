//go:build e2e

package recover_test

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"allotment.dev/allotment/test/e2e/harness"
)

const (
	orders, photos, shop = "database/orders", "bucket/photos", "app/shop"

	objects = 20
)

var resources = []string{orders, photos, shop}

// open applies all that a tenant has: the file from Git, and the one Secret.
func open(n *harness.Tenant, secret string) {
	n.Apply(secret)
	n.ApplyFile("examples/recover/shop.yaml")
}

// stock gives the shop rows, objects and files.
func stock(n *harness.Tenant) {
	site := n.Site("shop")
	site.SQL("create table orders as select i, md5(random()::text) as text from generate_series(1, 100000) i")
	for i := range objects {
		site.Put(fmt.Sprintf("/object/photo-%d", i), strings.Repeat(rand.Text(), 4000))
	}
	n.Admin.Exec("deployment/shop", "sh", "-ec", `cd /data; mkdir -p 'a folder/empty'; head -c 20000000 /dev/urandom >'a folder/big'
		echo private >mine; chmod 600 mine; echo hidden >.hidden; ln -s mine link`)
}

// checksums reads all four kinds of data through the App.
func checksums(n *harness.Tenant) map[string]string {
	site, photos := n.Site("shop"), sha256.New()
	for i := range objects {
		photos.Write([]byte(site.Get(fmt.Sprintf("/object/photo-%d", i))))
	}
	return map[string]string{
		"rows":    site.SQL("select count(*), md5(string_agg(text, ',' order by i)) from orders"),
		"objects": fmt.Sprintf("%x", photos.Sum(nil)),
		"files": n.Admin.Exec("deployment/shop", "sh", "-ec",
			`cd /data; find . -mindepth 1 -exec stat -c '%N %F %a' {} + | sort; find . -type f -exec sha256sum {} + | sort`),
		"key": fmt.Sprintf("%x", sha256.Sum256([]byte(site.Get("/env/SECRET_KEY")))),
	}
}

func backUpAll(n *harness.Tenant, request string) (archives []string) {
	backUp(n, orders, atTop, request)
	backUp(n, photos, atTop, request)
	backUp(n, shop, onDisk, request)
	for _, ref := range resources {
		n.WaitCondition(ref, "BackedUp", "True")
		archives = append(archives, n.Field(ref, ".status.backup.archive"))
	}
	return archives
}

func lose(n *harness.Tenant) {
	n.Admin.Kubectl("delete", "namespace", n.Namespace, "--timeout", "10m")
	n.Create()
}

func TestTheDrill(t *testing.T) {
	t.Parallel()
	o, n := newOutside(t), harness.New(t)
	secret := o.secret(key)
	open(n, secret)
	n.WaitHealthy(resources...)
	stock(n)
	want, generated := checksums(n), n.Site("shop").Get("/env/SECRET_KEY")
	first := backUpAll(n, "first")
	equal(t, "objects that show the generated value or a file", "", o.sh("grep -rlF -e "+generated+" -e private "+strings.Join(first[1:], " ")+" || true"))

	lose(n)
	untouched := o.checksums(first...)
	started := time.Now()
	open(n, secret)
	n.WaitHealthy(resources...)
	t.Logf("the shop was healthy again %s after it was applied", time.Since(started).Round(time.Second))
	if diff := cmp.Diff(want, checksums(n)); diff != "" {
		t.Fatalf("after the first disaster: -want +got:\n%s", diff)
	}

	// Backups go on, and the next disaster gets what was written in between.
	site := n.Site("shop")
	site.SQL("insert into orders values (0, 'second life')")
	site.Put("/object/photo-0", "second life")
	site.Put("/file/data/mine", "second life")
	want = checksums(n)
	for i, archive := range backUpAll(n, "second") {
		equal(t, archive+" is newer than "+first[i], true, archive > first[i])
	}
	equal(t, "the first archives", untouched, o.checksums(first...))

	lose(n)
	o.stop()
	open(n, secret)
	for _, ref := range resources {
		contains(t, ref+" with the bucket stopped", n.WaitReason(ref, "RestoreFailed").Message, "The bucket does not answer")
	}
	for _, made := range n.Admin.List("persistentvolumeclaims,deployments,cronjobs,clusters.postgresql.cnpg.io,secrets") {
		if name := made.GetName(); name != "outside-bucket" && name != "orders.database-backup" {
			t.Errorf("%s %s was created with the bucket stopped", made.GetKind(), name)
		}
	}
	o.start()
	n.WaitHealthy(resources...)
	if diff := cmp.Diff(want, checksums(n)); diff != "" {
		t.Errorf("after the second disaster: -want +got:\n%s", diff)
	}
}

func TestGeneratedValuesNeedTheirKey(t *testing.T) {
	t.Parallel()
	o, n := newOutside(t), harness.New(t)
	app := manifest("App", "shop", "image: "+harness.Image+", env: [{name: SECRET_KEY, generate: true}], backup: {recover: true, "+toOutside+"}")
	n.Apply(o.secret(key))
	n.Apply(app)
	n.WaitHealthy(shop)
	n.WaitCondition(shop, "BackedUp", "True")
	value := n.Site("shop").Get("/env/SECRET_KEY")

	lose(n)
	n.Apply(o.secret("another-" + key))
	n.Apply(app)
	contains(t, "with another key", n.WaitReason(shop, "RestoreFailed").Message, "The key does not open the archive")
	equal(t, "a value was generated", false, n.Has("secret/shop.app-credentials"))

	n.Apply(o.secret(key + "\n"))
	n.WaitHealthy(shop)
	equal(t, "the value", value, n.Site("shop").Get("/env/SECRET_KEY"))
}
