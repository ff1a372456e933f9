package importer

import (
	"slices"
	"strings"
)

// variable is one entry of an App's env.
type variable struct {
	Name       string      `yaml:"name"`
	Value      *string     `yaml:"value,omitempty"`
	From       *bindingKey `yaml:"from,omitempty,flow"`
	FromSecret *secretKey  `yaml:"fromSecret,omitempty,flow"`
	Generate   bool        `yaml:"generate,omitempty"`
}

type bindingKey struct {
	Kind string `yaml:"kind"`
	Name string `yaml:"name"`
	Key  string `yaml:"key"`
}

type secretKey struct {
	Name string `yaml:"name"`
	Key  string `yaml:"key"`
}

type use struct {
	Kind   string `yaml:"kind"`
	Name   string `yaml:"name"`
	Prefix string `yaml:"prefix,omitempty"`
}

// Keys of bindings.
const (
	keyURI       = "uri"
	keyHost      = "host"
	keyPort      = "port"
	keyUsername  = "username"
	keyPassword  = "password"
	keyDatabase  = "database"
	keyBucket    = "bucket"
	keyEndpoint  = "endpoint"
	keyRegion    = "region"
	keyAccessKey = "access-key-id"
	keySecretKey = "secret-access-key"
)

// sets returns the variables that the entry of uses sets, each with the key that it reads.
func (u use) sets() map[string]string {
	switch u.Kind {
	case kindDatabase:
		return map[string]string{u.Prefix + "DATABASE_URL": keyURI}
	case kindCache:
		return map[string]string{u.Prefix + "REDIS_URL": keyURI}
	case kindBucket:
		return map[string]string{
			u.Prefix + "BUCKET_NAME": keyBucket, u.Prefix + "AWS_ENDPOINT_URL": keyEndpoint, u.Prefix + "AWS_REGION": keyRegion,
			u.Prefix + "AWS_ACCESS_KEY_ID": keyAccessKey, u.Prefix + "AWS_SECRET_ACCESS_KEY": keySecretKey,
		}
	default:
		return map[string]string{u.Prefix + strings.ToUpper(strings.ReplaceAll(u.Name, "-", "_")) + "_URL": keyURI}
	}
}

func literal(name, value string) variable { return variable{Name: name, Value: &value} }

func bound(name string, target *resource, key string) variable {
	return variable{Name: name, From: &bindingKey{target.kind, target.name, key}}
}

func ownSecret(app *resource) string { return app.name + "-secrets" }

// withhold returns a variable that reads from the App's own Secret, which the person importing has to make.
func withhold(app *resource, name string) variable {
	if !app.isWithheld[name] {
		app.withheld, app.isWithheld[name] = append(app.withheld, name), true
	}
	return variable{Name: name, FromSecret: &secretKey{ownSecret(app), name}}
}

// plain returns a variable with the value, unless that looks like a secret.
func plain(app *resource, name, value string) variable {
	if isSecret(name, value) {
		return withhold(app, name)
	}
	return literal(name, value)
}

// foldUses replaces variables with the entry of uses that sets just those.
func foldUses(app *resource) {
	for _, v := range app.spec.Env {
		if v.From == nil {
			continue
		}
		for name, key := range (use{Kind: v.From.Kind, Name: v.From.Name}).sets() {
			if prefix, ok := strings.CutSuffix(v.Name, name); ok && key == v.From.Key && (prefix == "" || strings.HasSuffix(prefix, "_")) {
				addUse(app, use{v.From.Kind, v.From.Name, prefix})
			}
		}
	}
	if app.uses != nil {
		app.spec.Env = slices.DeleteFunc(app.spec.Env, func(v variable) bool { return app.uses.sets[v.Name] })
	}
}

// uses is what decides whether an App can take another entry in its uses.
type uses struct {
	env map[string]variable
	// targets are the entries so far, without their prefixes, and sets has the variables that they set.
	targets map[use]bool
	sets    map[string]bool
}

// addUse adds an entry to uses, and leaves it to foldUses to remove the variables that it stands for. It returns false instead if
// the target is used already or a variable would change its meaning.
func addUse(app *resource, u use) bool {
	if app.uses == nil {
		app.uses = &uses{map[string]variable{}, map[use]bool{}, map[string]bool{}}
		for _, v := range app.spec.Env {
			app.uses.env[v.Name] = v
		}
	}
	target, sets := use{Kind: u.Kind, Name: u.Name}, u.sets()
	if app.uses.targets[target] {
		return false
	}
	for name, key := range sets {
		if v, set := app.uses.env[name]; app.uses.sets[name] || set && (v.From == nil || *v.From != bindingKey{u.Kind, u.Name, key}) {
			return false
		}
	}
	for name := range sets {
		app.uses.sets[name] = true
	}
	app.spec.Uses, app.uses.targets[target] = append(app.spec.Uses, u), true
	return true
}
