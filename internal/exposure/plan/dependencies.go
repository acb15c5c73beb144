package plan

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/model"
	"github.com/appexposure/terraform-provider-appexposure/internal/routing"
)

// wait is why a site cannot be changed yet: it needs another's change first, for a class of requests or for a number.
type wait struct {
	on            *site
	class, number int
}

// finishable picks the sites that can be changed in full while all others stay as they are. Where / and /api both gain
// a host, /api can go alone, and / cannot: it would get the new host's requests for /api.
func (l *layout) finishable(sites siteSet) siteSet {
	able := sites.clone()
	l.waits = map[*site]wait{}
	for before := -1; before != len(able); {
		before = len(able)
		table, out := l.after(l, able), siteSet{}
		leaveOut := func(why wait, suspects ...*entry) {
			for _, e := range suspects {
				for _, at := range append([]*site{e.site}, e.makesWayFor...) {
					if able[at] {
						out[at], l.waits[at] = true, why
						return
					}
				}
			}
		}
		holders := make(map[int]*entry, len(table))
		for i := range table {
			e := &table[i]
			if holder := holders[e.priority]; holder != nil && l.places == nil {
				stays, comes := holder, e
				if holder.live == nil || holder.live.Priority != holder.priority {
					stays, comes = e, holder
				}
				leaveOut(wait{on: stays.blocker(able), class: -1, number: e.priority}, comes)
			}
			holders[e.priority] = e
		}
		winners := l.winners(table)
		for class := 0; class < len(l.classes) && len(out) == 0; class++ {
			old, then, final := l.old[class], winners[class], l.final[class]
			// A request that a refused route asks for stays with the route that has it, though that may change its answer.
			asker := l.asker(class)
			held := asker != nil && then.site != old.site
			if then.action == old.action || then.action == final.action && !held {
				continue
			}
			why := wait{on: cmp.Or(asker, final.blocker(able), then.blocker(able)), class: class}
			if able[old.site] && old.priority < then.priority {
				leaveOut(why, old) // While its rule stays, the request keeps its answer.
			} else {
				leaveOut(why, then, old, final)
			}
		}
		for at := range out {
			delete(able, at)
		}
	}
	return able
}

// asker is a site that wants a class and does not stand where it asked to, or nil. The class's final answer is then only
// a guess. A site that has lost its pin counts for the requests that it has now, so that it holds up no other change.
func (l *layout) asker(class int) *site {
	if at := l.old[class].site; l.unpinned[at] && l.keepsMatching(at, class) {
		return at
	}
	return l.wantedBy[class]
}

// blocker is a site, outside the given ones, whose change an entry is waiting for.
func (e *entry) blocker(outside siteSet) *site {
	for _, at := range append([]*site{e.site}, e.makesWayFor...) {
		if at != nil && !outside[at] {
			return at
		}
	}
	return nil
}

// withDependencies adds a site to a set, and those among the available ones that it needs. If one of those has been
// refused, it returns that refusal instead.
func (l *layout) withDependencies(sites siteSet, at *site, available siteSet, refusals map[*site]*model.Finding) (siteSet, *model.Finding) {
	sites = sites.clone()
	for sites[at] = true; !l.finishable(sites)[at]; {
		needed := at
		for steps := len(sites); needed != nil && sites[needed] && steps > 0; steps-- {
			needed = l.waits[needed].on
		}
		if !available[needed] || sites[needed] {
			return available, nil
		}
		if refusal := refusals[needed]; refusal != nil {
			return nil, refusal
		}
		sites[needed] = true
	}
	return sites, nil
}

// dependency words why finishable has left a site out.
func (l *layout) dependency(at *site) *model.Finding {
	why := l.waits[at]
	if why.on == nil {
		return l.noSafeOrder(at)
	}
	harm := fmt.Sprintf("priority %d is not free", why.number)
	if why.class >= 0 {
		harm = fmt.Sprintf("%s would get neither its old answer nor its new one", l.example(why.class).Describe(l.scope.Scheme))
	}
	return &model.Finding{
		Attribute: "path", Summary: fmt.Sprintf("Route %q cannot change before route %q", at.Name, why.on.Name), MayPass: why.on.change.failure == nil,
		Detail: fmt.Sprintf("On %s, the change of route %q has not gone through, and without it %s. So this route stays as it is. "+
			"Mend the other route's error, and apply again.", l.scope.Name, why.on.Name, harm),
	}
}

func (l *layout) noSafeOrder(at *site) *model.Finding {
	summary := fmt.Sprintf("There is no safe order for the change of route %q", at.Name)
	if l.places != nil {
		return &model.Finding{Attribute: "ingress", Summary: summary, MayPass: true, Detail: fmt.Sprintf(
			"On %s, every way to make it would send some request to a wrong rule for a moment, since Ingresses are written one at a time. "+
				"Change the routes that it overlaps in an apply of their own.", l.scope.Name)}
	}
	return &model.Finding{Attribute: "priority", Summary: summary, MayPass: true,
		Detail: fmt.Sprintf("On %s, every way to make it would send some request to a wrong rule for a moment. It needs free numbers for "+
			"temporary rules: beside its own, or at the end of the listener, up to %d.", l.scope.Name, routing.LastPriority)}
}

// donors are the groups of other changing routes that give requests up to a site.
func (l *layout) donors(at *site) (groups []string) {
	for class, old := range l.old {
		if l.final[class].site == at && old.site != nil && old.site != at && !l.keepsMatching(old.site, class) {
			groups = append(groups, old.live.Action.Forward.Serving()...)
		}
	}
	return groups
}

// keepsMatching reports whether a site still matches a class in the end, and so only gives way to a more specific route.
func (l *layout) keepsMatching(at *site, class int) bool {
	return slices.ContainsFunc(l.slots, func(s *slot) bool { return s.site == at && l.classes[class].Meets[l.wanted[s].match] })
}
