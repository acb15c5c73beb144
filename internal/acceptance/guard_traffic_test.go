package acceptance_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/appexposure/terraform-provider-appexposure/internal/lab"
	"github.com/appexposure/terraform-provider-appexposure/internal/lab/labtest"
	"github.com/appexposure/terraform-provider-appexposure/internal/lab/load"
)

// guardedApps are apps, each with an open / and a login on /admin to one Service, as separate resources.
type guardedApps struct {
	*sharedALB
	ws      *labtest.Workspace
	traffic *labtest.Traffic
	count   int
	// key begins the for_each keys, exception is a further line for the open routes, and order one for the logins.
	key, domain, exception, order string
}

func newGuardedApps(t *testing.T, count int) *guardedApps {
	alb := newSharedALB(t, labtest.HTTPS)
	return &guardedApps{sharedALB: alb, ws: alb.Workspace(), traffic: alb.Serve(alb.Balancer, laggingPlane), count: count, key: "app", domain: "a.io"}
}

// config has the logins wait for a client that takes a while to make.
func (g *guardedApps) config() string {
	each := fmt.Sprintf(`for_each = { for i in range(%d) : "%s-${i}" => i }`, g.count, g.key)
	host := onHosts("app-${each.value}." + g.domain)
	return g.route("web", each, host, `name = "web-${each.value}"`, g.exception) +
		g.route("admin", each, host, `name = "admin-${each.value}"`, at("/admin"), g.service("web", "80"), g.order,
			strings.Replace(cognitoLogin, `"app"`, "terraform_data.client.id", 1)) + `
		resource "terraform_data" "client" {
			provisioner "local-exec" { command = "sleep 3" }
		}
		`
}

// stayingShut fails the test if a request for /admin gets to the app: under load, or after any write.
func (g *guardedApps) stayingShut(change func()) {
	var urls []string
	var requests []load.Request
	for i := range g.count {
		for _, domain := range []string{"a.io", "b.io"} {
			url := fmt.Sprintf("https://app-%d.%s/admin", i, domain)
			urls, requests = append(urls, url), append(requests, answeredBy(url, "302", "403", "404"))
		}
	}
	g.traffic.LosingNothing(func() { g.neverOpen(urls, change) }, requests...)
}

func (g *guardedApps) wantServed() {
	g.t.Helper()
	want := map[string]string{}
	for i := range g.count {
		host := fmt.Sprintf("app-%d.%s", i, g.domain)
		want[host+"/"], want[host+"/admin"] = "web:80", "login, web:80"
	}
	g.wantAnswers(want)
}

// applyTwiceAtMost follows the advice of a create that the CLI has begun long before the delete which it succeeds.
func applyTwiceAtMost(ws *labtest.Workspace, config string, args ...string) (first lab.Result) {
	ws.MustWrite(config)
	first = ws.Apply(args...)
	if first.Err != nil {
		ws.MustFail(first, "If the block or its key was renamed, apply again")
		ws.Must(ws.Apply(args...))
	}
	return first
}

// Each case has more apps than the CLI has slots, so their changes cannot all be begun together.
func TestGuardedAppsStayShutThroughTheirLives(t *testing.T) {
	life := func(t *testing.T, parallelism string, count int) {
		apps := newGuardedApps(t, count)
		ws := apps.ws
		apps.stayingShut(func() {
			ws.MustWrite(apps.config())
			apps.exception = exceptionIn(t, ws.MustFail(ws.Apply(parallelism), "could be live before", "appexposure_route_set"))
			apps.wantObjects(0, 0, 0)
			wantNoWarning(t, ws.MustApply(apps.config(), parallelism))
		})
		apps.wantServed()

		apps.key = "renamed"
		apps.stayingShut(func() { applyTwiceAtMost(ws, apps.config(), parallelism) })
		apps.wantServed()

		apps.domain = "b.io"
		apps.stayingShut(func() { wantNoWarning(t, ws.MustApply(apps.config(), parallelism)) })
		apps.wantServed()

		apps.stayingShut(func() { wantNoWarning(t, ws.Must(ws.Destroy(parallelism))) })
		apps.wantObjects(0, 0, 0)
	}
	startFirst(t, func() { sideBySide(t, map[string]int{"-parallelism=10": 15, "-parallelism=1": 3}, life) })
}

// With the logins made first, the open routes need no exception. 0.2.0 has left its apps that way too.
func TestGuardedAppsWithNoExceptionAreToldToAddOne(t *testing.T) {
	t.Parallel()
	apps := newGuardedApps(t, 6) // Their routes are more than the CLI's slots.
	ws := apps.ws
	apps.stayingShut(func() {
		ws.MustApply(apps.config(), "-target=appexposure_route.admin")
		apps.order = "depends_on = [appexposure_route.web]" // So a destroy begins with the logins.
		wantNoWarning(t, ws.MustApply(apps.config()))

		const replace = `-replace=appexposure_route.admin["app-3"]`
		ws.MustFail(ws.Apply(replace), `Error: Removing route "admin-3"`, exceptAdmin)
		apps.domain = "b.io"
		apps.refusing(ws, apps.config(), exceptAdmin)
		apps.domain = "a.io"
		ws.MustWrite(apps.config())
		refusal := ws.MustFail(ws.Destroy(), "Error: Removing route", "Apply that line first")
		apps.wantServed()

		apps.exception = exceptionIn(t, refusal)
		wantNoWarning(t, ws.MustApply(apps.config()))
		ws.Must(ws.Apply(replace), "1 added, 0 changed, 1 destroyed")
		apps.wantServed()
		ws.MustDestroy()
	})
	apps.wantObjects(0, 0, 0)
}
