package acceptance_test

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/appexposure/terraform-provider-appexposure/internal/lab"
	"github.com/appexposure/terraform-provider-appexposure/internal/lab/cloudwatch"
	"github.com/appexposure/terraform-provider-appexposure/internal/lab/dataplane"
	"github.com/appexposure/terraform-provider-appexposure/internal/lab/labtest"
	"github.com/appexposure/terraform-provider-appexposure/internal/lab/load"
	"github.com/appexposure/terraform-provider-appexposure/internal/lab/pods"
)

// watchedPlane has a CloudWatch that is quick but late.
var watchedPlane = dataplane.Options{
	Batch: laggingPlane.Batch, Lag: laggingPlane.Lag, MetricPeriod: 500 * time.Millisecond, MetricDelay: 500 * time.Millisecond,
}

const (
	nextRelease = "-var=release=checkout-v2"
	drainTime   = 3 * time.Second
)

// canary is the canary guide's example, with its first release applied.
type canary struct {
	*sharedALB
	ws      *labtest.Workspace
	traffic *labtest.Traffic
	alarm   string
}

func newCanary(t *testing.T, plane dataplane.Options) canary {
	t.Helper()
	alb := newSharedALB(t)
	c := canary{alb, exampleWorkspace(t, alb.Site, "guides/canary"), alb.Serve(alb.Balancer, plane), lab.UniqueName("latency")}
	alb.Service("checkout-v1", 80)
	alb.Service("checkout-v2", 80)
	ok(c, c.ws.WriteFile("lab_override.tf", fmt.Sprintf(`
		data "appexposure_edge" "hub" { load_balancer = { name = %q } }
		locals {
		  namespace = %q
		  pause     = "2s"
		  alarms    = [%q]
		}
		resource "appexposure_route" "checkout" {
		  deregistration_delay = %q
		  %s
		}`, alb.Name, alb.Namespace, c.alarm, drainTime, outlastingLag)))(t)
	c.ws.Must(c.ws.Apply())
	c.traffic.Await(answeredBy(shopURL, "checkout-v1:80"))
	return c
}

// measureSplits notes, to the nearest 10%, how many real requests the next release gets after each write of the rule.
func (c canary) measureSplits(splits *[]int) (stop func()) {
	return c.Wire.AfterWrite(func(write lab.Call) {
		if write.Action == "ModifyRule" {
			c.traffic.Settle()
			tally := c.traffic.Send(400, load.Request{URL: shopURL})
			share := 1 - float64(tally.Outcomes["checkout-v1:80"])/float64(tally.Total)
			c.t.Logf("the next release got %.1f%% of %d requests", 100*share, tally.Total)
			*splits = append(*splits, 10*int(math.Round(10*share)))
		}
	})
}

// wantDrained wants a session to last until a write deregisters its target, and the group to stay for drainTime after that.
func wantDrained(t *testing.T, site *labtest.Site, traffic *labtest.Traffic, session *load.Session, deregistering string, change func()) {
	t.Helper()
	site.Wire.Reset()
	stop := site.Wire.Before(func(call lab.Call) lab.Fault {
		if call.Action == deregistering {
			traffic.Settle()
			if err := session.Ping(); err != nil {
				t.Error(err)
			}
		}
		return lab.Pass
	})
	change()
	stop()
	calls := site.Wire.Calls().FirstTries().Named(deregistering, "DeleteTargetGroup")
	if len(calls) != 2 || calls[1].Time.Sub(calls[0].Time) < drainTime {
		t.Errorf("the old backend was not left to drain for %s: %v", drainTime, calls)
	}
}

func TestAGoodReleaseTakesTheTrafficInSteps(t *testing.T) {
	t.Parallel()
	plane := watchedPlane
	plane.CutUnusedGroups = true // The worse view of what AWS leaves open about draining.
	c := newCanary(t, plane)
	c.SetAlarm(cloudwatch.Alarm{Name: c.alarm, State: cloudwatch.OK, Composite: true})
	var splits []int
	defer c.measureSplits(&splits)()
	wantDrained(t, c.Site, c.traffic, c.traffic.WebSocket("ws://shop.example.com/"), "delete targetgroupbindings", func() {
		shifting(t, c.traffic, func() {
			c.ws.Must(c.ws.Apply(nextRelease), "stops for 2s at each of 10%, 50%, 100% of the change, so the update takes at least 11s")
		}, answeredBy(shopURL, "checkout-v1:80", "checkout-v2:80"))
	})
	wantEqual(t, "the measured splits", splits, []int{10, 50, 100, 100})
	c.wantObjects(1, 1, 1)
}

