package acceptance_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/appexposure/terraform-provider-appexposure/internal/lab"
	"github.com/appexposure/terraform-provider-appexposure/internal/lab/cloudwatch"
	"github.com/appexposure/terraform-provider-appexposure/internal/lab/labtest"
	"github.com/appexposure/terraform-provider-appexposure/internal/lab/load"
	"github.com/appexposure/terraform-provider-appexposure/internal/ownership"
)

// recorded are the folders under testdata/stored that match a pattern and hold a state.
func recorded(t *testing.T, pattern string) (folders []string) {
	t.Helper()
	for _, state := range ok(filepath.Glob(filepath.Join(storedFolder, pattern, "state.json")))(t) {
		folders = append(folders, filepath.Dir(state))
	}
	if folders == nil {
		t.Fatal("no release is recorded")
	}
	return folders
}

func TestWhatEachReleaseStoredStillOpens(t *testing.T) {
	t.Parallel()
	folders := map[string]string{}
	for _, folder := range recorded(t, "*") {
		folders[filepath.Base(folder)] = folder
	}
	sideBySide(t, folders, func(t *testing.T, _, folder string) {
		objects, site := storedObjects(t, folder), labtest.New(t)
		cloud := site.Azure()
		cloud.Add(cloud.BalancerID, objects.Azure)
		ws := azureWorkspace(site, cloud)
		alb, nlb := site.ALB(labtest.HTTPS), site.NLB()
		ws.Env["AWS_ENDPOINT_URL"] = objects.restoreAWS(t, site, alb, nlb)
		ws.Env["KUBE_CONFIG_PATH"] = objects.asRecordedCluster(t, site)
		objects.restoreKubernetes(t, site)
		upgradeUnderLoad(t, site, site.Serve(alb, laggingPlane), ws, folder)

		ws.MustDestroy()
		wantEqual(t, "the groups after a destroy", len(site.Groups(alb))+len(site.Groups(nlb)), 0)
		wantEqual(t, "the rules after a destroy", len(site.Rules(alb.ListenerARN)), 0)
		if left := string(ok(json.Marshal(cloud.Live()))(t)); strings.Contains(left, "appexposure") {
			t.Errorf("the destroy left something on Azure: %s", left)
		}
		objects.wantNoMarks(t, site)
	})
}

// No controller knows the recorded ARNs, so the rules stay as the real one left them, and nothing can be destroyed.
func TestTheIngressesOfEachReleaseStillOpen(t *testing.T) {
	t.Parallel()
	for _, folder := range recorded(t, "*/"+ingressFolder) {
		t.Run(filepath.Base(filepath.Dir(folder)), func(t *testing.T) {
			t.Parallel()
			objects, site := storedObjects(t, folder), labtest.New(t)
			ws := site.Workspace()
			ws.Env["AWS_ENDPOINT_URL"] = objects.restoreAWS(t, site, site.ALB(), lab.Balancer{})
			ws.Env["KUBE_CONFIG_PATH"] = objects.asRecordedCluster(t, site)
			objects.restoreKubernetes(t, site)
			wantOpens(t, site, ws, folder)
			wantRecovered(t, site, ws)
		})
	}
}

// upgradeSteps are the changelog's edits, as far as a recorded configuration needs them.
var upgradeSteps = strings.NewReplacer(
	`green = { service = { namespace = local.name, name = "other", port = 80 } }`,
	`green = { service = { namespace = local.name, name = "other", port = 80 }, weight = 1 }`,
	`jwks_url = "https://id.example.com/keys" }`,
	`jwks_url = "https://id.example.com/keys", audiences = [] }`,
)

