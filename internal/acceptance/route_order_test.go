package acceptance_test

import (
	"fmt"
	"testing"
	"time"

	elbtypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/appexposure/terraform-provider-appexposure/internal/lab"
	"github.com/appexposure/terraform-provider-appexposure/internal/lab/labtest"
)

func TestHostsOutrankPathsAndAPinHolds(t *testing.T) {
	t.Parallel()
	alb := newSharedALB(t)
	ws := alb.Workspace()
	ws.MustApply(alb.route("exact", `hosts = ["shop.example.com"]`) + alb.route("longer", `hosts = ["*.eu.example.com"]`) +
		alb.route("wild", `hosts = ["*.example.com"]`, at("/api")) + alb.route("any", at("/api/v2")) + alb.route("pinned", at("/status"), pin(999)))
	alb.wantTraffic(map[string]string{
		"/api/v2": "exact:80", "http://a.eu.example.com/api/v2": "longer:80", "http://a.example.com/api/v2": "wild:80",
		"http://example.com/api/v2": "any:80", "/status": "pinned:80",
	})
	wantEqual(t, "the pin", alb.priority("pinned"), 999)
	ws.MustPlanEmpty()
}

func TestAPinnedRouteMovesAutomaticOnesOutOfItsWay(t *testing.T) {
	t.Parallel()
	alb := newSharedALB(t)
	theirs, ours := alb.Workspace(), alb.Workspace()
	theirs.MustApply(alb.route("api", at("/api")) + alb.route("docs", at("/docs")))
	alb.losingNothing([]string{"/api/x", "/api/admin", "/docs", "/x"}, func() {
		ours.MustApply(alb.route("squat", at("/x"), pin(alb.priority("docs"))) + alb.route("admin", at("/api/admin"), pin(49990), waitForHealthy))
	})
	alb.wantTraffic(map[string]string{"/api/x": "api:80", "/api/admin": "admin:80", "/docs": "docs:80", "/x": "squat:80"})
	theirs.MustPlanEmpty()
	ours.MustPlanEmpty()
}

func TestFourWorkspacesOrderNestedRoutesAtOnceInANarrowGap(t *testing.T) {
	lags := map[string]time.Duration{"on a quiet network": 0, "throttled, with lagging reads": 2 * time.Second}
	startFirst(t, func() {
		sideBySide(t, lags, func(t *testing.T, _ string, lag time.Duration) {
			alb := newSharedALB(t)
			if lag > 0 {
				alb.Wire.SetThrottle(lab.NewThrottle())
			}
			fourWorkspacesAtOnce(alb, lag)
		})
	})
}

func fourWorkspacesAtOnce(alb *sharedALB, lag time.Duration) {
	alb.t.Helper()
	alb.Wire.SetReadLag(lag)
	alb.Rule(alb.ListenerARN, 100, lab.FixedResponse("403"), lab.Paths("*/secret"))
	alb.Rule(alb.ListenerARN, 111, lab.Forward(alb.Group(alb.Balancer)), lab.Paths("/*"))
	time.Sleep(lag) // All four see the gap, and none sees the others' rules at first.

	want := map[string]string{"/other": "foreign"}
	configs, path := make([]string, 4), ""
	for depth := range 8 {
		path += fmt.Sprintf("/d%d", depth)
		name := fmt.Sprintf("depth%d", depth)
		configs[depth%4] += alb.route(name, at(path))
		want[path+"/x"], want[path+"/secret"] = name+":80", "403"
	}
	var workspaces []*labtest.Workspace
	var applies []*lab.Process
	for _, config := range configs {
		ws := alb.Workspace()
		ws.MustWrite(config)
		workspaces = append(workspaces, ws)
	}
	for _, ws := range workspaces {
		applies = append(applies, ws.StartApply())
	}
	for i, ws := range workspaces {
		ws.Must(applies[i].Wait())
	}
	alb.wantTraffic(want)
	alb.wantObjects(10, 9, 8)
	time.Sleep(lag)
	for _, ws := range workspaces {
		ws.MustPlanEmpty()
	}
}

func TestDriftInTheOrderShowsAndIsMended(t *testing.T) {
	t.Parallel()
	alb := newSharedALB(t)
	ws := alb.Workspace()
	ws.MustApply(alb.route("api", at("/api")) + alb.route("v2", at("/api/v2")))
	alb.setPriority("api", 60)
	ws.Must(ws.Plan(), `the rule belongs ahead of route \"api\"`)
	alb.losingNothing([]string{"/api/x", "/api/v2/x"}, func() { ws.Must(ws.Apply()) })
	alb.wantTraffic(map[string]string{"/api/x": "api:80", "/api/v2/x": "v2:80"})

	alb.Rule(alb.ListenerARN, 49000, lab.FixedResponse("403"), lab.Paths("*/internal"))
	ws.Must(ws.Apply(), "the rule belongs behind the rule at priority 49000")
	alb.wantTraffic(map[string]string{"/api/internal": "403", "/api/v2/internal": "403", "/api/v2/x": "v2:80"})

	// A rule that hides a route is no drift, since no apply could mend it.
	alb.Rule(alb.ListenerARN, 10, lab.FixedResponse("503"), lab.Paths("/api/v2*"))
	ws.Must(ws.MustPlanEmpty(), `Route "v2" would never receive a request`, "a fixed 503")
}

func TestThePlanTellsWhereTrafficGoes(t *testing.T) {
	runFirst(t, thePlanTellsWhereTrafficGoes)
}

