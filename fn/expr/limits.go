package expr

const (
	// maxSource is the length of one expression, in characters.
	maxSource = 16 << 10
	// maxCost is what one expression may spend, in steps.
	maxCost = 100_000
	// maxScopeCost is what all the expressions of a Scope may spend together.
	maxScopeCost = 1_000_000
	// unitsPerStep divides a step into the units in which work is counted. A unit is about one operation, or one list item.
	unitsPerStep = 4
	// callDiscount divides what the work inside functions counts towards maxCost, so that one expression can compare or search
	// values of some size. It counts in full towards maxScopeCost.
	callDiscount = 4
	// maxScopeSize is about how many bytes a Scope may produce. gRPC's default limit on a message is the same.
	maxScopeSize = 4 << 20
	// maxRange is the length of a lists.range.
	maxRange = 10_000
	// maxDepth is how deeply a tree or a result may nest.
	maxDepth = 100
	// valueSize is what a value counts for, beside its text.
	valueSize = 8
)
