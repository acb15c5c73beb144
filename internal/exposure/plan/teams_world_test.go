package plan_test

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/plan"
	"github.com/appexposure/terraform-provider-appexposure/internal/routing"
)

// This file is several workspaces on one listener, and the model's account of who may take what.

// team is a workspace with an owner, and its configuration.
type team struct {
	*workspace
	wanted config
	// unedited has the addresses that its next apply leaves out, as the CLI does.
	unedited map[string]bool
}

// shared is a listener with its teams.
type shared struct {
	*workspace
	teams map[string]*team
	// versions has, by a route's name, those that may be live.
	versions map[string][]route
	// writer is the team whose turn it is.
	writer string
	// last has who served what before the latest write: as it is, and with the overrides gone.
	last [2][]serving
	// first is the same when the applies began.
	first   [2][]serving
	takings []taking
	// givenUp has what one route has left to another in these applies, by their names.
	givenUp map[[2]string]requestSet
	// delegated counts the writes by which requests have passed with consent.
	delegated int
}

type serving struct {
	*object
	requests requestSet
}

// taking is some requests that a rule has lost to another owner's, with no consent.
type taking struct {
	view     int
	from, to *object
	requests requestSet
	// raced is set where the loser has had them only since the applies began.
	raced bool
	// writer has made the write, in a line of the log.
	writer string
	line   int
}

func (o *object) owner() string { return o.tags["appexposure:owner"] }
func (o *object) name() string  { return o.tags["appexposure:name"] }

func newShared(seed uint64, scopes []string, owners ...string) *shared {
	s := &shared{workspace: newWorkspaceOn(seed, scopes), teams: map[string]*team{}, versions: map[string][]route{}}
	for _, owner := range owners {
		ws := *s.workspace
		ws.state, ws.caller.Owner = maps.Clone(ws.state), owner
		s.teams[owner] = &team{workspace: &ws, wanted: config{}}
	}
	return s
}

func delegation(key string, owners ...string) routing.Delegation {
	host, path, _ := strings.Cut(key, "/")
	return routing.Delegation{Host: host, Prefix: "/" + path, Owners: owners}
}

// consent is the requests that a route lets an owner take.
func (s *shared) consent(name, owner string) (requests requestSet) {
	for _, r := range s.versions[name] {
		for _, d := range r.delegate {
			onHost := func(host string) bool { return d.Host == "" || globFits(d.Host, host) }
			onPath := func(path string) bool { return d.Prefix == "/" || strings.HasPrefix(path+"/", d.Prefix+"/") }
			if slices.Contains(d.Owners, owner) || slices.Contains(d.Owners, "*") {
				requests = requests.or(requestsWith(onHost, onPath, always))
			}
		}
	}
	return requests
}

func (s *shared) overrides(o *object) bool {
	return slices.ContainsFunc(s.versions[o.name()], func(r route) bool { return r.override })
}

func (s *shared) servings() (views [2][]serving) {
	for view := range views {
		left := allRequests
		for _, o := range rulesOf(s.present(), s.listeners[0]) {
			if view == 0 || !strings.Contains(o.tags["appexposure:says"], "o") {
				views[view], left = append(views[view], serving{o, o.meets.and(left)}), left.without(o.meets)
			}
		}
	}
	return views
}

// follow is called after each write. What a team loses by its own write, it has given up.
func (s *shared) follow(plan.Step) {
	now := s.servings()
	for view := range now {
		for _, to := range now[view] {
			for i := range s.takings {
				if t := &s.takings[i]; t.view == view && t.from.name() == to.name() { // It has them back.
					t.requests = t.requests.without(to.requests)
				}
			}
			for _, from := range s.last[view] {
				passed := from.requests.and(to.requests).without(callbacks)
				given, lent := [2]string{from.name(), to.name()}, [2]string{to.name(), from.name()}
				switch {
				case from.owner() == to.owner():
				case from.owner() == s.writer:
					s.givenUp[given] = s.givenUp[given].or(passed)
				case to.owner() != s.writer: // A third team's renumbering is no ground to keep them.
					s.givenUp[lent] = s.givenUp[lent].or(passed)
				}
				passed = passed.without(s.givenUp[given]) // A third team's write may have given them back for a moment.
				if passed.empty() || from.owner() == "" || from.owner() == to.owner() || from.owner() == s.writer || s.overrides(to.object) {
					continue
				}
				taken := passed.without(s.consent(from.name(), to.owner()))
				if taken != passed {
					s.delegated++
				}
				if view == 1 {
					taken = taken.without(s.delegatedByNewOverrides(to.owner()))
				}
				taken, had := s.since(view, from.name(), to.owner(), taken)
				for i, requests := range []requestSet{had, taken.without(had)} {
					if !requests.empty() {
						s.takings = append(s.takings, taking{view, from.object, to.object, requests, i == 1, s.writer, len(s.log)})
					}
				}
			}
		}
	}
	s.last = now
}

