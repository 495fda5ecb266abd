package ncclfile

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tilecheck/tilecheck/internal/job"
	"github.com/tilecheck/tilecheck/model"
)

// callRecord is a call. Its root and its peer are indices in the communicator. A torn one has no communicator.
type callRecord struct {
	job.Signature
	comm pointer
}

// ops are the calls that members must make together, by NCCL's and RCCL's names.
var ops = func() map[string]job.Op {
	ops := map[string]job.Op{}
	for _, name := range strings.Fields("AllReduce AllGather ReduceScatter Broadcast Reduce Gather Scatter " +
		"AlltoAll AllToAll AlltoAllv AllToAllv Send Recv") {
		ops[name] = job.ParseOp(name)
	}
	return ops
}()

// typeNames and operatorNames are in the order of ncclDataType_t and ncclRedOp_t.
var (
	typeNames     = strings.Fields("int8 uint8 int32 uint32 int64 uint64 half float double bfloat16 e4m3 e5m2")
	operatorNames = strings.Fields("sum product max min average")
)

// valueAfter returns the word after a key such as " count ". A word that ends the text may be torn, so it is not given.
func valueAfter(text, key string) string {
	_, rest, _ := strings.Cut(text, key)
	if value, _, whole := strings.Cut(rest, " "); whole {
		return value
	}
	return ""
}

func numberAfter(text, key string) int64 {
	if n, err := strconv.ParseInt(valueAfter(text, key), 10, 64); err == nil && n >= 0 {
		return n
	}
	return job.Unknown
}

func nameAt(names []string, n int64) string {
	if n < 0 || n >= int64(len(names)) {
		return ""
	}
	return names[n]
}

func parseCall(text string) (call callRecord, ok bool) {
	name, rest, found := strings.Cut(text, ": ")
	op, known := ops[name]
	// Lines such as "AllReduce: 1024 Bytes -> Algo 1" are of tuning.
	if !found || !known || !strings.HasPrefix(rest, "op") {
		return call, false
	}
	call.Signature = job.Bare(op)
	call.comm = pointer(valueAfter(rest, " comm "))
	if call.comm == "" {
		return call, true // what follows a tear is another record's prefix, so no number can be trusted
	}
	call.Count = numberAfter(rest, " count ")
	call.Type = nameAt(typeNames, numberAfter(rest, " datatype "))
	switch root := model.Rank(numberAfter(rest, " root ")); {
	case op.PointToPoint():
		call.Peer = root
	case model.Op(op).Rooted():
		call.Root = root
	}
	if model.Op(op).Combines() {
		call.Operator = nameAt(operatorNames, numberAfter(rest, " op "))
	}
	return call, true
}

// initRecord is a stage in a communicator's life.
type initRecord struct {
	comm         pointer
	index        model.Index
	size, device int
	stage        stage
	id           string
	// parent is set for a split, and split is its count and colour.
	parent pointer
	split  string
}

type stage string

const (
	initStart    stage = "Init START"
	initComplete stage = "Init COMPLETE"
	destroyed    stage = "Destroy COMPLETE"
	aborted      stage = "Abort COMPLETE"
)

var initLine = regexp.MustCompile(`comm (0x[0-9a-f]+) rank (\d{1,7}) nranks (\d{1,7}) cudaDev (\d{1,4})( .*)- (Init START|(?:Init|Destroy|Abort) COMPLETE)`)

func parseInit(text string) *initRecord {
	if !strings.Contains(text, " nranks ") {
		return nil
	}
	parts := initLine.FindStringSubmatch(text)
	if parts == nil {
		return nil
	}
	details := parts[5] + " "
	r := &initRecord{comm: pointer(parts[1]), index: index(parts[2]), size: int(index(parts[3])), device: int(index(parts[4])),
		stage: stage(parts[6]), id: valueAfter(details, " commId "), parent: pointer(valueAfter(details, " parent "))}
	if r.parent != "" {
		r.split = cmp.Or(valueAfter(details, " splitCount "), valueAfter(details, " childCount ")) + "/" + valueAfter(details, " color ")
	}
	if int(r.index) >= r.size || r.size > job.MaxRanks {
		return nil
	}
	return r
}

// index reads digits that a pattern has matched.
func index(digits string) model.Index {
	n, _ := strconv.Atoi(digits)
	return model.Index(n)
}

// shapeRecord is what one line says of rings and trees, by channel.
type shapeRecord struct {
	order map[int][]model.Index
	ring  map[int]job.RingLinks
	tree  map[int]job.TreeLinks
}

var (
	orderLine = regexp.MustCompile(`^Channel (\d{1,4})/\d+ :((?: +\d{1,7})+)( *\.\.\.| *$| .*)`)
	ringLine  = regexp.MustCompile(`^Ring (\d{1,4}) : (-?\d{1,7}) -> \d+ -> (-?\d{1,7})( |$)`)
	// A tree's entry has the children first, but in NCCL 2.4 the parent.
	treeEntry = regexp.MustCompile(`\[(\d{1,4})\] (?:(-?\d+/-?\d+/-?\d+)->\d+->(-?\d+)|(-?\d+)->\d+->(-?\d+/-?\d+/-?\d+))(?:[ |]|$)`)
)

// treesCutAt is below the length at which NCCL's buffer of 1,024 bytes, which also holds the header, cuts a line.
const treesCutAt = 900

func parseShape(text string, whole bool) *shapeRecord {
	if !whole || len(text) > treesCutAt {
		text += "?" // its last number may be cut, and with this no pattern takes it
	}
	switch {
	case strings.HasPrefix(text, "Channel ") && !strings.Contains(text, "->"):
		if parts := orderLine.FindStringSubmatch(text); parts != nil {
			order := indices(strings.Fields(parts[2]))
			if strings.HasPrefix(parts[3], ".") {
				order = order[:len(order)-1]
			}
			return &shapeRecord{order: map[int][]model.Index{int(index(parts[1])): order}}
		}
	case strings.HasPrefix(text, "Ring "):
		if parts := ringLine.FindStringSubmatch(text); parts != nil {
			return &shapeRecord{ring: map[int]job.RingLinks{int(index(parts[1])): {Previous: index(parts[2]), Next: index(parts[3])}}}
		}
	case strings.HasPrefix(text, "Trees "):
		shape := &shapeRecord{tree: map[int]job.TreeLinks{}}
		for _, parts := range treeEntry.FindAllStringSubmatch(text, -1) {
			children := indices(strings.Split(parts[2]+parts[5], "/"))
			children = slices.DeleteFunc(children, func(child model.Index) bool { return child == -1 })
			shape.tree[int(index(parts[1]))] = job.TreeLinks{Parent: index(parts[3] + parts[4]), Children: children}
		}
		return shape
	}
	return nil
}

func indices(numbers []string) []model.Index {
	list := make([]model.Index, len(numbers))
	for i, number := range numbers {
		list[i] = index(number)
	}
	return list
}
