package spec

// The laws of the collectives of torch.distributed.
var (
	TorchReturns = define("torch/returns", "A call returns on every rank, or raises an error on every rank: it neither hangs nor crashes.")
	TorchResult  = define("torch/result", "Every element of an output tensor holds what it should, and float results agree between ranks.")

	TorchInBounds  = define("torch/in-bounds", "A call writes nothing outside its output tensors, nor in the gaps of their views.")
	TorchInputKept = define("torch/input-kept", "A call leaves its input tensors as they were, unless it works in place.")
	TorchBarrier   = define("torch/barrier", "No rank leaves a barrier before every rank has entered it.")
)
