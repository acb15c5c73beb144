package lab_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/appexposure/terraform-provider-appexposure/internal/lab"
	"github.com/appexposure/terraform-provider-appexposure/internal/lab/labtest"
)

func (a account) group(vpc string, in elbv2.CreateTargetGroupInput) types.TargetGroup {
	a.t.Helper()
	in.Name, in.VpcId, in.Port, in.TargetType = new(lab.UniqueName("group")), &vpc, new(int32(80)), "ip"
	made, err := a.elb.CreateTargetGroup(a.t.Context(), &in)
	ok(a.t, err)
	return made.TargetGroups[0]
}

func tags(count int) (list []types.Tag) {
	for i := range count {
		list = append(list, types.Tag{Key: new(strconv.Itoa(i)), Value: new("")})
	}
	return list
}

func TestARepeatedCreateReturnsTheGroup(t *testing.T) {
	a := newAccount(t)
	in := &elbv2.CreateTargetGroupInput{Name: new(lab.UniqueName("twice")), VpcId: &a.alb.VPC, Port: new(int32(80)), Protocol: "HTTP", Tags: tags(1)}
	first, err := a.elb.CreateTargetGroup(t.Context(), in)
	ok(t, err)
	in.Tags = tags(2)
	second, err := a.elb.CreateTargetGroup(t.Context(), in)
	ok(t, err)
	want(t, "ARN", *second.TargetGroups[0].TargetGroupArn, *first.TargetGroups[0].TargetGroupArn)
	want(t, "tags", len(a.Tags(*first.TargetGroups[0].TargetGroupArn)), 1)
	in.HealthCheckPath = new("/other")
	want(t, "other settings", code(a.elb.CreateTargetGroup(t.Context(), in)), "DuplicateTargetGroupName")
	want(t, "a missing name", code(a.elb.DescribeTargetGroups(t.Context(), &elbv2.DescribeTargetGroupsInput{Names: []string{*in.Name, "none"}})), "TargetGroupNotFound")
}

func TestAGroupNeedsAValidNameAndDestination(t *testing.T) {
	a := newAccount(t)
	type input = elbv2.CreateTargetGroupInput
	create := func(edit func(*input)) string {
		in := input{Name: new(lab.UniqueName("group")), VpcId: &a.alb.VPC, Port: new(int32(80)), Protocol: "HTTP"}
		edit(&in)
		return code(a.elb.CreateTargetGroup(t.Context(), &in))
	}
	for _, name := range []string{strings.Repeat("a", 33), "a_b", "-a", "a-", "a--b", "internal-a"} {
		want(t, name, create(func(in *input) { in.Name = &name }), "ValidationError")
	}
	for what, edit := range map[string]func(*input){
		"no protocol":      func(in *input) { in.Protocol = "" },
		"unknown protocol": func(in *input) { in.Protocol = "SMTP" },
		"no port":          func(in *input) { in.Port = nil },
		"no VPC":           func(in *input) { in.VpcId = nil },
		"unknown VPC":      func(in *input) { in.VpcId = new("vpc-00000000") },
		"codes in words":   func(in *input) { in.Matcher = &types.Matcher{HttpCode: new("ok")} },
	} {
		want(t, what, create(edit), "ValidationError")
	}
	empty, _, err := a.Lab.CreateVPC(t.Context())
	ok(t, err)
	want(t, "a VPC with no balancer", create(func(in *input) { in.VpcId = &empty }), "")
}

func TestTagsHaveAWSLimits(t *testing.T) {
	a := newAccount(t)
	arn := a.Group(a.alb)
	add := func(list []types.Tag) string {
		return code(a.elb.AddTags(t.Context(), &elbv2.AddTagsInput{ResourceArns: []string{arn}, Tags: list}))
	}
	describe := func(arns ...string) string {
		return code(a.elb.DescribeTags(t.Context(), &elbv2.DescribeTagsInput{ResourceArns: arns}))
	}
	want(t, "50 tags", add(tags(50)), "")
	want(t, "51 tags", add(tags(51)), "TooManyTags")
	want(t, "no tags", add([]types.Tag{}), "ValidationError")
	want(t, "a star", add([]types.Tag{{Key: new("0"), Value: new("*")}}), "ValidationError")
	want(t, "removal", code(a.elb.RemoveTags(t.Context(), &elbv2.RemoveTagsInput{ResourceArns: []string{arn}, TagKeys: []string{"7"}})), "")
	want(t, "tags left", len(a.Tags(arn)), 49)
	want(t, "20 ARNs", describe(slices.Repeat([]string{arn}, 20)...), "")
	want(t, "21 ARNs", describe(slices.Repeat([]string{arn}, 21)...), "ValidationError")
	want(t, "an unknown ARN", describe(arn, arn+"0"), "TargetGroupNotFound")
}

