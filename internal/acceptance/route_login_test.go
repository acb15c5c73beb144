package acceptance_test

import (
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	elbtypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/appexposure/terraform-provider-appexposure/internal/lab"
	"github.com/appexposure/terraform-provider-appexposure/internal/lab/dataplane"
	"github.com/appexposure/terraform-provider-appexposure/internal/lab/labtest"
)

const (
	tokenCheck   = `jwt = { issuer = "https://id.example.com", jwks_url = "https://id.example.com/keys", audiences = ["api"] }`
	userPoolARN  = "arn:aws:cognito-idp:eu-west-1:111122223333:userpool/eu-west-1_abc"
	cognitoLogin = `login = { cognito = { user_pool_arn = "` + userPoolARN + `", client_id = "app", domain = "shop" } }`
)

// serveIssuer starts an identity provider that a workspace trusts. It has a discovery document and nothing more.
func serveIssuer(t *testing.T, ws *labtest.Workspace) *httptest.Server {
	t.Helper()
	mux := http.NewServeMux()
	mux.HandleFunc("/.well-known/openid-configuration", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `{"issuer": "https://%s", "authorization_endpoint": "https://%[1]s/authorize", "token_endpoint": "https://%[1]s/token",
			"userinfo_endpoint": "https://%[1]s/me"}`, r.Host)
	})
	server := httptest.NewTLSServer(mux)
	t.Cleanup(server.Close)
	ws.Env["SSL_CERT_FILE"] = filepath.Join(t.TempDir(), "issuer.pem")
	ok(ws, os.WriteFile(ws.Env["SSL_CERT_FILE"], pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600))(t)
	return server
}

// neverOpen runs a change, and checks after every write that no URL reaches a backend without a login.
func (a *sharedALB) neverOpen(urls []string, change func()) {
	a.t.Helper()
	var requests []dataplane.Request
	for _, request := range requestsFor(urls) {
		requests = append(requests, dataplane.Request{URL: ok(url.Parse(request.URL))(a.t), Method: http.MethodGet})
	}
	defer a.Wire.AfterWrite(func(write lab.Call) {
		listener, err := a.Lab.AWS.Listener(a.ListenerARN)
		if err != nil {
			a.t.Error(err)
			return
		}
		for _, request := range requests {
			if decision := listener.Decide(request); decision.Shares != nil && decision.Login == nil {
				a.t.Errorf("after %s, %s is open", write, request.URL)
			}
		}
	})()
	change()
}

func TestALoginHoldsThroughEveryChangeAndKeepsItsSecret(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "darwin" {
		t.Skip("Go does not read SSL_CERT_FILE on macOS")
	}
	site := labtest.New(t)
	watchPermissions(t, site)
	alb, ws := sharedALBAt(t, site, labtest.HTTPS), exampleWorkspace(t, site, "guides/logins")
	issuer, log := serveIssuer(t, ws), filepath.Join(t.TempDir(), "trace.log")
	alb.attributes("web")
	ws.Env["TF_LOG_PROVIDER"], ws.Env["TF_LOG_PATH"] = "trace", log
	ws.Env["TF_VAR_listener_arn"], ws.Env["TF_VAR_issuer"], ws.Env["TF_VAR_client_secret"] = alb.ListenerARN, issuer.URL+"/", "canary-secret-one"
	override := func(lines ...string) {
		ok(ws, ws.WriteFile("lab_override.tf", fmt.Sprintf(`
			resource "appexposure_route" "orders" {
				switch_delay = "0s"
				%s
			}
			resource "appexposure_route" "health" { %[2]s }
			resource "appexposure_route" "api" { %[2]s }`, strings.Join(lines, "\n"), alb.service("web", "80"))))(t)
	}
	secrets := func() (all []string) {
		for _, rule := range alb.Rules(alb.ListenerARN) {
			if secret := alb.ClientSecret(*rule.RuleArn); secret != "" {
				all = append(all, secret)
			}
		}
		return all
	}
	const orders = "https://orders.example.com"
	var seen strings.Builder

	override(alb.service("web", "80"))
	seen.WriteString(ws.MustFail(ws.Apply("-target=appexposure_route.orders"), "Cannot discover the endpoints", "says that the issuer is").Output)
	wantEqual(t, "writes", len(alb.Wire.Calls().Writes()), 0)

	ws.Env["TF_VAR_issuer"] = issuer.URL
	alb.neverOpen([]string{orders, orders + "/api/x", "https://h5.example.com/"}, func() {
		seen.WriteString(ws.Must(ws.Plan("-out=saved")).Output + ws.Must(ws.Run("show", "-json", "saved")).Stdout + ws.Must(ws.Apply("saved")).Output)
		var logins []elbtypes.ActionTypeEnum
		for _, answer := range alb.ResolveAll(alb.ListenerARN, requestsFor([]string{orders + "/oauth2/idpresponse", orders + "/api/x", orders + "/api/health"})...) {
			logins = append(logins, answer.Login)
		}
		wantEqual(t, "the logins", logins, []elbtypes.ActionTypeEnum{"authenticate-oidc", "jwt-validation", ""})
		wantEqual(t, "the token endpoint", *alb.rule("orders").Actions[0].AuthenticateOidcConfig.TokenEndpoint, issuer.URL+"/token")

		ws.Env["TF_VAR_client_secret"], ws.Env["TF_VAR_client_secret_version"] = "canary-secret-two", "2"
		seen.WriteString(ws.Must(ws.Apply()).Output)
		wantEqual(t, "the secrets", secrets(), []string{"canary-secret-two"})

		issuer.Close()
		override(alb.service("web", "8080"), `hosts = concat(["orders.example.com"], [for i in range(6) : "h${i}.example.com"])`)
		seen.WriteString(ws.Must(ws.Apply()).Output)
		wantEqual(t, "the secrets", secrets(), []string{"canary-secret-two", "canary-secret-two"})
	})
	seen.WriteString(ws.MustPlanEmpty().Output + ws.MustState() + string(ok(os.ReadFile(log))(t)))
	if before, _, leaked := strings.Cut(seen.String(), "canary-secret"); leaked {
		t.Errorf("the secret reached the plan, state, output or log, after: %s", before[max(0, len(before)-200):])
	}
}

