package acceptance_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/acm"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	elbtypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/appexposure/terraform-provider-appexposure/internal/command/commandtest"
	"github.com/appexposure/terraform-provider-appexposure/internal/lab"
	"github.com/appexposure/terraform-provider-appexposure/internal/lab/labtest"
)

// drawnRoutes are by name. A name that begins with "m" is a member of the set, and any other a resource in a module.
type drawnRoutes map[string]map[string]any

func (routes drawnRoutes) edit(random *rand.Rand, namespace string) {
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	for edits := 0; edits < 3 || len(routes) < 5; edits++ {
		name := pick("m1", "m2", "m3", "m4", "r1", "r2", "r3", "r4")
		route := maps.Clone(routes[name])
		switch edit := random.IntN(5); {
		case route != nil && edit == 0:
			delete(routes, name)
			continue
		case route == nil:
			route = map[string]any{"service": map[string]any{"namespace": namespace, "name": "web", "port": 80}, "fixed_response": nil}
			fallthrough
		case edit <= 2:
			route["hosts"], route["path"] = []string{pick("a.io", "a.io", "*.a.io", "www.a.io")}, pick("/", "/api", "/api/v2", "/admin")
			route["strip_prefix"] = route["path"] != "/" && random.IntN(3) == 0
		case edit == 3:
			route["service"] = map[string]any{"namespace": namespace, "name": pick("web", "api"), "port": 8080}
		default:
			route["fixed_response"] = map[string]any{"status": 503}
		}
		// A route in the very place of another would be a duplicate.
		if !slices.ContainsFunc(slices.Collect(maps.Keys(routes)), func(other string) bool {
			return other != name && fmt.Sprint(routes[other]["hosts"], routes[other]["path"]) == fmt.Sprint(route["hosts"], route["path"])
		}) {
			routes[name] = route
		}
	}
}

func TestTheDiffOfRandomEditsOfRoutesIsExact(t *testing.T) {
	t.Parallel()
	a := sharedALBAt(t, labtest.New(t), labtest.HTTPS)
	a.attributes("web")
	a.attributes("api")
	a.Rule(a.ListenerARN, 7, lab.Forward(a.Group(a.Balancer)), lab.Paths("*.png"))
	ws := a.Workspace()
	ok(ws, ws.WriteFile("app/main.tf", lab.RequiredProviders+`
		variable "route" {}
		resource "appexposure_route" "it" {
			name           = var.route.name
			listener_arn   = var.route.listener_arn
			hosts          = var.route.hosts
			path           = var.route.path
			service        = var.route.service
			strip_prefix   = var.route.strip_prefix
			fixed_response = var.route.fixed_response
			switch_delay   = "0s"
		}`))(t)
	ws.MustWrite(fmt.Sprintf(`
		locals { routes = jsondecode(file("routes.json")) }
		module "app" {
			source   = "./app"
			for_each = { for name, route in local.routes : "${name}.[\"]" => merge(route, { name = name }) if startswith(name, "r") }
			route    = merge(each.value, { listener_arn = %[1]q })
		}
		resource "appexposure_route_set" "shop" {
			name         = "shop"
			listener_arn = %[1]q
			routes       = { for name, route in local.routes : name => merge(route, { switch_delay = "0s" }) if startswith(name, "m") }
		}`, a.ListenerARN))
	ws.Must(ws.Run("get"))
	random, routes, changes := rand.New(rand.NewPCG(2, 6)), drawnRoutes{}, 0
	for range 1 + *diffEdits {
		routes.edit(random, a.Namespace)
		ok(ws, ws.WriteFile("routes.json", string(ok(json.Marshal(routes))(t))))(t)
		changes += min(len(a.applyAsTheDiffSays(ws).Changes), 1)
	}
	if changes < 2 {
		t.Errorf("only %d edits changed a request", changes)
	}
}

