package plan

import (
	"cmp"
	"maps"
	"slices"

	"github.com/appexposure/terraform-provider-appexposure/internal/awslb"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/model"
	"github.com/appexposure/terraform-provider-appexposure/internal/routing"
)

// mark comes before any other write. It tags what exists with where the change is heading, so that after a kill at
// any later write a refresh shows unfinished work, and a run whose state is lost knows the rules for its own.
func (p *Planner) mark(c *Change) *wait {
	if c.staleSecrets == nil && c.want.Route != nil {
		c.staleSecrets = map[string]bool{}
		action := c.want.Route.Action
		renewed := c.former == nil || c.former.Route == nil || c.former.Route.SecretVersion != c.want.Route.SecretVersion
		for _, rule := range c.home.Main {
			c.staleSecrets[rule.ARN] = renewed && action.HasOIDC() && !action.LacksSecret()
		}
	}
	return inTurn(c, p.awaitSetsLink, p.clearRollout, p.link, p.renameIdleGroups, p.markRules, p.renameLeavingGroups)
}

func (p *Planner) markRules(c *Change) *wait {
	for _, rule := range c.home.Rules {
		live := p.tags(rule.ARN)
		marks := c.ruleMarks(model.RoleOf(live))
		if c.want.Route != nil {
			// These marks say what a rule does, so they change only once it does something else. The next run goes by the
			// placement to tell a route that is to move from one that has to stay.
			marks[model.PriorityTag] = string(cmp.Or(model.PlacementOf(live), model.Pinned))
			marks[model.PageTag] = cmp.Or(live[model.PageTag], marks[model.PageTag])
		}
		marks[model.SaysTag] = live[model.SaysTag]
		maps.DeleteFunc(marks, func(_, value string) bool { return value == "" })
		if next := p.retag(c, rule.ARN, marks); next != nil {
			return next
		}
	}
	return nil
}

// renameIdleGroups is for the backend behind a maintenance page. No rule leads to it, so it has to have a new name no later than the rules do.
func (p *Planner) renameIdleGroups(c *Change) *wait {
	return p.renameGroups(c, func(group *ownedGroup) bool { return group.InState && !model.RefersTo(c.home.Rules, group.ARN) })
}

// renameLeavingGroups gives a group that is to go the new name too. Otherwise nothing would lead to it once the rule has let go of it.
func (p *Planner) renameLeavingGroups(c *Change) *wait {
	return p.renameGroups(c, func(group *ownedGroup) bool { return !c.want.HasGroup(group.ARN) })
}

func (p *Planner) renameGroups(c *Change, which func(*ownedGroup) bool) *wait {
	for _, group := range c.home.groups {
		if p.tags(group.ARN)[model.NameTag] != c.want.Name && p.isLive(group) && which(group) {
			marks := c.want.GroupMarks(model.Backend{Binding: group.Binding})
			marks[model.BackendTag] = group.Identity
			return do(AddTags{group.ARN, marks})
		}
	}
	return nil
}

// link has the old place of a move point to the new, so that a destroy or a revert from the old state finds both.
// The groups go first, since a run whose state is lost finds them by their names.
func (p *Planner) link(c *Change) *wait {
	if c.home.InState != nil || len(c.others()) == 0 {
		return nil
	}
	old := c.others()[0]
	if c.replaces == "" {
		old.Claim = cmp.Or(old.Claim, c.want.Claim)
		c.replaces = model.Link{ARN: slices.Concat(old.StateARNs(), []string{old.Scope})[0], Name: old.Name, Claim: old.Claim}.String()
	}
	if old.InState == nil {
		return nil
	}
	marks := awslb.Tags{model.MovingToTag: model.Link{ARN: c.want.Scope, Name: c.want.Name, Claim: c.want.Claim}.String()}
	for _, group := range old.groups {
		if p.isLive(group) && !p.tags(group.ARN).Has(marks) {
			return do(AddTags{group.ARN, marks})
		}
	}
	marks = marks.With(awslb.Tags{model.NameTag: old.Name, model.ClaimTag: string(old.Claim)})
	for _, rule := range old.Rules {
		// What a rollback would need gives way to the link, since a rule has room for only so many marks.
		if next := p.untag(rule.ARN, model.RolloutTag); next != nil && model.RolloutMarkOf(old.Main, p.seen.Tags).From == nil {
			return next
		}
		if !p.tags(rule.ARN).Has(marks) {
			return do(AddTags{rule.ARN, marks})
		}
	}
	return nil
}

