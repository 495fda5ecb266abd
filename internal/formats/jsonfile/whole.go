package jsonfile

// Whole is an integer in a tagged struct. As in the other formats, it may be quoted or written as 4.0.
type Whole int64

// UnmarshalJSON reads the integer, and leaves it as it is for null.
func (w *Whole) UnmarshalJSON(value []byte) error {
	if string(value) == "null" {
		return nil
	}
	return decodeWhole(value, w)
}

// Or returns the integer, or another if it is absent.
func (w *Whole) Or(otherwise int64) int64 {
	if w == nil {
		return otherwise
	}
	return int64(*w)
}
