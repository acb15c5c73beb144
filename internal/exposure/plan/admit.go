package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/appexposure/terraform-provider-appexposure/internal/awslb"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/model"
)

// admit settles all that could be refused, before the change's first write. What concerns it alone is vetted here.
// On an ALB, admitOn then lets it in together with the changes that it depends on.
func (p *Planner) admit(c *Change) bool {
	first := c.sites()[0]
	switch {
	case c.admitted:
		return true
	case !p.hasCompany(c) || !p.allLocated(first.Scope):
		return false
	case c.heir != nil:
		return p.handOver(c)
	case !c.vetted:
		if !p.block(c, cmp.Or(p.anotherClusters(c), p.sharedGroup(c), p.lastOnListener(c))) {
			return false
		}
		c.vetted = true
		p.epoch++
	}
	switch {
	case first.switched:
		p.letIn(c)
	case awslb.IsNLB(first.Scope):
		p.admitPort(c)
	default:
		p.judgeDonors(c)
	}
	return c.admitted && !c.ended
}

// allLocated reports whether it is known what each change has in a scope. A change elsewhere may turn out to have
// left something here in a move, so it is waited for too, but not through a long wait of its own.
func (p *Planner) allLocated(scopeARN string) bool {
	return !slices.ContainsFunc(p.changes, func(c *Change) bool {
		return c.failure == nil && c.obstacle == nil && !c.subject().IsLoneBackend() && slices.ContainsFunc(c.sites(), func(at *site) bool {
			return at.groups == nil && (at.Scope == scopeARN || !p.reached(c.arrived.Add(maxListingAge)))
		})
	})
}

// handOver ends a delete once the rules bear its heir's claim.
func (p *Planner) handOver(c *Change) bool {
	if heir := c.heir; heir.inherits && heir.ended && heir.failure == nil || !heir.inherits && heir.marked {
		p.end(c, nil)
		return false
	}
	return p.block(c, &model.Finding{
		Attribute: "name", Summary: fmt.Sprintf("Cannot hand %s over to %s", c.prior.Title(), c.heir.want.Title()), MayPass: c.heir.failure == nil,
		Detail: "The new resource takes over its requests, and could not be made. So this one goes on serving. Mend that error, and apply again.",
	})
}

