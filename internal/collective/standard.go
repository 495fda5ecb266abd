package collective

// The collectives of the MPI standard, and the exchange.
var (
	broadcast = &Row{
		Name: "broadcast", Aliases: []string{"bcast"}, Tree: true,
		Input:   Buffer{Blocks: Whole, RootOnly: true},
		Output:  Buffer{Blocks: Whole},
		Sources: theRoot,
	}
	scatter = &Row{
		Name: "scatter", Tree: true,
		Input:   Buffer{Blocks: Each, RootOnly: true},
		Output:  Buffer{Blocks: Own},
		Sources: theRoot,
	}
	gather = &Row{
		Name: "gather", Tree: true,
		Input:   Buffer{Blocks: Own},
		Output:  Buffer{Blocks: Each, RootOnly: true},
		Sources: theOwner,
	}
	reduce = &Row{
		Name: "reduce", Tree: true, Combines: true,
		Input:   Buffer{Blocks: Whole},
		Output:  Buffer{Blocks: Whole, RootOnly: true},
		Sources: everyone,
	}
	allReduce = &Row{
		Name: "allreduce", Tree: true, Combines: true,
		Input:   Buffer{Blocks: Whole},
		Output:  Buffer{Blocks: Whole},
		Sources: everyone,
	}
	allGather = &Row{
		Name:    "allgather",
		Input:   Buffer{Blocks: Own},
		Output:  Buffer{Blocks: Each},
		Sources: theOwner,
	}
	reduceScatter = &Row{
		Name: "reduce-scatter", Aliases: []string{"reducescatterblock"}, Combines: true,
		Input:   Buffer{Blocks: Each},
		Output:  Buffer{Blocks: Own},
		Sources: everyone,
	}
	allToAll = &Row{
		Name:    "alltoall",
		Input:   Buffer{Blocks: Pairs},
		Output:  Buffer{Blocks: Pairs},
		Sources: theOwner,
	}
	scan = &Row{
		Name: "scan", Aliases: []string{"inclusivescan"}, Combines: true, Prefix: true,
		Input:   Buffer{Blocks: Whole},
		Output:  Buffer{Blocks: Whole},
		Sources: func(at Position) (int, int) { return 0, at.Member + 1 },
	}
	exclusiveScan = &Row{
		Name: "exscan", Aliases: []string{"exclusivescan"}, Combines: true, Prefix: true,
		Input:   Buffer{Blocks: Whole},
		Output:  Buffer{Blocks: Whole},
		Sources: func(at Position) (int, int) { return 0, at.Member },
	}
	exchange = &Row{
		Name: "exchange", Lengths: true,
		Input:   Buffer{Blocks: Pairs},
		Output:  Buffer{Blocks: Pairs},
		Sources: theOwner,
	}
)

func theRoot(at Position) (begin, end int)  { return at.Root, at.Root + 1 }
func theOwner(at Position) (begin, end int) { return at.Block, at.Block + 1 }
func everyone(at Position) (begin, end int) { return 0, at.Members }
