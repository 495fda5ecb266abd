// Package explore checks every interleaving of a program, a schedule or the reliable cast protocol,
// with crashes, drops and duplicates.
//
// Most people need only:
//   - [Check], given a [Program], a [Schedule] or a [Reliable] cast;
//   - [Options], for the network and the faults;
//   - [Replay], which makes the short run of a violation again.
package explore
