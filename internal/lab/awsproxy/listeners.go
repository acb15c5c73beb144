package awsproxy

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
)

func (c *call) createListener(in *elbv2.CreateListenerInput) (*elbv2.CreateListenerOutput, error) {
	balancer, err := c.balancer(in.LoadBalancerArn)
	if err != nil {
		return nil, err
	}
	tags, err := withTags(nil, in.Tags)
	if err != nil {
		return nil, err
	}
	listener := types.Listener{
		LoadBalancerArn: in.LoadBalancerArn, Port: in.Port, Protocol: in.Protocol, DefaultActions: in.DefaultActions,
		Certificates: in.Certificates, SslPolicy: in.SslPolicy, AlpnPolicy: in.AlpnPolicy, MutualAuthentication: in.MutualAuthentication,
	}
	if err := c.settleListener(&listener); err != nil {
		return nil, err
	}
	if existing := c.rivalListener(listener); existing != nil {
		if listener.ListenerArn = existing.ListenerArn; !reflect.DeepEqual(listener, *existing) {
			return nil, errDuplicateListener
		}
		return &elbv2.CreateListenerOutput{Listeners: []types.Listener{describedListener(existing)}}, nil
	}

	forMoto := &elbv2.CreateListenerInput{
		LoadBalancerArn: c.inMoto(in.LoadBalancerArn), Port: in.Port, Protocol: in.Protocol,
		// moto has no groups to forward to.
		DefaultActions: []types.Action{{Type: types.ActionTypeEnumFixedResponse, FixedResponseConfig: &types.FixedResponseActionConfig{StatusCode: new("404")}}},
	}
	if len(in.Certificates) > 0 { // moto looks any other kind of certificate up.
		forMoto.Certificates = []types.Certificate{{CertificateArn: new("arn:aws:iam::" + Account + ":server-certificate/lab")}}
	}
	made, err := c.moto.CreateListener(c.ctx, forMoto, c.toMoto)
	if err != nil {
		return nil, err
	}
	c.commit(func() {
		listener.ListenerArn = made.Listeners[0].ListenerArn
		if balancer.Type == types.LoadBalancerTypeEnumNetwork {
			listener.ListenerArn = c.asNLB(*listener.ListenerArn)
		}
		c.putListener(listener)
		c.tags.put(c.view, *listener.ListenerArn, &tags)
	})
	return &elbv2.CreateListenerOutput{Listeners: []types.Listener{describedListener(&listener)}}, nil
}

var errDuplicateListener = refusal("DuplicateListener", "A listener already exists on this port for this load balancer")

func (c *call) modifyListener(in *elbv2.ModifyListenerInput) (*elbv2.ModifyListenerOutput, error) {
	old, err := c.listener(in.ListenerArn)
	if err != nil {
		return nil, err
	}
	listener := *old
	listener.Port, listener.Protocol = cmp.Or(in.Port, old.Port), cmp.Or(in.Protocol, old.Protocol)
	if !encrypts(listener.Protocol) {
		listener.Certificates, listener.SslPolicy, listener.AlpnPolicy, listener.MutualAuthentication = nil, nil, nil, nil
	}
	listener.SslPolicy = cmp.Or(in.SslPolicy, listener.SslPolicy)
	if len(in.Certificates) > 0 {
		listener.Certificates = slices.Concat(in.Certificates, furtherCertificates(&listener))
	}
	listener.MutualAuthentication = cmp.Or(in.MutualAuthentication, listener.MutualAuthentication)
	listener.AlpnPolicy = orKeep(in.AlpnPolicy, listener.AlpnPolicy)
	listener.DefaultActions = orKeep(in.DefaultActions, listener.DefaultActions)
	if err := c.settleListener(&listener); err != nil {
		return nil, err
	}
	if c.rivalListener(listener) != nil {
		return nil, errDuplicateListener
	}
	// The protocol stays out, since moto knows only three of them here.
	if _, err := c.moto.ModifyListener(c.ctx, &elbv2.ModifyListenerInput{ListenerArn: c.inMoto(in.ListenerArn), Port: in.Port}, c.toMoto); err != nil {
		return nil, err
	}
	c.commit(func() { c.putListener(listener) })
	return &elbv2.ModifyListenerOutput{Listeners: []types.Listener{describedListener(&listener)}}, nil
}

