package app_test

import (
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"allotment.dev/allotment/fn/preview/previewtest"
)

const blocked = "envFrom: [{secret: next}]"

func servicePorts(w *previewtest.World) (ports []int32) {
	for _, port := range previewtest.As[corev1.Service](w, "Service/shop").Spec.Ports {
		ports = append(ports, port.Port)
	}
	return ports
}

func TestNotReadyUntilRolledOut(t *testing.T) {
	w := running(t, "")
	selector := deployed(w).Selector
	w.Freeze(deployment)
	w.Patch(shop, "{metadata: {labels: {version: two}}, spec: {image: 'shop:2'}}")
	for range 3 {
		w.Step(shop)
		wantReason(t, w, "RollingOut")
	}
	w.SetStatus(deployment, "{observedGeneration: -1, replicas: 2, updatedReplicas: 1, availableReplicas: 1}")
	w.Settle()
	wantReason(t, w, "RollingOut")
	equal(t, "the image that serves", "shop:1", status(w).Image)

	w.Thaw(deployment)
	w.Settle()
	wantReason(t, w, "Available")
	equal(t, "the image that serves", "shop:2", status(w).Image)
	equal(t, "selector", selector, deployed(w).Selector)
}

func TestReleaseWaitsForItsSecrets(t *testing.T) {
	w := running(t, "")
	before := deployed(w).Template
	change(w, "image: 'shop:2', env: [{name: A, fromSecret: {name: next, key: a}}], replicas: 3")
	wantReason(t, w, "WaitingForBinding", "Secret next")
	equal(t, "replicas", 3, *deployed(w).Replicas)

	w.Apply(secret("next", "b: one"))
	w.Settle()
	wantReason(t, w, "WaitingForBinding", "no key a")
	equal(t, "the template", before, deployed(w).Template)

	w.Apply(secret("next", "a: one"))
	w.Settle()
	wantReason(t, w, "Available")
	equal(t, "image", "shop:2", container(w).Image)
}

func TestOldPortAnswersUntilTheReleaseIsOut(t *testing.T) {
	w := running(t, "")
	change(w, "port: 3000, "+blocked)
	equal(t, "ports while held", []int32{80, 3000, 8080}, servicePorts(w))

	w.Freeze(deployment)
	w.Apply(secret("next", "a: one"))
	w.Settle()
	equal(t, "ports while rolling out", []int32{80, 3000, 8080}, servicePorts(w))

	w.Thaw(deployment)
	w.Settle()
	equal(t, "ports", []int32{80, 3000}, servicePorts(w))
}

func TestChangeOfTypeKeepsTheOldReleaseWholeWhileItWaits(t *testing.T) {
	const cron = "type: Cron, schedule: '0 3 * * *'"
	for name, tc := range map[string]struct{ from, to string }{
		"Web to Private": {"", "type: Private"},
		"Web to Worker":  {"", "type: Worker"},
		"Web to Cron":    {"", cron},
		"Cron to Worker": {cron, "type: Worker, schedule: null"},
		"disk removed":   {"deletionPolicy: Delete, disk: {mountPath: /data}", "disk: null"},
	} {
		t.Run(name, func(t *testing.T) {
			domain := settings("domain: apps.example.com")
			w := running(t, tc.from, domain)
			children, url := w.Children(shop), status(w).URL
			change(w, tc.to+", "+blocked)
			wantReason(t, w, "WaitingForBinding")
			equal(t, "children while held", children, w.Children(shop))
			equal(t, "URL while held", url, status(w).URL)

			change(w, "suspended: true")
			wantReason(t, w, "Suspended")
			equal(t, "children while suspended", children, w.Children(shop))

			w.Apply(secret("next", "a: one"))
			change(w, "suspended: false")
			wantReason(t, w, "Available")
			equal(t, "children", running(t, tc.to, domain).Children(shop), w.Children(shop))
		})
	}
}

