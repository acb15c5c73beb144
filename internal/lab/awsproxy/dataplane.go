package awsproxy

import (
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/appexposure/terraform-provider-appexposure/internal/lab/dataplane"
)

// verdict is what a data plane's checks last said of a target.
type verdict struct {
	failure types.TargetHealthReasonEnum
	at      time.Time
}

// now returns a call that sees the record as it is now, in the Region of an ARN.
func (p *Proxy) now(resourceARN string) *call {
	parsed, _ := arn.Parse(resourceARN)
	return &call{Proxy: p, view: view{parsed.Region, time.Now()}}
}

// Watch gives a balancer to a data plane, which from then on also decides the health of its targets.
// A balancer has one at a time.
func (p *Proxy) Watch(balancerARN string, changed func([]dataplane.Listener)) (stop func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.watchers[balancerARN] = changed
	p.edited[balancerARN] = true
	p.tellWatchers()
	return func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.watchers, balancerARN)
	}
}

// tellWatchers sends each balancer that has been edited to its data plane, if it has one.
func (p *Proxy) tellWatchers() {
	for balancerARN := range p.edited {
		if changed := p.watchers[balancerARN]; changed != nil {
			c := p.now(balancerARN)
			changed(convert(c.listenersOf(balancerARN), c.withRules))
		}
	}
	clear(p.edited)
}

func (c *call) withRules(l *types.Listener) dataplane.Listener {
	return dataplane.Listener{Port: *l.Port, Protocol: l.Protocol, Rules: convert(c.rulesOf(*l.ListenerArn), (*rule).described)}
}

// Listener returns a listener and its rules as they are now.
func (p *Proxy) Listener(listenerARN string) (dataplane.Listener, error) {
	p.mu.RLock()
	defer p.mu.RUnlock()
	c := p.now(listenerARN)
	listener, err := c.listener(&listenerARN)
	if err != nil {
		return dataplane.Listener{}, err
	}
	return c.withRules(listener), nil
}

// Group returns a target group as it is now, or nil if there is none.
func (p *Proxy) Group(groupARN string) *dataplane.Group {
	p.mu.RLock()
	defer p.mu.RUnlock()
	c := p.now(groupARN)
	g := c.groups.get(c.view, groupARN)
	if g == nil {
		return nil
	}
	return &dataplane.Group{TargetGroup: g.TargetGroup, Attributes: g.attributes, Targets: convert(c.registered(g), func(t target) dataplane.Target {
		return dataplane.Target{ID: t.id, Port: t.port, State: c.health(g, t).State}
	})}
}

// Report takes the verdict of a data plane's checks.
func (p *Proxy) Report(groupARN string, t dataplane.Target, failure types.TargetHealthReasonEnum) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.verdicts[groupARN] == nil {
		p.verdicts[groupARN] = map[Targets]verdict{}
	}
	p.verdicts[groupARN][Targets{ID: t.ID, Port: t.Port}] = verdict{failure, time.Now()}
}

// checked returns why a target of a group in use fails its real checks. With no data plane, every target passes.
func (c *call) checked(g *group, t target) types.TargetHealthReasonEnum {
	last := c.verdicts[*g.TargetGroupArn][Targets{ID: t.id, Port: t.port}]
	switch {
	case c.watchers[g.LoadBalancerArns[0]] == nil:
		return ""
	case slices.ContainsFunc([]time.Time{t.since, g.usedSince}, last.at.Before):
		return types.TargetHealthReasonEnumInitialHealthChecking
	default:
		return last.failure
	}
}

// Tag returns one tag of a resource.
func (p *Proxy) Tag(resourceARN, key string) string {
	p.mu.RLock()
	defer p.mu.RUnlock()
	if tags := p.tags.latest(resourceARN); tags != nil {
		return (*tags)[key]
	}
	return ""
}
