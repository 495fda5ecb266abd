package mscclppfile_test

import (
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit/readertest"
)

// wired is the keys of a rank with one channel of each type, and with each buffer of its peer.
func wired(rank, peer string) string {
	access := `, "access_channel_types": ["memory", "port"]}`
	return `"id": ` + rank + `, "input_chunks": 2, "output_chunks": 2, "scratch_chunks": 4, ` +
		`"semaphores": [{"init_value": 0}, {"init_value": 1}, {"init_value": 1}], "channels": [` +
		`{"channel_type": "memory", "connected_to": [` + peer + `]}, {"channel_type": "port", "connected_to": [` + peer + `]}, ` +
		`{"channel_type": "switch", "buffer_type": "o", "rank_groups": [{"ranks": [0, 1]}]}], "remote_buffers": [` +
		`{"rank": ` + peer + `, "type": "i"` + access + `, {"rank": ` + peer + `, "type": "o"` + access + `, ` +
		`{"rank": ` + peer + `, "type": "s"` + access + `]`
}

// block is a thread block that may use all of that.
func block(id, operations string) string {
	return `{"id": ` + id + `, "ops": [` + operations + `], "channels": [{"channel_type": "memory", "channel_ids": [0]}, ` +
		`{"channel_type": "port", "channel_ids": [0]}, {"channel_type": "switch", "channel_ids": [0]}], "remote_buffer_refs": [` +
		`{"access_channel_type": "memory", "remote_buffer_ids": [0, 1, 2]}, {"access_channel_type": "port", "remote_buffer_ids": [0, 1, 2]}]}`
}

var fragments = readertest.Fragments{
	// plan has the operations of rank 0's two blocks, and then those of rank 1's one.
	"plan": `{"collective": "allreduce", "protocol": "LL", "inplace": false, "gpus": [` +
		`{` + wired("0", "1") + `, "threadblocks": [` + block("0", "$1") + `, ` + block("1", "$2") + `]}, ` +
		`{` + wired("1", "0") + `, "threadblocks": [` + block("0", "$3") + `]}]}`,
	// sized has the collective, the chunks of input and output, the operations of rank 1, and more keys.
	"sized": `{"collective": "$1", "inplace": true$5, "gpus": [{"id": 0, "input_chunks": $2, "output_chunks": $3}, ` +
		`{"id": 1, "input_chunks": $2, "output_chunks": $3, "threadblocks": [{"id": 0, "ops": [$4]}]}]}`,
	// move has the name, the sources, the destinations and more keys.
	"move": `{"name": "$1", "channel_type": "memory", "src_buff": [$2], "dst_buff": [$3]$4}`,
	"port": `{"name": "$1", "channel_type": "port", "channel_ids": [0], "src_buff": [$2], "dst_buff": [$3]}`,
	// These are ranges: of a buffer by its letter, of a peer's by its id, and behind the switch.
	"own":      `{"type": "$1", "index": ${2:0}, "size": ${3:1}}`,
	"peer":     `{"buffer_id": $1, "index": ${2:0}, "size": ${3:1}}`,
	"switched": `{"switch_channel_id": 0, "index": ${1:0}, "size": 1}`,
	"group":    `, "tbg_info": {"tb_id": $1, "tbg_size": $2}`,
	"pipeline": `{"name": "pipeline", "iter_context": {"unit_size": ${2:1}, "num_chunks": ${3:1}}, "ops": [$1]}`,
	"acquire":  `{"name": "sem_acquire", "semaphore_ids": [$1]}`,
	"release":  `{"name": "sem_release", "semaphore_ids": [$1]}`,
	"barrier":  `{"name": "barrier", "barrier_id": 0, "num_threadblocks": $1}`,
	"signal":   `{"name": "${1:signal}", "channel_type": "${2:memory}", "channel_ids": [${3:0}]}`,
}

func TestLimits(t *testing.T)       { readertest.Run(t, "testdata/limits.txt", fragments) }
func TestTranslations(t *testing.T) { readertest.Run(t, "testdata/translations.txt", fragments) }
