package plan

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/appexposure/terraform-provider-appexposure/internal/awslb"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/model"
	"github.com/appexposure/terraform-provider-appexposure/internal/routing"
)

// layout is a listener as it will be once all the changes on it are made. It says what each request's final answer is.
type layout struct {
	scope   *scope
	listing *awslb.Listing
	// sites are those that it changes, and slots the rules that they want, in their final order.
	sites []*site
	slots []*slot
	// table has all the rules that stay, at their final numbers.
	table routing.Table
	// makesWayFor has, by rule ID, the sites for whose sake a rule gets another number.
	makesWayFor map[string][]*site
	refusals    map[*site]*model.Finding
	// unplaced are the sites that were left out for want of a place, though they should get requests.
	unplaced []*site
	// unpinned are the sites that cannot have their pin, and stand here as if they were automatic.
	unpinned siteSet

	places places
	*answers
	// waits says why finishable last left a site out.
	waits map[*site]wait
}

// slot is one wanted rule.
type slot struct {
	site *site
	spec awslb.RuleSpec
	rule routing.Rule
	// keeper is the live rule that is to become it, if any, and standIn another that is already as wanted.
	keeper, standIn *awslb.Rule
	// overtakes is the first rule of another owner that it has to stand ahead of, or 0.
	overtakes int
	// leads counts all the rules that it has to stand ahead of.
	leads int
	// underWay is set if writes have begun that lead it to another number than it has.
	underWay bool
	// unconfirmed is set if this change is giving it a place, and no listing has borne that out yet.
	unconfirmed bool
}

// standing is how far a site's wishes count for the layout. One that cannot have its way is refused, but its requests
// should still not go to a third route meanwhile.
type standing int

const (
	asWanted standing = iota
	// placedAnyhow counts it as automatic, wherever that puts it.
	placedAnyhow
	// asItIs leaves its rules where they are.
	asItIs
)

// draft is the search for a layout. Each refusal, and each rule that has to be split, starts it over.
type draft struct {
	*layout
	planner   *Planner
	standings map[*site]standing
	split     map[string]bool
	// held is the buffer that numbersHeld reuses.
	held routing.Table
}

// layOut places the wanted rules of a listener's sites among the rules that stay. It returns the rules whose tags it
// needs first, if any.
func (p *Planner) layOut(s *scope, sites []*site) (target *layout, unread []string) {
	d := draft{planner: p, standings: map[*site]standing{}, split: map[string]bool{}}
	sites = slices.DeleteFunc(slices.Clone(sites), func(at *site) bool { return at.switched || at.change.heir != nil })
	for _, at := range sites {
		p.findRules(at)
		if at.groups == nil || at.change.failure != nil {
			d.standings[at] = placedAnyhow
		}
		if at.lost != nil || at.groups == nil && len(at.rules) == 0 && p.isNameInUse(at, sites) {
			d.standings[at] = asItIs
		}
	}
	refusals := map[*site]*model.Finding{}
	for again := true; again; {
		d.layout = &layout{scope: s, listing: p.seen.Rules[s.ARN], makesWayFor: map[string][]*site{}, refusals: refusals, unpinned: siteSet{}}
		if unread = d.gather(sites); unread != nil {
			return nil, unread
		}
		if again = d.findFault(); !again {
			if again, unread = d.placeAll(); unread != nil {
				return nil, unread
			}
		}
	}
	slices.SortStableFunc(d.slots, func(a, b *slot) int { return cmp.Compare(a.rule.Priority, b.rule.Priority) })
	d.places = placesOf(d.layout)
	d.answers = compare(d.layout)
	return d.layout, nil
}

func (p *Planner) isNameInUse(at *site, sites []*site) bool {
	return p.namesakes(at) != nil || slices.ContainsFunc(sites, func(other *site) bool { return other != at && other.groups != nil && other.Name == at.Name })
}

// gather sorts the rules into those that stay and those that change. Whose a rule is takes a read of its tags, so that
// is found out only for those that may overlap a change. The rest pass for other owners' rules.
func (d *draft) gather(sites []*site) (unread []string) {
	p, changing := d.planner, map[string]bool{}
	for _, at := range sites {
		if d.standings[at] == asItIs {
			if refusal := d.refusals[at]; refusal != nil && refusal.Rivals == nil {
				d.unplaced = append(d.unplaced, at)
			}
			continue
		}
		d.sites = append(d.sites, at)
		for _, rule := range at.rules {
			changing[rule.ARN] = true
		}
		if at.stays() {
			d.slots = append(d.slots, d.slotsOf(at)...)
		}
	}
	arrived := p.arrivedOn(d.scope.ARN)
	d.table = make(routing.Table, 0, len(d.listing.Rules)+len(d.slots))
	for _, live := range d.listing.Rules {
		if changing[live.ARN] {
			continue
		}
		marks := p.tags(live.ARN)
		if c := arrived[live.ARN]; c != nil {
			marks = c.marks
		}
		rule := model.TableRule(live, marks)
		if p.isGone(live) {
			rule.Match = routing.Nothing
		}
		d.table = append(d.table, rule)
		if _, read := p.seen.Tags[live.ARN]; !read && slices.ContainsFunc(d.slots, func(s *slot) bool { return s.spec.Match.MayOverlap(rule.Match) }) {
			unread = append(unread, live.ARN)
		}
	}
	return unread
}

