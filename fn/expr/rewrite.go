package expr

import (
	"maps"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
)

const (
	// smallBranch is the most work that is paid for whether or not its branch is taken.
	smallBranch = 8
	// scopesPerUnit is how many enclosing comprehensions a name is looked for in, for one unit.
	scopesPerUnit = 4
	// maxTypeSize is the most parts that a type keeps. CEL's checker takes time for each, and {v: v} doubles them.
	maxTypeSize = 16
)

// rewriter adds to a parsed expression the calls that keep it orderly and bounded. None of them changes a value.
type rewriter struct {
	factory ast.ExprFactory
	places  *ast.SourceInfo
	lastID  int64
}

// extent is what can be told of an expression from its text.
type extent struct {
	// work is the units that one evaluation takes, beside those that are paid for as it runs.
	work int
	// typeSize is the most parts that its type can have: list(map(string, int)) has four.
	typeSize int
}

// scopes gives the typeSize of each name that a comprehension binds, and counts the comprehensions.
type scopes struct {
	typeSizes map[string]int
	depth     int
}

func (s scopes) with(typeSize int, names ...string) scopes {
	inner := scopes{typeSizes: map[string]int{}, depth: s.depth}
	maps.Copy(inner.typeSizes, s.typeSizes)
	for _, name := range names {
		inner.typeSizes[name] = typeSize
	}
	return inner
}

// rewrite changes a parsed expression in place, and returns the work to be paid for before each evaluation.
func rewrite(tree *ast.AST) int {
	r := rewriter{factory: ast.NewExprFactory(), places: tree.SourceInfo(), lastID: ast.MaxID(tree)}
	return r.visit(tree.Expr(), scopes{}).work
}

func (r *rewriter) id() int64 {
	r.lastID++
	return r.lastID
}

// wrap makes an expression the last argument of a call that stands in its place.
func (r *rewriter) wrap(e ast.Expr, function string, before ...ast.Expr) {
	inner := r.factory.NewUnspecifiedExpr(r.id())
	inner.SetKindCase(e)
	if place, ok := r.places.GetOffsetRange(e.ID()); ok {
		r.places.SetOffsetRange(inner.ID(), place)
	}
	e.SetKindCase(r.factory.NewCall(e.ID(), function, append(before, inner)...))
}

// payAt has some work paid for each time that an expression is evaluated.
func (r *rewriter) payAt(e ast.Expr, work int) {
	r.wrap(e, spendFunction, r.factory.NewLiteral(r.id(), types.Int(work)))
}

func (r *rewriter) visit(e ast.Expr, in scopes) extent {
	x := extent{work: 1, typeSize: 1}
	switch e.Kind() {
	case ast.IdentKind:
		x = extent{work: 1 + in.depth/scopesPerUnit, typeSize: max(1, in.typeSizes[e.AsIdent()])}
	case ast.SelectKind:
		x = r.visit(e.AsSelect().Operand(), in)
		x.work++
	case ast.CallKind:
		x = r.call(e.AsCall(), in)
	case ast.ListKind:
		for i, item := range e.AsList().Elements() {
			part := r.operand(item, in, optionalFunction, e.AsList().IsOptional(int32(i)))
			x = extent{work: x.work + part.work, typeSize: max(x.typeSize, 1+part.typeSize)}
		}
	case ast.MapKind:
		for _, entry := range e.AsMap().Entries() {
			key := r.operand(entry.AsMapEntry().Key(), in, weighFunction, true)
			value := r.operand(entry.AsMapEntry().Value(), in, optionalFunction, entry.AsMapEntry().IsOptional())
			x = extent{work: x.work + entryUnits + key.work + value.work, typeSize: max(x.typeSize, 1+key.typeSize+value.typeSize)}
		}
	case ast.StructKind:
		for _, field := range e.AsStruct().Fields() {
			x.work += r.operand(field.AsStructField().Value(), in, weighFunction, true).work
		}
	case ast.ComprehensionKind:
		x = r.comprehension(e.AsComprehension(), in)
	default:
	}
	if x.typeSize > maxTypeSize {
		r.wrap(e, "dyn")
		x.typeSize = 1
	}
	return x
}

// operand visits a part of an expression. Where CEL may go through all of its value, a function around it pays for that.
func (r *rewriter) operand(e ast.Expr, in scopes, function string, weighed bool) extent {
	x := r.visit(e, in)
	if weighed && e.Kind() != ast.LiteralKind {
		r.wrap(e, function)
	}
	return x
}

func (r *rewriter) call(call ast.CallExpr, in scopes) extent {
	name := call.FunctionName()
	x := extent{work: 1 + in.depth/scopesPerUnit, typeSize: 1}
	if call.IsMemberFunction() {
		target := r.visit(call.Target(), in)
		x = extent{work: x.work + target.work, typeSize: target.typeSize}
	}
	isBranch := name == operators.Conditional || name == operators.LogicalAnd || name == operators.LogicalOr || name == "or" || name == "orValue"
	sum := 0
	for i, arg := range call.Args() {
		part := r.operand(arg, in, weighFunction, i == 1 && (name == operators.Index || name == operators.OptIndex))
		if isBranch && (i > 0 || call.IsMemberFunction()) && part.work > smallBranch {
			r.payAt(arg, part.work)
			part.work = 1
		}
		x, sum = extent{work: x.work + part.work, typeSize: max(x.typeSize, part.typeSize)}, sum+part.typeSize
	}
	switch name {
	case "of", "ofNonZeroValue":
		x.typeSize++
	case "cel.@mapInsert":
		x.typeSize = sum
	}
	return x
}

func (r *rewriter) comprehension(c ast.ComprehensionExpr, in scopes) extent {
	over, start := r.visit(c.IterRange(), in), r.visit(c.AccuInit(), in)
	in = in.with(start.typeSize, c.AccuVar())
	in.depth++
	loop := in.with(over.typeSize-1, c.IterVar(), c.IterVar2())
	condition, step := r.visit(c.LoopCondition(), loop), r.visit(c.LoopStep(), loop)
	result := r.visit(c.Result(), in.with(max(start.typeSize, step.typeSize), c.AccuVar()))

	// A map's keys are visited in order. Otherwise a list made from a map would come out shuffled, and each reconcile would
	// rewrite the object that holds it.
	isList := c.IterRange().Kind() == ast.ListKind
	if !isList {
		r.wrap(c.IterRange(), orderedFunction)
	}
	// That of cel.bind is an empty list, and its loop never runs.
	if !isList || c.IterRange().AsList().Size() > 0 {
		r.payAt(c.LoopCondition(), 1+condition.work+step.work)
	}
	return extent{work: unitsPerStep + over.work + start.work + result.work, typeSize: result.typeSize}
}
