package importer

import (
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

func (w *workload) addSidecars() {
	for _, c := range w.sidecars[min(len(w.sidecars), maxSidecars):] {
		w.todof(w.app, c.at, "%s does not get %s: an App has %d sidecars at most.", w.app.name, c.phrase, maxSidecars)
	}
	w.sidecars = w.sidecars[:min(len(w.sidecars), maxSidecars)]
	// The App's own container is called app.
	taken := map[string]bool{"app": true}
	for _, c := range w.sidecars {
		sidecar, tried := part{Spec: spec{Image: c.Image, Plan: w.planFor(c)}}, candidates{}
		for sidecar.Name == "" || taken[sidecar.Name] {
			sidecar.Name = tried.next(c.Name, "sidecar")
		}
		taken[sidecar.Name] = true
		w.setProgram(&sidecar.Spec, c)
		if commandHasSecret(slices.Concat(c.Command, c.Args)) {
			w.todof(w.app, c.at, "The command of %s seems to hold a secret. Have the program read it from a variable, before you commit this.", c.phrase)
		}
		w.app.spec.Sidecars = append(w.app.spec.Sidecars, sidecar)
	}
}

// addInitContainer makes preDeploy of an init container that migrates a database with what the program has. Any other prepares its
// own pod, which preDeploy cannot do.
func (w *workload) addInitContainer(c container) {
	migrates := strings.Contains(c.Name, "migrat") || oneOffCommand.MatchString(" "+strings.Join(slices.Concat(c.Command, c.Args), " "))
	sharesFiles := slices.ContainsFunc(c.VolumeMounts, func(m corev1.VolumeMount) bool {
		v, _ := w.volume(m.Name)
		return v.Secret == nil && v.ConfigMap == nil
	})
	if !migrates || sharesFiles || len(c.Command) == 0 || c.Image != w.main.Image || w.app.spec.PreDeploy != nil ||
		!isSubset(c.Env, w.main.Env) || !isSubset(c.EnvFrom, w.main.EnvFrom) || !isSubset(c.VolumeMounts, w.main.VolumeMounts) {
		w.todof(w.app, c.at, "The init container %s of %s is not imported. Do its work at the start of the command, or in preDeploy if once for each release is enough.",
			c.Name, w.deployment.name)
		return
	}
	w.reportContainer(c)
	w.app.spec.PreDeploy = &preDeploy{w.words(c, slices.Concat(c.Command, c.Args), w.app.spec.Env)}
	w.todof(w.app, c.at, "The init container %s of %s becomes preDeploy, which runs once for each release, with the App's plan, user and variables. "+
		"Check that no pod needs it for itself.", c.Name, w.deployment.name)
}

func isSubset[T any](some, all []T) bool {
	return !slices.ContainsFunc(some, func(a T) bool { return !slices.ContainsFunc(all, func(b T) bool { return reflect.DeepEqual(a, b) }) })
}
