// Package pickle reads Python's pickles as plain data. It runs nothing: an opcode that names or calls a Python
// object is refused. It has no recursion, and a shared reference is never copied, so a pickle takes memory in
// proportion to its length. Walking it is bounded too: see [Document.Err].
package pickle

import (
	"fmt"
	"iter"
)

// Kind is the type of a value.
type Kind uint8

// The kinds. The zero [Value] is None.
const (
	None Kind = iota
	Bool
	Int
	// Other is a float, or an integer past 64 bits. Its value is not kept.
	Other
	// Text is a string or bytes.
	Text
	// List is a list, a tuple or a set.
	List
	Dict
)

// A Value is part of a [Document]. Two lists or dicts are equal exactly if they are the same object.
type Value struct {
	Kind Kind
	// length is that of a text.
	length uint32
	// number is a bool or an integer, a text's offset in the pickle, or a position in Document.containers.
	number int64
}

// Int returns an integer, or a bool as 0 or 1.
func (v Value) Int() (n int64, ok bool) { return v.number, v.Kind == Int || v.Kind == Bool }

// ID tells a text, a list or a dict from the others of its kind in the document.
func (v Value) ID() uint32 { return uint32(v.number) }

// A Document is a decoded pickle. Its zero value is ready for [Document.Decode], which uses its memory again.
type Document struct {
	data       []byte
	containers []container
	// items holds the items of every container.
	items []Value
	// allowance is how many more items and words of text may be looked at.
	allowance int

	// plain turns the fast path off, for the test of it.
	plain bool
	stack []Value
	marks []int
	memo  []Value
}

// container is a stretch of Document.items.
type container struct{ start, length, capacity int32 }

// looksPerByte bounds the walking of a pickle by its length. Only shared references can come near it.
const looksPerByte = 64

// Items returns the items of a list, or the keys and values of a dict in turn. Any other value has none.
func (d *Document) Items(v Value) []Value {
	if v.Kind < List {
		return nil
	}
	c := d.containers[v.number]
	d.allowance -= int(c.length)
	if d.allowance < 0 {
		return nil
	}
	return d.items[c.start : c.start+c.length]
}

// Text returns a text's bytes, which are part of the pickle. Any other value has none.
func (d *Document) Text(v Value) []byte {
	d.allowance -= int(v.length / 8)
	if v.Kind != Text || d.allowance < 0 {
		return nil
	}
	return d.data[v.number : v.number+int64(v.length)]
}

// Pairs yields the keys of a dict, as text, with their values.
func (d *Document) Pairs(v Value) iter.Seq2[[]byte, Value] {
	return func(yield func([]byte, Value) bool) {
		if v.Kind != Dict {
			return
		}
		items := d.Items(v)
		for i := 0; i+1 < len(items); i += 2 {
			if !yield(d.Text(items[i]), items[i+1]) {
				return
			}
		}
	}
}

// Err must be asked after walking a document. It says if shared references made that too much work,
// from which point every container and text seemed empty.
func (d *Document) Err() error {
	if d.allowance < 0 {
		return fmt.Errorf("the pickle's shared references expand to more than %d times its size", looksPerByte)
	}
	return nil
}
