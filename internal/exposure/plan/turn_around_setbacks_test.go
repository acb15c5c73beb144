package plan_test

import (
	"context"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/model"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/plan"
)

// goesBack reports, whenever it is called during the next apply, whether some change has started over.
func (s *scene) goesBack() func() bool {
	switched, turned := map[*plan.Change]bool{}, false
	s.onNote = func(note plan.Note) {
		turned = turned || note.Text == "" && note.Phase == plan.Check && switched[note.For]
		switched[note.For] = switched[note.For] || note.Phase == plan.Switch
	}
	return func() bool { return turned }
}

// keepAnswer fails the test if, after any write from now on, a request gets an answer that has none of some texts.
func (s *scene) keepAnswer(host, path string, texts ...string) {
	q, earlier := request{host: slices.Index(worldHosts[:], host), path: slices.Index(worldPaths[:], path)}, s.afterWrite
	s.afterWrite = func(step plan.Step) {
		got := s.answers().to(q).text
		if !slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(got, text) }) {
			s.t.Fatalf("%s%s gets %s, want one of %q:\n%s%s", host, path, got, texts, s.log, s.dump())
		}
		if earlier != nil {
			earlier(step)
		}
	}
}

// forgetSecrets makes state as the resources keep it.
func (s *scene) forgetSecrets() {
	for address, e := range s.state {
		if action := e.Route.Action; action.HasOIDC() {
			login, oidc := *action.Login, *action.Login.OIDC
			oidc.ClientSecret, login.OIDC = "", &oidc
			s.state[address] = e.Clone()
			s.state[address].Route.Action.Login = &login
		}
	}
}

func TestARouteKeepsTheRequestsOfAPartnerThatCannotComeBack(t *testing.T) {
	t.Parallel()
	wider := login("find", "a.x.io", "b.x.io", "c.x.io")
	t.Run("for want of its secret", func(t *testing.T) {
		s := newTeamRace(t, configOf(login("find", "c.x.io"), login("deep", "b.x.io", "/a")))
		s.forgetSecrets()
		s.keepAnswer("b.x.io", "/a", "shop")
		s.wantRefusal(s.try(configOf(wider)), "deep", "client_secret_wo")
	})
	t.Run("for a denied write", func(t *testing.T) {
		s := newTeamRace(t, configOf(login("find", "c.x.io"), login("deep", "b.x.io", "z.com", "/a")))
		deep, turned := s.rule("deep").arn, s.goesBack()
		s.refuse = func(step plan.Step) bool {
			tag, tags := step.(plan.AddTags)
			return tags && turned() && tag.ARN == deep
		}
		s.keepAnswer("b.x.io", "/a", "shop")
		s.wantRefusal(s.try(configOf(wider, login("deep", "z.com", "/a"))), "deep", "AccessDenied")
	})
}

func TestAGuardStaysAheadOfAPartnerThatCannotGoBack(t *testing.T) {
	t.Parallel()
	s := newTeamRace(t, configOf(open("far", "z.com", "/b").to("far").in("s")))
	turned := s.goesBack()
	s.refuse = func(step plan.Step) bool {
		remove, removes := step.(plan.DeleteRule)
		return removes && turned() && s.present()[remove.ARN].name() == "web"
	}
	s.keepAnswer("b.x.io", "/a/b", "404", "oidc")
	errs := s.try(configOf(s.applied["far"], login("admin", "a.x.io", "b.x.io", "/a/b").in("s"), open("web", "b.x.io").in("s")))
	s.wantRefusal(errs, "web", "putting them back has failed")
}

func TestANewSetKeepsTheRequestsOfARouteThatIsGone(t *testing.T) {
	t.Parallel()
	s := newTeamRace(t, configOf(app("old", "b.x.io", "/b")))
	s.lag, s.starting = time.Second, map[string]bool{"find": true, "deep": true}
	arrives := s.stall
	s.stall = func(step plan.Step) bool {
		if s.state["old"] == nil {
			s.starting = nil // The last members get healthy only once the delete has ended.
		}
		create, creates := step.(plan.CreateRule)
		return creates && create.Tags[model.NameTag] == "find" && arrives(step)
	}
	s.keepAnswer("b.x.io", "/b", "old", "web")
	find, deep := app("find", "a.x.io", "c.x.io", "/a").waiting(), app("deep", "c.x.io", "/a/b").waiting()
	s.wantRefusal(s.try(configOf(app("web", "b.x.io").in("s"), find.in("s"), deep.in("s"))), "find", "would take requests")
}

