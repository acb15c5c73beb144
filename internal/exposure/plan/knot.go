package plan

import "slices"

// knot is sites that share requests with each other, directly or through a third. Each may count on the others' writes.
type knot struct{ sites []*site }

// tie puts two sites into one knot.
func (s *site) tie(other *site) {
	for _, at := range []*site{s, other} {
		if at.knot == nil {
			at.knot = &knot{[]*site{at}}
		}
	}
	larger, smaller := s.knot, other.knot
	if larger == smaller {
		return
	}
	if len(larger.sites) < len(smaller.sites) {
		larger, smaller = smaller, larger
	}
	for _, at := range smaller.sites {
		at.knot, larger.sites = larger, append(larger.sites, at)
	}
}

// partners are the sites of its knot, and always the site itself.
func (s *site) partners() []*site {
	if s.knot == nil {
		return []*site{s}
	}
	return s.knot.sites
}

// mayHaveWritten counts a write that is under way.
func (s *site) mayHaveWritten() bool {
	return s.reordered || len(s.wrote) > 0 || s.committed && s.change.busy && s.change.failure == nil
}

func (s *site) isRefusedLate() bool { return s.late != nil && s.objection == s.late }

// mayYetTurn reports whether a site's writes have still to be judged by a listing that shows them. Its partners wait for
// that, since one that has ended could no longer go back with it.
func (s *site) mayYetTurn() bool {
	unjudged := !s.confirmed && s.objection == nil
	return s.reordered && s.isSwitching() && s.change.failure == nil && (unjudged || s.isRefusedLate())
}

// isCountedOn reports whether a site has switched, and another resource may have finished on the strength of that.
func (s *site) isCountedOn() bool {
	return s.hasSwitched() && slices.ContainsFunc(s.partners(), func(other *site) bool {
		return other.change.resource != s.change.resource && other.hasSwitched()
	})
}

// companyOf lists a change and all that have to go back with it. A rollout moves no request between routes, so it goes on.
func companyOf(first *Change) (company []*Change) {
	queue, seen := []*Change{first}, map[*Change]bool{}
	for len(queue) > 0 {
		c := queue[0]
		if queue = queue[1:]; seen[c] {
			continue
		}
		company, seen[c] = append(company, c), true
		for _, at := range c.at.partners() {
			if !seen[at.change] && at.isSwitching() && at.mayHaveWritten() && at.change.rollout == nil {
				queue = append(queue, at.change)
			}
		}
		for _, member := range c.resource.changes {
			if !seen[member] && c.ofNewSet && member.ofNewSet && member.home.mayHaveWritten() && !member.home.isCountedOn() {
				queue = append(queue, member)
			}
		}
	}
	return company
}
