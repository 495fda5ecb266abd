package mscclfile_test

import (
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit/readertest"
)

func algoTag(ranks string) string {
	return `<algo name="x" proto="LL" nchannels="1" nchunksperloop="1" ngpus="` + ranks + `" coll="allreduce" ` +
		`inplace="0" outofplace="1" minBytes="0" maxBytes="4096">`
}

func gpuTag(id string) string { return `<gpu id="` + id + `" i_chunks="1" o_chunks="1" s_chunks="0">` }

func TestObstaclesAndSurprises(t *testing.T) {
	readertest.Run(t, "testdata/obstacles.txt", readertest.Fragments{
		// file has two ranks, and some steps in the first one's thread block.
		"file": algoTag("2") + gpuTag("0") + `<tb id="0" send="1" recv="1" chan="0">$1</tb></gpu>` + gpuTag("1") + `</gpu></algo>`,
		"algo": algoTag("$1"),
		"gpu":  gpuTag("$1"),
		"tb":   `<tb id="$1" send="${2:-1}" recv="-1" chan="0">`,
		// step has its number, its type, its count and the offset of its source.
		"step": `<step s="$1" type="$2" srcbuf="i" srcoff="${4:0}" dstbuf="o" dstoff="0" cnt="${3:1}" depid="-1" deps="-1" hasdep="0"/>`,
	})
}
