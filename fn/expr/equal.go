package expr

import (
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
)

// equal stands in for CEL's ==, and pays as it goes.
func (m *meter) equal(a, b ref.Val, depth int) bool {
	m.spendInside(1 + min(textLength(a), textLength(b))/comparedBytes)
	if depth > maxWeighedDepth {
		m.spendInside(tooMuch)
	}
	switch a := a.(type) {
	case types.String, types.Int:
	case *types.Optional:
		if b, ok := b.(*types.Optional); ok && a.HasValue() && b.HasValue() {
			return m.equal(a.GetValue(), b.GetValue(), depth+1)
		}
	case traits.Lister:
		b, ok := b.(traits.Lister)
		return ok && m.equalLists(a, b, depth)
	case traits.Mapper:
		b, ok := b.(traits.Mapper)
		return ok && m.equalMaps(decodedMap(a), decodedMap(b), depth)
	}
	return types.Equal(a, b) == types.True
}

func (m *meter) equalLists(a, b traits.Lister, depth int) bool {
	n := items(a)
	if m.spendInside(listUnits); n != items(b) {
		return false
	}
	itemOfA, itemOfB := itemsOf(a), itemsOf(b)
	for i := range n {
		if !m.equal(itemOfA(i), itemOfB(i), depth+1) {
			return false
		}
	}
	return true
}

// equalMaps goes on past a difference. The entries come in any order, and the cost must not depend on that.
func (m *meter) equalMaps(a, b traits.Mapper, depth int) bool {
	if items(a) != items(b) {
		return false
	}
	m.spendInside(mapUnits + entryUnits*items(a))
	same := true
	for key := range keysOf(a) {
		m.spendInside(compared(key) - 1)
		value, _ := a.Find(key)
		other, found := b.Find(key)
		same = found && value != nil && m.equal(value, other, depth+1) && same
	}
	return same
}

// contains stands in for CEL's in, on a list.
func (m *meter) contains(list traits.Lister, wanted ref.Val) bool {
	item := itemsOf(list)
	for i := range items(list) {
		if m.equal(wanted, item(i), 0) {
			return true
		}
	}
	return false
}
