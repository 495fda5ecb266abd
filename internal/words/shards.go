package words

// The messages that a run and the merge of its shards must word alike.
const (
	InOtherShards  = "its cases are in other shards"
	UnrefutedClaim = "the claim is known to be false, but the search found no counterexample"
)

// MaxShards is the most shards that a run may have.
const MaxShards = 1 << 20