func TestABadReleaseIsTurnedBackAtTheFirstStop(t *testing.T) {
	t.Parallel()
	c := newCanary(t, watchedPlane)
	refused := func(text string) {
		t.Helper()
		c.Wire.Reset()
		c.ws.MustFail(c.ws.Apply(nextRelease), text)
		wantEqual(t, "the writes before a refusal", c.Wire.Calls().Writes().ByAction(), map[string]int{})
	}
	refused("CloudWatch has no alarm named")
	c.SetAlarm(cloudwatch.Alarm{Name: c.alarm, State: cloudwatch.InAlarm})
	refused("is in ALARM")
	c.SetAlarm(cloudwatch.Alarm{Name: c.alarm, State: cloudwatch.OK})
	allow := c.Wire.Before(func(call lab.Call) lab.Fault {
		if call.Action == "GetMetricData" {
			return lab.Forbidden
		}
		return lab.Pass
	})
	refused("IAM permission cloudwatch:GetMetricData")
	allow()

	c.SetPod("checkout-v2", 80, pods.Behaviour{FailShare: 0.2})
	var splits []int
	var result lab.Result
	defer c.measureSplits(&splits)()
	c.traffic.LosingNothing(func() {
		result = c.ws.MustFail(c.ws.Apply(nextRelease), "turned back at 10%", "max_error_rate allows 2%")
	},
		answeredBy(shopURL, "checkout-v1:80", "checkout-v2:80", "500 from checkout-v2:80"))
	wantEqual(t, "the measured splits", splits, []int{10, 0})
	said := regexp.MustCompile(`is ([\d.]+)%,`).FindStringSubmatch(strings.Join(strings.Fields(result.Output), " "))
	if rate := ok(strconv.ParseFloat(said[1], 64))(t); rate < 5 || rate > 50 {
		t.Errorf("the error gives a rate of %g%% for a fifth of the requests", rate)
	}
	c.wantObjects(1, 1, 1)
	c.ws.MustPlanEmpty()
}

// The alarm needs twenty of the lab's minutes, which is ten seconds.
func TestABadReleaseThatOnlyASlowAlarmSeesIsTurnedBack(t *testing.T) {
	runFirst(t, func(t *testing.T) {
		alb := newSharedALB(t)
		ws, traffic := alb.Workspace(), alb.Serve(alb.Balancer, watchedPlane)
		_, balancer, _ := strings.Cut(alb.ARN, ":loadbalancer/")
		alarm := cloudwatch.Alarm{Name: lab.UniqueName("slow"), Period: 60, EvaluationPeriods: 22, DatapointsToAlarm: 20, Watches: cloudwatch.Metric{
			Namespace: "AWS/ApplicationELB", MetricName: "HTTPCode_Target_5XX_Count", Dimensions: []cloudwatch.Dimension{{Name: "LoadBalancer", Value: balancer}},
		}}
		alb.SetAlarm(alarm)
		ws.MustApply(alb.route("web"))
		alb.SetPod("web", 8080, pods.Behaviour{FailShare: 1})
		release := func(pause string) string {
			return alb.route("web", alb.service("web", "8080"), outlastingLag, fmt.Sprintf("rollout = { steps = [50], pause = %s, alarms = [%q] }", pause, alarm.Name))
		}
		traffic.Await(answeredBy(shopURL, "web:80"))
		ws.MustWrite(release("null"))
		traffic.LosingNothing(func() { ws.MustFail(ws.Apply(), "stops for 23m", "turned back at 50%", "is in ALARM") }, answeredBy(shopURL, "web:80", "500 from web:8080"))
		wantEqual(t, "the answer afterwards", traffic.Get(shopURL).Outcome(), "web:80")

		// The control: with a pause that is set too short, the same alarm lets the release through. It first has to clear.
		time.Sleep(time.Duration(alarm.EvaluationPeriods) * watchedPlane.MetricPeriod)
		traffic.During(func() { ws.Must(ws.MustApply(release(`"1s"`)), "needs about 23m to fire, and pause is 1s") }, load.Request{URL: shopURL})
		wantEqual(t, "the answer after the control", traffic.Get(shopURL).Outcome(), "500 from web:8080")
	})
}

