package plan_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/model"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/plan"
)

// newTeamRace is a scene in which another owner takes all of a.x.io just before the next write that moves a request.
func newTeamRace(t *testing.T, first config) *scene {
	s := newScene(t, nil)
	s.caller.Owner = "shop"
	s.change(configOf(serves("shop", "a.x.io", "/", asPage)))
	theirs := s.rule("shop")
	s.put(&object{arn: theirs.arn})
	s.state, s.applied, s.caller.Owner = map[string]*model.Exposure{}, nil, "search"
	s.change(first)
	s.lag = 20 * time.Second
	s.stall = func(step plan.Step) bool {
		create, creates := step.(plan.CreateRule)
		_, modifies := step.(plan.ModifyRule)
		if (modifies || creates && !create.Spec.Match.Equal(model.Warming)) && s.present()[theirs.arn] == nil {
			s.put(theirs)
		}
		return false
	}
	return s
}

// rulesInShort leaves out the numbers and ARNs, which need not come back.
func (s *scene) rulesInShort() (lines []string) {
	for _, o := range rulesOf(s.present(), "") {
		if o.owner() == "search" {
			lines = append(lines, short(o.listener)+" "+o.name()+" "+o.rule.Match.String()+" "+s.answerOf(o).text)
		}
	}
	return lines
}

func TestWhatWasWrittenAheadOfAnUnseenOwnerGoesBack(t *testing.T) {
	t.Parallel()
	find, wider := serves("find", "b.x.io", "/a"), serves("find", "a.x.io b.x.io", "/a")
	deep := serves("deep", "b.x.io", "/a/b")
	for name, c := range map[string]struct{ first, next config }{
		"an edit":              {configOf(find), configOf(wider)},
		"with a new backend":   {configOf(find), configOf(wider.to("v2").waiting())},
		"with a new name":      {configOf(find), config{"find": wider.named("seek")}},
		"with a new login":     {configOf(find), configOf(serves("find", "a.x.io b.x.io", "/a", behindLogin))},
		"with a new exception": {configOf(find), configOf(wider.except("/a/b"))},
		"at a new address":     {configOf(find), config{"seek": wider}},
		"from another listener, with a route inside it": {
			configOf(find.moved(), deep.moved()), configOf(wider, deep),
		},
		"two new routes, one inside the other": {nil, configOf(wider, deep)},
		"a new set":                            {nil, configOf(wider.in("s"), deep.in("s"), serves("far", "z.com", "/").in("s"))},
		"with a route that it replaces": {
			configOf(serves("find", "c.x.io", "/a"), deep), configOf(serves("find", "a.x.io b.x.io c.x.io", "/a")),
		},
		"with a route that gives it a host": {
			configOf(serves("find", "c.x.io", "/a"), serves("deep", "b.x.io z.com", "/a/b")),
			configOf(serves("find", "a.x.io b.x.io c.x.io", "/a"), serves("deep", "z.com", "/a/b")),
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newTeamRace(t, c.first)
			before, state, objects := s.rulesInShort(), maps.Clone(s.state), len(s.present())
			errs := s.try(c.next)
			isTaking := func(err error) bool { return refusalOf(err, model.TakesFromOwner) != nil }
			if !slices.ContainsFunc(slices.Collect(maps.Values(errs)), isTaking) || s.log.writes() == nil {
				t.Fatalf("got %v:\n%s", errs, s.log)
			}
			s.wantAnswer("a.x.io", "/a", "503")
			if after := s.rulesInShort(); !slices.Equal(after, before) || !maps.Equal(s.state, state) || len(s.present()) != objects+1 {
				t.Fatalf("got %q, want %q, with the same state and no orphan:\n%s", after, before, s.log)
			}
		})
	}
}

func TestGoingBackDropsNoExceptionThatAnotherWorkspaceHasCountedOn(t *testing.T) {
	t.Parallel()
	find := serves("find", "b.x.io", "/a")
	s := newTeamRace(t, configOf(find, serves("admin", "b.x.io", "/a/b", behindLogin).to("find")))
	admin := s.rule("admin")
	delete(s.state, "admin") // From here on it is another workspace's.
	s.applied = configOf(find)
	s.afterWrite = func(step plan.Step) {
		if _, switches := step.(plan.ModifyRule); switches && s.present()[admin.arn] != nil {
			s.put(&object{arn: admin.arn})
			s.now = s.now.Add(time.Minute)
		}
	}
	s.wantRefusal(s.try(configOf(serves("find", "a.x.io b.x.io", "/a").except("/a/b"))), "find", "putting them back has failed")
	s.wantAnswer("b.x.io", "/a/b", "403")
}

func TestGoingBackRegainsWhatHadFallenToAnotherOwner(t *testing.T) {
	t.Parallel()
	s := newTeamRace(t, configOf(serves("find", "b.x.io", "/a"), serves("beneath", "b.x.io", "/")))
	beneath := *s.rule("beneath")
	beneath.tags = maps.Clone(beneath.tags)
	beneath.tags[model.OwnerTag] = "labs"
	s.put(&beneath)
	delete(s.state, "beneath")
	delete(s.applied, "beneath")
	s.wantRefusal(s.try(configOf(serves("find", "a.x.io", "/a"))), "find", "back as they were")
	s.wantAnswer("b.x.io", "/a", "[find=1]")
}

func TestADeleteThatBeginsLateDoesNotCountOnARouteThatGoesBack(t *testing.T) {
	t.Parallel()
	for seed := range uint64(20) {
		s := newTeamRace(t, configOf(serves("find", "c.x.io", "/a"), serves("gone", "b.x.io", "/a/b")))
		s.gap, s.inOrder, s.dice = 2*time.Minute, true, rand.New(rand.NewPCG(seed, 0))
		s.wantRefusal(s.try(configOf(serves("find", "a.x.io b.x.io c.x.io", "/a").to("v2"))), "find", "back as they were")
		s.wantAnswer("b.x.io", "/a/b", "[gone=1]")
	}
}
