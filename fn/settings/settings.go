// Package settings merges the layers of settings, checks the outcome, and compiles its policies and overlays.
package settings

import (
	"crypto/sha256"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"
	kjson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/yaml"
	strictjson "sigs.k8s.io/json"

	"allotment.dev/allotment/fn/object"
	input "allotment.dev/allotment/input/v1alpha1"
)

// ErrInput marks a fault in the function's own input, as against one in an EnvironmentConfig.
var ErrInput = errors.New("the function's input")

// cacheSize is the number of distinct combinations of layers that stay compiled: about environments times Compositions.
const cacheSize = 128

// Layer is one source of settings.
type Layer struct {
	// Source names it in messages.
	Source string
	Data   object.Object
}

// Resolved are settings that are ready for use. They are shared, and must not be changed.
type Resolved struct {
	Settings *input.Settings
	// Tree is Settings as plain values, for CEL.
	Tree map[string]any
	// Policies and Overlays are in the order of their names.
	Policies []Policy
	Overlays []Overlay
}

// Loader resolves settings, and remembers the outcome for the layers that it has seen. It is safe for concurrent use.
type Loader struct {
	cache *lru.Cache[string, func() (*Resolved, error)]
}

// NewLoader returns an empty Loader.
func NewLoader() *Loader {
	cache, _ := lru.New[string, func() (*Resolved, error)](cacheSize) // It fails only for a size below one.
	return &Loader{cache: cache}
}

// Load merges the built-in defaults, the settings of the function's input, and then each layer. A fault in a layer is an *Error.
func (l *Loader) Load(fromInput object.Object, layers ...Layer) (*Resolved, error) {
	digest := fromInput.Digest()
	key := append(make([]byte, 0, 4*sha256.Size), digest[:]...)
	for _, layer := range layers {
		digest = layer.Data.Digest()
		key = append(append(key, digest[:]...), layer.Source...)
	}
	outcome, ok := l.cache.Get(string(key))
	if !ok {
		resolved, err := resolve(fromInput, layers)
		outcome = func() (*Resolved, error) { return resolved, err }
		l.cache.Add(string(key), outcome)
	}
	return outcome()
}

func resolve(fromInput object.Object, layers []Layer) (*Resolved, error) {
	tree, err := defaults()
	if err != nil {
		return nil, err
	}
	if tree, err = addLayer(tree, fromInput); err != nil {
		return nil, fmt.Errorf("%w: settings: %w", ErrInput, err)
	}
	sources := make([]string, 0, len(layers))
	for i, layer := range layers {
		if tree, err = addLayer(tree, layer.Data); err != nil {
			return nil, newError(i, layer.Source, err)
		}
		sources = append(sources, layer.Source)
	}
	resolved, err := compile(tree)
	switch {
	case err == nil:
		return resolved, nil
	case len(layers) == 0:
		return nil, fmt.Errorf("%w: settings: %w", ErrInput, err)
	default:
		return nil, newError(len(layers)-1, strings.Join(sources, " with "), err)
	}
}

// addLayer checks a layer by itself, so that a misspelt key is blamed on the layer that has it, and merges it.
func addLayer(tree map[string]any, data object.Object) (map[string]any, error) {
	if !data.Exists() {
		return tree, nil
	}
	if !data.IsMap() {
		return nil, errors.New("it must be a map of settings")
	}
	layer := data.Map()
	if _, err := decode(layer); err != nil {
		return nil, err
	}
	return merge(tree, layer, ""), nil
}

func decode(tree map[string]any) (*input.Settings, error) {
	if err := checkQuantities(tree); err != nil {
		return nil, err
	}
	text, err := json.Marshal(tree)
	if err != nil {
		return nil, err
	}
	s := &input.Settings{}
	unknown, err := strictjson.UnmarshalStrict(text, s, strictjson.DisallowUnknownFields)
	if err != nil {
		return nil, err
	}
	if len(unknown) > 0 {
		return nil, fmt.Errorf("%w: check its spelling", unknown[0])
	}
	return s, nil
}

func compile(tree map[string]any) (*Resolved, error) {
	s, err := decode(tree)
	if err != nil {
		return nil, err
	}
	if s.Gateway != nil && *s.Gateway == (input.Gateway{}) {
		s.Gateway = nil
	}
	if err := validate(s); err != nil {
		return nil, err
	}
	resolved := &Resolved{Settings: s, Tree: tree}
	if resolved.Policies, err = compilePolicies(s); err != nil {
		return nil, err
	}
	if resolved.Overlays, err = compileOverlays(s); err != nil {
		return nil, err
	}
	return resolved, nil
}

//go:embed defaults/*.yaml
var defaultFiles embed.FS

var defaults = sync.OnceValues(func() (map[string]any, error) {
	names, err := fs.Glob(defaultFiles, "defaults/*.yaml")
	if err != nil {
		return nil, err
	}
	tree := map[string]any{}
	for _, name := range names {
		var layer map[string]any
		text, err := defaultFiles.ReadFile(name)
		if err == nil {
			text, err = yaml.ToJSON(text)
		}
		if err == nil {
			err = kjson.Unmarshal(text, &layer)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot read the built-in %s: %w", name, err)
		}
		tree = merge(tree, layer, "")
	}
	return tree, nil
})