// delegatedByNewOverrides is the consent of the routes that have become overrides in this race. To a reader whose tags
// lag, such a route serves those requests for good, and speaks for them.
func (s *shared) delegatedByNewOverrides(taker string) (requests requestSet) {
	for _, first := range s.first[1] {
		if s.overrides(first.object) {
			requests = requests.or(s.consent(first.name(), taker))
		}
	}
	return requests
}

// since narrows a taking by how things stood when the applies began. It leaves out what the taker could have had then, and
// what has only fallen to the loser meanwhile, from a route that stood ahead of it. had is what the loser served then.
func (s *shared) since(view int, loser, taker string, taken requestSet) (left, had requestSet) {
	var matched requestSet
	for _, first := range s.first[view] {
		if first.name() == loser {
			had, matched = had.or(first.requests), matched.or(first.meets)
		} else if first.owner() == taker {
			taken = taken.without(first.requests)
		}
		taken = taken.without(first.requests.and(s.consent(first.name(), taker)))
	}
	return taken.without(matched.without(had)), taken.and(had)
}

// race has some teams apply their configurations at once. They take turns at random, step by step.
func (s *shared) race(owners ...string) map[string]run {
	runs := map[string]run{}
	var turns []func() (struct{}, bool)
	for _, owner := range owners {
		t := s.teams[owner]
		for _, r := range t.wanted {
			s.versions[r.name] = append(s.versions[r.name], r)
		}
		next, stop := iter.Pull(func(yield func(struct{}) bool) {
			t.stops = func() error {
				own := s.afterWrite // Each apply puts a hook of its own there.
				yield(struct{}{})
				s.afterWrite, s.writer = own, owner
				return nil
			}
			s.afterWrite = s.follow
			runs[owner] = t.apply(t.wanted, t.addresses(), 0)
			t.unedited = nil
		})
		defer stop()
		turns = append(turns, next)
	}
	s.first, s.takings, s.givenUp = s.servings(), nil, map[[2]string]requestSet{}
	s.last = s.first
	// Beginning an apply lets reads catch up, so all begin before any writes.
	turns = slices.DeleteFunc(turns, func(next func() (struct{}, bool)) bool { _, running := next(); return !running })
	for len(turns) > 0 {
		i := s.dice.IntN(len(turns))
		if _, running := turns[i](); !running {
			turns = slices.Delete(turns, i, i+1)
		}
	}
	return runs
}

func (t *team) addresses() []string {
	all := slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(everything(t.wanted), maps.Keys(t.state)))))
	return slices.DeleteFunc(all, func(address string) bool { return t.unedited[address] })
}

// settle forgets the versions that an apply has replaced.
func (s *shared) settle(runs map[string]run) {
	for owner, r := range runs {
		for _, change := range r.begun {
			if wanted, stays := s.teams[owner].wanted[change.address]; stays && r.errs[change.address] == nil {
				s.versions[wanted.name] = []route{wanted}
			}
		}
	}
}

// lost are the takings that still hold: the taker's owner has the requests, and the loser's route still asks for them.
func (s *shared) lost(takings []taking) (lasting []taking) {
	now := s.servings()
	for _, t := range takings {
		var has, asks requestSet
		for _, one := range now[t.view] {
			if one.name() == t.to.name() {
				has = has.or(one.requests)
			} else if one.name() == t.from.name() {
				asks = asks.or(one.meets)
			}
		}
		if t.requests = t.requests.and(has).and(asks); !t.requests.empty() {
			lasting = append(lasting, t)
		}
	}
	return lasting
}
