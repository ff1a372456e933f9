package expr

import (
	"regexp"
	"regexp/syntax"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
)

const (
	// parseUnits is the price of parsing one byte of a pattern, and compileUnits that of compiling one instruction.
	parseUnits   = 16
	compileUnits = 12
	// matchedBytes is how much text one instruction can be tried on for a unit.
	matchedBytes = 16
	// classRunes is how many bounds of a class such as \pL count as an instruction. The compiler can copy them for each repeat.
	classRunes = 8
)

// pattern is a compiled regular expression, with about how many instructions it has.
type pattern struct {
	*regexp.Regexp
	instructions int
}

// matches stands in for CEL's, which compiles its pattern on every call. A short pattern such as (a?){1000} makes a long program,
// so the price goes by the program.
func (m *meter) matches(text, source ref.Val) ref.Val {
	subject, isText := text.(types.String)
	written, isPattern := source.(types.String)
	if !isText || !isPattern {
		return types.NoSuchOverloadErr()
	}
	p, known := m.scope.patterns[written]
	if !known {
		m.spendInside(len(written) * parseUnits)
		parsed, err := syntax.Parse(string(written), syntax.Perl)
		if err != nil {
			return types.WrapErr(err)
		}
		p.instructions = instructions(parsed)
		m.spendInside(p.instructions * compileUnits)
		if p.Regexp, err = regexp.Compile(string(written)); err != nil {
			return types.WrapErr(err)
		}
		if m.scope.patterns == nil {
			m.scope.patterns = map[types.String]pattern{}
		}
		m.scope.patterns[written] = p
	}
	m.spendInside((len(written) + (1+len(subject))*p.instructions) / matchedBytes)
	return types.Bool(p.MatchString(string(subject)))
}

func instructions(re *syntax.Regexp) int {
	n := 1 + len(re.Rune)/classRunes
	if re.Op == syntax.OpLiteral {
		n = len(re.Rune)
	}
	for _, sub := range re.Sub {
		n += instructions(sub)
	}
	if re.Op == syntax.OpRepeat {
		n *= max(re.Min, re.Max, 1)
	}
	return n
}
