package importer

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/compose-spec/compose-go/v2/loader"
	"github.com/compose-spec/compose-go/v2/types"
)

// toProject is loader.ModelToProject, whose search for a cycle follows every path through depends_on: twice as many for each
// further layer of services. So the loader is shown only the dependencies that it may have to refuse for another reason.
func toProject(model map[string]any, options *loader.Options, details types.ConfigDetails) (*types.Project, error) {
	services, _ := model["services"].(map[string]any)
	enabled := map[string]map[string]any{}
	for name, service := range services {
		fields, _ := service.(map[string]any)
		var config types.ServiceConfig
		if err := loader.Transform(fields["profiles"], &config.Profiles); err == nil && config.HasProfile(options.Profiles) {
			enabled[name] = fields
		}
	}
	hidden := map[string]types.DependsOnConfig{}
	for name, fields := range enabled {
		dependencies, _ := fields["depends_on"].(map[string]any)
		hidden[name] = types.DependsOnConfig{}
		for target, value := range dependencies {
			var dependency types.ServiceDependency
			if err := loader.Transform(value, &dependency); err == nil && enabled[target] != nil {
				hidden[name][target] = dependency
				delete(dependencies, target)
			}
		}
	}
	project, err := loader.ModelToProject(model, options, details)
	if err != nil {
		return nil, err
	}
	for name, service := range project.Services {
		if len(hidden[name]) > 0 {
			all := maps.Clone(hidden[name])
			maps.Copy(all, service.DependsOn)
			service.DependsOn = all
			project.Services[name] = service
		}
	}
	return project, checkCycles(hidden)
}

func checkCycles(dependencies map[string]types.DependsOnConfig) error {
	var trail []string
	entered, left := map[string]bool{}, map[string]bool{}
	var visit func(names []string) error
	visit = func(names []string) error {
		for _, name := range names {
			if left[name] {
				continue
			}
			if trail = append(trail, name); entered[name] {
				return fmt.Errorf("dependency cycle detected: %s", strings.Join(trail[slices.Index(trail, name):], " -> "))
			}
			entered[name] = true
			if err := visit(slices.Sorted(maps.Keys(dependencies[name]))); err != nil {
				return err
			}
			trail, left[name] = trail[:len(trail)-1], true
		}
		return nil
	}
	return visit(slices.Sorted(maps.Keys(dependencies)))
}
