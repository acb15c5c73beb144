package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/appexposure/terraform-provider-appexposure/internal/awslb"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/model"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/order"
)

// admit settles all that could be refused, before the change's first write. What concerns it alone is vetted here.
// On an ALB, admitOn then lets it in together with the changes that it depends on.
func (p *Planner) admit(c *Change) *wait {
	first := c.sites[0]
	// The two may have got far enough in this very turn. On an ALB a create is paired while it waits for its listener.
	if c.want == nil && c.successor == nil && c.waiting.event != listenerDecides || c.former == nil && awslb.IsNLB(first.Scope) {
		p.pairSuccessors()
	}
	switch {
	case c.phase != Admit: // It has just inherited a delete's objects, and starts over.
		return goTo(c.phase)
	case c.successor != nil:
		return p.handOver(c)
	case c.want == nil && p.mayGetSuccessor(first):
		return await(othersAreLocated)
	case c.isLone():
		return p.admitLone(c)
	case c.waiting.event != listenerDecides:
		if obstacle := cmp.Or(c.dropsGuard(), p.anotherClusters(c), p.sharedGroup(c), p.lastOnListener(c)); obstacle != nil {
			return blockedBy(obstacle)
		}
	}
	switch {
	case first.isDone():
		return nil
	case awslb.IsNLB(first.Scope):
		return p.admitPort(c)
	case c.health.stage == donorsKnown:
		if next := p.judgeDonors(c); next != nil {
			return next
		}
		c.forgetVerdicts()
	}
	return p.askListeners(c)
}

// mayGetSuccessor reports whether a create in a delete's scope has yet to get far enough to be paired with it.
func (p *Planner) mayGetSuccessor(at *site) bool {
	return slices.ContainsFunc(p.changes, func(c *Change) bool { return c.prior == nil && c.home.Scope == at.Scope && c.phase < Gather })
}

func (c *Change) dropsGuard() *model.Finding {
	return model.Change{Prior: c.former, Want: c.want}.DropsGuard()
}

// sharedGroup keeps a route's backend from being removed under someone who has pointed a rule at it, on any listener.
// A port mapping leaves such a group to its other user instead.
func (p *Planner) sharedGroup(c *Change) *model.Finding {
	for _, at := range c.sites {
		for _, group := range at.groups {
			if group.InState && !awslb.IsNLB(at.Scope) && !c.want.HasGroup(group.ARN) {
				if other := p.userOf(at, group.ARN, at.HasOrWarms); other != nil {
					return p.groupInUse(at, group, other)
				}
			}
		}
	}
	return nil
}

func (p *Planner) groupInUse(at *site, group *ownedGroup, by *awslb.Rule) *model.Finding {
	return &model.Finding{Attribute: "service", Summary: "Another rule uses this route's target group", MayPass: true, Detail: fmt.Sprintf(
		"On %s, %s also forwards to %s, and would lose its backend. Point it elsewhere first. Its ARN is %s",
		p.scope(at.Scope).Balancer, by, awslb.GroupName(group.ARN), by.ARN)}
}

func (p *Planner) noteAdmission(c *Change) {
	if c.home != nil {
		p.claims[c.want.Claim], c.home.fresh = true, len(c.home.Rules) == 0
	}
}

// applies reports whether a site is where a change waits to be let in.
func (s *site) applies() bool { return s.change.phase == Admit && s == s.change.sites[0] && s.asks() }

// mayLeave reports whether the listeners that a moving change leaves have no objection to that.
func (c *Change) mayLeave() bool {
	return !slices.ContainsFunc(c.sites[1:], func(at *site) bool { return at.asks() && (!at.judged || at.objection != nil) })
}

// holdBackMoves objects to the moves that could not leave this listener: that depends on a change which is refused, or has no safe order.
func (d *decision) holdBackMoves() {
	var leaving []*site
	possible := order.Set{}
	for _, at := range d.sites {
		route := d.routeOf[at]
		possible[route] = at.change.failure == nil && d.Refusal(route) == nil && route.Standing != order.AsItIs
		if possible[route] && at.change.phase == Admit && at.asks() && !at.applies() {
			leaving = append(leaving, at)
		}
	}
	if leaving == nil {
		return
	}
	able := d.Finishable(possible)
	schedule := d.Schedule(able)
	for _, at := range leaving {
		if route := d.routeOf[at]; !able[route] {
			at.objection = d.Dependency(route)
		} else if schedule.Strands(route) {
			at.objection = schedule.Refusal
		}
	}
}

