package database

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	input "allotment.dev/allotment/input/v1alpha1"
)

// archiveDelay is the longest that a commit waits to be archived, and so the most that a restore can miss.
const archiveDelay = time.Minute

// trackStatements is the parameter by which the operator knows to load pg_stat_statements.
const trackStatements = statStatements + ".track"

// replayLimits must be at least the source's while a backup is replayed.
var replayLimits = []string{"max_connections", "max_locks_per_transaction", "max_prepared_transactions"}

var followMemory = []string{"shared_buffers", "effective_cache_size", "maintenance_work_mem", "work_mem"}

// parameters are the server's configuration.
type parameters struct {
	findings

	values map[string]string
}

// parameters returns what follows from the plan and the volume, and over it the spec's own.
func (d *database) parameters(size resource.Quantity, r restore) parameters {
	memory, disk := d.plan.Memory.Value()>>20, size.Value()>>20
	values := map[string]string{
		"max_connections":      "100",
		"shared_buffers":       megabytes(max(memory/4, 16)),
		"effective_cache_size": megabytes(max(memory*3/4, 16)),
		"maintenance_work_mem": megabytes(clamp(memory/16, 16, 2048)),
		"work_mem":             megabytes(clamp(memory/256, 2, 256)),

		// With the defaults, the log alone would fill a volume of 1.5 GB.
		"min_wal_size":  "32MB",
		"max_wal_size":  megabytes(clamp(disk/8, 64, 16384)),
		"wal_keep_size": megabytes(clamp(disk/20, 32, 512)),
		// By default, the primary keeps its log for a standby that is away until the volume is full.
		"max_slot_wal_keep_size": megabytes(disk / 4),
	}
	if d.cluster.kept() {
		// It keeps its own, but for those that have to fit the plan's memory once the plan sizes it.
		maps.DeleteFunc(values, func(name, _ string) bool { return d.keptPlan() != "" || !slices.Contains(followMemory, name) })
	}
	if d.spec.Backup != nil {
		values["archive_timeout"] = strconv.Itoa(int(archiveDelay.Seconds())) + "s"
	}
	if slices.Contains(d.spec.Extensions, statStatements) {
		if c := d.cluster; !c.kept() || !c.loadsStatStatements() {
			values[trackStatements] = "top"
		} else if has := c.Text("spec", "postgresql", "parameters", trackStatements); has != "" {
			values[trackStatements] = has
		}
	}

	var refusal *kind.Problem
	for _, name := range slices.Sorted(maps.Keys(d.spec.Parameters)) {
		value := string(d.spec.Parameters[name])
		if problem := checkParameter(d.req.Settings.Postgres.Parameters, name, value); problem != nil {
			refusal = cmp.Or(refusal, problem)
			continue
		}
		values[name] = value
	}

	for _, name := range replayLimits {
		theirs, _ := strconv.Atoi(r.parameters.Text(name))
		if ours, _ := strconv.Atoi(values[name]); theirs > ours {
			values[name] = strconv.Itoa(theirs)
		}
	}
	return parameters{findings{refusal: refusal}, values}
}

func megabytes(n int64) string { return strconv.FormatInt(n, 10) + "MB" }

func clamp(n, lowest, highest int64) int64 { return min(max(n, lowest), highest) }

// checkParameter checks the value as well as the name: PostgreSQL ignores a bad value when it reloads, and then does not start.
func checkParameter(allowed map[string]input.PostgresParameter, name, value string) *kind.Problem {
	rule, listed := allowed[name]
	if !listed || rule.Forbidden {
		names := slices.DeleteFunc(slices.Sorted(maps.Keys(allowed)), func(name string) bool { return allowed[name].Forbidden })
		return kind.FieldProblemf(v1alpha1.ReasonInvalidSpec, "spec.parameters",
			"%q may not be set. Ask the platform team to allow it, or use one of: %s.", sentence(name), strings.Join(names, ", "))
	}
	if slices.Contains(rule.Values, value) {
		return nil
	}

	choices := rule.Values
	if len(rule.Range) > 0 || len(rule.Values) == 0 {
		low, high, ok := parseRange(rule.Range)
		if !ok {
			return kind.Problemf(v1alpha1.ReasonInvalidSettings,
				"The setting postgres.parameters.%s needs values, or a range of two values of one kind, such as [1MB, 1GB]. "+
					"Ask the platform team to correct it.", name)
		}
		if got, ok := parseAmount(value); ok && got.fits(high) && low.value <= got.value && got.value <= high.value {
			return nil
		}
		choices = append([]string{rule.Range[0] + " to " + rule.Range[1]}, choices...)
	}
	return kind.FieldProblemf(v1alpha1.ReasonInvalidSpec, "spec.parameters."+name, "%q is not allowed. Use %s.", value, strings.Join(choices, ", or "))
}

// amount is a number, in bytes or milliseconds if it has a unit.
type amount struct {
	value     float64
	dimension dimension
}

type dimension int

const (
	whole dimension = iota
	decimal
	bytes
	duration
)

var (
	// PostgreSQL reads a leading zero as octal.
	amountSyntax = regexp.MustCompile(`^(-?(?:0|[1-9][0-9]*))(\.[0-9]+)?([a-zA-Z]*)$`)

	units = map[string]amount{
		"":   {1, whole},
		"kB": {1 << 10, bytes}, "MB": {1 << 20, bytes}, "GB": {1 << 30, bytes}, "TB": {1 << 40, bytes},
		"ms": {1, duration}, "s": {1e3, duration}, "min": {60e3, duration}, "h": {3600e3, duration}, "d": {86400e3, duration},
	}
)

func parseAmount(text string) (amount, bool) {
	match := amountSyntax.FindStringSubmatch(text)
	if match == nil {
		return amount{}, false
	}
	number, err := strconv.ParseFloat(match[1]+match[2], 64)
	unit, known := units[match[3]]
	if unit.dimension == whole && match[2] != "" {
		unit.dimension = decimal
	}
	return amount{number * unit.value, unit.dimension}, err == nil && known
}

func parseRange(bounds []string) (low, high amount, ok bool) {
	if len(bounds) != 2 {
		return low, high, false
	}
	low, lowOK := parseAmount(bounds[0])
	high, highOK := parseAmount(bounds[1])
	return low, high, lowOK && highOK && low.fits(high)
}

// fits reports whether the amount can stand where the other can.
func (a amount) fits(other amount) bool {
	return a.dimension == other.dimension || (a.dimension == whole && other.dimension == decimal)
}
