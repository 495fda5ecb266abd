package search

// Token returns a number that stands for another in a sum, so that one item of a [Store] can stand for a set.
func Token(member int) int { return int(hashOf(0, member).low) }
