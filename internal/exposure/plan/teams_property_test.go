package plan_test

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/appexposure/terraform-provider-appexposure/internal/awslb"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/model"
	"github.com/appexposure/terraform-provider-appexposure/internal/routing"
)

var threeOwners = []string{"labs", "search", "shop"}

func drawDelegations(t *rapid.T) (delegations []routing.Delegation) {
	for _, key := range []string{"*.x.io/b", "/", "/a", "/a/b", "a.x.io/"} {
		if oneIn(t, 5, "delegates "+key) {
			delegations = append(delegations, delegation(key, oneOf(t, "to", "*", "labs", "search", "shop")))
		}
	}
	return delegations
}

// drawTeamsRoute says public, so that no refusal of the guards' hides a taking.
func drawTeamsRoute(t *rapid.T, name string) route {
	r := route{name: name, lineage: name, services: map[string]int32{name: 1}, delegate: drawDelegations(t)}
	drawConditions(t, &r)
	switch oneOf(t, "further", "", "", "", "", "page", "login", "exception", "denial") {
	case "page":
		r.services, r.status = nil, 503
	case "login":
		if r.hosts != nil && !r.grpc {
			r.guard = "cognito"
		}
	case "exception":
		if slices.Equal(r.paths, []string{"/"}) && r.kind == "prefix" {
			r.exceptPaths = []string{"/a"}
		}
	case "denial":
		if r.count() > 0 {
			r.otherwise = "deny"
		}
	}
	if r.needsPin() || oneIn(t, 5, "pinned") {
		r.pin, r.override = oneOf(t, "pin", 2, 12, 22, 32, 3000, 4000, 25000, 45000), oneIn(t, 3, "override")
	}
	return r
}

func (s *shared) drawEdit(t *rapid.T, owner string) {
	wanted := maps.Clone(s.teams[owner].wanted)
	name := fmt.Sprint(oneOf(t, "name", "a", "m", "z"), "-", owner)
	r, exists := wanted[name]
	switch edit := oneOf(t, "edit", "draw", "draw", "draw", "copy", "delegate", "backend", "end override", "delete"); {
	case edit == "copy": // The very conditions of another team's route.
		other := s.teams[oneOf(t, "of", threeOwners...)].wanted
		r = drawTeamsRoute(t, name)
		if len(other) > 0 {
			r = other[oneOf(t, "route", everything(other)...)]
			r.name, r.lineage, r.services, r.status, r.override = name, name, map[string]int32{name: 1}, 0, false
			r.pin += min(r.pin, 5)
		}
	case !exists || edit == "draw":
		r = drawTeamsRoute(t, name)
	case edit == "delegate":
		r.delegate = drawDelegations(t)
	case edit == "backend" && r.services != nil:
		r.services = map[string]int32{fmt.Sprint(name, s.serial): 1}
	case edit == "end override":
		r.override = false
	case edit == "delete":
		r = route{}
	}
	r.set = ""
	if owner == "labs" && !awslb.IsByIngress(s.listeners[0]) { // One team keeps its routes in a set.
		r.set = owner
	}
	if wanted[name] = r; r.name == "" {
		delete(wanted, name)
	}
	s.teams[owner].wanted = wanted
}

func refusalOf(err error, kind model.Kind) *model.Finding {
	if finding, is := errors.AsType[*model.Finding](err); is && finding.Kind == kind {
		return finding
	}
	return nil
}

func (s *shared) describeAll() string {
	var lines []string
	for _, owner := range slices.Sorted(maps.Keys(s.teams)) {
		for _, address := range everything(s.teams[owner].wanted) {
			lines = append(lines, s.teams[owner].wanted[address].describe())
		}
	}
	return strings.Join(lines, "\n")
}

