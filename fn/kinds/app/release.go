package app

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/internal/history"
)

// release is how far the spec's release has come.
type release struct {
	hash string
	past past

	// env and sidecars are what its pods are given, and next has the values that they would read.
	env      environment
	sidecars []corev1.Container
	next     values

	// invalid is a fault in those that the schema cannot find.
	invalid *kind.Problem

	// preDeployed says that its pre-deploy command has succeeded.
	preDeployed bool

	// wait is why no process may take it yet. unbuilt is the first of those causes: that it has no image, and so is no release yet.
	wait, unbuilt *kind.Problem

	// processes are the spec's, the main one first. out says that the main one runs this release and no other.
	processes []rollout
	out       bool

	// dropsService says that a process which the spec has dropped still has its Service.
	dropsService bool

	// running says that a Job is under way, whose failure to start shows only as time passes.
	running bool

	jobs, workloads []kind.Child
}

func (a *app) release(processes []*process, p past, unbuilt *kind.Problem) (*release, error) {
	hash, err := releaseHash(a.spec)
	if err != nil {
		return nil, fmt.Errorf("cannot hash the release: %w", err)
	}
	main := processes[0]
	current := main.current()
	r := &release{hash: hash, past: p, unbuilt: unbuilt, wait: unbuilt, env: a.environment(a.isPlain(hash, current, p))}
	r.sidecars, r.invalid = a.sidecars(r.env.files.shared)
	r.invalid = cmp.Or(r.env.invalid, r.invalid)
	r.next = a.read(readsOf(&a.spec, r.env.plain))
	r.next.missing = cmp.Or(r.next.missing, r.env.missing)

	if err := a.preDeploy(r, main); err != nil {
		return nil, err
	}
	r.wait = cmp.Or(a.backups.Wait(), r.wait)
	// Pods that have never started have nothing to lose, and the kubelet waits for their Secrets. It would not wait for a template.
	if current.Exists() && current.Annotation(annotationValues) != valuesAwaited || r.env.missing != nil {
		r.wait = cmp.Or(r.wait, r.next.missing)
	}

	r.processes = a.rollouts(r, processes)
	r.out = r.processes[0].out
	for _, p := range r.processes {
		children, running, err := p.workloadChildren(r)
		if err != nil {
			return nil, err
		}
		r.workloads, r.running = append(r.workloads, children...), r.running || running
	}
	for _, p := range a.droppedProcesses() {
		r.workloads, r.dropsService = append(r.workloads, p.droppedChildren(r)...), r.dropsService || p.child(keyService).Exists()
	}
	return r, nil
}

// isPlain reports whether a release has already gone out, or its pre-deploy command has, without the variables for stock clients.
// Going back to such a release brings it back as it was.
func (a *app) isPlain(hash string, current kind.Existing, p past) bool {
	if current.Annotation(annotationRelease) != hash && slices.ContainsFunc(p.index, func(e history.Entry) bool {
		return e.Hash == hash && e.Plain && e.Outcome == v1alpha1.ReleaseSucceeded
	}) {
		return true
	}
	if current.Annotation(annotationRelease) != hash || current.Annotation(annotationValues) == valuesAwaited {
		current = a.Child(keyPreDeploy + hash)
	}
	return current.Exists() && current.Annotation(annotationClients) == ""
}

// annotations returns those that say which release a Deployment or CronJob runs.
func (r *release) annotations() map[string]string {
	return r.env.marked(map[string]string{annotationRelease: r.hash})
}

// lastValues returns the values of the release that a process is running. Whether the engine holds the App is not known yet, so
// they are always asked for.
func (r *release) lastValues(p *process) values {
	if current := p.current(); current.Exists() && (current.Annotation(annotationReads) != r.next.reads || r.env.missing != nil) {
		return p.app.read(current.Annotation(annotationReads))
	}
	return r.next
}

// serversOut reports whether every process that has a Deployment runs the release.
func (r *release) serversOut() bool {
	return r.wait == nil && !slices.ContainsFunc(r.processes, func(p rollout) bool { return !p.isCron() && !p.out })
}

// isStopped reports whether a process was scaled to zero before it had tried the release.
func (r *release) isStopped() bool {
	return slices.ContainsFunc(r.processes, func(p rollout) bool { return p.deployment.Annotation(annotationUntried) != "" })
}

func (r *release) allOut() bool {
	return !slices.ContainsFunc(r.processes, func(p rollout) bool { return !p.out })
}

// releaseHash covers what runs: images, commands, the declarations of variables and the text of inline files, but no value that a
// Secret holds. A change to what it hashes for a spec would run that App's pre-deploy command again.
func releaseHash(s v1alpha1.AppSpec) (string, error) {
	var processes []v1alpha1.Process
	for _, p := range s.Processes {
		processes = append(processes, v1alpha1.Process{Name: p.Name, Command: p.Command, Args: p.Args})
	}
	slices.SortFunc(processes, func(a, b v1alpha1.Process) int { return cmp.Compare(a.Name, b.Name) })
	sidecars := slices.Clone(s.Sidecars)
	for i := range sidecars {
		sidecars[i].Plan = ""
	}
	inline := slices.DeleteFunc(slices.Clone(s.Files), func(f v1alpha1.Files) bool { return f.Content == nil })

	return hashJSON(struct {
		Image     string               `json:"image"`
		Command   []string             `json:"command,omitempty"`
		Args      []string             `json:"args,omitempty"`
		PreDeploy *v1alpha1.PreDeploy  `json:"preDeploy,omitempty"`
		Env       []v1alpha1.EnvVar    `json:"env,omitempty"`
		EnvFrom   []v1alpha1.EnvSource `json:"envFrom,omitempty"`
		Uses      []v1alpha1.Use       `json:"uses,omitempty"`
		Processes []v1alpha1.Process   `json:"processes,omitempty"`
		Sidecars  []v1alpha1.Sidecar   `json:"sidecars,omitempty"`
		Files     []v1alpha1.Files     `json:"files,omitempty"`
		Static    *v1alpha1.Static     `json:"static,omitempty"`
	}{s.Image, s.Command, s.Args, s.PreDeploy, s.Env, s.EnvFrom, s.Uses, processes, sidecars, inline, s.Static})
}