func TestAStrayIsNotPutBackAsARouteForEverything(t *testing.T) {
	t.Parallel()
	find := app("find", "c.x.io", "/a").in("s")
	s := newTeamRace(t, configOf(find, app("deep", "b.x.io", "/a/b").in("s")))
	// A set knows no more than this of a member that a killed apply has left.
	deep := s.state["deep"]
	s.state["deep"] = &model.Exposure{Owner: deep.Owner, Set: deep.Set, Team: deep.Team, Claim: deep.Claim, RuleARNs: deep.RuleARNs, Route: &model.Route{}}
	s.keepAnswer("z.com", "/", "404")
	s.keepAnswer("b.x.io", "/a/b", "deep", "find")
	s.wantRefusal(s.try(configOf(app("find", "a.x.io", "b.x.io", "c.x.io", "/a").in("s"))), "find", "would take requests")
}

func TestAFormerLoginIsNotPutBackWithAnotherClientsSecret(t *testing.T) {
	t.Parallel()
	s := newTeamRace(t, configOf(login("find", "b.x.io")))
	s.forgetSecrets()
	s.state["find"].Route.Action.Login.OIDC.ClientID = "former"
	rule := *s.rule("find")
	rule.rule = new(*rule.rule)
	rule.rule.Action.Login = s.state["find"].Route.Action.Login
	s.put(&rule)
	s.afterWrite = func(step plan.Step) {
		if modify, is := step.(plan.ModifyRule); is && modify.Spec.Action.LacksSecret() {
			t.Fatalf("client %q was written with the secret that the rule had, which is another's:\n%s", modify.Spec.Action.Login.OIDC.ClientID, s.log)
		}
	}
	s.wantRefusal(s.try(configOf(login("find", "a.x.io", "b.x.io"))), "find", "would take requests")
}

func TestWeightsGoBackWithTheirRoute(t *testing.T) {
	t.Parallel()
	find, wider := app("find", "b.x.io"), app("find", "a.x.io", "b.x.io")
	find.services, wider.services = map[string]int32{"v1": 9, "v2": 1}, map[string]int32{"v1": 1, "v2": 9}
	s := newTeamRace(t, configOf(find))
	s.wantRefusal(s.try(configOf(wider)), "find", "back as they were")
	s.wantAnswer("b.x.io", "/", "[v1=9 v2=1]")
}

func TestAWayBackThatWaitsForHealthHoldsUpNoOtherChange(t *testing.T) {
	t.Parallel()
	s := newTeamRace(t, configOf(app("find", "b.x.io", "/a"), app("far", "z.com").moved()))
	s.sick["find"], s.starting = true, map[string]bool{"far-2": true}
	turned := s.goesBack()
	s.stops = func() error {
		s.starting["far-2"] = !turned()
		return nil
	}
	errs := s.try(configOf(app("find", "a.x.io", "b.x.io", "/a").to("mended"), app("far", "z.com").moved().to("far-2")))
	if !turned() || errs["far"] != nil {
		t.Fatalf("a route on another listener has failed: %v", errs)
	}
}

func TestARolloutTurnsBackWhileAnotherRouteGoesBack(t *testing.T) {
	t.Parallel()
	web := canary("blue")["web"].moved()
	find := app("find", "b.x.io")
	find.drains = true
	s := newTeamRace(t, configOf(web, find))
	s.alarms = map[string]string{"latency": "OK"}
	s.trafficOf = func(string) model.Traffic { return model.Traffic{Requests: 1000, Through: s.now} }
	turned := s.goesBack()
	var began, ended time.Time
	noted := s.onNote
	s.onNote = func(note plan.Note) {
		if noted(note); turned() {
			s.alarms["latency"] = "ALARM"
		}
		if note.Phase == plan.TurnBack {
			began = s.now
		}
	}
	s.afterWrite = func(plan.Step) {
		if !began.IsZero() && ended.IsZero() && s.answerOf(s.rule("web")).text == "[blue=1]" {
			ended = s.now
		}
	}
	find.hosts = []string{"a.x.io", "b.x.io"}
	errs := s.try(configOf(web.to("green"), find.to("v2")))
	if took := ended.Sub(began); began.IsZero() || ended.IsZero() || took > 10*time.Second {
		t.Fatalf("the bad release kept its share for %s: %v", took, errs)
	}
}

