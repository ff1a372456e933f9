//go:build e2e

package recover_test

import (
	"fmt"
	"strconv"
	"testing"

	"allotment.dev/allotment/test/e2e/harness"
)

func TestADiskGoesBackAndBackupsAreIncremental(t *testing.T) {
	t.Parallel()
	const gigabyte = 1 << 30
	o, n := newOutside(t), harness.New(t)
	n.Apply(o.secret(key))
	n.Apply(manifest("App", "shop", "image: "+harness.Image+", disk: {mountPath: /data, size: 2Gi, backup: {"+toOutside+"}}"))
	n.WaitHealthy(shop)
	sh := func(command string) string { return n.Admin.Exec("deployment/shop", "sh", "-ec", "cd /data; "+command) }
	files := func() string { return sh("find . -type f -exec md5sum {} + | sort") }
	stored := func() int {
		bytes, err := strconv.Atoi(o.sh(`find . -type f -exec stat -c %s {} + | awk '{sum += $1} END {printf "%.0f", sum}'`))
		if err != nil {
			t.Fatal(err)
		}
		return bytes
	}

	sh("for i in $(seq 64); do dd if=/dev/urandom of=part-$i bs=1M count=16 2>/dev/null; done; echo early >note")
	want := files()
	backUp(n, shop, onDisk, "first")
	early, first := n.Field(shop, ".status.backup.lastSuccess"), stored()
	equal(t, "the first backup has the gigabyte", true, first > gigabyte)
	backUp(n, shop, onDisk, "second")
	sent := stored() - first
	t.Logf("the first backup stored %d bytes, and the second %d", first, sent)
	equal(t, "the second backup sends under a hundredth", true, sent > 0 && sent < gigabyte/100)

	sh("rm part-1; echo spoilt >part-2; echo late >note; echo new >added")
	backUp(n, shop, onDisk, "third")
	pod := n.Admin.List("pods", "-l", "allotment.dev/name=shop")[0].GetName()
	n.Patch(shop, `spec: {disk: {restore: {request: too-early, time: "2020-01-01T00:00:00Z"}}}`)
	contains(t, "a time before every backup", n.WaitReason(shop, "RestoreFailed").Message, "no complete backup from that time")
	equal(t, "the pod keeps running until a backup is found", true, n.Admin.Has("pod/"+pod))

	n.Patch(shop, fmt.Sprintf("spec: {disk: {restore: {request: back, time: %q}}}", early))
	n.WaitHealthy(shop)
	equal(t, "the files", want, files())
	equal(t, "the note, as the App reads it", "early\n", n.Site("shop").Get("/file/data/note"))
	contains(t, "restoredFrom", n.Field(shop, ".status.restoredFrom"), early)
}

func TestABucketIsBackedUpOnScheduleAndRestoredUnderAnotherName(t *testing.T) {
	t.Parallel()
	o, n := newOutside(t), harness.New(t)
	user := func(bucket string) string {
		return manifest("App", "shop", "image: "+harness.Image+", uses: [{kind: Bucket, name: "+bucket+"}]")
	}
	n.Apply(o.secret(key))
	n.Apply(manifest("Bucket", "photos", "storage: 1Gi, backup: {schedule: '* * * * *', "+toOutside+"}") + user("photos"))
	n.WaitHealthy(photos, shop)
	n.WaitCondition(photos, "BackedUp", "True")
	n.Site("shop").Put("/object/cat", "a cat")
	for range 2 { // The first may have begun before the write.
		last := n.Field(photos, ".status.backup.lastSuccess")
		harness.Eventually(t, "a scheduled backup", func() error {
			if n.Field(photos, ".status.backup.lastSuccess") == last {
				return fmt.Errorf("the last is still of %s", last)
			}
			return nil
		})
	}

	o.stop()
	harness.Eventually(t, "BackedUp to fail", func() error {
		if c := n.State(photos).Condition("BackedUp"); c.Reason != "BackupFailing" {
			return fmt.Errorf("it is %s", c.Reason)
		}
		return nil
	})
	contains(t, "with the bucket stopped", n.State(photos).Condition("BackedUp").Message, "The bucket does not answer")
	o.start()
	n.WaitCondition(photos, "BackedUp", "True")

	n.Delete(photos)
	n.Apply(manifest("Bucket", "copy", "storage: 1Gi, restore: {from: photos}") + user("copy"))
	n.WaitHealthy("bucket/copy", shop)
	site := n.Site("shop")
	site.Wait("/env/BUCKET_NAME", "copy")
	equal(t, "the object in the copy", "a cat", site.Get("/object/cat"))
	site.Put("/object/cat", "a dog")
	equal(t, "the object after a write", "a dog", site.Get("/object/cat"))
}
