package plan

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/appexposure/terraform-provider-appexposure/internal/awslb"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/model"
	"github.com/appexposure/terraform-provider-appexposure/internal/ownership"
)

// longestUndoDelay bounds how long a rollback lets a backend outlive its rule, since the user may be waiting on Ctrl-C.
const longestUndoDelay = 30 * time.Second

// fail ends a change's way forward.
func (p *Planner) fail(c *Change, err error) {
	p.dropContest(c)
	c.retry = backoff{}
	if !p.turnAround(c, err) {
		p.giveUp(c, err)
	}
}

// giveUp begins to take back what no request depends on. After a second failure, on that way, it only marks what it leaves.
func (p *Planner) giveUp(c *Change, err error) {
	switch r := c.rollout; {
	case c.undoFailed:
		p.end(c)
		return
	case c.failure != nil:
		c.failure = errors.Join(c.failure, fmt.Errorf("rolling back failed too, and the next apply or destroy finishes it: %w", err))
		c.undoFailed = true
		p.enter(c, Undo)
		return
	case r.underWay() && c.home.phase >= Switch:
		r.cause = p.whyTurnedBack(c, err)
		p.enter(c, TurnBack)
		return
	case r != nil && r.cause != nil && !r.back:
		err = fmt.Errorf("the rollout has failed, and so has turning it back: %w", errors.Join(r.cause, err))
	case !c.serves() || c.ofNewSet:
	case slices.ContainsFunc(c.others(), func(at *site) bool { return !at.isDone() }):
		err = fmt.Errorf("it serves in its new place, and the next apply removes it from the old: %w", err)
	default:
		err = fmt.Errorf("traffic has switched, and the next apply removes what is left of the old backend: %w", err)
	}
	c.failedIn, c.failure, c.resource.failed = c.phase, err, true
	if c.home == nil || !c.isAdmitted() || p.outlooks != nil {
		p.end(c)
		return
	}
	c.at = c.home
	p.enter(c, Resolve)
}

func (p *Planner) whyStopped(c *Change) error {
	switch timedOut := errors.Is(c.stopped, context.DeadlineExceeded); {
	case c.waiting.obstacle != nil && timedOut:
		return c.waiting.obstacle
	case c.health.awaited == awaited{}:
		return errors.Join(c.stopped, c.lastRefusal)
	case timedOut:
		return p.overdue(c)
	default: // Whoever presses Ctrl-C in a long wait wants to know what it was for.
		return fmt.Errorf("%w while a backend was being waited for. %s", c.stopped, p.overdue(c).Detail)
	}
}

// serves reports whether the wanted rules have their traffic for good.
func (c *Change) serves() bool {
	return c.home != nil && c.home.hasSwitched() && c.health.stage != pending && !c.rollout.turnedBack()
}

// resolveDoubt lists the rules anew after a failed write, which may have taken effect all the same.
func (p *Planner) resolveDoubt(c *Change) *wait {
	if c.doubt == 0 {
		return nil
	}
	if step := p.outdated([]string{c.home.Scope}, time.Time{}); step != nil {
		return do(step)
	}
	if step := p.newcomers(p.scope(c.home.Scope)); step != nil {
		return do(step)
	}
	return nil
}

// undo takes back what a failed change has made, as far as no request depends on it.
func (p *Planner) undo(c *Change) *wait {
	if c.undoFailed {
		return inTurn(c, p.giveClaimBack, p.releaseUntracked)
	}
	if c.serves() && !c.ofNewSet {
		return inTurn(c, p.giveClaimBack, p.deleteWarmingRules, p.releaseUntracked)
	}
	return inTurn(c, p.giveClaimBack, p.deleteWarmingRules, p.withdraw, p.releaseUntracked, p.unbuild, p.unmarkRollout, p.unmark)
}

// mayWithdraw reports whether this run has made a site's rules from nothing, and no other change may have given its requests up to them.
func (s *site) mayWithdraw() bool {
	c := s.change
	return s.fresh && s.InState == nil && c.origin == own && (s.knot == nil || c.ofNewSet && !c.resource.entangled)
}

