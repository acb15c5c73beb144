package plan

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/appexposure/terraform-provider-appexposure/internal/awslb"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/model"
	"github.com/appexposure/terraform-provider-appexposure/internal/routing"
)

// locate finds all that a change has. Nothing but live objects survives a kill, so state is only where the search begins.
func (p *Planner) locate(c *Change) bool {
	for i := 0; i < len(c.sites()); i++ { //nolint:intrange // Links add sites on the way.
		if at := c.sites()[i]; !p.check(c) || !p.locateRules(at) || !p.locateGroups(at) {
			return false
		}
	}
	return true
}

func (p *Planner) locateRules(at *site) bool {
	c, s := at.change, p.scope(at.Scope)
	if step := p.outdated(append([]string{at.Scope}, s.Siblings...), c.arrived.Add(-maxListingAge)); step != nil && at.groups == nil {
		return p.do(c, step, nil)
	}
	if p.findRules(at); at.located {
		return true
	}
	if at.groups == nil && at.inState != nil && !slices.Equal(at.examined, at.rules) {
		at.cutShort = slices.ContainsFunc(at.rules, func(rule *awslb.Rule) bool { return at.inState.Unfinished(p.tags(rule.ARN)) })
	}
	// Every read of tags has all sites located anew. One that has its groups and the same rules gains no candidate by that.
	if at.groups == nil || at.examinedIn != at.listing || !slices.Equal(at.examined, at.rules) {
		if unread := p.unread(p.candidates(at), c.arrived.Add(-awslb.MaxLag)); unread != nil {
			return p.do(c, ReadTags{Scope: at.Scope, ARNs: unread, Since: c.arrived.Add(-awslb.MaxLag)}, nil)
		}
		at.examined, at.examinedIn = at.rules, at.listing
	}
	if at.lost != nil && !at.stays() || !at.stays() && at.groups == nil && p.namesakes(at) != nil && len(at.rules) == 0 {
		// Another resource has it now. Whatever is there under this name is theirs.
		at.rules, at.warming, at.groups = nil, nil, []*ownedGroup{}
		at.located, at.switched, at.swept = true, true, true
		p.epoch++
		return true
	}
	if at.stays() && !p.identify(at) {
		return false
	}
	if c.want == nil && c.heir == nil && !c.admitted {
		c.heir = p.adopterOf(at)
	}
	if at.located = true; at.groups == nil || at.ready {
		p.epoch++
	}
	return true
}

// adopterOf finds the create that has adopted a site's rules just before its delete was begun, or returns nil.
func (p *Planner) adopterOf(at *site) *Change {
	for _, other := range p.sitesOn(at.Scope) {
		if other.stays() && other.change.adopted && other.change.failure == nil && other.claim.Covers(at.claim) {
			return other.change
		}
	}
	return nil
}

// candidates are the rules that may be a site's. Reading tags costs calls, so on a crowded listener they are only
// those that something points to, unless an earlier run was cut short and could have left a rule anywhere.
func (p *Planner) candidates(at *site) (arns []string) {
	c := at.change
	byName := at.stays() && (len(at.rules) == 0 || at.inState == nil || at.inState.Name != at.Name || at.inState.Claim == "")
	everyRule := awslb.IsNLB(at.Scope) || awslb.IsByIngress(at.Scope) || c.adopted || at.inState == nil && !at.stays() || at.cutShort ||
		byName && !slices.ContainsFunc(c.want.Backends, func(b model.Backend) bool { return !b.Foreign })
	var wanted []routing.Match
	if byName && !everyRule {
		wanted = c.matches
	}
	spare, mark := awslb.TagBatch, at.NameMark()
	forwardsToOwn := func(rule *awslb.Rule) bool {
		for arn := range rule.Action.Forward {
			if strings.Contains(arn, mark) || at.inState.HasGroup(arn) {
				return true
			}
		}
		return false
	}
	for _, rule := range at.listing.Rules {
		if _, read := p.seen.Tags[rule.ARN]; read && at.groups != nil {
			continue
		}
		switch {
		case everyRule, model.IsWarming(rule), at.inState.HasRule(rule):
		case forwardsToOwn(rule):
		case slices.ContainsFunc(wanted, rule.Match.MayOverlap):
		case slices.ContainsFunc(at.rules, func(own *awslb.Rule) bool { return own.Match.Equal(rule.Match) }):
		case byName && len(rule.Action.Forward) == 0: // No group's name can tell whose it is.
		case byName && at.groups == nil && spare > 0:
			spare--
		default:
			continue
		}
		arns = append(arns, rule.ARN)
	}
	return arns
}

// namesakes are the rules that bear a site's name and are not its own.
func (p *Planner) namesakes(at *site) (rules []*awslb.Rule) {
	for _, rule := range at.listing.Rules {
		if p.tags(rule.ARN)[model.NameTag] == at.Name && !at.has(rule) && !model.IsWarming(rule) {
			rules = append(rules, rule)
		}
	}
	return rules
}

