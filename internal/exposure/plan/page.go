package plan

import (
	"fmt"
	"slices"

	"github.com/appexposure/terraform-provider-appexposure/internal/awslb"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/model"
)

// AWS checks only the groups that a rule refers to, and a pod with a readiness gate gets ready only by passing that
// check. So a maintenance page has a warming rule for each of its backends, or the fix could not be deployed.

// uncovered are the backends that are to get such a rule. A group that another route uses gets one too, since that route may go.
func (p *Planner) uncovered(c *Change) []model.Backend {
	if !c.want.IsPage() {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(c.want.Backends), func(b model.Backend) bool {
		return model.RefersTo(c.home.Warming, b.GroupARN) || b.Foreign && p.seen.Group(b.GroupARN) == nil
	})
}

// keepChecked makes those rules before the page goes up. They outlast the change, so they follow the route's name and tags.
func (p *Planner) keepChecked(c *Change) *wait {
	for _, rule := range c.home.Warming {
		if c.want.IsPage() && slices.ContainsFunc(rule.Action.Forward.Groups(), c.want.HasGroup) {
			if next := p.retag(c, rule.ARN, p.warmingMarks(c.home)); next != nil {
				return next
			}
		}
	}
	if backends := p.uncovered(c); len(backends) > 0 && c.room == spareRules {
		return p.addWarmingRule(c.home, backends[0].GroupARN)
	}
	return nil
}

// releaseUnderPage warns of a page that takes a release along, or returns nil. After a rollout has turned back, the
// configuration still has the bad one.
func (c *Change) releaseUnderPage() *model.Finding {
	if !c.want.IsPage() {
		return nil
	}
	lifted := c.want.Clone()
	lifted.Route.Action.Fixed = nil
	if !(model.Change{Prior: c.former, Want: lifted}).RollsOut() || c.rolloutMark.Reverts(lifted) {
		return nil
	}
	return &model.Finding{Attribute: "rollout", Summary: fmt.Sprintf("The page of %s also changes its backends, with no rollout", c.Title()),
		Detail: "When the page comes off, they get their traffic at once, and no alarm is asked. If this release has been turned back or " +
			"was cut short, put the former backends and weights back in the configuration."}
}

// holdsForPage reports whether a warming rule has to stay for the page that a site shows now.
func (s *site) holdsForPage(rule *awslb.Rule) bool {
	return s.stays() && s.showsPage() && slices.ContainsFunc(rule.Action.Forward.Groups(), s.change.keeps)
}

func (s *site) showsPage() bool { return len(s.Main) > 0 && len(s.Main[0].Action.Forward) == 0 }

// onlyCheckHoldsPage reports whether a page stays up for a backend that answers, though with another status than its
// check wants. It may be broken, or have served like that before the page, so the user has to say.
func (c *Change) onlyCheckHoldsPage(groupARN string) bool {
	return c.want.Route != nil && c.home.showsPage() && len(c.health.donors) == 0 && isServing(c.health.looks[groupARN].health)
}

// keeps reports whether a group is the route's if the change ends here.
func (c *Change) keeps(groupARN string) bool {
	if c.serves() && (c.failure == nil || !c.ofNewSet) {
		return c.want.HasGroup(groupARN)
	}
	return c.former.HasGroup(groupARN)
}
