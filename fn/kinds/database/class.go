package database

import (
	"slices"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/object"
	input "allotment.dev/allotment/input/v1alpha1"
	"allotment.dev/allotment/internal/class"
)

// Build returns what a Database should consist of.
func Build(req *kind.Request) (*kind.Result, error) {
	choice, err := class.Choose(req, class.Own{Kept: keptIn})
	switch {
	case err != nil:
		return nil, err
	case !choice.IsOwn():
		return choice.Build(req, contract(req))
	case choice.IsDefault && req.Tentative != nil && req.Tentative():
		// A cluster whose Databases all have a class need not have CloudNativePG, and asking for a Cluster would then fail.
		return nil, kind.Problemf(v1alpha1.ReasonProvisioning, "Waiting for the settings, which choose the class.")
	default:
		return buildCluster(req)
	}
}

// keptIn knows a retained Cluster by its volumes, since its own kind may not be there to ask for.
func keptIn(req *kind.Request) string {
	isOurs := func(claim object.Object) bool {
		return claim.Label(labelCluster) != "" && !claim.Deleting()
	}
	if req.Child(keyCluster).Exists() || slices.ContainsFunc(req.List("v1", "PersistentVolumeClaim", req.Selector()), isOurs) {
		return input.BuiltinClass
	}
	return ""
}

func contract(req *kind.Request) class.Contract {
	c := class.Contract{
		BindingType: "postgresql", BindingKeys: []string{"uri", "host", "port", bindingDatabase, "username", bindingPassword},
		ParametersAs: "postgresParameters",
	}
	for user := range req.XR.Items("spec", "users") {
		c.Users = append(c.Users, user.Text("name"))
	}
	return c
}