// identify settles whether the wanted site may have its name, and takes over the rules that are meant for it.
func (p *Planner) identify(at *site) bool {
	c, s := at.change, p.scope(at.Scope)
	if at.lost != nil {
		p.fail(c, &model.Finding{Attribute: "name", Summary: "Another resource has adopted " + c.want.Title(), Detail: fmt.Sprintf(
			"On %s, %s now carries another claim, so this plan is outdated and nothing more is written. Plan again, without -refresh=false.",
			s.Name, at.lost)})
		return false
	}
	if at.inState != nil && at.inState.Claim == "" && len(at.rules) > 0 {
		p.replaceClaim(at, model.ClaimOf(p.tags(at.rules[0].ARN))) // An import takes over from whoever had it.
	}
	others := slices.DeleteFunc(p.sitesOn(at.Scope), func(other *site) bool { return other.change == c || other.change.ended })
	if len(at.rules) == 0 {
		// What the others own has to be known first.
		if !p.hasCompany(c) || slices.ContainsFunc(others, func(other *site) bool { return other.inState != nil && other.groups == nil && other.change.want == nil }) {
			return false
		}
		if !c.admitted && c.prior == nil && p.inherit(at, others) {
			return false
		}
	}

	// A name that another change of this apply gives up is free.
	namesakes := slices.DeleteFunc(p.namesakes(at), func(rule *awslb.Rule) bool {
		return slices.ContainsFunc(others, func(other *site) bool {
			return (!other.stays() || other.Name != at.Name) && other.owns(rule, p.tags(rule.ARN))
		})
	})
	twin := slices.ContainsFunc(others, func(other *site) bool { return other.stays() && other.Name == at.Name && other.located })
	switch {
	case len(namesakes) == 0 && twin && !c.admitted:
		return p.block(c, &model.Finding{Attribute: "name", Summary: fmt.Sprintf("Two resources are named %q", at.Name), MayPass: true,
			Detail: fmt.Sprintf("This apply has two resources of that name on %s. Give each a name of its own.", s.Name)})
	case len(namesakes) == 0:
		return at.groups != nil || p.block(c, nil)
	case len(at.rules) > 0 && !c.adopted && at.groups != nil:
		return true // Its own rules are beyond doubt, and the name was checked when it began.
	}
	if unread := p.unread(namesakes[0].Action.Forward.Groups(), time.Time{}); unread != nil {
		return p.do(c, ReadTags{Scope: at.Scope, ARNs: unread}, nil)
	}
	if twin || len(at.rules) > 0 && !c.adopted || !p.mayAdopt(at, namesakes) {
		return p.block(c, s.NameTaken(c.want, namesakes[0]))
	}
	for _, rule := range namesakes {
		p.adopt(at, model.ClaimOf(p.tags(rule.ARN)))
	}
	return false
}

// inherit lets a create take over the rules of a resource that this apply deletes, where it has their name, their
// conditions or their port. A renamed block or for_each key is then a change in place.
func (p *Planner) inherit(at *site, others []*site) bool {
	c := at.change
	for _, other := range others {
		leaving := other.change
		if leaving.want != nil || leaving.heir != nil || leaving.admitted || other.inState == nil || len(other.rules) == 0 || other.lost != nil || other.claim == "" {
			continue
		}
		same := other.Name == at.Name || p.tags(other.rules[0].ARN)[model.NameTag] == at.Name
		if port := c.want.Port; port != nil {
			same = same || other.rules[0].Frontend.Port == port.Frontend.Port
		} else if p.namesakes(at) == nil {
			same = same || routing.SameRequests(matchesOf(other.rules), c.matches)
		}
		if same {
			leaving.heir, c.former = c, leaving.prior
			at.inState = leaving.prior
			p.adopt(at, other.claim)
			// Until the change is complete the rules keep the claim that state has, so that a revert or a destroy finds them.
			c.inherits, c.marks[model.ClaimTag] = true, string(other.claim)
			return true
		}
	}
	return false
}

// mayAdopt takes a namesake only if this configuration made it, or was in the middle of changing it, and if it is not
// a second resource of this very apply.
func (p *Planner) mayAdopt(at *site, namesakes []*awslb.Rule) bool {
	c := at.change
	if slices.ContainsFunc(namesakes, func(rule *awslb.Rule) bool {
		claim := model.ClaimOf(p.tags(rule.ARN))
		return claim == "" || p.isAnothers(claim, at)
	}) {
		return false
	}
	if slices.ContainsFunc(namesakes, func(rule *awslb.Rule) bool { return p.tags(rule.ARN)[model.IntentTag] == c.marks[model.IntentTag] }) {
		return true
	}
	// A set's update marks its members one by one. One that shows the set to be this configuration's speaks for the rest.
	if c.want.Set != "" && slices.ContainsFunc(p.sitesOn(at.Scope), func(other *site) bool {
		return other.stays() && other.change.want.Set == c.want.Set && other.claim.HasReplacedSiblingOf(model.ClaimOf(p.tags(namesakes[0].ARN)))
	}) {
		return true
	}
	if c.want.Port != nil || len(c.want.Backends) == 0 || !routing.SameRequests(matchesOf(namesakes), c.matches) {
		return false
	}
	return !slices.ContainsFunc(c.want.Backends, func(backend model.Backend) bool {
		return !slices.ContainsFunc(namesakes[0].Action.Forward.Groups(), func(arn string) bool {
			return arn == backend.Identity() || p.tags(arn)[model.BackendTag] == backend.Identity()
		})
	})
}

// adopt makes the rules with a claim the site's own, and has it start over on them.
func (p *Planner) adopt(at *site, claim model.Claim) {
	c := at.change
	p.replaceClaim(at, claim)
	c.adopted, c.marked, at.listing, at.groups, at.ready = true, false, nil, nil, false
	p.block(c, nil)
	p.epoch++
}

func (p *Planner) replaceClaim(at *site, former model.Claim) {
	at.claim = at.claim.Replacing(former)
	if c := at.change; c.prior == nil || c.prior.Claim == "" { // Otherwise the plan has promised the claim that state has.
		c.want.Claim, c.marks[model.ClaimTag] = at.claim, string(at.claim)
	}
}

func matchesOf(rules []*awslb.Rule) (matches []routing.Match) {
	for _, rule := range rules {
		matches = append(matches, rule.Match)
	}
	return matches
}
