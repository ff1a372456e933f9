package app

import (
	"net/url"
	"slices"
	"strings"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/object"
)

const keyURI = "uri"

// The variables that uses sets and that take no key of the binding.
const (
	varSSLMode     = "PGSSLMODE"
	varAuthorities = "NODE_EXTRA_CA_CERTS"
	varAWSConfig   = "AWS_CONFIG_FILE"
	varAWSBundle   = "AWS_CA_BUNDLE"
)

// awsConfig makes botocore presign with Signature Version 4, for which it has no variable. Few stores still take its default.
const awsConfig = "[default]\ns3 =\n  signature_version = s3v4\n"

// variable is a variable that uses sets, and the binding's key that it takes.
type variable struct {
	name, key string

	// optional says that it stays unset if the binding lacks the key.
	optional bool

	// yieldsTo are the variables, any of which keeps it unset if the App has that one already. The rules on AppSpec refuse a spec
	// that sets one of the others twice, so they know the same names.
	yieldsTo []string
}

// variablesOf returns what an entry of uses can set. For plain, see environment.
func variablesOf(use v1alpha1.Use, plain bool) []variable {
	var variables []variable
	set := func(name, key string) { variables = append(variables, variable{name: use.Prefix + name, key: key}) }
	offer := func(name, key string, yieldsTo ...string) {
		if !plain {
			variables = append(variables, variable{name: name, key: key, optional: true, yieldsTo: append(yieldsTo, name)})
		}
	}

	switch p := use.Prefix; use.Kind {
	case "Database":
		of := ""
		if use.Database != "" {
			of = use.Database + "."
		}
		set("DATABASE_URL", of+keyURI)
		offer(p+"JDBC_DATABASE_URL", of+"jdbc-uri")
		// An App that names a server of its own must not send it this one's password.
		for _, v := range [][2]string{
			{"PGHOST", "host"}, {"PGPORT", "port"}, {"PGDATABASE", of + "database"}, {"PGUSER", "username"}, {"PGPASSWORD", "password"}, {varSSLMode},
		} {
			offer(p+v[0], v[1], p+"PGHOST", p+"PGHOSTADDR", p+"PGSERVICE")
		}
		offer(varAuthorities, "")
	case "Bucket":
		set("BUCKET_NAME", "bucket")
		set("AWS_ENDPOINT_URL", "endpoint")
		variables[1].optional = !plain // Amazon S3 itself needs none.
		set("AWS_REGION", "region")
		set("AWS_ACCESS_KEY_ID", "access-key-id")
		set("AWS_SECRET_ACCESS_KEY", "secret-access-key")
		offer(p+"AWS_ENDPOINT_URL_S3", "endpoint")
		offer(p+"AWS_DEFAULT_REGION", "region")
		offer(p+"BUCKET_PUBLIC_ENDPOINT", "public-endpoint")
		offer(p+varAWSBundle, "")
		offer(varAuthorities, "")
		if p == "" {
			offer(varAWSConfig, "", "AWS_PROFILE", "AWS_DEFAULT_PROFILE")
		}
	case "Cache":
		set("REDIS_URL", keyURI)
	case "App":
		set(strings.ToUpper(strings.ReplaceAll(use.Name, "-", "_"))+"_URL", keyURI)
	default:
		set(strings.ToUpper(use.Kind)+"_URL", keyURI)
	}
	return variables
}

// VariablesSetBy returns the variables of an entry of uses that yield to no other, each with the binding's key that it takes.
func VariablesSetBy(use v1alpha1.Use) map[string]string {
	keys := map[string]string{}
	for _, v := range variablesOf(use, true) {
		keys[v.name] = v.key
	}
	return keys
}

func isExcepted(use v1alpha1.Use, name string) bool {
	return use.Except != nil && slices.Contains(*use.Except, name)
}

// checkExcept refuses a misspelt name, which would leave the variable set.
func checkExcept(uses []v1alpha1.Use) *kind.Problem {
	for i, use := range uses {
		if use.Except == nil {
			continue
		}
		var names []string
		for _, v := range variablesOf(use, false) {
			names = append(names, v.name)
		}
		for _, name := range *use.Except {
			if !slices.Contains(names, name) {
				return kind.FieldProblemf(v1alpha1.ReasonInvalidSpec, index("spec.uses", i)+".except",
					"this entry does not set %s. It sets: %s.", name, strings.Join(names, ", "))
			}
		}
	}
	return nil
}

// use adds the variables and the folder of each entry of uses. own are the variables that the App has without them.
func (a *app) use(e *environment, own map[string]bool) {
	var trusted []v1alpha1.BindingOwner
	for _, use := range a.spec.Uses {
		name := kind.BindingName(use.Kind, use.Name, use.User)
		binding := a.Get(kind.Secret(name))
		e.files.addBinding(name)
		for _, v := range variablesOf(use, e.plain) {
			if isExcepted(use, v.name) || slices.ContainsFunc(v.yieldsTo, func(other string) bool { return own[other] }) {
				continue
			}
			switch {
			case v.key != "":
				e.variables = append(e.variables, fromSecret(v.name, name, v.key, v.optional))
				e.unset[v.name] = v.optional && lacks(binding, v.key)
			case v.name == varAuthorities:
				if use.Kind == "Database" && !lacks(binding, keyAuthority) || hasClaimAuthority(binding) {
					trusted = append(trusted, use.BindingOwner)
				}
			case v.name == use.Prefix+varAWSBundle:
				// It replaces the public authorities, which an App that calls other AWS services needs.
				if hasClaimAuthority(binding) && !isExcepted(use, "AWS_ENDPOINT_URL") {
					e.variables = append(e.variables, literal(v.name, bindingRoot+"/"+name+"/"+keyAuthority))
				}
			case v.name == varAWSConfig:
				e.files.addInline(awsConfigPath, awsConfig)
				e.variables = append(e.variables, literal(v.name, awsConfigPath))
			case sslMode(binding) != "":
				e.variables = append(e.variables, literal(v.name, sslMode(binding)))
			}
		}
	}
	a.trust(e, trusted)
}

// lacks reports whether a binding is known not to have a key. One that is still to come is taken to be as Allotment makes them, so
// that the pods which wait for it need not be replaced.
func lacks(binding object.Object, key string) bool {
	return binding.Exists() && !binding.At("data", key).Exists()
}

// sslMode returns the mode in a binding's URI, or "". No other text of a Secret may reach the pod's template.
func sslMode(binding object.Object) string {
	if !binding.Exists() {
		return "require"
	}
	text, _ := binding.SecretValue(keyURI)
	_, query, _ := strings.Cut(text, "?")
	parameters, _ := url.ParseQuery(query)
	if mode := parameters.Get("sslmode"); slices.Contains([]string{"require", "verify-ca", "verify-full"}, mode) {
		return mode
	}
	return ""
}
