package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/appexposure/terraform-provider-appexposure/internal/awslb"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/model"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/order"
)

// The CLI marks the state of a failed create as tainted, and the next apply would begin by deleting it. So a new set
// that fails saves no state, and has to leave nothing: its members are admitted only if all can be, end only once all
// serve, and are otherwise taken back.

func (c *Change) whyRecalled() error {
	if obstacle := c.waiting.obstacle; obstacle != nil {
		return obstacle
	}
	return model.ErrRecalled
}

// claimSetName refuses a new set if a set of its name serves routes which it lacks, and which this apply does not give up.
// Only the first member asks, since the others stand or fall with it.
func (p *Planner) claimSetName(at *site, others []*site) *wait {
	c, rules := at.change, p.seen.Rules[at.Scope].Rules
	if !c.ofNewSet || c.resource.changes[0] != c {
		return nil
	}
	if step := p.readTags(at.Scope, model.ARNs(rules), time.Time{}); step != nil {
		return do(step)
	}
	// A killed run may have renamed only some of a route's rules, so a route goes by its claim.
	accounted := map[model.Claim]bool{}
	var strays []awslb.Tags
	for _, rule := range rules {
		marks := p.tags(rule.ARN)
		accountsFor := func(other *site) bool {
			return other.Has(rule) || other.change.resource == c.resource && other.Name == marks[model.NameTag]
		}
		switch {
		case marks[model.SetTag] != c.want.Set || model.IsWarming(rule):
		case accountsFor(at) || slices.ContainsFunc(others, accountsFor):
			accounted[model.ClaimOf(marks)] = true
		default:
			strays = append(strays, marks)
		}
	}
	var lacking []string
	for _, marks := range strays {
		if claim := model.ClaimOf(marks); claim == "" || !accounted[claim] {
			lacking = append(lacking, strconv.Quote(marks[model.NameTag]))
		}
	}
	if lacking == nil {
		return nil
	}
	slices.Sort(lacking)
	return blockedBy(&model.Finding{Attribute: "name", Summary: fmt.Sprintf("There already is a route set named %q", c.want.Set), MayPass: true, Detail: fmt.Sprintf(
		"It has routes that this configuration lacks:\n%s\nChoose another name or, to take the set over, import it with the ID %s/%s",
		model.FirstLines(slices.Compact(lacking), 10), at.Scope, c.want.Set)})
}

// vetSets returns those of the hopeful routes that can be changed now, and gives the others their objections. It holds
// back the routes of a resource that could not all fit the quota, and those of a new set of which one cannot be made.
func (p *Planner) vetSets(d *decision, hopeful order.Set) order.Set {
	growth := map[*resource]model.Usage{} // A member that has given up counts too, or the rest would then fit.
	for _, at := range d.sites {
		c, route := at.change, d.routeOf[at]
		if len(c.resource.changes) > 1 && !c.isAdmitted() && d.Refusal(route) == nil && route.Standing != order.AsItIs {
			growth[c.resource] = growth[c.resource].Plus(p.growth(d, at))
		}
	}
	used := p.usage(d.scope)
	for _, at := range d.sites {
		if total, isSet := growth[at.change.resource]; isSet && at.applies() && at.objection == nil && p.growth(d, at).IsPositive() {
			at.objection = d.scope.OverQuota(used, total)
			hopeful[d.routeOf[at]] = hopeful[d.routeOf[at]] && at.objection == nil
		}
	}
	for {
		able := d.Finishable(hopeful)
		for _, at := range d.sites {
			if route := d.routeOf[at]; hopeful[route] && at.applies() && !able[route] {
				at.objection = d.Dependency(route)
			}
		}
		if !p.holdBackNewSets(d, hopeful, able) {
			return able
		}
	}
}

// holdBackNewSets takes from the hopeful routes those of a new set of which some member is not able. It reports whether there were any.
func (p *Planner) holdBackNewSets(d *decision, hopeful, able order.Set) (held bool) {
	incomplete := map[*resource]bool{}
	for _, at := range d.sites {
		if c := at.change; c.ofNewSet && !c.isAdmitted() && !able[d.routeOf[at]] {
			incomplete[c.resource] = true
		}
	}
	for _, at := range d.sites {
		if route := d.routeOf[at]; at.applies() && at.change.ofNewSet && incomplete[at.change.resource] && hopeful[route] {
			hopeful[route], held, at.objection = false, true, cmp.Or(at.objection, model.ErrRecalled)
		}
	}
	return held
}

// awaitSetsLink holds a new member of a set that moves, until another member's old place points to the new listener.
// After a kill, nothing else would lead a revert or a destroy to what this one makes there.
func (p *Planner) awaitSetsLink(c *Change) *wait {
	if c.prior != nil || c.ofNewSet {
		return nil
	}
	var next *wait
	for _, other := range c.resource.changes {
		switch moves := other.prior != nil && other.home != nil && other.home.InState == nil; {
		case moves && other.furthest() > Mark:
			return nil
		case moves && other.failure == nil:
			next = await(setCatchesUp)
		}
	}
	return next
}

// awaitSet keeps a new set's member from its last step until all the others serve too.
func (p *Planner) awaitSet(c *Change) *wait {
	if c.ofNewSet && slices.ContainsFunc(c.resource.changes, func(other *Change) bool { return other.ofNewSet && other.phase < Finish }) {
		return await(setCatchesUp)
	}
	return nil
}

// awaitSetsClaims keeps it from ending while another's last write may still fail.
func (p *Planner) awaitSetsClaims(c *Change) *wait {
	if c.ofNewSet && slices.ContainsFunc(c.resource.changes, func(other *Change) bool { return other.ofNewSet && other.phase == Finish && p.takeClaim(other) != nil }) {
		return await(setCatchesUp)
	}
	return nil
}

// entangle notes that a site shares requests with another, which may count on what it does. Within a new set that does
// not matter while all can be taken back together.
func (s *site) entangle(other *site) {
	s.tie(other)
	c, theirs := s.change, other.change
	if !c.ofNewSet || theirs.resource != c.resource || c.origin != own || theirs.origin != own {
		c.resource.entangled = true
	}
}
