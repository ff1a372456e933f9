package importer

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

// identity returns the user and the group that a container is told to run as, or nil.
func (w *workload) identity(c container) (user, group *int64) {
	pod, own := ptr.Deref(w.pod.SecurityContext, corev1.PodSecurityContext{}), ptr.Deref(c.SecurityContext, corev1.SecurityContext{})
	return cmp.Or(own.RunAsUser, pod.RunAsUser), cmp.Or(own.RunAsGroup, pod.RunAsGroup, pod.FSGroup)
}

// setUser carries over the main container's user and group, and reports the rest of the security contexts.
func (w *workload) setUser() {
	s, at := &w.app.spec, w.main.at.key("securityContext")
	user, group := w.identity(w.main)
	switch {
	case user == nil:
		w.guessUser(w.app)
	case *user == 0:
		w.todof(w.app, at, "%s ran as root, which an App cannot. It runs as the user 1000: set spec.runAsUser, or use a rootless image.", w.deployment.name)
	default:
		s.RunAsUser = int(*user)
	}
	if group != nil && (s.RunAsUser == 0 || int(*group) != s.RunAsUser) {
		s.RunAsGroup = new(int(*group))
	} else if group == nil && s.RunAsUser != 0 {
		w.notef(at, "its group is now %d, like its user. If the image's files belong to the group 0, set spec.runAsGroup.", s.RunAsUser)
	}

	pod, context := ptr.Deref(w.pod.SecurityContext, corev1.PodSecurityContext{}), w.podField.key("securityContext")
	w.rest(w.app, "the pods of "+w.deployment.name, context, securityFields)
	w.reportSeccomp(pod.SeccompProfile, context)
	if pod.FSGroup != nil && *pod.FSGroup != *group {
		w.todof(w.app, context.at.key("fsGroup"), "The volumes of %s belonged to the group %d. An App has one group, which is %d.", w.deployment.name, *pod.FSGroup, *group)
	}
	for _, c := range w.containers() {
		own, context := ptr.Deref(c.SecurityContext, corev1.SecurityContext{}), c.key("securityContext")
		w.rest(w.app, c.phrase, context, securityFields)
		w.reportSeccomp(own.SeccompProfile, context)
		if own.Capabilities != nil && len(own.Capabilities.Add) > 0 {
			w.todof(w.app, context.at.key("capabilities"), "The capabilities %v of %s are not imported: an App has none, and needs none for a port below 1024.",
				own.Capabilities.Add, c.phrase)
		}
		if theirs, theirGroup := w.identity(c); c.Container != w.main.Container && (theirs == nil || !ptr.Equal(theirs, user) || !ptr.Equal(theirGroup, group)) {
			w.todof(w.app, context.at, "A sidecar runs as the App's user and group. Check that %s can.", c.phrase)
		}
	}
}

func (w *workload) reportSeccomp(profile *corev1.SeccompProfile, context field) {
	if profile != nil && profile.Type != corev1.SeccompProfileTypeRuntimeDefault {
		w.todof(w.app, context.at.key("seccompProfile"), "The seccomp profile of %s is not imported: an App has the runtime's default.", w.deployment.name)
	}
}
