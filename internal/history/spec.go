package history

import (
	"slices"

	"allotment.dev/allotment/fn/api/v1alpha1"
)

// Snapshot returns what is kept of a spec. It leaves out how the App is operated, so that scaling it changes nothing here.
func Snapshot(spec v1alpha1.AppSpec) v1alpha1.AppSpec {
	spec.Replicas, spec.Autoscaling, spec.Suspended, spec.Restart = nil, nil, false, ""
	spec.Domains, spec.Paths, spec.DeletionPolicy, spec.Backup = nil, nil, "", nil
	if spec.Disk != nil {
		disk := *spec.Disk
		disk.Size, disk.Backup, disk.Restore, spec.Disk = "", nil, nil, &disk
	}
	spec.Processes = slices.Clone(spec.Processes)
	for i := range spec.Processes {
		spec.Processes[i].Replicas, spec.Processes[i].Autoscaling = nil, nil
	}
	return spec
}

// RollBack returns the current spec with an earlier release in it, and with what has to suit that release's image. The App's type,
// size, counts, hosts, schedules and disk stay as they are, unless only one of the two is Static.
func RollBack(current, to v1alpha1.AppSpec) v1alpha1.AppSpec {
	s := current
	s.Image, s.Command, s.Args, s.PreDeploy = to.Image, to.Command, to.Args, to.PreDeploy
	s.Env, s.EnvFrom, s.Uses, s.Files, s.Scratch, s.Sidecars = to.Env, to.EnvFrom, to.Uses, to.Files, to.Scratch, to.Sidecars
	s.ImagePullSecrets, s.RunAsUser, s.RunAsGroup = to.ImagePullSecrets, to.RunAsUser, to.RunAsGroup
	if current.Type == v1alpha1.AppStatic || to.Type == v1alpha1.AppStatic {
		s.Type, s.Static = to.Type, to.Static
	}
	if s.Type == to.Type {
		s.Port, s.Protocol, s.Ports, s.HealthCheck = to.Port, to.Protocol, to.Ports, to.HealthCheck
	}
	// A kept source has its commit, which holds the branch off. The App finds that commit's image in its history.
	if s.Source = nil; to.Source != nil {
		s.Image, s.Source = "", new(*to.Source)
		if now := current.Source; now != nil && now.Git == to.Source.Git {
			s.Source.Branch, s.Source.Secret = now.Branch, now.Secret
		}
	}

	s.Processes = slices.Clone(to.Processes)
	for i, was := range s.Processes {
		j := slices.IndexFunc(current.Processes, func(p v1alpha1.Process) bool { return p.Name == was.Name })
		if j < 0 || (current.Processes[j].Schedule == "") != (was.Schedule == "") {
			continue
		}
		now := current.Processes[j]
		now.Command, now.Args, now.Port, now.HealthCheck = was.Command, was.Args, was.Port, was.HealthCheck
		if was.Port == 0 {
			now.Paths = nil
		}
		s.Processes[i] = now
	}
	return s
}
