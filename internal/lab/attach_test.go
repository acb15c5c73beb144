package lab_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/appexposure/terraform-provider-appexposure/internal/lab"
	"github.com/appexposure/terraform-provider-appexposure/internal/lab/labtest"
)

func TestTestsAttachToRunningServers(t *testing.T) {
	// It runs alone, so that every new namespace is the other process's, and moto has one writer.
	site := labtest.New(t)
	env, err := site.Lab.AttachEnv()
	ok(t, err)
	namespaces := func() int {
		list, err := site.Clientset.CoreV1().Namespaces().List(t.Context(), metav1.ListOptions{})
		ok(t, err)
		return len(list.Items)
	}
	before := namespaces()

	tests := []string{"TestControllerServesABindingThroughItsLife", "TestWorkspaceRunsAndKillsTheRealProvider", "TestWirePassesOtherTokensOn"}
	other := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^("+strings.Join(tests, "|")+")$")
	other.Env = os.Environ()
	for name, value := range env {
		other.Env = append(other.Env, name+"="+value)
	}
	balancersBefore := balancersInEmulator(t, env["LAB_AWS_ENDPOINT"])
	if output, err := other.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	want(t, "namespaces made in this cluster", namespaces()-before, len(tests))
	want(t, "balancers made in this emulator", balancersInEmulator(t, env["LAB_AWS_ENDPOINT"])-balancersBefore, 1)
}

func balancersInEmulator(t *testing.T, endpoint string) int {
	t.Helper()
	described, err := lab.NewELBClient(endpoint).DescribeLoadBalancers(t.Context(), &elbv2.DescribeLoadBalancersInput{})
	ok(t, err)
	return len(described.LoadBalancers)
}
