// Package tilecheck checks files from Go, as the tilecheck command does, and reads them into the types of
// package model.
//
// Most people need only:
//   - [Check], which gives the report that `tilecheck check` prints;
//   - [ReadSchedules], [ReadTrace] and [ReadPrograms], to work on what a file holds;
//   - [CastRecorder], to log and judge the casts of your own actors.
//
// Package invariants checks values that are already in memory, and package tiletest tests your own code.
package tilecheck
