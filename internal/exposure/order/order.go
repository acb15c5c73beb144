// Package order says where each rule of a listener belongs, what that changes for requests, and in which writes to get
// there. It makes no call and has no clock. Every caller takes the same two steps, Lay and then a question to the Layout:
//
//   - a plan asks for its Shifts and refusals,
//   - a refresh lays out what state has, and asks what is Misplaced,
//   - the route table passes no change, and asks for Findings,
//   - an apply asks for a Schedule, in which a write changes a request's answer only to its final answer.
package order

import (
	"maps"
	"slices"

	"github.com/appexposure/terraform-provider-appexposure/internal/awslb"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/model"
	"github.com/appexposure/terraform-provider-appexposure/internal/routing"
)

// Listener is an ALB's listener, as far as it has been read.
type Listener struct {
	Scope   model.Scope
	Listing *awslb.Listing
	Tags    model.KnownTags
	// Placed has the marks of the rules that this apply has already put in place. Their tags follow a few writes later.
	Placed map[string]awslb.Tags
	// Backends has the model.ShortName of what each group leads to, by its ARN.
	Backends map[string][]string
}

func (l *Listener) marks(rule *awslb.Rule) awslb.Tags {
	if marks, placed := l.Placed[rule.ARN]; placed {
		return marks
	}
	return l.Tags.Of(rule.ARN)
}

// Unread is what has to be read before there can be a layout. Each read costs a call, so only what matters is asked for.
type Unread struct {
	// Tags are of rules, and Backends of groups.
	Tags, Backends []string
}

// Route is one route that changes on the listener.
type Route struct {
	// Team is its owner, for messages about a route that has no Want.
	Name, Team string
	// Rules are its live ones. ID is the ARN of the one that state knows it by, which a change keeps, or "".
	Rules []*awslb.Rule
	ID    string

	// Want is nil for a route that leaves the listener. Matches are its requests, packed into rules. Action is what those
	// are to do next, which in a rollout is not yet what Want says. Ingress is the one that is to carry them, or "".
	Want    *model.Exposure
	Matches []routing.Match
	Action  awslb.Action
	Ingress string
	// Prior is what state has, or nil.
	Prior *model.Exposure
	// Public is as in the configuration or, for a route that is deleted, as in state.
	Public bool
	// Elsewhere has its rules on the listeners that it leaves for this one.
	Elsewhere []Presence

	Standing Standing
	// Failed is set if its change has failed, and CutShort if a killed run has begun one.
	Failed, CutShort bool
	// Inherited is set if its rules are those of a resource that the same apply deletes. The CLI may do that long before.
	Inherited bool
	// KeepsRoom is set while it is not known that the room which its rules take will be free, as before a move.
	KeepsRoom bool
	// StaleSecrets has the rules that have to be written for a new client secret alone.
	StaleSecrets map[string]bool
	Progress     Progress
}

// Presence is a route's rules on a listener.
type Presence struct {
	Listener Listener
	Rules    []*awslb.Rule
	// Coming are the routes that the same apply makes or changes there.
	Coming []*model.Exposure
}

// Standing is how far a route's wishes count for the layout. One that cannot have its way is refused, but its requests
// should still not go to a third route meanwhile.
type Standing int

// The standings.
const (
	AsWanted Standing = iota
	// PlacedAnyhow gives up its pin if it has to.
	PlacedAnyhow
	// AsItIs leaves its rules where they are.
	AsItIs
)

// Progress is what a route remembers from one layout to the next, once its writes have begun.
type Progress struct {
	// since is the listing that its first write was decided on.
	since *awslb.Listing
	// heading has the numbers that its last run of writes was leading to, by the rules' conditions. The next layout
	// starts from those, since other numbers could take more temporary rules than the change was admitted with.
	heading map[string]int
	// placing has the conditions of the rules that it is giving a place. Lagging reads may not have shown a rule that
	// came just before, so these count as new until a listing has confirmed them.
	placing map[string]bool
	// displaced are the rules that have made way for it.
	displaced []string
	// back is set once the route is on its way back to what it was in since.
	back bool
}

// Back is what a route has to remember when it turns around.
func (p Progress) Back() Progress {
	return Progress{since: p.since, displaced: p.displaced, back: true}
}

// Progress is what a route has to remember if its writes begin now.
func (l *Layout) Progress(route *Route) Progress {
	next := Progress{since: route.Progress.since, back: route.Progress.back, heading: map[string]int{}, placing: map[string]bool{}}
	if next.since == nil {
		next.since = l.Listing
	}
	maps.Copy(next.placing, route.Progress.placing)
	next.displaced = slices.Clone(route.Progress.displaced)
	for id, routes := range l.makesWayFor {
		if slices.Contains(routes, route) {
			next.displaced = append(next.displaced, id)
		}
	}
	for _, w := range l.wantedRules {
		if w.route == route {
			key := w.part.Key()
			next.heading[key], next.placing[key] = w.rule.Priority, next.placing[key] || !w.rule.Settled
		}
	}
	return next
}

// Growth is how many more rules than now a route has in the end.
func (l *Layout) Growth(route *Route) (more int) {
	for _, w := range l.wantedRules {
		if w.route == route {
			more++
		}
	}
	return more - len(route.Rules)
}

func (r *Route) stays() bool { return r.Want != nil }

func (r *Route) has(rule *awslb.Rule) bool { return slices.Contains(r.Rules, rule) }

// Set holds the routes whose value is true.
type Set map[*Route]bool

func (s Set) clone() Set {
	clone := maps.Clone(s)
	maps.DeleteFunc(clone, func(_ *Route, in bool) bool { return !in })
	return clone
}
