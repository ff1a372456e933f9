package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/google/uuid"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/catalog"
	"allotment.dev/allotment/fn/engine"
	"allotment.dev/allotment/fn/preview"
	"allotment.dev/allotment/fn/preview/previewtest"
	"allotment.dev/allotment/test/compat/internal/state"
)

var (
	start = previewtest.Epoch
	end   = start.Add(10 * time.Minute)

	// seed is not the tests' own. If it were, a password that was made again would look as if it had been kept.
	seed = [32]byte{1}
)

// run applies manifests in a new cluster, and lets it come to rest. The same manifests always give the same cluster.
func run(manifests state.Objects) (*preview.World, error) {
	now := start
	clock := func() time.Time { return now }
	w, err := preview.New(catalog.NewEngine(engine.Options{Now: clock, Random: rand.NewChaCha8(seed)}), preview.Options{Now: clock})
	if err != nil {
		return nil, err
	}
	for _, o := range manifests {
		// The preview derives a UID from the name. A resource that a test applies again must not get the one that it had here.
		o = o.DeepCopy()
		o.SetUID(types.UID(uuid.NewSHA1(uuid.Nil, []byte(preview.RefOf(o).String())).String()))
		if err := w.Apply(o); err != nil {
			return nil, err
		}
	}
	for _, now = range []time.Time{start, end} {
		if err := w.Settle(context.Background()); err != nil {
			return nil, err
		}
	}
	return w, nil
}

// capture notes an example when it is healthy, when it is held, and when its resources have been deleted.
func capture(objects state.Objects) (state.Example, error) {
	empty, err := run(nil)
	if err != nil {
		return state.Example{}, err
	}
	example := state.Example{Manifests: placed(empty, objects)}
	w, err := run(example.Manifests)
	if err != nil {
		return state.Example{}, err
	}
	example.Running = dump(w)
	for _, o := range example.Running {
		if serving := preview.Condition(o, v1alpha1.ConditionServing); w.IsComposite(o) && serving.Status != metav1.ConditionTrue {
			return state.Example{}, fmt.Errorf("%s is not serving: %s", preview.RefOf(o), serving.Message)
		}
	}
	if example.Holds, err = captureHolds(example); err != nil {
		return state.Example{}, err
	}

	for _, o := range example.Manifests {
		if w.IsComposite(o) {
			w.Delete(preview.RefOf(o))
		}
	}
	if err := w.Settle(context.Background()); err != nil {
		return state.Example{}, err
	}
	example.Retained = dump(w)
	return example, nil
}

// placed puts a copy of each object that lacks a namespace into the default one, and into each that the example declares and
// leaves empty.
func placed(w *preview.World, objects state.Objects) state.Objects {
	namespaces := []string{previewtest.Namespace}
	for _, o := range objects {
		if o.GetKind() == "Namespace" && !inhabited(o.GetName(), objects) {
			namespaces = append(namespaces, o.GetName())
		}
	}
	var all state.Objects
	for _, o := range objects {
		if o.GetNamespace() != "" || !w.IsNamespaced(o) {
			all = append(all, o)
			continue
		}
		for _, namespace := range namespaces {
			o = o.DeepCopy()
			o.SetNamespace(namespace)
			all = append(all, o)
		}
	}
	return all
}

func inhabited(namespace string, objects state.Objects) bool {
	return slices.ContainsFunc(objects, func(o *unstructured.Unstructured) bool { return o.GetNamespace() == namespace })
}

func dump(w *preview.World) state.Objects {
	var objects state.Objects
	for _, ref := range w.Refs() {
		objects = append(objects, w.Get(ref))
	}
	return definitionsFirst(objects)
}
