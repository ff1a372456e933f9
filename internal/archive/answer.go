package archive

import (
	"encoding/json"

	"allotment.dev/allotment/fn/object"
)

// Answer is what a script leaves in its container's termination message. Whoever may see the pod can read it.
type Answer struct {
	// Fault is one of the keys of faults if the script has failed.
	Fault string `json:"fault,omitempty"`

	// Archive is the folder that was found or written. After a search, it is empty if the bucket has no backup.
	Archive string `json:"archive,omitempty"`

	// Snapshot is restic's name for one backup of files, and Time is when that began.
	Snapshot string `json:"snapshot,omitempty"`
	Time     string `json:"time,omitempty"`

	// Earliest is the Time of the oldest backup that the archive still has.
	Earliest string `json:"earliest,omitempty"`

	// Files says that the snapshot has a volume's files. Sealed has its generated values, encrypted.
	Files  bool   `json:"files,omitempty"`
	Sealed string `json:"sealed,omitempty"`
}

// FaultUnknown is a failure that no script has explained.
const FaultUnknown = "unknown"

const faultMemory = "memory"

// faults has the sentence for each word that a script fails with. A program's own message would change from try to try.
var faults = map[string]string{
	"unreachable": "The bucket does not answer. Check that it is up, and the endpoint in its binding.",
	"certificate": "The bucket's certificate is not trusted. Put its authority in the binding, under ca.crt.",
	"denied":      "The bucket refuses the access keys in its binding. They need the right to list, read, write and delete objects.",
	"no-bucket":   "The server knows no such bucket. Check the bucket and the endpoint in its binding.",
	"not-s3":      "The endpoint answers, but does not list what is written to it. Check that it is an S3 service.",
	"wrong-key":   "The key does not open the archive. Give keySecret the key that the backups were taken with.",
	"no-archive":  "The bucket has no such archive. Name one of the folders at its top.",
	"no-snapshot": "The archive has no complete backup from that time or before it. Choose a later time, or another archive.",
	"incomplete":  "No backup in the archive is known to have every file. Get what there is with restic, or remove the archive to start without it.",
	"unreadable":  "Some files cannot be read, and the log names them. Make them readable for the user that the pods run as.",
	"locked":      "Another run has locked the archive. The lock of a run that was killed ends after half an hour.",
	"full":        "There is no room left, in the volume or in the bucket. Ask for more.",
	faultMemory:   "The pod ran out of memory. Ask the platform team to give it more, with an overlay.",
	FaultUnknown:  "The cause is in the log.",
}

// Explain returns the sentences that describe a fault and its fix.
func Explain(fault string) string {
	if text, ok := faults[fault]; ok {
		return text
	}
	return faults[FaultUnknown]
}

// AnswerOf returns what a pod has last said, if it has said anything. A container that is started again has said it before.
func AnswerOf(pod object.Object) (answer Answer, given bool) {
	for _, list := range []string{"initContainerStatuses", "containerStatuses"} {
		for status := range pod.Items("status", list) {
			exit := status.At("state", "terminated")
			if !exit.Exists() {
				exit = status.At("lastState", "terminated")
			}
			var said Answer
			isAnswer := json.Unmarshal([]byte(exit.Text("message")), &said) == nil
			switch {
			case !exit.Exists():
			case exit.Text("reason") == "OOMKilled":
				return Answer{Fault: faultMemory}, true
			case isAnswer && said.Fault != "":
				return said, true
			case exit.Int("exitCode") != 0:
				return Answer{Fault: FaultUnknown}, true
			case isAnswer && list == "containerStatuses":
				return said, true
			}
		}
	}
	return Answer{}, false
}
