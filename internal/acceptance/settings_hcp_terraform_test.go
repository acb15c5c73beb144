package acceptance_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/appexposure/terraform-provider-appexposure/internal/lab"
)

// A worker of HCP Terraform has no CLI, no kubeconfig and no keys: only variables, and files that the run brings.
func TestDynamicCredentialsExposeAnApp(t *testing.T) {
	t.Parallel()
	const role = "arn:aws:iam::" + lab.Account + ":role/hcp-apply"
	for name, test := range map[string]struct {
		settings string
		env      variables
		eksToken bool
	}{
		"web identity and KUBE_TOKEN in the environment": {
			`kubernetes = { host = "{{HOST}}", ` + plainCA + ` }`,
			variables{"AWS_ROLE_ARN": role, "AWS_WEB_IDENTITY_TOKEN_FILE": "{{HOME}}/run/aws-token", "KUBE_TOKEN": "{{TOKEN}}"}, false,
		},
		"a token as a value, as Stacks give it": {
			`aws = { assume_role_with_web_identity = { role_arn = "` + role + `", web_identity_token = "workload-identity-token\n" } }
			kubernetes = { eks_cluster_name = "hub" }`,
			staticKeys, true,
		},
		"an alias's own files": {
			`aws = { shared_config_files = ["{{HOME}}/run/aws-config"] }
			kubernetes = { host = "{{HOST}}", token = file("{{HOME}}/run/kubernetes-token"), ` + plainCA + ` }`,
			variables{"KUBE_TOKEN": "the-default-providers"}, false,
		},
		"the AWS role alone, on EKS": {
			`aws = { region = "eu-west-1" }
			kubernetes = { eks_cluster_name = "hub" }`,
			variables{"AWS_CONFIG_FILE": "{{HOME}}/run/aws-config"}, true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorker(t)
			w.Wire.ServeEKS("hub")
			w.file("run/aws-token", "workload-identity-token")
			w.file("run/kubernetes-token", "{{TOKEN}}\n")
			w.file("run/aws-config", fmt.Sprintf("[default]\nrole_arn = %s\nweb_identity_token_file = {{HOME}}/run/aws-token\n", role))
			w.setenv(test.env)
			alb := w.ALB()
			w.Service("web", 80)
			w.configure(test.settings, routeOn(alb.ListenerARN, ""))
			w.Must(w.Apply())
			w.WaitHealthy(alb.ListenerARN, "http://shop.example.com/")

			for _, call := range w.Wire.Calls() {
				switch {
				case call.System == lab.Kubernetes && test.eksToken:
					call.AccessKeyID, _, _ = strings.Cut(presignedURL(t, call.Token).Query().Get("X-Amz-Credential"), "/")
					wantSession(t, call)
				case call.System == lab.Kubernetes:
					if call.Token != w.Wire.KubeToken {
						t.Errorf("%s had the token %q", call, call.Token)
					}
				case call.Action == "AssumeRoleWithWebIdentity":
					if call.Params.Get("RoleArn") != role || call.Params.Get("WebIdentityToken") != "workload-identity-token" {
						t.Errorf("the sign-in had %v", call.Params)
					}
				default:
					wantSession(t, call)
				}
			}
		})
	}
}