func TestAGroupFollowsItsRules(t *testing.T) {
	a := newAccount(t)
	arn := a.Group(a.alb)
	onBalancer := func() int {
		described, err := a.elb.DescribeTargetGroups(t.Context(), &elbv2.DescribeTargetGroupsInput{LoadBalancerArn: &a.alb.ARN})
		ok(t, err)
		return len(described.TargetGroups)
	}
	deleteGroup := func() string {
		return code(a.elb.DeleteTargetGroup(t.Context(), &elbv2.DeleteTargetGroupInput{TargetGroupArn: &arn}))
	}
	rule := a.Rule(a.alb.ListenerARN, 1, lab.Forward(arn), lab.Paths("/a"))
	want(t, "in use", onBalancer(), 1)
	want(t, "deleting it in use", deleteGroup(), "ResourceInUse")
	other := a
	other.alb = a.ALB()
	want(t, "a second balancer", other.tryRule(1, lab.Forward(arn), lab.Paths("/a")), "TargetGroupAssociationLimit")

	want(t, "deleting the rule", code(a.elb.DeleteRule(t.Context(), &elbv2.DeleteRuleInput{RuleArn: &rule})), "")
	want(t, "deleting it again", code(a.elb.DeleteRule(t.Context(), &elbv2.DeleteRuleInput{RuleArn: &rule})), "RuleNotFound")
	want(t, "unused", onBalancer(), 0)
	want(t, "deleting the group", deleteGroup(), "")
	want(t, "deleting it again", deleteGroup(), "")
}

func TestGRPCGroups(t *testing.T) {
	a := newAccount(t)
	group := a.group(a.alb.VPC, elbv2.CreateTargetGroupInput{Protocol: "HTTP", ProtocolVersion: new("GRPC")})
	want(t, "default check", *group.HealthCheckPath+" "+*group.Matcher.GrpcCode, "/AWS.ALB/healthcheck 12")
	want(t, "on HTTP", a.tryRule(1, lab.Forward(*group.TargetGroupArn), lab.Paths("/a")), "InvalidLoadBalancerAction")
	a.Rule(a.Listener(a.alb, 443, labtest.HTTPS), 1, lab.Forward(*group.TargetGroupArn), lab.Paths("/a"))

	modify := func(in elbv2.ModifyTargetGroupInput) string {
		in.TargetGroupArn = group.TargetGroupArn
		return code(a.elb.ModifyTargetGroup(t.Context(), &in))
	}
	want(t, "an HTTP code", modify(elbv2.ModifyTargetGroupInput{Matcher: &types.Matcher{HttpCode: new("200")}}), "ValidationError")
	want(t, "a long time-out", modify(elbv2.ModifyTargetGroupInput{HealthCheckTimeoutSeconds: new(int32(30))}), "ValidationError")
	want(t, "a gRPC code", modify(elbv2.ModifyTargetGroupInput{Matcher: &types.Matcher{GrpcCode: new("0")}}), "")
	want(t, "as modified", *a.Groups(a.alb)[0].Matcher.GrpcCode, "0")
}

func TestGroupAttributes(t *testing.T) {
	a := newAccount(t)
	arn := a.Group(a.alb)
	delay := types.TargetGroupAttribute{Key: new("deregistration_delay.timeout_seconds")}
	for value, outcome := range map[string]string{"3600": "", "3601": "ValidationError"} {
		delay.Value = &value
		want(t, value, code(a.elb.ModifyTargetGroupAttributes(t.Context(), &elbv2.ModifyTargetGroupAttributesInput{
			TargetGroupArn: &arn, Attributes: []types.TargetGroupAttribute{delay},
		})), outcome)
	}
	described, err := a.ELB.DescribeTargetGroupAttributes(t.Context(), &elbv2.DescribeTargetGroupAttributesInput{TargetGroupArn: &arn})
	ok(t, err)
	want(t, "as modified", *described.Attributes[0].Key+"="+*described.Attributes[0].Value, *delay.Key+"=3600")
}

