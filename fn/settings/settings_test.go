package settings_test

import (
	"errors"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/util/yaml"

	"allotment.dev/allotment/fn/object"
	"allotment.dev/allotment/fn/settings"
)

func parse(t *testing.T, text string) object.Object {
	t.Helper()
	var m map[string]any
	if err := yaml.Unmarshal([]byte(text), &m); err != nil {
		t.Fatal(err)
	}
	o, err := object.From(m)
	if err != nil {
		t.Fatal(err)
	}
	return o
}

// load resolves the input's settings and then layers named 1, 2 and so on.
func load(t *testing.T, loader *settings.Loader, fromInput string, texts ...string) (*settings.Resolved, error) {
	t.Helper()
	layers := make([]settings.Layer, len(texts))
	for i, text := range texts {
		layers[i] = settings.Layer{Source: "layer " + strconv.Itoa(i+1), Data: parse(t, text)}
	}
	return loader.Load(parse(t, fromInput), layers...)
}

func TestLaterLayersWinKeyByKey(t *testing.T) {
	loader := settings.NewLoader()
	r, err := load(t, loader,
		`{domain: input.test, storageClass: slow, ingress: {className: a, clusterIssuer: b}, gateway: {name: edge}}`, `
domain: all.test
ingress: {className: c}
plans: {App: {small: {memory: 1Gi}}}
policies:
  raised: {kinds: [App], level: Advisory, expression: "true", message: Kept.}
  replaced: {kinds: [App], expression: "true", message: Old.}
  removed: {expression: "false"}`, `
domain: production.test
gateway: null
policies: {raised: {level: Mandatory}, replaced: {expression: "1 < 2"}, removed: null}`)
	if err != nil {
		t.Fatal(err)
	}
	defaults, err := load(t, loader, `{}`)
	if err != nil {
		t.Fatal(err)
	}
	s, small, builtIn := r.Settings, r.Settings.Plans["App"]["small"], defaults.Settings.Plans["App"]["small"]
	var policies []string
	for _, p := range r.Policies {
		policies = append(policies, strings.Join([]string{p.Name, strings.Join(p.Kinds, ","), string(p.Level), p.Message}, "|"))
	}
	for reason, c := range map[string]struct{ got, want any }{
		"the last layer wins":             {s.Domain, "production.test"},
		"a key that no layer has stays":   {s.StorageClass, "slow"},
		"maps merge":                      {s.Ingress.ClassName + s.Ingress.ClusterIssuer, "cb"},
		"null removes a key":              {s.Gateway == nil, true},
		"a plan's field can be changed":   {small.Memory.String(), "1Gi"},
		"and its others are the built-in": {small.CPU.String(), builtIn.CPU.String()},
		"the defaults are not changed":    {builtIn.Memory.String(), "256Mi"},
		"CEL sees the same":               {r.Tree["domain"], "production.test"},
		"policies are adjusted, replaced or removed": {
			policies, []string{"raised|App|Mandatory|Kept.", "replaced|||This must hold: 1 < 2"},
		},
	} {
		if diff := cmp.Diff(c.want, c.got); diff != "" {
			t.Errorf("%s: -want +got\n%s", reason, diff)
		}
	}
}