func TestNoOwnerLosesARequestWithoutConsent(t *testing.T) {
	t.Parallel()
	counts := map[string]int{}
	rapid.Check(t, func(t *rapid.T) {
		scopes, lag := listeners, oneOf(t, "lag", 3*checking, checking/4, 3*checking, 0)
		if oneIn(t, 4, "the controller's balancer") {
			scopes, lag = []string{awslb.IngressScope(listeners[0]), listeners[1]}, 0
		}
		s := newShared(rapid.Uint64().Draw(t, "seed"), scopes, threeOwners...)
		s.lag = lag
		for range rounds {
			before := map[string]config{}
			for _, owner := range threeOwners {
				before[owner] = s.teams[owner].wanted
				for range oneOf(t, "edits", 1, 1, 2, 0) {
					s.drawEdit(t, owner)
				}
				s.teams[owner].unedited = map[string]bool{}
				for address, r := range before[owner] {
					s.teams[owner].unedited[address] = reflect.DeepEqual(r, s.teams[owner].wanted[address])
				}
			}
			start := s.dump()
			s.log = nil
			require := func() {
				if len(s.broken) > 0 {
					t.Fatalf("%s\nat the start:\n%s\nwanted:\n%s\nwrites:\n%sat the end:\n%s", s.broken[0], start, s.describeAll(), s.log, s.dump())
				}
			}
			runs := s.race(threeOwners...)
			unfinished := s.checkRace(runs, counts)
			require()
			s.checkAtRest()
			s.wantNoneLost(unfinished)
			require()
			for owner, r := range runs { // Each team takes back the edits that were refused.
				for address := range r.errs {
					if delete(s.teams[owner].wanted, address); before[owner][address].name != "" {
						s.teams[owner].wanted[address] = before[owner][address]
					}
				}
			}
		}
		counts["delegated"] += s.delegated
	})
	t.Log(counts)
	for _, what := range []string{"refused", "delegated", "taken in a race", "turned around"} {
		if counts[what] == 0 && counts["races"] >= 100 {
			t.Errorf("no case has %q", what)
		}
	}
}

func (s *shared) wantNoneLost(takings []taking) {
	for _, t := range s.lost(takings) {
		s.complain("%q has lost %s to %q in line %d (view %d, raced %v)", t.from.name(), t.requests, t.to.name(), t.line, t.view, t.raced)
	}
}

// checkRace wants no request lost by an apply that has passed. It returns what failed applies have taken, for the next to give back.
func (s *shared) checkRace(runs map[string]run, counts map[string]int) (unfinished []taking) {
	counts["races"]++
	for _, r := range runs {
		for _, err := range r.errs {
			if refusalOf(err, model.TakesFromOwner) != nil {
				counts["refused"]++
			}
			counts["turned around"] += strings.Count(err.Error(), "back as they were")
			counts["taken back with another"] += strings.Count(err.Error(), "and the other was refused")
			counts["stays as written"] += strings.Count(err.Error(), "stay as written")
		}
	}
	if slices.ContainsFunc(s.takings, func(t taking) bool { return t.raced }) {
		counts["taken in a race"]++
	}
	for _, t := range s.lost(s.takings) {
		switch err := runs[t.to.owner()].errs[t.to.name()]; {
		case err != nil && t.raced && s.wasThereFirst(t):
		case err == nil && t.raced && s.hadPassingConsent(runs, t):
			counts["passing consent"]++
		case err == nil && len(runs[t.writer].errs) > 0: // A renumbering that the failed apply has left half done.
			unfinished = append(unfinished, t)
		default:
			s.wantNoneLost([]taking{t})
		}
	}
	s.settle(runs)
	return unfinished
}

// wasThereFirst reports whether the taker's rules asked for the requests before the race. Its edit has failed, so it has given none up.
func (s *shared) wasThereFirst(t taking) bool {
	for _, first := range s.first[t.view] {
		if first.name() == t.to.name() {
			t.requests = t.requests.without(first.meets)
		}
	}
	return t.requests.empty()
}

// hadPassingConsent reports whether a third team's route had the requests for a moment, delegated them to the taker, and
// then went back. Nothing tells a reader that a rule is still to be confirmed.
func (s *shared) hadPassingConsent(runs map[string]run, t taking) bool {
	return slices.ContainsFunc(s.takings, func(earlier taking) bool {
		third := earlier.to
		err := runs[third.owner()].errs[third.name()]
		return earlier.from.name() == t.from.name() && err != nil && strings.Contains(err.Error(), "back as they were") &&
			t.requests.without(s.consent(third.name(), t.to.owner())).empty()
	})
}

// checkAtRest has the teams apply in turn, until a whole round changes no rule. If two undid each other, none would.
func (s *shared) checkAtRest() {
	for range 4 {
		rested := true
		for _, owner := range threeOwners {
			before := s.dump()
			s.settle(s.race(owner))
			s.wantNoneLost(s.takings)
			rested = rested && s.dump() == before
		}
		if rested {
			return
		}
	}
	s.complain("the workspaces undo each other")
}
