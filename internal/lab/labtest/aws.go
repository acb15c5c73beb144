package labtest

import (
	"slices"

	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/appexposure/terraform-provider-appexposure/internal/lab"
	"github.com/appexposure/terraform-provider-appexposure/internal/lab/awsproxy"
)

// Option changes a new balancer.
type Option func(*lab.BalancerOptions)

// HTTPS gives an ALB a listener for HTTPS on 443, in place of HTTP on 80.
func HTTPS(o *lab.BalancerOptions) { o.HTTPS = true }

// DualStack has a balancer take IPv6 too.
func DualStack(o *lab.BalancerOptions) { o.DualStack = true }

// Tagged tags a balancer.
func Tagged(tags map[string]string) Option { return func(o *lab.BalancerOptions) { o.Tags = tags } }

func gather(options []Option) (all lab.BalancerOptions) {
	for _, option := range options {
		option(&all)
	}
	return all
}

// ALB makes a VPC and an ALB, with a listener that answers 404.
func (s *Site) ALB(options ...Option) lab.Balancer {
	s.t.Helper()
	return s.untilTheEnd(must(s.Lab.CreateALB(s.t.Context(), gather(options)))(s))
}

// NLB makes a VPC and an NLB with no listener.
func (s *Site) NLB(options ...Option) lab.Balancer {
	s.t.Helper()
	return s.untilTheEnd(must(s.Lab.CreateNLB(s.t.Context(), gather(options)))(s))
}

// untilTheEnd has AWS list a balancer only while the test runs.
func (s *Site) untilTheEnd(balancer lab.Balancer) lab.Balancer {
	s.t.Cleanup(func() { s.Lab.AWS.Unlist(balancer.ARN, balancer.VPC) })
	return balancer
}

// Listener adds a listener to an ALB, and returns its ARN.
func (s *Site) Listener(alb lab.Balancer, port int32, options ...Option) string {
	s.t.Helper()
	return must(s.Lab.CreateListener(s.t.Context(), alb, port, gather(options).HTTPS))(s)
}

// Group makes someone else's HTTP target group in a balancer's VPC, and returns its ARN.
func (s *Site) Group(balancer lab.Balancer) string {
	s.t.Helper()
	return *must(s.ELB.CreateTargetGroup(s.t.Context(), &elbv2.CreateTargetGroupInput{
		Name: new(lab.UniqueName("foreign")), VpcId: &balancer.VPC,
		Protocol: types.ProtocolEnumHttp, Port: new(int32(80)), TargetType: types.TargetTypeEnumIp,
	}))(s).TargetGroups[0].TargetGroupArn
}

// InstanceGroup makes someone else's group of EC2 instances, with one registered, and returns its ARN.
func (s *Site) InstanceGroup(balancer lab.Balancer, instanceID string) string {
	s.t.Helper()
	return s.groupWith(instanceID, &elbv2.CreateTargetGroupInput{
		VpcId: &balancer.VPC, Protocol: types.ProtocolEnumHttp, Port: new(int32(80)), TargetType: types.TargetTypeEnumInstance,
	})
}

// LambdaGroup makes someone else's group for a function, with its checks off, and returns its ARN.
// It is in no VPC, so Groups leaves it out.
func (s *Site) LambdaGroup(function string) string {
	s.t.Helper()
	return s.groupWith("arn:aws:lambda:"+lab.Region+":"+lab.Account+":function:"+function,
		&elbv2.CreateTargetGroupInput{TargetType: types.TargetTypeEnumLambda})
}

func (s *Site) groupWith(targetID string, in *elbv2.CreateTargetGroupInput) string {
	s.t.Helper()
	in.Name = new(lab.UniqueName("foreign"))
	arn := must(s.ELB.CreateTargetGroup(s.t.Context(), in))(s).TargetGroups[0].TargetGroupArn
	must(s.ELB.RegisterTargets(s.t.Context(), &elbv2.RegisterTargetsInput{TargetGroupArn: arn, Targets: []types.TargetDescription{{Id: &targetID}}}))(s)
	return *arn
}

// ClientSecret returns the secret of a rule's OIDC login, which no call to AWS gives away.
func (s *Site) ClientSecret(ruleARN string) string { return s.Lab.AWS.ClientSecret(ruleARN) }

// Rule makes someone else's rule, and returns its ARN. See lab.Forward, lab.FixedResponse, lab.Hosts and lab.Paths.
func (s *Site) Rule(listenerARN string, priority int32, actions []types.Action, conditions ...types.RuleCondition) string {
	s.t.Helper()
	return *must(s.ELB.CreateRule(s.t.Context(), &elbv2.CreateRuleInput{
		ListenerArn: &listenerARN, Priority: &priority, Actions: actions, Conditions: conditions,
	}))(s).Rules[0].RuleArn
}

// Rules returns a listener's rules in order of priority, without the default one.
func (s *Site) Rules(listenerARN string) []types.Rule {
	s.t.Helper()
	return slices.DeleteFunc(must(s.Lab.Rules(s.t.Context(), listenerARN))(s), func(r types.Rule) bool { return *r.IsDefault })
}

// Groups returns every target group in a balancer's VPC, orphans included.
func (s *Site) Groups(balancer lab.Balancer) []types.TargetGroup {
	s.t.Helper()
	return must(s.Lab.Groups(s.t.Context(), balancer))(s)
}

// Tags returns the tags of a balancer, listener, rule or group.
func (s *Site) Tags(arn string) map[string]string {
	s.t.Helper()
	tags := map[string]string{}
	for _, tag := range must(s.ELB.DescribeTags(s.t.Context(), &elbv2.DescribeTagsInput{ResourceArns: []string{arn}}))(s).TagDescriptions[0].Tags {
		tags[*tag.Key] = *tag.Value
	}
	return tags
}

// SetTargetHealth is SetHealth for a target that is registered by address or instance ID. Port 0 stands for any.
func (s *Site) SetTargetHealth(balancer lab.Balancer, id string, port int32, reason types.TargetHealthReasonEnum) {
	s.Lab.AWS.SetHealth(awsproxy.Targets{VPC: balancer.VPC, ID: id, Port: port}, reason)
}

// Resolve tells where a GET of a URL goes.
func (s *Site) Resolve(listenerARN, url string) lab.Answer {
	s.t.Helper()
	return s.ResolveAll(listenerARN, lab.Request{URL: url})[0]
}

// ResolveAll tells where requests go, from one reading of the rules. It may be called from a wire's hook:
// on an error it marks the test as failed and returns empty answers.
func (s *Site) ResolveAll(listenerARN string, requests ...lab.Request) []lab.Answer {
	s.t.Helper()
	answers := make([]lab.Answer, len(requests))
	resolver, err := s.Lab.NewResolver(s.t.Context(), listenerARN, s.Namespace)
	for i := 0; i < len(requests) && err == nil; i++ {
		answers[i], err = resolver.Resolve(s.t.Context(), requests[i])
	}
	if err != nil {
		s.t.Errorf("resolving requests: %v", err)
	}
	return answers
}

// WaitHealthy waits until each URL goes to a healthy backend.
func (s *Site) WaitHealthy(listenerARN string, urls ...string) {
	s.t.Helper()
	for _, url := range urls {
		s.Eventually(url+" has a healthy backend", func() bool { return s.Resolve(listenerARN, url).Healthy })
	}
}
