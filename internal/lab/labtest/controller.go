package labtest

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/appexposure/terraform-provider-appexposure/internal/lab"
)

// SecondCluster returns a site in the package's second cluster, which has its own controller. The site shares this
// one's AWS and has a namespace of the same name. Its pods answer as "web@green:80", and it runs no mutating admission policy.
func (s *Site) SecondCluster() *Site {
	s.t.Helper()
	added, err := secondCluster()
	check(s.t, err)
	second := newSite(s.t, added)
	second.Namespace = s.Namespace
	check(s.t, added.CreateNamespace(s.t.Context(), s.Namespace))
	return second
}

// DisruptsController replaces t.Parallel in a test that breaks the controller. All sites share the real controller, so
// with that one the test runs alone. The stand-in keeps each fault to one site.
func DisruptsController(t *testing.T) {
	if lab.RealControllerPath() == "" {
		t.Parallel()
	}
}

// logControllerOnFailure shows what the real controller last did, if the test fails.
func (s *Site) logControllerOnFailure() {
	s.t.Cleanup(func() {
		if controller := s.Lab.RealController; controller != nil && s.t.Failed() {
			s.t.Log("the controller's log ends:\n" + controller.Log())
		}
	})
}

// ForbidRegistering has AWS refuse the controller when it registers the pod behind a Service port.
func (s *Site) ForbidRegistering(service string, port int32) {
	address := s.Lab.Controller.Address(lab.Backend{Namespace: s.Namespace, Service: service, Port: port})
	s.t.Cleanup(s.Lab.ControllerWire.Before(func(call lab.Call) lab.Fault {
		if call.Action == "RegisterTargets" && call.Params.Get("Targets.member.1.Id") == address {
			return lab.Forbidden
		}
		return lab.Pass
	}))
}

// StopWebhooks has the cluster refuse writes of the site's bindings, and of IngressClassParams that are named as its
// namespace is, because the controller's webhooks do not answer. See DisruptsController.
func (s *Site) StopWebhooks() (resume func()) {
	s.t.Helper()
	if controller := s.Lab.RealController; controller != nil {
		controller.Pause()
		return func() { check(s.t, controller.Resume()) }
	}
	// The stand-in has no webhooks, so one is registered whose certificate the cluster does not trust.
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	s.t.Cleanup(server.Close)
	configurations := s.Clientset.AdmissionregistrationV1().ValidatingWebhookConfigurations()
	must(configurations.Create(s.t.Context(), &admissionv1.ValidatingWebhookConfiguration{
		ObjectMeta: metav1.ObjectMeta{Name: s.Namespace},
		Webhooks: []admissionv1.ValidatingWebhook{{
			Name: "stand-in." + lab.OpenSourceAPI, ClientConfig: admissionv1.WebhookClientConfig{URL: &server.URL},
			SideEffects: new(admissionv1.SideEffectClassNone), AdmissionReviewVersions: []string{"v1"},
			Rules: []admissionv1.RuleWithOperations{{
				Operations: []admissionv1.OperationType{admissionv1.Create, admissionv1.Update},
				Rule:       admissionv1.Rule{APIGroups: []string{lab.OpenSourceAPI}, APIVersions: []string{"*"}, Resources: []string{"*"}},
			}},
			MatchConditions: []admissionv1.MatchCondition{{
				Name: "site", Expression: fmt.Sprintf("(has(request.namespace) ? request.namespace : object.metadata.name) == %q", s.Namespace),
			}},
		}},
	}, metav1.CreateOptions{}))(s)
	s.Eventually("the webhook is in force", func() bool { return s.webhookFails(s.t.Context()) })
	return func() { check(s.t, configurations.Delete(s.t.Context(), s.Namespace, metav1.DeleteOptions{})) }
}

func (s *Site) webhookFails(ctx context.Context) bool {
	_, err := s.Dynamic.Resource(lab.Bindings).Namespace(s.Namespace).Create(ctx, &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": lab.Bindings.GroupVersion().String(), "kind": "TargetGroupBinding", "metadata": map[string]any{"name": "trial"},
		"spec": map[string]any{"serviceRef": map[string]any{"name": "trial", "port": "http"}},
	}}, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
	return err != nil && strings.Contains(err.Error(), "failed calling webhook")
}
