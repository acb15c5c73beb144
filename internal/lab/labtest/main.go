// Package labtest gives each test its own corner of one lab that its package shares.
package labtest

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/appexposure/terraform-provider-appexposure/internal/lab"
	"github.com/appexposure/terraform-provider-appexposure/internal/lab/awsproxy"
)

var (
	// stops has a function for each of the two below that has been started.
	stops     []func() error
	sharedLab = sync.OnceValues(func() (*lab.Lab, error) {
		l, err := lab.Start()
		if err == nil {
			stops = append(stops, l.Stop)
		}
		return l, err
	})
	secondCluster = sync.OnceValues(func() (*lab.Lab, error) {
		l, err := sharedLab()
		if err != nil {
			return nil, err
		}
		added, stop, err := l.StartSecondCluster()
		if err == nil {
			stops = append(stops, stop)
		}
		return added, err
	})
)

// usersOwn matches the variables by which a test could reach the user's clouds and clusters, or take on their CLI's settings.
var usersOwn = regexp.MustCompile(`(?i)^(AWS_|KUBE|ARM_|AZURE_|TFC_|TF_(CLI_|VAR_|TOKEN_|DATA_DIR|WORKSPACE|ENCRYPTION|REATTACH_|PLUGIN_CACHE|ACC_)|(HTTPS?|ALL)_PROXY$)`)

// Main is the whole of a TestMain. The lab starts when a test first asks for it.
// With the real controller, the tests run in a network namespace of their own.
func Main(m *testing.M) {
	if lab.RealControllerPath() == "" {
		os.Exit(run(m))
	}
	code, err := runInOwnNetwork(func() int { return run(m) })
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
	os.Exit(code)
}

func run(m *testing.M) int {
	// An AWS call that names no endpoint ends here, and not at AWS.
	deadEnd := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		awsproxy.WriteError(w, http.StatusBadRequest, "NoEndpointConfigured", "this test did not point the provider at its wire")
	}))
	defer deadEnd.Close()

	err := isolate(deadEnd.URL)
	code := 1
	if err == nil {
		code = m.Run()
	}
	for _, stop := range slices.Backward(stops) {
		err = errors.Join(err, stop())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return code
}

func isolate(awsEndpoint string) (err error) {
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); usersOwn.MatchString(name) {
			err = errors.Join(err, os.Unsetenv(name))
		}
	}
	// If the CLI is missing, New says so. The bare name keeps terraform-plugin-testing from downloading one.
	cli, missing := lab.Program(lab.CLI())
	if missing != nil {
		cli = lab.CLI()
	}
	env := lab.IsolatedEnv()
	maps.Copy(env, map[string]string{
		"AWS_ENDPOINT_URL":          awsEndpoint,
		"TF_CLI_CONFIG_FILE":        os.DevNull,
		"TF_ACC":                    "1",
		"TF_ACC_TERRAFORM_PATH":     cli,
		"TF_ACC_PROVIDER_NAMESPACE": "hashicorp", // What both CLIs assume where no source is given.
	})
	if lab.CLI() == "tofu" {
		env["TF_ACC_PROVIDER_HOST"] = "registry.opentofu.org"
	}
	for name, value := range env {
		err = errors.Join(err, os.Setenv(name, value))
	}
	return err
}

// Program returns the path of one of the lab's programs. Without it the test is skipped, or fails in CI.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := lab.Program(name)
	check(t, err)
	return path
}

// Skip skips a test that this machine cannot run, or fails it in CI.
func Skip(t testing.TB, reason error) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}

func check(t testing.TB, err error) {
	t.Helper()
	if errors.Is(err, lab.ErrMissingProgram) {
		Skip(t, err)
	}
	if err != nil {
		t.Fatal(err)
	}
}
