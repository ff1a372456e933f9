// Command capture runs the examples in the preview, and stores what they leave. hack/capture-release.sh copies it into a release
// and runs it there, so it may use only what the oldest release exports.
package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"allotment.dev/allotment/fn/manifest"
	"allotment.dev/allotment/fn/preview"
	"allotment.dev/allotment/test/compat/internal/state"
)

// everything is one more example, for the children and states that the others lack.
var everything = []string{
	"examples/webstack/definition.yaml", "examples/webstack/composition.yaml",
	"test/promises/testdata/everything.yaml", "test/compat/testdata/more.yaml",
}

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: capture FILE")
		os.Exit(2)
	}
	if err := captureAll(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func captureAll(file string) error {
	folders, err := os.ReadDir("examples")
	if err != nil {
		return err
	}
	examples := map[string][]string{"everything": everything}
	for _, folder := range folders {
		if folder.IsDir() {
			examples[folder.Name()] = []string{filepath.Join("examples", folder.Name())}
		}
	}
	compositions, err := filepath.Glob("package/configuration/*/composition.yaml")
	if err != nil {
		return err
	}

	release := state.Release{Time: end, Examples: map[string]state.Example{}}
	if release.Compositions, err = read(compositions); err != nil {
		return err
	}
	for name, paths := range examples {
		objects, err := read(paths)
		if err != nil {
			return err
		}
		if release.Examples[name], err = capture(objects); err != nil {
			return fmt.Errorf("cannot run the example %s: %w", name, err)
		}
	}
	return state.Write(file, release)
}

func read(paths []string) (state.Objects, error) {
	docs, problems := manifest.Read(paths, nil)
	if len(problems) > 0 {
		return nil, fmt.Errorf("cannot read the manifests: %v", problems)
	}
	var objects state.Objects
	for _, doc := range docs {
		objects = append(objects, doc.Object)
	}
	return definitionsFirst(objects), nil
}

func definitionsFirst(objects state.Objects) state.Objects {
	var definitions, others state.Objects
	for _, o := range objects {
		if preview.IsDefinition(o) {
			definitions = append(definitions, o)
		} else {
			others = append(others, o)
		}
	}
	return slices.Concat(definitions, others)
}
