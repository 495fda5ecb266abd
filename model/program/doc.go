// Package program says what each rank does in a collective: threads of steps that send, receive, copy
// and combine chunks. It has a builder, the lowering of schedules, the standard algorithms, and the one
// interpreter of what a step does to data. When a step may run is left to whoever drives the interpreter.
//
// Most people need only:
//   - [NewBuilder], to write an algorithm step by step;
//   - [FindAlgorithm], for a standard one;
//   - [Lower], to turn a schedule into a program.
package program
