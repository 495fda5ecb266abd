package model

import (
	"iter"
	"slices"
)

// Tree is a rooted, ordered tree. Its methods do not recurse, so it may be of any depth.
type Tree[T any] struct {
	Value    T
	Children []*Tree[T]
}

// Preorder yields each node with its depth, parents before children. A node's children are read
// after it is yielded, so a loop may grow the tree as it goes.
func (t *Tree[T]) Preorder() iter.Seq2[*Tree[T], int] {
	type visit struct {
		node  *Tree[T]
		depth int
	}
	return func(yield func(*Tree[T], int) bool) {
		for stack := []visit{{t, 0}}; len(stack) > 0; {
			top := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			if !yield(top.node, top.depth) {
				return
			}
			for _, child := range slices.Backward(top.node.Children) {
				stack = append(stack, visit{child, top.depth + 1})
			}
		}
	}
}

// Len returns the number of nodes.
func (t *Tree[T]) Len() int {
	count := 0
	for range t.Preorder() {
		count++
	}
	return count
}

// Depth returns the number of edges on the longest path from the root.
func (t *Tree[T]) Depth() int {
	deepest := 0
	for _, depth := range t.Preorder() {
		deepest = max(deepest, depth)
	}
	return deepest
}

// FanOut returns the most children that any node has.
func (t *Tree[T]) FanOut() int {
	widest := 0
	for node := range t.Preorder() {
		widest = max(widest, len(node.Children))
	}
	return widest
}
