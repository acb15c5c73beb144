package plan

import (
	"fmt"
	"slices"

	"github.com/appexposure/terraform-provider-appexposure/internal/awslb"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/model"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/owner"
	"github.com/appexposure/terraform-provider-appexposure/internal/ownership"
)

// When a block or a for_each key is renamed, the CLI deletes one resource and creates another, in any order. This file
// makes that a change in place: the create inherits the delete's objects, and the delete only waits for it.

// pairSuccessors gives each delete that has not begun the create that follows it, if there is one. It reports whether it has found any.
func (p *Planner) pairSuccessors() (found bool) {
	var creates []*Change
	for _, c := range p.changes {
		if c.prior == nil && (c.phase >= Gather || c.failure != nil) {
			creates = append(creates, c)
		}
	}
	for _, leaving := range p.changes {
		if leaving.want != nil || leaving.turning != nil || leaving.successor != nil || leaving.phase < Gather || leaving.phase > Admit || leaving.prior.Claim == "" {
			continue
		}
		best := owner.Unrelated
		for _, c := range creates {
			if match := p.succession(c, leaving); match > best {
				best, leaving.successor = match, c
			}
		}
		if best == owner.SameTraffic && p.mayGetSuccessor(leaving.sites[0]) {
			leaving.successor = nil // A create that is not as far may have its name, which counts for more.
		}
		if c := leaving.successor; c != nil {
			if found = true; c.failure == nil && c.origin == own {
				p.inherit(c, leaving)
			}
			creates = slices.DeleteFunc(creates, func(other *Change) bool { return other == c })
		}
	}
	return found
}

func (p *Planner) succession(c, leaving *Change) owner.Succession {
	from, to := leaving.sites[0], c.home
	switch {
	case from.Scope != to.Scope || c.isLone() != leaving.isLone():
		return owner.Unrelated
	case c.origin != own: // It may have adopted the objects just before the delete was begun, and have failed since.
		if c.want.Claim.Covers(from.Claim) {
			return owner.SameName
		}
		return owner.Unrelated
	case c.isAdmitted() || c.former != nil || len(to.Rules) > 0 || from.Lost != nil:
		return owner.Unrelated
	case c.isLone():
		// One that has failed its check does not know its binding's API, so the name has to do.
		if isSameLone(c.want, leaving.prior) || c.marks == nil && to.Name == from.Name {
			return owner.SameName
		}
		return owner.Unrelated
	}
	match := p.scope(to.Scope).index.Succeeds(&to.Subject, from.Name, from.Main)
	if match == owner.SameTraffic && len(to.Namesakes) > 0 {
		return owner.Unrelated
	}
	return match
}

// inherit has a create start over as a change of what a delete gives up.
func (p *Planner) inherit(c, leaving *Change) {
	c.former, c.origin = leaving.prior, inherited
	if !c.isLone() {
		c.home.InState, c.home.groups, c.health = leaving.prior, nil, healthWait{looks: map[string]look{}}
		p.replaceClaim(c.home, leaving.prior.Claim)
		// Until the change is complete the rules keep the claim that state has, so that a revert or a destroy finds them.
		c.marks[model.ClaimTag] = string(leaving.prior.Claim)
		p.resolve(c.home)
	}
	p.enter(c, Locate)
}

// handOver is the Admit phase of a delete that has a successor. If that fails, the objects go on serving.
func (p *Planner) handOver(c *Change) *wait {
	successor := c.successor
	switch {
	case successor.phase != Ended:
		return await(successorEnds)
	case successor.failure == nil:
	case successor.origin == own && successor.failedIn >= Claim && p.outlooks == nil:
		// It was refused before this delete had begun. Staying in state would leave the next apply to the same chance.
		if next := p.bequeath(c.sites[0], successor); next != nil {
			return next
		}
		summary, detail := ownership.Released(c.Title())
		c.Result.Warnings = append(c.Result.Warnings, &model.Finding{Attribute: "name", Summary: summary, Detail: detail})
	default:
		return fail(&model.Finding{
			Attribute: "name", Summary: fmt.Sprintf("Cannot hand %s over to %s", c.Title(), successor.Title()),
			Detail: "The new resource takes over its requests, and could not be made. So this one goes on serving. Mend that error, and apply again.",
		})
	}
	for _, at := range c.sites {
		at.phase = Finish
	}
	return nil
}

// bequeath releases a delete's objects to a create that was refused. They get its owner and its intent, by which it will
// know them, and leave their set, which would otherwise delete them as strays.
func (p *Planner) bequeath(at *site, successor *Change) *wait {
	for _, arn := range at.claimed() {
		live, marks := p.tags(arn), awslb.Tags{}
		var outdated []string
		if team := successor.want.Team; team != "" {
			marks[model.OwnerTag] = team
		} else {
			outdated = append(outdated, model.OwnerTag)
		}
		if !at.change.isLone() {
			marks[model.IntentTag] = successor.want.Intent()
		}
		if live != nil && !live.Has(marks) {
			return do(AddTags{arn, marks})
		}
		if next := p.untag(arn, append(outdated, model.SetTag)...); next != nil {
			return next
		}
	}
	return p.release(at)
}

// release marks what serves and is about to be in no state, so that the next apply may take it.
func (p *Planner) release(at *site) *wait {
	for _, arn := range at.claimed() {
		if marks := p.tags(arn); marks != nil && !model.Released.In(marks) {
			return do(AddTags{arn, awslb.Tags{model.SaysTag: marks[model.SaysTag] + string(model.Released)}})
		}
	}
	return nil
}

// claimed are the ARNs of the objects that bear a site's claim: its rules, or a lone backend's group.
func (s *site) claimed() []string {
	arns := model.ARNs(s.Rules)
	for i := 0; s.change.isLone() && i < len(s.groups); i++ {
		arns = append(arns, s.groups[i].ARN)
	}
	return arns
}

// takeClaim is the last write of a change that has inherited its rules.
func (p *Planner) takeClaim(c *Change) *wait { return p.setClaim(c, c.want.Claim) }

// giveClaimBack is for a change that fails after that, or halfway through it. The delete then fails too, and keeps the rules in its state.
func (p *Planner) giveClaimBack(c *Change) *wait {
	if c.former == nil {
		return nil
	}
	return p.setClaim(c, c.former.Claim)
}

func (p *Planner) setClaim(c *Change, claim model.Claim) *wait {
	for _, arn := range append(model.ARNs(c.home.Warming), c.home.claimed()...) {
		if c.origin == inherited && model.ClaimOf(p.tags(arn)) != claim {
			return do(AddTags{arn, awslb.Tags{model.ClaimTag: string(claim)}})
		}
	}
	return nil
}
