package plan

import (
	"slices"
	"time"

	"github.com/appexposure/terraform-provider-appexposure/internal/awslb"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/model"
	"github.com/appexposure/terraform-provider-appexposure/internal/gather"
)

// wait is why a change cannot go on at the moment, and names what ends that: a step, a time or an event. It can also
// say that the change fails, or goes to another phase.
type wait struct {
	step  Step
	until time.Time
	event event
	// obstacle is set if the change has to give up once no other change could still remove it.
	obstacle *model.Finding
	// note is for the log.
	note string

	err   error
	jumps bool
	phase Phase
}

// event is something that another change, or a listener's decision, brings about.
type event int

const (
	_ event = iota
	// companyArrives is Planner.Gathered.
	companyArrives
	// othersAreLocated is the other changes in the scope finding their rules.
	othersAreLocated
	// listenerDecides is a verdict of decide.
	listenerDecides
	// listenerIsFree is the end of the task that is choosing numbers there.
	listenerIsFree
	// successorEnds is the end of the create that takes over a delete's objects.
	successorEnds
	// setCatchesUp is the other members of a set getting as far.
	setCatchesUp
	// partnersAreConfirmed is the last judgement of the writes that a change's own may count on.
	partnersAreConfirmed
	// othersAreBack is the end of the changes that have turned around.
	othersAreBack
	// previewEnds is the last change of a preview getting its verdict.
	previewEnds
)

func do(step Step) *wait     { return &wait{step: step} }
func await(e event) *wait    { return &wait{event: e} }
func fail(err error) *wait   { return &wait{err: err} }
func goTo(phase Phase) *wait { return &wait{jumps: true, phase: phase} }

// blockedBy is nil if the obstacle is.
func blockedBy(obstacle *model.Finding) *wait {
	if obstacle == nil {
		return nil
	}
	return &wait{obstacle: obstacle}
}

// inTurn does some parts of a phase in order, up to the first that has to wait.
func inTurn(c *Change, parts ...func(*Change) *wait) *wait {
	for _, part := range parts {
		if next := part(c); next != nil {
			return next
		}
	}
	return nil
}

// hold waits until a time. A change that has been stopped fails instead.
func (p *Planner) hold(c *Change, until time.Time, why string) *wait {
	switch {
	case !until.After(p.now):
		return nil
	case c.stopped != nil:
		return fail(p.whyStopped(c))
	}
	return &wait{until: until, note: why}
}

// begin starts a wait's step, or sets its alarm.
func (p *Planner) begin(c *Change, w wait) {
	c.waiting = w
	p.note(c, w.note)
	p.reached(w.until)
	if create, numbers := w.step.(CreateRule); numbers && !awslb.IsNLB(create.Scope) {
		p.write(p.scope(create.Scope), []ruleWrite{{step: create, sites: []*site{c.at}}})
	} else if w.step != nil {
		p.start(c, w.step)
	}
}

func (p *Planner) start(c *Change, step Step) {
	c.busy = true
	p.turn.Tasks = append(p.turn.Tasks, &Task{Steps: []Step{step}, For: c})
}

// gettingOn reports whether the change may yet clear another's way.
func (c *Change) gettingOn() bool {
	waitsForOthers := slices.Contains([]event{successorEnds, setCatchesUp, partnersAreConfirmed, othersAreBack}, c.waiting.event)
	return c.phase != Ended && c.waiting.obstacle == nil && !waitsForOthers
}

// giveUpOnObstacles fails the blocked changes, but not while another change may be about to remove the obstacle, and
// only on what is there then. It reports whether any has failed.
func (p *Planner) giveUpOnObstacles() (failed bool) {
	for _, c := range p.changes {
		obstacle := c.waiting.obstacle
		if obstacle == nil || c.busy || c.isAboutToTurn() || p.outlooks != nil || slices.ContainsFunc(c.sites, p.awaitsNewVerdict) {
			continue
		}
		enough := c.arrived
		if obstacle.MayPass && c.stopped == nil {
			enough = latest(p.active, c.arrived).Add(gather.Patience)
		}
		if !p.reached(enough) {
			p.note(c, "Waiting for another resource of this apply: "+obstacle.Summary)
		} else if step := p.outdated(p.siblingsOf(c), enough); step != nil {
			p.start(c, step)
		} else {
			p.fail(c, obstacle)
			failed = true
		}
	}
	return failed
}

func (p *Planner) siblingsOf(c *Change) (scopes []string) {
	for _, at := range c.sites {
		scopes = append(scopes, p.scope(at.Scope).Siblings...)
	}
	return scopes
}

// backoff paces the tries at something that may pass.
type backoff struct {
	tries       int
	first, next time.Time
}

// failed notes a try. The clock's last digits serve as jitter, which keeps rival workspaces out of step.
func (b *backoff) failed(now time.Time) {
	if now.Sub(b.next) > maxListingAge { // The last trouble has passed.
		b.tries, b.first = 0, now
	}
	pause := 50 * time.Millisecond << min(b.tries, 5)
	b.tries, b.next = b.tries+1, now.Add(pause+time.Duration(now.Nanosecond())%pause)
}
