package routing

import (
	"cmp"
	"fmt"
	"slices"
)

// Priorities maps rule IDs to new priorities.
type Priorities map[string]int

// TakenError means that a pinned route's number is held by a rule that we may not move.
type TakenError struct{ Holder Rule }

func (e *TakenError) Error() string {
	return fmt.Sprintf("priority %d is held by %s", e.Holder.Priority, e.Holder)
}

// NoRoomError means that no numbering gives an automatic route its place.
type NoRoomError struct {
	Route Rule
	// After and Before are the nearest rules that it has to stand behind and ahead of, if any.
	After, Before *Rule
}

// Error is for logs. Users are told the cause by model.Scope.NoPlace.
func (e *NoRoomError) Error() string { return "no priority is free for " + e.Route.String() }

// Fit finds a rule's priority where no other has to move. Unlike Arrange, it needs to know whose a rule is only for
// those that overlap.
func (t Table) Fit(subject Rule) (priority int, fits bool) {
	if subject.Ingress != "" {
		moves, err := t.arrangeIngress(subject)
		priority = cmp.Or(moves[subject.ID], subject.Priority)
		delete(moves, subject.ID)
		return priority, err == nil && len(moves) == 0
	}
	if subject.Automatic {
		priority, err := t.place(&subject)
		return priority, err == nil
	}
	return subject.Priority, t.IsFree(subject.Priority) && !t.misplaces(&subject)
}

// Stands reports whether one of the table's rules may keep its priority.
func (t Table) Stands(i int) bool {
	rule := &t[i]
	if !rule.Automatic {
		return !t.Clashes(rule) && !t.misplaces(rule)
	}
	return automaticRange.holds(rule.Priority) && !t.Clashes(rule) &&
		!slices.ContainsFunc(t.bounds(rule), func(b bound) bool { return b.order.broken(rule, b.other) })
}

// Arrange finds a priority for a rule that the table does not hold, and new ones for the automatic routes that have to
// make way. Whatever already stands right stays where it is, and is left out of the result. Pairs with a Fault keep
// the order that they have.
func (t Table) Arrange(subject Rule) (Priorities, error) {
	if subject.Ingress != "" {
		return t.arrangeIngress(subject)
	}
	board := append(slices.Clone(t), subject)
	var displaced []int
	if subject.Automatic {
		displaced = []int{len(t)}
	} else {
		for i, rule := range t {
			if rule.Priority == subject.Priority && !rule.Automatic {
				return nil, &TakenError{Holder: rule}
			}
			if rule.Automatic && (rule.Priority == subject.Priority || board[len(t):].misplaces(&t[i])) {
				displaced = append(displaced, i)
			}
		}
	}

	before := slices.Clone(board)
	if err := board.placeEach(displaced); err != nil {
		// Mending other pairs on the way is best, but one that is past mending must not block this rule.
		if board = before.renumbered(false); board == nil {
			board = before.renumbered(true)
		}
		if board == nil {
			return nil, err
		}
	}
	moves := Priorities{}
	for i, rule := range board {
		if rule.Priority != before[i].Priority {
			moves[rule.ID] = rule.Priority
		}
	}
	return moves, nil
}

// placeEach moves the given routes, one at a time, into gaps that already exist.
func (t Table) placeEach(indexes []int) error {
	for _, i := range indexes {
		priority, err := t.place(&t[i])
		if err != nil {
			return err
		}
		t[i].Priority = priority
	}
	return nil
}

// window is a range of priorities, both ends included.
type window struct{ first, last int }

var automaticRange = window{FirstAutomatic, LastPriority}

// LastOrdinary is the last priority that a rule is given by choice. Those past it stay free for the rules that a change
// parks behind all others for a moment.
const LastOrdinary = LastPriority - 100

func (w window) holds(priority int) bool { return w.first <= priority && priority <= w.last }

func (w window) keeping(order Order, other int) window {
	switch order {
	case Behind:
		w.first = max(w.first, other+1)
	case Ahead:
		w.last = min(w.last, other-1)
	case Anywhere:
	}
	return w
}

// place finds a free priority that keeps all of an automatic route's relations. The rule may be one of the table's.
func (t Table) place(rule *Rule) (int, error) {
	gap, room := automaticRange, automaticRange
	var after, before *Rule
	for _, b := range t.bounds(rule) {
		narrowed := gap.keeping(b.order, b.other.Priority)
		if narrowed.first != gap.first {
			after = b.other
		}
		if narrowed.last != gap.last {
			before = b.other
		}
		if gap = narrowed; !b.other.Automatic {
			room = room.keeping(b.order, b.other.Priority)
		}
	}
	free := func(priority int) bool { return t.isFree(priority, rule) }
	if gap.holds(rule.Priority) && free(rule.Priority) {
		return rule.Priority, nil
	}
	if priority, found := gap.nearestFree(gap.preferred(*rule, room), free); found {
		return priority, nil
	}
	return 0, &NoRoomError{Route: *rule, After: copyOf(after), Before: copyOf(before)}
}

func copyOf(rule *Rule) *Rule {
	if rule == nil {
		return nil
	}
	return new(*rule)
}

// preferred spreads over the room that fixed rules leave, which all writers see alike. Where that misses the gap, it
// stays near but leaves a few numbers for later routes.
func (w window) preferred(rule Rule, room window) int {
	priority := room.first + int(spread(rule)*float64(room.last-room.first+1))
	// The room's end is squeezed to stop at LastOrdinary, which keeps the order there and all other numbers as they are.
	if from := max(room.first, LastOrdinary-100); from < priority && from <= LastOrdinary && LastOrdinary < room.last {
		priority = from + (priority-from)*(LastOrdinary-from)/(room.last-from)
	}
	if w.holds(priority) {
		return priority
	}
	margin := min((w.last-w.first)/2, 32)
	return min(max(priority, w.first+margin), w.last-margin)
}

func (w window) nearestFree(to int, free func(int) bool) (int, bool) {
	for distance := 0; w.holds(to+distance) || w.holds(to-distance); distance++ {
		for _, priority := range []int{to + distance, to - distance} {
			if w.holds(priority) && free(priority) {
				return priority, true
			}
		}
	}
	return 0, false
}

// Clashes reports whether a rule, which may be one of the table's, cannot have its priority. Ingresses may share an order,
// but one cannot have two.
func (t Table) Clashes(rule *Rule) bool {
	if rule.Ingress == "" {
		return !t.isFree(rule.Priority, rule)
	}
	return slices.ContainsFunc(t, func(other Rule) bool { return other.Ingress == rule.Ingress && other.Priority != rule.Priority })
}

// IsFree reports whether no rule has a priority.
func (t Table) IsFree(priority int) bool { return t.isFree(priority, nil) }

func (t Table) isFree(priority int, but *Rule) bool {
	for i := range t {
		if t[i].Priority == priority && &t[i] != but {
			return false
		}
	}
	return true
}

// FreeNear returns the unused priority nearest to a wanted one, from first on.
func (t Table) FreeNear(wanted, first int) (int, bool) {
	return window{first, LastPriority}.nearestFree(wanted, t.IsFree)
}
