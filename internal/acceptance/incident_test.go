package acceptance_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/appexposure/terraform-provider-appexposure/internal/lab"
	"github.com/appexposure/terraform-provider-appexposure/internal/lab/cloudwatch"
	"github.com/appexposure/terraform-provider-appexposure/internal/lab/labtest"
	"github.com/appexposure/terraform-provider-appexposure/internal/lab/load"
)

// incident is the example of the page "In an incident", with checkout-v1 live.
type incident struct {
	*sharedALB
	ws      *labtest.Workspace
	traffic *labtest.Traffic
	alarm   string
}

const (
	secureShop = "https://shop.example.com/"
	rollBack   = "tofu apply -var 'weights={checkout-v1=100}'"
	v1, v2     = "checkout-v1:80", "checkout-v2:80"
)

func newIncident(t *testing.T) *incident {
	t.Helper()
	alb := newSharedALB(t, labtest.HTTPS)
	i := &incident{sharedALB: alb, traffic: alb.Serve(alb.Balancer, watchedPlane), alarm: lab.UniqueName("errors")}
	alb.Service("checkout-v1", 80)
	alb.Service("checkout-v2", 80)
	i.setAlarm(cloudwatch.OK)
	i.checkOut()
	i.run(rollBack)
	i.traffic.Await(answeredBy(secureShop, v1))
	return i
}

func (i *incident) setAlarm(state cloudwatch.State) {
	i.SetAlarm(cloudwatch.Alarm{Name: i.alarm, State: state, Period: 60, EvaluationPeriods: 1})
}

// checkOut goes on in a new folder, which has nothing of the last but its state.
func (i *incident) checkOut() {
	fresh := exampleWorkspace(i.t, i.Site, "guides/incident")
	ok(i, fresh.WriteFile("lab_override.tf", fmt.Sprintf(`
		data "appexposure_edge" "hub" { load_balancer = { name = %q } }
		locals {
		  namespace = %q
		  rollout   = { steps = [10], pause = "1s", alarms = [%q] }
		}
		resource "appexposure_route" "checkout" { %s }`, i.Name, i.Namespace, i.alarm, outlastingLag)))(i.t)
	if i.ws != nil {
		fresh.Watch = nil // Its first run is in the midst of the incident.
		ok(i, fresh.WriteFile("terraform.tfstate", i.ws.MustState()))(i.t)
	}
	i.ws = fresh
}

// run runs a line of the page, and wants it to succeed and to say each text.
func (i *incident) run(line string, texts ...string) {
	i.t.Helper()
	if page := ok(os.ReadFile("../../templates/guides/troubleshooting.md.tmpl"))(i.t); !strings.Contains(string(page), "\n"+line+"\n") {
		i.t.Fatalf("the page lacks %q", line)
	}
	words := strings.Fields(strings.ReplaceAll(line, "'", ""))
	if words[1] == "plan" {
		i.ws.Must(i.ws.Plan(words[2:]...), texts...)
	} else {
		i.ws.Must(i.ws.Apply(words[2:]...), texts...)
	}
}

func TestAnIncidentOnAFullBalancer(t *testing.T) {
	t.Parallel()
	i := newIncident(t)
	i.Wire.SetRuleQuota(1)
	shifting(t, i.traffic, func() {
		i.run("tofu apply", "will move in steps", "leaves 0 of its 1 rules free", "needs about 4m to fire, and pause is 1s")
	},
		answeredBy(secureShop, v1, v2))
	i.run("tofu plan -var url=https://shop.example.com/cart", `route = "checkout"`)

	shifting(t, i.traffic, func() { i.run("tofu apply -var maintenance=true", "A new pod with a readiness gate") }, answeredBy(secureShop, v2, "503"))
	i.run("tofu apply", "comes off with no wait for health")
	i.traffic.Await(answeredBy(secureShop, v2))
	i.WaitHealthy(i.ListenerARN, secureShop)

	i.setAlarm(cloudwatch.InAlarm)
	i.ws.MustFail(i.ws.Apply("-var=weights={checkout-v1=50,checkout-v2=50}"), "is in ALARM") // The control: this is no rollback.
	i.traffic.LosingNothing(func() { i.run("tofu apply -var 'weights={checkout-v1=80,checkout-v2=20}' -var in_steps=false") }, answeredBy(secureShop, v1, v2))
	wantEqual(t, "the shares", i.shares(secureShop), map[string]int{v1: 80, v2: 20})

	i.checkOut()
	i.traffic.LosingNothing(func() { i.run(rollBack, "rolled back in one step") }, answeredBy(secureShop, v2, v1))
	wantEqual(t, "the shares", i.shares(secureShop), map[string]int{v1: 100})
	i.wantObjects(1, 1, 1)
}

func TestAKilledRolloutIsRolledBackOrFinished(t *testing.T) {
	t.Parallel()
	i := newIncident(t)
	kill := func() { killWhen(t, i.Site, i.ws, func() bool { return i.shares(secureShop)[v2] > 0 }) }
	i.traffic.LosingNothing(func() {
		kill()
		i.setAlarm(cloudwatch.InAlarm)
		i.checkOut()
		i.run(rollBack)
		wantEqual(t, "the shares", i.shares(secureShop), map[string]int{v1: 100})
		i.setAlarm(cloudwatch.OK)
		kill()
		i.run("tofu apply")
	}, answeredBy(secureShop, v1, v2))
	wantEqual(t, "the shares", i.shares(secureShop), map[string]int{v2: 100})

	i.run("tofu apply -var maintenance=true")
	i.wantObjects(2, 1, 1)
	group := *i.Groups(i.Balancer)[0].TargetGroupArn
	wantEqual(t, "the targets under the page", targetStates(t, i.Site, group), map[types.TargetHealthStateEnum]int{"healthy": 1})
	i.traffic.LosingNothing(func() { i.run("tofu apply") }, answeredBy(secureShop, "503", v2))
	i.wantObjects(1, 1, 1)
	i.ws.MustPlanEmpty()
}

