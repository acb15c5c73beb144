package plan

import (
	"slices"
	"time"

	"github.com/appexposure/terraform-provider-appexposure/internal/awslb"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/model"
	"github.com/appexposure/terraform-provider-appexposure/internal/routing"
)

// site is a change's presence in one scope. A move has two, and one that was cut short can leave more.
type site struct {
	model.Owner
	change *Change
	// claim is the one that its rules bear. inState is the exposure whose ARNs state has for this scope, or nil.
	claim   model.Claim
	inState *model.Exposure
	// abandoned marks where an earlier move was heading that state never followed.
	abandoned bool
	// cutShort is set if an earlier run has begun something on its rules that state does not know of.
	cutShort bool
	// examined are the rules whose tags that was last told from, and examinedIn the listing whose candidates were all read then.
	examined   []*awslb.Rule
	examinedIn *awslb.Listing
	// formerNames are those that its rules had when it was found.
	formerNames []string
	described   bool

	// rules are its live rules, the resource's ID first, and warming those that only have a group checked.
	rules, warming []*awslb.Rule
	// lost is a rule in state that another resource has adopted, or nil.
	lost *awslb.Rule
	// listing and tagEpoch are what those were found in. located says that all the tags which that takes were known.
	listing  *awslb.Listing
	tagEpoch int
	located  bool
	// groups are its own, in use or not. They are nil until they have been looked for.
	groups []*ownedGroup

	// ready is set once its rules may be written, and committed once the changes that go with it have begun on that.
	ready, committed bool
	readyAt, wroteAt time.Time
	// unmade is how many rules its latest schedule creates.
	unmade int
	// heading has the numbers that its last run of writes was leading to, by the rules' conditions. The next layout
	// starts from those, since other numbers could take more temporary rules than the change was admitted with.
	heading map[string]int
	// placing has the conditions of the rules that it is giving a place, until a listing has confirmed the order.
	placing map[string]bool
	// rightIn is the last listing in which its rules were all as they should be.
	rightIn *awslb.Listing
	// fresh is set if it had no rule when it was admitted.
	fresh bool
	// wrote has the rules that it has modified or deleted, and reordered says that it has changed who gets which request.
	wrote     map[string]bool
	reordered bool
	// moved are other routes' rules that have made way for it.
	moved []string
	// entangled is set if another change has overlapped it, and may count on what it has done.
	entangled bool
	// removed are the rules that it had when it began to leave.
	removed []*awslb.Rule

	switched, swept bool
	switchedAt      time.Time
}

// ownedGroup is a target group that a site has, with its binding: in use, half built or half removed.
type ownedGroup struct {
	arn     string
	binding model.BindingRef
	// identity is that of the backend that it was made for.
	identity         string
	inState, retired bool
	// deregistered and drained are how far it has drained, and targets those that are still to be deregistered.
	deregistered, drained bool
	targets               []awslb.Target
	// setback is a failure to retire it that its cluster may explain.
	setback *Outcome
}

// stays reports whether the change is wanted here.
func (s *site) stays() bool { return s == s.change.home }

// mustFinish reports whether stopping now would leave rules half changed.
func (s *site) mustFinish() bool { return (s.committed || s.switched) && !s.swept }

func (s *site) has(rule *awslb.Rule) bool {
	return slices.ContainsFunc(s.rules, func(own *awslb.Rule) bool { return own.ARN == rule.ARN })
}

func (s *site) isPlacing(match routing.Match) bool {
	return len(s.placing) > 0 && s.placing[match.Key()] // A key is slow to make.
}

// hasOrWarms also counts every warming rule, since one of those keeps no group in use.
func (s *site) hasOrWarms(rule *awslb.Rule) bool { return s.has(rule) || model.IsWarming(rule) }

// serving lists the groups that get traffic from its rules.
func (s *site) serving() (groups []string) {
	for _, rule := range s.rules {
		groups = append(groups, rule.Action.Forward.Serving()...)
	}
	slices.Sort(groups)
	return slices.Compact(groups)
}

func (s *site) group(arn string) *ownedGroup {
	if i := slices.IndexFunc(s.groups, func(g *ownedGroup) bool { return g.arn == arn && !g.retired }); i >= 0 {
		return s.groups[i]
	}
	return nil
}

func (s *site) stateARNs() []string {
	if s.inState == nil {
		return nil
	}
	return s.inState.RuleARNs
}

// noteWrite records that a rule has been modified or deleted.
func (s *site) noteWrite(arn string) {
	delete(s.change.oldSecrets, arn)
	if s.wrote == nil {
		s.wrote = map[string]bool{}
	}
	s.wrote[arn] = true
}

// sitesOn lists the sites of all changes in a scope, in the order in which the changes came.
func (p *Planner) sitesOn(scopeARN string) (sites []*site) {
	for _, c := range p.changes {
		for _, at := range c.sites() {
			if at.Scope == scopeARN && !c.subject().IsLoneBackend() {
				sites = append(sites, at)
			}
		}
	}
	return sites
}

// findRules picks a site's rules from the listing, by state and by claim.
func (p *Planner) findRules(at *site) {
	listing := p.seen.Rules[at.Scope]
	if listing == nil || (listing == at.listing && p.tagEpoch == at.tagEpoch) {
		return
	}
	at.located = at.located && at.switched
	at.listing, at.tagEpoch, at.rules, at.warming, at.lost = listing, p.tagEpoch, nil, nil, nil
	for _, rule := range listing.Rules {
		marks := p.tags(rule.ARN)
		claim := model.ClaimOf(marks)
		switch {
		case p.isGone(rule):
		case model.IsWarming(rule):
			// 0.1.0 gave a warming rule a name and no claim, and a run whose state is lost gave it another.
			if at.claim.Covers(claim) || at.goesBy(marks[model.NameTag]) && !p.isAnothers(claim, at) {
				at.warming = append(at.warming, rule)
			}
		case at.owns(rule, marks):
			at.rules = append(at.rules, rule)
		case at.inState.HasRule(rule):
			at.lost = rule
		}
	}
	if ids := at.stateARNs(); len(ids) > 0 {
		if i := slices.IndexFunc(at.rules, func(rule *awslb.Rule) bool { return rule.ARN == ids[0] }); i > 0 {
			at.rules = slices.Concat(at.rules[i:i+1], at.rules[:i], at.rules[i+1:])
		}
	}
}

// owns goes by the claim. Where the rule has none, or state has none since it was imported, it goes by state.
func (s *site) owns(rule *awslb.Rule, marks awslb.Tags) bool {
	claim := model.ClaimOf(marks)
	return s.claim.Covers(claim) || s.inState.HasRule(rule) && (claim == "" || s.inState.Claim == "")
}

// goesBy reports whether a name is the site's, was at the last apply, or was given to it by one that was cut short.
func (s *site) goesBy(name string) bool {
	return name != "" && (name == s.Name || s.inState != nil && name == s.inState.Name || slices.Contains(s.formerNames, name))
}

// isAnothers reports whether a claim belongs to a change of this apply other than a site's own.
func (p *Planner) isAnothers(claim model.Claim, at *site) bool {
	return claim != "" && !at.claim.Covers(claim) &&
		(p.claims[claim] || slices.ContainsFunc(p.sitesOn(at.Scope), func(other *site) bool { return other.claim.Covers(claim) }))
}
