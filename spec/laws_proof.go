package spec

// TilingPure is what lets one split stand for every tile of that shape.
var TilingPure = define("tiling/pure",
	"A tiling answers a shape alike each time, never panics, and changes neither its argument nor an earlier answer.")