func TestFaultsAreNamed(t *testing.T) {
	for layer, want := range map[string]string{
		`{domian: x}`:                             `unknown field "domian"`,
		`{Domain: x}`:                             `unknown field "Domain"`,
		`{ingress: {class: x}}`:                   `unknown field "ingress.class"`,
		`{plans: {App: {small: {memroy: 1Gi}}}}`:  `memroy`,
		`{plans: {App: {small: {memory: 1GB}}}}`:  `plans.App.small.memory: 1GB is not a quantity`,
		`{plans: {App: {huge: {cpu: 8}}}}`:        `plans.App.huge: a plan needs cpu and memory`,
		`{plans: {App: {small: {cpuLimit: 1m}}}}`: `plans.App.small: cpuLimit is below cpu`,
		`{plans: {app: {small: {memory: 1Gi}}}}`:  `there is no kind app. Write App`,
		`{networkPolicy: "yes"}`:                  `networkPolicy`,
		`{domain: "https://apps.test"}`:           `domain: "https://apps.test" must be a DNS name`,
		`{gateway: {namespace: edge}}`:            `gateway.name`,
		`{images: {postgres: {latest: x}}}`:       `images.postgres`,
		`{placement: {nodeSelector: {"a b": c}}}`: `placement.nodeSelector`,

		`{policies: {p: {kinds: [Apps], expression: "true"}}}`:        `policies.p.kinds: there is no kind Apps`,
		`{policies: {p: {level: mandatory, expression: "true"}}}`:     `policies.p.level`,
		`{policies: {p: {message: x}}}`:                               `policies.p.expression`,
		`{policies: {p: {expression: "spec.image == 1"}}}`:            `policies.p.expression`,
		`{overlays: {o: {patch: {}}}}`:                                `overlays.o.target.kind`,
		`{overlays: {o: {target: {kind: Job}, patch: [1]}}}`:          `overlays.o.patch`,
		`{overlays: {o: {target: {kind: Job}, patch: {a: "${1+}"}}}}`: `overlays.o.patch`,
	} {
		_, err := load(t, settings.NewLoader(), `{}`, layer)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), "layer 1: ") || errors.Is(err, settings.ErrInput) {
			t.Errorf("%s in a layer: got %v, want the layer's name and %q", layer, err, want)
		}
		if _, err := load(t, settings.NewLoader(), layer); !errors.Is(err, settings.ErrInput) {
			t.Errorf("%s in the input: got %v, want it blamed on the input", layer, err)
		}
	}
}

func TestAFaultHasItsLayerAndField(t *testing.T) {
	for layer, want := range map[string]string{
		`{ingress: {class: x}}`:                   "ingress.class",
		`{ingress: {className: [x]}}`:             "ingress.className",
		`{plans: {App: {small: {memory: 1GB}}}}`:  "plans.App.small.memory",
		`{plans: {App: {"very big": {cpu: 8}}}}`:  "plans.App.very big",
		`{domain: 'unknown field "x"'}`:           "domain",
		`{gateway: {namespace: edge}}`:            "gateway.name",
		`{placement: {nodeSelector: {"a b": c}}}`: "placement.nodeSelector",
	} {
		_, err := load(t, settings.NewLoader(), `{}`, `{storageClass: fast}`, layer)
		if fault, ok := errors.AsType[*settings.Error](err); !ok || fault.Layer != 1 || fault.Field != want {
			t.Errorf("%s: got %#v, want the field %s of the second layer", layer, err, want)
		}
	}
	_, err := load(t, settings.NewLoader(), `{}`, `{domian: x}`, `{storageClass: fast}`)
	if fault, ok := errors.AsType[*settings.Error](err); !ok || fault.Layer != 0 {
		t.Errorf("got %#v, want the first layer blamed", err)
	}
}

func TestAKindNearABuiltInOneCanBeDeclared(t *testing.T) {
	r, err := load(t, settings.NewLoader(), `{blueprints: {Api: {}}, plans: {Api: {small: {cpu: 1, memory: 1Gi}}}}`)
	if err != nil {
		t.Fatal(err)
	}
	if len(r.Settings.Plans["Api"]) != 1 {
		t.Errorf("got the plans %v, want one for Api", r.Settings.Plans)
	}
}

func TestPartOfABlueprintsPlanDoesNotStopOtherKinds(t *testing.T) {
	if _, err := load(t, settings.NewLoader(), `{}`, `{plans: {Queue: {small: {cpu: 5m}}}}`); err != nil {
		t.Error(err)
	}
}

func TestEachCombinationIsCompiledOnce(t *testing.T) {
	loader := settings.NewLoader()
	first, _ := load(t, loader, `{}`, `{domain: a.test}`)
	again, _ := load(t, loader, `{}`, `{domain: a.test}`)
	other, _ := load(t, loader, `{}`, `{domain: b.test}`)
	if first != again || other.Settings.Domain != "b.test" {
		t.Errorf("got %p, %p and the domain %s; want the same twice, then b.test", first, again, other.Settings.Domain)
	}
}