func TestTheDiffReadsMovesImportsReplacementsAndUnknownValues(t *testing.T) {
	t.Parallel()
	a := sharedALBAt(t, labtest.New(t), labtest.HTTPS)
	group := a.Group(a.Balancer)
	theirs := a.Rule(a.ListenerARN, 7, lab.Forward(group), lab.Hosts("b.io"), lab.Paths("/api", "/api/*"))
	ws, host := a.Workspace(), onHosts("a.io")
	web, api, old := a.route("web", host, `except_paths = ["/admin"]`), a.route("api", host, at("/api")), a.route("old", onHosts("c.io"), at("/old"))
	admin := func(cidr string) string {
		return a.route("admin", host, at("/admin"), `otherwise = "deny"`, fmt.Sprintf("source_cidrs = [%q]", cidr))
	}
	ws.MustApply(web + api + admin("10.0.0.0/8") + old)

	rest := admin("10.0.0.0/16") + strings.Replace(old, `"old" {`, `"renamed" {`, 1) + strings.Replace(web, `"web" {`, `"site" {`, 1) +
		a.route("taken", onHosts("b.io"), `paths = ["/api", "/other"]`, pin(7), noService, fmt.Sprintf("backends = { default = { target_group_arn = %q } }", group))
	ws.MustWrite(api + rest + fmt.Sprintf(`
		moved {
			from = appexposure_route.web
			to   = appexposure_route.site
		}
		import {
			to = appexposure_route.taken
			id = %q
		}`, theirs))
	var examples []string
	for _, change := range a.applyAsTheDiffSays(ws, "-replace=appexposure_route.api").Changes {
		examples = append(examples, change.ExampleURL+" "+change.Examples[0].SourceIP)
	}
	wantEqual(t, "the changes", examples, []string{"https://b.io/other ", "https://a.io/admin 10.1.0.0"})

	ws.MustWrite(rest + `resource "terraform_data" "host" { input = "d.io" }` + "\n" +
		a.route("late", "hosts = [terraform_data.host.output]") + a.route("api", host, at("/api"), `health_check = { pth = "/up" }`, `query = { key = [sensitive("s3cret")] }`) +
		a.set(a.member("new", onHosts("e.io"), `query = { pass = [sensitive("s3cret2")] }`)))
	wantSaid(t, commandtest.Run(t, a.savedPlan(ws), a.atTheWire("diff", "-")...), 2,
		"https://e.io/?pass=(sensitive) now:", "error: not_judged appexposure_route.late has a listener or conditions that are not known until apply",
		"error: unknown_key", `In appexposure_route.api, health_check has no key "pth", and the CLI has dropped it. The nearest known key is "path".`)
}

func wantSaid(t *testing.T, result commandtest.Result, status int, texts ...string) {
	t.Helper()
	said := strings.Join(strings.Fields(result.Out+result.Err), " ")
	lacking := slices.DeleteFunc(texts, func(text string) bool { return strings.Contains(said, text) })
	if len(lacking) > 0 || result.Status != status {
		t.Errorf("got the status %d, want %d. The output lacks %q:\n%s%s", result.Status, status, lacking, result.Out, result.Err)
	}
}

func TestAuditExplainAndDiffOnALiveListenerOfTwoTeams(t *testing.T) {
	t.Parallel()
	a := sharedALBAt(t, labtest.New(t), labtest.HTTPS)
	owner := func(name string) string { return fmt.Sprintf("provider \"appexposure\" { owner = %q }\n", name) }
	a.Workspace().MustApply(owner("shop") + a.route("web", onHosts("a.io")) + a.route("lost", onHosts("b.io")) +
		a.route("paged", onHosts("c.io"), "fixed_response = { status = 503 }"))
	a.WaitHealthy(a.ListenerARN, "https://a.io/")
	ok(a.ELB.DeleteRule(t.Context(), &elbv2.DeleteRuleInput{RuleArn: a.rule("lost").RuleArn}))(t)
	a.Rule(a.ListenerARN, 5, lab.Forward(a.Group(a.Balancer)), lab.Paths("/empty"))
	a.Rule(a.Listener(a.Balancer, 80), 1, []elbtypes.Action{{Type: "redirect", RedirectConfig: &elbtypes.RedirectActionConfig{
		Protocol: new("HTTPS"), Port: new("443"), StatusCode: "HTTP_301",
	}}}, lab.Paths("/*"))

	audit := commandtest.Run(t, "", a.atTheWire("audit", "--listener", a.Name+":443", "--fail-on", "leftover")...)
	wantSaid(t, audit, 2, "web (shop) host a.io a forward to "+a.Namespace+"/web:80", "warning: no_healthy_target", `was made for route "lost" of owner "shop"`)
	if strings.Count(audit.Out, "leftover") != 1 {
		t.Errorf("want one leftover:\n%s", audit.Out)
	}
	wantSaid(t, commandtest.Run(t, "", a.atTheWire("explain", "http://a.io/cart", "--listener", a.Name)...), 0,
		"sent on to: https://a.io/cart", `route "web" of owner "shop"`, "web:80 gets 100%: 1 healthy")
	wantSaid(t, commandtest.Run(t, "", a.atTheWire("audit", "--listener", a.Name+"x")...), 1, "Check the name, --region")
	wantSaid(t, commandtest.Run(t, "", a.atTheWire("audit", "--listener", a.Name+":8443")...), 1, "there is no listener")

	// The provider would refuse this plan, so it is made while the listener cannot be read.
	search := a.Workspace()
	search.MustWrite(owner("search") + a.route("search", onHosts("a.io"), at("/search")))
	allow := a.Wire.Before(func(call lab.Call) lab.Fault {
		return map[bool]lab.Fault{true: lab.Forbidden}[call.Action == "DescribeRules"]
	})
	plan := a.savedPlan(search)
	wantSaid(t, commandtest.Run(t, plan, a.atTheWire("diff", "-")...), 1, "DescribeRules", "The command needs elasticloadbalancing:Describe*")
	allow()
	wantSaid(t, commandtest.Run(t, plan, a.atTheWire("diff", "-")...), 2, "error: takes_from_owner", `owner "shop"`)

	search.MustWrite(owner("search") + a.route("incident", onHosts("a.io"), pin(1), "override = true", noService, "fixed_response = { status = 503 }"))
	wantSaid(t, commandtest.Run(t, a.savedPlan(search), a.atTheWire("diff", "-")...), 0, "warning: hidden", `then: a fixed 503, by route "incident" of owner "search"`)
}

