// Package invariants holds the checkers: an artefact goes in, and findings come out.
// It never calls the code that makes such artefacts, so it accepts any correct one, however unlike
// the built-in model's, and trusts nothing that it can work out for itself.
package invariants
