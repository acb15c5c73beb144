package routing_test

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/appexposure/terraform-provider-appexposure/internal/routing"
)

func TestPrecedenceIsAStrictOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		// All three take one request, so that each pair has an order.
		request := rapid.SampledFrom(world).Draw(t, "request")
		var rules [3]routing.Rule
		for i := range rules {
			route := anyRoute(t, 1)
			for _, widen := range []func(){
				func() { route.Headers, route.Sources = nil, nil }, func() { route.GRPC = false },
				func() { route.Path, route.PathType = "/", routing.Prefix }, func() { route.Hosts = nil },
			} {
				if !naive(route.Match(), request) {
					widen()
				}
			}
			rules[i] = automatic(fmt.Sprint("r", i), route)
		}
		order := func(i, j int) routing.Order { return routing.Table{rules[j]}.Relations(rules[i])[0].Order }
		for i := range rules {
			j, k := (i+1)%3, (i+2)%3
			if order(i, i) != routing.Anywhere {
				t.Fatalf("%s precedes itself", rules[i].Match)
			}
			if (order(i, j) == routing.Ahead) != (order(j, i) == routing.Behind) || (order(i, j) == routing.Anywhere) != rules[i].Match.Equal(rules[j].Match) {
				t.Fatalf("%s and %s: %d one way, %d the other", rules[i].Match, rules[j].Match, order(i, j), order(j, i))
			}
			if order(i, j) != routing.Anywhere && order(i, j) == order(j, k) && order(k, i) == order(i, j) {
				t.Fatalf("a cycle: %s, %s, %s", rules[i].Match, rules[j].Match, rules[k].Match)
			}
		}
	})
}

// add puts a route on a table as an apply would, and reports false if it is refused.
func add(t *rapid.T, table routing.Table, rule routing.Rule) (routing.Table, bool) {
	if slices.ContainsFunc(table.Relations(rule), func(r routing.Relation) bool { return r.Fault != 0 }) {
		return table, false
	}
	moves, err := table.Arrange(rule)
	if err != nil {
		return table, false
	}
	table = append(slices.Clone(table), rule)
	held := map[int]bool{}
	for i, before := range table {
		if priority, moved := moves[before.ID]; moved {
			if table[i].Priority = priority; !before.Automatic || priority < routing.FirstAutomatic || priority > routing.LastPriority {
				t.Fatalf("%s was moved to %d", before, priority)
			}
		}
		if held[table[i].Priority] {
			t.Fatalf("priority %d is held twice", table[i].Priority)
		}
		held[table[i].Priority] = true
	}
	slices.SortFunc(table, func(a, b routing.Rule) int { return a.Priority - b.Priority })
	return table, true
}

func TestRulesOfOthersKeepTheirEffectBesideRoutesAndPins(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var table routing.Table
		number := rapid.OneOf(rapid.IntRange(45, 60), rapid.IntRange(49990, 50000))
		for _, priority := range rapid.SliceOfNDistinct(number, 0, 3, rapid.ID).Draw(t, "foreign") {
			table = append(table, routing.Rule{ID: fmt.Sprint(priority), Priority: priority, Match: anyMatch(t), Forwards: rapid.Bool().Draw(t, "forwards")})
		}
		for i := range 6 {
			packed := anyLargeRoute(t, false).Pack()
			if packed == nil {
				continue
			}
			rule := automatic(fmt.Sprint("r", i), routing.Route{})
			if rule.Match = packed[0]; oneIn(t, 4, "pinned") {
				rule.Automatic, rule.Priority = false, number.Draw(t, "pin")
			}
			table, _ = add(t, table, rule)
		}
		for i, route := range table {
			for j, other := range table {
				if !route.Automatic || other.Automatic {
					continue
				}
				shared := slices.ContainsFunc(world, func(r routing.Request) bool { return naive(route.Match, r) && naive(other.Match, r) })
				hides := other.Match.Covers(route.Match) == routing.Yes
				if wantAhead := hides && other.Forwards; shared && (i < j) != wantAhead {
					t.Fatalf("%s (%s) is on the wrong side of %s (%s)", route, route.Match, other, other.Match)
				}
			}
		}
	})
}

func TestAChainFillsExactlyTheRoomThatThereIs(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		table := routing.Table{
			{ID: "squatter", Priority: 53, Match: routing.Match{Paths: routing.Globs("/elsewhere")}},
			{ID: "catch-all", Priority: 57, Match: routing.Match{Paths: routing.Globs("/*")}, Forwards: true},
		}
		paths := []string{"/a", "/a/a", "/a/a/a", "/a/a/a/a", "/a/a/a/a/a", "/b", "/c"}
		for i, path := range rapid.Permutation(paths).Draw(t, "order") {
			var added bool
			if table, added = add(t, table, automatic(path, routing.Route{Path: path, PathType: routing.Prefix})); added != (i < 6) {
				t.Fatalf("route %d of 7 for 6 free numbers: added is %t", i+1, added)
			}
		}
	})
}

func TestRoutesThatCannotSeeEachOtherLandInOrder(t *testing.T) {
	last := 0
	for _, route := range []routing.Route{
		{Hosts: []string{"a.b.io"}, Path: "/a", PathType: routing.Exact},
		{Hosts: []string{"a.b.io"}, Path: "/a", PathType: routing.Prefix, GRPC: true},
		{Hosts: []string{"a.b.io"}, Path: "/a", PathType: routing.Prefix},
		{Hosts: []string{"*.b.io"}, Path: "/a/b", PathType: routing.Prefix},
		{Path: "/a/b", PathType: routing.Prefix, Headers: map[string][]string{"X-Key": {"a"}}},
		{Path: "/a/b", PathType: routing.Prefix},
		{Path: "/", PathType: routing.Prefix},
	} {
		priority, _ := routing.Table{}.Fit(automatic(route.Match().String(), route))
		if priority <= last {
			t.Errorf("%s got %d, after a more specific route got %d", route.Match(), priority, last)
		}
		last = priority
	}
}

func BenchmarkPlacingARouteOnACrowdedListener(b *testing.B) {
	for _, size := range []int{100, 1000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			table := make(routing.Table, size)
			for i := range table {
				table[i] = automatic(fmt.Sprint(i), routing.Route{Path: fmt.Sprint("/app-", i), PathType: routing.Prefix})
				table[i].Priority = 100 + i
			}
			for name, path := range map[string]string{"apart": "/new", "catch-all": "/"} {
				subject := automatic("new", routing.Route{Path: path, PathType: routing.Prefix})
				b.Run(name, func(b *testing.B) {
					for b.Loop() {
						table.Fit(subject)
					}
				})
			}
		})
	}
}

func TestRoutesThatCannotSeeEachOtherLandInOrderNearTheEnd(t *testing.T) {
	for after := 40000; after < 49900; after += 100 {
		table := routing.Table{{ID: "fixed", Priority: after, Match: routing.Match{Paths: routing.Globs("*/internal")}}}
		last := 0
		for _, route := range []routing.Route{
			{Path: "/a/b/c", PathType: routing.Prefix},
			{Path: "/a", PathType: routing.Prefix},
			{Path: "/", PathType: routing.Prefix, Headers: map[string][]string{"X-Key": {"a"}}},
			{Path: "/", PathType: routing.Prefix},
		} {
			priority, _ := table.Fit(automatic("r1", route))
			if priority < last || priority > 49900 {
				t.Errorf("behind %d, %s got %d, after a more specific route got %d", after, route.Match(), priority, last)
			}
			last = priority
		}
	}
}
