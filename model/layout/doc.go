// Package layout is nested shape:stride layouts in CuTe's notation and order, first mode fastest,
// with their algebra and padded matrices. An operation obeys its law or refuses, saying why, and
// decides which from the modes alone, so that size costs nothing.
//
// Most people need only:
//   - [Parse] and [Evaluate], to read a layout or an expression;
//   - [Composition], [Complement] and [Coalesce], the heart of the algebra;
//   - [NewPadded], for a matrix that is stored in tiles.
package layout
