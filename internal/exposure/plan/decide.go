package plan

import (
	"cmp"
	"slices"
	"time"

	"github.com/appexposure/terraform-provider-appexposure/internal/awslb"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/model"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/order"
)

// Admitting and switching concern all the changes on an ALB's listener together. A change asks by waiting for
// listenerDecides, and decide lays the listener out once for all who ask.

// verdict is what a listener's last decision has said to a site.
type verdict struct {
	judged bool
	// objection is nil if nothing is in the way.
	objection *model.Finding
}

func (c *Change) forgetVerdicts() {
	for _, at := range c.sites {
		at.verdict = verdict{}
	}
}

// askListeners waits for a decision, or until there is no hope that an objection will pass.
func (p *Planner) askListeners(c *Change) *wait {
	if c.standsStill(p.waysBack) {
		c.forgetVerdicts()
		return await(othersAreBack)
	}
	next := await(listenerDecides)
	for _, at := range c.sites {
		next.obstacle = cmp.Or(next.obstacle, at.objection)
	}
	return next
}

// asks reports whether a site waits for its listener's decision. Admitting concerns each of a change's sites.
func (s *site) asks() bool {
	c := s.change
	return c.waiting.event == listenerDecides && !c.busy && !s.isDone() && !awslb.IsNLB(s.Scope) && (c.phase == Admit || c.at == s)
}

// situation is all that could change a verdict. Laying out is costly, so it is done again only if this differs.
type situation struct {
	listing *awslb.Listing
	used    model.Usage
	sites   []siteSituation
}

type siteSituation struct {
	site          *site
	phase         Phase
	asks, cleared bool
}

func (p *Planner) situationOn(s *scope, sites []*site) situation {
	now := situation{listing: p.seen.Rules[s.ARN], used: p.usage(s)}
	for _, at := range sites {
		now.sites = append(now.sites, siteSituation{at, at.change.phase, at.asks(), at.change.mayLeave()})
	}
	return now
}

func (s situation) equal(other situation) bool {
	return s.listing == other.listing && s.used == other.used && slices.Equal(s.sites, other.sites)
}

// awaitsNewVerdict reports whether a site's objection is about to be looked at again.
func (p *Planner) awaitsNewVerdict(at *site) bool {
	s := p.scope(at.Scope)
	return s.busy || at.asks() && (!at.judged || !s.due.IsZero())
}

// decision is one layout of a listener, with the way between its routes and the planner's sites.
type decision struct {
	*order.Layout
	scope *scope
	// sites are those in the layout, in the order in which their changes came.
	sites   []*site
	routeOf map[*site]*order.Route
	siteOf  map[*order.Route]*site
}

// decide gives a verdict to the sites that ask on one listener, admits them, or writes their rules. It reports whether it has.
func (p *Planner) decide(s *scope) bool {
	if s.contested != nil && p.resolveContest(s) {
		return true
	}
	sites := p.sitesOn(s.ARN)
	if slices.Contains(p.waysBack, s.ARN) {
		sites = slices.DeleteFunc(sites, func(at *site) bool { return at.change.standsStill(p.waysBack) })
	}
	asking := slices.DeleteFunc(slices.Clone(sites), func(at *site) bool { return !at.asks() })
	unjudged := slices.ContainsFunc(asking, func(at *site) bool { return !at.judged })
	if len(asking) == 0 || !unjudged && s.decided.equal(p.situationOn(s, sites)) {
		s.due = time.Time{}
		return false
	}
	if s.due.IsZero() {
		s.due = p.now
	}
	if !p.isFree(s) || !p.hasCompany(s) {
		return false
	}
	d, step := p.layOut(s, sites, asking)
	if step != nil {
		p.read(s, step, asking)
		return false
	}
	s.decided, s.due = p.situationOn(s, sites), time.Time{}
	for _, at := range asking {
		at.verdict = verdict{judged: true, objection: at.afterWrites(d.Refusal(d.routeOf[at]))}
	}
	for a, b := range d.Entangled {
		d.siteOf[a].entangle(d.siteOf[b])
		d.siteOf[b].entangle(d.siteOf[a])
	}
	p.noteOutlook(d)
	d.holdBackMoves()
	p.admitOn(d)
	p.switchOn(d)
	return true
}

// How long a decision waits for changes that are nearly as far, so that they share one layout and one listing; and for
// changes on other listeners, which may turn out to have left something on this one in a move.
const (
	burst         = 2 * time.Second
	longestLocate = 10 * time.Second
)

// hasCompany is the one wait of a listener. It reports whether the decision should be taken now.
func (p *Planner) hasCompany(s *scope) bool {
	for _, c := range p.changes {
		if c.isAboutToTurn() {
			return false
		}
		if c.isLone() || c.failure != nil || c.waiting.obstacle != nil {
			continue
		}
		here := slices.ContainsFunc(c.sites, func(at *site) bool { return at.Scope == s.ARN && !at.hasSwitched() })
		switch locating := c.phase < Admit; {
		case locating && (here || !p.reached(c.arrived.Add(longestLocate))):
			return false
		case here && c.busy && c.health.awaited == (awaited{}) && !p.reached(s.due.Add(burst)):
			return false
		}
	}
	return true
}

