package plan_test

import (
	"maps"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/appexposure/terraform-provider-appexposure/internal/awslb"
	"github.com/appexposure/terraform-provider-appexposure/internal/routing"
)

// This file has the cases in which a plan and its apply could judge guards differently.

func (s *scene) wantUnsafeApart(next config, text string) {
	s.t.Helper()
	refusal, _ := s.preview(next, everything(s.applied, next)).apart()
	if refusal == nil || !strings.Contains(refusal.Summary, text) {
		s.t.Fatalf("got %+v, want %q", refusal, text)
	}
}

// newSceneBeforeCatchAll has another tool's rule take all other requests, for a group that is bound to a Service.
func newSceneBeforeCatchAll(t *testing.T, service string, first config) *scene {
	s := newScene(t, config{})
	s.bindings[s.foreignGroup] = service
	s.foreignRule(50000, routing.Match{Paths: globs("/*")}, 0)
	s.change(first)
	return s
}

func TestAPlanRefusesADestroyThatCouldLeaveAGuardsRequestsToAnOpenRule(t *testing.T) {
	admin, api, rest := login("admin", "a.x.io", "/a/b"), open("api", "a.x.io", "/a").to("api"), open("rest", "*.io")
	const says = `Route "admin" could be gone before`
	t.Run("of another tool", func(t *testing.T) {
		newSceneBeforeCatchAll(t, "shop", configOf(admin, api)).wantUnsafeApart(config{}, says)
	})
	t.Run("past a member of its set", func(t *testing.T) {
		first := configOf(admin.in("set"), api.in("set"), open("site", "a.x.io").to("site"))
		newSceneBeforeCatchAll(t, "shop", first).wantUnsafeApart(config{}, says)
	})
	t.Run("whose backend has to be read", func(t *testing.T) {
		s := newSceneBeforeCatchAll(t, "shop", configOf(admin, api))
		s.wantUnsafeApart(configOf(open("new", "a.x.io").to("new")), says)
	})
	for name, first := range map[string]config{
		"past an exception":               configOf(admin, api.except("/a/b"), rest),
		"past a public route's exception": configOf(admin, api.except("/a/b").public(), rest),
		"past a public route's denial":    configOf(admin, api.keyed("deny").public(), rest),
		"past a public route":             configOf(admin, api.public(), open("site", "a.x.io").to("site"), rest),
		"past a first open route":         configOf(admin.in("set"), api.to("shop").in("set"), open("site", "a.x.io").to("site"), rest),
	} {
		t.Run(name, func(t *testing.T) { newScene(t, first).wantUnsafeApart(config{}, says) })
	}
}

func TestAPlanRefusesAnOpenRouteWhoseGuardHasNoPlace(t *testing.T) {
	s := newScene(t, configOf(app("old", "a.x.io", "/a")))
	twin := open("admin", "a.x.io", "a.y.io", "/a")
	twin.guard = "jwt"
	s.wantUnsafeApart(configOf(s.applied["old"], twin, open("web", "a.y.io")), `Route "web" could be live before route "admin"`)
}

func TestABackendBehindAPageIsJudgedThoughNoRuleChanges(t *testing.T) {
	admin, page := login("admin", "a.x.io", "/a").pinned(20), open("web", "a.x.io").pinned(10)
	s := newScene(t, configOf(admin, page.answering(200)))
	s.wantRefusal(s.try(configOf(admin, page.page(200))), "web", "past the login")
	s.wantWrites()
}

// What a change has written so far must not turn its own rest into a refusal.
func TestAHalfMadeChangeIsJudgedAsTheWholeWas(t *testing.T) {
	admin := login("admin", "a.x.io", "/a")
	for name, row := range map[string]struct{ first, next config }{
		"an old exception has never kept requests from the new backend": {
			configOf(open("web", "a.x.io").except("/a")), configOf(open("web", "b.x.io").to("next")),
		},
		"an old login has never guarded the new backend": {
			configOf(login("admin", "a.x.io", "b.x.io", "c.x.io", "/a")), configOf(login("admin", "a.y.io", "b.y.io", "z.com", "/a").to("next")),
		},
		"a new route gains no host by its own first rules": {
			configOf(admin), configOf(admin, open("web", "a.x.io", "b.x.io", "c.x.io", "a.y.io", "b.y.io", "z.com")),
		},
	} {
		t.Run(name, func(t *testing.T) {
			for write, killed := 1, true; killed; write++ {
				s := newSceneBeforeCatchAll(t, "next", row.first)
				state := maps.Clone(s.state)
				killed = s.apply(row.next, everything(row.next), write).killed
				s.state, s.caller.Adopts = state, true
				s.change(row.next)
			}
		})
	}
}

