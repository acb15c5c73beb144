package plan

import (
	"math"
	"slices"

	"github.com/appexposure/terraform-provider-appexposure/internal/awslb"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/model"
)

// ruleWrite is one write of a schedule.
type ruleWrite struct {
	step Step
	// sites are those that it is for. arn is the rule that it modifies or deletes, and others are further routes' rules that it moves.
	sites  []*site
	arn    string
	others []string
	// reorders is set if it changes which rule gets which request.
	reorders bool
	// early is set if it names a rule that an earlier write of the schedule makes.
	early bool
}

// schedule is an order of writes in which every request keeps its old answer until it gets its final one.
type schedule struct {
	writes []ruleWrite
	// peak is how many more rules than now the listener has at the most.
	peak    int
	refusal *model.Finding
	stuck   []*site
}

func (s schedule) involves(at *site) bool {
	return slices.Contains(s.stuck, at) || slices.ContainsFunc(s.writes, func(w ruleWrite) bool { return slices.Contains(w.sites, at) })
}

// noteUnmade tells the sites that the schedule is for how many rules it creates for each.
func (s schedule) noteUnmade(sites siteSet) {
	for at := range sites {
		at.unmade = 0
	}
	for _, write := range s.writes {
		if _, creates := write.step.(CreateRule); creates {
			write.sites[0].unmade++
		}
	}
}

// leading are the writes that can be made before the ARN of a new rule has to be known.
func (s schedule) leading() []ruleWrite {
	if i := slices.IndexFunc(s.writes, func(w ruleWrite) bool { return w.early }); i >= 0 {
		return s.writes[:i]
	}
	return s.writes
}

// rehearsal tries writes on an imagined listener, and keeps those that are safe.
type rehearsal struct {
	*layout
	schedule
	sites siteSet
	// table only grows, so that an index names a rule throughout. A deleted rule has the priority gone.
	table []entry
	// current has the action that answers each class.
	current []int
	jobs    []*job
	size    int
}

// job is a slot with the indexes of the rules that hold it, or -1.
type job struct {
	*slot
	want            entry
	keeper, standIn int
	// written is set once the keeper has the wanted conditions and actions.
	written bool
}

const gone = math.MaxInt32

// schedule finds the writes that change some sites in full. It prefers edits in place, and takes a detour only where
// no order of those is safe.
//
// Say / and /api both move from a.io to b.io. Editing /api first sends a.io/api to the rule for /, and editing / first
// sends b.io/api there. So the rule that is first in the end gets a stand-in: a temporary rule for b.io/api. A request
// that it wins has met its final answer. Now / can be edited, then /api, and the stand-in can go.
//
// Where even that is not enough, one call puts all the stand-ins in their final places and the old rules at the very
// end. There they keep only the requests that no final rule matches, and can be edited from the last to the first.
func (l *layout) schedule(sites siteSet) schedule {
	r := l.rehearse(sites)
	if l.places != nil {
		return r.scheduleByIngress()
	}
	for flipped := false; ; {
		if r.deleteSpare() || r.editInPlace() {
			continue
		}
		if r.stuck = r.unfinished(); r.stuck == nil {
			break
		}
		if r.addStandIn() || r.moveAny(r.jobs) {
			continue
		}
		if flipped || !r.flip() {
			r.refusal = l.noSafeOrder(r.stuck[0])
			break
		}
		flipped = true
	}
	return r.schedule
}

func (l *layout) rehearse(sites siteSet) *rehearsal {
	r := &rehearsal{layout: l, sites: sites, table: slices.Clone(l.present)}
	for _, old := range l.old {
		r.current = append(r.current, old.action)
	}
	for _, s := range l.slots {
		if !sites[s.site] {
			continue
		}
		hold := func(rule *awslb.Rule) int {
			i := slices.IndexFunc(r.table, func(e entry) bool { return e.live == rule })
			if i >= 0 {
				r.table[i].slot = s
			}
			return i
		}
		standIn := s.standIn
		if l.places != nil {
			standIn = standInByIngress(s)
		}
		j := &job{slot: s, want: l.wanted[s], keeper: hold(s.keeper), standIn: hold(standIn)}
		if j.keeper >= 0 {
			keeper := r.table[j.keeper]
			j.written = keeper.match == j.want.match && keeper.action == j.want.action && !s.site.change.oldSecrets[s.keeper.ARN]
		}
		r.jobs = append(r.jobs, j)
	}
	return r
}

// carrier is the rule that should stand at a job's final number now, or -1.
func (j *job) carrier() int {
	if !j.written && j.standIn >= 0 {
		return j.standIn
	}
	return j.keeper
}

func (r *rehearsal) inPlace(j *job) bool {
	return j.written && r.table[j.keeper].priority == j.want.priority
}

// unfinished lists the sites that still need a write.
func (r *rehearsal) unfinished() (sites []*site) {
	for _, j := range r.jobs {
		if !r.inPlace(j) {
			sites = append(sites, j.site)
		}
	}
	for i := range r.table {
		if r.isSpare(i) {
			sites = append(sites, r.table[i].site)
		} else if e := &r.table[i]; r.mustStepAside(e) {
			sites = append(sites, slices.DeleteFunc(slices.Clone(e.makesWayFor), func(at *site) bool { return !r.sites[at] })...)
		}
	}
	return sites
}

func (r *rehearsal) mustStepAside(e *entry) bool {
	return !r.sites[e.site] && e.priority != e.aside && e.stepsAside(r.sites)
}

// isSpare reports whether a rule is to be deleted.
func (r *rehearsal) isSpare(i int) bool {
	e := &r.table[i]
	if e.priority == gone || !r.sites[e.site] {
		return false
	}
	return e.slot == nil || slices.ContainsFunc(r.jobs, func(j *job) bool { return j.standIn == i && r.inPlace(j) })
}