func TestNoHoleOpensBeneathALoginByAccident(t *testing.T) {
	t.Parallel()
	alb := newSharedALB(t, labtest.HTTPS)
	ws := alb.Workspace()
	host := onHosts("shop.example.com")
	status, fallback := alb.route("status", host, at("/status")), alb.route("fallback")
	ws.MustApply(alb.route("web", host) + status + fallback)
	guarded := alb.route("web", host, cognitoLogin) + fallback
	alb.refusing(ws, guarded+status, `Error: Route "status" would let requests past the login of route "web"`, "https://shop.example.com/status", isPublic)
	guarded += adding(status, isPublic)
	ws.MustApply(guarded)

	alb.refusing(ws, guarded+alb.route("api", host, at("/api")), `Error: Route "api" would let requests past the login`)

	byHand := []elbtypes.Action{alb.rule("web").Actions[0], alb.rule("fallback").Actions[0]}
	byHand[1].Order = new(int32(2))
	ok(alb.ELB.ModifyRule(t.Context(), &elbv2.ModifyRuleInput{RuleArn: alb.rule("fallback").RuleArn, Actions: byHand}))(t)
	alb.refusing(ws, guarded, `Error: Route "fallback" would lose its login`)
}

func wantSilence(t *testing.T, ws *labtest.Workspace, text string) {
	t.Helper()
	if result := ws.Must(ws.Plan()); result.Says(text) {
		t.Errorf("the plan says %q:\n%s", text, result.Output)
	}
}

func TestNarrowingALoginIsRefusedWhereItLeavesTheBackendOpen(t *testing.T) {
	t.Parallel()
	alb := newSharedALB(t, labtest.HTTPS)
	ws, open := alb.Workspace(), alb.route("web")
	admin := func(lines ...string) string {
		return alb.route("admin", append(lines, cognitoLogin, alb.service("web", "8080"))...)
	}
	const both, opens = `paths = ["/admin", "/staff"]`, `would open requests that meet`
	ws.MustApply(admin(both))
	ws.MustApply(open + admin(both))

	alb.refusing(ws, open+admin(`paths = ["/admin", "/staf"]`), `Error: Changing route "admin" `+opens, "/staff meets that guard now")
	alb.refusing(ws, open+admin(both, onHosts("new.example.com")), `Error: Changing route "admin" `+opens, `except_paths = ["/admin", "/staff"]`)
	alb.refusing(ws, open+admin(both, fmt.Sprintf("listener_arn = %q", alb.ALB(labtest.HTTPS).ListenerARN)), `Error: Removing route "admin" from`, opens)
	ws.MustWrite(open + admin(`paths = ["/admin", "/staff", "/more"]`))
	wantSilence(t, ws, opens)

	// Another backend may get the requests. The plan says so.
	ws.MustWrite(alb.route("web", alb.service("other", "80")) + admin(`paths = ["/admin"]`))
	ws.Must(ws.Plan(), "https://example.com/staff now: a login at Cognito's shop")
}

