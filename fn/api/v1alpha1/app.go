package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// App runs a container image, or one built from Git, as a web service, a private service, a worker, a cron job or a static site.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:subresource:scale:specpath=.spec.replicas,statuspath=.status.replicas,selectorpath=.status.selector
// +kubebuilder:printcolumn:name="URL",type=string,JSONPath=`.status.url`
// +kubebuilder:printcolumn:name="Type",type=string,JSONPath=`.spec.type`,priority=1
// +kubebuilder:printcolumn:name="Pods",type=integer,JSONPath=`.status.readyReplicas`,priority=1
// +kubebuilder:printcolumn:name="Image",type=string,JSONPath=`.status.image`,priority=1
// +kubebuilder:validation:XValidation:rule="!has(self.spec.processes) || self.spec.processes.all(p, size(self.metadata.name) + size(p.name) < 52)",fieldPath=".spec.processes",message="<the App's name>-<the process's name> may have 52 characters at most: shorten one of them"
// +kubebuilder:printcolumn:name="Backed-Up",type=string,JSONPath=".status.conditions[?(@.type=='BackedUp')].status",priority=1
type App struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// What to run, and how.
	Spec AppSpec `json:"spec"`

	// What is running.
	// +optional
	Status AppStatus `json:"status,omitzero"`
}

// AppType says how an App runs and who can reach it.
// +kubebuilder:validation:Enum=Web;Private;Worker;Cron;Static
type AppType string

// Types of App.
const (
	AppWeb     AppType = "Web"
	AppPrivate AppType = "Private"
	AppWorker  AppType = "Worker"
	AppCron    AppType = "Cron"
	AppStatic  AppType = "Static"
)

// Protocol is what an App speaks on its port.
// +kubebuilder:validation:Enum=HTTP;GRPC;TCP
type Protocol string

// Protocols.
const (
	ProtocolHTTP Protocol = "HTTP"
	ProtocolGRPC Protocol = "GRPC"
	ProtocolTCP  Protocol = "TCP"
)

