// Package reports holds the one report that every checking command makes. It reads stored reports,
// merges those of shards, and writes a report as text, JSON, JUnit XML or HTML.
//
// Most people need only:
//   - [Report.Write], to render a report;
//   - [Read] and [Merge], for stored reports and shards.
package reports