func TestAPlanCountsTheGuardsThatComeWhereAnOpenRouteIsNow(t *testing.T) {
	for name, row := range map[string]struct{ first, next config }{
		"it moves to another listener": {configOf(open("web", "a.x.io")), configOf(open("web", "a.x.io").moved(), login("admin", "a.x.io", "/a"))},
		"its rule has yet to go behind": {
			configOf(open("web", "b.x.io", "/b"), app("rest", "*.io")), configOf(open("web", "/b"), app("rest", "*.io"), login("admin", "*.x.io", "/b")),
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, row.first)
			s.wantRefusal(s.preview(row.next, everything(row.next)).errs, "web", "on a further host")
		})
	}
}

func TestTheOtherRouteIsSplitWhereAPartWouldBeAtOddsWithAThird(t *testing.T) {
	keyed, rest := open("keyed", "*.io", "b.x.io", "/a/b").keyed("next"), app("rest", "*.io", "b.x.io", "/a/b")
	for seed := range uint64(8) { // The routes come in either order.
		s := newScene(t, configOf(keyed, rest, login("wide", "a.x.io", "/a").to("wide")))
		s.dice = rand.New(rand.NewPCG(seed, 0))
		s.change(configOf(keyed.public(), rest, login("wide", "a.x.io", "b.x.io", "/a").to("wide")))
		s.wantAnswer("a.x.io", "/a/b", "wide")
		s.wantAnswer("b.x.io", "/a/b", "rest")
	}
}

func TestARenameAloneTakesNoOpenRouteAheadOfAGuard(t *testing.T) {
	guard, other := login("m", "a.x.io", "/a").keyed("next"), open("z", "a.x.io", "/a").fromOffice("next").to("other")
	s := newScene(t, configOf(guard, other))
	s.change(config{"m": guard, "z": other.named("b")})
	if s.rule("z").rule.Priority < s.rule("m").rule.Priority {
		t.Fatalf("the open route leads:\n%s", s.dump())
	}
}

func TestANewResourceForJustAGuardsRequestsIsThatRouteWithoutItsGuard(t *testing.T) {
	s := newScene(t, configOf(login("admin", "a.x.io")))
	web := open("web", "a.x.io").to("other")
	s.wantRefusal(s.try(configOf(web)), "web", "would lose its login")
	s.change(configOf(web.public()))
}

func TestAPlanCountsAGuardThatIsDeletedWhileItsOpenRouteGainsAHost(t *testing.T) {
	rest := app("rest", "b.x.io", "/a")
	s := newScene(t, configOf(open("web", "b.x.io"), rest, login("admin", "b.x.io", "/a/b")))
	s.wantRefusal(s.preview(configOf(open("web", "a.y.io"), rest), []string{"web", "admin"}).errs, "web", "on a further host")
}

func TestACreateIsPairedWithItsDeleteHoweverTheirStepsFall(t *testing.T) {
	for seed := range uint64(100) {
		s := newScene(t, configOf(login("admin", "a.x.io", "/a"), app("far", "b.y.io")))
		s.dice = rand.New(rand.NewPCG(seed, 0))
		s.wantRefusal(s.try(config{"admin2": open("admin", "a.y.io", "/a"), "new": app("new", "c.x.io")}), "admin2", "would lose its login")
	}
}