func TestALoginThatAllowsEveryoneCountsAsNone(t *testing.T) {
	t.Parallel()
	alb := newSharedALB(t, labtest.HTTPS)
	ws, allow := alb.Workspace(), strings.Replace(cognitoLogin, "{", `{ on_unauthenticated = "allow",`, 1)
	// The two share only the callback, and the one that allows everyone has it.
	blog := alb.route("blog", at("/blog"), allow, pin(1))
	live := blog + alb.route("web", at("/admin"), cognitoLogin, pin(10))
	ws.MustApply(live)
	ws.MustApply(live + alb.route("news", at("/news"), allow, pin(3)))

	alb.refusing(ws, live+alb.route("news", at("/admin/news"), allow, pin(3)), `Error: Route "news" would let requests past the login of route "web"`)
	ws.MustWrite(blog + alb.route("web", at("/admin"), allow, pin(10)))
	ws.MustFail(ws.Plan(), `Route "web" would lose its login`, `with no on_unauthenticated = "allow"`)
}

// oidcLogin has all of its endpoints, so nothing is discovered.
func oidcLogin(secret string) string {
	return `login = { oidc = { issuer = "https://id.example.com", client_id = "app", client_secret_wo_version = 1, client_secret_wo = ` + secret +
		`, authorization_endpoint = "https://id.example.com/a", token_endpoint = "https://id.example.com/t", user_info_endpoint = "https://id.example.com/u" } }`
}

func TestALoginForAnotherClientNeedsItsSecret(t *testing.T) {
	t.Parallel()
	alb := newSharedALB(t, labtest.HTTPS)
	ws := alb.Workspace()
	ws.MustApply(alb.route("web", oidcLogin(`"one"`)))
	ws.MustWrite(alb.route("web", oidcLogin("null")))
	ws.MustPlanEmpty()
	for old, changed := range map[string]string{"version = 1": "version = 2", `.com",`: `.org",`, `"app"`: `"other"`, `/t"`: `/token"`} {
		ws.MustWrite(alb.route("web", strings.Replace(oidcLogin("null"), old, changed, 1)))
		ws.MustFail(ws.Plan(), "The login needs its client secret")
	}
}

func TestASetRemovesALoginOnlyWhereItsBackendStaysShut(t *testing.T) {
	t.Parallel()
	alb := newSharedALB(t, labtest.HTTPS)
	ws, open := alb.Workspace(), alb.route("open", at("/a"))
	docs, drafts := alb.member("docs", at("/docs")), alb.member("drafts", at("/docs/drafts"), cognitoLogin)
	admin := func(name string) string {
		return alb.member(name, at("/a/admin"), cognitoLogin, alb.service("open", "80"))
	}
	ws.MustApply(alb.set(docs, admin("admin"), drafts))
	ws.MustApply(open + alb.set(docs, admin("admin"), drafts))

	ws.MustWrite(open + alb.set(docs, admin("renamed")))
	ws.Must(ws.Plan(), fmt.Sprintf(`/docs/drafts now: a login at Cognito's shop, then a forward to %[1]s/drafts:80, by route "drafts"
		then: a forward to %[1]s/docs:80, by route "docs"`, alb.Namespace))
	for _, config := range []string{open, open + alb.set(docs, drafts)} {
		alb.refusing(ws, config, `Error: Removing route "admin" from`, `except_paths = ["/a/admin"]`)
	}
}

// behindCognito is a forward with a login before it.
func behindCognito(groupARN string) []elbtypes.Action {
	forward := lab.Forward(groupARN)[0]
	forward.Order = new(int32(2))
	return []elbtypes.Action{{Type: "authenticate-cognito", Order: new(int32(1)), AuthenticateCognitoConfig: &elbtypes.AuthenticateCognitoActionConfig{
		UserPoolArn: new(userPoolARN), UserPoolClientId: new("app"), UserPoolDomain: new("shop"),
	}}, forward}
}