func TestTargetsGoThroughTheirStates(t *testing.T) {
	a := newAccount(t)
	arn, targets := a.Group(a.alb), []types.TargetDescription{{Id: new("10.0.1.10")}}
	state := func() string {
		health, err := a.elb.DescribeTargetHealth(t.Context(), &elbv2.DescribeTargetHealthInput{TargetGroupArn: &arn, Targets: targets})
		ok(t, err)
		return strings.TrimSpace(fmt.Sprint(health.TargetHealthDescriptions[0].TargetHealth.State, " ", health.TargetHealthDescriptions[0].TargetHealth.Reason))
	}
	// A state that soon passes is read as of the write that began it, so that a slow machine cannot miss it.
	justAfter := func(write func()) string {
		var written time.Time
		defer a.Wire.AfterWrite(func(lab.Call) { written = time.Now() })()
		write()
		defer a.Wire.SetReadLag(0)
		defer a.Wire.Before(func(lab.Call) lab.Fault {
			a.Wire.SetReadLag(time.Since(written))
			return lab.Pass
		})()
		return state()
	}
	reaches := func(wanted string) { a.Eventually("the target is "+wanted, func() bool { return state() == wanted }) }

	want(t, "registering", code(a.elb.RegisterTargets(t.Context(), &elbv2.RegisterTargetsInput{TargetGroupArn: &arn, Targets: targets})), "")
	want(t, "with no rule", state(), "unused Target.NotInUse")
	want(t, "once used, with no weight", justAfter(func() {
		want(t, "the rule", a.tryRule(1, weighted(a.Group(a.alb), arn), lab.Paths("/a")), "")
	}), "initial Elb.RegistrationInProgress")
	reaches("healthy")
	a.SetTargetHealth(a.alb, "10.0.1.10", 80, "Target.Timeout")
	want(t, "when failing", state(), "unhealthy Target.Timeout")
	a.SetTargetHealth(a.alb, "10.0.1.10", 80, "")
	want(t, "when mended", state(), "healthy")
	want(t, "once deregistered", justAfter(func() {
		want(t, "deregistering", code(a.elb.DeregisterTargets(t.Context(), &elbv2.DeregisterTargetsInput{TargetGroupArn: &arn, Targets: targets})), "")
	}), "draining Target.DeregistrationInProgress")
	reaches("unused Target.NotRegistered")
}

func TestNLBListeners(t *testing.T) {
	a := newAccount(t)
	nlb := a.NLB()
	tcp := func() string { return *a.group(nlb.VPC, elbv2.CreateTargetGroupInput{Protocol: "TCP"}).TargetGroupArn }
	old, next := tcp(), tcp()
	in := &elbv2.CreateListenerInput{LoadBalancerArn: &nlb.ARN, Port: new(int32(443)), Protocol: "TCP", DefaultActions: lab.Forward(old), Tags: tags(11)}
	made, err := a.elb.CreateListener(t.Context(), in)
	ok(t, err)
	arn := made.Listeners[0].ListenerArn
	want(t, "ARNs", strings.Contains(nlb.ARN, ":loadbalancer/net/") && strings.Contains(*arn, ":listener/net/"), true)
	want(t, "tags", len(a.Tags(*arn)), 11)
	want(t, "a call that goes straight to moto", code(a.elb.DescribeLoadBalancerAttributes(t.Context(), &elbv2.DescribeLoadBalancerAttributesInput{LoadBalancerArn: &nlb.ARN})), "")
	again, err := a.elb.CreateListener(t.Context(), in)
	ok(t, err)
	want(t, "the same again", *again.Listeners[0].ListenerArn, *arn)
	in.DefaultActions = lab.Forward(next)
	want(t, "another on that port", code(a.elb.CreateListener(t.Context(), in)), "DuplicateListener")

	modify := func(in elbv2.ModifyListenerInput) string {
		in.ListenerArn = arn
		return code(a.elb.ModifyListener(t.Context(), &in))
	}
	deleteOld := func() string {
		return code(a.elb.DeleteTargetGroup(t.Context(), &elbv2.DeleteTargetGroupInput{TargetGroupArn: &old}))
	}
	want(t, "UDP to a TCP group", modify(elbv2.ModifyListenerInput{Protocol: "UDP"}), "IncompatibleProtocols")
	want(t, "TLS", modify(elbv2.ModifyListenerInput{Protocol: "TLS", Certificates: []types.Certificate{{CertificateArn: new(lab.CertificateARN)}}}), "")
	want(t, "weights and a new port", modify(elbv2.ModifyListenerInput{Port: new(int32(8443)), DefaultActions: weighted(next, old)}), "")
	want(t, "deleting a group of weight 0", deleteOld(), "ResourceInUse")
	listed, err := a.elb.DescribeListeners(t.Context(), &elbv2.DescribeListenersInput{LoadBalancerArn: &nlb.ARN})
	ok(t, err)
	want(t, "as modified", fmt.Sprintf("%s %d %d", listed.Listeners[0].Protocol, *listed.Listeners[0].Port, len(listed.Listeners[0].DefaultActions[0].ForwardConfig.TargetGroups)), "TLS 8443 2")
	want(t, "deleting the balancer", code(a.elb.DeleteLoadBalancer(t.Context(), &elbv2.DeleteLoadBalancerInput{LoadBalancerArn: &nlb.ARN})), "")
	want(t, "deleting the group", deleteOld(), "")
}
