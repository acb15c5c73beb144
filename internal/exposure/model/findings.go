package model

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/appexposure/terraform-provider-appexposure/internal/awslb"
	"github.com/appexposure/terraform-provider-appexposure/internal/routing"
)

// Finding is something to tell the user about one attribute. As an error it is a refusal.
type Finding struct {
	// Kind is "" for one that has no name of its own.
	Kind Kind
	// Attribute names the attribute that the diagnostic points at.
	Attribute       string
	Summary, Detail string
	// MayPass is set where another resource of the same apply could be about to remove the cause.
	MayPass bool
	// AmongPlanned is set where only routes that the plan has laid out are the cause, which no later route can remove.
	AmongPlanned bool
	// LacksRules is set where the cause is the balancer's quota of rules.
	LacksRules bool
	// Binding is set where the status or the events of that binding may explain the failure.
	Binding BindingRef
	// Rivals are the other rules involved, where a route is hidden, is a duplicate, redirects in a loop or bypasses a
	// login.
	Rivals routing.Table
	// Rule is the one that it is about, and Example a request that shows it, where a layout has found it.
	Rule    routing.Rule
	Example string
}

// Kind sorts findings. Configurations filter by these names.
type Kind string

// The kinds. Each has a paragraph in the guide on reviewing.
const (
	Hidden            Kind = "hidden"
	RedirectLoop      Kind = "redirect_loop"
	OpenBeneathLogin  Kind = "open_beneath_login"
	OpensGuard        Kind = "opens_guard"
	TakesFromOwner    Kind = "takes_from_owner"
	ExpectationFailed Kind = "expectation_failed"
	UnknownKey        Kind = "unknown_key"
	// Refused is for a refusal that has no kind of its own.
	Refused Kind = "refused"
	// NotJudged is for what may have a fault of any other kind.
	NotJudged Kind = "not_judged"

	NoHealthyTarget Kind = "no_healthy_target"
	OrderSensitive  Kind = "order_sensitive"
	NearQuota       Kind = "near_quota"
	UncoveredHost   Kind = "uncovered_host"
	UnsafePodRoll   Kind = "unsafe_pod_roll"
	Leftover        Kind = "leftover"
)

// ErrorKinds and WarningKinds are all the kinds.
var (
	ErrorKinds   = []Kind{Hidden, RedirectLoop, OpenBeneathLogin, OpensGuard, TakesFromOwner, ExpectationFailed, UnknownKey, Refused, NotJudged}
	WarningKinds = []Kind{NoHealthyTarget, OrderSensitive, NearQuota, UncoveredHost, UnsafePodRoll, Leftover}
)

func (f *Finding) Error() string { return f.Detail }

// Scope describes where exposures live: an ALB's listener, or an NLB.
type Scope struct {
	ARN string
	// Missing is set if AWS does not know it.
	Missing bool
	// Name is for messages, such as "hub:443". On an ALB, Scheme is "http" or "https", and Port the listener's.
	Name, Scheme, Port string
	// Balancer is the balancer's name.
	Balancer, VPC string
	// Siblings are all the scopes of the balancer, this one included. They share its quotas and its groups.
	Siblings []string
	Quotas   awslb.Quotas
	// Zonal is set for an NLB that is known to keep each zone's traffic within that zone.
	Zonal bool
}

// Fault explains why no priority is right for a route, given its relation to another rule. It is nil if there is no
// fault.
// Here and below, near holds at least the rules that overlap the route. They are checked for logins, so that no advice
// tells the user to bypass one.
func (s Scope) Fault(route routing.Rule, relation routing.Relation, near routing.Table) *Finding {
	other := relation.Other
	if taking := s.takingBy(route, relation); taking != nil {
		return taking
	}
	switch relation.Fault {
	case routing.Duplicate:
		wayOut := "Change the hosts or the path of one, or remove it."
		if route.Guarded != other.Guarded {
			wayOut = "Only one has a login. Change the hosts or the path of the other, or remove it."
		}
		return &Finding{Attribute: "path", Summary: fmt.Sprintf("%s duplicates %s", route.Heading(), other.Title()), MayPass: true,
			Rivals: routing.Table{other},
			Detail: fmt.Sprintf("On %s, %s has the same conditions: both would take %s. %s", s.Name, other, s.example(route, other), wayOut)}
	case routing.Hidden:
		if other.Automatic {
			return &Finding{Kind: Hidden, Attribute: "priority", Summary: fmt.Sprintf("%s would hide %s", route.Heading(), other.Title()), Rivals: routing.Table{other},
				Example: s.example(route, other), MayPass: true, Detail: fmt.Sprintf("On %s it would answer all the requests of %s, such as %s. "+
					"If that is meant, add this:\n\n  override = true", s.Name, other, s.example(route, other))}
		}
		return s.Hidden(route, routing.Table{other}, near)
	case routing.Contradiction:
		return &Finding{Attribute: "hosts", Summary: fmt.Sprintf("No order suits %s and %s", route.Title(), other.Title()), MayPass: true,
			Detail: fmt.Sprintf("On %s, each should win some of the requests that both match, and one rule cannot stand both ahead of the other "+
				"and behind it. This route has %s, and %s has %s in a single rule. Put the two in one appexposure_route_set, "+
				"or split that route into one for each host.", s.Name, route.Match, other, other.Match)}
	default:
		return nil
	}
}

