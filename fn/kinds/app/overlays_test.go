package app_test

import (
	"testing"

	appsv1 "k8s.io/api/apps/v1"

	"allotment.dev/allotment/fn/preview/previewtest"
)

func TestAHoldKeepsAnOverlaysReplicas(t *testing.T) {
	const twice = `overlays: {twice: {target: {kind: Deployment}, patch: {spec: {replicas: "${xr.spec.replicas * 2}"}}}}`
	for name, c := range map[string]struct {
		settings, spec string
		// scaled is the count after the spec's has gone from 2 to 3. Under invalid settings, nobody knows what the overlay makes of it.
		scaled int32
	}{
		"a missing Secret": {settings: twice, spec: "image: 'shop:2', " + blocked, scaled: 6},
		"a policy":         {settings: twice + ", " + freeze, scaled: 6},
		"a typo":           {settings: twice + ", domian: x", scaled: 4},
	} {
		t.Run(name, func(t *testing.T) {
			w := running(t, "replicas: 2", settings(twice))
			count := func() int32 { return *previewtest.As[appsv1.Deployment](w, deployment).Spec.Replicas }
			w.Apply(settings(c.settings))
			change(w, c.spec)
			equal(t, "Ready", false, w.Ready(shop))
			equal(t, "the replicas once held", 4, count())
			change(w, "replicas: 3")
			equal(t, "the replicas once scaled", c.scaled, count())
		})
	}
}
