package acceptance_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/appexposure/terraform-provider-appexposure/internal/lab"
	"github.com/appexposure/terraform-provider-appexposure/internal/lab/labtest"
)

type variables = map[string]string

// worker is a machine with no cloud CLI, and with no credentials but those that a test gives it. Every place where a
// careless client would look for a cluster leads to the decoy, and a test fails if that gets a call.
type worker struct {
	*labtest.Site
	*labtest.Workspace
	t     *testing.T
	decoy *lab.Wire
	// holes fills in the {{NAME}} of configurations, files and variables.
	holes *strings.Replacer
}

func newWorker(t *testing.T) *worker {
	t.Helper()
	t.Parallel()
	site := labtest.New(t)
	decoy := ok(site.Lab.NewWire())(t)
	decoy.Before(func(lab.Call) lab.Fault { return lab.Forbidden })
	t.Cleanup(func() {
		decoy.Close()
		if calls := decoy.Calls(); len(calls) > 0 {
			t.Errorf("calls went to the wrong place: %v", calls)
		}
	})
	w := &worker{Site: site, Workspace: site.Workspace(), t: t, decoy: decoy}
	w.holes = strings.NewReplacer(
		"{{HOME}}", w.Env["HOME"], "{{NAMESPACE}}", site.Namespace, "{{AWS}}", site.Wire.AWSEndpoint, "{{DECOY_AWS}}", decoy.AWSEndpoint,
		"{{HOST}}", site.Wire.KubeHost, "{{DECOY_HOST}}", decoy.KubeHost, "{{ADDRESS}}", strings.TrimPrefix(site.Wire.KubeHost, "https://"),
		"{{KUBECONFIG}}", site.Wire.Kubeconfig, "{{DECOY_KUBECONFIG}}", decoy.Kubeconfig,
		"{{TOKEN}}", site.Wire.KubeToken, "{{CA}}", site.Wire.CA,
	)
	maps.DeleteFunc(w.Env, func(name, _ string) bool {
		return strings.HasPrefix(name, "KUBE") || (strings.HasPrefix(name, "AWS_") && name != "AWS_EC2_METADATA_DISABLED")
	})
	w.setenv(variables{
		"AWS_ENDPOINT_URL": "{{AWS}}", "PATH": "{{HOME}}/bin",
		// Loopback is never proxied, so the decoy gets just what would have left the machine.
		"HTTP_PROXY": decoy.AWSEndpoint, "HTTPS_PROXY": decoy.AWSEndpoint,
		// The second takes the place of localhost in client-go's defaults.
		"KUBECONFIG": decoy.Kubeconfig, "KUBERNETES_MASTER": decoy.KubeHost,
	})
	w.file(".kube/config", string(ok(os.ReadFile(decoy.Kubeconfig))(t)))
	w.file("ca.pem", "{{CA}}")

	ok(site.Clientset.CoreV1().Secrets(site.Namespace).Create(t.Context(), &corev1.Secret{ObjectMeta: metav1.ObjectMeta{
		Name: "hub", Annotations: map[string]string{"alb_listener_arn": listenerIn("aws", lab.Region), "ingress_domain_name": "reached.example.com"},
	}}, metav1.CreateOptions{}))(t)
	return w
}

func listenerIn(partition, region string) string {
	return fmt.Sprintf("arn:%s:elasticloadbalancing:%s:%s:listener/app/hub/50dc6c495c0c9188/f2f7dc8efc522ab2", partition, region, lab.Account)
}

func (w *worker) setenv(env variables) {
	for name, value := range env {
		w.Env[name] = w.holes.Replace(value)
	}
}

// file writes an executable file under the home folder.
func (w *worker) file(name, content string) {
	path := filepath.Join(w.Env["HOME"], name)
	ok(path, os.MkdirAll(filepath.Dir(path), 0o700))(w.t)
	ok(path, os.WriteFile(path, []byte(w.holes.Replace(content)), 0o700))(w.t)
}

func (w *worker) configure(settings, rest string) {
	w.MustWrite(w.holes.Replace("provider \"appexposure\" {\n" + settings + "\n}\n" + rest))
}

const (
	readsCluster = `
data "appexposure_edge" "it" { cluster_secret = { namespace = "{{NAMESPACE}}", name = "hub" } }
output "domain" { value = data.appexposure_edge.it.domain }
`
	labelsSecret = `
resource "appexposure_cluster_secret_labels" "it" {
  namespace = "{{NAMESPACE}}"
  name      = "hub"
  labels    = { edge = "on" }
}
`
	// plainCA is the settings' way to trust the wire.
	plainCA = `cluster_ca_certificate = file("{{HOME}}/ca.pem")`
)

var staticKeys = variables{"AWS_ACCESS_KEY_ID": "environment", "AWS_SECRET_ACCESS_KEY": "secret", "AWS_REGION": lab.Region}

func (w *worker) wantClusterReached(settings string) {
	w.t.Helper()
	w.configure(settings, readsCluster)
	w.Must(w.Plan(), "reached.example.com")
}

func (w *worker) wantLabelled() {
	w.t.Helper()
	secret := ok(w.Clientset.CoreV1().Secrets(w.Namespace).Get(w.t.Context(), "hub", metav1.GetOptions{}))(w.t)
	if secret.Labels["edge"] != "on" {
		w.t.Fatalf("the Secret's labels are %v", secret.Labels)
	}
}

// only returns the one call of an action.
func (w *worker) only(action string) lab.Call {
	w.t.Helper()
	calls := w.Wire.Calls().FirstTries().Named(action)
	if len(calls) != 1 {
		w.t.Fatalf("want one %s among %v", action, w.Wire.Calls())
	}
	return calls[0]
}
