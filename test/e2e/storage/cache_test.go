//go:build e2e

// Package storage tests Bucket and Cache on a real cluster.
package storage

import (
	"strconv"
	"strings"
	"testing"

	"allotment.dev/allotment/test/e2e/harness"
)

func want(t *testing.T, what, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("%s: want %q, got %q", what, want, got)
	}
}

// pods selects the pods of a resource.
func pods(kind, name string) string {
	return "--selector=allotment.dev/kind=" + kind + ",allotment.dev/name=" + name
}

// info returns one figure of a server's INFO.
func info(t *testing.T, n *harness.Tenant, server, name string) int {
	t.Helper()
	for line := range strings.Lines(n.Admin.Exec(server, "valkey-cli", "info")) {
		if value, ok := strings.CutPrefix(strings.TrimSpace(line), name+":"); ok {
			figure, err := strconv.Atoi(value)
			if err != nil {
				t.Fatal(err)
			}
			return figure
		}
	}
	t.Fatalf("INFO has no %s", name)
	return 0
}

func TestCache(t *testing.T) {
	const server, key = "deployment/jobs-cache", "/key/next?prefix=JOBS_"
	n := harness.New(t)
	n.ApplyFile("examples/cache")
	n.WaitHealthy("cache/pages", "cache/jobs", "app/shop")
	site := n.Site("shop")
	site.Put("/key/home", "welcome")
	site.Put(key, "weed the beans")
	want(t, "a key through REDIS_URL", site.Get("/key/home"), "welcome")

	password := n.Secret("jobs-cache")["password"]
	ping := func(password string) (answer string) {
		// A Service refuses connections for a moment after its only pod is ready. A wrong password is an answer, and no error.
		harness.Eventually(t, "the Service to connect", func() (err error) {
			answer, err = n.Admin.Try("exec", server, "--", "env", "REDISCLI_AUTH="+password, "valkey-cli", "-h", "jobs-cache", "ping")
			return err
		})
		return answer
	}
	want(t, "the right password", ping(password), "PONG")
	if arguments := n.Admin.Exec(server, "cat", "/proc/1/cmdline"); strings.Contains(arguments, password) || !strings.Contains(arguments, "valkey") {
		t.Error("want Valkey as the first process, and no password among its arguments")
	}

	n.Delete("pods", pods("Cache", "jobs"))
	want(t, "the key after a restart", site.Get(key), "weed the beans")

	n.Delete("cache/jobs", "--cascade=foreground")
	n.WaitGone(server, "secret/jobs-cache")
	n.ApplyFile("examples/cache")
	n.WaitHealthy("cache/jobs")
	want(t, "the key after an undelete", site.Get(key), "weed the beans")
	want(t, "the password after an undelete", n.Secret("jobs-cache")["password"], password)

	n.Patch("cache/jobs", "spec: {credentialsVersion: 2}")
	n.WaitHealthy("cache/jobs")
	if got := ping(password); !strings.Contains(got, "NOAUTH") {
		t.Errorf("the old password after a rotation: want NOAUTH, got %q", got)
	}
	want(t, "the new password", ping(n.Secret("jobs-cache")["password"]), "PONG")
	want(t, "the key after a rotation", site.Get(key), "weed the beans")

	// The documented way to stop keeping keys.
	n.Patch("cache/jobs", "spec: {storage: null}")
	n.WaitHealthy("cache/jobs")
	want(t, "the key without the field", site.Get(key), "weed the beans")
	n.Delete("persistentvolumeclaim/jobs-cache")
	n.WaitField("cache/jobs", ".status.storage", "")
	n.WaitHealthy("cache/jobs")
	want(t, "the log without the volume", strconv.Itoa(info(t, n, server, "aof_enabled")), "0")
}

func TestCacheFull(t *testing.T) {
	cases := []struct{ name, spec, figure string }{
		{"evicts", "{}", "evicted_keys"},
		{"refuses", "{eviction: noeviction}", "total_error_replies"},
		{"persistent", "{storage: 1Gi}", "evicted_keys"},
	}
	n := harness.New(t)
	// A small plan is quick to fill, and leaves the least room for error.
	n.Settings("plans: {Cache: {small: {cpu: 100m, memory: 64Mi}}}")
	for _, tc := range cases {
		n.Applyf("apiVersion: allotment.dev/v1alpha1\nkind: Cache\nmetadata: {name: %s}\nspec: %s", tc.name, tc.spec)
	}
	for _, tc := range cases {
		server := "deployment/" + tc.name + "-cache"
		n.WaitHealthy("cache/" + tc.name)

		// 2048 keys of 64 KiB are twice the plan's memory.
		replies := n.Admin.Exec(server, "sh", "-c", `value=$(head -c 65536 /dev/zero | tr '\0' x)
			for i in $(seq 2048); do printf '*3\r\n$3\r\nSET\r\n$%d\r\n%d\r\n$65536\r\n%s\r\n' ${#i} $i "$value"; done |
			valkey-cli --pipe --pipe-timeout 300 2>&1 | sort -u`)
		if !strings.Contains(replies, "replies: 2048") || strings.Contains(replies, "OOM command not allowed") != (tc.name == "refuses") {
			t.Errorf("%s: the replies:\n%s", tc.name, replies)
		}
		if got := info(t, n, server, tc.figure); got < 1024 {
			t.Errorf("%s: %s: want half of the keys or more, got %d", tc.name, tc.figure, got)
		}
		want(t, tc.name+": restarts", n.Kubectl("get", "pods", pods("Cache", tc.name), "-o", "jsonpath={..restartCount}"), "0")
	}
}
