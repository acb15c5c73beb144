package plan

import (
	"slices"
)

// Phase is how far a change has come. Those from Leave to Sweep concern one of its sites, and a move goes through them twice.
//
//	Check → Locate → Gather → Claim → Admit → Mark → Build → Warm → Switch ⇄ Confirm → Settle → Watch → Outlive → Sweep → Finish
//	where it leaves:                   Admit → Leave →               Switch ⇄ Confirm →                  Outlive → Sweep
//	at each stop of a rollout:         Watch → Switch
//	on a refusal after its writes:     Switch → Check, as the change back to what state has (turn_around.go)
//	on a failure:                      Resolve → Undo, and in a rollout first TurnBack → Switch
type Phase int

// The phases, in their order.
const (
	// Check describes the balancer, and refuses what that or the cluster rules out.
	Check Phase = iota
	// Locate finds the rules that the change has.
	Locate
	// Gather waits for the changes that the CLI has begun beside it.
	Gather
	// Claim settles whether it may have its name, and finds its groups.
	Claim
	// Admit refuses all that could be refused. Nothing is written before its end.
	Admit
	// Leave keeps the old place of a move for a while, and its groups attached for draining.
	Leave
	// Mark tags the rules with where they are heading, for whoever comes after a kill.
	Mark
	// Build makes the wanted backends.
	Build
	// Warm waits until they are healthy.
	Warm
	// Switch writes the rules, together with the other changes on the listener.
	Switch
	// Confirm waits until AWS shows those writes.
	Confirm
	// Settle gives the rules their final marks.
	Settle
	// Watch judges one stop of a rollout.
	Watch
	// Outlive keeps a backend that is no longer wanted while the data plane may still use it.
	Outlive
	// Sweep removes it.
	Sweep
	// Finish removes the marks of a move, and writes its own claim on inherited rules.
	Finish
	// TurnBack heads for the weights from before a rollout.
	TurnBack
	// Resolve finds out what became of the writes whose outcome is unknown.
	Resolve
	// Undo takes back what no request depends on.
	Undo
	Ended
)

func (phase Phase) String() string {
	return [...]string{
		"Check", "Locate", "Gather", "Claim", "Admit", "Leave", "Mark", "Build", "Warm", "Switch", "Confirm", "Settle", "Watch",
		"Outlive", "Sweep", "Finish", "TurnBack", "Resolve", "Undo", "Ended",
	}[phase]
}

// work does a change's phase as far as it can without waiting. It returns nil once the phase is complete.
func (p *Planner) work(c *Change) *wait {
	return [...]func(*Change) *wait{
		Check: p.check, Locate: p.locate, Gather: p.gather, Claim: p.claim, Admit: p.admit, Leave: p.leave, Mark: p.mark, Build: p.build,
		Warm: p.warm, Switch: p.switchOver, Confirm: p.confirm, Settle: p.settle, Watch: p.watch, Outlive: p.outlive, Sweep: p.sweep,
		Finish: p.finish, TurnBack: p.turnBack, Resolve: p.resolveDoubt, Undo: p.undo,
	}[c.phase](c)
}

// proceed takes a change whose phase is complete to the next.
func (p *Planner) proceed(c *Change) {
	switch phase := c.phase; {
	case phase == Finish, phase == Undo:
		p.end(c)
	case phase == Admit:
		p.visitNextSite(c)
	case phase == Sweep, phase == Build && c.isLone():
		c.at.phase = Finish
		p.visitNextSite(c)
	case phase == Leave, phase == TurnBack:
		p.enter(c, Switch)
	case phase == Confirm && !c.at.stays(), phase == Watch:
		p.enter(c, Outlive)
	default:
		p.enter(c, phase+1)
	}
}

// visitNextSite first clears what an abandoned move has made at a third place, since the link to it is about to be
// overwritten. It then goes where the change is wanted, and last to the places that it leaves. Of those it takes the
// last found first, since the others lead to it.
func (p *Planner) visitNextSite(c *Change) {
	left := slices.DeleteFunc(slices.Clone(c.others()), (*site).isDone)
	slices.Reverse(left)
	switch abandoned := slices.IndexFunc(left, func(at *site) bool { return at.abandoned }); {
	case abandoned >= 0 && c.home != nil:
		c.at = left[abandoned]
	case c.home != nil && !c.home.isDone():
		c.at = c.home
	case len(left) > 0:
		c.at = left[0]
	default:
		p.enter(c, Finish)
		return
	}
	switch {
	case c.isLone() && c.at.stays():
		p.enter(c, Build)
	case c.isLone():
		p.enter(c, Outlive)
	case c.at.stays():
		p.enter(c, Mark)
	default:
		p.enter(c, Leave)
	}
}

func (p *Planner) enter(c *Change, phase Phase) {
	if phase >= Leave && phase <= Sweep {
		c.at.phase = phase
	}
	if phase >= Gather && !c.prepared {
		c.prepared, p.turn.Prepared = true, append(p.turn.Prepared, c)
	}
	c.phase, c.entered, c.waiting = phase, p.now, wait{}
	c.forgetVerdicts()
	p.turn.Notes = append(p.turn.Notes, Note{For: c, Phase: phase})
}

// advance takes a change through as many phases as are complete, and starts what it then waits for. It reports whether
// the change is anywhere else than before.
func (p *Planner) advance(c *Change) (moved bool) {
	for c.phase != Ended && !c.busy {
		next := p.interruption(c)
		if next == nil {
			next = p.work(c)
		}
		switch {
		case next == nil:
			p.proceed(c)
		case next.err != nil:
			p.fail(c, next.err)
		case next.jumps:
			p.enter(c, next.phase)
		default:
			moved = moved || next.event != c.waiting.event || (next.obstacle == nil) != (c.waiting.obstacle == nil)
			p.begin(c, *next)
			return moved
		}
		moved = true
	}
	return moved
}

// interruption is what keeps a change from the work of its phase, whichever that is, or nil.
func (p *Planner) interruption(c *Change) *wait {
	if c.turning != nil {
		if next := p.interruptWayBack(c); next != nil {
			return next
		}
	}
	if err := c.setback; err != nil {
		c.setback = nil
		return fail(err)
	}
	if c.failure == nil {
		switch {
		case c.stopped != nil && c.phase != Finish && c.turning == nil && !slices.ContainsFunc(c.sites, (*site).mustFinish):
			return fail(p.whyStopped(c))
		case c.ofNewSet && c.resource.failed && !slices.ContainsFunc(c.sites, (*site).isSwitching):
			return fail(c.whyRecalled())
		case c.phase > Locate && c.home != nil && c.home.Lost != nil && !c.home.hasSwitched():
			return fail(p.outdatedPlan(c.home))
		case c.phase > Admit && p.outlooks != nil:
			return await(previewEnds)
		}
	}
	if c.retry.next.After(p.now) {
		return &wait{until: c.retry.next}
	}
	return nil
}
