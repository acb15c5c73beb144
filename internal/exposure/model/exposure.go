// Package model has the plain values that the planner and the adapters share: what a route or a port mapping should be,
// the marks that it leaves on live objects, and the findings that users are told.
package model

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/appexposure/terraform-provider-appexposure/internal/awslb"
	"github.com/appexposure/terraform-provider-appexposure/internal/routing"
)

// Exposure is a route or a port mapping: rules that hand traffic to backends. As configured it has no live objects yet;
// as state has it, RuleARNs and its backends name them.
type Exposure struct {
	Owner
	// Set is the name of the route set that it belongs to, or "".
	Set string
	// Team is the provider's owner. The planner and a refresh fill it in.
	Team string
	// Claim is "" from an import until the update that follows.
	Claim Claim

	// One of Route and Port is set, or neither for a backend that is a resource of its own.
	Route *Route
	Port  *Port
	// Backends are in order of their keys.
	Backends []Backend
	// Tags are the user's, for the rules and the groups.
	Tags awslb.Tags

	WaitForHealthy HealthWait
	// WaitForDrain keeps an old backend until its targets have drained.
	WaitForDrain bool
	SwitchDelay  time.Duration

	// RuleARNs are those of the rules that it last had. The first is the resource's ID.
	RuleARNs []string
	// Ingress is set for a route in the scope of a listener's Ingresses. State has no RuleARNs for it.
	Ingress Ingress
}

// HealthWait says when a route waits for a healthy target before it takes requests. With any, it waits before it
// replaces a backend of its own that is healthy.
type HealthWait int

const (
	// WaitIfServed waits for the requests that some backend answers today.
	WaitIfServed HealthWait = iota
	// WaitAlways waits for a new route, whoever has its requests.
	WaitAlways
	// TakeAtOnce adds no wait.
	TakeAtOnce
)

// Route is what an exposure on an ALB's listener matches, and how it answers.
type Route struct {
	Requests routing.Route
	// Priority is 0 for an automatic route. A pinned one takes it, and the numbers after it for its further rules.
	Priority int
	// Action leaves out Forward and the rewrite of strip_prefix, which Exposure.Action derives from the backends and
	// from Requests. With a redirect or a fixed response, the backends stay and get no traffic.
	Action awslb.Action
	// Public lets an open route take requests from a guard. On a guarded route it says that the guard may go.
	Public bool
	// ExceptPaths and ExceptHosts are those of its requests that it answers with 403.
	ExceptPaths, ExceptHosts []string
	Otherwise                Otherwise
	// Delegations are in order of their keys.
	Delegations []routing.Delegation
	// Override lets a pinned route take any other's requests, though it opens no guard.
	Override bool
	// SecretVersion stands for the OIDC client secret, which cannot be read back: when it changes, every rule is written again.
	SecretVersion int64
	// Rollout is nil for a route whose traffic moves at once.
	Rollout *Rollout
}

// Port is what an exposure on an NLB listens on. It has exactly one backend.
type Port struct {
	Frontend awslb.Frontend
	// Targets are all of the group's targets, in order. They are nil where a binding or someone else registers them.
	Targets []string
}

// Change asks for an exposure to go from what state has to what is wanted. Prior is nil for a create, and Want for a delete.
type Change struct {
	Prior, Want *Exposure
	// OfNewSet marks the members of a set that has no state yet. They are all made, or all taken back.
	OfNewSet bool
}

// Result is how a change ended.
type Result struct {
	// Live is what state should hold. If Err is set, a nil Live means that state should stay as it was.
	Live *Exposure
	Err  error
	// Warnings tell of what it had to leave behind.
	Warnings []*Finding
}

