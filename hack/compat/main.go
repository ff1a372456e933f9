// Command compat reports the changes that would break a user of a release. hack/check-compatible.sh runs it.
package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

func main() {
	if len(os.Args) < 4 {
		fmt.Fprintln(os.Stderr, "usage: compat ACCEPTED-FILE TREE RELEASED-TREE...")
		os.Exit(2)
	}
	if err := run(os.Args[1], os.Args[2], os.Args[3:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// run fails on each break that is not in the file of accepted changes, and on each line of that file that is not needed.
func run(acceptedFile, dir string, releaseDirs []string) error {
	accepted, err := readAccepted(acceptedFile)
	if err != nil {
		return err
	}
	current, err := readTree(dir)
	if err != nil {
		return err
	}
	var found []string
	var errs []error
	for _, releaseDir := range releaseDirs {
		released, err := readTree(releaseDir)
		if err != nil {
			return err
		}
		breaks := slices.Concat(apiBreaks(released.api, current.api), definitionBreaks(released.definitions, current.definitions))
		found = append(found, breaks...)
		if breaks = without(breaks, accepted); len(breaks) > 0 {
			errs = append(errs, fmt.Errorf("these changes break users of the release %s (see docs/testing.md):\n%s",
				filepath.Base(releaseDir), strings.Join(breaks, "\n")))
		}
	}
	if unused := without(accepted, found); len(unused) > 0 {
		errs = append(errs, fmt.Errorf("these lines match no change, so remove them from %s:\n%s", acceptedFile, strings.Join(unused, "\n")))
	}
	return errors.Join(errs...)
}

// A tree is what one version of the repository promises.
type tree struct {
	api         api
	definitions map[string]definition
}

func readTree(dir string) (tree, error) {
	packages, err := readAPI(dir)
	if err != nil {
		return tree{}, fmt.Errorf("cannot read the Go API in %s: %w", dir, err)
	}
	definitions, err := readDefinitions(os.DirFS(dir))
	if err != nil {
		return tree{}, fmt.Errorf("cannot read the definitions in %s: %w", dir, err)
	}
	return tree{api: packages, definitions: definitions}, nil
}

func readAccepted(path string) ([]string, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	lines := strings.Split(string(data), "\n")
	return slices.DeleteFunc(lines, func(line string) bool { return line == "" || strings.HasPrefix(line, "#") }), nil
}

// without returns the items of a list that are not among the others.
func without(list, others []string) []string {
	return slices.DeleteFunc(slices.Clone(list), func(item string) bool { return slices.Contains(others, item) })
}