// AppSpec says what an App runs, and how.
//
// +kubebuilder:validation:XValidation:rule="has(self.image) || has(self.source)",fieldPath=".image",message="an App needs something to run: add an image such as registry.example.com/shop:1.4, or a source to build one from"
// +kubebuilder:validation:XValidation:rule="!has(self.image) || !has(self.source)",fieldPath=".source",message="image and source both say what to run: remove one of them"
// +kubebuilder:validation:XValidation:rule="!has(self.static) || self.type == 'Static'",fieldPath=".static",message="only a Static App has static: remove it, or set type to Static"
// +kubebuilder:validation:XValidation:rule="self.type != 'Static' || !(has(self.command) || has(self.args) || has(self.port) || has(self.ports) || has(self.protocol) || has(self.healthCheck) || has(self.disk) || has(self.processes) || has(self.sidecars))",fieldPath=".type",message="a Static App runs no program of yours: remove command, args, port, ports, protocol, healthCheck, disk, processes and sidecars, or set type to Web"
// +kubebuilder:validation:XValidation:rule="!has(self.port) || self.type in ['Web', 'Private', 'Static']",fieldPath=".port",message="a Worker or Cron App does not listen: remove port, or set type to Web or Private"
// +kubebuilder:validation:XValidation:rule="!has(self.healthCheck) || self.type in ['Web', 'Private', 'Static'] || self.type == 'Worker' && (has(self.healthCheck.command) || has(self.healthCheck.port))",fieldPath=".healthCheck",message="a Worker or Cron App does not listen: remove healthCheck, or set type to Web or Private. A Worker's healthCheck may have a command or a port"
// +kubebuilder:validation:XValidation:rule="!has(self.domains) || size(self.domains) == 0 || self.type in ['Web', 'Static']",fieldPath=".domains",message="only a Web or Static App has domains: remove domains, or set type to Web"
// +kubebuilder:validation:XValidation:rule="has(self.schedule) || self.type != 'Cron'",fieldPath=".schedule",message="a Cron App needs a schedule: add one such as '0 3 * * *'"
// +kubebuilder:validation:XValidation:rule="!has(self.schedule) || self.type == 'Cron'",fieldPath=".schedule",message="only a Cron App has a schedule: remove schedule, or set type to Cron"
// +kubebuilder:validation:XValidation:rule="!has(self.timeZone) || self.type == 'Cron'",fieldPath=".timeZone",message="only a Cron App has a time zone: remove timeZone, or set type to Cron"
// +kubebuilder:validation:XValidation:rule="!has(self.replicas) || self.type != 'Cron'",fieldPath=".replicas",message="a Cron App runs one pod at a time: remove replicas, and use suspended to stop it"
// +kubebuilder:validation:XValidation:rule="!has(self.autoscaling) || self.type != 'Cron'",fieldPath=".autoscaling",message="a Cron App runs one pod at a time: remove autoscaling"
// +kubebuilder:validation:XValidation:rule="!has(self.replicas) || !has(self.autoscaling)",fieldPath=".replicas",message="replicas and autoscaling both set the number of pods: remove one of them"
// +kubebuilder:validation:XValidation:rule="!has(self.disk) || !has(self.replicas) || self.replicas <= 1",fieldPath=".replicas",message="only one pod can have a disk: set replicas to 1, or keep the files in a Bucket"
// +kubebuilder:validation:XValidation:rule="!has(self.disk) || !has(self.autoscaling)",fieldPath=".autoscaling",message="only one pod can have a disk: remove autoscaling, or keep the files in a Bucket"
// +kubebuilder:validation:XValidation:rule="!has(self.disk) || !has(self.files) || self.files.all(f, f.mountPath != self.disk.mountPath)",fieldPath=".disk.mountPath",message="one of files is mounted at the same path: give each its own folder"
// +kubebuilder:validation:XValidation:rule="!has(self.env) || !(self.type in ['Web', 'Private', 'Static']) || self.env.all(e, e.name != 'PORT')",fieldPath=".env",message="PORT would be set twice: remove it from env, and set port"
// +kubebuilder:validation:XValidation:rule="!has(self.env) || !has(self.uses) || size(self.uses) == 0 || self.env.all(e, e.name != 'SERVICE_BINDING_ROOT')",fieldPath=".env",message="SERVICE_BINDING_ROOT would be set twice, since uses sets it: remove it from env"
// +kubebuilder:validation:XValidation:rule="!has(self.env) || !has(self.uses) || self.uses.all(u, self.env.all(e, e.name != ((has(u.prefix) ? u.prefix : \"\") + (u.kind == 'Cache' ? 'REDIS' : u.kind == 'Bucket' ? 'AWS_ENDPOINT' : u.kind == 'App' ? u.name.replace('-', '_').upperAscii() : u.kind.upperAscii()) + '_URL') || has(u.except) && e.name in u.except))",fieldPath=".env",message="a variable would be set twice, by env and by uses: remove it from env, or give that entry of uses a prefix, or name it in that entry's except"
// +kubebuilder:validation:XValidation:rule="!has(self.env) || !has(self.uses) || self.uses.all(u, u.kind != 'Bucket' || ['BUCKET_NAME', 'AWS_REGION', 'AWS_ACCESS_KEY_ID', 'AWS_SECRET_ACCESS_KEY'].all(v, self.env.all(e, e.name != (has(u.prefix) ? u.prefix : \"\") + v || has(u.except) && e.name in u.except)))",fieldPath=".env",message="a variable would be set twice, by env and by a Bucket in uses: remove it from env, or give that entry of uses a prefix, or name it in that entry's except"
// +kubebuilder:validation:XValidation:rule="!has(self.paths) || self.type in ['Web', 'Static']",fieldPath=".paths",message="only a Web or Static App has paths: remove paths, or set type to Web"
// +kubebuilder:validation:XValidation:rule="!has(self.protocol) || self.type == 'Private' || self.type == 'Web' && self.protocol != 'TCP'",fieldPath=".protocol",message="a Web App speaks HTTP or GRPC, and a Private App TCP too: remove protocol, or change type"
// +kubebuilder:validation:XValidation:rule="!has(self.ports) || self.type in ['Web', 'Private', 'Static']",fieldPath=".ports",message="a Worker or Cron App has no Service: remove ports, or set type to Web or Private"
// +kubebuilder:validation:XValidation:rule="!has(self.ports) || self.ports.all(p, p.port != 80 && p.port != self.?port.orValue(8080))",fieldPath=".ports",message="the Service already answers on 80 and on port: remove that entry of ports"
// +kubebuilder:validation:XValidation:rule="!has(self.timeout) || self.type == 'Cron'",fieldPath=".timeout",message="only a Cron App has a timeout: remove it, or use stopTimeout for how long a pod may take to stop"
// +kubebuilder:validation:XValidation:rule="!has(self.processes) || self.processes.all(p, !has(p.paths)) || self.type == 'Web' && self.?protocol.orValue('HTTP') == 'HTTP'",fieldPath=".processes",message="only the processes of a Web App that speaks HTTP have paths: remove paths, or change type or protocol"
// +kubebuilder:validation:XValidation:rule="!has(self.processes) || self.processes.all(p, !has(p.paths) || p.paths.all(x, (has(self.paths) && !(x in self.paths) || !has(self.paths) && x != '/') && self.processes.exists_one(q, has(q.paths) && x in q.paths)))",fieldPath=".processes",message="two processes would serve the same path, and the main one serves / unless paths says otherwise: give each its own"
// +kubebuilder:validation:XValidation:rule="!has(self.scratch) || self.scratch.all(s, (!has(self.files) || self.files.all(f, f.mountPath != s)) && (!has(self.disk) || self.disk.mountPath != s))",fieldPath=".scratch",message="the disk or one of files is mounted at the same path: give each its own"
// +kubebuilder:validation:XValidation:rule="!has(self.disk) || !has(self.disk.mounts) || self.disk.mounts.all(m, m.mountPath != self.disk.mountPath && (!has(self.files) || self.files.all(f, f.mountPath != m.mountPath)) && (!has(self.scratch) || !(m.mountPath in self.scratch)))",fieldPath=".disk.mounts",message="the disk, one of files or one of scratch is mounted at the same path: give each its own"
// +kubebuilder:validation:XValidation:rule="!has(self.backup) || !has(self.disk)",fieldPath=".backup",message="this would leave out the disk: move it to disk.backup, which takes the generated values too"
type AppSpec struct {
	// The container image, such as registry.example.com/shop:1.4. Changing it makes a release.
	// +optional
	// +kubebuilder:validation:MaxLength=512
	// +kubebuilder:validation:XValidation:rule="self.matches('^[a-zA-Z0-9][a-zA-Z0-9._:/@+-]*$') && !self.contains('://')",message="write an image such as registry.example.com/shop:1.4, with no spaces and no scheme"
	Image string `json:"image,omitempty"`

	// A Git repository to build the image from, in place of image.
	// +optional
	Source *Source `json:"source,omitempty"`

	// Web has a Service and a route from outside the cluster. Private has a Service only. Worker has neither.
	// Cron runs to completion on a schedule. Static is reached as Web is, and serves the files of a folder.
	// +optional
	// +kubebuilder:default=Web
	Type AppType `json:"type,omitempty"`

	// What a Static App serves.
	// +optional
	Static *Static `json:"static,omitempty"`

	// The program and its arguments, in place of the image's ENTRYPOINT. No shell reads them, and $(NAME) is not expanded.
	// +optional
	Command Arguments `json:"command,omitempty"`

	// Arguments in place of the image's CMD. No shell reads them, and $(NAME) is not expanded.
	// +optional
	Args Arguments `json:"args,omitempty"`

	// Secrets in this namespace that hold the credentials of a private registry.
	// +optional
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=8
	ImagePullSecrets []ImagePullSecret `json:"imagePullSecrets,omitempty"`

	// The port that a Web or Private App listens on, also given to it as PORT. 8080 when absent.
	// Its Service answers on this port and on 80.
	// +optional
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=65535
	Port int32 `json:"port,omitempty"`

	// What the App speaks on that port: HTTP, which includes WebSockets, GRPC without TLS, or for a Private App any other TCP.
	// HTTP when absent.
	// +optional
	Protocol Protocol `json:"protocol,omitempty"`

	// Further TCP ports that the App listens on. Its Service answers on them, inside the cluster only.
	// +optional
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=8
	// +kubebuilder:validation:XValidation:rule="self.all(a, self.exists_one(b, a.port == b.port))",message="two entries have the same port: remove one"
	Ports []Port `json:"ports,omitempty"`

	// The size of each pod: small, medium, large, or another plan in the platform's settings.
	// +optional
	// +kubebuilder:default=small
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	Plan string `json:"plan,omitempty"`

	// The number of pods. 1 when absent. Leave it out with autoscaling.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1000
	Replicas *int32 `json:"replicas,omitempty"`

	// Lets the number of pods follow the load. The cluster needs a metrics server.
	// +optional
	Autoscaling *Autoscaling `json:"autoscaling,omitempty"`

	// When a Cron App runs: minute, hour, day of the month, month and day of the week, as in "0 3 * * *". Runs do not overlap.
	// +optional
	// +kubebuilder:validation:MaxLength=128
	// +kubebuilder:validation:XValidation:rule="self.matches('^([*]|([0-5]?[0-9])(-([0-5]?[0-9]))?)(/[1-9][0-9]?)?(,([*]|([0-5]?[0-9])(-([0-5]?[0-9]))?)(/[1-9][0-9]?)?)* +([*]|([01]?[0-9]|2[0-3])(-([01]?[0-9]|2[0-3]))?)(/[1-9][0-9]?)?(,([*]|([01]?[0-9]|2[0-3])(-([01]?[0-9]|2[0-3]))?)(/[1-9][0-9]?)?)* +([*]|(0?[1-9]|[12][0-9]|3[01])(-(0?[1-9]|[12][0-9]|3[01]))?)(/[1-9][0-9]?)?(,([*]|(0?[1-9]|[12][0-9]|3[01])(-(0?[1-9]|[12][0-9]|3[01]))?)(/[1-9][0-9]?)?)* +([*]|(0?[1-9]|1[0-2]|(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec))(-(0?[1-9]|1[0-2]|(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)))?)(/[1-9][0-9]?)?(,([*]|(0?[1-9]|1[0-2]|(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec))(-(0?[1-9]|1[0-2]|(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)))?)(/[1-9][0-9]?)?)* +([*]|([0-6]|(?i:sun|mon|tue|wed|thu|fri|sat))(-([0-6]|(?i:sun|mon|tue|wed|thu|fri|sat)))?)(/[1-9][0-9]?)?(,([*]|([0-6]|(?i:sun|mon|tue|wed|thu|fri|sat))(-([0-6]|(?i:sun|mon|tue|wed|thu|fri|sat)))?)(/[1-9][0-9]?)?)*$')",message="write five fields, as in '0 3 * * *': minute (0-59), hour (0-23), day of the month (1-31), month (1-12) and day of the week (0-6, from Sunday)"
	// +kubebuilder:validation:XValidation:rule="!self.matches('(^|[ ,])([1-9][0-9]-0?[0-9]|2[0-9]-[0-1][0-9]|3[0-9]-[0-2][0-9]|4[0-9]-[0-3][0-9]|5[0-9]-[0-4][0-9]|0?1-0?0|0?2-0?[0-1]|0?3-0?[0-2]|0?4-0?[0-3]|0?5-0?[0-4]|0?6-0?[0-5]|0?7-0?[0-6]|0?8-0?[0-7]|0?9-0?[0-8])($|[ ,/])')",message="a range runs backwards: write 22-23,0-2 in place of 22-2"
	Schedule string `json:"schedule,omitempty"`

	// The time zone of the schedule, such as Europe/Paris. UTC when absent.
	// +optional
	// +kubebuilder:validation:MaxLength=64
	// +kubebuilder:validation:XValidation:rule="self.matches('^[A-Z][A-Za-z0-9_+/-]*$') && self != 'Local' && timestamp('2000-01-01T00:00:00Z').getHours(self) >= 0",message="write a name from the tz database, such as Europe/Paris or UTC"
	TimeZone string `json:"timeZone,omitempty"`

	// How long a run of a Cron App may last, such as 10m or 1h30m. 12h when absent.
	// +optional
	// +kubebuilder:validation:MaxLength=16
	// +kubebuilder:validation:XValidation:rule="self.matches('^([0-9]{1,5}[hms])+$') && duration(self) >= duration('1s') && duration(self) <= duration('168h')",message="write a time from 1s to 168h, such as 90s or 10m"
	Timeout string `json:"timeout,omitempty"`

	// How long after SIGTERM a pod is killed, such as 90s or 10m. 30s when absent.
	// +optional
	// +kubebuilder:validation:MaxLength=16
	// +kubebuilder:validation:XValidation:rule="self.matches('^([0-9]{1,5}[hms])+$') && duration(self) >= duration('1s') && duration(self) <= duration('1h')",message="write a time from 1s to 1h, such as 90s or 10m"
	StopTimeout string `json:"stopTimeout,omitempty"`

	// How the App shows that it works. When absent, a Web or Private App does so by accepting a connection on its port.
	// A pod has five minutes to pass it for the first time.
	// +optional
	HealthCheck *HealthCheck `json:"healthCheck,omitempty"`

	// A Web App's hosts, beside <name>.<namespace>.<the platform's domain>. A host belongs to the namespace that claimed it first.
	// *.shop.example.com stands for the hosts below that name.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=20
	// +kubebuilder:validation:items:MaxLength=253
	// +kubebuilder:validation:items:XValidation:rule="self.matches('^([*][.])?([a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?[.])+[a-z]([a-z0-9-]{0,61}[a-z0-9])?$')",message="write a host such as shop.example.com or *.shop.example.com: in lower case, with no scheme, port or path"
	Domains []string `json:"domains,omitempty"`

	// The path prefixes that a Web App serves on its hosts. / when absent. The Apps of a namespace may share a host by path.
	// +optional
	Paths Paths `json:"paths,omitempty"`

	// Further processes, such as workers and cron jobs. They have the App's image, variables and files, and are released with it.
	// +optional
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=16
	Processes []Process `json:"processes,omitempty"`

	// Containers that run beside the program in each of the App's pods. They start before it, in this order, and stop after it.
	// +optional
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=4
	Sidecars []Sidecar `json:"sidecars,omitempty"`

	// Environment variables. Pods roll when a value that they read changes.
	// +optional
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=128
	// +kubebuilder:validation:XValidation:rule="self.all(a, self.exists_one(b, a.name == b.name))",message="two variables have the same name: remove or rename one"
	// +kubebuilder:validation:XValidation:rule="self.map(e, size(e.name) + (has(e.value) ? size(bytes(e.value)) : has(e.template) ? size(bytes(e.template)) : 0) + 2 * (has(e.fromSecret) ? size(e.fromSecret.name) + size(e.fromSecret.key) : has(e.fromConfigMap) ? size(e.fromConfigMap.name) + size(e.fromConfigMap.key) : has(e.from) ? 170 + size(e.from.key) : 0)).sum() <= 65536",message="the variables add up to more than 64 KiB: move large values to a ConfigMap or Secret"
	Env []EnvVar `json:"env,omitempty"`

	// Secrets and ConfigMaps whose every key becomes a variable. A later one wins over an earlier one, and env and uses over all.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=16
	EnvFrom []EnvSource `json:"envFrom,omitempty"`

	// Read-only files: a Secret or ConfigMap as a folder, one of its keys as a file, or a file whose content is written here.
	// +optional
	// +listType=map
	// +listMapKey=mountPath
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:XValidation:rule="self.map(f, has(f.content) ? size(bytes(f.content)) : 0).sum() <= 65536",message="the files' content adds up to more than 64 KiB: move large files to a ConfigMap"
	Files []Files `json:"files,omitempty"`

	// Paths of empty, writable folders, such as /tmp. Each pod has its own, shares them with its sidecars, and loses them when it goes.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=16
	Scratch []MountPath `json:"scratch,omitempty"`

	// Databases, Buckets, Caches, Apps and other resources in this namespace that the App connects to.
	// Each sets variables, such as DATABASE_URL, and has its binding mounted under $SERVICE_BINDING_ROOT.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:XValidation:rule="self.all(a, self.exists_one(b, ((has(a.prefix) ? a.prefix : '') + (a.kind == 'Cache' ? 'REDIS' : a.kind == 'Bucket' ? 'AWS_ENDPOINT' : a.kind == 'App' ? a.name.replace('-', '_').upperAscii() : a.kind.upperAscii()) + '_URL') == ((has(b.prefix) ? b.prefix : '') + (b.kind == 'Cache' ? 'REDIS' : b.kind == 'Bucket' ? 'AWS_ENDPOINT' : b.kind == 'App' ? b.name.replace('-', '_').upperAscii() : b.kind.upperAscii()) + '_URL')))",message="two entries would set the same variable: give one a prefix, such as REPORTS_"
	Uses []Use `json:"uses,omitempty"`

	// A command, such as a migration, that runs once for each release, before any pod of that release.
	// While it runs, and if it fails, the release before keeps serving.
	// +optional
	PreDeploy *PreDeploy `json:"preDeploy,omitempty"`

	// A volume that outlives pods and releases. An App with a disk has one pod, and is down for a moment at each release.
	// +optional
	Disk *Disk `json:"disk,omitempty"`

	// Backs up the generated values of an App that has no disk. With a disk, disk.backup takes them along.
	// +optional
	Backup *FileBackup `json:"backup,omitempty"`

	// The ID of the user that the App runs as. Never root.
	// +optional
	// +kubebuilder:default=1000
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=2147483647
	// +kubebuilder:validation:XValidation:rule="self > 0",message="an App cannot run as root: use the ID of the image's own user, or leave it out for 1000"
	RunAsUser int64 `json:"runAsUser,omitempty"`

	// The ID of the group that the App runs as, and that owns its volumes. The same number as runAsUser when absent.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=2147483647
	RunAsGroup *int64 `json:"runAsGroup,omitempty"`

	// Any text, such as today's date. A change to it replaces the pods, and is not a release.
	// +optional
	// +kubebuilder:validation:MaxLength=256
	Restart string `json:"restart,omitempty"`

	// Stops every pod and starts no run. The disk, generated values and hosts are kept.
	// +optional
	Suspended bool `json:"suspended,omitempty"`

	// Retain keeps the disk and generated values when the App is deleted, for an App of the same name to find. Delete removes them.
	// +optional
	// +kubebuilder:default=Retain
	DeletionPolicy DeletionPolicy `json:"deletionPolicy,omitempty"`
}
