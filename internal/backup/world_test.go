package backup_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"allotment.dev/allotment/fn/preview/previewtest"
	"allotment.dev/allotment/fn/untyped"
)

const (
	key = "0123456789abcdef0123456789abcdef"

	vault = `
apiVersion: v1
kind: Secret
metadata: {name: vault-bucket}
stringData: {bucket: vault, endpoint: "https://s3.example.com", access-key-id: some-id, secret-access-key: some-key, key: ` + key + `}`

	toVault = "bucket: vault, keySecret: vault-bucket"

	shop        = "App/shop"
	deployment  = "Deployment/shop"
	claim       = "PersistentVolumeClaim/shop.app-disk"
	schedule    = "CronJob/shop.app-backup"
	store       = "shop.app-backup"
	credentials = "shop.app-credentials"
)

type world struct {
	*previewtest.World

	t *testing.T
}

func empty(t *testing.T) world {
	t.Helper()
	w := world{previewtest.New(t), t}
	w.Apply(vault)
	return w
}

func manifest(kind, name, spec string) string {
	return fmt.Sprintf("{apiVersion: allotment.dev/v1alpha1, kind: %s, metadata: {name: %s}, spec: {%s}}", kind, name, spec)
}

// app has a generated value, and a disk with some further fields.
func app(name, disk string) string {
	return manifest("App", name, "image: 'shop:1', env: [{name: SECRET_KEY, generate: true}], disk: {mountPath: /data, "+disk+"}")
}

// backedUp returns a world whose shop has had its first backup.
func backedUp(t *testing.T) world {
	t.Helper()
	w := empty(t)
	w.Apply(app("shop", "backup: {"+toVault+"}"))
	w.Settle()
	w.want(shop, "BackedUp", "Available", "")
	return w
}

func (w world) change(disk string) {
	w.t.Helper()
	w.Patch(shop, "spec: {disk: {"+disk+"}}")
}

func (w world) field(name string, path ...string) any {
	w.t.Helper()
	return untyped.At(w.Get(name).Object, path...)
}

func (w world) archive() string { return w.Secret(store)["archive"] }

// want checks a condition's reason and a part of its message.
func (w world) want(name, conditionType, reason, message string) {
	w.t.Helper()
	if got := w.Condition(name, conditionType); got.Reason != reason || !strings.Contains(got.Message, message) {
		w.t.Fatalf("%s of %s: got %s (%s), want %s (%s)", conditionType, name, got.Reason, got.Message, reason, message)
	}
}

func (w world) wantNone(names ...string) {
	w.t.Helper()
	for _, name := range names {
		if w.Has(name) {
			w.t.Errorf("%s exists", name)
		}
	}
}

// asked lets everything settle but a resource's next Job of a step, and returns that Job.
func (w world) asked(resource, step string) string {
	w.t.Helper()
	kind, name, _ := strings.Cut(resource, "/")
	prefix := name + "." + strings.ToLower(kind) + "-" + step + "-"
	for range 8 {
		w.Step(resource)
		for _, job := range w.Names("Job") {
			if strings.HasPrefix(job, prefix) {
				w.Freeze("Job/" + job)
				w.Settle()
				return "Job/" + job
			}
		}
		w.Simulate()
	}
	w.t.Fatalf("no Job %s: %+v", prefix, w.Condition(resource, "Serving"))
	return ""
}

func (w world) answer(job, message string) {
	w.t.Helper()
	w.Answer(job, message)
	w.Settle()
}

func found(archive, sealed string, files bool) string {
	return fmt.Sprintf(`{"archive": %q, "snapshot": "abc", "time": "2026-02-01T03:00:00Z", "files": %t, "sealed": %q}`, archive, files, sealed)
}

func same[T any](t *testing.T, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s: -want +got:\n%s", what, diff)
	}
}