func TestAMistypedServiceTakesNoRequestThatIsServed(t *testing.T) {
	t.Parallel()
	alb := newSharedALB(t)
	ws, traffic := alb.Workspace(), alb.Serve(alb.Balancer, laggingPlane)
	const wrongCheck, briefly = `health_check = { success_codes = "418" }`, `timeouts = { create = "12s", update = "12s" }`
	ws.MustApply(alb.route("web") + alb.route("old", at("/old"), wrongCheck))
	alb.Eventually("the old app has failed its check", func() bool { return targetStates(t, alb.Site, *alb.group("old").TargetGroupArn)["unhealthy"] > 0 })
	mistyped := func(line string) string {
		return alb.route("web") + alb.route("api", at("/api"), alb.service("apj", "80"), briefly, line) +
			alb.route("old", at("/old"), wrongCheck, alb.service("olf", "80"), briefly, line)
	}
	requests := []load.Request{answeredBy(shopURL+"/api", "web:80"), answeredBy(shopURL+"/old", "old:80")}
	ws.MustWrite(mistyped(""))
	shifting(t, traffic, func() {
		ws.MustFail(ws.Apply(), "/apj:80 does not exist", "/olf:80 does not exist", "set wait_for_healthy = false")
	}, requests...)
	alb.wantObjects(2, 2, 2)

	// The control, which is also the way in for a Service that comes later.
	ws.MustApply(mistyped("wait_for_healthy = false"))
	traffic.Await(answeredBy(shopURL+"/api", "503"), answeredBy(shopURL+"/old", "503"))
	alb.Service("apj", 80)
	traffic.Await(answeredBy(shopURL+"/api", "apj:80"))
}

func TestARuleThatAnotherToolRewritesStaysUnderIgnoreChanges(t *testing.T) {
	t.Parallel()
	alb := newSharedALB(t)
	ws, traffic := alb.Workspace(), alb.Serve(alb.Balancer, laggingPlane)
	blue, green := alb.InstanceGroup(alb.Balancer, "i-0000000000000b10e"), alb.InstanceGroup(alb.Balancer, "i-00000000000009eee")
	alb.Rule(alb.ListenerARN, 7, lab.Forward(green), lab.Hosts("test.example.com"))
	entry := func(key, arn string, weight int) string {
		return fmt.Sprintf("%s = { target_group_arn = %q, weight = %d }", key, arn, weight)
	}
	one, two := []string{noService, backends(entry("app", blue, 1))}, []string{noService, backends(entry("blue", blue, 100), entry("green", green, 0))}
	const weights = `[backends["blue"].weight, backends["green"].weight]`
	shapes := map[string]struct {
		lines   []string
		ignored string
		left    map[string]int32
	}{
		"flipped":     {two, weights, map[string]int32{blue: 0, green: 100}},
		"one-left":    {two, weights, map[string]int32{green: 1}},
		"another":     {one, "[backends]", map[string]int32{green: 1}},
		"halfway":     {one, "all", map[string]int32{blue: 0, green: 10}},
		"service":     {nil, "[backends]", map[string]int32{green: 1}},
		"service-all": {nil, "all", map[string]int32{green: 1}},
		"member":      {nil, "[routes]", map[string]int32{green: 1}},
	}
	config := func(ignores bool, more string) (text string) {
		for name, shape := range shapes {
			lines := append([]string{at("/" + name), more, outlastingLag}, shape.lines...)
			block := alb.route(name, lines...)
			if name == "member" {
				block = alb.set(alb.member(name, lines...))
			}
			if ignores {
				block = adding(block, "lifecycle { ignore_changes = "+shape.ignored+" }")
			}
			text += block
		}
		return text
	}
	ws.MustApply(config(true, ""))

	alb.WaitHealthy(alb.ListenerARN, "http://test.example.com/")
	traffic.Settle()
	released := traffic.Get("http://test.example.com/").Outcome()
	var requests []load.Request
	for name, shape := range shapes {
		forward := &types.ForwardActionConfig{}
		for arn, weight := range shape.left {
			forward.TargetGroups = append(forward.TargetGroups, types.TargetGroupTuple{TargetGroupArn: &arn, Weight: &weight})
		}
		actions := []types.Action{{Type: types.ActionTypeEnumForward, ForwardConfig: forward}}
		ok(alb.ELB.ModifyRule(t.Context(), &elbv2.ModifyRuleInput{RuleArn: alb.rule(name).RuleArn, Actions: actions}))(t)
		requests = append(requests, answeredBy(shopURL+"/"+name, released))
	}
	alb.Wire.Reset()
	shifting(t, traffic, func() {
		ws.Must(ws.Apply(), "0 changed")
		ws.MustPlanEmpty()
		ws.MustApply(config(true, `tags = { team = "shop" }`))
		ws.MustPlanEmpty()
	}, requests...)
	wantEqual(t, "the edits of rules", len(alb.Wire.Calls().Named("ModifyRule")), 0)

	// The control.
	var moves []string
	for name := range shapes {
		moves = append(moves, fmt.Sprintf(", by route %q then:", name))
	}
	ws.Must(ws.MustApply(config(false, "")), moves...)
	for _, request := range requests {
		if traffic.Settle(); traffic.Get(request.URL).Outcome() == released {
			t.Errorf("%s still has the other tool's release", request.URL)
		}
	}
	ws.MustPlanEmpty()
}
