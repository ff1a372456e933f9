package database

import (
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/object"
)

// This file has what someone who adopts a Cluster, and moves a program from its Secret to a binding, has to know beforehand.

// maxInstances is the schema's limit on spec.instances.
const maxInstances = 9

// nothingElse is a namespace in which no other object is known. Only Get may be called.
type nothingElse struct{ kind.Cluster }

func (nothingElse) Get(kind.Ref) object.Object { return object.Object{} }

// WhyNotAdoptable says what in a Cluster itself would have its adoption refused, or is "". It starts with "the Cluster".
func WhyNotAdoptable(handWritten object.Object) string {
	c := cluster{handWritten}
	d := &database{req: &kind.Request{Cluster: nothingElse{}}, cluster: c, home: c.home()}
	if problem := d.checkAdoptable(); problem != nil {
		return strings.TrimPrefix(problem.Message, problem.Field+": ")
	}
	if c.instances() > maxInstances {
		return fmt.Sprintf("the Cluster %s has %d instances, and a Database has %d at most. Have it scaled down first.", c.Name(), c.instances(), maxInstances)
	}
	return ""
}

// OwnerSecret returns the Secret that has the owner's password of a Cluster that is to be adopted. With it comes, for each key of the
// Secret that leads to the same login as a key of the binding will, that key of the binding.
func OwnerSecret(handWritten object.Object) (name string, bindingKeys map[string]string) {
	c := cluster{handWritten}
	d := &database{cluster: c, home: c.home()}
	bindingKeys = map[string]string{corev1.BasicAuthUsernameKey: "username", corev1.BasicAuthPasswordKey: bindingPassword}
	if c.role(d.home.owner).At("passwordSecret").Exists() || c.At("spec", "bootstrap", c.bootstrapMethod(), "secret").Exists() {
		// The operator has not made it, so its other keys could hold anything.
		return d.keptSecret(), bindingKeys
	}
	bindingKeys["user"], bindingKeys["dbname"], bindingKeys["port"] = "username", bindingDatabase, "port"
	// A binding has the host's full name, which a certificate that the operator has not made may lack.
	if c.Text("spec", "certificates", "serverTLSSecret") == "" {
		bindingKeys["host"] = "host"
		bindingKeys["uri"], bindingKeys["fqdn-uri"] = "uri", "uri"
		bindingKeys["jdbc-uri"], bindingKeys["fqdn-jdbc-uri"] = "jdbc-uri", "jdbc-uri"
	}
	return d.keptSecret(), bindingKeys
}
