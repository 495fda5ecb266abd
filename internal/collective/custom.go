package collective

// custom is the call that states its own result. It is in no list, since its name alone promises nothing.
var custom = &Row{
	Name: "custom", Combines: true, Stated: true,
	Input:  Buffer{Blocks: Own},
	Output: Buffer{Blocks: Own},
}