func (s Scope) example(a, b routing.Rule) string {
	return a.Match.Overlap(b.Match).Example.Describe(s.Scheme)
}

// LoginBeside returns a rule that is not the route's own and has a login for some of the route's requests, or nil.
func LoginBeside(route routing.Rule, near routing.Table) *routing.Rule {
	for _, rule := range near {
		if rule.Guarded && (rule.Route == "" || rule.Route != route.Route) && rule.Match.Overlap(route.Match).Verdict != routing.No {
			return &rule
		}
	}
	return nil
}

// Hidden explains that the rules ahead of a route take all of its requests.
func (s Scope) Hidden(route routing.Rule, by, near routing.Table) *Finding {
	var sentences []string
	first := routing.LastPriority
	for _, rule := range by {
		sentences = append(sentences, fmt.Sprintf("On %s, %s answers %s with %s.", s.Name, rule, s.example(route, rule), rule.Action))
		first = min(first, rule.Priority)
	}
	wayOut := "Choose another host or path, or have that rule removed."
	rivals := by
	if slices.ContainsFunc(by, func(rule routing.Rule) bool { return rule.Override }) {
		wayOut, rivals = "That is an override, and this route gets its requests once it is gone.", nil
	} else if login := LoginBeside(route, near); login != nil {
		wayOut = fmt.Sprintf("Choose another host or path: %s puts a login before these requests, or some of them.", login)
	} else if slices.ContainsFunc(by, func(rule routing.Rule) bool { return rule.Owner != "" && rule.Owner != route.Owner }) {
		wayOut = "Choose another host or path, or ask that owner to remove the route. If it has taken over from this one, remove this one."
	} else if order := routing.OrderOf(first); route.Ingress != "" && order > routing.FirstOrder {
		wayOut = fmt.Sprintf("Choose another host or path, have that rule removed, or set ingress.order below %d to take the requests on purpose.", order)
	} else if route.Ingress == "" && first > 1 {
		wayOut = fmt.Sprintf("Choose another host or path, have that rule removed, or set a priority below %d to take the requests on purpose.", first)
	}
	return &Finding{
		Kind: Hidden, Rule: route, Example: s.example(route, by[0]),
		Attribute: "path", Summary: route.Heading() + " would never receive a request",
		Detail: strings.Join(append(sentences, wayOut), " "), Rivals: rivals,
	}
}

