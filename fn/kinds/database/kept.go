package database

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	cnpg "github.com/cloudnative-pg/cloudnative-pg/api/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	kjson "k8s.io/apimachinery/pkg/util/json"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/object"
	"allotment.dev/allotment/fn/untyped"
)

// An adopted Cluster is kept as its author wrote it. Server-side apply leaves a field that is not sent with whoever set it, so only
// what the Database's spec speaks of is sent. A list is replaced whole, and so is sent with the items that it has.

// The annotations of an adopted Cluster.
const (
	// annotationKept stays for good.
	annotationKept = "allotment.dev/kept"
	// annotationKeptPlan is spec.plan as it was at the adoption. The API server fills that field in, so it cannot be left out to say
	// "as it is". The servers keep their size until it changes, and the annotation then goes.
	annotationKeptPlan = "allotment.dev/kept-plan"
	// annotationKeptPassword is the same for spec.credentialsVersion and the owner's password.
	annotationKeptPassword = "allotment.dev/kept-credentials-version"
)

// addedUser is the comment that tells the roles of spec.users from the Cluster's own.
const addedUser = "A user of an Allotment Database."

func isAddedUser(role object.Object) bool { return role.Text("comment") == addedUser }

// offered reports whether the Cluster is about to be adopted.
func (c cluster) offered() bool {
	return c.Exists() && c.Label(v1alpha1.LabelKind) == "" && c.Annotation(v1alpha1.AnnotationLastDesired) == ""
}

// kept reports whether the Cluster is being adopted or has been.
func (c cluster) kept() bool { return c.offered() || c.keptMark(annotationKept) != "" }

// keptMark returns an annotation of an adopted Cluster. One that was removed by hand is read from the record, and so put back.
// Otherwise its loss would replace the pods or the password.
func (c cluster) keptMark(key string) string {
	if value := c.Annotation(key); value != "" || !strings.Contains(c.Annotation(v1alpha1.AnnotationLastDesired), strconv.Quote(key)) {
		return value
	}
	var last metav1.PartialObjectMetadata
	_ = kind.Existing{Object: c.Object}.Last(&last) // The engine reports a damaged record.
	return last.Annotations[key]
}

// keptPlan returns annotationKeptPlan, which is "" once the plan sizes the servers.
func (d *database) keptPlan() string {
	if plan := cmp.Or(d.spec.Plan, defaultPlan); d.cluster.offered() || d.cluster.keptMark(annotationKeptPlan) == plan {
		return plan
	}
	return ""
}

// keptPassword returns annotationKeptPassword, which is "" once the owner has a generated password.
func (d *database) keptPassword() string {
	if d.cluster.offered() {
		return strconv.FormatInt(max(d.spec.CredentialsVersion, d.req.CredentialsVersion()), 10)
	}
	mark := d.cluster.keptMark(annotationKeptPassword)
	if version, err := strconv.ParseInt(mark, 10, 64); err != nil || d.req.CredentialsVersion() > version {
		return ""
	}
	return mark
}

// keptSecret names the Secret from which the operator has been taking the owner's password.
func (d *database) keptSecret() string {
	c := d.cluster
	return cmp.Or(c.role(d.home.owner).Text("passwordSecret", "name"),
		c.Text("spec", "bootstrap", c.bootstrapMethod(), "secret", "name"), c.Name()+cnpg.ApplicationUserSecretSuffix)
}

// keptCluster returns the part of an adopted Cluster that is the Database's, and its revision.
func (d *database) keptCluster(s servers) (map[string]any, string) {
	c, spec := d.cluster, map[string]any{"instances": s.count.instances}
	set := func(value any, path ...string) {
		untyped.Ensure(spec, path[:len(path)-1]...)[path[len(path)-1]] = value
	}

	set(d.req.Selector(), "inheritedMetadata", "labels") // The operator relabels pods and volumes in place.
	if c.At("spec", "imageName").Exists() {
		set(s.version.image, "imageName")
	}
	if s.storage.size.Cmp(quantity(c.size())) != 0 {
		set(s.storage.size.String(), "storage", "size")
	} else if c.At("spec", "storage", "size").Exists() {
		set(c.size(), "storage", "size")
	}
	for name, value := range s.parameters.values {
		set(value, "postgresql", "parameters", name)
	}
	planned := d.keptPlan() == ""
	if planned {
		set(d.plan.Resources(), "resources")
		if place := d.plan.Placement; len(place.NodeSelector)+len(place.Tolerations) > 0 {
			set(cnpg.AffinityConfiguration{NodeSelector: place.NodeSelector, Tolerations: place.Tolerations}, "affinity")
		}
	}
	// The variable itself replaces the pods, so it first comes with a change that does so anyway.
	if planned || s.archive != "" || s.version.major != c.major() || variable(c.At("spec"), variablePodRevision) != "" {
		revision := digest(s.version.major, spec["resources"], spec["affinity"], s.archive != "")
		set(append(c.ownVariables(), corev1.EnvVar{Name: variablePodRevision, Value: revision}), "env")
	}
	if names := d.keptCertificateNames(); len(names) > 0 {
		set(names, "certificates", "serverAltDNSNames")
	}
	if d.keptPassword() == "" {
		set(d.req.CredentialsName(), "bootstrap", c.bootstrapMethod(), "secret", "name")
	}
	roles := d.keptRoles()
	revision := digest(spec, roles, s.archive != "")
	set(append(roles, newRole(prefixRevision+revision, cnpg.EnsureAbsent)), "managed", "roles")
	if plugins := d.plugins(s.archive); len(plugins) > 0 {
		set(plugins, "plugins")
	}
	if !s.storage.growingSince.IsZero() {
		set(!s.storage.paused, "storage", "resizeInUseVolumes")
	}

	// These are API types and decoded JSON, so they encode and decode.
	encoded, _ := json.Marshal(map[string]any{"apiVersion": cnpgAPI, "kind": cnpg.ClusterKind, "metadata": d.keptMetadata(s), "spec": spec})
	var form map[string]any
	_ = kjson.Unmarshal(encoded, &form)
	return form, revision
}

