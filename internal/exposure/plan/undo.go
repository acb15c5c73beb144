package plan

import (
	"fmt"
	"slices"
	"time"

	"github.com/appexposure/terraform-provider-appexposure/internal/awslb"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/model"
)

// longestUndoDelay bounds how long a rollback lets a backend outlive its rule, since the user may be waiting on Ctrl-C.
const longestUndoDelay = 30 * time.Second

// undo takes back what a failed change has made, as far as no request depends on it, and ends the change.
func (p *Planner) undo(c *Change) {
	home := c.home
	if home == nil || !c.admitted || home.groups == nil {
		p.end(c, c.failure)
		return
	}
	if step := p.outdated([]string{home.Scope}, time.Time{}); step != nil && c.doubt {
		p.do(c, step, nil) // Even a refusal may answer the repeat of a call that took effect.
		return
	}
	p.findRules(home)
	if !p.cool(home) || !c.serves() && (!p.withdraw(home) || !p.unbuild(c) || !p.unmarkRollout(c) || !p.unmark(c)) {
		return
	}
	if c.former == nil && len(home.rules) > 0 {
		c.failure = fmt.Errorf("%w (its rules stay, and the next apply adopts them)", c.failure)
	}
	p.end(c, c.failure)
}

// mayWithdraw reports whether this run has made a site's rules from nothing, and no other change may have given its requests up to them.
func (s *site) mayWithdraw() bool {
	return s.fresh && s.inState == nil && !s.change.adopted && !s.entangled
}

// withdraw removes a failed change's rules if it may, and lets their backend outlive them.
func (p *Planner) withdraw(home *site) bool {
	c := home.change
	if home.mayWithdraw() && len(home.rules) > 0 {
		if home.removed == nil {
			home.removed = home.rules
		}
		return p.do(c, DeleteRule{home.rules[len(home.rules)-1].ARN}, func(Outcome) { home.switchedAt = p.now })
	}
	if c.want.Port != nil && !p.coolPort(home) {
		return false
	}
	return !p.hasSuccessor(home) && !c.rollout.turnedBack() || p.reached(home.switchedAt.Add(min(c.want.SwitchDelay, longestUndoDelay)))
}

// unbuild removes the wanted backends that never got traffic, unless state has them.
func (p *Planner) unbuild(c *Change) bool {
	for _, backend := range c.want.Backends {
		group := c.home.group(backend.GroupARN)
		if group != nil && group.arn != "" && !group.inState && !c.unanswered && (!c.home.tookTraffic() || c.rollout.turnedBack()) && p.userOf(p.scope(c.want.Scope), group.arn, nil) == nil {
			return p.do(c, Retire{c.want.Scope, group.arn, group.binding}, func(Outcome) { group.retired = true })
		}
	}
	return true
}

// tookTraffic reports whether its rules differ from what they were.
func (s *site) tookTraffic() bool {
	return len(s.rules) > 0 && (len(s.wrote) > 0 && !s.change.rollout.turnedBack() || s.reordered)
}

// unmark lets a refresh see that nothing is unfinished, if indeed nothing is left of this run or an earlier one.
func (p *Planner) unmark(c *Change) bool {
	home := c.home
	if c.former == nil || c.unanswered || home.tookTraffic() ||
		slices.ContainsFunc(home.groups, func(g *ownedGroup) bool { return !g.inState && p.isLive(g) }) {
		return true
	}
	if home.inState == nil {
		return len(home.rules) > 0 || len(c.others) > 1 || p.dropLinks(c.others[0], model.MovingToTag)
	}
	former := awslb.Tags{model.IntentTag: c.former.Intent()}
	for _, rule := range home.rules {
		if marks := p.tags(rule.ARN); marks[model.IntentTag] == c.marks[model.IntentTag] && !marks.Has(former) {
			return p.do(c, AddTags{rule.ARN, former}, nil)
		}
	}
	return true
}