func TestAPinAheadOfAnotherToolsLoginIsRefused(t *testing.T) {
	t.Parallel()
	alb := newSharedALB(t, labtest.HTTPS)
	ws := alb.Workspace()
	alb.peerRoute(peerRoute{Name: "admin", Priority: 10, Actions: behindCognito, NoBinding: true})
	const strict, opens = "provider \"appexposure\" { strict = true }\n", `Route "web" would let requests past the login of the rule at priority 10`
	ws.MustApply(alb.route("web", pin(20)))

	ws.MustWrite(strict + alb.route("web", pin(5)))
	ws.MustFail(ws.Plan(), "Error: "+opens)
	ws.MustWrite(strict + alb.route("web", pin(5), "public = true"))
	wantSilence(t, ws, opens)
	ws.MustWrite(alb.set(alb.member("other", at("/admin/x"), pin(5))))
	ws.Must(ws.Plan(), `Route "other" would let requests past the login of the rule`)
	alb.refusing(ws, alb.route("web", pin(5)), "Warning: "+opens, "Error: "+opens)
}

func TestTheSecretOfAMembersLoginLeaksNowhere(t *testing.T) {
	t.Parallel()
	alb := newSharedALB(t, labtest.HTTPS)
	ws, log := alb.Workspace(), filepath.Join(t.TempDir(), "trace.log")
	ws.Env["TF_LOG_PROVIDER"], ws.Env["TF_LOG_PATH"] = "trace", log
	const variable = "variable \"secret\" {\ntype = string\nephemeral = true\n}\n"
	var seen strings.Builder
	for _, version := range []string{"1", "2"} {
		ws.Env["TF_VAR_secret"] = "canary-secret-" + version
		ws.MustWrite(variable + adding(alb.set(alb.member("web", strings.Replace(oidcLogin("null"), "version = 1", "version = "+version, 1))),
			"client_secrets_wo = { web = var.secret }"))
		seen.WriteString(ws.Must(ws.Plan("-out=saved")).Output + ws.Must(ws.Run("show", "-json", "saved")).Stdout + ws.Must(ws.Apply("saved")).Output + ws.MustState())
		wantEqual(t, "the secret", alb.ClientSecret(*alb.rule("web").RuleArn), ws.Env["TF_VAR_secret"])
	}
	seen.WriteString(ws.MustPlanEmpty().Output + string(ok(os.ReadFile(log))(t)))
	if before, _, leaked := strings.Cut(seen.String(), "canary-secret"); leaked {
		t.Errorf("the secret reached the plan, state, output or log, after: %s", before[max(0, len(before)-200):])
	}
}

func TestNoWayOfOpeningALoginIsSilent(t *testing.T) {
	t.Parallel()
	alb := newSharedALB(t, labtest.HTTPS)
	ws, web := alb.Workspace(), alb.route("web", onHosts("shop.example.com"), pin(20), "public = true")
	admin, set := alb.route("admin", at("/admin"), cognitoLogin, pin(10)), alb.set(alb.member("docs", onHosts("docs.io"), cognitoLogin))
	ws.MustApply(web + admin + set)

	ws.MustWrite(web + set + alb.route("admin", at("/admin"), cognitoLogin))
	ws.Must(ws.Plan(), "https://shop.example.com/admin now: a login", `https://shop.example.com/admin goes to route "web"`)

	const later, unknownHost = "resource \"terraform_data\" \"host\" { input = \"docs.io\" }\n", "hosts = [terraform_data.host.output]"
	ws.MustWrite(later + web + alb.route("admin", at("/admin"), pin(10), `routing_mode = "host"`, unknownHost) + alb.set(alb.member("docs", `routing_mode = "host"`, unknownHost)))
	ws.MustFail(ws.Plan(), `Route "admin" would lose its login`, `Route "docs" would lose its login`)

	ok(alb.ELB.ModifyListener(t.Context(), &elbv2.ModifyListenerInput{ListenerArn: &alb.ListenerARN, DefaultActions: behindCognito(alb.Group(alb.Balancer))}))(t)
	const gone = "arn:aws:elasticloadbalancing:" + lab.Region + ":" + lab.Account + ":targetgroup/gone/0123456789abcdef"
	ws.MustWrite(web + admin + set + alb.route("news", at("/news"), "service = null", fmt.Sprintf("backends = { old = { target_group_arn = %q } }", gone)))
	ws.Must(ws.Plan(), `Route "news" would let requests past the login of the default rule`, `Backend "old" has no target group`)
}