// upgradeUnderLoad opens a release's workspace, uses it as far as it has the routes for that, and recovers it.
func upgradeUnderLoad(t *testing.T, site *labtest.Site, traffic *labtest.Traffic, ws *labtest.Workspace, folder string) {
	t.Helper()
	const recorded, swapped = recordedPod + ":80", "other:80"
	config := storedFile(t, folder, "main.tf")
	requests := []load.Request{{URL: "https://shop.example.com/api", Headers: map[string]string{"X-Origin": "edge"}, Want: []string{recorded}}}
	search := load.Request{URL: "https://search.example.com/find?v=2", Headers: map[string]string{"Cookie": "canary=always"}, Want: []string{recorded, swapped}}
	swaps := strings.Contains(config, "search.example.com")
	if swaps {
		requests = append(requests, search, answeredBy("https://portal.example.com/app", "401"), answeredBy("https://canary.example.com/", recorded))
	}
	traffic.Await(requests...)
	traffic.LosingNothing(func() {
		wantOpens(t, site, ws, folder)
		if strings.Contains(config, "var.release") {
			site.SetAlarm(cloudwatch.Alarm{Name: storedObjects(t, folder).Namespace, State: cloudwatch.InAlarm})
			ws.Must(ws.Plan(formerRelease), "rolled back in one step")
		}
		if swaps {
			ok(ws, ws.WriteFile("swap_override.tf", fmt.Sprintf(`resource "appexposure_route" "conditions" {
				service = { namespace = local.name, name = "other", port = 80 }
				%s
			}`, outlastingLag)))(t)
			ws.Must(ws.Apply(), "0 added, 1 changed, 0 destroyed")
			traffic.Settle()
			wantEqual(t, "the answer after a swap", traffic.Do(search).Outcome(), swapped)
		}
		wantRecovered(t, site, ws)
	}, requests...)
}

// wantOpens wants an empty plan from the recorded state, after the upgrade steps that the errors ask for.
func wantOpens(t *testing.T, site *labtest.Site, ws *labtest.Workspace, folder string) {
	t.Helper()
	config, state := storedFile(t, folder, "main.tf"), storedFile(t, folder, "state.json")
	if lab.CLI() == "tofu" {
		state = strings.ReplaceAll(state, "registry.terraform.io", "registry.opentofu.org")
	}
	ok(ws, os.WriteFile(ws.StatePath(), []byte(state), 0o600))(t)
	if ws.MustWrite(config); upgradeSteps.Replace(config) != config {
		ws.MustFail(ws.Plan(), "weight = 1", "Set jwt.audiences")
		ws.MustWrite(upgradeSteps.Replace(config))
	}
	if plan := watchPermissions(t, site).asPlan(ws.MustPlanEmpty); plan.Says("Warning") {
		t.Errorf("the plan warns:\n%s", plan.Output)
	}
}

// wantRecovered loses the state. The marks alone have to lead to the same objects.
func wantRecovered(t *testing.T, site *labtest.Site, ws *labtest.Workspace) {
	t.Helper()
	site.Wire.Reset()
	ok(ws, ws.LoseState())(t)
	ws.Env[ownership.AdoptVariable] = "1"
	ws.Must(ws.Apply())
	delete(ws.Env, ownership.AdoptVariable)
	if made := site.Wire.Calls().Where(func(c lab.Call) bool {
		// A recorded maintenance page lacks the rule that keeps its pods checked. It gets that, which matches no request.
		warms := c.Action == "CreateRule" && strings.Contains(c.Params.Encode(), "warming.appexposure.invalid")
		return c.Write && !warms && (strings.HasPrefix(c.Action, "Create") || (c.System == lab.Kubernetes && c.Status == http.StatusCreated))
	}); len(made) > 0 {
		t.Errorf("recovery made new objects: %v", made)
	}
}

func (o *liveObjects) wantNoMarks(t *testing.T, site *labtest.Site) {
	left := liveObjects{Namespace: o.Namespace}
	left.readKubernetes(t, site)
	var names []string
	for _, stored := range left.Kubernetes {
		names = append(names, stored.Object.GetKind()+" "+stored.Object.GetName())
	}
	wantEqual(t, "the cluster's objects after a destroy", names, []string{"Namespace " + o.Namespace, "Secret hub", "Service other", "Service web"})
	for _, stored := range left.Kubernetes {
		if text := ok(stored.Object.MarshalJSON())(t); regexp.MustCompile(`enable_app_exposure|h2c|readiness-gate`).Match(text) {
			t.Errorf("the destroy left our fields in %s", text)
		}
	}
}

func TestEveryResourceIsRecordedWithTheNextRelease(t *testing.T) {
	t.Parallel()
	config := storedFile(t, storedFolder, "every_resource.tf")
	for name := range currentSchema(t) {
		if resourceType, is := strings.CutPrefix(name, "resource "); is && !strings.Contains(name, ".") && !strings.Contains(config, strconv.Quote(resourceType)) {
			t.Errorf("every_resource.tf lacks %s", resourceType)
		}
	}
}
