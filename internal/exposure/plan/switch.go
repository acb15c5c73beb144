package plan

import (
	"slices"
	"time"

	"github.com/appexposure/terraform-provider-appexposure/internal/awslb"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/model"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/order"
)

// switching is what a site remembers of the writes to its rules.
type switching struct {
	progress order.Progress
	// committed is set once the changes that go with it have begun on their writes.
	committed bool
	// unmade is how many rules its latest schedule creates.
	unmade int
	// wrote has the rules that it has modified or deleted, and reordered says that it has changed who gets which request.
	wrote     map[string]bool
	reordered bool
	// late is the last refusal that it has met after such a write.
	late *model.Finding
	// moved are other routes' rules that have made way for it.
	moved []string
	// knot is set if another change has overlapped it, and may count on what it has done.
	knot *knot
	// confirmed is set once a listing has shown its latest writes, and nothing in their way.
	confirmed bool
	// rightIn is the last listing in which its rules were all as they should be.
	rightIn                      *awslb.Listing
	readyAt, wroteAt, switchedAt time.Time
}

// noteWrite records that a rule has been modified or deleted.
func (s *site) noteWrite(arn string) {
	delete(s.change.staleSecrets, arn)
	if s.wrote == nil {
		s.wrote = map[string]bool{}
	}
	s.wrote[arn] = true
}

// switchOver gives a site's requests their new answers. On an ALB, switchOn does the writing for all sites together.
func (p *Planner) switchOver(c *Change) *wait {
	at := c.at
	if at.readyAt.IsZero() {
		at.readyAt = p.now
		if !at.stays() {
			at.removed = at.Rules
		}
	}
	switch {
	case !at.stays() && at.Lost != nil:
		at.abandon()
		return goTo(Sweep)
	case at.stays() && slices.ContainsFunc(c.want.Backends, func(b model.Backend) bool { return !b.Foreign && p.seen.Group(b.GroupARN) == nil }):
		return goTo(Build) // A write has found that a group is gone.
	case awslb.IsNLB(at.Scope):
		return p.switchPort(at)
	}
	return p.askListeners(c)
}

// afterWrites adapts a refusal that comes too late to keep a site's rules from being written. They may be letting
// requests past a guard, so the change does not wait for the obstacle to pass.
func (s *site) afterWrites(refusal *model.Finding) *model.Finding {
	if refusal != nil && s.reordered {
		s.late, refusal.MayPass = refusal, refusal.MayPass && refusal.Rivals == nil
	}
	return refusal
}

// switchOn writes the rules of the sites that are ready and depend on no other that is not.
func (p *Planner) switchOn(d *decision) {
	s, ready := d.scope, order.Set{}
	for _, at := range d.sites {
		if at.change.phase == Switch && at.asks() && at.objection == nil {
			ready[d.routeOf[at]] = true
		}
	}
	if len(ready) == 0 {
		return
	}
	able := d.Finishable(ready)
	schedule := d.Schedule(able)
	refusal := schedule.Refusal
	if refusal == nil {
		refusal = s.OverQuota(p.usage(s), model.Usage{Rules: schedule.Peak})
	}
	if refusal == nil {
		d.noteUnmade(able, schedule)
	}
	var writers []*site
	for _, at := range d.sites {
		switch route := d.routeOf[at]; {
		case !ready[route]:
		case !able[route]:
			at.objection = at.afterWrites(d.Dependency(route))
		case !schedule.Involves(route):
			at.rightIn = d.Listing
			p.proceed(at.change)
		case refusal != nil:
			at.objection = refusal
		default:
			at.judged, writers = false, append(writers, at) // It asks again after the writes.
		}
	}
	if len(writers) == 0 {
		return
	}
	if step := p.recheck(s, schedule, writers); step != nil {
		p.read(s, step, writers)
		return
	}
	for _, at := range writers {
		at.committed, at.confirmed, at.progress = true, false, d.Progress(d.routeOf[at])
	}
	s.mostRules = max(s.mostRules, len(d.Listing.Rules)+schedule.Peak)
	var writes []ruleWrite
	for _, write := range schedule.Leading() {
		writes = append(writes, d.ruleWriteOf(write))
	}
	p.write(s, writes)
}

// recheck reads anew whose a rule is before it is moved: its owner may have pinned it while this change waited for health.
func (p *Planner) recheck(s *scope, schedule order.Schedule, writers []*site) Step {
	var moved []string
	for _, write := range schedule.Writes {
		moved = append(moved, write.Others...)
	}
	if moved == nil {
		return nil
	}
	var since time.Time
	for _, at := range writers {
		since = latest(since, at.readyAt)
	}
	if step := p.outdated([]string{s.ARN}, since); step != nil {
		return step
	}
	return p.readTags(s.ARN, moved, since)
}

// confirm wants a new order to hold in a listing that shows the writes. Of two workspaces that could not see each other,
// the later one then sees both. Each new listing sends the change back to be judged again.
func (p *Planner) confirm(c *Change) *wait {
	at, s := c.at, p.scope(c.at.Scope)
	listing := p.seen.Rules[at.Scope]
	unconfirmed := func(arn string) bool { return listing.Unconfirmed[arn] }
	switch arns := model.ARNs(at.Rules); {
	case awslb.IsNLB(at.Scope):
	case at.stays() && at.fresh && len(at.Rules) > 0 && slices.ContainsFunc(at.Namesakes, func(rule *awslb.Rule) bool {
		return !s.known[rule.ARN] && !p.isAnothers(model.ClaimOf(p.tags(rule.ARN)), at)
	}):
		return fail(s.index.Refusal(p.workspace, s.Scope, c.want, at.Namesakes))
	case listing != at.rightIn:
		return goTo(Switch)
	case awslb.IsByIngress(at.Scope):
		// Each write waits for the controller itself. This is for one of a run that was killed, and for a rule that was changed behind its back.
		if i := slices.IndexFunc(arns, unconfirmed); i >= 0 {
			return do(ShowRule{arns[i]})
		}
	case !at.stays() || !at.reordered || !slices.ContainsFunc(append(arns, at.moved...), unconfirmed):
	case !listing.Begun.After(at.wroteAt):
		return do(ListRules{at.Scope, at.wroteAt.Add(time.Nanosecond)})
	default:
		next := listing.Ended.Add(min(max(listing.Ended.Sub(at.wroteAt)/2, 100*time.Millisecond), 3*time.Second))
		if next.After(p.now) {
			return &wait{until: next, note: "Waiting for AWS to show the listener's new rules"}
		}
		return do(ListRules{at.Scope, next})
	}
	at.confirmed = true
	if at.committed && c.rollout == nil && slices.ContainsFunc(at.partners(), (*site).mayYetTurn) {
		return await(partnersAreConfirmed)
	}
	at.switchedAt, at.progress = p.now, order.Progress{}
	return nil
}