func TestAnAuditOfTheRegionChecksQuotasCertificatesAndLeftovers(t *testing.T) {
	t.Parallel()
	site := labtest.NewLab(t) // It would see every other test's balancers.
	a, gone := sharedALBAt(t, site, labtest.HTTPS), sharedALBAt(t, site)
	manager := acm.New(acm.Options{
		Region: lab.Region, BaseEndpoint: &a.Lab.AWSEndpoint, Credentials: credentials.NewStaticCredentialsProvider(lab.AccessKeyID, "lab", ""),
	})
	certificate := ok(manager.RequestCertificate(t.Context(), &acm.RequestCertificateInput{DomainName: new("a.io")}))(t).CertificateArn
	ok(a.ELB.ModifyListener(t.Context(), &elbv2.ModifyListenerInput{ListenerArn: &a.ListenerARN, Certificates: []elbtypes.Certificate{{CertificateArn: certificate}}}))(t)
	a.Wire.SetRuleQuota(5)
	ws := a.Workspace()
	ws.MustApply(a.route("web", onHosts("a.io", "b.io")) + gone.route("orphan", onHosts("c.io")) + gone.route("unbound", onHosts("d.io")) + fmt.Sprintf(`
		data "appexposure_route_table" "it" {
			listener_arn   = %q
			check_balancer = true
			depends_on     = [appexposure_route.web]
		}
		output "kinds" { value = join(" ", data.appexposure_route_table.it.findings[*].kind) }`, a.ListenerARN))
	wantEqual(t, "the table's findings", ws.MustOutput("kinds"), "near_quota uncovered_host")

	group := gone.group("unbound").TargetGroupArn
	ok(a.ELB.DeleteListener(t.Context(), &elbv2.DeleteListenerInput{ListenerArn: &gone.ListenerARN}))(t)
	ok(a.ELB.DeleteTargetGroup(t.Context(), &elbv2.DeleteTargetGroupInput{TargetGroupArn: group}))(t)
	wantSaid(t, commandtest.Run(t, "", a.atTheWire("audit", "--fail-on", "warning")...), 2,
		"is at 1 of its quota of 5 rules", "covers b.io, so", `was made for route "orphan"`, "is for target group ax-unbound-")
	wantSaid(t, commandtest.Run(t, "", a.atTheWire("explain", "https://a.io/")...), 0, `route "web"`)
}

func TestASetsExpectationsFailOnlyThePlanThatBreaksThem(t *testing.T) {
	t.Parallel()
	a := newSharedALB(t, labtest.HTTPS)
	ws, host := a.Workspace(), onHosts("a.io")
	a.Workspace().MustApply(a.route("blog", onHosts("b.io")))
	set := func(apiPath, more string) string {
		return adding(a.set(a.member("web", host), a.member("api", host, at(apiPath), "strip_prefix = true")), `expect = [
			{ url = "https://a.io/api/orders", method = "POST", route = "api", backend_path = "/orders", login = false },
			{ url = "https://b.io/", route = "blog" },
			{ url = "https://c.io/", source_ip = "198.51.100.7", status = 404 },`+more+"]")
	}
	if result := ws.MustApply(set("/api", "")); result.Says("expected answer") {
		t.Errorf("an expectation that is met has a warning:\n%s", result.Output)
	}
	a.refusing(ws, set("/v2", ""), `POST https://a.io/api/orders should be served by route "api" and reach its backend as /orders`, `(route "web")`)

	ws.Must(ws.MustApply(set("/api", `{ url = "https://b.io/", login = true }`)), "Warning: A request does not get the expected answer", "https://b.io/ should meet a login")
	ws.Must(ws.MustPlanEmpty(), "That is so already")
	wantSaid(t, commandtest.Run(t, a.savedPlan(ws), a.atTheWire("diff", "-")...), 0, "warning: expectation_failed", "https://b.io/ should meet a login")
	ws.MustWrite(set("/api", `{ url = "https://b.io/", logn = true }`))
	ws.MustFail(ws.Plan(), `expect[3] has no key "logn". The nearest known key is "login".`)
}
