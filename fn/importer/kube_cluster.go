package importer

import (
	"cmp"
	"slices"
	"strings"

	cnpg "github.com/cloudnative-pg/cloudnative-pg/api/v1"
	corev1 "k8s.io/api/core/v1"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	databasekind "allotment.dev/allotment/fn/kinds/database"
	view "allotment.dev/allotment/fn/object"
)

// login is the Secret that has the password of a Cluster's owner.
type login struct {
	cluster typed[cnpg.Cluster]
	// bindingKeys gives the key of a binding that can stand for each key of the Secret.
	bindingKeys map[string]string
	// database adopts the Cluster. It is nil for a Cluster that is not imported.
	database *resource
	// refused says that the Cluster was to be imported, and cannot be adopted.
	refused bool
}

// addCluster notes a Cluster's login, and adds its Database if it is to be imported.
func (ki *kubeImport) addCluster(cluster typed[cnpg.Cluster]) error {
	viewed, err := view.From(cluster.meta.Object)
	if err != nil {
		return ki.errorAt(cluster.at, "%v", err)
	}
	secret, keys := databasekind.OwnerSecret(viewed)
	l := login{cluster: cluster, bindingKeys: keys}
	// An App that read the binding of a Database that is refused would never start.
	switch why := databasekind.WhyNotAdoptable(viewed); {
	case !ki.takes(cluster.kubeObject):
	case why != "":
		l.refused = true
		ki.todof(nil, cluster.at, "%s is not imported, since it cannot be adopted: %s", cluster, why)
	default:
		l.database = ki.addDatabase(cluster)
	}
	// A Secret that two Clusters share does not say which of them is meant.
	if _, shared := ki.logins[secret]; shared {
		l.bindingKeys = nil
	}
	ki.logins[secret] = l
	return nil
}

// addDatabase adds a Database that states only what it must. An adopted Cluster keeps all that the spec leaves out, but instances has a default.
func (ki *kubeImport) addDatabase(cluster typed[cnpg.Cluster]) *resource {
	db := ki.add(kindDatabase, cluster.name, cluster.at)
	consent := cluster.v.Annotations[v1alpha1.AnnotationAdoptBy]
	db.name = ki.freeName(cmp.Or(consent, cluster.name), "", kindDatabase, func(name string) bool {
		return ki.has("", kindSecret, kind.BindingName(kindDatabase, name, ""))
	})
	db.spec.Adopt = &adopt{cluster.name}
	if cluster.v.Spec.Instances > 1 {
		db.spec.Instances = cluster.v.Spec.Instances
	}
	if consent != db.name {
		ki.todof(db, cluster.at, "%s has to consent to its adoption. Have someone who may edit it run: %s annotate --overwrite clusters.%s %s %s=%s",
			cluster, ki.kubectl(), clusterKind.Group, shellWord(cluster.name), v1alpha1.AnnotationAdoptBy, db.name)
	}
	ki.todof(db, cluster.at, "Once the Database %s is Ready, stop applying the manifest of %s, and do not delete the Cluster. If Helm or a GitOps tool "+
		"would, or if it cannot be adopted for another cause, it is left untouched and allotment status %[1]s says what to do.", db.name, cluster.phrase())
	ki.notef(cluster.at, "%s keeps its data, passwords, image, size, parameters and backups. Change the Database only once it is Ready.", cluster)
	return db
}

// bindingKeyFor returns the key of a binding that a variable can read in place of a Secret's, or nil.
func (w *workload) bindingKeyFor(c container, i int) *bindingKey {
	ref := c.Env[i].ValueFrom.SecretKeyRef
	l := w.logins[ref.Name]
	key := l.bindingKeys[ref.Key]
	if l.database == nil || key == "" || strings.HasSuffix(key, keyURI) && !w.takesTLS(c, c.Env[i].Name, l.cluster.v) {
		return nil
	}
	if strings.HasSuffix(key, keyURI) {
		w.notef(c.key("env").item(i).at, "%s now has sslmode=require.", c.Env[i].Name)
	}
	w.notef(w.deployment.at, "%s reads the binding of the Database %s, and starts once that is Ready.", w.app.name, l.database.name)
	return &bindingKey{kindDatabase, l.database.name, key}
}

// takesTLS reports whether a variable can have a binding's URI, which unlike the operator's ends in options and insists on TLS. It cannot
// if other text is joined to it, if the server may admit only plain connections, or if uses cannot make Node.js trust the server.
func (w *workload) takesTLS(c container, name string, cluster *cnpg.Cluster) bool {
	const authorities = "NODE_EXTRA_CA_CERTS"
	reference := "$(" + name + ")"
	joins := func(text string) bool {
		return strings.Contains(text, reference) && !strings.HasSuffix(text, reference)
	}
	return c.Container == w.main.Container &&
		!slices.ContainsFunc(c.Env, func(v corev1.EnvVar) bool { return v.Name == authorities || joins(v.Value) }) &&
		!slices.ContainsFunc(cluster.Spec.PostgresConfiguration.PgHBA, func(rule string) bool {
			return strings.HasPrefix(rule, "hostnossl") || strings.HasPrefix(rule, "hostssl") && strings.Contains(rule, "reject")
		})
}

// reportClusterSecret speaks of a Secret with the password of a Cluster's owner, which the App goes on reading.
func (w *workload) reportClusterSecret(name string, at place) {
	switch l, ok := w.logins[name]; {
	case !ok || l.refused:
	case l.database != nil:
		w.todof(w.app, at, "%s still reads the Secret %s, where the binding could differ. That works until you raise credentialsVersion of the Database %s. "+
			"Before you do, have it read the binding, with uses or env[].from.", w.app.name, name, l.database.name)
	case l.cluster.meta.GetLabels()[v1alpha1.LabelKind] == kindDatabase:
		w.todof(w.app, at, "%s reads the Secret %s, which works until the passwords of the Database %s are replaced. Have it read the binding, with uses or env[].from.",
			w.app.name, name, l.cluster.meta.GetLabels()[v1alpha1.LabelName])
	default:
		w.notef(at, "the Secret %s is that of %s. To adopt that too, add cluster/%s to the command.", name, l.cluster.phrase(), l.cluster.name)
	}
}
