// Package model holds the nouns of collective communication: ranks, tiles, tilings, trees and
// schedules. It knows nothing of checking, files or terminals, and uses only the standard library.
// Sizes and strides are ints, so it needs a 64-bit platform.
//
// Most people need only:
//   - [ParseTile] or [RowMajor], for a [Tile] of members;
//   - [Schedule], a claimed tree over a [Group];
//   - [Trace], what the members did.
package model
