package order

import (
	"github.com/appexposure/terraform-provider-appexposure/internal/awslb"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/model"
	"github.com/appexposure/terraform-provider-appexposure/internal/routing"
)

// Shift is requests that change their answer, by one example.
type Shift struct {
	Example  routing.Request
	From, To Answer
}

// Answer is what becomes of a request.
type Answer struct {
	// Route and Owner are "" for a rule of others, and Rule is nil for one that is still to be made.
	Route, Owner string
	Rule         *awslb.Rule
	Action       awslb.Action
}

// By names the route or the rule.
func (a Answer) By() string {
	if a.Route != "" {
		return routing.Rule{Route: a.Route, Owner: a.Owner}.Title()
	}
	return a.Rule.String()
}

// Shifts has one example for each pair of an old and a new answer, in the final order of the rules.
func (l *Layout) Shifts() []Shift { return l.ShiftsOf(func(string) bool { return true }) }

// ShiftsOf are those from or to some routes, by their names. It spares the search for the others' examples.
func (l *Layout) ShiftsOf(matters func(route string) bool) (shifts []Shift) {
	type pair struct {
		from, to           int
		fromRoute, toRoute *Route
	}
	seen := map[pair]bool{}
	for class := range l.classes {
		old, final := l.old[class], l.final[class]
		key := pair{old.action, final.action, old.route, final.route}
		if old.action == final.action || seen[key] || !matters(l.ruleOf(old).Route) && !matters(l.ruleOf(final).Route) {
			continue
		}
		// A class can be one that no real request is in, so the example has to bear it out.
		for _, example := range l.examples(class) {
			from, to := l.answering(l.present, example), l.answering(l.end, example)
			if l.answersAlike(from, old) && l.answersAlike(to, final) {
				seen[key] = true
				shifts = append(shifts, Shift{example, l.answerOf(from), l.answerOf(to)})
				break
			}
		}
	}
	return shifts
}

func (l *Layout) answersAlike(a, b *entry) bool {
	return a.action == b.action && l.holderOf(a) == l.holderOf(b)
}

func (e *entry) spec() awslb.RuleSpec {
	if e.live != nil {
		return e.live.RuleSpec
	}
	return e.wantedRule.spec
}

// ruleOf is an entry in the form that messages name.
func (l *Layout) ruleOf(e *entry) routing.Rule {
	if e.live == nil {
		return e.wantedRule.rule
	}
	rule := model.TableRule(e.live, l.marks(e.live))
	if e.route != nil {
		rule.Route = e.route.Name
	}
	return rule
}

func (l *Layout) answerOf(e *entry) Answer {
	rule := l.ruleOf(e)
	return Answer{Route: rule.Route, Owner: rule.Owner, Rule: e.live, Action: e.spec().Action}
}

// example is a request that a class's old and final rules both match.
func (l *Layout) example(class int) routing.Request {
	return l.exampleOf(class, l.old[class], l.final[class])
}

// examples adds other methods to a class's example, since a third rule may take the one that it has.
func (l *Layout) examples(class int) []routing.Request {
	examples := []routing.Request{l.example(class)}
	for _, method := range []string{"POST", "PUT", "DELETE"} {
		other := examples[0]
		other.Method = method
		examples = append(examples, other)
	}
	return examples
}

// exampleOf is a request of a class that two of its rules both match.
func (l *Layout) exampleOf(class int, a, b *entry) routing.Request {
	both := []routing.Match{a.spec().Match, b.spec().Match}
	example := both[0].Overlap(both[1]).Example
	host, path := l.classes[class].Host, l.classes[class].Path
	// The class's own host or path may lie outside an intricate pattern.
	for _, place := range [][2]string{{host, path}, {host, example.Path}, {example.Host, path}} {
		closer := example
		closer.Host, closer.Path = place[0], place[1]
		if meets(both[0], closer) && meets(both[1], closer) {
			return closer
		}
	}
	return example
}

func meets(match routing.Match, request routing.Request) bool {
	matches, _ := match.Judge(request)
	return matches
}

func (l *Layout) answering(table []entry, request routing.Request) *entry {
	first := &l.fallback
	for i := range table {
		if e := &table[i]; e.match >= 0 && e.priority < first.priority && meets(e.spec().Match, request) {
			first = e
		}
	}
	return first
}
