// Package mesh arranges devices in named levels, such as cta and thread, down to the lanes of a warp.
// It cuts, slices, merges and compares meshes, takes windows and transposes of tensors, and writes
// warp shuffles as programs. A mesh or a warp tile gives a [model.Tile], and so any collective.
//
// Most people need only:
//   - [Parse] and [Mesh.Tile], to turn named levels into members;
//   - [Merge], to enter one mesh inside another;
//   - [WarpTile], for shuffles and ballots.
package mesh
