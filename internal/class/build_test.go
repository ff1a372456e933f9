package class_test

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

func TestTheSpecIsHandedOver(t *testing.T) {
	w := newWorld(t, "Database")
	w.serve("class: cloud, storage: 5Gi, parameters: {auto_explain.log_analyze: 'on'}, backup: {bucket: b}, users: [{name: reports}], extensions: []")
	spec := w.Get(hosted).Object
	unstructured.RemoveNestedField(spec, "spec", "crossplane")
	w.want("the spec, without the defaults that are not declared", map[string]any{
		"installation": "prod", "parameters": map[string]any{"region": "north", "tier": "basic"},
		"storage": "5Gi", "instances": int64(1), "deletionPolicy": "Retain", "postgresParameters": map[string]any{"auto_explain.log_analyze": "on"},
		"backup": map[string]any{"bucket": "b", "retentionDays": int64(14)}, "users": []any{map[string]any{"name": "reports"}},
	}, spec["spec"])
	w.want("the user of the further binding", "reports", w.Secret("orders.reports-database")["username"])
	w.want("the condition", "The cloud keeps the backups.", w.Condition(w.resource(), "BackedUp").Message)
}

func TestTheBindingAndStatusArePassedUp(t *testing.T) {
	overKinds(t, func(_ *testing.T, w world) {
		w.serve("storage: 5Gi")
		binding := w.Secret("orders-hosted")
		binding["type"] = map[string]string{"Database": "postgresql", "Bucket": "s3", "Cache": "redis"}[w.kind]
		w.want("the binding", binding, w.Secret(w.binding()))

		status, _ := w.field(w.resource(), "status").(map[string]any)
		delete(status, "conditions")
		delete(status, "observedGeneration")
		want := map[string]any{
			"class": "cloud", "deletionPolicy": "Retain", "binding": map[string]any{"name": w.binding()}, "storage": "5Gi",
			"holdsData": []any{map[string]any{"kind": "Hosted", "name": "orders", "uid": string(w.Get(hosted).GetUID())}},
		}
		if w.kind == "Database" {
			want["version"] = int64(17)
			delete(want, "storage")
		}
		w.want("the fields that both kinds declare, with one type", want, status)
	})
}

func TestWhatAClassCannotHonourIsRefusedByName(t *testing.T) {
	for spec, want := range map[string]string{
		"plan: large":           "spec.plan: the class cloud cannot honour this field. Remove it",
		"pooler: {}":            "spec.pooler: the class cloud cannot honour",
		"pooler: {}, plan: big": "spec.plan: the class cloud cannot honour this field, nor spec.pooler. Remove them",
		"backup: {bucket: b, schedule: '0 4 * * *'}":       "spec.backup.schedule: the class cloud cannot honour",
		"users: [{name: a}, {name: b, access: ReadWrite}]": "spec.users.access: the class cloud cannot honour this field. ",
		"instances: 4":               "spec.instances: this cloud runs three at most.",
		"parameters: {fsync: 'off'}": "spec.parameters.fsync: this cloud does not let it change.",
	} {
		t.Run(spec, func(t *testing.T) {
			w := newWorld(t, "Database")
			w.serve("")
			before := []any{w.Get(machine), w.Secret(w.binding())}
			w.apply(spec)
			w.wantServing("InvalidSpec", want)
			w.want("the field", strings.Split(want, ":")[0], w.Outcome(w.resource()).Fields["Serving"])
			w.want("what runs", before, []any{w.Get(machine), w.Secret(w.binding())})
			w.serve("")
		})
	}
}

func TestImportAndAdoptAreRefusedByName(t *testing.T) {
	for field, value := range map[string]string{"import": "{secret: old}", "adopt": "{cluster: legacy}"} {
		w := newWorld(t, "Database")
		w.apply("class: cloud, " + field + ": " + value)
		w.wantServing("InvalidSpec", "spec."+field+": the class cloud cannot honour this field")
		w.want("whether an empty one is made", false, w.Has(hosted))
	}
}

func TestProblemsAreInTheTenantsTerms(t *testing.T) {
	for name, tc := range map[string]struct {
		cause           func(world)
		reason, message string
	}{
		"NotReady": {func(w world) { w.SetStatus(machine, "{phase: Down}") }, "Provisioning", "Class cloud: The machine is down."},
		"Lost":     {func(w world) { w.Delete(machine) }, "DataLost", "delete this Bucket, run allotment purge bucket orders, and apply it again"},
		"Parameter": {
			func(w world) { w.offer("cloud", "parameters: {tier: none}", "") },
			"InvalidSettings", "classes.Bucket.offered.cloud.parameters.tier: there is no such tier.",
		},
		"Public": {
			func(w world) { w.offer("cloud", inNorth, "features: {publicBuckets: false}"); w.apply("public: true") },
			"PolicyViolation", "spec.public",
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, "Bucket")
			w.serve("")
			binding := w.Secret(w.binding())
			tc.cause(w)
			w.Settle()
			w.wantServing(tc.reason, tc.message)
			w.want("the binding", binding, w.Secret(w.binding()))
		})
	}
}

