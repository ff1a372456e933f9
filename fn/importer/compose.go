package importer

import (
	"cmp"
	"context"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/compose-spec/compose-go/v2/types"
)

// storeImages gives the kind that replaces an image, by the last part of the image's repository.
var storeImages = map[string]string{
	"postgres": kindDatabase, "postgresql": kindDatabase, "postgis": kindDatabase, "pgvector": kindDatabase,
	"redis": kindCache, "valkey": kindCache,
	"minio": kindBucket,
}

var (
	majorInTag     = regexp.MustCompile(`^(?:.*pg)?(\d{1,2})(?:[-.]|$)`)
	dataFolder     = regexp.MustCompile(`^/(data\d*|export|bitnami|var/lib/(postgresql|redis|valkey))(/|$)`)
	evictionOption = regexp.MustCompile(`--maxmemory-policy[ =]"?([a-z-]+)`)
)

const (
	hintNetwork    = "the resources of a namespace reach each other by name."
	hintPrivileged = "Apps run without privileges."
	hintStore      = "Allotment sets the data store up itself."
)

var composeHints = map[string]string{
	"networks": hintNetwork, "network_mode": hintNetwork, "links": hintNetwork, "container_name": hintNetwork, "hostname": hintNetwork,
	"privileged": hintPrivileged, "cap_add": hintPrivileged, "devices": hintPrivileged, "security_opt": hintPrivileged, "sysctls": hintPrivileged,
	"build":       hintBuild,
	"working_dir": "set WORKDIR in the image.",
	"configs":     "put the files in a ConfigMap, and mount it with spec.files.",
	"logging":     "read the output with kubectl logs.",
	"user":        "spec.runAsUser takes a number other than 0.",
	"healthcheck": "an App's check is an HTTP GET on its port (spec.healthCheck.path), or else a TCP connection.",
	"cpus":        "CPU comes with the plan.",
}

// composeImport converts a Compose file.
type composeImport struct {
	*conversion

	project *types.Project
	// hosts gives the resource for each name by which a service could be reached.
	hosts map[string]*resource
	// diskOwners gives the App that got each named volume.
	diskOwners map[string]*resource
	// databases gives the first database name that a variable asked of each PostgreSQL server.
	databases map[*resource]string
	// linked gives the names that links give to a service, and waiting the services that wait for one to end, in the order of the file.
	linked, waiting map[string][]string
}

func (c *conversion) fromCompose(ctx context.Context, file string, source *field) error {
	project, root, err := c.loadCompose(ctx, file, source)
	if err != nil {
		return err
	}
	ci := &composeImport{c, project, map[string]*resource{}, map[string]*resource{}, map[*resource]string{}, map[string][]string{}, map[string][]string{}}
	// Volumes and secrets are accounted for where they are mounted.
	for _, key := range []string{"name", "volumes", "secrets"} {
		root.get(key).take()
	}
	services := slices.Clone(root.get("services").children)
	slices.SortStableFunc(services, func(a, b *field) int { return cmp.Compare(a.line, b.line) })
	for _, at := range services {
		ci.noteTies(project.Services[at.key])
	}
	var tasks []*field
	for _, at := range services {
		root.get("services", at.key, "profiles").take()
		switch service, enabled := project.Services[at.key]; {
		case !enabled:
			c.notef(at.take(), "not imported: it starts only with --profile %s.", project.DisabledServices[at.key].Profiles[0])
		case ci.isTask(service):
			tasks = append(tasks, at)
		default:
			ci.define(service, at)
		}
	}
	c.nameAll()
	for _, res := range c.resources {
		if res.kind == kindApp {
			ci.app(res)
		} else {
			ci.store(res)
		}
	}
	for _, res := range c.resources {
		if res.kind == kindApp {
			ci.variables(res)
		}
	}
	for _, res := range c.resources {
		if res.kind == kindApp {
			ci.serving(res)
		}
	}
	for _, at := range tasks {
		ci.task(at)
	}
	c.listUnread(root, composeHints)
	return root.err()
}

// splitImage returns the last part of an image's repository, and its tag.
func splitImage(image string) (name, tag string) {
	image, _, _ = strings.Cut(image, "@")
	name, tag, _ = strings.Cut(path.Base(image), ":")
	return name, tag
}

// noteTies files what a service says about others under their names.
func (ci *composeImport) noteTies(service types.ServiceConfig) {
	for _, link := range service.Links {
		if target, alias, ok := strings.Cut(link, ":"); ok {
			ci.linked[target] = append(ci.linked[target], alias)
		}
	}
	for target, dependency := range service.DependsOn {
		if dependency.Condition == types.ServiceConditionCompletedSuccessfully {
			ci.waiting[target] = append(ci.waiting[target], service.Name)
		}
	}
}