func TestDiskIsKeptUnderRetain(t *testing.T) {
	const claim = "PersistentVolumeClaim/shop.app-disk"
	w := running(t, "disk: {mountPath: /data, size: 2Gi}, env: [{name: KEY, generate: true}]")
	uid, key := w.Get(claim).GetUID(), w.Secret("shop.app-credentials")["KEY"]
	equal(t, "strategy", "Recreate", deployed(w).Strategy.Type)

	change(w, "disk: null")
	wantReason(t, w, "Available")
	equal(t, "mounts", 0, len(container(w).VolumeMounts))

	w.Delete(shop)
	w.Apply(manifest("team", "shop", "disk: {mountPath: /data}, env: [{name: KEY, generate: true}]"))
	w.Settle()
	wantReason(t, w, "Available")
	equal(t, "the claim", uid, w.Get(claim).GetUID())
	equal(t, "the generated value", key, w.Secret("shop.app-credentials")["KEY"])
}

// missingAccount is the conditions of a Deployment whose pods have been refused since a time, for want of their ServiceAccount.
func missingAccount(since time.Time) string {
	return `conditions: [{type: ReplicaFailure, status: "True",
  message: error looking up service account team/shop.app, lastTransitionTime: "` + since.Format(time.RFC3339) + `"}]`
}

func TestRefusalOverAMissingAccountDoesNotHideTheNext(t *testing.T) {
	w := world(t, "replicas: 2")
	w.Step(shop)
	refused := "{observedGeneration: -1, " + missingAccount(w.Now()) + "}"
	w.SetStatus(deployment, refused)
	w.Settle()
	equal(t, "replicas at first", 2, *deployed(w).Replicas)

	w.Advance(time.Minute)
	w.Step(shop)
	equal(t, "replicas to clear the refusal", 0, *deployed(w).Replicas)
	w.SetStatus(deployment, refused)
	w.Step(shop)
	wantReason(t, w, "Provisioning")

	w.SetStatus(deployment, "{observedGeneration: -1}")
	w.Step(shop)
	wantReason(t, w, "RollingOut")
	equal(t, "replicas once it is cleared", 2, *deployed(w).Replicas)
	equal(t, "the image that serves", "", status(w).Image)
}

func TestClearingARefusalRemovesNoPod(t *testing.T) {
	for name, tc := range map[string]struct {
		pods string
		want int32
	}{
		"some of the pods":      {"replicas: 2, updatedReplicas: 2", 2},
		"pods of an older spec": {"replicas: 2, updatedReplicas: 1", 3},
	} {
		t.Run(name, func(t *testing.T) {
			w := running(t, "replicas: 3")
			w.SetStatus(deployment, "{observedGeneration: -1, "+tc.pods+", "+missingAccount(w.Now())+"}")
			w.Advance(time.Minute)
			w.Step(shop)
			equal(t, "replicas to clear the refusal", tc.want, *deployed(w).Replicas)

			w.SetStatus(deployment, "{observedGeneration: -1, "+tc.pods+"}")
			w.Step(shop)
			equal(t, "replicas once it is cleared", 3, *deployed(w).Replicas)
		})
	}
}

func TestLostDiskIsRestoredAsTheMessageSays(t *testing.T) {
	const claim, disk = "PersistentVolumeClaim/shop.app-disk", "disk: {mountPath: /data}"
	w := running(t, disk)
	w.Delete(claim)
	w.Settle()
	wantReason(t, w, "DataLost", "allotment.dev/retain=true")

	w.Apply(`{apiVersion: v1, kind: PersistentVolumeClaim, spec: {resources: {requests: {storage: 10Gi}}},
  metadata: {name: shop.app-disk, labels: {allotment.dev/kind: App, allotment.dev/name: shop, allotment.dev/retain: "true"}}}`)
	w.Settle()
	restored := w.Get(claim).GetUID()
	w.Delete(shop)
	w.Apply(manifest("team", "shop", disk))
	w.Settle()
	wantReason(t, w, "Available")
	equal(t, "the claim", restored, w.Get(claim).GetUID())
}
