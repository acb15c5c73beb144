package plan

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/appexposure/terraform-provider-appexposure/internal/awslb"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/model"
)

// advanceLone is advance for a backend that is a resource of its own. It has no rule, so its claim is on its group.
func (p *Planner) advanceLone(c *Change) bool {
	at := c.sites()[0]
	if !p.check(c) || !p.hasCompany(c) || !p.locateLone(at) {
		return false
	}
	if c.want != nil {
		c.admitted = true
		return p.build(c)
	}
	// A renamed block's create may be about to adopt the group.
	if slices.ContainsFunc(p.changes, func(other *Change) bool {
		return !other.ended && other.prior == nil && other.want.IsLoneBackend() && other.want.Owner == c.prior.Owner && other.want.BackendLike(c.prior.Backends[0]) != nil
	}) {
		return false
	}
	for _, group := range at.groups {
		if p.isLost(at, group.arn) {
			return true
		}
		if user := p.userOf(p.scope(at.Scope), group.arn, nil); user != nil {
			return p.block(c, &model.Finding{Attribute: "name", Summary: fmt.Sprintf("A rule still forwards to backend %q", at.Name), MayPass: true, Detail: fmt.Sprintf(
				"On %s, %s would lose its requests, so nothing was removed. Its ARN is %s. Take the backend out of that route first. "+
					"If this is a replacement, give the backend lifecycle { create_before_destroy = true }, so that the route moves on before the old one goes.",
				p.scope(at.Scope).Balancer, user, user.ARN)})
		}
	}
	if p.block(c, nil); at.switchedAt.IsZero() {
		at.switchedAt = p.now // Its last rule may have let go of it just now.
	}
	return p.sweep(at)
}

// isLost reports whether another resource has adopted a lone backend's group.
func (p *Planner) isLost(at *site, groupARN string) bool {
	claim := model.ClaimOf(p.tags(groupARN))
	return claim != "" && at.inState != nil && at.inState.Claim != "" && !at.claim.Covers(claim)
}

// locateLone finds the group in state, or one that a crashed or renamed resource has made for the same Service in this
// cluster. A namesake for any other is another generation, or another cluster's, and lives on beside it.
func (p *Planner) locateLone(at *site) bool {
	c, live := at.change, p.seen.Groups[awslb.RegionOf(at.Scope)]
	if step := p.outdated(append([]string{at.Scope}, p.scope(at.Scope).Siblings...), c.arrived.Add(-maxListingAge)); step != nil {
		return p.do(c, step, nil)
	}
	if at.listing = p.seen.Rules[at.Scope]; at.groups != nil {
		return true
	}
	if live == nil {
		return p.do(c, ListGroups{at.Scope}, nil)
	}
	groups := p.groupsInState(at)
	var arns []string
	for arn, group := range live {
		if group != nil && (at.inState.HasGroup(arn) || c.want != nil && strings.Contains(group.Name, c.want.GroupOwner().NameMark())) {
			arns = append(arns, arn)
		}
	}
	if slices.Sort(arns); p.unread(arns, time.Time{}) != nil {
		return p.do(c, ReadTags{Scope: at.Scope, ARNs: arns}, nil)
	}
	for _, arn := range arns {
		marks := p.tags(arn)
		if at.inState == nil && marks[model.BackendNameTag] == at.Name && marks[model.BackendTag] == c.want.Backends[0].Identity() {
			groups = append(groups, &ownedGroup{arn: arn, binding: model.BindingOf(marks), identity: marks[model.BackendTag]})
		}
	}
	if !p.findClusters(at, groups) {
		return false
	}
	if c.want == nil {
		at.groups = groups
		return true
	}
	at.groups = slices.DeleteFunc(groups, func(group *ownedGroup) bool { return c.elsewhere[group.arn] && !group.inState })
	p.reuseGroups(at)
	return p.claimLone(at)
}

func (p *Planner) claimLone(at *site) bool {
	c := at.change
	arn := c.want.Backends[0].GroupARN
	claim := model.ClaimOf(p.tags(arn))
	twin := slices.ContainsFunc(p.changes, func(other *Change) bool {
		return other != c && other.admitted && other.want != nil && other.want.IsLoneBackend() && other.want.Owner == c.want.Owner && other.want.BackendLike(c.want.Backends[0]) != nil
	})
	switch {
	case p.isLost(at, arn):
		p.fail(c, &model.Finding{Attribute: "name", Summary: "Another resource has adopted " + c.want.Title(),
			Detail: "Its target group now carries another claim, so this plan is outdated. Plan again, without -refresh=false."})
	case slices.ContainsFunc(at.groups, func(group *ownedGroup) bool { return c.elsewhere[group.arn] }):
		p.fail(c, &model.Finding{Attribute: "service", Summary: "Another cluster serves " + c.want.Title(),
			Detail: "Its target group is bound in another cluster than this provider's. Replace the backend, or give this cluster one of its own."})
	case at.inState == nil && (twin || p.claims[claim]):
		p.fail(c, &model.Finding{Attribute: "name", Summary: fmt.Sprintf("Two resources are named %q", at.Name),
			Detail: "This apply has two backends of that name for one Service. Give each a name of its own, or use one of them in both places."})
	default:
		if c.adopted = arn != "" && at.inState == nil; c.prior == nil || c.prior.Claim == "" {
			c.want.Claim = c.want.Claim.Replacing(claim)
		}
		// An adopted group may be in use, so a failure leaves it alone.
		for _, group := range at.groups {
			group.inState = true
		}
		p.claims[c.want.Claim] = true
		return true
	}
	return false
}
