package acceptance_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/appexposure/terraform-provider-appexposure/internal/lab"
)

func routeOn(listenerARN, more string) string {
	return fmt.Sprintf(`
resource "appexposure_route" "it" {
  name         = "web"
  listener_arn = %q
  hosts        = ["shop.example.com"]
  service      = { namespace = "{{NAMESPACE}}", name = "web", port = 80 }
  %s
}
`, listenerARN, more)
}

// lookUpBalancer plans a search for a balancer that does not exist, and returns the call that it made.
func (w *worker) lookUpBalancer(settings string) lab.Call {
	w.t.Helper()
	w.configure(settings, `data "appexposure_edge" "it" { load_balancer = { name = "absent" } }`)
	w.MustFail(w.Plan(), "add depends_on")
	return w.only("DescribeLoadBalancers")
}

func TestEachAWSSettingSignsTheCall(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		settings string
		env      variables
		want     string
	}{
		"the environment":                       {"", staticKeys, "environment in eu-west-1"},
		"the home folder":                       {"", nil, "home in us-east-2"},
		"region":                                {`region = "ap-south-1"`, staticKeys, "environment in ap-south-1"},
		"AWS_PROFILE":                           {"", variables{"AWS_PROFILE": "edge"}, "edge in eu-north-1"},
		"profile, over keys in the environment": {`profile = "edge"`, staticKeys, "edge in eu-west-1"},
		"shared files, with ~": {
			`shared_config_files = ["~/team/config"], shared_credentials_files = ["~/team/credentials"]`, nil, "team in ca-central-1",
		},
		"endpoint, over the environment's": {`endpoint = "{{AWS}}"`, variables{"AWS_ENDPOINT_URL": "{{DECOY_AWS}}"}, "home in us-east-2"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorker(t)
			keys := func(profile, id string) string {
				return fmt.Sprintf("[%s]\r\naws_access_key_id = %s\r\naws_secret_access_key = secret\r\n", profile, id)
			}
			w.file(".aws/config", "[default]\nregion = us-east-2\n[profile edge]\nregion = eu-north-1\n")
			w.file(".aws/credentials", keys("default", "home")+keys("edge", "edge"))
			w.file("team/config", "[default]\nregion = ca-central-1\n")
			w.file("team/credentials", keys("default", "team"))
			w.setenv(test.env)
			call := w.lookUpBalancer("aws = { " + test.settings + " }")
			if got := call.AccessKeyID + " in " + call.Region; got != test.want {
				t.Errorf("signed by %s, want %s", got, test.want)
			}
		})
	}
}

func TestAWSSlipsAreNamed(t *testing.T) {
	t.Parallel()
	const role = `role_arn = "arn:aws:iam::111122223333:role/edge"`
	for settings, says := range map[string]string{
		``:                                    "set aws.region",
		`region = "eu-west-1"`:                "credentials",
		`profile = "absent"`:                  "profile, absent",
		`assume_role = { role_arn = "edge" }`: "arn:aws:iam::111122223333:role/name",
		`assume_role = { ` + role + `, duration = "5m" }`:         "15m",
		`assume_role = { ` + role + `, session_name = "my run" }`: "not a session name",
		`default_tags = { "aws:team" = "edge" }`:                  "aws:team",
	} {
		t.Run(says, func(t *testing.T) {
			w := newWorker(t)
			w.configure("aws = { "+settings+" }", `data "appexposure_edge" "it" { load_balancer = { name = "hub" } }`)
			if w.MustFail(w.Plan(), says); len(w.Wire.Calls()) > 0 {
				t.Errorf("there were calls: %v", w.Wire.Calls())
			}
		})
	}
}

func TestAssumeRoleSignsWithTheSession(t *testing.T) {
	w := newWorker(t)
	w.setenv(staticKeys)
	const role = "arn:aws:iam::" + lab.Account + ":role/edge"
	call := w.lookUpBalancer(`aws = { assume_role = { role_arn = "` + role + `", session_name = "run-7", external_id = "shop", duration = "1h" } }`)
	assumed := w.only("AssumeRole")
	got := fmt.Sprint(assumed.AccessKeyID, assumed.Params["RoleArn"], assumed.Params["RoleSessionName"], assumed.Params["ExternalId"], assumed.Params["DurationSeconds"])
	if want := "environment[" + role + "] [run-7] [shop] [3600]"; got != want {
		t.Errorf("AssumeRole had %s, want %s", got, want)
	}
	wantSession(t, call)
}

func TestAProfilesRoleIsAssumedAtTheEndpoint(t *testing.T) {
	w := newWorker(t)
	delete(w.Env, "AWS_ENDPOINT_URL")
	w.file(".aws/credentials", "[base]\naws_access_key_id = base\naws_secret_access_key = secret\n")
	w.file(".aws/config", "[profile edge]\nsource_profile = base\nrole_arn = arn:aws:iam::"+lab.Account+":role/edge\n")
	wantSession(t, w.lookUpBalancer(`aws = { profile = "edge", region = "eu-west-1", endpoint = "{{AWS}}" }`))
}

func wantSession(t *testing.T, call lab.Call) {
	t.Helper()
	if !strings.Contains(call.AccessKeyID, "SIA") { // ASIA…, or LocalStack's LSIA….
		t.Errorf("%s was signed by %q, and not by a session", call, call.AccessKeyID)
	}
}

func TestACallAboutAnARNGoesToItsRegion(t *testing.T) {
	w := newWorker(t)
	w.setenv(staticKeys)
	regions := variables{"us-west-2": "aws", "cn-north-1": "aws-cn", "us-gov-west-1": "aws-us-gov"}
	var config strings.Builder
	for region, partition := range regions {
		fmt.Fprintf(&config, "data \"appexposure_route_table\" %q { listener_arn = %q }\n", region, listenerIn(partition, region))
	}
	w.configure(`aws = { region = "eu-west-1" }`, config.String())
	w.MustFail(w.Plan(), "add depends_on")
	for _, call := range w.Wire.Calls() {
		if !strings.Contains(call.Params.Encode(), call.Region) {
			t.Errorf("%s went to %s with %v", call, call.Region, call.Params)
		}
		delete(regions, call.Region)
	}
	if len(regions) > 0 {
		t.Errorf("no call went to %v", regions)
	}
}

func TestDefaultTagsReachEveryObjectAndYieldToItsOwn(t *testing.T) {
	w := newWorker(t)
	w.setenv(staticKeys)
	alb := w.ALB()
	for _, step := range [][2]string{{`env = "prod", team = "platform"`, "prod shop "}, {`cost = "7"`, " shop 7"}} {
		w.configure(`kubernetes = { config_path = "{{KUBECONFIG}}" }`+"\naws = { default_tags = { "+step[0]+" } }",
			routeOn(alb.ListenerARN, `tags = { team = "shop" }`))
		w.Must(w.Apply())
		for _, arn := range []string{*w.Rules(alb.ListenerARN)[0].RuleArn, *w.Groups(alb)[0].TargetGroupArn} {
			if tags := w.Tags(arn); tags["env"]+" "+tags["team"]+" "+tags["cost"] != step[1] {
				t.Errorf("with %s, %s has %v", step[0], arn, tags)
			}
		}
	}
	w.MustPlanEmpty()
}
