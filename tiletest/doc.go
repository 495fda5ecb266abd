// Package tiletest puts your own router or tiling under tilecheck's laws from a Go test, as
// testing/fstest does for a file system. Each takes one call from a test and one from a fuzz target,
// and a failure is shrunk to a small case before it is reported.
//
// Most people need only:
//   - [TestRouter] or [FuzzRouter], for a function that plans a broadcast;
//   - [TestTiling] or [FuzzTiling], for a tiling.
package tiletest
