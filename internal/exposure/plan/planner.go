// Package plan decides what to do next about a set of routes and port mappings that change together. It has no client,
// no clock and no lock: it is told what has been seen and what time it is, and it answers with steps.
//
// Each change goes through the same phases, and starts from whatever it finds, so that create, update, move, delete
// and recovery are one thing:
//
//	locate → admit → mark → build → warm → switch → outlive → sweep
//
// All but two concern one change alone. Admitting and switching look at all the changes on a listener together,
// and keep one invariant: a write changes a request's answer only to the answer that it will have in the end.
package plan

import (
	"maps"
	"slices"
	"time"

	"github.com/appexposure/terraform-provider-appexposure/internal/awslb"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/model"
)

// maxListingAge is how old a listing may be for a write to be decided on it.
const maxListingAge = 10 * time.Second

// Planner holds the changes of one apply, and how far each has come. Its zero value is ready.
type Planner struct {
	// changes are those under way, and those that have failed: they still say where their requests belong.
	changes []*Change
	scopes  map[string]*scope
	// claims are those that this apply has written. Their rules are never adopted.
	claims map[model.Claim]bool
	// active is the last time that some change was getting on.
	active time.Time
	// epoch counts the events that can change what is to be done on a listener, and tagEpoch those that can change whose a rule is.
	epoch, tagEpoch int

	// preview is set for a planner that stops short of the first write, and differences are what it has found.
	preview     bool
	differences []Difference

	seen Seen
	now  time.Time
	turn Turn
	// prepared and ended are the changes for the next turn to report.
	prepared, ended []*Change
}

// Turn is what to do now.
type Turn struct {
	Tasks []*Task
	// Prepared are the changes that have read what they can alone, and wait to be Gathered. Ended are those that have their result.
	Prepared, Ended []*Change
	// Notes say what changes have begun to wait for.
	Notes []Note
	// Wake is when to ask again, if no task ends before. It is zero if nothing waits for the clock.
	Wake time.Time
}

// Note is a line for a change's log.
type Note struct {
	For  *Change
	Text string
}

// scope is what the changes on one listener, or one NLB, share.
type scope struct {
	model.Scope
	// busy is set while a task chooses numbers there. There is one at a time.
	busy bool
	// since is when a write last proved the listing outdated.
	since time.Time
	retry backoff
	// contested is a create whose number was in use. See recordWrites.
	contested *ruleWrite
	// mostRules is the most rules that the listener has at any moment while the admitted changes are made.
	mostRules int

	// awaited is since when a decision has been due, and waiting for further changes or for reads.
	awaited time.Time
	// judged and epoch are what the last look at the listener went by. With both the same, so is the outcome.
	judged *awslb.Listing
	epoch  int
}

// Join adds a change. It writes nothing until it is Gathered.
func (p *Planner) Join(request model.Change, now, deadline time.Time) *Change {
	if p.scopes == nil {
		p.scopes, p.claims = map[string]*scope{}, map[model.Claim]bool{}
	}
	c := newChange(request, now, deadline)
	p.changes = append(p.changes, c)
	p.epoch++
	return c
}

// Gathered says that all the changes which were begun together with this one have joined.
func (p *Planner) Gathered(c *Change) { c.gathered = true }

// hasCompany reports whether a change has been gathered. The wait for that begins only after its own reads, so on a
// busy machine, where the CLI is slow to begin the others, it ends later too.
func (p *Planner) hasCompany(c *Change) bool {
	if !c.prepared {
		c.prepared, p.prepared = true, append(p.prepared, c)
	}
	return c.gathered
}

// Stop says that a change has timed out, or was cancelled. It then finishes or takes back what it has begun, and waits for nothing.
func (p *Planner) Stop(c *Change, cause error) {
	c.stopped = cause
	p.epoch++
}

// Scopes lists the listeners and NLBs that Next wants to see, if they have been read.
func (p *Planner) Scopes() []string { return slices.Collect(maps.Keys(p.scopes)) }

// Next returns all that can be done now, beside the tasks that are under way.
func (p *Planner) Next(seen Seen, now time.Time) Turn {
	p.seen, p.now, p.turn = seen, now, Turn{}
	p.noteActivity()
	for epoch := -1; epoch != p.epoch; {
		epoch = p.epoch
		for _, c := range p.changes {
			if !c.ended && !c.busy {
				p.advance(c)
			}
		}
		for _, arn := range slices.Sorted(maps.Keys(p.scopes)) {
			if !awslb.IsNLB(arn) {
				p.arrange(p.scopes[arn])
			}
		}
		p.noteActivity()
		for _, c := range p.changes {
			// An obstacle counts only once everything has been looked at anew.
			if epoch == p.epoch && c.obstacle != nil && !c.busy && !slices.ContainsFunc(c.sites(), p.isBusy) {
				p.endure(c)
			}
		}
		p.changes = slices.DeleteFunc(p.changes, func(c *Change) bool { return c.ended && c.Result.Err == nil })
	}
	p.turn.Prepared, p.turn.Ended, p.prepared, p.ended = p.prepared, p.ended, nil, nil
	return p.turn
}

