package mscclppfile

import (
	"bytes"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/words"
)

// plan is the file as MSCCL++ writes it. A pointer tells a missing key from a zero.
type plan struct {
	Name           string `json:"name"`
	Collective     string `json:"collective"`
	Protocol       string `json:"protocol"`
	InPlace        *bool  `json:"inplace"`
	ReuseResources bool   `json:"reuse_resources"`
	DoubleScratch  bool   `json:"use_double_scratch_buffer"`
	GPUs           []gpu  `json:"gpus"`

	Threads   unread `json:"num_threads_per_block"`
	Alignment unread `json:"buffer_alignment"`
	Smallest  unread `json:"min_message_size"`
	Largest   unread `json:"max_message_size"`
}

// unread is the value of a key that MSCCL++ writes and no verdict depends on, so that it is not noted as unknown.
type unread = jsontext.Value

type gpu struct {
	ID            int            `json:"id"`
	InputChunks   int            `json:"input_chunks"`
	OutputChunks  int            `json:"output_chunks"`
	ScratchChunks int            `json:"scratch_chunks"`
	Channels      []channelList  `json:"channels"`
	RemoteBuffers []remoteBuffer `json:"remote_buffers"`
	Semaphores    []struct {
		InitValue int `json:"init_value"`
	} `json:"semaphores"`
	ThreadBlocks []threadBlock `json:"threadblocks"`
}

type channelList struct {
	Type        channelType `json:"channel_type"`
	ConnectedTo []int       `json:"connected_to"`
	BufferType  string      `json:"buffer_type"`
	RankGroups  []struct {
		Ranks []int  `json:"ranks"`
		Size  unread `json:"size"`
	} `json:"rank_groups"`
}

type remoteBuffer struct {
	Rank   *int          `json:"rank"`
	Type   string        `json:"type"`
	Access []channelType `json:"access_channel_types"`
}

type threadBlock struct {
	ID       int         `json:"id"`
	Ops      []operation `json:"ops"`
	Channels []struct {
		Type channelType `json:"channel_type"`
		IDs  []int       `json:"channel_ids"`
	} `json:"channels"`
	RemoteBufferRefs []struct {
		Access channelType `json:"access_channel_type"`
		IDs    []int       `json:"remote_buffer_ids"`
	} `json:"remote_buffer_refs"`
}

type operation struct {
	Name         string       `json:"name"`
	Src          []chunkRange `json:"src_buff"`
	Dst          []chunkRange `json:"dst_buff"`
	ChannelType  channelType  `json:"channel_type"`
	ChannelIDs   []int        `json:"channel_ids"`
	ReduceOp     string       `json:"reduce_op"`
	SemaphoreIDs []int        `json:"semaphore_ids"`
	BarrierID    int          `json:"barrier_id"`
	Blocks       int          `json:"num_threadblocks"`
	Group        *struct {
		Member int `json:"tb_id"`
		Size   int `json:"tbg_size"`
	} `json:"tbg_info"`
	Iteration struct {
		UnitSize int `json:"unit_size"`
		Chunks   int `json:"num_chunks"`
	} `json:"iter_context"`
	Ops []operation `json:"ops"`

	// offset is where the JSON has the operation. line is 0 in a file that is one line.
	offset int
	line   int32
}

// UnmarshalJSONFrom notes where the operation stands.
func (op *operation) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	type tagsOnly operation
	offset := int(decoder.InputOffset())
	err := json.UnmarshalDecode(decoder, (*tagsOnly)(op))
	op.offset = offset
	op.Name = words.Fold(op.Name)
	return err
}

type chunkRange struct {
	Type     string `json:"type"`
	BufferID *int   `json:"buffer_id"`
	SwitchID *int   `json:"switch_channel_id"`
	Index    *int   `json:"index"`
	Size     int    `json:"size"`
	Rank     unread `json:"rank"`
}

type channelType string

const (
	memoryChannel channelType = "memory"
	portChannel   channelType = "port"
	switchChannel channelType = "switch"
)

// UnmarshalText drops letter case.
func (c *channelType) UnmarshalText(text []byte) error {
	*c = channelType(words.Fold(string(text)))
	return nil
}

// operations yields a block's operations, and after each pipeline those within it.
func (b *threadBlock) operations(yield func(*operation) bool) {
	for i := range b.Ops {
		if !yield(&b.Ops[i]) {
			return
		}
		for j := range b.Ops[i].Ops {
			if !yield(&b.Ops[i].Ops[j]) {
				return
			}
		}
	}
}

// operations yields those of every block, in the order of the file.
func (p *plan) operations(yield func(*operation) bool) {
	for _, g := range p.GPUs {
		for _, block := range g.ThreadBlocks {
			for op := range block.operations {
				if !yield(op) {
					return
				}
			}
		}
	}
}

func (p *plan) numberLines(source files.Source) {
	start := source.Preamble()
	if !bytes.Contains(bytes.TrimSpace(source.Text[start:]), []byte("\n")) {
		return
	}
	line := 1
	counted := 0
	for op := range p.operations {
		begin := len(source.Text) - len(bytes.TrimLeft(source.Text[start+op.offset:], " \t\r\n,"))
		if begin < counted {
			continue // a null in place of an operation has no offset
		}
		line += bytes.Count(source.Text[counted:begin], []byte("\n"))
		counted = begin
		op.line = int32(line)
	}
}
