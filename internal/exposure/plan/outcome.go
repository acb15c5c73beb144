package plan

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"time"

	"github.com/appexposure/terraform-provider-appexposure/internal/awslb"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/model"
)

// Record takes in how a task went. It only notes facts, and the next turn acts on them.
func (p *Planner) Record(task *Task, outcome Outcome, now time.Time) {
	p.now = now
	switch c, step := task.For, task.Steps[0]; {
	case task.writes != nil:
		task.setBusy(false)
		p.recordWrites(task.scope, task.writes, outcome)
	case task.readers != nil:
		task.setBusy(false)
		maps.Copy(p.backends, outcome.Backends)
		for i, at := range task.readers {
			// The end of one change's time is no reason for the others to fail.
			if outcome.Err != nil && at.change.failure == nil && (i == 0 || !isCutShort(outcome.Err)) {
				at.change.setback = outcome.Err
			}
		}
	case outcome.Err != nil:
		c.busy = false
		p.recordFailure(c, step, outcome)
	default:
		c.busy = false
		p.recordSuccess(c, step, outcome)
	}
}

func isCutShort(err error) bool {
	return errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
}

// recordSuccess notes what a step has found or done, beyond what Seen shows.
func (p *Planner) recordSuccess(c *Change, step Step, outcome Outcome) {
	switch step := step.(type) {
	case Describe:
		s := p.scope(step.Scope)
		s.Scope, s.described[c] = outcome.Scope, true
	case CheckWanted:
		c.setWant(outcome.Want)
		c.marks, c.gated = c.want.RuleMarks(), outcome.Gated
		// A way back leaves the intent that was asked for until its last step, so that a refresh sees unfinished work.
		c.marks[model.IntentTag] = cmp.Or(c.asAsked().marks[model.IntentTag], c.marks[model.IntentTag])
	case FindBinding:
		c.bindings[step.GroupARN] = outcome.Binding
		if setback := c.at.takeSetback(step.GroupARN); setback != nil && outcome.Binding != model.Elsewhere {
			p.retryOrFail(c, *setback)
		}
	case ReadHealth:
		c.health.note(step.GroupARN, outcome, p.now)
	case ReadTraffic:
		c.rollout.traffic[step.GroupARN] = outcome.Traffic
	case ReadAlarms:
		c.rollout.alarms = map[string]awslb.Alarm{}
		maps.Copy(c.rollout.alarms, outcome.Alarms)
	case CreateGroup:
		c.noteGroup(step.Backend, outcome.GroupARN)
	case AddTags:
		c.progressOf(step.ARN).exists = true
	case ConfigureGroup:
		done := c.progressOf(step.Backend.GroupARN)
		done.sticksLater, done.configured = done.sticksLater && !done.configured, true
	case Bind:
		c.progressOf(step.Backend.GroupARN).bound = true
	case RegisterTargets:
		c.progressOf(step.GroupARN).registered = true
		delete(c.health.looks, step.GroupARN)
	case DeregisterTargets:
		c.noteDeregistered(step.GroupARN)
	case Unbind:
		c.noteDeregistered(step.GroupARN)
	case Retire:
		c.noteRetired(step)
	case CreateRule:
		c.at.committed = true
	case ModifyRule:
		if c.phase == Switch { // Otherwise it only adds or removes a group that has no weight.
			c.at.committed = true
			c.at.noteWrite(step.Rule.ARN)
		}
		c.refuseRepeats(step)
	case DeleteRule:
		c.noteDeleted(step.ARN, p.now)
	}
}

func (p *Planner) recordFailure(c *Change, step Step, outcome Outcome) {
	switch step := step.(type) {
	case CreateGroup:
		if outcome.Cause == NoAnswer {
			c.doubt = unansweredWrite
		}
	case CreateRule, ModifyRule, DeleteRule:
		if awslb.IsNLB(c.at.Scope) && c.failure == nil {
			p.noteFailedWrite(c.at, outcome)
			c.at.portContested = c.at.portContested || outcome.Cause == Taken
		}
	case FindBinding:
		outcome = *cmp.Or(c.at.takeSetback(step.GroupARN), &outcome)
	case Retire:
		// A delete saves the calls that find its cluster until this has failed. If the cluster is out of reach, the next try leaves the binding there.
		unasked := c.want == nil && c.bindings[step.GroupARN] == 0 && step.GroupARN != "" && step.Binding.Name != ""
		if unasked && outcome.Cause == NoAnswer && c.stopped == nil && p.now.Before(c.deadline) {
			c.at.group(step.GroupARN).setback, c.lastRefusal = &outcome, outcome.Err
			return
		}
	}
	p.retryOrFail(c, outcome)
}

// retryOrFail takes in a step that failed. An object that AWS does not know may be too new, or the listing may lag its
// removal, so that is tried again from what is known then. An instance has until the time-out to start.
func (p *Planner) retryOrFail(c *Change, outcome Outcome) {
	c.retry.failed(p.now)
	lags := (outcome.Cause == UnknownObject || outcome.Cause == Taken) && p.now.Sub(c.retry.first) < awslb.MaxLag
	if c.stopped == nil && (lags || outcome.Cause == NotRunning) {
		c.lastRefusal = outcome.Err
	} else {
		c.setback = outcome.Err
	}
}