func (c *call) deleteListener(in *elbv2.DeleteListenerInput) (*elbv2.DeleteListenerOutput, error) {
	if _, err := c.listener(in.ListenerArn); err != nil {
		return nil, err
	}
	if _, err := c.moto.DeleteListener(c.ctx, &elbv2.DeleteListenerInput{ListenerArn: c.inMoto(in.ListenerArn)}, c.toMoto); err != nil {
		return nil, err
	}
	c.commit(func() { c.dropListener(*in.ListenerArn) })
	return &elbv2.DeleteListenerOutput{}, nil
}

func (c *call) describeListeners(in *elbv2.DescribeListenersInput) (*elbv2.DescribeListenersOutput, error) {
	var found []*types.Listener
	var err error
	switch {
	case (in.LoadBalancerArn == nil) == (len(in.ListenerArns) == 0):
		err = invalid("You must specify either listener ARNs or a load balancer ARN")
	case in.LoadBalancerArn == nil:
		found, err = each(in.ListenerArns, c.listener)
	default:
		_, err = c.balancer(in.LoadBalancerArn)
		found = c.listenersOf(*in.LoadBalancerArn)
	}
	if err != nil {
		return nil, err
	}
	found, next, err := page(found, in.Marker, in.PageSize)
	return &elbv2.DescribeListenersOutput{Listeners: convert(found, describedListener), NextMarker: next}, err
}

func describedListener(listener *types.Listener) types.Listener {
	described := *listener
	described.Certificates = listener.Certificates[:min(len(listener.Certificates), 1)]
	described.DefaultActions = withoutSecret(listener.DefaultActions)
	return described
}

// settleListener checks a listener, and fills in what AWS would.
func (c *call) settleListener(listener *types.Listener) (err error) {
	if port := aws.ToInt32(listener.Port); port < 1 || port > 65535 {
		return invalid("A listener port from 1 to 65535 must be specified")
	}
	if encrypts(listener.Protocol) != (len(listener.Certificates) > 0) {
		return invalid("A certificate must be specified for HTTPS and TLS listeners, and for no others")
	}
	if encrypts(listener.Protocol) {
		listener.SslPolicy = cmp.Or(listener.SslPolicy, new("ELBSecurityPolicy-2016-08"))
	}
	if listener.Protocol == types.ProtocolEnumHttps {
		listener.MutualAuthentication = cmp.Or(listener.MutualAuthentication, &types.MutualAuthenticationAttributes{Mode: new("off")})
	}
	listener.DefaultActions, err = c.settleActions(listener, defaultRuleARN(aws.ToString(listener.ListenerArn)), listener.DefaultActions)
	return err
}

func encrypts(protocol types.ProtocolEnum) bool {
	return protocol == types.ProtocolEnumHttps || protocol == types.ProtocolEnumTls
}

func (c *call) listenersOf(balancerARN string) []*types.Listener {
	return c.listeners.where(c.view, func(l *types.Listener) bool { return *l.LoadBalancerArn == balancerARN })
}

// rivalListener returns the other listener that holds this one's port.
func (c *call) rivalListener(listener types.Listener) *types.Listener {
	for _, other := range c.listenersOf(*listener.LoadBalancerArn) {
		if *other.Port == *listener.Port && *other.ListenerArn != aws.ToString(listener.ListenerArn) {
			return other
		}
	}
	return nil
}

func ruleARN(listenerARN, id string) string {
	return strings.Replace(listenerARN, ":listener/", ":listener-rule/", 1) + "/" + id
}

func defaultRuleARN(listenerARN string) string { return ruleARN(listenerARN, "0000000000000000") }

func (c *call) putListener(listener types.Listener) {
	c.listeners.put(c.view, *listener.ListenerArn, &listener)
	arn := defaultRuleARN(*listener.ListenerArn)
	c.putRule(arn, &rule{
		arn: arn, listenerARN: *listener.ListenerArn, balancerARN: *listener.LoadBalancerArn,
		priority: defaultPriority, actions: listener.DefaultActions,
	})
}

func (c *call) dropListener(arn string) {
	for _, rule := range c.rulesOf(arn) {
		c.putRule(rule.arn, nil)
	}
	c.listeners.put(c.view, arn, nil)
}

// orKeep returns what a Modify call gave, or the old list if it gave none.
func orKeep[T any](given, old []T) []T {
	if len(given) > 0 {
		return given
	}
	return old
}
