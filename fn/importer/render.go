package importer

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Render's defaults.
const (
	renderPort   = 10000
	renderDiskGB = 10
)

var (
	renderTypes = map[string]string{"web": typeWeb, "pserv": typePrivate, "worker": typeWorker, "cron": typeCron}

	// renderMemory is the memory in MiB of Render's named instance types. Newer types have theirs in their name.
	renderMemory = map[string]map[string]int64{
		kindApp:      {"free": 512, "starter": 512, "standard": 2048, "pro": 4096, "pro plus": 8192, "pro max": 16384, "pro ultra": 32768},
		kindCache:    {"free": 25, "starter": 256, "standard": 1024, "pro": 5120, "pro plus": 10240, "pro max": 20480, "pro ultra": 40960},
		kindDatabase: {"free": 256, "starter": 256, "standard": 1024, "pro": 4096, "pro plus": 8192},
	}
	renderSizedPlan = regexp.MustCompile(`-(\d{1,5})(m|g)b?$`)

	// renderDatabaseGB is the disk of a database that states none, by its instance type's tier.
	renderDatabaseGB = map[string]int{"free": 1, "basic": 15, "pro": 100, "accelerated": 250}

	needsShell = regexp.MustCompile("[|&;<>()$`\\\\\"'*?\\[\\]{}#~\n]|^\\w+=|^(exec|cd|source|\\.) ")
)

const (
	hintBuild   = "Allotment does not build. Do this where you build the image."
	hintPreview = "for a preview environment, apply the same files to another namespace."
	hintDeploy  = "a release happens when you apply a new spec.image."
	hintStatic  = "configure this in the web server of the site's image."
	hintOwner   = "the database and its owner are both named app."
)

var renderHints = map[string]string{
	"repo": hintBuild, "branch": hintBuild, "rootDir": hintBuild, "buildCommand": hintBuild, "buildFilter": hintBuild,
	"dockerfilePath": hintBuild, "dockerContext": hintBuild, "registryCredential": hintBuild,
	"previews": hintPreview, "previewsEnabled": hintPreview, "previewsExpireAfterDays": hintPreview, "previewPlan": hintPreview,
	"previewDiskSizeGB": hintPreview, "previewValue": hintPreview, "pullRequestPreviewsEnabled": hintPreview,
	"autoDeploy": hintDeploy, "autoDeployTrigger": hintDeploy,
	"staticPublishPath": hintStatic, "headers": hintStatic, "routes": hintStatic,
	"databaseName": hintOwner, "user": hintOwner,
	"region":       "resources run wherever the cluster is.",
	"numInstances": "scaling overrides it, or the service has no replicas.",
	"ipAllowList":  "a Database or Cache is reachable inside the cluster only.",
}

// renderImport converts a render.yaml.
type renderImport struct {
	*conversion

	groups map[string]*renderGroup
	// replicaOf gives the Database of each read replica.
	replicaOf map[string]*resource
	// outside are the data stores that the file refers to and does not define, by kind and name.
	outside map[[2]string]*resource
	// declared are the variables of each App, as the source has them.
	declared map[*resource]map[string]declaration
	// declarations counts them, those of a group once for each App that uses it.
	declarations int
	// taken has the kind and name of each resource and each data store outside.
	taken map[[2]string]bool
	tried candidates
}

func (c *conversion) fromRender(root *field) error {
	r := &renderImport{
		conversion: c, groups: map[string]*renderGroup{}, replicaOf: map[string]*resource{}, outside: map[[2]string]*resource{},
		declared: map[*resource]map[string]declaration{}, taken: map[[2]string]bool{}, tried: candidates{},
	}
	root.get("version").take()
	r.collect(root)
	r.collect(root.get("ungrouped"))
	for _, project := range root.get("projects").items() {
		for _, env := range project.get("environments").items() {
			r.collect(env)
			c.notef(env, "the environment %q of %q is imported with all others. Apply each environment's resources to a namespace of its own.",
				env.get("name").text(), project.get("name").text())
		}
	}
	c.nameAll()
	for _, res := range c.resources {
		r.taken[[2]string{res.kind, res.name}] = true
		switch res.kind {
		case kindApp:
			r.app(res)
		case kindCache:
			r.cache(res)
		default:
			r.database(res)
		}
		if r.declarations > maxVariables {
			return fmt.Errorf("line %d: with their groups, the services pass the limit of %d variables: split the file", res.at.line, maxVariables)
		}
	}
	for _, res := range c.resources {
		r.variables(res)
	}
	r.noteUnusedGroups()
	c.listUnread(root, renderHints)
	return root.err()
}

