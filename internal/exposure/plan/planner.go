// Package plan knows how far each change of an apply has come, and what to do next. It has no client, no clock and no
// lock: it is told what has been seen and what time it is, and it answers with tasks.
//
// Start with phase.go. Each change is in one phase, and starts from whatever it finds, so that create, update, move,
// delete and recovery are one thing. Whose a rule is, package owner says, and where it belongs, package order.
package plan

import (
	"maps"
	"slices"
	"time"

	"github.com/appexposure/terraform-provider-appexposure/internal/awslb"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/model"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/owner"
	"github.com/appexposure/terraform-provider-appexposure/internal/ownership"
)

// Planner holds the changes of one apply.
type Planner struct {
	workspace ownership.Workspace
	// changes are those under way, and those that have failed: they still say where their requests belong.
	changes []*Change
	scopes  map[string]*scope
	// claims are those that this apply has written. Their rules are never adopted.
	claims map[model.Claim]bool
	// backends answers order.Unread.Backends.
	backends map[string][]string
	// active is the last time that some change was getting on.
	active time.Time
	// waysBack are the scopes in which some change is going back.
	waysBack []string
	// outlooks is nil unless the planner stops short of the first write.
	outlooks map[string]*Outlook
	promised map[string]model.Usage

	seen model.Seen
	now  time.Time
	turn Turn
}

// New returns a planner with no changes.
func New(workspace ownership.Workspace) *Planner {
	return &Planner{workspace: workspace, scopes: map[string]*scope{}, claims: map[model.Claim]bool{}, backends: map[string][]string{}}
}

// Turn is what to do now.
type Turn struct {
	Tasks []*Task
	// Prepared are the changes that have read what they can alone, and wait to be Gathered. Ended are those that have their result.
	Prepared, Ended []*Change
	// Notes say which phases changes have entered, and what they have begun to wait for.
	Notes []Note
	// Wake is when to ask again, if no task ends before. It is zero if nothing waits for the clock.
	Wake time.Time
}

// Note is a line for a change's log. It has either a phase or a text.
type Note struct {
	For   *Change
	Phase Phase
	Text  string
}

// Join adds the changes of one resource. They write nothing until they are Gathered.
func (p *Planner) Join(now, deadline time.Time, requests ...model.Change) (changes []*Change) {
	for _, request := range requests {
		changes = append(changes, newChange(request, p.workspace.Owner, now, deadline))
	}
	together := &resource{changes: changes}
	for _, c := range changes {
		c.resource = together
	}
	p.changes = append(p.changes, changes...)
	return changes
}

// Gathered says that all the changes which were begun together with this one have joined.
func (p *Planner) Gathered(c *Change) { c.gathered = true }

// Stop says that a change has timed out, or was cancelled. It then finishes or takes back what it has begun, and waits for nothing.
func (p *Planner) Stop(c *Change, cause error) { c.stopped = cause }

// Scopes lists the listeners and NLBs that Next wants to see, if they have been read.
func (p *Planner) Scopes() []string { return slices.Collect(maps.Keys(p.scopes)) }

// Next returns all that can be done now, beside the tasks that are under way. It asks every change anew what it waits
// for, until none gets further, so no wake-up can be lost.
func (p *Planner) Next(seen model.Seen, now time.Time) Turn {
	p.seen, p.now = seen, now
	p.noteActivity()
	p.findRules()
	for moved := true; moved; {
		moved = p.pairSuccessors()
		for _, c := range p.changes {
			moved = p.advance(c) || moved
		}
		moved = p.pairSuccessors() || moved // A create that has just come far enough must not be let in as a new route.
		for _, arn := range slices.Sorted(maps.Keys(p.scopes)) {
			moved = p.decide(p.scopes[arn]) || moved
		}
		p.noteActivity()
		// An obstacle counts only once nothing else can move.
		moved = moved || p.endPreview() || p.giveUpOnObstacles()
		p.changes = slices.DeleteFunc(p.changes, func(c *Change) bool { return c.phase == Ended && c.Result.Err == nil })
	}
	turn := p.turn
	p.turn = Turn{}
	return turn
}

func (p *Planner) noteActivity() {
	if slices.ContainsFunc(p.changes, (*Change).gettingOn) {
		p.active = p.now
	}
}

// findRules brings every site's rules up to date with what has been seen.
func (p *Planner) findRules() {
	for arn, s := range p.scopes {
		if listing := p.seen.Rules[arn]; listing != nil {
			s.index = owner.NewIndex(listing, p.seen.Tags)
		}
	}
	for _, c := range p.changes {
		for _, at := range c.sites {
			p.resolve(at)
		}
	}
}

func (p *Planner) resolve(at *site) {
	if index := p.scope(at.Scope).index; index != nil && !at.takenOver {
		at.Holding = index.Resolve(&at.Subject, func(claim model.Claim) bool { return p.isAnothers(claim, at) })
	}
}

// isAnothers reports whether a claim belongs to a change of this apply other than a site's own.
func (p *Planner) isAnothers(claim model.Claim, at *site) bool {
	return claim != "" && !at.Claim.Covers(claim) &&
		(p.claims[claim] || slices.ContainsFunc(p.sitesOn(at.Scope), func(other *site) bool { return other.Claim.Covers(claim) }))
}

// sitesOn lists the sites of all routes and mappings in a scope, in the order in which the changes came.
func (p *Planner) sitesOn(scopeARN string) (sites []*site) {
	for _, c := range p.changes {
		for _, at := range c.sites {
			if at.Scope == scopeARN && !c.isLone() {
				sites = append(sites, at)
			}
		}
	}
	return sites
}

func (p *Planner) tags(arn string) awslb.Tags { return p.seen.Tags.Of(arn) }

// userOf finds a rule on a site's balancer that refers to a group and is not skipped, or returns nil.
func (p *Planner) userOf(at *site, groupARN string, skip func(*awslb.Rule) bool) *awslb.Rule {
	return p.seen.UserOf(groupARN, p.scope(at.Scope).Siblings, skip)
}

// reached reports whether a time has come, and otherwise asks to be woken then.
func (p *Planner) reached(at time.Time) bool {
	if at.After(p.now) && (p.turn.Wake.IsZero() || at.Before(p.turn.Wake)) {
		p.turn.Wake = at
	}
	return !at.After(p.now)
}

func (p *Planner) note(c *Change, text string) {
	if text != "" && c.noted != text {
		c.noted, p.turn.Notes = text, append(p.turn.Notes, Note{For: c, Text: text})
	}
}

func latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
