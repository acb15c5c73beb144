package awsproxy

import (
	"fmt"
	"math/rand/v2"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
)

// record is all that has been written through the proxy. A write adds a new version and never edits an old one, so
// lagging reads can show the past.
type record struct {
	balancers history[types.LoadBalancer]
	listeners history[types.Listener]
	rules     history[rule]
	groups    history[group]
	tags      history[map[string]string]

	// motoARNs maps the ARNs of NLBs and their listeners to moto's, which have /app/ where AWS has /net/.
	motoARNs  map[string]string
	unhealthy map[Targets]types.TargetHealthReasonEnum
}

// view is a Region at a moment.
type view struct {
	region string
	at     time.Time
}

// history holds every version of the objects of one kind, by ARN.
type history[T any] struct {
	arns     []string
	versions map[string][]version[T]
}

type version[T any] struct {
	view
	value *T // nil once deleted
}

func (h *history[T]) put(v view, arn string, value *T) {
	if h.versions == nil {
		h.versions = map[string][]version[T]{}
	}
	if h.versions[arn] == nil {
		h.arns = append(h.arns, arn)
	}
	h.versions[arn] = append(h.versions[arn], version[T]{v, value})
}

func (h *history[T]) get(v view, arn string) *T {
	for _, version := range slices.Backward(h.versions[arn]) {
		if version.region == v.region && !version.at.After(v.at) {
			return version.value
		}
	}
	return nil
}

// latest returns an object as it is now, in whichever Region.
func (h *history[T]) latest(arn string) *T {
	if versions := h.versions[arn]; len(versions) > 0 {
		return versions[len(versions)-1].value
	}
	return nil
}

// where lists objects in order of creation.
func (h *history[T]) where(v view, keep func(*T) bool) []*T {
	var found []*T
	for _, arn := range h.arns {
		if value := h.get(v, arn); value != nil && keep(value) {
			found = append(found, value)
		}
	}
	return found
}

// unlist leaves the objects that matched when they were made out of all later lists. They can still be found by ARN.
func (h *history[T]) unlist(match func(*T) bool) {
	h.arns = slices.DeleteFunc(h.arns, func(arn string) bool { return match(h.versions[arn][0].value) })
}

// Unlist leaves a balancer, with all that is on it and the groups in its VPC, out of all later lists. Otherwise each test
// would page through what the tests before it have left in the Region.
func (p *Proxy) Unlist(balancerARN, vpc string) {
	p.motoTurn.Lock()
	defer p.motoTurn.Unlock()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.balancers.unlist(func(b *types.LoadBalancer) bool { return *b.LoadBalancerArn == balancerARN })
	p.listeners.unlist(func(l *types.Listener) bool { return *l.LoadBalancerArn == balancerARN })
	p.rules.unlist(func(r *rule) bool { return r.balancerARN == balancerARN })
	p.groups.unlist(func(g *group) bool { return aws.ToString(g.VpcId) == vpc })
}

func (c *call) balancer(arn *string) (*types.LoadBalancer, error) {
	return orNotFound(c.balancers.get(c.view, aws.ToString(arn)), "LoadBalancerNotFound", "load balancers")
}

func (c *call) listener(arn *string) (*types.Listener, error) {
	return orNotFound(c.listeners.get(c.view, aws.ToString(arn)), "ListenerNotFound", "listeners")
}

func (c *call) rule(arn *string) (*rule, error) {
	return orNotFound(c.rules.get(c.view, aws.ToString(arn)), "RuleNotFound", "rules")
}

func (c *call) group(arn *string) (*group, error) {
	return orNotFound(c.groups.get(c.view, aws.ToString(arn)), "TargetGroupNotFound", "target groups")
}

func orNotFound[T any](value *T, code, kind string) (*T, error) {
	if value == nil {
		return nil, refusal(code, "One or more %s not found", kind)
	}
	return value, nil
}

// each looks every key up. One that is missing fails them all.
func each[T any](keys []string, find func(*string) (*T, error)) ([]*T, error) {
	found := make([]*T, len(keys))
	for i := range keys {
		var err error
		if found[i], err = find(&keys[i]); err != nil {
			return nil, err
		}
	}
	return found, nil
}

// randomID is the last part of an ARN.
func randomID() string { return fmt.Sprintf("%016x", rand.Uint64()) }

func first[T any](list []*T) *T {
	if len(list) == 0 {
		return nil
	}
	return list[0]
}

func convert[From, To any](list []From, to func(From) To) []To {
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = to(item)
	}
	return converted
}

// Knows tells whether a target group was made through this proxy, even if it has been deleted since.
func (p *Proxy) Knows(groupARN string) bool {
	p.mu.RLock()
	defer p.mu.RUnlock()
	return p.groups.versions[groupARN] != nil
}

// asNLB rewrites one of moto's ARNs as an NLB's, and remembers the original. Call it within a commit.
func (r *record) asNLB(motoARN string) *string {
	if r.motoARNs == nil {
		r.motoARNs = map[string]string{}
	}
	arn := strings.Replace(motoARN, "/app/", "/net/", 1)
	r.motoARNs[arn] = motoARN
	return &arn
}

func (r *record) inMoto(arn *string) *string {
	if other, ok := r.motoARNs[*arn]; ok {
		return &other
	}
	return arn
}

func (p *Proxy) formForMoto(form url.Values) url.Values {
	p.mu.RLock()
	defer p.mu.RUnlock()
	translated := url.Values{}
	for key, values := range form {
		translated.Set(key, *p.inMoto(&values[0]))
	}
	return translated
}
