// Package spec says what must hold and how an outcome is stated: the catalogue of laws, the meaning
// of each collective, and findings, verdicts and results. It checks nothing itself.
//
// Most people need only:
//   - [Findings] and [Findings.Verdict], which every checker returns;
//   - [Result], which a report holds for each law;
//   - [NewFilter], to pick laws by name.
package spec
