package importer

import (
	"regexp"
	"strings"
)

var (
	secretWord = regexp.MustCompile(`(?i)(PASSWORD|PASSWD|PASSPHRASE|SECRET|TOKEN|APIKEY|CREDENTIAL|(PASS|KEY|_SK)$|` +
		`(^|[^A-Z])(PASS|PWD|PW|KEYS?|SALT|PEPPER|DSN|AUTH|WEBHOOK)([^A-Z]|$))`)
	// aboutSecret ends the name of a setting that concerns a secret and is none.
	aboutSecret = regexp.MustCompile(`(?i)[_.-](FILE|PATH|DIR|TTL|PORT|HOST|NAME|USER|USERNAME|ENABLED|LENGTH|LIFETIME|EXPIRY|EXPIRES_IN|` +
		`TIMEOUT|SECONDS|MINUTES|HOURS|DAYS|METHOD|MODE|TYPE|PROVIDER|ALGORITHM|PREFIX|HEADER|ISSUER|AUDIENCE|DOMAIN|TOKENS|VERSION|TAG|IMAGE|SOCK|REPLICAS)$`)
	// namesURL ends the name of a variable that is a secret only if its value shows one, or if knowing it is all it takes.
	namesURL = regexp.MustCompile(`(?i)_(URL|URI|ENDPOINT)$`)
	// secretValue is a password in a URL or a connection string, a private key, or a token or webhook of a well-known shape.
	secretValue = regexp.MustCompile(`(?i:://[^/@\s]*:[^@\s]+@|\w:[^@\s]+@tcp\(|(password|pwd|secret|token|api_?key|sig)"?\s*[=:]\s*[^$\s])|` +
		`PRIVATE KEY-----|\b([rs]k_live_|[rs]k_test_|sk-\w{2}|gh[pousr]_|github_pat_|glpat-|xox[abp]-|AKIA[A-Z0-9]{16}|eyJ[\w-]+\.eyJ)|` +
		`hooks\.slack\.com/\w+/|discord(app)?\.com/api/webhooks/|\.webhook\.office\.com/|api\.telegram\.org/bot\d|` + withheldMark)
	// switchOrPath is a value that is no secret, whatever its variable is called.
	switchOrPath = regexp.MustCompile(`^(?i:|true|false|yes|no|on|off|none|0|1|/run/secrets/\S+|(/[\w.-]+)+\.[a-z]{3,4})$`)
	// secretSetting is a line of a configuration file that gives a value to something named like a secret.
	secretSetting = regexp.MustCompile(`(?i)(passw|\bpass\b|requirepass|secret|token|key\b|credential)\w*["']?(>|\s*[=:]\s*|[ \t]+)["']?[^\s/$<{]`)
	secretFlag    = regexp.MustCompile(`(?i)(^|\s)--?[\w.-]*(password|requirepass|secret|token|api-?key)[= ]"?[^$\s"-]|\bcurl\b[^|;&]* (-u|--user) ?\S+:[^$\s]|` +
		`\b(redis|valkey)-cli\b[^|;&]* (-a|--pass) "?[^$\s"]`)
)

func isSecretName(name string) bool {
	if namesURL.MatchString(name) {
		return strings.Contains(strings.ToUpper(name), "WEBHOOK")
	}
	return secretWord.MatchString(name) && !aboutSecret.MatchString(name)
}

// isSecret errs towards yes: a wrong yes costs one line to undo, and a wrong no puts a secret into Git.
func isSecret(name, value string) bool {
	return secretValue.MatchString(value) || isSecretName(name) && !switchOrPath.MatchString(value)
}

func commandHasSecret(words []string) bool {
	line := strings.Join(words, " ")
	return secretFlag.MatchString(line) || secretValue.MatchString(line)
}