func TestARolloutNeverGivesTheOldBackendOtherSettings(t *testing.T) {
	t.Parallel()
	alb := newSharedALB(t, labtest.HTTPS)
	ws, traffic := alb.Workspace(), alb.Serve(alb.Balancer, laggingPlane)
	const (
		tokens  = `jwt = { issuer = "https://id.example.com", jwks_url = "https://id.example.com/keys", audiences = [] }`
		inSteps = `rollout = { steps = [50], pause = "1s", alarms = [] }`
	)
	ws.MustApply(alb.route("api", at("/api"), tokens) + alb.route("app", at("/app"), "strip_prefix = true"))
	ws.MustWrite(alb.route("api", at("/api"), "public = true", inSteps, alb.service("api", "8080")) + alb.route("app", at("/app"), inSteps, alb.service("app", "8080")))
	shifting(t, traffic, func() {
		ws.MustFail(ws.Apply(), `Route "api" also changes its login or token check`, `Route "app" also changes its rewrite or strip_prefix`)
	}, answeredBy(secureShop+"api", "401"), answeredBy(secureShop+"app/cart", "app:80"))
	wantEqual(t, "the path that the old backend gets", traffic.Get(secureShop+"app/cart").Path, "/cart")
}

// Both releases fail every request. One has an alarm in its warm-up, and for the other CloudWatch at first shows a clean minute.
func TestABadReleasePassesOnNoAlarmOrMinuteThatCannotTellYet(t *testing.T) {
	t.Parallel()
	alb := newSharedALB(t)
	plane := laggingPlane
	plane.MetricPeriod, plane.MetricDelay = time.Nanosecond, time.Hour // Only the figures below show.
	ws, traffic := alb.Workspace(), alb.Serve(alb.Balancer, plane)
	alarm := cloudwatch.Alarm{Name: lab.UniqueName("new"), State: cloudwatch.OK, EvaluationState: "IN_WARM_UP"}
	alb.SetAlarm(alarm)
	ws.MustApply(alb.route("warm", at("/warm")) + alb.route("late", at("/late")))
	release := func(name, pause, watched string, lines ...string) string {
		alb.SetPod(name, 8080, pods.Behaviour{FailShare: 1})
		rollout := fmt.Sprintf("rollout = { steps = [50], pause = %q, %s }", pause, watched)
		return alb.route(name, append(lines, at("/"+name), alb.service(name, "8080"), outlastingLag, rollout)...)
	}

	var readings atomic.Int32
	minute := sync.OnceValue(time.Now)
	stop := alb.Wire.Before(func(call lab.Call) lab.Fault {
		if call.Action != "GetMetricData" {
			return lab.Pass
		}
		for _, share := range alb.Resolve(alb.ListenerARN, shopURL+"/late").Shares {
			if share.Backend != "late:8080" {
				continue
			}
			switch readings.Add(1) {
			case 1:
				alb.publish(share.GroupARN, "HTTPCode_Target_2XX_Count", minute())
			case 4: // Readings are a second apart, so this is well past the pause.
				alb.publish(share.GroupARN, "HTTPCode_Target_5XX_Count", minute())
				alb.publish(share.GroupARN, "HTTPCode_Target_2XX_Count", minute().Add(time.Minute))
			}
		}
		return lab.Pass
	})
	// With this pause the second look at the alarm would come after the time-out, so the first decides.
	ws.MustWrite(release("warm", "1m", fmt.Sprintf("alarms = [%q]", alarm.Name), `timeouts = { update = "15s" }`) + release("late", "1s", "max_error_rate = 0.02"))
	shifting(t, traffic, func() {
		ws.MustFail(ws.Apply(), `The rollout of route "late" was turned back at 50%`, "max_error_rate allows 2%", "still in its warm-up")
	}, answeredBy(shopURL+"/warm", "warm:80"), answeredBy(shopURL+"/late", "late:80", "500 from late:8080", "late:80"))
	stop()

	// The control: their health alone lets both through.
	ws.MustApply(release("warm", "1s", "alarms = []") + release("late", "1s", "alarms = []"))
	traffic.Await(answeredBy(shopURL+"/warm", "500 from warm:8080"), answeredBy(shopURL+"/late", "500 from late:8080"))
}

