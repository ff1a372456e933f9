package expr

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/google/cel-go/interpreter"
)

// Error says what is wrong with an expression. It never holds a variable's value.
type Error struct {
	// Field is the path of the expression in its tree. It is empty for a Program, and for a tree that is one string.
	Field string

	Message string

	// Absent lists what the expression read, if it failed on a key or an index that is not there. Where the culprit can be
	// told, it is the only one, and its path ends at the missing key.
	Absent []Read
}

func (e *Error) Error() string {
	if e.Field == "" {
		return e.Message
	}
	return e.Field + ": " + e.Message
}

// at returns a copy of the error for a field.
func (e *Error) at(field string) *Error {
	placed := *e
	placed.Field = field
	return &placed
}

func tooLarge() *Error {
	return &Error{Message: fmt.Sprintf("the result passes the limit of %d MiB and %d levels", maxScopeSize>>20, maxDepth)}
}

func tooCostlyTogether() *Error {
	return &Error{Message: fmt.Sprintf("the expressions together pass the cost limit of %d steps", maxScopeCost)}
}

const noSuchKey = "no such key: "

// valueFree matches the part of a CEL error that is known to hold no value. The rest of its errors can quote one.
var valueFree = regexp.MustCompile(`^(no such key|index out of (bounds|range)|no such overload|(division|modulus) by zero|` +
	`(unsigned integer|integer|duration|timestamp) overflow|type conversion error from '?[a-z_.]+'? to '[A-Za-z_.]+'|` +
	`optional\.none\(\) dereference|error parsing regexp|illegal base64 data|invalid RFC 3339 timestamp|invalid substring range|` +
	`invalid UTF-8|insert failed|error during formatting|lists\.range)`)

func (p *Program) explain(cause error, s *Scope) *Error {
	source := excerpt(p.source)
	if own, ok := errors.AsType[*Error](cause); ok {
		return &Error{Message: source + ": " + own.Message}
	}
	if errors.As(cause, &interpreter.EvalCancelledError{}) {
		return &Error{Message: fmt.Sprintf("%s: it passes the cost limit of %d steps", source, maxCost)}
	}
	switch known := valueFree.FindString(cause.Error()); known {
	case "":
		return &Error{Message: source + ": it cannot be evaluated with these values"}
	case "no such overload":
		return &Error{Message: source + ": a value has the wrong type for its operator or function. " +
			"Convert it with string() or int(), or an optional with orValue()"}
	case "no such key", "index out of bounds":
		for _, read := range p.reads {
			_, found := s.lookup(read.Path)
			if found < len(read.Path) && cause.Error() == noSuchKey+read.Path[found] {
				read.Path = read.Path[: found+1 : found+1]
				return &Error{Message: read.String() + " is not set", Absent: []Read{read}}
			}
		}
		return &Error{Message: source + ": " + known, Absent: p.reads}
	default:
		return &Error{Message: source + ": " + known}
	}
}

// excerpt quotes the start of an expression on one line.
func excerpt(source string) string {
	const most = 80
	runes := []rune(strings.Join(strings.Fields(source), " "))
	if len(runes) > most {
		runes = append(runes[:most], '.', '.', '.')
	}
	return "`" + string(runes) + "`"
}