// layOut returns the next read that a decision needs, if any. Admitting counts the rules of the whole balancer, so it
// needs the other listeners too, as they were when the decision fell due. The listener's own listing comes last.
func (p *Planner) layOut(s *scope, sites, asking []*site) (*decision, Step) {
	if slices.ContainsFunc(asking, func(at *site) bool { return at.change.phase == Admit }) {
		others := slices.DeleteFunc(slices.Clone(s.Siblings), func(arn string) bool { return arn == s.ARN })
		if step := p.outdated(others, s.due.Add(-maxListingAge)); step != nil {
			return nil, step
		}
	}
	if step := p.stale(s); step != nil {
		return nil, step
	}
	d := &decision{scope: s, routeOf: map[*site]*order.Route{}, siteOf: map[*order.Route]*site{}}
	var routes []*order.Route
	for _, at := range sites {
		if !at.hasSwitched() && at.change.successor == nil {
			route := p.routeOf(at, sites)
			d.sites, d.routeOf[at], d.siteOf[route], routes = append(d.sites, at), route, at, append(routes, route)
		}
	}
	var unread order.Unread
	d.Layout, unread = order.Lay(p.listener(s), routes)
	if d.Layout != nil && p.outlooks != nil {
		unread = d.UnreadApart()
	}
	switch {
	case unread.Tags != nil:
		return nil, ReadTags{Scope: s.ARN, ARNs: unread.Tags}
	case unread.Backends != nil:
		return nil, NameBackends{Scope: s.ARN, GroupARNs: unread.Backends}
	}
	return d, nil
}

func (p *Planner) listener(s *scope) order.Listener {
	l := order.Listener{Scope: s.Scope, Listing: p.seen.Rules[s.ARN], Tags: p.seen.Tags, Placed: map[string]awslb.Tags{}, Backends: p.backends}
	for _, rule := range l.Listing.Rules {
		if marks := p.tags(rule.ARN); p.claims[model.ClaimOf(marks)] {
			l.Placed[rule.ARN] = marks
		}
	}
	// A rule's tags tell of its new placement only a few steps after the switch. Until then a new pin would pass for automatic.
	for _, at := range p.sitesOn(s.ARN) {
		for i := 0; at.stays() && at.hasSwitched() && i < len(at.Rules); i++ {
			l.Placed[at.Rules[i].ARN] = at.change.ruleMarks(model.RoleOf(p.tags(at.Rules[i].ARN)))
		}
	}
	return l
}

// routeOf is a site as package order takes it.
func (p *Planner) routeOf(at *site, sites []*site) *order.Route {
	c := at.change
	route := &order.Route{
		Name: at.Name, Rules: at.Rules, ID: cmp.Or(at.StateARNs()...), Prior: at.InState, Public: c.subject().Route.Public,
		Failed: c.failure != nil, CutShort: at.cutShort, StaleSecrets: c.staleSecrets, Progress: at.progressSoFar(),
		Inherited: c.origin == inherited, Team: p.workspace.Owner,
		KeepsRoom: c.want != nil && !at.stays() && at.phase < Switch, // There may be no room for its new rules.
	}
	if at.stays() {
		route.Want, route.Matches, route.Action, route.Ingress = c.want, at.Matches, c.action(), p.ingressOf(at)
		if p.outlooks != nil { // A plan tells where requests go in the end.
			route.Action = c.finalAction()
		}
		for _, other := range c.others() {
			if len(other.Rules) > 0 && !c.isAdmitted() { // A guard that comes there later has never held for it.
				route.Elsewhere = append(route.Elsewhere, p.presenceOf(other))
			}
		}
	}
	nameInUse := func() bool {
		return len(at.Namesakes) > 0 || slices.ContainsFunc(sites, func(other *site) bool { return other != at && other.groups != nil && other.Name == at.Name })
	}
	switch {
	case at.Lost != nil, at.groups == nil && len(at.Rules) == 0 && nameInUse(), c.dropsGuard() != nil:
		route.Standing = order.AsItIs
	case at.groups == nil, c.failure != nil:
		route.Standing = order.PlacedAnyhow
	}
	return route
}

func (p *Planner) presenceOf(at *site) order.Presence {
	presence := order.Presence{Listener: p.listener(p.scope(at.Scope)), Rules: at.Rules}
	for _, other := range p.sitesOn(at.Scope) {
		if other.stays() && other.change.failure == nil {
			presence.Coming = append(presence.Coming, other.change.want)
		}
	}
	return presence
}

// read reads for all the sites that ask on a listener. If it fails, so do they.
func (p *Planner) read(s *scope, step Step, sites []*site) {
	s.busy = true
	p.turn.Tasks = append(p.turn.Tasks, &Task{Steps: []Step{step}, For: sites[0].change, scope: s, readers: sites})
}
