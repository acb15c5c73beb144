package plan

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/appexposure/terraform-provider-appexposure/internal/awslb"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/model"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/order"
)

// Lagging reads may show only after a change's writes that another workspace's new route is in its way. The change then
// turns around, and so do those that were written with it and may count on it. Each starts over as the change to what
// state has, just as a revert would after a kill. At the end it is itself again, and fails.

// turning is a change's way back.
type turning struct {
	// cause is the error that it ends with.
	cause *model.Finding
	// asked is the change as it was before it turned. It is nil until then, since a task may still be under way.
	asked *Change
}

func (c *Change) isAboutToTurn() bool { return c.turning != nil && c.turning.asked == nil }

// knot is sites that share requests with each other, directly or through a third.
type knot struct{ sites []*site }

// tie puts two sites into one knot.
func (s *site) tie(other *site) {
	for _, at := range []*site{s, other} {
		if at.knot == nil {
			at.knot = &knot{[]*site{at}}
		}
	}
	larger, smaller := s.knot, other.knot
	if larger == smaller {
		return
	}
	if len(larger.sites) < len(smaller.sites) {
		larger, smaller = smaller, larger
	}
	for _, at := range smaller.sites {
		at.knot, larger.sites = larger, append(larger.sites, at)
	}
}

// partners are the sites of its knot, and always the site itself.
func (s *site) partners() []*site {
	if s.knot == nil {
		return []*site{s}
	}
	return s.knot.sites
}

func (s *site) mayHaveWritten() bool {
	return s.reordered || len(s.wrote) > 0 || s.committed && s.change.busy && s.change.failure == nil
}

func (s *site) isRefusedLate() bool { return s.late != nil && s.objection == s.late }

// mayYetTurn reports whether a site's writes have still to be judged by a listing that shows them. Its partners wait for
// that, since one that has ended could no longer go back with it.
func (s *site) mayYetTurn() bool {
	unjudged := !s.confirmed && s.objection == nil
	return s.reordered && s.isSwitching() && s.change.failure == nil && (unjudged || s.isRefusedLate())
}

// turnAround is for a change that is about to fail. It reports whether the change goes back first.
func (c *Change) turnAround(err error) bool {
	refusal, refused := errors.AsType[*model.Finding](err)
	if !refused || refusal != c.at.late || c.turning != nil || c.at.mayWithdraw() {
		return false
	}
	company := companyOf(c)
	if slices.ContainsFunc(company, func(other *Change) bool { return !other.canGoBack() }) {
		refusal.Detail += "\n" + showedLate + " They stay as written."
		return false
	}
	for _, other := range company {
		cause := other.at.late
		if !other.at.isRefusedLate() {
			cause = &model.Finding{Attribute: "path", Summary: fmt.Sprintf("%s is taken back with %s", other.subject().Heading(), c.Title()),
				Detail: "The two share requests, and the other was refused: " + refusal.Summary + "."}
		}
		other.turning, other.resource.failed = &turning{cause: cause}, true
	}
	return true
}

// companyOf lists a change and all that have to go back with it. A rollout moves no request between routes, so it goes on.
func companyOf(first *Change) []*Change {
	company, seen := []*Change{first}, map[*Change]bool{first: true}
	add := func(c *Change) {
		if !seen[c] {
			company, seen[c] = append(company, c), true
		}
	}
	for i := 0; i < len(company); i++ {
		c := company[i]
		for _, at := range c.at.partners() {
			if at.isSwitching() && at.mayHaveWritten() && at.change.rollout == nil {
				add(at.change)
			}
		}
		for _, member := range c.resource.changes {
			if c.ofNewSet && member.ofNewSet && member.home.mayHaveWritten() {
				add(member)
			}
		}
	}
	return company
}

// canGoBack is false where nothing says what the rules were before, and for a move that serves in its new place, where
// other changes may have ended that count on it.
func (c *Change) canGoBack() bool {
	switch {
	case c.failure != nil || c.turning != nil || c.stopped != nil:
		return false
	case c.former == nil:
		return c.home.fresh && len(c.sites) == 1
	}
	return c.subject().Claim != "" && (c.ofNewSet || !slices.ContainsFunc(c.sites, (*site).hasSwitched))
}

// wayBack is the request that undoes a change.
func (c *Change) wayBack() model.Change {
	if c.former == nil {
		made := c.want.Clone()
		made.RuleARNs = model.ARNs(c.home.Rules)
		return model.Change{Prior: made}
	}
	back := c.former.Clone()
	back.Claim, back.Route.Rollout = cmp.Or(back.Claim, c.subject().Claim), nil
	if c.want != nil && (awslb.Action{Login: c.want.Route.Action.Login}).Equal(awslb.Action{Login: back.Route.Action.Login}) {
		back.Route.Action.Login = c.want.Route.Action.Login // State lacks the client secret, which a new rule needs.
	}
	return model.Change{Prior: c.former, Want: back}
}

// startBack has a change start over, on its way back.
func (p *Planner) startBack(c *Change) *wait {
	asked := *c
	*c = *newChange(asked.wayBack(), p.workspace.Owner, p.now, asked.deadline)
	for _, at := range c.sites {
		at.change = c // They point to the value that was copied.
	}
	c.resource, c.turning, c.stopped, c.prepared, c.gathered = asked.resource, asked.turning, asked.stopped, true, true
	c.turning.asked = &asked
	return goTo(Check)
}

// progressSoFar is what package order has to know of a site's earlier writes, also of those from before it turned.
func (s *site) progressSoFar() order.Progress {
	turning := s.change.turning
	if turning == nil || turning.asked == nil || s.committed {
		return s.progress
	}
	var before order.Progress
	for _, at := range turning.asked.sites {
		if at.Scope == s.Scope {
			before = at.progress
		}
	}
	return before.Back()
}

// isGoingBack reports whether some change is. The others then stand still, since what they were to count on may be going.
func (p *Planner) isGoingBack() bool {
	return slices.ContainsFunc(p.changes, func(c *Change) bool { return c.turning != nil })
}

// arriveBack makes a change itself again. As a failed one, it keeps the rest of the apply from counting on it.
func (p *Planner) arriveBack(c *Change) {
	turning, failure, stopped := c.turning, c.failure, c.stopped
	*c = *turning.asked
	c.turning, c.stopped = nil, stopped
	for _, at := range c.sites {
		p.resolve(at)
	}
	cause := *turning.cause
	if failure != nil {
		cause.Detail += fmt.Sprintf("\n%s They stay as written, since putting them back has failed: %v", showedLate, failure)
		p.giveUp(c, &cause)
		return
	}
	cause.Detail += "\n" + showedLate + " They are back as they were."
	for _, at := range c.sites {
		at.switching = switching{knot: at.knot}
	}
	c.failedIn, c.failure, c.Result.Err = c.phase, &cause, &cause
	p.close(c)
}

const showedLate = "This showed only after the route's rules had been written."
