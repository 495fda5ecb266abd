// Package exec gives schedules their meaning. A [Collective] is carried out by a pure function,
// [Collective.Interpret], or by a goroutine for each member, [Collective.Run], and the two agree.
// Runs can record a trace for the checkers in invariants and linearizability.
//
// Most people need only:
//   - [Collective.Interpret], for the result that a schedule gives;
//   - [Collective.Run] and [RunRounds], to get it from goroutines;
//   - [Options], to record a trace or perturb the timing.
package exec
