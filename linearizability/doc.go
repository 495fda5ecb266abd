// Package linearizability checks a trace against real time, with porcupine: nobody holds a value
// before it could have arrived. It models each round of a reduction or a gather, the log of casts
// that each member is delivered, and the queue on each link.
//
// Most people need only [Check].
package linearizability
