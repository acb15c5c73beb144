package plan

import (
	"cmp"
	"slices"
	"time"

	"github.com/appexposure/terraform-provider-appexposure/internal/awslb"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/model"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/owner"
)

// Change is one exposure on its way from what state has to what is wanted.
type Change struct {
	// Result is set once the change is among a turn's Ended.
	Result model.Result
	// Foreseen is what a plan should tell of a change that is let in.
	Foreseen []*model.Finding

	// want gains its live objects as they are found or made. It is nil for a delete.
	want, prior *model.Exposure
	// former is what was last applied to the rules: prior, or that of a deleted resource whose rules this one takes over.
	former *model.Exposure
	// marks are those of want's rules, once it is checked.
	marks    awslb.Tags
	resource *resource
	ofNewSet bool

	// sites has first home, where it is wanted, and then those that it leaves, in the order in which they were found.
	// at is the one that its phase concerns.
	sites    []*site
	home, at *site

	phase   Phase
	entered time.Time
	waiting wait
	// busy is set while a task of its own is under way. prepared and gathered are the two ends of the wait for company.
	busy, prepared, gathered bool
	arrived, deadline        time.Time
	noted                    string

	// origin is how a create has come by rules that were there. successor is the create that takes over a delete's.
	origin    origin
	successor *Change
	// replaces is the link from the new rules of a move to the old.
	replaces string
	// written counts how often a rule has been given the same form.
	written map[string]int
	// staleSecrets are the rules that still have to be given the login's secret.
	staleSecrets map[string]bool
	// built has how far each wanted backend is, by its key.
	built  map[string]*progress
	health healthWait
	room   room
	// gated are the old groups that have to stay checked for as long as they are bound.
	gated []string
	// rollout is nil where traffic moves at once.
	rollout *rollout
	// rolloutMark is what the rules are to say of rollouts now.
	rolloutMark model.RolloutMark
	// turning is set while it is heading back to what state has.
	turning *turning
	// bindings says where the bindings of some groups are.
	bindings map[string]model.Whereabouts

	retry       backoff
	lastRefusal error
	// stopped is why it may wait no longer, setback an error that it has yet to take in, and failure why it has given up.
	stopped, setback, failure error
	// failedIn is the phase that it had reached by then.
	failedIn   Phase
	undoFailed bool
	doubt      doubt
}

// resource is the changes that one resource has handed in together.
type resource struct {
	changes []*Change
	failed  bool
	// entangled is set if one of them shares requests with a change that could not be taken back with it.
	entangled bool
}

// origin is how a change has come by its objects.
type origin int

const (
	// own objects are in state, or made by the change.
	own origin = iota
	// inherited ones are those of a delete in this apply.
	inherited
	// released ones were left by an earlier apply, serving or half made.
	released
	adopted
)

// doubt is how little is known of what a change's failed writes have done.
type doubt int

const (
	_ doubt = iota
	// refusedWrite may answer the repeat of a call that took effect. A listing tells.
	refusedWrite
	// unansweredWrite may have taken effect, and reads may not show that yet.
	unansweredWrite
)

func newChange(request model.Change, team string, now, deadline time.Time) *Change {
	if request.Want == nil { // State has no owner, and messages name it.
		request.Prior = request.Prior.Clone()
		request.Prior.Team = team
	}
	c := &Change{
		prior: request.Prior, former: request.Prior, ofNewSet: request.OfNewSet, arrived: now, deadline: deadline,
		built: map[string]*progress{}, bindings: map[string]model.Whereabouts{}, written: map[string]int{}, health: healthWait{looks: map[string]look{}},
	}
	if request.Want != nil {
		c.home = &site{change: c, Subject: owner.Subject{Owner: request.Want.Owner, Claim: request.Want.Claim}}
		c.sites = []*site{c.home}
		c.setWant(request.Want)
		if c.want.Team = team; c.want.Route != nil {
			c.home.Matches = c.want.Route.Requests.Pack()
		}
	}
	switch prior := c.prior; {
	case prior == nil:
	case c.home != nil && prior.Scope == c.home.Scope:
		c.home.InState = prior
	default:
		c.sites = append(c.sites, &site{change: c, Subject: owner.Subject{Owner: prior.Owner, Claim: prior.Claim, InState: prior}})
	}
	c.at = c.sites[0]
	return c
}

func (c *Change) setWant(want *model.Exposure) {
	c.want = want.Clone()
	c.want.RuleARNs, c.home.Want = nil, c.want
	for i := range c.want.Backends {
		if backend := &c.want.Backends[i]; !backend.Foreign {
			backend.GroupARN, backend.Binding = "", model.BindingRef{}
		}
	}
}

// subject is the exposure whose name and settings apply.
func (c *Change) subject() *model.Exposure { return cmp.Or(c.want, c.prior) }

// Title names the change in a log.
func (c *Change) Title() string { return c.subject().Title() }

// Stopped reports whether the change has timed out or was cancelled.
func (c *Change) Stopped() bool { return c.stopped != nil }

func (c *Change) isLone() bool { return c.subject().IsLoneBackend() }

// others are the sites that it leaves.
func (c *Change) others() []*site {
	if c.home == nil {
		return c.sites
	}
	return c.sites[1:]
}

// furthest is its phase or, after a failure, the one in which it failed.
func (c *Change) furthest() Phase {
	if c.failure != nil {
		return c.failedIn
	}
	return c.phase
}

func (c *Change) isAdmitted() bool { return c.furthest() > Admit }

// site is a change's route or mapping in one scope. A move has two, and one that was cut short can leave more.
type site struct {
	owner.Subject
	// Holding follows each listing.
	owner.Holding
	change *Change
	// phase is the last one that the change has entered here, or Finish once it is done here.
	phase Phase
	// abandoned marks where an earlier move was heading that state never followed.
	abandoned bool
	// cutShort is set if an earlier run has begun something on its rules that state does not know of.
	cutShort bool
	// takenOver is set where the change was to remove something that another resource has now.
	takenOver bool
	// fresh is set if it had no rule when it was admitted.
	fresh bool
	// portContested is set from a create that has found its port in use, until a listing shows by whom.
	portContested bool
	// groups are its own, in use or not. They are nil until they have been looked for.
	groups []*ownedGroup

	verdict
	switching
	// removed are the rules that it had when it began to leave.
	removed []*awslb.Rule
}

// ownedGroup is a site's group, with how far its removal has come.
type ownedGroup struct {
	owner.Group
	removal removal
	// setback is a failure to retire it that its cluster may explain.
	setback *Outcome
}

type removal int

const (
	_ removal = iota
	deregistered
	drained
	retired
)

// stays reports whether the change is wanted here.
func (s *site) stays() bool { return s == s.change.home }

func (s *site) hasSwitched() bool { return s.phase > Confirm }
func (s *site) isDone() bool      { return s.phase == Finish }

// isSwitching reports whether writes have begun that other changes may count on, and are not complete.
func (s *site) isSwitching() bool { return s.committed && !s.hasSwitched() }

// mustFinish reports whether stopping now would leave rules half changed.
func (s *site) mustFinish() bool { return (s.committed || s.hasSwitched()) && !s.isDone() }

func (s *site) group(arn string) *ownedGroup {
	if i := slices.IndexFunc(s.groups, func(g *ownedGroup) bool { return g.ARN == arn && g.removal != retired }); i >= 0 {
		return s.groups[i]
	}
	return nil
}

func (p *Planner) isLive(group *ownedGroup) bool {
	return group.removal != retired && p.seen.Group(group.ARN) != nil
}