func (d *database) keptMetadata(s servers) any {
	marks := &cnpg.Cluster{}
	marks.Name = d.cluster.Name()
	// The engine adds the usual labels, and something may select by those that the Cluster has.
	marks.Labels = d.req.Labels()
	for key := range marks.Labels {
		marks.Labels[key] = cmp.Or(d.cluster.Label(key), marks.Labels[key])
	}
	annotate(marks, annotationKept, "true")
	annotate(marks, annotationKeptPlan, d.keptPlan())
	annotate(marks, annotationKeptPassword, d.keptPassword())
	if s.archive != "" {
		annotate(marks, v1alpha1.AnnotationArchiveNamespace, d.req.NamespaceUID)
		marks.Finalizers = d.archiverFinalizers()
	}
	s.storage.apply(marks)
	annotate(marks, hibernation, d.hibernationMark())
	annotate(marks, annotationNudged, d.nudgedAt())
	return marks.ObjectMeta
}

// ownVariables returns the environment variables that the Cluster's author has set.
func (c cluster) ownVariables() (variables []any) {
	for v := range c.Items("spec", "env") {
		if v.Text("name") != variablePodRevision {
			variables = append(variables, v.Value())
		}
	}
	return variables
}

// ownRoles returns the roles that the Cluster's author has declared. The owner does not become a managed role, which would take from it
// whatever it has been granted by hand.
func (d *database) ownRoles() (roles []any) {
	for role := range d.cluster.Items("spec", "managed", "roles") {
		if !isOwnRole(role) {
			continue
		}
		theirs := role.Map()
		if role.Text("name") == d.home.owner && d.keptPassword() == "" && role.At("passwordSecret").Exists() {
			theirs["passwordSecret"] = d.ownerSecret()
		}
		roles = append(roles, theirs)
	}
	return roles
}

// keptRoles returns the Cluster's own roles, and after them those of spec.users, past and present. A new user waits until the primary
// has listed the roles that it has, since checkUsersAreNew goes by that list.
func (d *database) keptRoles() []any {
	c, roles := d.cluster, d.ownRoles()
	listed := c.roleIs(prefixRevision+c.revision(), cnpg.RoleStatusReconciled)
	for _, role := range d.roles() {
		if role.Name != d.home.owner && (c.hasAddedUser(role.Name) || listed && !c.role(role.Name).Exists()) {
			role.Comment = addedUser
			roles = append(roles, role)
		}
	}
	return roles
}

// hasAddedUser reports whether a role was made for spec.users, even if its entry has just been removed by hand.
func (c cluster) hasAddedUser(name string) bool {
	if declared := c.role(name); declared.Exists() {
		return isAddedUser(declared)
	}
	return slices.ContainsFunc(lastRoles(c.lastSent()), func(role cnpg.RoleConfiguration) bool { return role.Name == name })
}

// keptCertificateNames adds the pooler's names once there is one, and keeps them. A server reloads its new certificate as it runs.
func (d *database) keptCertificateNames() []string {
	if d.spec.Pooler == nil && !slices.Contains(d.cluster.certificateNamesWith(nil), d.names.pooler()) {
		return nil
	}
	return d.cluster.certificateNamesWith(d.certificateNames())
}

// certificateNamesWith returns the further names of the Cluster's certificate and then those given, or nil if its author provides
// the certificate.
func (c cluster) certificateNamesWith(more []string) (names []string) {
	certificates := c.At("spec", "certificates")
	if certificates.Text("serverTLSSecret") != "" {
		return nil
	}
	for name := range certificates.Items("serverAltDNSNames") {
		names = append(names, name.Text())
	}
	for _, name := range more {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