// sharedGroup keeps a route's backend from being removed under someone who has pointed a rule at it, on any listener.
// A port mapping leaves such a group to its other user instead.
func (p *Planner) sharedGroup(c *Change) *model.Finding {
	for _, at := range c.sites() {
		for _, group := range at.groups {
			if group.inState && !awslb.IsNLB(at.Scope) && !c.want.HasGroup(group.arn) {
				if other := p.userOf(p.scope(at.Scope), group.arn, at.hasOrWarms); other != nil {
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
		p.scope(at.Scope).Balancer, by, awslb.GroupName(group.arn), by.ARN)}
}

func (p *Planner) letIn(c *Change) {
	p.block(c, nil)
	c.admitted = true
	p.epoch++
	if p.preview {
		p.end(c, nil)
	}
	if c.home == nil {
		return
	}
	p.claims[c.want.Claim], c.home.fresh = true, len(c.home.rules) == 0
}

// applies reports whether a site is where a change waits to be let in.
func (s *site) applies() bool {
	c := s.change
	return c.vetted && !c.admitted && c.failure == nil && s == c.sites()[0]
}

// admitOn lets in the changes that have a safe order, and room for it on the balancer. With room for only some, they take turns.
func (p *Planner) admitOn(s *scope, target *layout) {
	inside, hopeful := siteSet{}, siteSet{}
	for _, at := range target.sites {
		c := at.change
		switch {
		case c.failure != nil || target.refusals[at] != nil:
		case at.applies():
			if at.stays() && !c.gate.known {
				p.openGate(c, target.donors(at))
			}
			hopeful[at] = !at.stays() || c.gate.judged
		case c.admitted || at != c.sites()[0]:
			inside[at], hopeful[at] = true, true
		}
	}
	able := target.finishable(hopeful)
	var applicants []*site
	for _, at := range target.sites {
		if hopeful[at] && at.applies() && able[at] {
			applicants = append(applicants, at)
		} else if hopeful[at] && at.applies() {
			p.block(at.change, target.dependency(at))
		}
	}
	if applicants == nil || p.reserve(s, target, able) == nil {
		return
	}
	refusals := map[*site]*model.Finding{}
	for _, at := range applicants {
		if !at.applies() {
			continue
		}
		together, refusal := target.withDependencies(inside, at, able, refusals)
		if refusal == nil {
			refusal = p.reserve(s, target, together)
		}
		if refusals[at] = refusal; refusal != nil {
			p.block(at.change, refusal)
		} else {
			inside = together
		}
	}
}

// reserve lets in the applicants among some sites if all of those can be changed together, or says why they cannot.
func (p *Planner) reserve(s *scope, target *layout, sites siteSet) *model.Finding {
	sites = target.finishable(sites)
	order := target.schedule(sites)
	if order.refusal != nil {
		return order.refusal
	}
	need := model.Usage{Rules: order.peak}
	for at := range sites {
		need = need.Plus(p.backendRoom(at))
	}
	if refusal := s.OverQuota(p.usage(s), need); refusal != nil {
		return refusal
	}
	s.mostRules = len(target.listing.Rules) + need.Rules
	order.noteUnmade(sites)
	for _, at := range target.sites {
		if sites[at] && at.applies() {
			p.letIn(at.change)
		}
	}
	return nil
}

// backendRoom is the room that a site's backends have yet to take: a group for each that is new to the balancer, unless
// it replaces another at once, and a rule for each that has to be warmed or drained.
func (p *Planner) backendRoom(at *site) (need model.Usage) {
	need.Rules = len(slices.DeleteFunc(p.draining(at), func(g *ownedGroup) bool { return at.ready || refersTo(at.warming, g.arn) }))
	if !at.stays() {
		return need
	}
	c, replaced := at.change, 0
	if !c.gate.protects && c.rollout == nil && !c.want.WaitForDrain && len(at.rules) > 0 {
		replaced = len(slices.DeleteFunc(at.rules[0].Action.Forward.Groups(), c.want.HasGroup))
	}
	for _, backend := range c.want.Backends {
		if c.want.Forwards() && p.userOf(p.scope(at.Scope), backend.GroupARN, nil) == nil {
			if need.Groups++; c.gate.pending() && slices.Contains(c.gate.gaining, backend.Key) {
				need.Rules++
			}
		}
	}
	need.Groups = max(need.Groups-replaced, 0)
	return need
}

// usage counts what the balancer holds, and what changes on its other listeners are about to add.
func (p *Planner) usage(s *scope) model.Usage {
	used := model.UsageOf(p.listings(s))
	for _, arn := range s.Siblings {
		if arn != s.ARN {
			used = used.Plus(p.reserved(p.scope(arn)))
		}
	}
	return used
}

// reserved is what a listener's admitted changes have yet to make. Where they take turns on the same room, or delete
// rules first, the listener's peak is less than their sum.
func (p *Planner) reserved(s *scope) (room model.Usage) {
	for _, at := range p.sitesOn(s.ARN) {
		if c := at.change; c.admitted && !c.ended && !at.switched && at == c.sites()[0] {
			room = room.Plus(p.backendRoom(at)).Plus(model.Usage{Rules: at.unmade})
		}
	}
	if room.Rules > 0 {
		room.Rules = min(room.Rules, max(s.mostRules-len(p.seen.Rules[s.ARN].Rules), 0))
	}
	return room
}

// siteSet holds the sites whose value is true.
type siteSet map[*site]bool

func (s siteSet) clone() siteSet {
	clone := maps.Clone(s)
	maps.DeleteFunc(clone, func(_ *site, in bool) bool { return !in })
	return clone
}