// collect finds what a scope defines.
func (r *renderImport) collect(scope *field) {
	define := func(kind string, at *field) {
		name := at.get("name").required()
		if first := r.find(kind, name); first != nil && name != "" {
			at.failf("the name %q is also used on line %d", name, first.at.line)
		}
		r.add(kind, name, at)
	}
	for _, at := range scope.get("databases").items() {
		define(kindDatabase, at)
	}
	for _, at := range scope.get("services").items() {
		switch t := at.get("type").required(); {
		case renderKind(t) == kindCache || renderTypes[t] != "":
			define(renderKind(t), at)
		case t != "":
			at.get("type").failf("there is no type %q. Use one of: web, pserv, worker, cron, keyvalue", t)
		}
	}
	for _, at := range scope.get("envVarGroups").items() {
		name := at.get("name").required()
		if first := r.groups[name]; first != nil {
			at.failf("the name %q is also used on line %d", name, first.at.line)
		}
		r.groups[name] = &renderGroup{at: at}
	}
}

func renderKind(serviceType string) string {
	if serviceType == "keyvalue" || serviceType == "redis" {
		return kindCache
	}
	return kindApp
}

func (r *renderImport) app(app *resource) {
	at, s := app.at, &app.spec
	s.Type = renderTypes[at.get("type").text()]
	r.image(app)
	// A service runs one or the other, by its runtime. Were both set, the second is left to be listed.
	if s.Command = command(at.get("dockerCommand").text()); s.Command == nil {
		s.Command = command(at.get("startCommand").text())
	}
	r.plan(app, "starter")
	r.declare(app)
	if line := command(at.get("preDeployCommand").text()); line != nil {
		s.PreDeploy = &preDeploy{line}
	}
	if s.Type == typeCron {
		s.Schedule, s.TimeZone = at.get("schedule").required(), "UTC"
		return
	}
	if scaling := at.get("scaling"); scaling.exists() {
		s.Autoscaling = &autoscaling{
			scaling.get("minInstances").number(), scaling.get("maxInstances").number(),
			scaling.get("targetCPUPercent").number(), scaling.get("targetMemoryPercent").number(),
		}
	} else {
		s.Replicas = at.get("numInstances").number()
		s.Suspended = s.Replicas == 0 && at.hasAny("numInstances")
	}
	if d := at.get("disk"); d.exists() {
		d.get("name").take()
		s.Disk = &disk{fmt.Sprintf("%dGi", cmp.Or(d.get("sizeGB").number(), renderDiskGB)), d.get("mountPath").required()}
		r.todof(app, d, "The disk of %s starts empty. To bring its files along, use kubectl cp.", app.name)
	}
	if app.serves() {
		r.serving(app)
	}
}

func (r *renderImport) image(app *resource) {
	at := app.at
	runtime := cmp.Or(at.get("runtime").text(), at.get("env").text())
	r.setImage(app, at.get("image", "url").text(), at)
	if runtime == "static" {
		r.todof(app, at, "%s is a static site. Its image needs a web server that serves the built files on $PORT.", app.name)
	}
	if creds := at.get("image", "creds"); creds.exists() {
		name := toName(creds.get("fromRegistryCreds", "name").required(), "registry", "")
		app.spec.ImagePullSecrets = []named{{name}}
		r.todof(app, creds, "Supply the registry's credentials: kubectl create secret docker-registry %s "+
			"--docker-server=... --docker-username=... --docker-password=...", name)
	}
}

