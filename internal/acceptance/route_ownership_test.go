package acceptance_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	elbtypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/appexposure/terraform-provider-appexposure/internal/lab"
	"github.com/appexposure/terraform-provider-appexposure/internal/lab/labtest"
	"github.com/appexposure/terraform-provider-appexposure/internal/lab/load"
	"github.com/appexposure/terraform-provider-appexposure/internal/ownership"
)

// applyAdopting is the one apply that recovers a lost state.
func applyAdopting(ws *labtest.Workspace) lab.Result {
	ws.Env[ownership.AdoptVariable] = "1"
	defer delete(ws.Env, ownership.AdoptVariable)
	return ws.Apply()
}

// exposuresOfEachType are a route, a set, a backend that a route uses, and an NLB's port mapping, all in blocks of one label.
func exposuresOfEachType(alb *sharedALB, nlb *sharedNLB, label string) string {
	return alb.route("web") + strings.NewReplacer(`" "api" {`, `" "`+label+`" {`, `" "shop" {`, `" "`+label+`" {`, `" "web" {`, `" "`+label+`" {`).Replace(
		alb.route("api", at("/api"))+alb.set(alb.member("docs", at("/docs")), alb.member("blog", at("/blog")))+alb.backend("8080", "")+
			nlb.mapping("api", ports(5432, 5432)+oneTarget))
}

func TestARenameWithoutMovedLosesNoRequest(t *testing.T) {
	t.Parallel()
	alb := newSharedALB(t)
	nlb := newSharedNLB(t, alb.Site)
	ws, traffic, ports := alb.Workspace(), alb.Serve(alb.Balancer, laggingPlane), alb.Serve(nlb.Balancer, laggingPlane)
	ws.MustApply(exposuresOfEachType(alb, nlb, "old"))
	before := alb.identities()
	shifting(t, ports, func() {
		shifting(t, traffic, func() {
			renamed := ws.Must(ws.MustApply(exposuresOfEachType(alb, nlb, "new")), "4 added, 0 changed, 4 destroyed",
				"from = appexposure_route.<old name>", "from = appexposure_route_set.<old name>",
				"from = appexposure_backend.<old name>", "from = appexposure_lb_port_mapping.<old name>")
			if renamed.Says("changes the answer") {
				t.Errorf("the plan takes a rename for a removal:\n%s", renamed.Output)
			}
		}, answeredBy(shopURL+"/api", "api:80"), answeredBy(shopURL+"/docs", "docs:80"), answeredBy(shopURL, "web:80"))
	}, answeredBy(nlbURL, "10.0.1.10:5432"))
	wantEqual(t, "the live objects", alb.identities(), before)
	ws.MustPlanEmpty()

	ok(ws, ws.LoseState())(t)
	alb.refusing(ws, exposuresOfEachType(alb, nlb, "new"), "APPEXPOSURE_ADOPT=1")
	ws.Must(applyAdopting(ws), "5 added", "Adopted route", "Adopted backend", "Adopted port mapping")
	wantEqual(t, "the live objects after a recovery", alb.identities(), before)
	ws.MustPlanEmpty()
	ws.MustDestroy()
	alb.wantObjects(0, 0, 0)
	nlb.want()
}

// The CLI picks the order. A key whose delete it begins long before the create has a gap, as the plan warns.
func TestRenamedKeysWhoseCreatesComeFirstKeepServing(t *testing.T) {
	startFirst(t, func() {
		sideBySide(t, map[string]int{"-parallelism=10": 30, "-parallelism=1": 4}, func(t *testing.T, parallelism string, keys int) {
			alb := newSharedALB(t)
			ws, traffic := alb.Workspace(), alb.Serve(alb.Balancer, laggingPlane)
			keyed := func(key string) string {
				each := fmt.Sprintf(`for_each = { for i in range(%d) : "%s-${i}" => i }`, keys, key)
				return alb.route(key, each, `name = "app-${each.value}"`, at("/${each.value}"), alb.service("app", "80"))
			}
			alb.attributes("app")
			// Left alone, the CLI begins the deletes first. Here they wait for two dependents in turn.
			dependents := func(count int) string {
				outer := slowToGo(fmt.Sprint("count = ", count, "; depends_on = [terraform_data.dependent]"))
				after := strings.Repeat("; depends_on = [appexposure_route.old]", count)
				return slowToGo(fmt.Sprint("count = ", count, after)) + strings.Replace(outer, `"dependent"`, `"outer"`, 1)
			}
			ws.MustApply(keyed("old") + dependents(1))
			var requests []load.Request
			for i := range keys {
				requests = append(requests, answeredBy(fmt.Sprint(shopURL, "/", i), "app:80"))
			}
			traffic.Await(requests...)
			var first lab.Result
			tally := traffic.During(func() { first = applyTwiceAtMost(ws, keyed("new")+dependents(0), parallelism) }, requests...)
			traffic.Await(requests...)
			alb.wantObjects(keys, keys, keys)
			ws.MustPlanEmpty()

			refused := regexp.MustCompile(`Error: There already is a route named "app-(\d+)"`).FindAllStringSubmatch(first.Output, -1)
			if refused == nil {
				t.Skip("the CLI began no create long before its delete")
			}
			ws.MustFail(first, "moved {", "It goes on serving")
			for _, key := range refused {
				wantEqual(t, "the outcomes of key "+key[1], slices.Collect(maps.Keys(tally.ByURL[shopURL+"/"+key[1]])), []string{"app:80"})
			}
		})
	})
}

