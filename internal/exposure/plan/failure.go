package plan

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/appexposure/terraform-provider-appexposure/internal/awslb"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/model"
	"github.com/appexposure/terraform-provider-appexposure/internal/gather"
)

// hold waits until a time. A change that has been stopped fails instead.
func (p *Planner) hold(c *Change, until time.Time, why string) bool {
	switch {
	case p.reached(until):
		return true
	case c.stopped != nil:
		p.fail(c, p.whyStopped(c))
	default:
		p.note(c, why)
	}
	return false
}

// block notes what is in a change's way, or with nil that nothing is.
func (p *Planner) block(c *Change, obstacle *model.Finding) bool {
	if (obstacle == nil) != (c.obstacle == nil) {
		p.epoch++
	}
	if c.obstacle = obstacle; obstacle != nil {
		p.hasCompany(c)
	}
	return obstacle == nil
}

// endure gives up on an obstacle, but not while another change may be about to remove it, and only on what is there then.
func (p *Planner) endure(c *Change) {
	enough := c.arrived
	if c.obstacle.MayPass && c.stopped == nil && !p.preview {
		enough = latest(p.active, c.arrived).Add(gather.Patience)
	}
	if !p.reached(enough) {
		p.note(c, "Waiting for another resource of this apply: "+c.obstacle.Summary)
		return
	}
	for _, at := range c.sites() {
		if step := p.outdated(p.scope(at.Scope).Siblings, enough); step != nil && !p.preview {
			p.do(c, step, nil)
			return
		}
	}
	p.fail(c, c.obstacle)
}

// stumble takes in a step that failed. An object that AWS does not know may be too new, or the listing may lag its
// removal, so that is tried again from what is known then. An instance has until the time-out to start.
func (p *Planner) stumble(c *Change, outcome Outcome) {
	lag := outcome.Cause == UnknownObject || outcome.Cause == Taken
	if c.retry.failed(p.now); c.stopped == nil && (outcome.Cause == NotRunning || lag && p.now.Sub(c.retry.first) < awslb.MaxLag) {
		c.lastRefusal = outcome.Err
		p.epoch++
		return
	}
	p.fail(c, outcome.Err)
}

func (p *Planner) whyStopped(c *Change) error {
	switch {
	case c.obstacle != nil && errors.Is(c.stopped, context.DeadlineExceeded):
		return c.obstacle
	case c.gate.waiting != nil && errors.Is(c.stopped, context.DeadlineExceeded):
		return c.gate.waiting()
	case c.gate.waiting != nil: // Whoever presses Ctrl-C in a long wait wants to know what it was for.
		return fmt.Errorf("%w while a backend was being waited for. %s", c.stopped, c.gate.waiting().Detail)
	}
	return errors.Join(c.stopped, c.lastRefusal)
}

// fail begins to take a change back. A second failure, on that way, ends it.
func (p *Planner) fail(c *Change, err error) {
	if c.failure != nil {
		p.end(c, errors.Join(c.failure, fmt.Errorf("rolling back failed too, and the next apply or destroy finishes it: %w", err)))
		return
	}
	if r := c.rollout; r.underWay() && c.home.ready {
		p.turnBack(c, err)
		return
	} else if r != nil && r.cause != nil && !r.back {
		err = fmt.Errorf("the rollout has failed, and so has turning it back: %w", errors.Join(r.cause, err))
	}
	if c.home != nil && c.serves() {
		if slices.ContainsFunc(c.others, func(at *site) bool { return !at.swept }) {
			err = fmt.Errorf("it serves in its new place, and the next apply removes it from the old: %w", err)
		} else {
			err = fmt.Errorf("traffic has switched, and the next apply removes what is left of the old backend: %w", err)
		}
	}
	c.failure, c.obstacle, c.retry = err, nil, backoff{}
	p.epoch++
}