// arrivedOn has the changes that have put their rules in place, by those rules' ARNs. A rule's tags tell of its new
// placement only a few steps later, and until then a new pin would pass for automatic.
func (p *Planner) arrivedOn(scopeARN string) map[string]*Change {
	arrived := map[string]*Change{}
	for _, c := range p.changes {
		if at := c.home; at != nil && at.switched && at.Scope == scopeARN {
			for _, rule := range at.rules {
				arrived[rule.ARN] = c
			}
		}
	}
	return arrived
}

// findFault refuses a site whose new rule could have no right place, and reports whether the draft has to start over.
// Of two that are at fault together, it refuses the one that came later.
func (d *draft) findFault() (again bool) {
	all := d.table // The slots go into its spare room.
	for _, s := range d.slots {
		all = append(all, s.rule)
	}
	for _, s := range slices.Backward(d.slots) {
		dropsLogin := s.keeper != nil && s.keeper.Action.Protected() && !s.spec.Action.Protected()
		if s.rule.Settled && !dropsLogin {
			// The route that it is at odds with may have been written already, counting on this split.
			// An import, though, is to move no traffic.
			imported := s.site.inState != nil && s.site.inState.Claim == ""
			if s.rule.Automatic && !imported && s.rule.Match.CanSplit() && all.Contradicts(s.rule) && d.splitUp(s.rule.ID) {
				return true
			}
			continue
		}
		for _, relation := range all.Relations(s.rule) {
			other := relation.Other
			if relation.Order == routing.Ahead {
				if s.leads++; other.Route == "" {
					s.overtakes = min(cmp.Or(s.overtakes, other.Priority), other.Priority)
				}
			}
			if relation.Fault == routing.Contradiction && (d.splitUp(s.rule.ID) || d.splitUp(other.ID)) {
				return true
			}
			if fault := d.scope.Fault(s.rule, relation, all); fault != nil && !s.rule.Settled {
				return d.refuse(s.site, s.afterWrites(fault), asItIs)
			}
			opens := other.Guarded && other.Route != "" && other.Route != s.rule.Route && !s.rule.Guarded && relation.Wins(s.rule) &&
				(s.spec.Action.Login == nil || !s.rule.Match.MeetsOnlyAtCallback(other.Match))
			if opens && !s.rule.Public && d.standings[s.site] == asWanted {
				return d.refuse(s.site, s.afterWrites(d.scope.OpensLogin(s.rule, other)), placedAnyhow)
			}
		}
	}
	return false
}

// afterWrites adapts a refusal if it comes too late to keep the slot's rule from being written. That rule may be letting
// requests past a login, so the change does not wait for the obstacle to pass.
func (s *slot) afterWrites(refusal *model.Finding) *model.Finding {
	if s.unconfirmed && s.site.reordered {
		refusal.MayPass = false
		if !s.site.mayWithdraw() {
			refusal.Detail += " This showed only after the route's rules had been written. They stay as written, and the next apply accepts them."
		}
	}
	return refusal
}

// splitUp has a wanted rule laid out as one for each of its hosts and paths, if it has several.
func (d *draft) splitUp(id string) bool {
	i := slices.IndexFunc(d.slots, func(s *slot) bool { return s.rule.ID == id })
	if i < 0 {
		return false
	}
	s, parts := d.slots[i], len(d.slots[i].spec.Match.Split())
	rules := len(slices.DeleteFunc(slices.Clone(d.slots), func(other *slot) bool { return other.site != s.site }))
	key := s.site.Name + " " + s.spec.Match.Key()
	if parts < 2 || rules+parts-1 > routing.MaxRules || d.split[key] {
		return false
	}
	d.split[key] = true
	return true
}

func (d *draft) refuse(at *site, refusal *model.Finding, now standing) (again bool) {
	d.refusals[at], d.standings[at] = cmp.Or(d.refusals[at], refusal), max(now, d.standings[at]+1)
	return true
}

