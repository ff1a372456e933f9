package database_test

import (
	"testing"
	"time"

	cnpg "github.com/cloudnative-pg/cloudnative-pg/api/v1"
)

// holds are the ways in which a whole Database comes to be held. Each is given the settings that are to stay.
var holds = map[string]func(w world, settings string){
	"InvalidSpec":     func(w world, _ string) { w.Patch(orders, "spec: {plan: enormous}") },
	"InvalidSettings": func(w world, settings string) { w.ApplySettings("{domian: example.com, " + settings + "}") },
}

func TestHoldSwitchesValidationBackOn(t *testing.T) {
	for reason, hold := range holds {
		t.Run(reason, func(t *testing.T) {
			w := settled(t, "storage: 10Gi")
			w.Freeze("PersistentVolumeClaim/orders-db-1")
			w.change("storage: 1Ti")
			w.Advance(2 * time.Minute)
			w.Patch(orders, "spec: {storage: null}")
			w.Step(orders)
			same(t, "validation while the growth is taken back", "disabled", w.cluster().Annotations["cnpg.io/validation"])

			hold(w, "")
			w.Settle()
			w.wantServing(reason, "")
			same(t, "validation", "", w.cluster().Annotations["cnpg.io/validation"])
		})
	}
}

// While the operator tries to grow a volume that cannot, it replaces no lost pod.
func TestHoldLetsAGrowthPause(t *testing.T) {
	for reason, hold := range holds {
		t.Run(reason, func(t *testing.T) {
			w := settled(t, "storage: 10Gi")
			w.Freeze("PersistentVolumeClaim/orders-db-1")
			w.change("storage: 1Ti")
			hold(w, "")
			w.Advance(2 * time.Minute)
			w.Settle()
			same(t, "the operator keeps trying", false, *w.cluster().Spec.StorageConfiguration.ResizeInUseVolumes)
		})
	}
}

func TestHoldBringsSwitchoversBack(t *testing.T) {
	w := settled(t, "instances: 2")
	w.ApplySettings(`{images: {postgres: {"18": "example.com/postgresql:18.9"}}}`)
	w.Step(orders)
	same(t, "with the new image", cnpg.PrimaryUpdateMethodRestart, w.cluster().Spec.PrimaryUpdateMethod)
	w.change("plan: enormous")
	same(t, "afterwards", cnpg.PrimaryUpdateMethodSwitchover, w.cluster().Spec.PrimaryUpdateMethod)
}

func TestHoldKeepsAnOverlaysSynchronousReplication(t *testing.T) {
	const overlay = "overlays: {durable: {target: {kind: Cluster}, patch: {spec: {postgresql: {synchronous: {method: any, number: 1}}}}}}"
	for reason, hold := range holds {
		t.Run(reason, func(t *testing.T) {
			w := settled(t, "instances: 2")
			w.settings(overlay)
			hold(w, overlay)
			w.Settle()
			w.wantServing(reason, "")
			want := &cnpg.SynchronousReplicaConfiguration{Method: cnpg.SynchronousReplicaConfigurationMethodAny, Number: 1}
			same(t, "synchronous", want, w.cluster().Spec.PostgresConfiguration.Synchronous)
		})
	}
}

func TestRotationIsNeverStranded(t *testing.T) {
	for reason, hold := range holds {
		for steps := range 4 {
			w := settled(t, "users: [{name: reports}]")
			before := w.Secret(binding)["password"]
			w.Patch(orders, "spec: {credentialsVersion: 1}")
			for range steps {
				w.Step(orders)
			}
			hold(w, "")
			w.Settle()
			w.wantServing(reason, "")

			stored := w.Secret("orders.database-credentials")
			same(t, reason+": the password is the old one", false, stored["password"] == before)
			same(t, reason+": the owner's binding", stored["password"], w.Secret(binding)["password"])
			same(t, reason+": the user's password", stored["password-reports"], w.Secret("orders.reports.database-password")["password"])
			same(t, reason+": the user's binding", stored["password-reports"], w.Secret("orders.reports-database")["password"])
		}
	}
}

func TestBucketsKeysPassAHold(t *testing.T) {
	for reason, hold := range holds {
		w := settled(t, backedUp)
		hold(w, "")
		w.Patch("Secret/vault-bucket", "stringData: {access-key-id: next-id, secret-access-key: next-key}")
		w.Settle()
		keys := w.Secret("orders.database-backup")
		same(t, reason, "next-id next-key", keys["access-key-id"]+" "+keys["secret-access-key"])
	}
}
