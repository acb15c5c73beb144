package awsproxy

import (
	"bytes"
	"crypto/sha256"
	"slices"
)

// shuffle orders a list's members as AWS's recorded answers do: neither as written nor sorted. The order follows from
// the seed and the members alone, so a list reads the same each time, and both forms of a condition agree.
// list has the members' elements one after another, and ends says where each ends.
func shuffle(list []byte, ends []int, seed string) {
	if seed == "" || len(ends) < 2 {
		return
	}
	type member struct {
		element []byte
		rank    [sha256.Size]byte
	}
	written, members, start := slices.Clone(list), make([]member, len(ends)), 0
	for i, end := range ends {
		content := written[start+len("<member>") : end-len("</member>")]
		members[i], start = member{written[start:end], sha256.Sum256(append([]byte(seed), content...))}, end
	}
	slices.SortFunc(members, func(a, b member) int { return bytes.Compare(a.rank[:], b.rank[:]) })
	for _, m := range members {
		list = list[copy(list, m.element):]
	}
}
