package expr

import (
	"fmt"
	"math"
	"slices"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
)

// maxExactInt is the largest integer that survives the function protocol, which carries numbers as floats.
const maxExactInt = 1 << 53

// unwrap returns what an optional holds, or any other value as it is. Each optional counts as a byte of the result, since
// lists can share any number of them.
func (s *Scope) unwrap(v ref.Val) (value ref.Val, present bool) {
	for {
		optional, ok := v.(*types.Optional)
		if !ok {
			return v, true
		}
		if s.size++; !optional.HasValue() {
			return nil, false
		}
		v = optional.GetValue()
	}
}

// export makes a fresh JSON value of a result. Empty optionals are left out of lists and maps.
func (s *Scope) export(v ref.Val, depth int) (any, *Error) {
	v, present := s.unwrap(v)
	if !present {
		return nil, nil
	}
	if !s.produce(0) || depth > maxDepth {
		return nil, tooLarge()
	}
	switch v := v.(type) {
	case types.String:
		if !s.produce(len(v)) {
			return nil, tooLarge()
		}
		return string(v), nil
	case types.Null:
		return nil, nil
	case types.Bool:
		return bool(v), nil
	case types.Int:
		if v > maxExactInt || v < -maxExactInt {
			return nil, &Error{Message: "an integer beyond 2^53 would lose digits on its way to Crossplane. Write it with string()"}
		}
		return int64(v), nil
	case types.Uint:
		return s.export(types.Int(min(v, math.MaxInt64)), depth)
	case types.Double:
		if math.IsNaN(float64(v)) || math.IsInf(float64(v), 0) {
			return nil, &Error{Message: "the result is not a finite number"}
		}
		return float64(v), nil
	case types.Timestamp, types.Duration:
		return s.export(v.ConvertToType(types.StringType), depth)
	case types.Bytes:
		return nil, &Error{Message: "the result is bytes. Make text of it with string() or base64.encode()"}
	case traits.Mapper:
		return s.exportMap(v, depth)
	case traits.Lister:
		return s.exportList(v, depth)
	default:
		return nil, &Error{Message: fmt.Sprintf("a %s has no form in JSON", v.Type().TypeName())}
	}
}

func (s *Scope) exportList(list traits.Lister, depth int) (any, *Error) {
	out := []any{}
	for it := list.Iterator(); it.HasNext() == types.True; {
		if item, present := s.unwrap(it.Next()); present {
			value, err := s.export(item, depth+1)
			if err != nil {
				return nil, err
			}
			out = append(out, value)
		}
	}
	return out, nil
}

func (s *Scope) exportMap(m traits.Mapper, depth int) (any, *Error) {
	if lazy, ok := m.(lazyMap); ok {
		if !s.produce(len(lazy.object.Wire())) {
			return nil, tooLarge()
		}
		return lazy.object.Map(), nil
	}
	var names []types.String
	for it := m.Iterator(); it.HasNext() == types.True; {
		name, ok := it.Next().(types.String)
		if !ok {
			return nil, &Error{Message: "a map's keys must be strings. Write them with string()"}
		}
		s.produce(len(name))
		names = append(names, name)
	}
	slices.Sort(names)
	out := map[string]any{}
	for _, name := range names {
		if item, present := s.unwrap(m.Get(name)); present {
			value, err := s.export(item, depth+1)
			if err != nil {
				return nil, err
			}
			out[string(name)] = value
		}
	}
	return out, nil
}
