package main

import (
	"errors"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/packages"
)

// An api is the packages of a module that another module can import, by their import paths.
type api map[string]*types.Package

// readAPI takes the types from the compiler's output, so the build cache serves whatever has been built before.
func readAPI(dir string) (api, error) {
	all, err := packages.Load(&packages.Config{Dir: dir, Mode: packages.NeedName | packages.NeedFiles}, "./...")
	if err != nil {
		return nil, err
	}
	var importable []string
	for _, p := range all {
		if p.Name != "main" && len(p.GoFiles) > 0 && !slices.Contains(strings.Split(p.PkgPath, "/"), "internal") {
			importable = append(importable, p.PkgPath)
		}
	}
	if len(importable) == 0 {
		return nil, errors.New("it has no package to import")
	}
	loaded, err := packages.Load(&packages.Config{Dir: dir, Mode: packages.NeedName | packages.NeedTypes}, importable...)
	if err != nil {
		return nil, err
	}
	found := api{}
	for _, p := range loaded {
		if len(p.Errors) > 0 {
			return nil, p.Errors[0]
		}
		found[p.PkgPath] = p.Types
	}
	return found, nil
}

func apiBreaks(released, current api) []string {
	var breaks []string
	for path, was := range released {
		if current[path] == nil {
			breaks = append(breaks, path+": removed")
			continue
		}
		for _, change := range apidiff.Changes(was, current[path]).Changes {
			if !change.Compatible {
				breaks = append(breaks, path+": "+change.Message)
			}
		}
	}
	slices.Sort(breaks)
	return breaks
}
