package plan

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// isFree reports whether a task may choose numbers on a listener now.
func (p *Planner) isFree(s *scope) bool {
	return !s.busy && s.contested == nil && p.reached(s.retry.next)
}

// read reads for several sites. If it fails, so do they.
func (p *Planner) read(s *scope, step Step, sites []*site) {
	s.busy = true
	p.turn.Tasks = append(p.turn.Tasks, &Task{Steps: []Step{step}, For: sites[0].change, record: func(outcome Outcome) {
		s.busy = false
		p.epoch++
		p.tagEpoch++
		for i, at := range sites {
			// The end of one change's time is no reason for the others to fail.
			if c := at.change; outcome.Err != nil && !c.ended && c.failure == nil && (i == 0 || !isCutShort(outcome.Err)) {
				p.fail(c, outcome.Err)
			}
		}
	}})
}

func isCutShort(err error) bool {
	return errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
}

// write carries out writes of rules in order. The changes that they are for take no other step meanwhile.
func (p *Planner) write(s *scope, writes []ruleWrite) {
	task := &Task{For: writes[0].sites[0].change}
	setBusy := func(busy bool) {
		s.busy = busy
		for _, write := range writes {
			for _, at := range write.sites {
				at.change.busy = busy
			}
		}
	}
	for _, write := range writes {
		task.Steps = append(task.Steps, write.step)
	}
	setBusy(true)
	task.record = func(outcome Outcome) {
		setBusy(false)
		p.recordWrites(s, writes, outcome)
	}
	p.turn.Tasks = append(p.turn.Tasks, task)
}

func (p *Planner) recordWrites(s *scope, writes []ruleWrite, outcome Outcome) {
	p.epoch++
	for i, write := range writes[:min(outcome.Done+1, len(writes))] {
		for _, at := range write.sites {
			// Only a create that is turned away may have gone through before. AWS does not say that a refused move moves nothing.
			if i < outcome.Done || outcome.Err != nil && outcome.Cause != Refused {
				at.wroteAt, at.reordered, at.moved = p.now, at.reordered || write.reorders, append(at.moved, write.others...)
			}
			if i < outcome.Done && write.arn != "" {
				at.noteWrite(write.arn)
				p.refuseRepeats(at, write.step)
			}
		}
	}
	if outcome.Err == nil {
		s.retry = backoff{}
		return
	}
	failed := writes[outcome.Done]
	if outcome.Cause == Taken {
		// Between workspaces, AWS's refusal of a number that is in use is the only guard.
		s.since = p.now
		s.retry.failed(p.now)
		if _, creates := failed.step.(CreateRule); creates {
			s.contested = &failed
		}
		return
	}
	for _, at := range failed.sites {
		p.noteFailedWrite(at, outcome)
		if at.change.failure == nil {
			p.stumble(at.change, outcome)
		}
	}
}

// refuseRepeats gives up on a rule that does not stay as it was written, because AWS keeps it in another form or
// another tool keeps changing it. Trying for ever would use up the whole account's allowance of writes.
func (p *Planner) refuseRepeats(at *site, step Step) {
	modify, is := step.(ModifyRule)
	if !is {
		return
	}
	c, written := at.change, fmt.Sprint(modify.Rule.ARN, modify.Spec.Frontend, modify.Spec.Match.Key(), modify.Spec.Action.Key())
	if c.written[written]++; c.written[written] == 3 && c.failure == nil {
		p.fail(c, fmt.Errorf("%s does not stay as it is written: three times it was given %s with %s, and it had %s with %s",
			modify.Rule, modify.Spec.Match, modify.Spec.Action, modify.Rule.Match, modify.Rule.Action))
	}
}

func (p *Planner) noteFailedWrite(at *site, outcome Outcome) {
	if c := at.change; outcome.Err != nil {
		p.scope(at.Scope).since, c.doubt, c.unanswered = p.now, true, c.unanswered || outcome.Cause == NoAnswer
	}
}

// resolveContest makes exactly one rule of a create whose number was in use. The holder may be that very rule, if its
// reply was lost, so it keeps to the number until a listing shows who has it.
func (p *Planner) resolveContest(s *scope) {
	write := *s.contested
	c := write.sites[0].change
	switch step := p.outdated([]string{s.ARN}, time.Time{}); {
	case s.busy || !p.reached(s.retry.next):
	case c.failure != nil:
		s.contested = nil
	case step != nil:
		p.read(s, step, write.sites)
	case p.seen.Rules[s.ARN].At(write.step.(CreateRule).Priority) != nil:
		s.contested = nil
		p.epoch++
	case !c.busy:
		s.contested = nil
		p.write(s, []ruleWrite{write})
	}
}
