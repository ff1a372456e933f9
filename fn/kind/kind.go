// Package kind is the contract between the engine and a kind.
//
// A kind is a pure function from a Request to a Result. It says which children the spec calls for and how each is doing. The
// engine does the rest, for every kind alike: labels, name conflicts, retention, holds, credentials, bindings, Pod Security,
// overlays, policies, readiness and conditions.
package kind

import (
	"errors"
	"fmt"

	"allotment.dev/allotment/fn/api/v1alpha1"
)

// Kind builds one kind of resource.
type Kind interface {
	// Build returns what the resource should consist of.
	//
	// An error that is a *Problem is a refusal: it is shown on the resource, and every child stays as it is. Any other error
	// is fatal, which changes nothing either. To refuse and still let scaling or a status through, set Result.Held.
	Build(req *Request) (*Result, error)
}

// Func is a Kind made of a function.
type Func func(req *Request) (*Result, error)

// Build calls f.
func (f Func) Build(req *Request) (*Result, error) { return f(req) }

// Problem says why something is not as the spec asks, and what to do about it.
//
// The message is stored in a condition, so it must be the same from call to call and hold no secret.
type Problem struct { //nolint:errname // It is a condition first, and an error only to be returned from Build.
	Reason  v1alpha1.Reason
	Message string

	// Field is the path of the one field that the problem is about, such as spec.plan, or "". The message starts with it, and the
	// command line uses it to point at the line. A path that starts with blueprint is in the function's input.
	Field string
}

// Problemf returns a Problem with a formatted message.
func Problemf(reason v1alpha1.Reason, format string, args ...any) *Problem {
	return &Problem{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// FieldProblemf returns a Problem about one field.
func FieldProblemf(reason v1alpha1.Reason, field, format string, args ...any) *Problem {
	return &Problem{Reason: reason, Field: field, Message: field + ": " + fmt.Sprintf(format, args...)}
}

// AsProblem returns the Problem that an error is or wraps, with its reason and field. Any other error becomes an InternalError, and
// nil stays nil.
func AsProblem(err error) *Problem {
	if problem, ok := errors.AsType[*Problem](err); ok || err == nil {
		return problem
	}
	return &Problem{Reason: v1alpha1.ReasonInternalError, Message: err.Error()}
}

func (p *Problem) Error() string { return p.Message }