var nameForm = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._/-]{0,62}$`)

// CheckName checks the name of a route, a route set or a port mapping, which goes into tags.
func CheckName(name string) error {
	if !nameForm.MatchString(name) {
		return fmt.Errorf(`%q is not a valid name: use at most 63 letters, digits, "-", "_", "." and "/", `+
			`with a letter or digit first, such as "my-app"`, name)
	}
	return nil
}

// Clone returns a copy whose backends, route and port can be edited.
func (e *Exposure) Clone() *Exposure {
	clone := *e
	clone.Backends = slices.Clone(e.Backends)
	if e.Route != nil {
		clone.Route = new(*e.Route)
	}
	if e.Port != nil {
		clone.Port = new(*e.Port)
	}
	return &clone
}

// IsLoneBackend reports whether it is one backend with no rule.
func (e *Exposure) IsLoneBackend() bool {
	return e.Route == nil && e.Port == nil && len(e.Backends) == 1
}

// Forwards reports whether the backends get the traffic, as opposed to a redirect or a fixed response.
func (e *Exposure) Forwards() bool {
	return e.Route == nil || (e.Route.Action.Redirect == nil && e.Route.Action.Fixed == nil)
}

// IsPage reports whether it answers by itself and keeps backends, as a maintenance page does. A nil exposure does not.
func (e *Exposure) IsPage() bool { return e != nil && !e.Forwards() && len(e.Backends) > 0 }

// Action is what each of its rules does, given the backends' groups.
func (e *Exposure) Action() (action awslb.Action) {
	if e.Route != nil {
		action = e.Route.Action
		if e.Route.Requests.StripPrefix && action.Redirect == nil { // A redirect would lose the prefix too.
			action.Rewrite = e.Route.Requests.Rewrite()
		}
	}
	if !e.Forwards() {
		action.Stickiness = 0
		return action
	}
	action.Forward = awslb.Weights{}
	for _, backend := range e.Backends {
		action.Forward[backend.GroupARN] = backend.Weight
	}
	action.Forward = action.Forward.Normal()
	return action
}

// Intent is a digest of what the exposure matches and what answers. A resource recognises its own work by it after a
// crash. For any configuration that 0.1.0 accepted, it has to equal the digest that 0.1.0 wrote.
func (e *Exposure) Intent() string {
	var backends []string
	for _, backend := range e.Backends {
		if !backend.IsFound() { // No change has been made with it, so the rules' marks do not count it.
			backends = append(backends, backend.Identity())
		}
	}
	slices.Sort(backends)
	if port := e.Port; port != nil {
		frontend := []string{fmt.Sprint(port.Frontend.Port), port.Frontend.Protocol, port.Frontend.CertificateARN}
		return digest(slices.Concat(frontend, backends, port.Targets)...)
	}
	if e.Route == nil {
		return digest(backends...)
	}

	requests, parts := e.Route.Requests, backends
	rules := requests.PackForDigest()
	if len(rules) == 1 && rules[0].IsSimple() && len(requests.HeaderPatterns) == 0 {
		parts = append(parts, rules[0].String())
		for _, name := range slices.Sorted(maps.Keys(requests.Headers)) {
			parts = append(parts, requests.Headers[name]...)
		}
	} else {
		for _, rule := range rules {
			parts = append(parts, rule.Key())
		}
	}
	for _, block := range e.Route.Blocks(rules) {
		parts = append(parts, block.Key())
	}
	if len(backends) == 0 {
		parts = append(parts, awslb.Action{Redirect: e.Route.Action.Redirect, Fixed: e.Route.Action.Fixed}.Key())
	}
	return digest(parts...)
}

// Title names it in messages: route "web", with its owner if it has one.
func (e *Exposure) Title() string {
	if e.IsLoneBackend() {
		return fmt.Sprintf("backend %q", e.Name)
	}
	if awslb.IsNLB(e.Scope) {
		return fmt.Sprintf("port mapping %q", e.Name)
	}
	return routing.Title(e.Name, e.Team)
}

// Heading is Title for the start of a sentence.
func (e *Exposure) Heading() string { return strings.ToUpper(e.Title()[:1]) + e.Title()[1:] }