func TestABindingWithoutAKeyIsNotPublished(t *testing.T) {
	w := newWorld(t, "Bucket")
	w.offer("cloud", "", "")
	w.apply("")
	w.wantServing("InvalidBlueprint", "The binding of the class cloud has no key region")
	w.want("published", false, w.Has("Secret/"+w.binding()))
}

func TestHealthWaitsForTheClassResource(t *testing.T) {
	overKinds(t, func(t *testing.T, w world) {
		for _, spec := range []string{"", "storage: 2Gi", "storage: 2Gi, credentialsVersion: 2"} {
			w.Apply(w.manifest(spec))
			for range 4 {
				if w.Step(w.resource()); w.Ready(w.resource()) {
					t.Fatalf("{%s} is Ready before the class resource has been reconciled", spec)
				}
			}
			w.serve(spec)
		}
	})
}

func TestARotationReachesTheApps(t *testing.T) {
	for name, meanwhile := range map[string]string{"Free": "", "Held": "policies: {never: {kinds: [KIND], expression: 'false'}}"} {
		t.Run(name, func(t *testing.T) {
			overKinds(t, func(t *testing.T, w world) {
				w.Apply("{apiVersion: allotment.dev/v1alpha1, kind: App, metadata: {name: shop}, spec: {image: shop:1, type: Worker, uses: [{kind: " + w.kind + ", name: orders}]}}")
				w.serve("")
				old, generation := w.Secret(w.binding())["password"], w.Get("Deployment/shop").GetGeneration()
				w.Apply(w.manifest("credentialsVersion: 2"))
				w.Step(w.resource())
				w.offer("cloud", inNorth, strings.ReplaceAll(meanwhile, "KIND", w.kind))

				if now := w.Secret(w.binding())["password"]; now == old || now != w.Secret("orders-hosted")["password"] {
					t.Error("the binding does not have the new password")
				}
				if !w.Ready("App/shop") || w.Get("Deployment/shop").GetGeneration() == generation {
					t.Errorf("the App has not rolled: %+v", w.Condition("App/shop", "Serving"))
				}
			})
		})
	}
}

func TestWhatPassesAHold(t *testing.T) {
	for name, tc := range map[string]struct{ settings, spec string }{
		"Policy": {settings: "policies: {never: {expression: 'false'}}"}, "Typo": {settings: "domian: x"}, "Refusal": {spec: "plan: large"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, "Database")
			w.serve("storage: 1Gi, deletionPolicy: Delete")
			w.offer("cloud", inNorth, tc.settings)
			w.apply("storage: 2Gi, instances: 3, suspended: true, " + tc.spec)
			var got []any
			for _, field := range []string{"storage", "instances", "suspended", "deletionPolicy"} {
				got = append(got, w.field(hosted, "spec", field))
			}
			w.want("storage, instances, suspended and deletionPolicy", []any{"1Gi", int64(3), true, "Retain"}, got)
		})
	}
}

func TestTheDeletionPolicyPassesDown(t *testing.T) {
	overKinds(t, func(_ *testing.T, w world) {
		there := func() []bool {
			return []bool{w.Has(hosted), w.Has(machine), w.Has(w.record()), w.Has("Secret/orders.hosted-credentials"), w.Has("Secret/" + w.binding())}
		}
		w.serve("")
		w.Delete(w.resource())
		w.Settle()
		w.want("under Retain", []bool{true, true, true, true, false}, there())

		w.serve("deletionPolicy: Delete")
		w.want("the policies", []any{"Observe", "Create", "Update", "Delete"}, w.field(machine, "spec", "managementPolicies"))
		w.Delete(w.resource())
		w.want("under Delete", make([]bool, 5), there())

		w.offer("builtin", inNorth, "")
		w.serve("")
		w.want("a new one takes the default", false, w.Has(hosted))
	})
}

func TestAStrangersObjectIsNotTakenOver(t *testing.T) {
	for _, stranger := range []string{
		"{apiVersion: v1, kind: ConfigMap, metadata: {name: orders.cache-class}, data: {class: a, apiVersion: v1, kind: Pod, installation: a, parameters: '{}'}}",
		"{apiVersion: classes.test/v1, kind: Hosted, metadata: {name: orders}, spec: {installation: other}}",
		"{apiVersion: v1, kind: Secret, metadata: {name: orders-hosted}, stringData: {uri: x, host: x, port: x, password: x}}",
	} {
		w := newWorld(t, "Cache")
		w.Apply(stranger)
		w.apply("")
		w.wantServing("NameTaken", "already exists")
		w.want("published", false, w.Has("Secret/"+w.binding()))
	}
}

func TestABuiltInDatabaseCannotBeRestoredFromAClass(t *testing.T) {
	w := newWorld(t, "Database")
	w.serve("backup: {bucket: b}")
	w.Apply("{apiVersion: allotment.dev/v1alpha1, kind: Database, metadata: {name: copy}, spec: {class: builtin, restore: {from: orders}}}")
	w.Settle()
	if got := w.Condition("Database/copy", "Serving"); got.Reason != "RestoreFailed" || !strings.Contains(got.Message, "allotment dump") {
		t.Errorf("got %+v", got)
	}
}
