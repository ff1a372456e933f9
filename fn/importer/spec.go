package importer

// spec has the fields of every kind that an import sets, in the order in which a person would write them. The API's own types
// would come out in alphabetical order, with the image somewhere below the variables.
type spec struct {
	App              string            `yaml:"app,omitempty"`
	Type             string            `yaml:"type,omitempty"`
	Image            string            `yaml:"image,omitempty"`
	Source           *source           `yaml:"source,omitempty"`
	Static           *static           `yaml:"static,omitempty"`
	ImagePullSecrets []named           `yaml:"imagePullSecrets,omitempty,flow"`
	Command          []string          `yaml:"command,omitempty,flow"`
	Args             []string          `yaml:"args,omitempty,flow"`
	Schedule         string            `yaml:"schedule,omitempty"`
	TimeZone         string            `yaml:"timeZone,omitempty"`
	Port             int               `yaml:"port,omitempty"`
	Protocol         string            `yaml:"protocol,omitempty"`
	Ports            []port            `yaml:"ports,omitempty,flow"`
	Adopt            *adopt            `yaml:"adopt,omitempty,flow"`
	Version          int               `yaml:"version,omitempty"`
	Plan             string            `yaml:"plan,omitempty"`
	Storage          string            `yaml:"storage,omitempty"`
	Instances        int               `yaml:"instances,omitempty"`
	Pooler           *struct{}         `yaml:"pooler,omitempty"`
	Databases        []string          `yaml:"databases,omitempty,flow"`
	Extensions       []string          `yaml:"extensions,omitempty,flow"`
	Parameters       map[string]string `yaml:"parameters,omitempty"`
	Eviction         string            `yaml:"eviction,omitempty"`
	Public           bool              `yaml:"public,omitempty"`
	Replicas         int               `yaml:"replicas,omitempty"`
	Autoscaling      *autoscaling      `yaml:"autoscaling,omitempty"`
	Suspended        bool              `yaml:"suspended,omitempty"`
	RunAsUser        int               `yaml:"runAsUser,omitempty"`
	RunAsGroup       *int              `yaml:"runAsGroup,omitempty"`
	StopTimeout      string            `yaml:"stopTimeout,omitempty"`
	HealthCheck      *healthCheck      `yaml:"healthCheck,omitempty,flow"`
	Domains          []string          `yaml:"domains,omitempty"`
	Paths            []string          `yaml:"paths,omitempty,flow"`
	PreDeploy        *preDeploy        `yaml:"preDeploy,omitempty"`
	Processes        []part            `yaml:"processes,omitempty"`
	Sidecars         []part            `yaml:"sidecars,omitempty"`
	Disk             *disk             `yaml:"disk,omitempty"`
	Scratch          []string          `yaml:"scratch,omitempty,flow"`
	Files            []files           `yaml:"files,omitempty"`
	Uses             []use             `yaml:"uses,omitempty"`
	EnvFrom          []envFrom         `yaml:"envFrom,omitempty"`
	Env              []variable        `yaml:"env,omitempty"`
}

// part is a process or a sidecar, which have some of an App's fields.
type part struct {
	Name string `yaml:"name"`
	Spec spec   `yaml:",inline"`
}

type named struct {
	Name string `yaml:"name"`
}

type adopt struct {
	Cluster string `yaml:"cluster"`
}

type source struct {
	Git        string     `yaml:"git"`
	Branch     string     `yaml:"branch,omitempty"`
	Commit     string     `yaml:"commit,omitempty"`
	Folder     string     `yaml:"folder,omitempty"`
	Dockerfile string     `yaml:"dockerfile,omitempty"`
	Secret     string     `yaml:"secret,omitempty"`
	Env        []variable `yaml:"env,omitempty"`
}

type static struct {
	Folder    string     `yaml:"folder,omitempty"`
	Fallback  string     `yaml:"fallback,omitempty"`
	Redirects []redirect `yaml:"redirects,omitempty"`
	Headers   []header   `yaml:"headers,omitempty"`
}

type redirect struct {
	From string `yaml:"from"`
	To   string `yaml:"to"`
}

type header struct {
	Path  string `yaml:"path,omitempty"`
	Name  string `yaml:"name"`
	Value string `yaml:"value"`
}

type port struct {
	Name string `yaml:"name"`
	Port int    `yaml:"port"`
}

type autoscaling struct {
	MinReplicas   int `yaml:"minReplicas,omitempty"`
	MaxReplicas   int `yaml:"maxReplicas,omitempty"`
	CPUPercent    int `yaml:"cpuPercent,omitempty"`
	MemoryPercent int `yaml:"memoryPercent,omitempty"`
}

type healthCheck struct {
	Path    string   `yaml:"path,omitempty"`
	Port    int      `yaml:"port,omitempty"`
	Host    string   `yaml:"host,omitempty"`
	Command []string `yaml:"command,omitempty"`
}

type preDeploy struct {
	Command []string `yaml:"command,flow"`
}

type disk struct {
	Size      string      `yaml:"size"`
	MountPath string      `yaml:"mountPath"`
	Mounts    []diskMount `yaml:"mounts,omitempty"`
}

type diskMount struct {
	Folder    string `yaml:"folder"`
	MountPath string `yaml:"mountPath"`
}

type files struct {
	MountPath string  `yaml:"mountPath"`
	Secret    string  `yaml:"secret,omitempty"`
	ConfigMap string  `yaml:"configMap,omitempty"`
	Key       string  `yaml:"key,omitempty"`
	Content   *string `yaml:"content,omitempty"`
}

type use struct {
	Kind     string `yaml:"kind"`
	Name     string `yaml:"name"`
	Database string `yaml:"database,omitempty"`
	Prefix   string `yaml:"prefix,omitempty"`
}

type envFrom struct {
	Secret    string `yaml:"secret,omitempty"`
	ConfigMap string `yaml:"configMap,omitempty"`
}

type variable struct {
	Name          string      `yaml:"name"`
	Value         *string     `yaml:"value,omitempty"`
	Template      string      `yaml:"template,omitempty"`
	From          *bindingKey `yaml:"from,omitempty,flow"`
	FromSecret    *secretKey  `yaml:"fromSecret,omitempty,flow"`
	FromConfigMap *secretKey  `yaml:"fromConfigMap,omitempty,flow"`
	Generate      bool        `yaml:"generate,omitempty"`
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
