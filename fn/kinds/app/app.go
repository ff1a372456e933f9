// Package app builds an App: a Deployment or CronJob for each of its processes, and whatever reaches, scales and precedes them.
//
// release.go decides whether the spec's release may go out, and rollout.go which process takes it when. Each child has a file of
// its own, and names.go has their names.
package app

import (
	"cmp"
	"fmt"
	"slices"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/kinds/workload"
	"allotment.dev/allotment/internal/backup"
	"allotment.dev/allotment/internal/route"
)

const (
	defaultPort = 8080
	defaultPlan = "small"
)

// app is one App during one call.
type app struct {
	*kind.Request

	spec v1alpha1.AppSpec

	// deployment is the main process's, as observed.
	deployment kind.Existing

	// claimed is what claims has worked out.
	claimed *route.Claims

	backups *backup.Work
}

// Build returns what an App should consist of.
func Build(req *kind.Request) (*kind.Result, error) {
	a := &app{Request: req, deployment: req.Child(keyDeployment)}
	if err := req.XR.At("spec").Into(&a.spec); err != nil {
		return nil, fmt.Errorf("cannot read the App's spec: %w", err)
	}
	if err := a.setDefaults(); err != nil {
		return nil, err
	}
	misspelt := checkExcept(a.spec.Uses)
	a.sortLists()
	processes, invalid := a.processes()

	a.backups = a.prepareBackups(processes[0])
	past := a.past()
	built, unbuilt := a.build(past)
	r, err := a.release(processes, past, unbuilt)
	if err != nil {
		return nil, err
	}
	history, err := a.history(r)
	if err != nil {
		return nil, err
	}
	routing := a.routes(r)
	status := a.status(r, routing.url)
	result := &kind.Result{
		// A refusal goes in the result, since an error would stop scaling and suspension too.
		Held:      kind.ResourceHold{For: cmp.Or(invalid, misspelt, checkScratch(&a.spec), r.invalid)},
		Children:  slices.Concat(built.Children, r.jobs, r.workloads, a.disk(r), routing.children, a.networkPolicy(r), a.authorities(r), a.account(), history),
		Problem:   routing.problem,
		Features:  a.features(),
		Removals:  routing.removals,
		Suspended: a.spec.Suspended,
		Bindings:  a.bindings(r),
		Status:    status,
	}
	if unbuilt == nil {
		result.Problem = cmp.Or(result.Problem, built.Wait)
	}
	for _, p := range r.processes {
		result.Children = slices.Concat(result.Children, p.service(r), p.autoscaler(), p.budget(), p.routedPolicy(r))
		result.Removals = append(result.Removals, p.scalingRemovals()...)
	}
	if rolling := r.wait == nil && !r.allOut() && !r.isStopped(); rolling || r.running || built.Running || routing.problem != nil {
		result.Recheck = workload.Recheck
	}
	status.Backup, status.RestoredFrom = a.backups.Finish(result)
	return result, nil
}

// setDefaults fills in what the schema cannot, and what it has not where a resource is rendered without it.
func (a *app) setDefaults() error {
	s := &a.spec
	if s.Image == "" && s.Source == nil {
		return kind.FieldProblemf(v1alpha1.ReasonInvalidSpec, "spec.image", "an App needs an image, such as registry.example.com/shop:1.4, or a source.")
	}
	s.Type = cmp.Or(s.Type, v1alpha1.AppWeb)
	s.Plan = cmp.Or(s.Plan, defaultPlan)
	s.Port = cmp.Or(s.Port, defaultPort)
	s.RunAsUser = cmp.Or(s.RunAsUser, 1000)
	if s.Type == v1alpha1.AppStatic {
		s.Static = cmp.Or(s.Static, &v1alpha1.Static{})
	}
	if s.PreDeploy != nil {
		s.PreDeploy.Timeout = cmp.Or(s.PreDeploy.Timeout, "30m")
	}
	for e := range declared(s) {
		if e.From != nil {
			e.From.Key = cmp.Or(e.From.Key, keyURI)
		}
	}
	return nil
}

// sortLists orders the lists whose order means nothing, so that reordering one neither makes a release nor restarts a pod.
func (a *app) sortLists() {
	s := &a.spec
	byName := func(a, b v1alpha1.EnvVar) int { return cmp.Compare(a.Name, b.Name) }
	slices.SortFunc(s.Env, byName)
	for _, sidecar := range s.Sidecars {
		slices.SortFunc(sidecar.Env, byName)
	}
	slices.SortFunc(s.Files, func(a, b v1alpha1.Files) int { return cmp.Compare(a.MountPath, b.MountPath) })
	slices.Sort(s.Scratch)
	slices.SortFunc(s.Ports, func(a, b v1alpha1.Port) int { return cmp.Compare(a.Name, b.Name) })
	if s.Disk != nil && s.Disk.Mounts != nil {
		slices.SortFunc(*s.Disk.Mounts, func(a, b v1alpha1.DiskMount) int { return cmp.Compare(a.MountPath, b.MountPath) })
	}
	slices.SortFunc(s.ImagePullSecrets, func(a, b v1alpha1.ImagePullSecret) int { return cmp.Compare(a.Name, b.Name) })
	slices.SortFunc(s.Uses, func(a, b v1alpha1.Use) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name), cmp.Compare(a.User, b.User), cmp.Compare(a.Prefix, b.Prefix))
	})
	for i, use := range s.Uses {
		if use.Except == nil || len(*use.Except) == 0 {
			s.Uses[i].Except = nil
		} else {
			slices.Sort(*use.Except)
		}
	}
}

// isWeb reports whether the App has hosts. Whatever this package says of a Web App goes for a Static one.
func (a *app) isWeb() bool {
	return a.spec.Type == v1alpha1.AppWeb || a.spec.Type == v1alpha1.AppStatic
}

func (a *app) listens() bool { return a.isWeb() || a.spec.Type == v1alpha1.AppPrivate }
