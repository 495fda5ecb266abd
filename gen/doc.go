// Package gen makes cases: rapid generators, exhaustive enumerators, planted faults, and a shrinker
// for cases that did not come from a rapid test.
//
// Most people need only:
//   - [Tiles] and [Casts], to draw cases in a rapid test;
//   - [Shapes] and [FailureSets], to list every small case;
//   - [Shrink], to make a failing case small.
package gen