func thePlanTellsWhereTrafficGoes(t *testing.T) {
	alb := newSharedALB(t)
	ws := alb.Workspace()
	plan := func(config string, texts ...string) {
		t.Helper()
		ws.MustWrite(config)
		ws.Must(ws.Plan(), texts...)
	}
	alb.Rule(alb.ListenerARN, 200, lab.Forward(alb.Group(alb.Balancer)), lab.Hosts("shop.example.com"))
	plan(alb.route("cart", `hosts = ["shop.example.com"]`, at("/cart")),
		`Route "cart" changes the answer to some requests`, "http://shop.example.com/cart now: a forward to foreign-", "by the rule at priority 200 then:")

	alb.Rule(alb.ListenerARN, 10, lab.FixedResponse("405"), lab.Hosts("api.example.com"),
		elbtypes.RuleCondition{Field: new("http-request-method"), HttpRequestMethodConfig: &elbtypes.HttpRequestMethodConditionConfig{Values: []string{"DELETE"}}},
		elbtypes.RuleCondition{Field: new("query-string"), QueryStringConfig: &elbtypes.QueryStringConditionConfig{
			Values: []elbtypes.QueryStringKeyValuePair{{Key: new("force"), Value: new("true")}},
		}})
	plan(alb.route("api", `hosts = ["api.example.com"]`), "DELETE http://api.example.com/?force=true goes to the rule at priority 10")

	alb.Rule(alb.ListenerARN, 11, lab.FixedResponse("403"), lab.Hosts("docs.example.com"),
		elbtypes.RuleCondition{Field: new("path-pattern"), PathPatternConfig: &elbtypes.PathPatternConditionConfig{RegexValues: []string{"/admin"}}})
	plan(alb.route("docs", `hosts = ["docs.example.com"]`, at("/docs")), "Whether the rule at priority 11", "depends on how the load balancer reads")

	twins := alb.route("one", `hosts = ["twin.example.com"]`) + alb.route("two", `hosts = ["TWIN.example.com"]`, at("/*"))
	plan(twins, "duplicates route", "both would take http://twin.example.com/")
	ws.MustFail(ws.Apply(), "duplicates route")
	alb.wantObjects(4, 2, 1)
	ws.MustDestroy()

	plan(alb.route("x", `hosts = ["a.x.io", "*.y.io"]`)+alb.route("y", `hosts = ["*.x.io", "a.y.io"]`), "2 to add") // Both are split, and each part nests.
	plan(alb.route("app", onHosts("app.io"), `methods = ["GET"]`)+alb.route("app-canary", onHosts("app.io"), `headers = { X-Canary = ["1"] }`, "depends_on = [appexposure_route.app]"),
		`Route "app-canary" leaves some of its requests`, "their names decide", "give this route that one's conditions too")
	plan(alb.route("late", `hosts = ["shop.example.com"]`, pin(300)), `Route "late" would never receive a request`, "priority below 200")
	plan(alb.route("clash", `hosts = ["new.example.com"]`, pin(200)), "Priority 200 is taken")

	alb.Wire.SetRuleQuota(4)
	plan(alb.route("p", `hosts = ["p.example.com"]`)+alb.route("q", `hosts = ["q.example.com"]`), "would pass its quota of 4 rules")
	alb.Wire.SetRuleQuota(3)
	alb.refusing(ws, alb.route("p", `hosts = ["p.example.com"]`), "would pass its quota of 3 rules", "Service Quotas")
}

func TestABalancerWithAHundredTargetGroupsTakesNoRoute(t *testing.T) {
	t.Parallel()
	alb := newSharedALB(t)
	for n := range int32(20) {
		split := &elbtypes.ForwardActionConfig{}
		for range 5 {
			split.TargetGroups = append(split.TargetGroups, elbtypes.TargetGroupTuple{TargetGroupArn: new(alb.Group(alb.Balancer)), Weight: new(int32(1))})
		}
		alb.Rule(alb.ListenerARN, n+1, []elbtypes.Action{{Type: "forward", ForwardConfig: split}}, lab.Paths(fmt.Sprint("/", n)))
	}
	alb.refusing(alb.Workspace(), alb.route("web", at("/web")), "would pass its quota of 100 target groups", "use another balancer")
}

func TestRoutesThatNestAndFitGetNoWarning(t *testing.T) {
	t.Parallel()
	alb := newSharedALB(t)
	alb.Wire.SetRuleQuota(4)
	ws := alb.Workspace()
	config := alb.route("api", at("/api")) + alb.route("all", "depends_on = [appexposure_route.api]") +
		alb.route("v2", at("/api/v2"), "depends_on = [appexposure_route.all]")
	if applied := ws.MustApply(config); applied.Says("Warning: Route") || applied.Says("quota") {
		t.Errorf("the apply warned:\n%s", applied.Output)
	}
	ws.MustWrite(config + alb.route("v3", at("/api/v3")))
	ws.Must(ws.Plan(), "http://example.com/api/v3 now:", `by route "api" then:`)
}

func TestARouteWithNoPlaceIsRefusedUntilItIsPinned(t *testing.T) {
	t.Parallel()
	alb := newSharedALB(t)
	ws := alb.Workspace()
	alb.Rule(alb.ListenerARN, 30, lab.Forward(alb.Group(alb.Balancer)), lab.Paths("/*"))
	alb.refusing(ws, alb.route("web", at("/web")), "Automatic routes start at 50", "ahead of the rule at priority 30")
	ws.MustApply(alb.route("web", at("/web"), pin(29)))
	alb.wantTraffic(map[string]string{"/web": "web:80"})
}
