package labtest

import (
	"context"
	"fmt"
	"testing"
	"time"

	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"

	"github.com/appexposure/terraform-provider-appexposure/internal/lab"
)

// Site is one test's corner of the lab. Its methods fail the test on an error. Their calls bypass the wire, so they are
// neither recorded nor faulted.
type Site struct {
	Lab       *lab.Lab
	Wire      *lab.Wire
	Namespace string

	Clientset *kubernetes.Clientset
	Dynamic   *dynamic.DynamicClient
	ELB       *elbv2.Client

	t testing.TB
}

// New returns a site in the package's lab.
func New(t testing.TB) *Site {
	t.Helper()
	Program(t, lab.CLI())
	l, err := sharedLab()
	check(t, err)
	return newSite(t, l)
}

// NewLab returns a site in a lab of the test's own, which costs seconds.
func NewLab(t testing.TB) *Site {
	t.Helper()
	Program(t, lab.CLI())
	l, err := lab.Start()
	check(t, err)
	t.Cleanup(func() { check(t, l.Stop()) })
	return newSite(t, l)
}

func newSite(t testing.TB, l *lab.Lab) *Site {
	t.Helper()
	wire, err := l.NewWire()
	check(t, err)
	t.Cleanup(wire.Close)
	s := &Site{Lab: l, Wire: wire, Clientset: l.Clientset, Dynamic: l.Dynamic, ELB: l.ELB, t: t}
	s.Namespace = s.NewNamespace()
	s.logControllerOnFailure()
	return s
}

// must fails the test on a call's error. It is used as must(f())(s), since Go does not allow must(s, f()) when f has two
// results.
func must[T any](value T, err error) func(*Site) T {
	return func(s *Site) T {
		s.t.Helper()
		check(s.t, err)
		return value
	}
}

// ProviderBlock returns a provider block that points at the wire.
func (s *Site) ProviderBlock() string {
	return fmt.Sprintf(`
provider "appexposure" {
  aws        = { region = %q, endpoint = %q }
  kubernetes = { config_path = %q }
}
`, lab.Region, s.Wire.AWSEndpoint, s.Wire.Kubeconfig)
}

// NewNamespace makes a further namespace.
func (s *Site) NewNamespace() string {
	s.t.Helper()
	name := lab.UniqueName("test")
	check(s.t, s.Lab.CreateNamespace(s.t.Context(), name))
	return name
}

// Service makes a Service in the site's namespace. Port 80 is named "port-80", and so on.
func (s *Site) Service(name string, ports ...int32) *corev1.Service {
	s.t.Helper()
	return must(s.Lab.CreateService(s.t.Context(), s.Namespace, name, ports...))(s)
}

// GatewayAPI makes sure that the cluster has Gateway API's CRDs.
func (s *Site) GatewayAPI() {
	s.t.Helper()
	check(s.t, s.Lab.InstallGatewayAPI())
}

// Bindings returns the bindings of both APIs in the site's namespace.
func (s *Site) Bindings() []lab.Binding {
	s.t.Helper()
	return must(s.Lab.ListBindings(s.t.Context(), s.Namespace))(s)
}

// SetHealth makes a Service port fail its checks for a reason such as "Target.Timeout". An empty reason mends it.
func (s *Site) SetHealth(service string, port int32, reason types.TargetHealthReasonEnum) {
	s.Lab.Controller.SetHealth(lab.Backend{Namespace: s.Namespace, Service: service, Port: port}, reason)
}

// StickFinalizers has the controller leave the finalizers of the site's bindings in place, or clear them again.
func (s *Site) StickFinalizers(stuck bool) { s.Lab.Controller.StickFinalizers(s.Namespace, stuck) }

// Eventually waits until something is so.
func (s *Site) Eventually(what string, done func() bool) {
	s.t.Helper()
	if err := wait.PollUntilContextTimeout(s.t.Context(), 50*time.Millisecond, time.Minute, true, func(context.Context) (bool, error) {
		return done(), nil
	}); err != nil {
		s.t.Fatalf("waiting until %s: %v", what, err)
	}
}
