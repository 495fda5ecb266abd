package spec

// The laws of an MPI library's collectives.
var (
	MPIReturns = define("mpi/returns", "A lawful call returns MPI_SUCCESS on every rank: it neither hangs nor aborts.")
	MPIResult  = define("mpi/result", "Every element of a receive buffer holds exactly the contributions that it should.")

	MPIRankOrder = define("mpi/rank-order", "An operator that is not commutative is applied in rank order.")
	MPIInBounds  = define("mpi/in-bounds", "A call writes nothing before, after or between the blocks that it receives.")
	MPIInputKept = define("mpi/input-kept", "A call leaves its send buffer as it was.")
	MPIBarrier   = define("mpi/barrier", "No rank leaves a barrier before every rank has entered it.")
)
