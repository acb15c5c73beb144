package plan

import (
	"slices"
	"time"

	"github.com/appexposure/terraform-provider-appexposure/internal/awslb"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/model"
)

// switchOver gives a site's requests their new answers. On an ALB, arrange does the writing for all sites together.
func (p *Planner) switchOver(at *site) bool {
	if !at.ready {
		if at.ready, at.readyAt = true, p.now; !at.stays() {
			at.removed = at.rules
		}
		p.epoch++
	}
	if awslb.IsNLB(at.Scope) && !p.switchPort(at) || !awslb.IsNLB(at.Scope) && (at.rightIn != at.listing || !p.confirm(at)) {
		return false
	}
	at.switched, at.switchedAt, at.placing = true, p.now, nil
	p.epoch++
	return true
}

// confirm wants a new order to hold in a listing that shows the writes. Of two workspaces that could not see each other,
// the later one then sees both, and mends the order.
func (p *Planner) confirm(at *site) bool {
	c, listing := at.change, at.listing
	if awslb.IsByIngress(at.Scope) {
		return p.awaitController(at)
	}
	unconfirmed := slices.ContainsFunc(at.rules, func(rule *awslb.Rule) bool { return listing.Unconfirmed[rule.ARN] }) ||
		slices.ContainsFunc(at.moved, func(arn string) bool { return listing.Unconfirmed[arn] })
	if !at.stays() || !at.reordered || !unconfirmed || c.stopped != nil {
		return true
	}
	if listing.Begun.After(at.wroteAt) {
		pause := min(max(listing.Ended.Sub(at.wroteAt)/2, 100*time.Millisecond), 3*time.Second)
		p.note(c, "Waiting for AWS to show the listener's new rules")
		return p.reached(listing.Ended.Add(pause)) && p.do(c, ListRules{at.Scope, listing.Ended.Add(pause)}, nil)
	}
	return p.do(c, ListRules{at.Scope, at.wroteAt.Add(time.Nanosecond)}, nil)
}

// mayWrite reports whether nothing but the other changes keeps a site's rules from being written.
func (s *site) mayWrite() bool {
	return s.ready && s.located && !s.switched && !s.change.busy && s.change.failure == nil
}

// arrange admits and switches the changes on one ALB's listener.
func (p *Planner) arrange(s *scope) {
	if s.contested != nil {
		p.resolveContest(s)
	}
	sites := p.sitesOn(s.ARN)
	waiting := slices.DeleteFunc(slices.Clone(sites), func(at *site) bool {
		return !at.applies() && (!at.mayWrite() || at.rightIn == p.seen.Rules[s.ARN])
	})
	if len(waiting) == 0 {
		s.awaited = time.Time{}
		return
	}
	if s.judged == p.seen.Rules[s.ARN] && s.epoch == p.epoch+p.tagEpoch || !p.isFree(s) || !p.allLocated(s.ARN) || !p.isComplete(s, sites) {
		return
	}
	if step := p.outdatedFor(s, waiting); step != nil {
		p.read(s, step, waiting)
		return
	}
	s.judged, s.epoch, s.awaited = p.seen.Rules[s.ARN], p.epoch+p.tagEpoch, time.Time{}

	target, unread := p.layOut(s, sites)
	if unread != nil {
		p.read(s, ReadTags{Scope: s.ARN, ARNs: unread}, waiting)
		return
	}
	if p.preview && p.differences == nil {
		p.differences = target.differences()
	}
	for _, at := range waiting {
		if refusal := target.refusals[at]; refusal != nil {
			p.block(at.change, refusal)
		}
	}
	if slices.ContainsFunc(waiting, (*site).applies) {
		p.admitOn(s, target)
	}
	p.switchOn(s, target)
}

// outdatedFor returns the next read that a decision on a listener needs, or nil. Admitting counts the rules of the whole
// balancer, so it needs the other listeners too, as they were when the decision fell due. The listener's own comes last.
func (p *Planner) outdatedFor(s *scope, waiting []*site) Step {
	if slices.ContainsFunc(waiting, (*site).applies) {
		others := slices.DeleteFunc(slices.Clone(s.Siblings), func(arn string) bool { return arn == s.ARN })
		if step := p.outdated(others, s.awaited.Add(-maxListingAge)); step != nil {
			return step
		}
	}
	return p.stale(s.ARN)
}

// burst is how long a site waits for others that are nearly as far, so that they share one decision and one listing.
const burst = 2 * time.Second

// isComplete reports whether the sites that wait on a listener should be decided on now.
func (p *Planner) isComplete(s *scope, sites []*site) bool {
	if s.awaited.IsZero() {
		s.awaited = p.now
	}
	nearly := func(at *site) bool { return at.change.busy && !at.switched && at.change.gate.waiting == nil }
	return !slices.ContainsFunc(sites, nearly) || p.reached(s.awaited.Add(burst))
}

// switchOn writes the rules of the sites that are ready and depend on no other that is not.
func (p *Planner) switchOn(s *scope, target *layout) {
	ready := siteSet{}
	for _, at := range target.sites {
		if at.mayWrite() && target.refusals[at] == nil {
			ready[at] = true
		}
	}
	if len(ready) == 0 {
		return
	}
	able := target.finishable(ready)
	order := target.schedule(able)
	if order.refusal == nil {
		order.refusal = s.OverQuota(p.usage(s), model.Usage{Rules: order.peak})
	}
	if order.refusal == nil {
		order.noteUnmade(able)
	}
	var writers []*site
	for _, at := range target.sites {
		switch {
		case !ready[at]:
		case !able[at]:
			p.block(at.change, target.dependency(at))
		case !order.involves(at):
			if p.block(at.change, nil); at.rightIn != target.listing {
				at.rightIn = target.listing
				p.epoch++
			}
		case p.block(at.change, order.refusal):
			writers = append(writers, at)
		}
	}
	if len(writers) == 0 {
		return
	}
	if step := p.recheck(s, order, writers); step != nil {
		p.read(s, step, writers)
		return
	}
	for _, at := range writers {
		at.committed, at.heading = true, map[string]int{}
		if at.placing == nil {
			at.placing = map[string]bool{}
		}
	}
	for _, slot := range target.slots {
		if at := slot.site; slices.Contains(writers, at) {
			key := slot.spec.Match.Key()
			at.heading[key], at.placing[key] = slot.rule.Priority, at.placing[key] || !slot.rule.Settled
		}
	}
	s.mostRules = max(s.mostRules, len(target.listing.Rules)+order.peak)
	p.write(s, order.leading())
}

// recheck reads anew whose a rule is before it is moved: its owner may have pinned it while this change waited for health.
func (p *Planner) recheck(s *scope, order schedule, writers []*site) Step {
	var moved []string
	for _, write := range order.writes {
		moved = append(moved, write.others...)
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
	if unread := p.unread(moved, since); unread != nil {
		return ReadTags{Scope: s.ARN, ARNs: unread, Since: since}
	}
	return nil
}