func TestAFailureAfterTheRulesAreBackDoesNotSayThatTheyStay(t *testing.T) {
	t.Parallel()
	s := newTeamRace(t, configOf(app("find", "b.x.io", "/a")))
	s.refuse = func(step plan.Step) bool { _, retires := step.(plan.Retire); return retires }
	errs := s.try(configOf(app("find", "a.x.io", "b.x.io", "/a").to("v2")))
	s.wantAnswer("a.x.io", "/a", "503")
	s.wantRefusal(errs, "find", "back as they were")
}

func TestAnApplyThatIsStoppedBeforeItsSecondLookDoesNotPassWithAnothersRequests(t *testing.T) {
	t.Parallel()
	for _, cause := range []error{context.DeadlineExceeded, context.Canceled} {
		s := newTeamRace(t, configOf(app("find", "b.x.io", "/a")))
		s.stops = func() error {
			if slices.Contains(s.log.writes(), "ModifyRule") {
				return cause
			}
			return nil
		}
		errs := s.try(configOf(app("find", "a.x.io", "b.x.io", "/a")))
		if len(errs) == 0 {
			s.wantAnswer("a.x.io", "/a", "503")
		}
	}
}

// disturb has a kill, a Ctrl-C or a denial meet the nth write of the way back. The result reports whether there was one.
func (s *scene) disturb(setback string, n int) (met func() bool) {
	turned, writes := s.goesBack(), 0
	isDue := func() bool { return writes >= n }
	s.afterWrite = func(plan.Step) {
		if turned() {
			writes++
		}
	}
	switch setback {
	case "a kill":
		s.dies = isDue
	case "Ctrl-C":
		s.stops = func() error {
			if isDue() {
				return context.Canceled
			}
			return nil
		}
	case "a denial":
		s.refuse = func(step plan.Step) bool {
			switch step.(type) {
			case plan.CreateRule, plan.ModifyRule, plan.SetPriorities, plan.DeleteRule, plan.Bind, plan.AddTags, plan.RemoveTags, plan.Retire:
				if turned() && writes == n-1 {
					writes++
					return true
				}
			}
			return false
		}
	}
	return isDue
}

// wantRevertAfterEachSetback wants the first configuration to bring back the first rules, and to leave no orphan.
func wantRevertAfterEachSetback(t *testing.T, first, next config) {
	t.Parallel()
	for _, setback := range []string{"a kill", "Ctrl-C", "a denial"} {
		for n := 1; ; n++ {
			s := newTeamRace(t, first)
			before, state, objects := s.rulesInShort(), maps.Clone(s.state), len(s.present())
			met := s.disturb(setback, n)
			s.try(next)
			if !met() && n == 1 {
				t.Fatalf("nothing has gone back:\n%s", s.log)
			} else if !met() {
				break
			}
			s.dies, s.stops, s.refuse, s.state = nil, nil, nil, state
			s.refresh()
			errs := s.apply(first, everything(first), 0).errs
			if after := s.rulesInShort(); len(errs) > 0 || s.broken != nil || !slices.Equal(after, before) || len(s.present()) != objects+1 {
				t.Fatalf("after %s at write %d: %v %v, got %q, want %q with no orphan:\n%s", setback, n, errs, s.broken, after, before, s.log)
			}
		}
	}
}

func TestARevertFinishesAWayBackThatWasCutShort(t *testing.T) {
	t.Parallel()
	find, wider, deep := app("find", "b.x.io", "/a"), app("find", "a.x.io", "b.x.io", "/a"), app("deep", "b.x.io", "/a/b")
	for name, c := range map[string]struct{ first, next config }{
		"a new backend": {configOf(find), configOf(wider.to("v2").waiting())},
		"a new address": {configOf(find), config{"seek": wider.to("v2")}},
		"a new page":    {configOf(find), configOf(wider.page(503))},
		"a lifted page": {configOf(find.page(503)), configOf(wider)},
		"a move":        {configOf(find.moved(), deep.moved()), configOf(wider, deep)},
	} {
		t.Run(name, func(t *testing.T) { wantRevertAfterEachSetback(t, c.first, c.next) })
	}
}

func TestARevertFinishesTheWayBackOfARenameWithANewBackend(t *testing.T) {
	wantRevertAfterEachSetback(t, configOf(app("find", "b.x.io")), config{"find": app("seek", "a.x.io", "b.x.io").to("v2")})
}