// withdraw removes a failed change's rules if it may, and lets their backend outlive them. It goes from the listener's
// last rule to its first, across all members of a set, so that no request falls from a guard to an open rule that is about to go.
func (p *Planner) withdraw(c *Change) *wait {
	home := c.home
	if home.mayWithdraw() && len(home.Rules) > 0 {
		rules := p.seen.Rules[home.Scope].Rules
		last := slices.MaxFunc(home.Rules, func(a, b *awslb.Rule) int { return slices.Index(rules, a) - slices.Index(rules, b) })
		behind := slices.IndexFunc(c.resource.changes, func(other *Change) bool {
			return other != c && other.ofNewSet && home.knot != nil && (other.home.isSwitching() && other.failure == nil ||
				slices.ContainsFunc(other.home.Rules, func(rule *awslb.Rule) bool { return rule.Priority > last.Priority && rule.Match.MayOverlap(last.Match) }))
		})
		switch {
		case behind < 0:
			if home.removed == nil {
				home.removed = home.Rules
			}
			return do(DeleteRule{last.ARN})
		case c.resource.changes[behind].phase != Ended:
			return await(setCatchesUp)
		}
		return nil // That member could not be taken back, so neither can this one.
	}
	if c.want.Port != nil {
		if next := p.dropIdleGroups(home); next != nil {
			return next
		}
	}
	if until := home.switchedAt.Add(min(c.want.SwitchDelay, longestUndoDelay)); until.After(p.now) && (p.hasHeir(home) || c.rollout.turnedBack()) {
		return &wait{until: until}
	}
	return nil
}

// releaseUntracked marks the rules that a failed create has to leave, since no state will know of them.
func (p *Planner) releaseUntracked(c *Change) *wait {
	if c.former != nil || c.origin == adopted || c.isLone() {
		return nil
	}
	return p.release(c.home)
}

// unbuild removes the wanted backends that get no traffic, unless state has them.
func (p *Planner) unbuild(c *Change) *wait {
	if c.doubt == unansweredWrite || c.home.tookTraffic() && !c.rollout.turnedBack() || c.origin > inherited && len(c.home.Rules) > 0 && !c.want.Forwards() {
		return nil
	}
	for _, backend := range c.want.Backends {
		if group := c.home.group(backend.GroupARN); group != nil && group.ARN != "" && !group.InState && p.userOf(c.home, group.ARN, nil) == nil {
			return do(Retire{c.want.Scope, group.ARN, group.Binding})
		}
	}
	return nil
}

// tookTraffic reports whether its rules differ from what they were.
func (s *site) tookTraffic() bool {
	return len(s.Rules) > 0 && (len(s.wrote) > 0 && !s.change.rollout.turnedBack() || s.reordered)
}

// unmark lets a refresh see that nothing is unfinished, if indeed nothing is left of this run or an earlier one.
func (p *Planner) unmark(c *Change) *wait {
	home := c.home
	leftover := slices.ContainsFunc(home.groups, func(g *ownedGroup) bool { return !g.InState && p.isLive(g) })
	switch {
	case c.former == nil || c.isLone() || c.doubt == unansweredWrite || home.tookTraffic() || leftover:
		return nil
	case home.InState == nil && (len(home.Rules) > 0 || len(c.others()) > 1):
		return nil
	case home.InState == nil:
		return p.unlink(c.others()[0], model.MovingToTag)
	}
	return p.restoreIntent(c)
}

// restoreIntent has the rules that this change has marked say what state has.
func (p *Planner) restoreIntent(c *Change) *wait {
	former := awslb.Tags{model.IntentTag: c.former.Intent()}
	for _, rule := range c.home.Rules {
		if marks := p.tags(rule.ARN); marks[model.IntentTag] == c.marks[model.IntentTag] && !marks.Has(former) {
			return do(AddTags{rule.ARN, former})
		}
	}
	return nil
}

// end gives the change its result.
func (p *Planner) end(c *Change) {
	if c.turning != nil {
		p.endWayBack(c)
		return
	}
	c.Result.Err = c.failure
	if c.failure != nil && c.former == nil && c.isAdmitted() && len(c.home.Rules) > 0 {
		c.Result.Err = fmt.Errorf("%w (its rules stay, and %s)", c.failure, p.whoTakes(c.home))
	}
	if c.want != nil && (c.failure == nil || c.isTracked()) {
		c.Result.Live = c.want.Clone()
		c.Result.Live.RuleARNs = model.ARNs(c.home.Rules)
		if p.seen.Rules[c.home.Scope] != nil {
			c.Result.Live.Ingress.ID = p.ingressOf(c.home)
		}
	}
	p.close(c)
}

func (p *Planner) close(c *Change) {
	p.enter(c, Ended)
	p.turn.Ended = append(p.turn.Ended, c)
}

func (p *Planner) whoTakes(at *site) string {
	if model.Released.In(p.tags(at.Rules[0].ARN)) {
		return "the next apply takes them over"
	}
	return "an apply with " + ownership.AdoptVariable + "=1 takes them over"
}

// isTracked reports whether state has to take a change that has failed. After a move it has to, since only the new
// rules lead to both places. A create in state is tainted, and the next apply begins by deleting it: that is right for
// leftovers, and wrong for rules that serve, which are released instead.
func (c *Change) isTracked() bool {
	if c.prior != nil {
		return c.home.InState == nil && c.home.hasSwitched() && len(c.home.Rules) > 0
	}
	return c.isAdmitted() && c.origin == own && len(c.home.Rules) == 0 &&
		slices.ContainsFunc(c.home.groups, func(g *ownedGroup) bool { return g.removal != retired })
}