func (p *Planner) noteActivity() {
	if slices.ContainsFunc(p.changes, (*Change).gettingOn) {
		p.active = p.now
	}
}

// Record takes in how a task went.
func (p *Planner) Record(task *Task, outcome Outcome, now time.Time) {
	p.now = now
	task.record(outcome)
}

func (p *Planner) scope(arn string) *scope {
	if p.scopes[arn] == nil {
		p.scopes[arn] = &scope{Scope: model.Scope{ARN: arn}}
	}
	return p.scopes[arn]
}

func (p *Planner) isBusy(at *site) bool { return p.scope(at.Scope).busy }

// do gives a change its next step, and calls then if that succeeds. It returns false, as a phase does that is not complete.
func (p *Planner) do(c *Change, step Step, then func(Outcome)) bool {
	return p.attempt(c, step, then, func(outcome Outcome) { p.stumble(c, outcome) })
}

// attempt is do for a step whose failure the caller takes in.
func (p *Planner) attempt(c *Change, step Step, then, failed func(Outcome)) bool {
	c.busy = true
	p.turn.Tasks = append(p.turn.Tasks, &Task{Steps: []Step{step}, For: c, record: func(outcome Outcome) {
		if c.busy = false; slices.ContainsFunc(c.sites(), (*site).mayWrite) {
			p.epoch++ // It was left out of the last decision.
		}
		if _, read := step.(ReadTags); read {
			p.tagEpoch++
		} else if add, writes := step.(AddTags); writes && add.Tags[model.ClaimTag] != "" {
			p.tagEpoch++
		}
		if _, creates := step.(CreateGroup); creates && outcome.Err != nil && outcome.Cause == NoAnswer {
			c.unanswered = true
		}
		if outcome.Err != nil {
			failed(outcome)
		} else if then != nil {
			then(outcome)
		}
	}})
	return false
}

// reached reports whether a time has come, and otherwise asks to be woken then.
func (p *Planner) reached(at time.Time) bool {
	if at.After(p.now) && (p.turn.Wake.IsZero() || at.Before(p.turn.Wake)) {
		p.turn.Wake = at
	}
	return !at.After(p.now)
}

func (p *Planner) note(c *Change, text string) {
	if c.noted != text {
		c.noted, p.turn.Notes = text, append(p.turn.Notes, Note{c, text})
	}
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

// unread lists the objects whose tags are not known as of a time.
func (p *Planner) unread(arns []string, since time.Time) (missing []string) {
	for _, arn := range arns {
		if known, read := p.seen.Tags[arn]; (!read || known.AsOf.Before(since)) && !slices.Contains(missing, arn) {
			missing = append(missing, arn)
		}
	}
	return missing
}

func (p *Planner) tags(arn string) awslb.Tags { return p.seen.Tags[arn].Tags }

// isGone reports whether a read of a rule's tags has shown that the listing lags its removal.
func (p *Planner) isGone(rule *awslb.Rule) bool {
	known, read := p.seen.Tags[rule.ARN]
	return read && known.Tags == nil
}

// outdated returns the step that renews the first of the listings that is missing, or was begun before a time. That time
// has to stand still while they are read: otherwise slow reads would outdate the first before the last is there.
func (p *Planner) outdated(scopes []string, since time.Time) Step {
	for _, arn := range scopes {
		since := latest(since, p.scope(arn).since)
		if listing := p.seen.Rules[arn]; listing == nil || listing.Begun.Before(since) {
			return ListRules{Scope: arn, Since: since}
		}
	}
	return nil
}

// stale returns the step that renews a listing if it is too old for a write to be decided on it. No decision may ask
// this of more than one.
func (p *Planner) stale(scopeARN string) Step {
	oldest, since := p.now.Add(-maxListingAge), p.scope(scopeARN).since
	if listing := p.seen.Rules[scopeARN]; listing == nil || listing.Begun.Before(since) || listing.Ended.Before(oldest) {
		return ListRules{Scope: scopeARN, Since: latest(oldest, since)}
	}
	return nil
}

// listings are those of all the balancer's scopes that have been read.
func (p *Planner) listings(s *scope) (listings []*awslb.Listing) {
	for _, arn := range s.Siblings {
		if listing := p.seen.Rules[arn]; listing != nil {
			listings = append(listings, listing)
		}
	}
	return listings
}

// userOf finds a rule on the balancer that refers to a group and is not skipped, or returns nil.
func (p *Planner) userOf(s *scope, groupARN string, skip func(*awslb.Rule) bool) *awslb.Rule {
	for _, listing := range p.listings(s) {
		for _, rule := range listing.Rules {
			if rule.Action.Forward.Has(groupARN) && !p.isGone(rule) && (skip == nil || !skip(rule)) {
				return rule
			}
		}
		if listing.Default.Action.Forward.Has(groupARN) {
			return listing.Default
		}
	}
	return nil
}

func latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
