// Package standalone builds the children of a kind that is one server in one pod: a Bucket's gateway, or a Cache.
package standalone

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/kinds/netpol"
	"allotment.dev/allotment/fn/kinds/volume"
	"allotment.dev/allotment/fn/kinds/workload"
	input "allotment.dev/allotment/input/v1alpha1"
)

// Keys of the children. They are stored, so they never change.
const (
	KeyDeployment = "deployment"
	KeyVolume     = "volume"
	keyService    = "service"
)

// DataPath is where the volume is mounted.
const DataPath = "/data"

// DefaultPlan is the plan of a spec that names none.
const DefaultPlan = "small"

// Server describes the server.
type Server struct {
	// Name is the name of every child.
	Name string

	// Container has the name, image, command, variables and, if an open port does not show that it has started, a start-up check.
	Container corev1.Container
	Started   *corev1.ProbeHandler

	// Helpers run beside it as they are, with resources of their own.
	Helpers []corev1.Container

	// Peers may reach the server from outside its namespace.
	Peers []netpol.Peer

	Port int32
	User int64
	Plan input.Plan

	// Annotations go on the Deployment, not on its pods.
	Annotations map[string]string

	// Hostname, if set, also makes the server answer at <Hostname>.<the Service's host>.
	Hostname string

	// Volume is nil for a server that keeps nothing.
	Volume *volume.Claim

	// Wait says why the server may not start yet.
	Wait *kind.Problem
}

// Result returns the server's children, and a binding of the data that is published once the server has first answered.
func (s Server) Result(req *kind.Request, binding map[string]string) *kind.Result {
	deployment := s.deployment(req)
	result := &kind.Result{Bindings: []kind.Binding{{Data: binding, Works: deployment.Pending == nil}}}
	if deployment.Pending != nil {
		result.Recheck = workload.Recheck
	}
	if s.Volume != nil {
		result.Children = append(result.Children, s.Volume.Child(req))
	}
	result.Children = append(result.Children, deployment, s.service(req))
	if req.Settings.NetworkPolicy {
		result.Children = append(result.Children, netpol.Child(s.Name, req.Selector(), s.Peers...))
	}
	return result
}

// Claim returns the volume of a server, which has the server's name.
func Claim(req *kind.Request, name string, size v1alpha1.Size) *volume.Claim {
	return &volume.Claim{
		Key: KeyVolume, Name: name, Field: "spec.storage", Size: size,
		IfLost: fmt.Sprintf("To bring the data back, first make a claim of that name from a snapshot, with the labels %s=%s, %s=%s and %s=true.",
			v1alpha1.LabelKind, req.Kind, v1alpha1.LabelName, req.Name, v1alpha1.LabelRetain),
	}
}

// Capacity returns the size that the server's volume has now, or "" while it has none.
func (s Server) Capacity(req *kind.Request) string {
	if s.Volume == nil {
		return ""
	}
	return req.Child(s.Volume.Key).Text("status", "capacity", "storage")
}

// CredentialVar returns a variable that holds a generated value, which so stays out of the pod's spec.
func CredentialVar(req *kind.Request, name, key string) corev1.EnvVar {
	return corev1.EnvVar{Name: name, ValueFrom: &corev1.EnvVarSource{SecretKeyRef: &corev1.SecretKeySelector{
		LocalObjectReference: corev1.LocalObjectReference{Name: req.CredentialsName()},
		Key:                  key,
	}}}
}
