package importer

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"allotment.dev/allotment/fn/api/v1alpha1"
)

const (
	kindApp      = "App"
	kindDatabase = "Database"
	kindCache    = "Cache"
	kindBucket   = "Bucket"

	typeWeb     = "Web"
	typePrivate = "Private"
	typeWorker  = "Worker"
	typeCron    = "Cron"

	defaultPlan = "small"
	mebibyte    = 1 << 20
	gibibyte    = 1 << 30
)

// resource is one Allotment resource in the making.
type resource struct {
	kind, name string
	// source is its name in the source, and at its place.
	source string
	at     *field
	spec   spec
	// withheld are the variables whose values must be put into the App's own Secret.
	withheld   []string
	isWithheld map[string]bool
	// uses is made once the variables are complete.
	uses *uses
}

// spec has the fields of all four kinds that an import sets, in the order in which a person would write them. The API's own
// types would come out in alphabetical order, with the image somewhere below the variables.
type spec struct {
	Type             string       `yaml:"type,omitempty"`
	Image            string       `yaml:"image,omitempty"`
	ImagePullSecrets []named      `yaml:"imagePullSecrets,omitempty,flow"`
	Command          []string     `yaml:"command,omitempty,flow"`
	Args             []string     `yaml:"args,omitempty,flow"`
	Schedule         string       `yaml:"schedule,omitempty"`
	TimeZone         string       `yaml:"timeZone,omitempty"`
	Port             int          `yaml:"port,omitempty"`
	Version          int          `yaml:"version,omitempty"`
	Plan             string       `yaml:"plan,omitempty"`
	Storage          string       `yaml:"storage,omitempty"`
	Instances        int          `yaml:"instances,omitempty"`
	Eviction         string       `yaml:"eviction,omitempty"`
	Replicas         int          `yaml:"replicas,omitempty"`
	Autoscaling      *autoscaling `yaml:"autoscaling,omitempty"`
	Suspended        bool         `yaml:"suspended,omitempty"`
	RunAsUser        int          `yaml:"runAsUser,omitempty"`
	HealthCheck      *healthCheck `yaml:"healthCheck,omitempty,flow"`
	Domains          []string     `yaml:"domains,omitempty"`
	PreDeploy        *preDeploy   `yaml:"preDeploy,omitempty"`
	Disk             *disk        `yaml:"disk,omitempty,flow"`
	Files            []files      `yaml:"files,omitempty"`
	Uses             []use        `yaml:"uses,omitempty"`
	EnvFrom          []envFrom    `yaml:"envFrom,omitempty"`
	Env              []variable   `yaml:"env,omitempty"`
}

type named struct {
	Name string `yaml:"name"`
}

type autoscaling struct {
	MinReplicas   int `yaml:"minReplicas,omitempty"`
	MaxReplicas   int `yaml:"maxReplicas,omitempty"`
	CPUPercent    int `yaml:"cpuPercent,omitempty"`
	MemoryPercent int `yaml:"memoryPercent,omitempty"`
}

type healthCheck struct {
	Path string `yaml:"path"`
}

type preDeploy struct {
	Command []string `yaml:"command,flow"`
}

type disk struct {
	Size      string `yaml:"size"`
	MountPath string `yaml:"mountPath"`
}

type files struct {
	MountPath string `yaml:"mountPath"`
	Secret    string `yaml:"secret"`
}

type envFrom struct {
	Secret string `yaml:"secret"`
}

func (r *resource) serves() bool { return r.spec.Type == typeWeb || r.spec.Type == typePrivate }

func (c *conversion) add(kind, source string, at *field) *resource {
	r := &resource{kind: kind, source: source, at: at, isWithheld: map[string]bool{}}
	c.resources = append(c.resources, r)
	if c.find(kind, source) == nil {
		c.bySource[[2]string{kind, source}] = r
	}
	return r
}

func (c *conversion) find(kind, source string) *resource { return c.bySource[[2]string{kind, source}] }

// setImage gives an App the image that was asked for, or else its own. One that is built from source has none, and gets a
// placeholder under the reserved domain .invalid, which can never be pulled.
func (c *conversion) setImage(app *resource, own string, at *field) {
	if app.spec.Image = cmp.Or(c.Images[app.source], own, c.Images[""]); app.spec.Image == "" {
		app.spec.Image = "registry.invalid/" + app.name + ":build-me"
		c.todof(app, at, "%s is built from source, and Allotment does not build. Build and push an image, then set spec.image "+
			"or import again with --image %s.", app.source, shellWord(app.source+"=IMAGE"))
	}
}