func TestARuleThatWouldStandInACircleIsSplit(t *testing.T) {
	// Each of the two leads the rest of its exact host, and that leads the other's wildcard. By their conditions they never meet.
	get, post := app("get", "*.io", "a.x.io", "/a"), app("post", "*.io", "b.x.io", "/a")
	get.methods, post.methods = "GET", "POST"
	first := configOf(app("a", "a.x.io"), app("b", "b.x.io"))
	s := newScene(t, first)
	s.change(configOf(first["a"], first["b"], get, post))
	s.wantAnswer("a.x.io", "/a", "get")
	s.wantAnswer("b.x.io", "/a", "[b=1]")
	s.wantAnswer("c.x.io", "/a", "get")
}

// The first layout moves a guard to the front, and an open route that leads it further still. A later one starts from
// the number that the guard is heading for.
func TestAGuardThatIsOnlyHeadingAheadOfAnOpenRouteShieldsNothing(t *testing.T) {
	guard := routing.Rule{ID: "g", Route: "g", Priority: 100, Leaving: 300, Match: routing.Match{Hosts: globs("*.x.io")}, Automatic: true, Settled: true, Guarded: true}
	web := routing.Rule{ID: "w", Route: "w", Priority: 200, Match: routing.Match{Hosts: globs("a.x.io")}, Automatic: true, Settled: true}
	if got := (routing.Table{web}).Relations(guard)[0]; got.Order != routing.Behind || got.Fault != 0 {
		t.Fatalf("got the order %d and the fault %d, want the guard behind", got.Order, got.Fault)
	}
}

func TestNoRuleIsSplitToGetAPartOfItAheadOfAPin(t *testing.T) {
	pin := app("pin").pinned(20000)
	pin.hostRegex = `^a\..*$`
	s := newScene(t, configOf(pin, app("host", "a.y.io")))
	s.wantRefusal(s.try(configOf(pin, app("host", "a.y.io"), app("both", "a.y.io", "b.x.io", "/a"))), "both", "no place")
}

func TestOneCreateTakesAReleasedRoutesNameAndAnotherItsRequests(t *testing.T) {
	next := config{"byName": app("web", "b.x.io"), "byRequests": app("shop", "a.x.io")}
	for seed := range uint64(12) {
		s := newScene(t, configOf(app("web", "a.x.io")))
		s.dice, s.inOrder, s.parallelism = rand.New(rand.NewPCG(seed, 0)), true, 1
		s.apply(next, []string{"byName", "web"}, 0) // The create is refused, so the delete releases the rule.
		s.inOrder, s.parallelism, s.applied = false, 0, config{}
		s.change(next)
		s.wantAnswer("a.x.io", "/", "shop")
		s.wantAnswer("b.x.io", "/", "web")
	}
}

func TestAGuardThatIsDroppedWithPublicKeepsNoRouteFromAHost(t *testing.T) {
	s := newScene(t, configOf(open("web", "a.x.io"), login("admin", "a.x.io", "/a")))
	next := configOf(open("web", "b.x.io"), open("admin", "a.x.io", "/a").public())
	if errs := s.preview(next, everything(next)).errs; len(errs) > 0 {
		t.Fatal(errs)
	}
}

func TestASetWhoseStateIsLostAdoptsARouteThatIsHalfRenamed(t *testing.T) {
	office := open("office", "a.x.io").fromOffice("deny").in("set")
	s := newScene(t, configOf(office))
	next := config{"office": office.named("staff")}
	s.apply(next, everything(next), 1)
	clear(s.state)
	s.caller.Adopts = true
	s.change(next)
}

func TestARuleThatOnlyWarmsALoginsBackendLeavesNoGap(t *testing.T) {
	s := &scene{workspace: newWorkspaceOn(1, []string{awslb.IngressScope(listeners[0]), listeners[1]}), t: t}
	s.foreignRule(50000, routing.Match{Paths: globs("/*")}, 0)
	s.change(configOf(login("admin", "a.x.io").waiting()))
}

func TestThePlanOfARolloutShowsWhereItEnds(t *testing.T) {
	s, _ := newCanary(t)
	s.now = s.now.Add(time.Minute)
	shifts := s.preview(canary("green"), []string{"web"}).planner.Outlooks()[listeners[0]].Shifts()
	if len(shifts) != 1 || len(shifts[0].To.Action.Forward) != 1 || shifts[0].To.Action.Equal(shifts[0].From.Action) {
		t.Errorf("got %+v, want all requests to go to the new backend", shifts)
	}
}
