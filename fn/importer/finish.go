package importer

import (
	"slices"
)

// maxEnv is how many entries an App's env may have.
const maxEnv = 128

// finish does what is the same for every format, once the resources are complete.
func (c *conversion) finish() {
	c.askForSecrets()
	for _, r := range c.resources {
		if r.spec.Adopt != nil {
			continue
		}
		if r.isStore() {
			c.finishStore(r)
			continue
		}
		s := &r.spec
		words := slices.Concat(s.Command, s.Args)
		if s.PreDeploy != nil {
			words = append(words, s.PreDeploy.Command...)
		}
		if s.HealthCheck != nil {
			words = append(words, s.HealthCheck.Command...)
		}
		if anyMark.MatchString(s.Image) {
			c.todof(r, r.at, "The image of %s has %s for a variable that is named like a secret. Write its value there.", r.name, withheldMark)
		}
		if commandHasSecret(words) {
			c.todof(r, r.at, "A command of %s seems to hold a secret. Have the program read it from a variable, before you commit this.", r.name)
		}
	}
	for _, app := range c.apps() {
		c.finishApp(app)
	}
}

func (c *conversion) finishApp(app *resource) {
	s := &app.spec
	c.openPorts(app)
	c.foldUses(app)
	if s.Disk != nil && (s.Replicas > 1 || s.Autoscaling != nil) {
		s.Replicas, s.Autoscaling = 0, nil
		c.todof(app, app.at, "The scaling of %s is not imported: an App with a disk has one replica. To have more, keep the files in a Bucket.", app.name)
	}
	if s.Replicas == 1 {
		s.Replicas = 0
	}
	// A static site has no variables, but its build reads its own address.
	readsAddress := func(v variable) bool { return v.From != nil && (v.From.Key == keyURL || v.From.Key == keyDomain) }
	if slices.ContainsFunc(s.Env, readsAddress) || s.Type == typeStatic && s.Source != nil {
		c.sayOf(app.name, harmless("These read a public address, and wait for it where the platform's settings have no domain: %s."))
	}
	if len(s.Env) > maxEnv {
		c.spill(app)
	}
}

// spill moves an App's plain values to a ConfigMap.
func (c *conversion) spill(app *resource) {
	values := c.add(kindConfigMap, app.source, app.at)
	values.name, values.data = c.fresh(app.name+"-env", kindConfigMap), map[string]string{}
	app.spec.EnvFrom = append(app.spec.EnvFrom, envFrom{ConfigMap: values.name})
	app.spec.Env = slices.DeleteFunc(app.spec.Env, func(v variable) bool {
		if v.Value != nil {
			values.data[v.Name] = *v.Value
		}
		return v.Value != nil
	})
	c.notef(app.at, "its plain values are in the ConfigMap %s, since an App's env has %d entries at most.", values.name, maxEnv)
}
