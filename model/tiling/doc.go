// Package tiling holds the built-in tilings, and turns any tiling into trees and schedules,
// routing around ranks that are down.
//
// Most people need only:
//   - [Plan] and [Plan.Schedule], to route over a tile;
//   - [Block], [Bisection] and [Fanout], the built-in tilings;
//   - [Router], to stream the steps of a large plan.
package tiling
