package spec

// OffsetGrid is some or all of a layout's offsets, with its first mode down the side and the others across.
type OffsetGrid struct {
	Title string `json:"title"`
	// Rows and Columns count the whole layout's, drawn or not.
	Rows    int `json:"rows"`
	Columns int `json:"columns"`
	// Cells is a window of them, row by row. Its top left corner is at FirstRow and FirstColumn.
	FirstRow    int            `json:"first_row,omitempty"`
	FirstColumn int            `json:"first_column,omitempty"`
	Cells       [][]OffsetCell `json:"cells"`
}

// OffsetCell is the offset of one index.
type OffsetCell struct {
	Offset int        `json:"offset"`
	Mark   OffsetMark `json:"mark,omitempty"`
	// Want is the right offset, where this one is wrong and only one is right.
	Want *int `json:"want,omitempty"`
}

// OffsetMark says what is special about an offset.
type OffsetMark string

// The marks of an offset. Most have none.
const (
	OffsetWrong    OffsetMark = "wrong"
	OffsetRepeated OffsetMark = "repeated" // another index gives it too
	OffsetMissing  OffsetMark = "missing"  // no index gives it
	OffsetPadding  OffsetMark = "padding"
	OffsetAsked    OffsetMark = "asked" // the call asks about this index
)