func (r *renderImport) serving(app *resource) {
	at, s := app.at, &app.spec
	s.Port = cmp.Or(r.takePort(app), renderPort)
	if path := at.get("healthCheckPath").text(); path != "" {
		s.HealthCheck = &healthCheck{path}
	}
	if s.Type != typeWeb {
		return
	}
	for _, domain := range at.get("domains").items() {
		s.Domains = append(s.Domains, strings.ToLower(domain.text()))
	}
	if len(s.Domains) > 0 {
		r.todof(app, at.get("domains"), "Point the domains of %s at the cluster. Render's redirects to and from www. are not imported.", app.name)
	}
	if list := at.get("ipAllowList"); list.take().exists() {
		r.todof(app, list, "The IP allow list is not imported: %s is open to all who can reach the ingress. Restrict it there, or make it Private.", app.name)
	}
}

func (r *renderImport) cache(cache *resource) {
	at := cache.at
	r.plan(cache, "starter")
	cache.spec.Eviction = at.get("maxmemoryPolicy").text()
	// Every paid instance keeps its data on a disk.
	if at.get("plan").text() != "free" && at.get("persistenceMode").text() != "off" {
		r.persist(cache)
	}
	closed(at)
}

// persist gives a Cache a volume with room for its memory and for rewriting its log.
func (c *conversion) persist(cache *resource) {
	memory := c.Settings.Plans[kindCache][cmp.Or(cache.spec.Plan, defaultPlan)].Memory
	cache.spec.Storage = fmt.Sprintf("%dGi", max(1, (3*memory.Value()+gibibyte-1)/gibibyte))
}

func (r *renderImport) database(db *resource) {
	at := db.at
	plan := r.plan(db, "basic-256mb")
	if version := at.get("postgresMajorVersion"); version.exists() {
		r.setVersion(db, version.number(), version)
	}
	tier, _, _ := strings.Cut(plan, "-")
	if size := cmp.Or(at.get("diskSizeGB").number(), renderDatabaseGB[tier]); size > 0 {
		db.spec.Storage = fmt.Sprintf("%dGi", size)
	}
	standbys := 0
	if at.get("highAvailability", "enabled").boolean() {
		standbys++
	}
	for _, replica := range at.get("readReplicas").items() {
		r.replicaOf[replica.get("name").required()] = db
		standbys++
	}
	if standbys > 0 {
		db.spec.Instances = 1 + standbys
	}
	if plan != "free" {
		r.todof(db, at, "Render backs a database up by itself. For %s, add a Bucket and set spec.backup.bucket.", db.name)
	}
	closed(at)
}

// closed counts an empty IP allow list as imported, since it asks for what a data store does here anyway.
func closed(at *field) {
	if list := at.get("ipAllowList"); list.isList() && len(list.children) == 0 {
		list.take()
	}
}

// plan picks the plan that matches the instance type, and returns that type.
func (r *renderImport) plan(res *resource, fallback string) string {
	at := res.at.get("plan")
	plan := cmp.Or(strings.ToLower(at.text()), fallback)
	memory := renderMemory[res.kind][strings.ReplaceAll(plan, "_", " ")]
	if m := renderSizedPlan.FindStringSubmatch(plan); m != nil {
		memory, _ = strconv.ParseInt(m[1], 10, 64) // The pattern admits five digits at most.
		if m[2] == "g" {
			memory *= 1024
		}
	}
	if memory == 0 {
		r.todof(res, at, "The size of Render's instance type %q is not known, so %s has the default plan. Choose spec.plan.", plan, res.name)
		return plan
	}
	r.setPlan(res, memory*mebibyte, at)
	return plan
}

// command returns the words of a command line. Only one that needs a shell gets one, since many images have none.
func command(line string) []string {
	switch line = strings.TrimSpace(line); {
	case line == "":
		return nil
	case needsShell.MatchString(line):
		return []string{"/bin/sh", "-c", line}
	default:
		return strings.Fields(line)
	}
}