func (ci *composeImport) define(service types.ServiceConfig, at *field) {
	name, _ := splitImage(service.Image)
	kind := storeImages[name]
	if kind == "" || service.Build != nil {
		kind = kindApp
	}
	res := ci.add(kind, service.Name, at)
	aliases := append([]string{service.ContainerName, service.Hostname}, ci.linked[service.Name]...)
	for _, network := range service.Networks {
		if network != nil {
			aliases = append(aliases, network.Aliases...)
		}
	}
	for _, alias := range aliases {
		if alias != "" && ci.hosts[alias] == nil {
			ci.hosts[alias] = res
		}
	}
	ci.hosts[service.Name] = res

	// Whatever runs here is restarted, waits for what it reads, and has a plan.
	at.get("restart").take()
	at.get("depends_on").take()
	memory := int64(service.MemLimit)
	at.get("mem_limit").take()
	if service.Deploy != nil && service.Deploy.Resources.Limits != nil {
		memory = cmp.Or(int64(service.Deploy.Resources.Limits.MemoryBytes), memory)
		at.get("deploy", "resources", "limits", "memory").take()
	}
	if memory > 0 {
		ci.setPlan(res, memory, at)
	}
}

// isTask reports whether a service runs to its end. As an App it would be started again for ever.
func (ci *composeImport) isTask(service types.ServiceConfig) bool {
	return strings.Contains(service.Image, "minio/mc") || len(ci.waiting[service.Name]) > 0
}

// task makes a task the pre-deploy command of the first App that waits for it and has the same image.
func (ci *composeImport) task(at *field) {
	task := ci.project.Services[at.take().key]
	line := slices.Concat(task.Entrypoint, task.Command)
	for _, name := range ci.waiting[task.Name] {
		app := ci.find(kindApp, name)
		if app != nil && app.spec.PreDeploy == nil && len(line) > 0 && origin(ci.project.Services[name]) == origin(task) {
			app.spec.PreDeploy = &preDeploy{line}
			ci.notef(at, "becomes the preDeploy of %s. Only its command is imported: it runs with that App's variables, in place of the "+
				"image's entry point, and no other App waits for it.", app.name)
			return
		}
	}
	ci.todof(nil, at, "%s runs once and is not imported. If it is still needed, run it as a Kubernetes Job, or as an App's preDeploy.", task.Name)
}

// origin identifies the image of a service.
func origin(service types.ServiceConfig) [3]string {
	if service.Image != "" || service.Build == nil {
		return [3]string{service.Image}
	}
	return [3]string{service.Build.Context, service.Build.Dockerfile, service.Build.Target}
}

func (ci *composeImport) store(store *resource) {
	at, service := store.at, ci.project.Services[store.source]
	name, tag := splitImage(service.Image)
	at.get("image").take()
	at.get("healthcheck").take()
	at.get("expose").take()
	persistent, pgdata := false, service.Environment["PGDATA"]
	for i, volume := range service.Volumes {
		item := at.get("volumes").items()[i].take()
		if dataFolder.MatchString(volume.Target) || pgdata != nil && strings.HasPrefix(*pgdata, volume.Target) {
			persistent = true
		} else {
			ci.todof(store, item, "What is mounted at %s is not imported: a %s takes no files. Run set-up scripts as an App's preDeploy.", volume.Target, store.kind)
		}
	}
	if len(service.Environment) > 0 {
		ci.notef(at.get("environment").take(), "not imported (%s): the %s makes its own credentials, and Apps read them from its binding.",
			strings.Join(slices.Sorted(maps.Keys(service.Environment)), ", "), store.kind)
	}
	if len(service.Ports) > 0 {
		ci.notef(at.get("ports").take(), "not imported: a %s is reachable inside the cluster only. Use kubectl port-forward.", store.kind)
	}
	if len(service.Command) > 0 {
		ci.notef(at.get("command").take(), "not imported, but for a Cache's eviction policy: %s", hintStore)
	}
	switch store.kind {
	case kindDatabase:
		if m := majorInTag.FindStringSubmatch(tag); m != nil {
			major, _ := strconv.Atoi(m[1]) // The pattern admits two digits at most.
			ci.setVersion(store, major, at.get("image"))
		}
		if !strings.HasPrefix(name, "postgres") {
			ci.todof(store, at.get("image"), "The image %s brings extensions. List those that you need in spec.extensions.", name)
		}
	case kindCache:
		// A server that is told nothing evicts nothing, and a job queue relies on that.
		store.spec.Eviction = "noeviction"
		if m := evictionOption.FindStringSubmatch(strings.Join(service.Command, " ")); m != nil {
			store.spec.Eviction = m[1]
		}
		if persistent {
			ci.persist(store)
		}
	}
}