// publish adds 1000 to a group's count in some minute. It shows at once.
func (a *sharedALB) publish(groupARN, metric string, at time.Time) {
	_, balancer, _ := strings.Cut(a.ARN, ":loadbalancer/")
	dimensions := []cloudwatch.Dimension{{Name: "LoadBalancer", Value: balancer}, {Name: "TargetGroup", Value: groupARN[strings.LastIndex(groupARN, ":")+1:]}}
	a.Lab.AWS.CloudWatch.Publish(cloudwatch.Sample{
		Metric: cloudwatch.Metric{Namespace: "AWS/ApplicationELB", MetricName: metric, Dimensions: dimensions},
		Value:  1000, At: at, Period: time.Minute, Delay: -time.Hour,
	})
}

func TestAPlanRefusesARolloutThatCannotWork(t *testing.T) {
	t.Parallel()
	alb := newSharedALB(t, labtest.HTTPS)
	ws := alb.Workspace()
	var routes, refusals []string
	for rollout, refusal := range map[string]string{
		"steps = [50, 10]":                 "10 follows 50",
		"steps = [0]":                      "0 is not a percentage from 1 to 99",
		"steps = [10, 100]":                "Leave 100 out",
		"steps = [10], max_error_rate = 2": "For 2%, write 0.02",
		`steps = [10], alarms = ["arn:aws:cloudwatch:eu-west-1:111122223333:alarm:slow"]`: `give the alarm's name, "slow"`,
	} {
		routes = append(routes, alb.route(fmt.Sprint("r", len(refusals)), "rollout = { "+rollout+" }"))
		refusals = append(refusals, refusal)
	}
	ws.MustWrite(strings.Join(routes, ""))
	ws.MustFail(ws.Run("validate", "-no-color"), refusals...)

	const (
		inSteps   = `rollout = { steps = [10], pause = "10m", alarms = [] }`
		appCookie = `target_group_attributes = { "stickiness.enabled" = "true", "stickiness.type" = "app_cookie", "stickiness.app_cookie.cookie_name" = "id" }`
	)
	ws.MustApply(alb.route("many", at("/many")) + alb.route("mixed", at("/mixed")) + alb.route("cookie", at("/cookie"), appCookie) + alb.route("slow", at("/slow")))
	five := fmt.Sprintf(`backends = { for n in range(5) : n => { service = { namespace = %q, name = "many", port = 81 + n } } }`, alb.Namespace)
	ws.MustWrite(alb.route("many", at("/many"), inSteps, "service = null", five) + alb.route("mixed", at("/mixed"), inSteps, `protocol = "http2"`) +
		alb.route("cookie", at("/cookie"), inSteps, appCookie, alb.service("cookie", "8080")) + alb.route("slow", at("/slow"), inSteps, alb.service("slow", "8080"), `timeouts = { update = "15m" }`))
	ws.MustFail(ws.Plan(), "They are 6 together", "protocol versions HTTP2 and HTTP1", "the app's cookie", "It takes at least 20m. The update may take 15m")
}

func TestAMappingLetsItsOldBackendDrain(t *testing.T) {
	t.Parallel()
	site := labtest.New(t)
	nlb := newSharedNLB(t, site)
	ws, traffic := site.Workspace(), site.Serve(nlb.Balancer, laggingPlane)
	apply := func(port int) {
		ws.MustApply(nlb.mapping("db", ports(5432, port)+oneTarget+fmt.Sprintf("; wait_for_drain = true; deregistration_delay = %q; %s", drainTime, outlastingLag)))
	}
	apply(5432)
	traffic.Await(answeredBy(nlbURL, "10.0.1.10:5432"))
	wantDrained(t, site, traffic, traffic.LongRequest(nlbURL), "DeregisterTargets", func() { apply(6432) })
}
