package importer

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"allotment.dev/allotment/fn/untyped"
)

// fieldRules say what becomes of each field of one part of an object. A field that they do not know is a to-do.
type fieldRules struct {
	// read are the fields that the import carries over or reports by itself, with spaces between.
	read string
	// same has the values that make no difference, most of them the API server's defaults.
	same    map[string]any
	remarks map[string]remark
}

var (
	placedByPlatform = toDo("where pods run is part of a plan. Ask your platform team for one with this placement.")
	notRestricted    = toDo("an App's pods keep to the restricted Pod Security level. Check that it works without.")
	rolledByApp      = harmless("an App starts each new pod before it stops an old one, and keeps its own releases.")
	onTerminal       = harmless("use allotment run for a terminal.")
	logEnd           = harmless("a failure is told by the end of the log.")
	volumeOwner      = harmless("volumes are given to the App's group when their top folder has another.")

	deploymentFields = fieldRules{
		read: "replicas selector template strategy",
		same: map[string]any{"revisionHistoryLimit": 10, "progressDeadlineSeconds": 600, "minReadySeconds": 0, "paused": false},
		remarks: map[string]remark{
			"revisionHistoryLimit": rolledByApp, "progressDeadlineSeconds": rolledByApp, "minReadySeconds": rolledByApp,
			"paused": toDo("the App runs the template as it is written, which the Deployment may not have rolled out."),
		},
	}
	podFields = fieldRules{
		read: "containers initContainers volumes imagePullSecrets securityContext terminationGracePeriodSeconds serviceAccountName serviceAccount",
		same: map[string]any{
			"restartPolicy": "Always", "dnsPolicy": "ClusterFirst", "schedulerName": "default-scheduler", "automountServiceAccountToken": false,
			"enableServiceLinks": false, "hostNetwork": false, "hostPID": false, "hostIPC": false, "hostUsers": true, "shareProcessNamespace": false,
		},
		remarks: map[string]remark{
			"nodeSelector": placedByPlatform, "tolerations": placedByPlatform, "nodeName": placedByPlatform,
			"affinity":                  toDo("an App's pods prefer different nodes and zones. For any other rule, ask your platform team for a plan."),
			"topologySpreadConstraints": toDo("an App's pods prefer different nodes and zones, and do not insist."),
			"hostNetwork":               notRestricted, "hostPID": notRestricted, "hostIPC": notRestricted,
			"automountServiceAccountToken": toDo("an App's pods have no token for the Kubernetes API."),
			"enableServiceLinks":           toDo("an App gets no variables such as REDIS_SERVICE_HOST. Set those that it reads."),
		},
	}
	containerFields = fieldRules{
		read: "name image command args env envFrom ports resources volumeMounts securityContext lifecycle restartPolicy " +
			"imagePullPolicy readinessProbe livenessProbe startupProbe",
		same: map[string]any{"terminationMessagePath": "/dev/termination-log", "terminationMessagePolicy": "File", "stdin": false, "tty": false},
		remarks: map[string]remark{
			"terminationMessagePath": logEnd, "terminationMessagePolicy": logEnd, "stdin": onTerminal, "tty": onTerminal,
			"workingDir": toDo("the program starts in its image's own folder. Have the command change to the other."),
		},
	}
	securityFields = fieldRules{
		read: "runAsUser runAsGroup fsGroup runAsNonRoot capabilities seccompProfile",
		same: map[string]any{
			"allowPrivilegeEscalation": false, "privileged": false, "readOnlyRootFilesystem": false, "procMount": "Default", "fsGroupChangePolicy": "OnRootMismatch",
		},
		remarks: map[string]remark{
			"allowPrivilegeEscalation": notRestricted, "privileged": notRestricted, "fsGroupChangePolicy": volumeOwner,
			"readOnlyRootFilesystem": toDo("an App may write wherever its user may. Your platform team can forbid that with an overlay."),
		},
	}
	portFields  = fieldRules{read: "name containerPort", same: map[string]any{"protocol": "TCP", "hostPort": 0}, remarks: map[string]remark{"hostPort": notRestricted}}
	mountFields = fieldRules{read: "name mountPath subPath readOnly", same: map[string]any{"mountPropagation": "None"}}
	fileFields  = fieldRules{
		read: "name secretName items key path",
		same: map[string]any{"defaultMode": 0o644, "mode": 0o644, "optional": false},
		remarks: map[string]remark{
			"defaultMode": fileMode, "mode": fileMode, "optional": toDo("an App waits for what it mounts. Create it, or remove the entry of files."),
		},
	}
	fileMode      = toDo("an App's files have the mode 0644. Run a script through its interpreter, and copy a key that has to be private.")
	scratchFields = fieldRules{same: map[string]any{"medium": ""}, remarks: map[string]remark{
		"medium": toDo("a scratch folder is on the node's disk."), "sizeLimit": toDo("a scratch folder has no limit of its own."),
	}}

	// bookkeeping matches the annotations that tools write for themselves.
	bookkeeping = regexp.MustCompile(`^(checksum[/-]|([\w-]+\.)*(kubectl\.kubernetes\.io|deployment\.kubernetes\.io|helm\.sh|argoproj\.io|fluxcd\.io|config\.kubernetes\.io)/|` +
		`kubernetes\.io/change-cause$)`)
)

// rest reports each field of a part that is set and that nothing carries over. of names the part for a to-do.
func (c *conversion) rest(about *resource, of string, part field, rules fieldRules) {
	values := untyped.Map(part.value)
	for _, name := range slices.Sorted(maps.Keys(values)) {
		same, known := rules.same[name]
		if isEmpty(values[name]) || slices.Contains(strings.Fields(rules.read), name) || known && fmt.Sprint(same) == fmt.Sprint(values[name]) {
			continue
		}
		switch r, known := rules.remarks[name]; {
		case !known:
			c.todof(about, part.at.key(name), "The field %s of %s is not imported: Allotment has no equivalent.", name, of)
		case r.toDo:
			c.todof(about, part.at.key(name), "The field %s of %s is not imported: %s", name, of, r.text)
		default:
			c.notef(part.at.key(name), "not imported: %s", r.text)
		}
	}
}

func isEmpty(value any) bool {
	switch v := value.(type) {
	case map[string]any:
		return len(v) == 0
	case []any:
		return len(v) == 0
	default:
		return v == nil || v == ""
	}
}

// annotationsOf returns the keys of the annotations that may mean something. Their values can be secret, and are never printed.
func annotationsOf(metadata field, but ...string) []string {
	keys := slices.Sorted(maps.Keys(untyped.Map(metadata.value, "annotations")))
	return slices.DeleteFunc(keys, func(key string) bool { return bookkeeping.MatchString(key) || slices.Contains(but, key) })
}

func (c *conversion) reportAnnotations(about *resource, of string, metadata field, but ...string) {
	if keys := annotationsOf(metadata, but...); len(keys) > 0 {
		c.todof(about, metadata.at.key("annotations"), "These annotations of %s are not imported: %s. If one is needed, your platform team can add it with an overlay.",
			of, strings.Join(keys, ", "))
	}
}
