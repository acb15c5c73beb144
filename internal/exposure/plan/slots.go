package plan

import (
	"fmt"
	"slices"

	"github.com/appexposure/terraform-provider-appexposure/internal/awslb"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/model"
	"github.com/appexposure/terraform-provider-appexposure/internal/routing"
)

// slotsOf lists the rules that a site wants, each with the live rule that is to become it.
func (d *draft) slotsOf(at *site) (slots []*slot) {
	c, p := at.change, d.planner
	action, ingress := c.action(), p.ingressOf(at)
	for _, match := range d.packing(at) {
		slots = append(slots, &slot{site: at, spec: awslb.RuleSpec{Match: match, Action: action, Ingress: ingress}})
	}
	d.pair(at, slots)

	pin, words := c.want.Route.Priority, action.String()
	if d.standings[at] != asWanted && (d.refusals[at] != nil || at.change.failure != nil) && pin != 0 && d.isPinLost(at, pin) {
		pin, d.unpinned[at] = 0, true
	}
	for i, s := range slots {
		s.rule = routing.Rule{
			ID: fmt.Sprintf("new rule %d of %p", i, at), Route: at.Name, Match: s.spec.Match, Ingress: ingress, Automatic: pin == 0,
			Forwards: action.OnlyForwards(), Guarded: action.Protected(), Public: c.want.Route.Public, Action: words,
			Opaque: model.PlacementOf(c.marks).IsOpaque() || len(action.Forward) == 0,
		}
		if s.keeper != nil {
			s.rule.ID, s.rule.Priority = s.keeper.ARN, s.keeper.Priority
			// A rule behind its stand-in may have been parked there, and the stand-in has the number that was chosen for it.
			if s.standIn != nil && s.keeper.Priority > s.standIn.Priority {
				s.rule.Priority = s.standIn.Priority
			}
			placement := model.PlacementOf(p.tags(s.keeper.ARN))
			keepsPlace := placement.IsAutomatic()
			if pin != 0 {
				keepsPlace = s.keeper.Priority == c.want.Pin(i) && placement != model.Temporary
			}
			// Lagging reads may not have shown a rule that came just before this one, so it counts as new until it is confirmed.
			s.unconfirmed = d.standings[at] == asWanted && at.isPlacing(s.spec.Match)
			s.rule.Settled = keepsPlace && !s.unconfirmed && s.standIn == nil && s.keeper.Match.Equal(s.spec.Match)
			// A killed run has parked it for another change. Kept there, it would push the rules that belong behind it into the last numbers.
			parked := s.rule.Priority > routing.LastOrdinary && at.cutShort && slices.ContainsFunc(at.rules, d.isTemporary)
			if parked && s.rule.Settled && pin == 0 && c.failure == nil {
				s.rule.Priority, s.rule.Settled = 0, false
			}
		}
		if ingress != "" && s.standIn != nil { // An earlier run has chosen that order.
			s.rule.Priority = s.standIn.Priority
		}
		if pin != 0 {
			s.rule.Priority = c.want.Pin(i)
		} else if len(at.heading) > 0 && c.failure == nil {
			if number, begun := at.heading[s.spec.Match.Key()]; begun && number != s.rule.Priority {
				s.rule.Priority, s.underWay = number, true
			}
		}
	}
	return slots
}

// isPinLost reports whether a site that was refused, or has failed, should count as automatic. Its number has to stay
// free for whoever else wants it, unless it stands there already, or the holder was going to make way.
func (d *draft) isPinLost(at *site, pin int) bool {
	if d.refusals[at] != nil && d.refusals[at].Attribute == "priority" {
		return true
	}
	if awslb.IsByIngress(at.Scope) { // Ingresses may share an order, so nobody has to make way.
		return false
	}
	holder := d.listing.At(pin)
	if at.change.failure == nil || holder == nil || at.has(holder) || model.PlacementOf(d.planner.tags(holder.ARN)).IsAutomatic() {
		return false
	}
	return !slices.ContainsFunc(d.planner.sitesOn(at.Scope), func(other *site) bool {
		return other.has(holder) && d.standings[other] != asItIs && (!other.stays() || other.change.want.Route.Priority != pin)
	})
}

// packing is the conditions of a site's wanted rules. Rules that match just the wanted requests are kept however they
// are packed, since an earlier apply may have had to split them.
func (d *draft) packing(at *site) (matches []routing.Match) {
	packed := at.change.matches
	live := slices.DeleteFunc(slices.Clone(at.rules), func(rule *awslb.Rule) bool { return d.isTemporary(rule) })
	slices.SortFunc(live, func(a, b *awslb.Rule) int { return a.Priority - b.Priority })
	if kept := matchesOf(live); len(kept) > len(packed) && countParts(kept) == countParts(packed) && routing.SameRequests(kept, packed) {
		packed = kept
	}
	for _, match := range packed {
		if len(d.split) > 0 && d.split[at.Name+" "+match.Key()] {
			matches = append(matches, match.Split()...)
		} else {
			matches = append(matches, match)
		}
	}
	return matches
}

func countParts(matches []routing.Match) (parts int) {
	for _, match := range matches {
		parts += len(match.Split())
	}
	return parts
}

func (d *draft) isTemporary(rule *awslb.Rule) bool {
	return model.PlacementOf(d.planner.tags(rule.ARN)) == model.Temporary
}

// pair gives each slot the live rule that is most like it. The first rule is the resource's ID, and always gets a slot.
func (d *draft) pair(at *site, slots []*slot) {
	free := slices.Clone(at.rules)
	take := func(suits func(*awslb.Rule) bool) *awslb.Rule {
		i := slices.IndexFunc(free, suits)
		if i < 0 {
			return nil
		}
		rule := free[i]
		free = slices.Delete(free, i, i+1)
		return rule
	}
	for _, suits := range []func(*slot, *awslb.Rule) bool{
		func(s *slot, rule *awslb.Rule) bool { return !d.isTemporary(rule) && rule.Match.Equal(s.spec.Match) },
		func(s *slot, rule *awslb.Rule) bool {
			return !d.isTemporary(rule) && rule.Match.MayOverlap(s.spec.Match)
		},
		func(_ *slot, rule *awslb.Rule) bool { return !d.isTemporary(rule) },
		func(s *slot, rule *awslb.Rule) bool { return rule.Match.Equal(s.spec.Match) },
	} {
		for _, s := range slots {
			if s.keeper == nil {
				s.keeper = take(func(rule *awslb.Rule) bool { return rule.Ingress == s.spec.Ingress && suits(s, rule) })
			}
		}
	}
	if ids := at.stateARNs(); len(ids) > 0 && len(free) > 0 && free[0].ARN == ids[0] {
		if slots[0].keeper, free[0] = free[0], slots[0].keeper; free[0] == nil {
			free = free[1:]
		}
	}
	for _, s := range slots {
		s.standIn = take(func(rule *awslb.Rule) bool { return rule.Match.Equal(s.spec.Match) && rule.Action.Equal(s.spec.Action) })
	}
}
