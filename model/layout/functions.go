package layout

// function is something that an expression can call. Its bind takes the arguments, and returns the
// work to do if they turn out to be right.
type function struct {
	name, parameters string
	bind             func(*arguments) func() (Value, error)
}

func (f function) String() string { return f.name + "(" + f.parameters + ")" }

func unary[A any, R Value](name, parameters string, first func(*arguments) A, apply func(A) (R, error)) function {
	return function{name, parameters, func(args *arguments) func() (Value, error) {
		a := first(args)
		return func() (Value, error) { return apply(a) }
	}}
}

func binary[A, B any, R Value](name, parameters string, first func(*arguments) A, second func(*arguments) B,
	apply func(A, B) (R, error),
) function {
	return function{name, parameters, func(args *arguments) func() (Value, error) {
		a, b := first(args), second(args)
		return func() (Value, error) { return apply(a, b) }
	}}
}

func asTuple(number int, err error) (Tuple, error) { return Int(number), err }

func functions() []function {
	layout, number, pair := (*arguments).layout, (*arguments).number, (*arguments).pair
	cotarget := func(args *arguments) int {
		if len(args.values) == 0 {
			return 1
		}
		return args.number()
	}
	tiles := (*arguments).tiler
	return []function{
		unary("coalesce", "A", layout, func(l Layout) (Layout, error) { return Coalesce(l), nil }),
		binary("composition", "A, B", layout, tiles, byTiler(Composition, dropOthers)),
		binary("complement", "A, COTARGET", layout, cotarget, Complement),
		unary("right_inverse", "A", layout, RightInverse),
		binary("logical_divide", "A, B", layout, tiles, byTiler(LogicalDivide, keepOthers)),
		binary("logical_product", "A, B", layout, tiles, byTiler(LogicalProduct, keepOthers)),
		binary("zipped_divide", "A, B", layout, tiles, zipped(LogicalDivide)),
		binary("zipped_product", "A, B", layout, tiles, zipped(LogicalProduct)),
		unary("make_tile", "A, B, ...", (*arguments).rest, tilerByMode),

		unary("compact", "SHAPE", next[Tuple], Compact),
		{"make_layout", "SHAPE, STRIDE or A, B, ...", bindMakeLayout},
		unary("flatten", "A", layout, func(l Layout) (Layout, error) { return Flatten(l), nil }),
		binary("unflatten", "A, PROFILE", layout, next[Tuple], Unflatten),
		binary("append", "A, B", layout, layout, Append),
		{"replace", "A, POSITION, B", func(args *arguments) func() (Value, error) {
			l, position, part := args.layout(), args.number(), args.layout()
			return func() (Value, error) { return Replace(l, position, part) }
		}},

		unary("size", "A", layout, func(l Layout) (Tuple, error) { return Int(l.Size()), nil }),
		unary("cosize", "A", layout, func(l Layout) (Tuple, error) { return Int(l.Cosize()), nil }),
		binary("eval", "A, INDEX", layout, number, func(l Layout, index int) (Tuple, error) {
			return asTuple(l.Offset(index))
		}),
		{"idx2crd", "A, INDEX", bindIdx2Crd},
		{"crd2idx", "A, COORDINATE", bindCrd2Idx},

		binary("padded", "ROWSxCOLS, SUBLANESxLANES", pair, pair, NewPadded),
		binary("offset", "PADDED, ROW, COL", next[Padded], pair, func(p Padded, at Shape2D) (Tuple, error) {
			return asTuple(p.Offset(at.Rows, at.Cols))
		}),
		binary("coordinate", "PADDED, OFFSET", next[Padded], number, func(p Padded, offset int) (Tuple, error) {
			row, col, err := p.Coordinate(offset)
			return Ints(row, col), err
		}),
		binary("tile_base", "PADDED, ROW, COL", next[Padded], pair, func(p Padded, at Shape2D) (Tuple, error) {
			return asTuple(p.TileBase(at.Rows, at.Cols))
		}),
	}
}
