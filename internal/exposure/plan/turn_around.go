package plan

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/model"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/order"
)

// A refusal can come after a change's writes, mostly because lagging reads have hidden another workspace's new route.
// The change then turns around, and so do those that were written with it and may count on it. Each starts over as the
// change to what state has, just as a revert would after a kill. When all have ended, each is itself again, and fails.

// longestWarmBack bounds the health wait of a way back, which holds up the listener's other changes. The former
// backend was being checked seconds ago.
const longestWarmBack = 3 * time.Minute

const showedLate = "This showed only after the route's rules had been written."

// turning is a change's way back.
type turning struct {
	// cause is the error that it ends with.
	cause *model.Finding
	// company is all the changes that go back together.
	company []*Change
	// asked is the change as it was before it turned. It is nil until then, since a task may still be under way.
	asked *Change
	ended bool
}

func (c *Change) isAboutToTurn() bool { return c.turning != nil && c.turning.asked == nil }

// asAsked is the change itself or, on its way back, what it was before.
func (c *Change) asAsked() *Change {
	if c.turning == nil {
		return c
	}
	return cmp.Or(c.turning.asked, c)
}

// turnAround is for a change that is about to fail. It reports whether the change goes back first.
func (p *Planner) turnAround(c *Change, err error) bool {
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
		other.turning, other.resource.failed = &turning{cause: cause, company: company}, true
	}
	p.noteWaysBack()
	return true
}

// canGoBack is false where nothing says what the rules were before: for an adopted route, for a set's stray member, and
// for a login whose secret has been overwritten with another client's. It is also false for a move that serves in its new
// place, where other changes may have ended that count on it.
func (c *Change) canGoBack() bool {
	if c.failure != nil || c.turning != nil {
		return false
	}
	if c.former == nil {
		return c.home.fresh && len(c.sites) == 1
	}
	before := c.former.Route.Action
	isStray := len(c.former.Backends) == 0 && before.Redirect == nil && before.Fixed == nil
	lostSecret := before.HasOIDC() && c.want != nil && c.want.Route.Action.HasOIDC() && !c.keepsClient()
	return !isStray && !lostSecret && c.subject().Claim != "" && (c.ofNewSet || !slices.ContainsFunc(c.sites, (*site).hasSwitched))
}

// keepsClient reports whether the route has a login with the same OIDC client before the change and after.
func (c *Change) keepsClient() bool {
	if c.want == nil || !c.former.Route.Action.HasOIDC() || !c.want.Route.Action.HasOIDC() {
		return false
	}
	before, after := c.former.Route.Action.Login.OIDC, c.want.Route.Action.Login.OIDC
	return before.Issuer == after.Issuer && before.ClientID == after.ClientID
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
	if c.keepsClient() { // State lacks the secret, which a new rule needs.
		login := *back.Route.Action.Login
		login.OIDC = new(*login.OIDC)
		login.OIDC.ClientSecret, back.Route.Action.Login = c.want.Route.Action.Login.OIDC.ClientSecret, &login
	}
	return model.Change{Prior: c.former, Want: back}
}

// interruptWayBack is what keeps a change that has turned from the work of its phase, or nil.
func (p *Planner) interruptWayBack(c *Change) *wait {
	switch {
	case c.isAboutToTurn():
		asked := *c
		*c = *newChange(asked.wayBack(), p.workspace.Owner, p.now, asked.deadline)
		for _, at := range c.sites {
			at.change = c // They point to the value that was copied.
		}
		c.resource, c.turning, c.stopped, c.prepared, c.gathered = asked.resource, asked.turning, asked.stopped, true, true
		c.turning.asked = &asked
		return goTo(Check)
	case c.turning.ended: // Until then it stays in the layout, so that none goes back that needs it to.
		return await(othersAreBack)
	case c.phase == Warm && c.health.awaited != (awaited{}) && p.now.Sub(c.entered) > longestWarmBack:
		return fail(p.overdue(c))
	}
	return nil
}

// keepsWeights reports whether the configuration leaves the route's groups and weights as state has them.
func (c *Change) keepsWeights() bool {
	asked := c.asAsked()
	return asked == c || asked.want != nil && maps.Equal(c.prior.Action().Forward, asked.want.Action().Forward)
}

// progressSoFar is what package order has to know of a site's earlier writes, also of those from before it turned.
func (s *site) progressSoFar() order.Progress {
	asked := s.change.asAsked()
	if asked == s.change || s.committed {
		return s.progress
	}
	var before order.Progress
	for _, at := range asked.sites {
		if at.Scope == s.Scope {
			before = at.progress
		}
	}
	return before.Back()
}

func (p *Planner) noteWaysBack() {
	p.waysBack = nil
	for _, c := range p.changes {
		if c.turning != nil {
			for _, at := range c.asAsked().sites {
				p.waysBack = append(p.waysBack, at.Scope)
			}
		}
	}
}

// standsStill reports whether a change waits for the ways back in some scopes, since what it was to count on may be
// going. A rollout that has begun counts on no other route, and may have to turn back at once.
func (c *Change) standsStill(scopes []string) bool {
	rollsOut := c.rollout != nil && c.home.committed
	return c.turning == nil && !rollsOut && slices.ContainsFunc(c.sites, func(at *site) bool { return slices.Contains(scopes, at.Scope) })
}

// endWayBack makes the changes of a company themselves again, once the last has ended.
func (p *Planner) endWayBack(c *Change) {
	company := c.turning.company
	c.turning.ended = true
	if slices.ContainsFunc(company, func(other *Change) bool { return !other.turning.ended }) {
		return
	}
	for _, other := range company {
		p.arriveBack(other)
	}
	p.noteWaysBack()
}

// arriveBack has a change fail as what it was, which keeps the rest of the apply from counting on it.
func (p *Planner) arriveBack(c *Change) {
	back := *c
	*c = *back.turning.asked
	c.turning, c.stopped = nil, back.stopped
	for _, at := range c.sites {
		p.resolve(at)
	}
	cause := *back.turning.cause
	cause.Detail += "\n" + showedLate
	switch {
	case back.failure == nil:
		cause.Detail += " They are back as they were."
		for _, at := range c.sites {
			at.switching = switching{knot: at.knot}
		}
		c.failedIn, c.failure, c.Result.Err = c.phase, &cause, &cause
		p.close(c)
		return
	case slices.ContainsFunc(back.sites, func(at *site) bool { return !at.hasSwitched() }):
		cause.Detail += fmt.Sprintf(" They stay as written, since putting them back has failed: %v", back.failure)
	default:
		cause.Detail += fmt.Sprintf(" They are back as they were, but then this failed: %v", back.failure)
	}
	p.giveUp(c, &cause)
}
