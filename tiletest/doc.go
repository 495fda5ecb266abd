// Package tiletest puts your own router, tiling, algorithm or actor under tilecheck's laws from a Go test, as
// testing/fstest does for a file system. Each takes one call, and a failure is shrunk to a small case
// before it is reported.
//
// Most people need only:
//   - [TestRouter] or [FuzzRouter], for a function that plans a broadcast;
//   - [TestTiling] or [FuzzTiling], for a tiling;
//   - [TestAlgorithm], for a function that writes a collective's program;
//   - [TestActors], for the message handler of a cast protocol.
package tiletest
