package settings

import (
	"encoding/json"
	"errors"
	"fmt"
)

// Error is a fault in the layers that were given to Load.
type Error struct {
	// Layer is the index of the layer that has the fault. It is the last one when the fault shows only once they are merged.
	Layer int
	// Field is the path of the setting, such as plans.App.small.memory, or "".
	Field string

	source string
	cause  error
}

func (e *Error) Error() string { return e.source + ": " + e.cause.Error() }

func (e *Error) Unwrap() error { return e.cause }

func newError(layer int, source string, cause error) *Error {
	e := &Error{Layer: layer, source: source, cause: cause}
	if placed, ok := errors.AsType[placedError](cause); ok {
		e.Field = placed.FieldPath()
	} else if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](cause); ok {
		e.Field = mistyped.Field
	}
	return e
}

// A placedError knows the setting that it is about, as the strict decoder's errors do.
type placedError interface {
	error
	FieldPath() string
}

type fieldError struct {
	error

	path string
}

func (e fieldError) FieldPath() string { return e.path }

// fieldErrorf returns an error about one setting, whose message starts with its path.
func fieldErrorf(path, format string, args ...any) error {
	return fieldError{fmt.Errorf("%s: %w", path, fmt.Errorf(format, args...)), path}
}