// placeAll gives each slot its number: the pinned ones first, and then those that are likeliest to keep the one they have.
//
// A rule that keeps its conditions starts where it stands, as a rule that does not change would. So the layout is the
// same before its change has ended and after. An automatic one is mended last, if there is a place for it.
func (d *draft) placeAll() (again bool, unread []string) {
	stands := func(s *slot) bool { return s.rule.Automatic && s.rule.Settled && !s.underWay }
	rank := func(s *slot) int {
		switch {
		case stands(s):
			return 0
		case !s.rule.Automatic && s.rule.Settled:
			return 1
		case !s.rule.Automatic:
			return 2
		case s.rule.Priority != 0:
			return 3
		}
		return 4
	}
	slices.SortStableFunc(d.slots, func(a, b *slot) int {
		// Of two that want one number, the one that has it keeps it. New rules go from the broadest to the narrowest, so
		// that each only has to go ahead of the others and no gap runs out.
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a.rule.Priority, b.rule.Priority),
			compareBools(b.rule.Settled, a.rule.Settled), cmp.Compare(a.leads, b.leads))
	})
	first := len(d.table)
	for i, s := range d.slots {
		if d.table = append(d.table, s.rule); stands(s) {
			continue
		}
		unread, err := d.place(first+i, s.site)
		if unread != nil {
			return false, unread
		}
		// A rule that keeps its conditions and its pin is left where it is, so that it can still be changed in other ways.
		if err != nil && (!s.rule.Settled || d.table[:first+i].Clashes(&s.rule)) {
			now := placedAnyhow
			if s.rule.Automatic {
				now = asItIs
			}
			return d.refuse(s.site, d.noPlace(s, err), now), nil
		}
	}
	for i := 0; i < len(d.slots) && stands(d.slots[i]); i++ {
		if unread, _ = d.place(first+i, d.slots[i].site); unread != nil {
			return false, unread
		}
	}
	for i, s := range d.slots {
		s.rule.Priority = d.table[first+i].Priority
	}
	d.shareMoves()
	return false, nil
}

// shareMoves adds to a renumbering's causes every site whose rule is in order only after it. Such a site could otherwise
// finish first, and stay out of order if the site that caused the renumbering then fails.
func (d *draft) shareMoves() {
	for _, moved := range d.table {
		causes := d.makesWayFor[moved.ID]
		if causes == nil || !moved.Settled {
			continue
		}
		now := d.listing.Rule(moved.ID).Priority
		for _, s := range d.slots {
			if !slices.ContainsFunc(routing.Table{s.rule}.Relations(moved), func(r routing.Relation) bool { return r.Broken(now) }) {
				continue
			}
			for id, sites := range d.makesWayFor {
				if slices.Contains(sites, causes[0]) && !slices.Contains(sites, s.site) {
					d.makesWayFor[id] = append(sites, s.site)
				}
			}
		}
	}
}

// noPlace words why a slot has no number. Where a route keeps the number only because its own change was refused,
// that refusal is the cause.
func (d *draft) noPlace(s *slot, err error) *model.Finding {
	refusal := d.scope.NoPlace(s.rule, err, d.table[:len(d.table)-1])
	if taken, is := errors.AsType[*routing.TakenError](err); is {
		for at, cause := range d.refusals {
			if at != s.site && at.Name == taken.Holder.Route {
				refusal.Summary, refusal.Detail = cause.Summary, fmt.Sprintf("So route %q cannot give up priority %d to route %q. %s",
					at.Name, taken.Holder.Priority, s.site.Name, cause.Detail)
			}
		}
	}
	return refusal
}

// place numbers one rule of the table, which is a site's, and those that have to make way for it.
func (d *draft) place(i int, at *site) (unread []string, err error) {
	if d.table.Stands(i) {
		return nil, nil
	}
	subject, held := d.table[i], d.numbersHeld(i)
	if priority, fits := held.Fit(subject); fits {
		d.table[i].Priority = priority
		return nil, nil
	}
	if unread = d.planner.unread(arnsOf(d.listing.Rules), time.Time{}); unread != nil {
		return unread, nil
	}
	moves, err := held.Arrange(subject)
	if err != nil {
		moves, err = held[:len(d.table)-1].Arrange(subject)
	}
	for n := range d.table {
		rule := &d.table[n]
		if priority, moved := moves[rule.ID]; moved {
			if rule.Priority = priority; n != i {
				d.makesWayFor[rule.ID] = append(d.makesWayFor[rule.ID], at)
			}
		}
	}
	return nil, err
}

// numbersHeld is the table without one rule, and with a placeholder at each number that a changing rule has yet to leave.
// Choosing a number that is free already saves a write. The result is valid until the next call.
func (d *draft) numbersHeld(without int) routing.Table {
	used := make(map[int]bool, len(d.table))
	for i := range d.table {
		used[d.table[i].Priority] = true
	}
	d.held = append(append(d.held[:0], d.table[:without]...), d.table[without+1:]...)
	for _, at := range d.sites {
		for _, rule := range at.rules {
			if !used[rule.Priority] {
				d.held = append(d.held, routing.Rule{ID: "held " + strconv.Itoa(rule.Priority), Priority: rule.Priority, Match: routing.Nothing})
			}
		}
	}
	return d.held
}

func arnsOf(rules []*awslb.Rule) (arns []string) {
	for _, rule := range rules {
		arns = append(arns, rule.ARN)
	}
	return arns
}

func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}
