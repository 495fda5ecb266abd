// Package invariants holds the checkers: an artefact goes in, and findings come out.
// It never calls the code that makes such artefacts, so it accepts any correct one, however unlike
// the built-in model's, and trusts nothing that it can work out for itself.
//
// Most people need only:
//   - [Cast], for a schedule;
//   - [Program], for an algorithm;
//   - [Trace], for a recorded run;
//   - [Prove], for a tiling at any size.
//
// To check a file, use package tilecheck, at the root of the module.
package invariants
