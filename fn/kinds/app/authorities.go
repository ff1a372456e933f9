package app

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/object"
)

// keyAuthority is the key of a Database's binding that has the certificate which vouches for its server.
const keyAuthority = "ca.crt"

// hasClaimAuthority reports whether a binding is that of an ObjectBucketClaim whose class names an authority. Other Buckets' bindings
// may have that key for backups alone, and to set variables for it would restart the Apps that use them.
func hasClaimAuthority(binding object.Object) bool {
	provider, _ := binding.SecretValue("provider")
	return provider == "objectbucket.io" && binding.Label(v1alpha1.LabelKind) == "Bucket" && binding.At("data", keyAuthority).Exists()
}

// trust has Node.js trust the servers of some Databases and Buckets. node-postgres checks the certificate under any sslmode. The URI cannot name
// the file instead, since other drivers refuse that parameter.
func (a *app) trust(e *environment, databases []v1alpha1.BindingOwner) {
	for _, d := range slices.CompactFunc(databases, func(a, b v1alpha1.BindingOwner) bool { return a.Kind == b.Kind && a.Name == b.Name }) {
		e.authorities = append(e.authorities, kind.BindingName(d.Kind, d.Name, d.User))
	}
	switch len(e.authorities) {
	case 0:
	case 1:
		e.variables = append(e.variables, literal(varAuthorities, bindingRoot+"/"+e.authorities[0]+"/"+keyAuthority))
	default:
		e.files.add(corev1.VolumeMount{MountPath: authoritiesPath}, secretVolume(a.authoritiesName()))
		e.variables = append(e.variables, literal(varAuthorities, authoritiesPath+"/"+keyAuthority))
	}
}

// authorities returns the Secret that joins the certificates of several Databases, since Node.js reads only one file. It serves the
// release before as well, for as long as any process runs that.
func (a *app) authorities(r *release) []kind.Child {
	existing := a.Child(keyAuthorities)
	if len(r.env.authorities) < 2 && (r.allOut() || !existing.Exists()) {
		return nil
	}
	bindings := slices.Clone(r.env.authorities)
	if !r.allOut() {
		bindings = append(bindings, strings.Fields(existing.Annotation(annotationAuthorities))...)
	}
	slices.Sort(bindings)
	bindings = slices.Compact(bindings)

	var bundle []byte
	for _, name := range bindings {
		certificate, _ := a.Get(kind.Secret(name)).SecretValue(keyAuthority)
		bundle = append(append(bundle, certificate...), '\n')
	}
	child := kind.Child{Key: keyAuthorities, Object: &corev1.Secret{
		TypeMeta:   typeMeta("v1", "Secret"),
		ObjectMeta: metav1.ObjectMeta{Name: a.authoritiesName(), Annotations: map[string]string{annotationAuthorities: strings.Join(bindings, " ")}},
		Data:       map[string][]byte{keyAuthority: bundle},
	}}
	if existing.Exists() {
		child.Held.Except = []kind.Change{kind.Set(kind.Credentials, bundle, "data", keyAuthority)}
	} else if r.next.missing != nil {
		// A pod that has no other cause to wait must not start on a part of it.
		return []kind.Child{a.hold(child, r.next.missing)}
	}
	return []kind.Child{child}
}
