package expr

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"reflect"
	"slices"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"

	"allotment.dev/allotment/fn/object"
)

const (
	// smallObject is the most bytes that are quicker to read again than to remember.
	smallObject = 512
	// fewSearches is how often a Scope searches large maps before it indexes them. Most blueprints never get that far.
	fewSearches = 256
)

// adapter turns variables into CEL's values. With a scope, it decodes each map, list and long text once, however often a loop reads it.
type adapter struct{ scope *Scope }

// encoding identifies an object by where its bytes are.
type encoding struct {
	start  *byte
	length int
}

func (a adapter) NativeToValue(v any) ref.Val {
	switch v := v.(type) {
	case ref.Val:
		return v
	case object.Object:
		if v.IsMap() {
			return lazyMap{v, a}
		}
		return a.decode(v)
	case map[string]any:
		return types.NewStringInterfaceMap(a, v)
	case []any:
		return types.NewDynamicList(a, v)
	default:
		return types.DefaultTypeAdapter.NativeToValue(v)
	}
}

// decode decodes an object, but not the values of a map.
func (a adapter) decode(o object.Object) ref.Val {
	wire := o.Wire()
	if a.scope == nil || len(wire) == 0 || len(wire) <= smallObject && !o.IsMap() && !isList(o) {
		return a.decodeAfresh(o)
	}
	key := encoding{start: &wire[0], length: len(wire)}
	value, known := a.scope.decoded[key]
	if !known {
		if a.scope.decoded == nil {
			a.scope.decoded = map[encoding]ref.Val{}
		}
		value = a.decodeAfresh(o)
		a.scope.decoded[key] = value
	}
	return value
}

func isList(o object.Object) bool {
	for range o.Items() {
		return true
	}
	return false
}

func (a adapter) decodeAfresh(o object.Object) ref.Val {
	if !o.IsMap() {
		return a.convert(o.Value())
	}
	entries := map[string]any{}
	for key, value := range o.Entries() {
		if value.Exists() {
			entries[key] = value
		}
	}
	return types.NewStringInterfaceMap(a, entries)
}

// convert turns a fresh JSON value into CEL's, with all that is inside it, so that a loop does not do so on each read.
func (a adapter) convert(v any) ref.Val {
	switch v := v.(type) {
	case []any:
		all := make([]ref.Val, len(v))
		for i, item := range v {
			all[i] = a.convert(item)
		}
		return types.NewRefValList(a, all)
	case map[string]any:
		for key, value := range v {
			v[key] = a.convert(value)
		}
	}
	return a.NativeToValue(v)
}

// itemsOf returns the quickest way to get a list's items.
func itemsOf(list traits.Lister) func(i int) ref.Val {
	if all, ok := list.Value().([]ref.Val); ok && len(all) == items(list) {
		return func(i int) ref.Val { return all[i] }
	}
	return func(i int) ref.Val { return list.Get(types.Int(i)) }
}

// keysOf gives a map's keys in any order. CEL's iterator copies them all first, by reflection.
func keysOf(m traits.Mapper) iter.Seq[ref.Val] {
	return func(yield func(ref.Val) bool) {
		switch entries := decodedMap(m).Value().(type) {
		case map[ref.Val]ref.Val:
			maps.Keys(entries)(yield)
		case map[string]any:
			maps.Keys(entries)(func(key string) bool { return yield(types.String(key)) })
		default:
			for it := m.Iterator(); it.HasNext() == types.True; {
				if !yield(it.Next()) {
					return
				}
			}
		}
	}
}

func decodedMap(m traits.Mapper) traits.Mapper {
	if lazy, ok := m.(lazyMap); ok {
		return lazy.decoded()
	}
	return m
}

// field is o.At(key), which goes through the keys one by one.
func (a adapter) field(o object.Object, key string) object.Object {
	if a.scope == nil || len(o.Wire()) <= smallObject || !o.IsMap() {
		return o.At(key)
	}
	if a.scope.searches++; a.scope.searches <= fewSearches {
		return o.At(key)
	}
	entries, _ := a.decode(o).Value().(map[string]any)
	value, _ := entries[key].(object.Object)
	return value
}

// lazyMap looks a key up in an object's encoded form, and decodes the object only for what needs all of it.
type lazyMap struct {
	object  object.Object
	adapter adapter
}

func (m lazyMap) Find(key ref.Val) (ref.Val, bool) {
	name, ok := key.(types.String)
	if value := m.adapter.field(m.object, string(name)); ok && value.Exists() {
		return m.adapter.NativeToValue(value), true
	}
	return nil, false
}

func (m lazyMap) Get(key ref.Val) ref.Val {
	if value, found := m.Find(key); found {
		return value
	}
	return types.NewErr(noSuchKey+"%v", key)
}

func (m lazyMap) Contains(key ref.Val) ref.Val {
	_, found := m.Find(key)
	return types.Bool(found)
}

func (m lazyMap) decoded() traits.Mapper {
	entries, _ := m.adapter.decode(m.object).(traits.Mapper)
	return entries
}

func (m lazyMap) ConvertToNative(t reflect.Type) (any, error) {
	return adapter{}.NativeToValue(m.object.Map()).ConvertToNative(t)
}

func (m lazyMap) ConvertToType(t ref.Type) ref.Val { return m.decoded().ConvertToType(t) }
func (m lazyMap) Equal(other ref.Val) ref.Val      { return m.decoded().Equal(other) }
func (m lazyMap) Iterator() traits.Iterator        { return m.decoded().Iterator() }
func (m lazyMap) Size() ref.Val                    { return m.decoded().Size() }
func (m lazyMap) IsZeroValue() bool                { return m.Size() == types.IntZero }
func (m lazyMap) Type() ref.Type                   { return types.MapType }
func (m lazyMap) Value() any                       { return m.object }

// orderedMap iterates over a map's keys in order.
type orderedMap struct{ traits.Mapper }

func (m orderedMap) Iterator() traits.Iterator {
	return types.NewRefValList(adapter{}, sortedKeys(m.Mapper)).Iterator()
}

func sortedKeys(m traits.Mapper) []ref.Val {
	keys := slices.Collect(keysOf(m))
	slices.SortFunc(keys, func(a, b ref.Val) int {
		if byType := cmp.Compare(a.Type().TypeName(), b.Type().TypeName()); byType != 0 {
			return byType
		}
		if a, ok := a.(traits.Comparer); ok {
			order, _ := a.Compare(b).(types.Int)
			return int(order)
		}
		return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b))
	})
	return keys
}