// NoPlace explains why routing's Arrange found no priority for a route. It is nil for any other error.
func (s Scope) NoPlace(route routing.Rule, err error, near routing.Table) *Finding {
	if taken, is := errors.AsType[*routing.TakenError](err); is {
		wayOut := "Choose another number, or leave priority out."
		if login := LoginBeside(route, near); login != nil && login.Priority != 0 && login.Priority <= route.Priority {
			wayOut = fmt.Sprintf("Choose a higher number, so that the route stays behind the login of %s.", login)
		} else if taken.Holder.Route != "" {
			wayOut += " Two pinned routes can trade numbers if one apply changes both."
		}
		return &Finding{Attribute: "priority", Summary: fmt.Sprintf("Priority %d is taken", route.Priority), MayPass: taken.Holder.Route != "",
			Detail: fmt.Sprintf("On %s it is held by %s. %s", s.Name, taken.Holder, wayOut)}
	}
	noRoom, is := errors.AsType[*routing.NoRoomError](err)
	if !is {
		return nil
	}
	if route.Ingress != "" {
		return s.noOrder(noRoom, near)
	}
	after, before := noRoom.After, noRoom.Before
	if after != nil && after.Priority < routing.FirstAutomatic-1 {
		after = nil
	}
	var cause string
	switch {
	case after != nil && before != nil:
		cause = fmt.Sprintf("It belongs behind %s and ahead of %s, and no number between the two is free.", after, before)
	case after != nil:
		cause = fmt.Sprintf("It belongs behind %s, and no higher number is free.", after)
	case before != nil:
		cause = fmt.Sprintf("To get its requests it has to stand ahead of %s. Automatic routes start at %d, which leaves no number for it.",
			before, routing.FirstAutomatic)
	default:
		cause = "Every number is in use."
	}
	wayOut := fmt.Sprintf("Renumber the rule in the way on %s, or give %s a priority.", s.Name, noRoom.Route.Title())
	if login := LoginBeside(noRoom.Route, near); login != nil {
		wayOut = fmt.Sprintf("Make room by renumbering the rules on %s, and keep their order: %s has a login for some of these requests.", s.Name, login)
	}
	ours := func(rule *routing.Rule) bool { return rule != nil && rule.Route != "" }
	return &Finding{Attribute: "priority", Summary: "There is no place for " + noRoom.Route.Title(), MayPass: ours(after) || ours(before),
		Detail: cause + " " + wayOut}
}

// PortTaken explains that another listener has a mapping's port.
func (s Scope) PortTaken(holder *awslb.Rule, marks awslb.Tags) *Finding {
	who := fmt.Sprintf("a %s listener that this provider does not manage", holder.Frontend.Protocol)
	if name := marks[NameTag]; name != "" {
		who = fmt.Sprintf("port mapping %q", name)
	}
	return &Finding{Attribute: "frontend_port", Summary: fmt.Sprintf("Port %d is in use", holder.Priority), MayPass: true, Detail: fmt.Sprintf(
		"On %s, port %d is in use by %s. Choose another port, or import that listener with the ID %s.", s.Name, holder.Priority, who, holder.ARN)}
}

// CannotWarm explains that the listener cannot hold a mapping's new group beside its present one, so the new targets
// cannot be health-checked before the switch. It is nil if it can hold both.
func CannotWarm(want, prior *Exposure) *Finding {
	if prior == nil || prior.Scope != want.Scope {
		return nil
	}
	if from, to := prior.Port.Frontend.Protocol, want.Port.Frontend.Protocol; from != to && (from == "TCP_UDP" || to == "TCP_UDP") {
		return &Finding{Attribute: "protocol", Summary: fmt.Sprintf("Going from %s to %s would interrupt the clients of %q", from, to, want.Name),
			Detail: "It takes a new target group, which the listener cannot hold beside the present one, so its targets cannot be checked " +
				"before they get the traffic. The change is refused while a present target is healthy or in its first checks. " +
				"Add a mapping on another port and move the clients there, or accept a break and apply with -replace."}
	}
	if prior.Backends[0].Group.IPType == want.Backends[0].Group.IPType {
		return nil
	}
	return &Finding{Attribute: "ip_address_type", Summary: "A listener cannot hold both IPv4 and IPv6 targets", Detail: fmt.Sprintf(
		"So the %s targets of %q cannot be checked before they get the traffic, and the change is refused while an %s target is healthy "+
			"or in its first checks. Add a mapping on another port and move the clients there, or accept a break and apply with -replace.",
		want.Backends[0].Group.IPType, want.Name, prior.Backends[0].Group.IPType)}
}

// FirstLines joins the first lines, up to most, and says how many more there are.
func FirstLines(lines []string, most int) string {
	if len(lines) > most {
		lines = append(lines[:most:most], fmt.Sprintf("There are %d more.", len(lines)-most))
	}
	return strings.Join(lines, "\n")
}

// ErrRecalled is the error of a new set's member that has no fault of its own.
var ErrRecalled = &Finding{Summary: "Another route of the set cannot be made", MayPass: true, Detail: "A new set is made whole or not at all."}

// AlwaysFails reports whether a finding of this kind fails a plan without strict too, once it is sure.
func (k Kind) AlwaysFails() bool { return k == OpensGuard || k == TakesFromOwner }
