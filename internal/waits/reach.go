package waits

// Reach returns the nodes that can be reached from some, which are among them. With the waits reversed,
// these are all that wait because of a cause.
func Reach(next [][]int, from []int) map[int]bool {
	reached := map[int]bool{}
	for queue := append([]int(nil), from...); len(queue) > 0; queue = queue[1:] {
		if node := queue[0]; !reached[node] {
			reached[node] = true
			queue = append(queue, next[node]...)
		}
	}
	return reached
}
