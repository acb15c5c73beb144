// Package owner says which live rules and groups are whose, and whether a create may have them. It makes no call.
//
// Nothing but live objects survives a kill, so state is only where the search begins. Each create writes a random claim
// to its rules, and a resource goes by that: a name alone would let a renamed resource's delete remove what its
// successor has just taken over.
package owner

import (
	"slices"
	"strings"

	"github.com/appexposure/terraform-provider-appexposure/internal/awslb"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/model"
	"github.com/appexposure/terraform-provider-appexposure/internal/routing"
)

// Subject is a route, a port mapping or a lone backend in one scope. A move is in two.
type Subject struct {
	model.Owner
	// Claim is the one that its rules bear.
	Claim model.Claim
	// InState is what state has for this scope, or nil.
	InState *model.Exposure
	// Want is nil in a scope that it leaves. Matches are a wanted route's requests.
	Want    *model.Exposure
	Matches []routing.Match
	// FormerNames are those that its rules had when it was found.
	FormerNames []string
}

// GoesBy reports whether a name is the subject's, was at the last apply, or was given to it by one that was cut short.
func (s *Subject) GoesBy(name string) bool {
	return name != "" && (name == s.Name || s.InState != nil && name == s.InState.Name || slices.Contains(s.FormerNames, name))
}

// Imported reports whether state has the subject, and its rules are still to get its claim.
func (s *Subject) Imported() bool { return s.InState != nil && s.InState.Claim == "" }

// StateARNs are those of the rules that state has. The first is the resource's ID.
func (s *Subject) StateARNs() []string {
	if s.InState == nil {
		return nil
	}
	return s.InState.RuleARNs
}

// Holding is the rules that a subject has.
type Holding struct {
	// Rules has first the one that is the resource's ID, then its other main rules, then those that answer 403 for it.
	Rules []*awslb.Rule
	// Main is the front of Rules, without those that answer 403.
	Main []*awslb.Rule
	// Warming are its rules that only have AWS check a group.
	Warming []*awslb.Rule
	// Lost is a rule in state that another resource has adopted, or nil.
	Lost *awslb.Rule
	// Namesakes are other resources' rules that bear its name.
	Namesakes []*awslb.Rule
}

// TakenOver reports whether what state knows is another resource's now.
func (h *Holding) TakenOver() bool { return h.Lost != nil || len(h.Rules) == 0 && len(h.Namesakes) > 0 }

// Has reports whether a rule, of any listing, is among Rules.
func (h *Holding) Has(rule *awslb.Rule) bool {
	return slices.ContainsFunc(h.Rules, func(own *awslb.Rule) bool { return own.ARN == rule.ARN })
}

// HasOrWarms also counts everyone's warming rules, since such a rule keeps no group in use.
func (h *Holding) HasOrWarms(rule *awslb.Rule) bool { return h.Has(rule) || model.IsWarming(rule) }

// Serving lists the groups that get traffic from its rules.
func (h *Holding) Serving() (groups []string) {
	for _, rule := range h.Rules {
		groups = append(groups, rule.Action.Forward.Serving()...)
	}
	slices.Sort(groups)
	return slices.Compact(groups)
}

// Index is one scope's rules by their marks, so that finding a subject's takes no look through all of them.
type Index struct {
	Listing *awslb.Listing
	tags    model.KnownTags
	// byKey has the rules' positions in the listing, by ARN, Ingress, claim and name.
	byKey   map[key][]int
	warming []*awslb.Rule
}

type key struct{ kind, value string }

// NewIndex leaves out the rules that the listing shows only because it lags.
func NewIndex(listing *awslb.Listing, tags model.KnownTags) *Index {
	return newIndex(listing, tags, func(*awslb.Rule) bool { return true })
}

// IndexFor is NewIndex for one subject alone. A rule whose tags are unread can be the subject's only by state.
func IndexFor(s *Subject, listing *awslb.Listing, tags model.KnownTags) *Index {
	return newIndex(listing, tags, s.InState.HasRule)
}

func newIndex(listing *awslb.Listing, tags model.KnownTags, countsUnread func(*awslb.Rule) bool) *Index {
	x := &Index{Listing: listing, tags: tags, byKey: make(map[key][]int, 3*min(len(tags), len(listing.Rules)))}
	for i, rule := range listing.Rules {
		known, read := tags[rule.ARN]
		switch marks := known.Tags; {
		case read && tags.IsGone(rule):
		case model.IsWarming(rule):
			x.warming = append(x.warming, rule)
		case read || countsUnread(rule):
			for _, k := range [...]key{{"arn", rule.ARN}, {"ingress", rule.Ingress}, {"claim", model.ClaimOf(marks).Own()}, {"name", marks[model.NameTag]}} {
				if k.value != "" {
					x.byKey[k] = append(x.byKey[k], i)
				}
			}
		}
	}
	return x
}