// settle gives the rules their final marks, once they are in place, and removes those that warmed a backend.
func (p *Planner) settle(c *Change) *wait {
	if len(c.home.Main) == 0 { // Someone has removed them just now.
		return goTo(Switch)
	}
	// A new listener on an NLB has no traffic to keep from its group, so it is made first and waited for here.
	if next := p.awaitHealth(c); next != nil {
		return next
	}
	p.concludeRollout(c)
	for _, rule := range c.home.Rules {
		if next := p.retag(c, rule.ARN, c.ruleMarks(model.RoleOf(p.tags(rule.ARN)))); next != nil {
			return next
		}
		if c.rolloutMark.Tags() == nil {
			if next := p.untag(rule.ARN, model.RolloutTag); next != nil {
				return next
			}
		}
	}
	return p.deleteWarmingRules(c)
}

// finish ends a move or a hand-over.
func (p *Planner) finish(c *Change) *wait {
	if c.home == nil {
		return nil
	}
	// A group keeps saying what it has replaced: that is how a refresh from the old state finds the new place.
	if next := p.unlink(c.home, model.MovingToTag, model.ReplacesTag); next != nil {
		return next
	}
	if c.turning != nil {
		return p.restoreIntent(c)
	}
	return inTurn(c, p.awaitSet, p.takeClaim, p.awaitSetsClaims)
}

func (p *Planner) unlink(at *site, ofRules ...string) *wait {
	for _, rule := range at.Rules {
		if next := p.untag(rule.ARN, ofRules...); next != nil {
			return next
		}
	}
	for _, group := range at.groups {
		if next := p.untag(group.ARN, model.MovingToTag); next != nil && p.isLive(group) {
			return next
		}
	}
	return nil
}

// ruleMarks are the marks of a wanted rule, with those of a move or a rollout.
func (c *Change) ruleMarks(role routing.Role) awslb.Tags {
	marks := c.marks.With(c.linkBack())
	if role == routing.Main {
		return marks.With(c.rolloutMark.Tags())
	}
	marks[model.RoleTag] = string(role)
	delete(marks, model.PageTag)
	return marks
}

func (c *Change) linkBack() awslb.Tags {
	if c.replaces == "" {
		return nil
	}
	return awslb.Tags{model.ReplacesTag: c.replaces}
}

// retag gives an object its marks and the user's tags, and removes those that have left the configuration. Others' tags stay.
func (p *Planner) retag(c *Change, arn string, marks awslb.Tags) *wait {
	live, wanted := p.tags(arn), c.want.Tags.With(marks)
	outdated := append([]string{model.SetTag, model.OwnerTag, model.SaysTag, model.PageTag}, model.DelegateTags...)
	for _, earlier := range []*model.Exposure{c.former, c.asAsked().want} {
		if earlier != nil {
			outdated = slices.AppendSeq(outdated, maps.Keys(earlier.Tags))
		}
	}
	outdated = slices.DeleteFunc(outdated, func(key string) bool { _, set := live[key]; _, kept := wanted[key]; return kept || !set })
	if len(outdated) > 0 {
		// The marks have to be the first write, and the old tags have to make room for the new.
		if live.Has(marks) {
			return p.untag(arn, outdated...)
		}
		wanted = marks
	}
	changed := maps.Clone(wanted)
	maps.DeleteFunc(changed, func(key, value string) bool { return live.Has(awslb.Tags{key: value}) })
	if len(changed) == 0 {
		return nil
	}
	return do(AddTags{arn, changed})
}

// untag removes those of some tags that an object has.
func (p *Planner) untag(arn string, keys ...string) *wait {
	keys = slices.DeleteFunc(slices.Sorted(slices.Values(keys)), func(key string) bool { _, set := p.tags(arn)[key]; return !set })
	if len(keys) == 0 {
		return nil
	}
	return do(RemoveTags{arn, keys})
}