// holdBackCrossings objects to a move that needs the place of a route which is moving the other way. A route leaves
// only once it serves in its new place, so each could wait for the other for ever.
func (d *decision) holdBackCrossings(hopeful order.Set) {
	for _, at := range d.sites {
		route := d.routeOf[at]
		if !hopeful[route] || !at.applies() || !at.stays() || len(at.change.sites) == 1 {
			continue
		}
		rest, crossing := maps.Clone(hopeful), ""
		for _, other := range d.sites {
			home := other.change.home
			if home != nil && !home.hasSwitched() && slices.ContainsFunc(at.change.others(), func(left *site) bool { return left.Scope == home.Scope }) {
				rest[d.routeOf[other]], crossing = false, other.Name
			}
		}
		if crossing != "" && !d.Finishable(rest)[route] && d.Finishable(hopeful)[route] {
			hopeful[route], at.objection = false, &model.Finding{
				Attribute: "listener_arn", Summary: fmt.Sprintf("Routes %q and %q cannot trade listeners in one apply", at.Name, crossing), MayPass: true,
				Detail: fmt.Sprintf("%s can come to %s only once the other has left, and that leaves only once it serves in its new place. "+
					"Move one of them first, to a priority that is free.", route.Heading(), d.Scope.Name),
			}
		}
	}
}

// admitOn lets in the changes that have a safe order, and room for it on the balancer. With room for only some, they take turns.
func (p *Planner) admitOn(d *decision) {
	if !slices.ContainsFunc(d.sites, (*site).applies) {
		return
	}
	inside, hopeful := order.Set{}, order.Set{}
	for _, at := range d.sites {
		switch c, route := at.change, d.routeOf[at]; {
		case c.failure != nil || d.Refusal(route) != nil || route.Standing == order.AsItIs:
		case at.applies():
			if at.stays() && c.health.stage == unknown {
				p.weighHealth(c, d.GivenUpTo(route), d.TakenFrom(route))
			}
			hopeful[route] = c.mayLeave() && (!at.stays() || c.health.stage > donorsKnown)
		case c.isAdmitted() || at != c.sites[0] && at.objection == nil:
			inside[route], hopeful[route] = true, true
		}
	}
	d.holdBackCrossings(hopeful)
	able := p.vetSets(d, hopeful)
	applicants := slices.DeleteFunc(slices.Clone(d.sites), func(at *site) bool { return !at.applies() || !able[d.routeOf[at]] })
	if len(applicants) == 0 || p.reserve(d, able) == nil {
		return
	}
	refusals := map[*order.Route]*model.Finding{}
	for _, at := range applicants {
		if !at.applies() { // It was let in with one that depends on it.
			continue
		}
		if p.outlooks != nil { // There nothing is ever done, so those before it count as if they were.
			inside = order.Set{}
		}
		together, refusal := d.WithDependencies(inside, d.routeOf[at], able, refusals)
		if refusal == nil {
			refusal = p.squeezeIn(d, together)
		}
		if refusal != nil {
			refusal = p.squeezeInWithoutGates(d, together, refusal)
		}
		refusals[d.routeOf[at]], at.objection = refusal, refusal
		if refusal == nil {
			inside = together
		}
	}
}

// reserve lets in the applicants among some routes if all of those can be changed together, or says why they cannot.
func (p *Planner) reserve(d *decision, routes order.Set) *model.Finding {
	s := d.scope
	routes = d.Finishable(routes)
	schedule := d.Schedule(routes)
	if schedule.Refusal != nil {
		return schedule.Refusal
	}
	used, need := p.usage(s), model.Usage{Rules: schedule.Peak}
	for _, at := range d.sites {
		if routes[d.routeOf[at]] {
			need = need.Plus(p.backendRoom(at))
		} else if p.outlooks != nil && at.change.isAdmitted() {
			used = used.Plus(p.growth(d, at))
		}
	}
	if refusal := s.OverQuota(used, need); refusal != nil {
		return refusal
	}
	p.warnOfLittleRoom(d, routes, used)
	s.mostRules = len(d.Listing.Rules) + need.Rules
	d.noteUnmade(routes, schedule)
	for _, at := range d.sites {
		if routes[d.routeOf[at]] && at.applies() {
			p.noteAdmission(at.change)
			p.proceed(at.change)
		}
	}
	return nil
}

func (d *decision) noteUnmade(routes order.Set, schedule order.Schedule) {
	creates := schedule.Creates()
	for route := range routes {
		d.siteOf[route].unmade = creates[route]
	}
}