func (x *Index) rules(keys ...key) (rules []*awslb.Rule) {
	var positions []int
	for _, k := range keys {
		positions = append(positions, x.byKey[k]...)
	}
	slices.Sort(positions)
	for _, i := range slices.Compact(positions) {
		rules = append(rules, x.Listing.Rules[i])
	}
	return rules
}

// Resolve picks a subject's rules from those whose tags are known. isAnothers tells the claims of the other resources
// that the caller knows of, and may be nil.
func (x *Index) Resolve(s *Subject, isAnothers func(model.Claim) bool) (h Holding) {
	keys := append(make([]key, 0, 8), key{"name", s.Name})
	for claim := range strings.SplitSeq(string(s.Claim), "-") {
		keys = append(keys, key{"claim", claim})
	}
	for _, arn := range s.StateARNs() {
		keys = append(keys, key{"arn", arn})
	}
	if s.InState != nil {
		keys = append(keys, key{"ingress", s.InState.Ingress.ID})
	}
	var blocks []*awslb.Rule
	for _, rule := range x.rules(keys...) {
		marks, inState := x.tags.Of(rule.ARN), s.InState.HasRule(rule)
		claim := model.ClaimOf(marks)
		// Where the rule has no claim, or state has none since it was imported, state decides.
		switch owns := s.Claim.Covers(claim) || inState && (claim == "" || s.Imported()); {
		case owns && model.RoleOf(marks) != routing.Main:
			blocks = append(blocks, rule)
		case owns && slices.Index(s.StateARNs(), rule.ARN) == 0:
			h.Main = slices.Insert(h.Main, 0, rule)
		case owns:
			h.Main = append(h.Main, rule)
		case inState:
			h.Lost = rule
		default:
			h.Namesakes = append(h.Namesakes, rule)
		}
	}
	h.Rules = append(slices.Clip(h.Main), blocks...)
	for _, rule := range x.warming {
		// 0.1.0 gave a warming rule a name and no claim, and a run whose state is lost gave it another.
		marks := x.tags.Of(rule.ARN)
		claim := model.ClaimOf(marks)
		if s.Claim.Covers(claim) || s.GoesBy(marks[model.NameTag]) && (isAnothers == nil || !isAnothers(claim)) {
			h.Warming = append(h.Warming, rule)
		}
	}
	return h
}

// CutShort reports whether an earlier run has begun something on a subject's rules that state does not know of.
func (x *Index) CutShort(s *Subject, h Holding) bool {
	return s.InState != nil && slices.ContainsFunc(h.Rules, func(rule *awslb.Rule) bool { return s.InState.Unfinished(x.tags.Of(rule.ARN)) })
}

// Candidates are the rules whose tags have to be known for Resolve to be right, given what it has found so far. Reading
// tags costs calls, so on a crowded listener they are only those that something points to, unless an earlier run could
// have left a rule anywhere.
func (x *Index) Candidates(s *Subject, h Holding) (arns []string) {
	byName := s.Want != nil && (len(h.Rules) == 0 || s.InState == nil || s.InState.Name != s.Name || s.Imported())
	withoutState := s.InState == nil && (s.Want == nil || len(h.Rules) > 0)
	if awslb.IsNLB(s.Scope) || awslb.IsByIngress(s.Scope) || withoutState || byName && !s.Want.HasOwnGroup() || x.CutShort(s, h) {
		return model.ARNs(x.Listing.Rules)
	}
	spare, mark := awslb.TagBatch, s.NameMark()
	forwardsToOwn := func(rule *awslb.Rule) bool {
		for arn := range rule.Action.Forward {
			if strings.Contains(arn, mark) || s.InState.HasGroup(arn) && !s.InState.IsForeign(arn) {
				return true
			}
		}
		return false
	}
	for _, rule := range x.Listing.Rules {
		switch {
		case model.IsWarming(rule), s.InState.HasRule(rule), forwardsToOwn(rule):
		case slices.ContainsFunc(s.Matches, rule.Match.MayOverlap):
		case slices.ContainsFunc(h.Rules, func(own *awslb.Rule) bool { return own.Match.Equal(rule.Match) }):
		case byName && len(rule.Action.Forward) == 0: // No group's name can tell whose it is.
		case byName && spare > 0:
			spare--
		default:
			continue
		}
		arns = append(arns, rule.ARN)
	}
	return arns
}