func TestARenamedRouteThatFailsItsChecksLeavesTheOldOneServing(t *testing.T) {
	t.Parallel()
	alb := newSharedALB(t)
	ws := alb.Workspace()
	ws.MustApply(alb.route("web"))
	before := *alb.rule("web").RuleArn
	alb.refusing(ws, alb.route("renamed", `name = "web"`, alb.service("web", `"misspelt"`)), `Cannot find the port "misspelt"`, "this one goes on serving")
	ws.MustApply(alb.route("renamed", `name = "web"`, alb.service("web", "80")))
	wantEqual(t, "the rule", *alb.rule("web").RuleArn, before)
	alb.wantObjects(1, 1, 1)
}

func TestANamesakeInAnotherWorkspaceCannotStripALogin(t *testing.T) {
	runFirst(t, aNamesakeInAnotherWorkspaceCannotStripALogin)
}

func aNamesakeInAnotherWorkspaceCannotStripALogin(t *testing.T) {
	alb := newSharedALB(t, labtest.HTTPS)
	first, second := alb.Workspace(), alb.Workspace()
	const shop = "provider \"appexposure\" { owner = \"shop\" }\n"
	first.MustApply(shop + alb.route("web", cognitoLogin))
	alb.refusing(second, alb.route("web"), `There already is a route named "web"`, `owner "shop"`)
	second.Env[ownership.AdoptVariable] = "1"
	alb.refusing(second, alb.route("web", cognitoLogin), "only if the provider has the same owner")
	alb.refusing(second, shop+alb.route("web"), `Route "web" of owner "shop" would lose its login`)
	first.MustPlanEmpty()
}

func TestOfTwoWorkspacesThatCreateOneNameWhileReadsLagOneAtMostSucceeds(t *testing.T) {
	t.Parallel()
	alb := newSharedALB(t)
	workspaces := []*labtest.Workspace{alb.Workspace(), alb.Workspace()}
	for i, ws := range workspaces {
		ws.MustWrite(alb.route("web", at(fmt.Sprint("/", i)), alb.service("web", []string{"80", "8080"}[i])))
		ws.Must(ws.Plan("-out=saved"))
	}
	alb.Wire.SetReadLag(3 * time.Second)
	applies, made := []*lab.Process{workspaces[0].StartApply("saved"), workspaces[1].StartApply("saved")}, 0
	for i, apply := range applies {
		if result := apply.Wait(); result.Err == nil {
			made++
		} else {
			workspaces[i].MustFail(result, `named "web"`)
		}
	}
	if made > 1 {
		t.Fatal("both applies succeeded")
	}
	alb.wantObjects(made, made, made)
}

// It runs alone, since the record's groups have fixed names that the test of stored formats needs too.
func TestAnOwnerIsSetInPlaceOnWhatWasStoredWithFortyTwoTags(t *testing.T) {
	folder := filepath.Join(storedFolder, "0.2.0")
	objects, site := storedObjects(t, folder), labtest.New(t)
	var tags []string
	for i := range 41 { // One route has a tag of its own.
		key := fmt.Sprint("tag", i)
		tags = append(tags, key+` = "x"`)
		for arn := range objects.Tags {
			objects.Tags[arn] = append(objects.Tags[arn], elbtypes.Tag{Key: &key, Value: new("x")})
		}
	}
	delete(objects.Tags, objects.ALB.ARN)
	cloud := site.Azure()
	cloud.Add(cloud.BalancerID, objects.Azure)
	ws := azureWorkspace(site, cloud)
	alb := site.ALB(labtest.HTTPS)
	ws.Env["AWS_ENDPOINT_URL"] = objects.restoreAWS(t, site, alb, site.NLB())
	ws.Env["KUBE_CONFIG_PATH"] = objects.asRecordedCluster(t, site)
	objects.restoreKubernetes(t, site)
	state := strings.ReplaceAll(storedFile(t, folder, "state.json"), "registry.terraform.io", map[string]string{"tofu": "registry.opentofu.org", "terraform": "registry.terraform.io"}[lab.CLI()])
	ok(ws, os.WriteFile(ws.StatePath(), []byte(state), 0o600))(t)

	site.Wire.Reset()
	ws.Must(ws.MustApply(upgradeSteps.Replace(storedFile(t, folder, "main.tf"))+
		fmt.Sprintf("provider \"appexposure\" {\nowner = \"shop\"\naws = { default_tags = { %s } }\n}\n", strings.Join(tags, ", "))), "0 added", "0 destroyed")
	wantEqual(t, "the kinds of write to AWS", slices.Sorted(maps.Keys(site.Wire.Calls().To(lab.AWS).Writes().ByAction())), []string{"AddTags", "CreateRule", "RemoveTags"})
	wantEqual(t, "new rules, for the backend under the stored page", len(site.Wire.Calls().FirstTries().Named("CreateRule")), 1)
	for _, rule := range site.Rules(alb.ListenerARN) {
		wantEqual(t, "a rule's owner", site.Tags(*rule.RuleArn)["appexposure:owner"], "shop")
	}
	for _, group := range site.Groups(alb) {
		wantEqual(t, "the owner of "+*group.TargetGroupName, site.Tags(*group.TargetGroupArn)["appexposure:owner"], "shop")
	}
	ws.MustPlanEmpty()
	ws.MustDestroy()
}
