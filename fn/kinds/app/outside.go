package app

import "allotment.dev/allotment/fn/kind"

// This file has what someone who moves a workload to an App has to know of its pods.

// StartSeconds is how long a pod has to pass its health check for the first time.
const StartSeconds = startSeconds

// ServerSelector returns the labels that pick the pods of an App's main process.
func ServerSelector(name string) map[string]string {
	return (&app{Request: &kind.Request{Kind: "App", Name: name}}).selector(componentServer)
}