// setPlan picks the smallest plan that has the memory.
func (c *conversion) setPlan(r *resource, memory int64, at *field) {
	plans := c.Settings.Plans[r.kind]
	size := func(name string) int64 {
		m := plans[name].Memory
		return m.Value()
	}
	names := slices.Sorted(maps.Keys(plans))
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(size(a), size(b)) })
	if len(names) == 0 {
		return
	}
	i := slices.IndexFunc(names, func(name string) bool { return size(name) >= memory })
	if i < 0 {
		i = len(names) - 1
		c.todof(r, at, "%s has %d MiB of memory, and the largest built-in plan, %s, has %d MiB. Ask your platform team for a larger plan.",
			r.source, memory/mebibyte, names[i], size(names[i])/mebibyte)
	}
	if names[i] != defaultPlan {
		r.spec.Plan = names[i]
	}
}

// setVersion picks the same major version of PostgreSQL, or else the next newer one that is offered, or else the default.
func (c *conversion) setVersion(db *resource, major int, at *field) {
	for offered := range c.Settings.Images.Postgres {
		if v, err := strconv.Atoi(offered); err == nil && v >= major && (db.spec.Version == 0 || v < db.spec.Version) {
			db.spec.Version = v
		}
	}
	switch db.spec.Version {
	case major:
	case 0:
		c.notef(at, "PostgreSQL %d is not built in, so the Database has the default version.", major)
	default:
		c.notef(at, "PostgreSQL %d is not built in, so the Database has version %d.", major, db.spec.Version)
	}
}

// finish does what is the same for every format, once a resource is complete.
func (c *conversion) finish(r *resource) {
	switch r.kind {
	case kindDatabase:
		c.todof(r, r.at, "The Database %s starts empty. To bring the rows along, use pg_dump and pg_restore --no-owner.", r.name)
	case kindBucket:
		c.todof(r, r.at, "The Bucket %s starts empty. To bring the objects along, copy them with an S3 client.", r.name)
	case kindApp:
		c.finishApp(r)
	}
}

func (c *conversion) finishApp(app *resource) {
	s := &app.spec
	foldUses(app)
	if len(app.withheld) > 0 {
		c.todof(app, app.at, "Secret values are not imported. Supply them: kubectl create secret generic %s --from-literal=%s=...",
			ownSecret(app), strings.Join(app.withheld, "=... --from-literal="))
	}
	words := slices.Concat(s.Command, s.Args)
	if s.PreDeploy != nil {
		words = append(words, s.PreDeploy.Command...)
	}
	if commandHasSecret(words) {
		c.todof(app, app.at, "A command of %s seems to hold a secret. Have the program read it from a variable, before you commit this.", app.name)
	}
	if s.Port > 0 && s.Port < 1024 {
		c.todof(app, app.at, "%s listens on port %d, but Apps do not run as root. Make it listen on 1024 or above, and set spec.port.", app.name, s.Port)
	}
	if s.Disk != nil && (s.Replicas > 1 || s.Autoscaling != nil) {
		s.Replicas, s.Autoscaling = 0, nil
		c.notef(app.at, "its scaling is not imported: an App with a disk has one replica.")
	}
	if s.Replicas == 1 {
		s.Replicas = 0
	}
}

func (c *conversion) write() ([]byte, error) {
	todos := map[*resource][]string{}
	for _, note := range c.notes {
		todos[note.about] = append(todos[note.about], note.Message)
	}
	var out bytes.Buffer
	for i, r := range c.resources {
		if i > 0 {
			out.WriteString("---\n")
		}
		for _, todo := range todos[r] {
			// Names come from the source, and a line break in one must not end the comment.
			fmt.Fprintf(&out, "# TODO: %s\n", strings.Join(strings.FieldsFunc(todo, func(r rune) bool { return !strconv.IsPrint(r) }), " "))
		}
		encoder := yaml.NewEncoder(&out)
		encoder.SetIndent(2)
		encoder.CompactSeqIndent()
		err := encoder.Encode(struct {
			APIVersion string `yaml:"apiVersion"`
			Kind       string `yaml:"kind"`
			Metadata   named  `yaml:"metadata"`
			Spec       spec   `yaml:"spec"`
		}{v1alpha1.APIVersion, r.kind, named{r.name}, r.spec})
		if err := cmp.Or(err, encoder.Close()); err != nil {
			return nil, err
		}
	}
	return out.Bytes(), nil
}
