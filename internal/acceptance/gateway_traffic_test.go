package acceptance_test

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/health"
	"google.golang.org/grpc/health/grpc_health_v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/appexposure/terraform-provider-appexposure/internal/lab"
	"github.com/appexposure/terraform-provider-appexposure/internal/lab/labtest"
)

// The network namespace is the test's own, so any port is free.
const traefikAddress = "127.0.0.1:8000"

// serveWebAndGRPC answers gRPC over cleartext HTTP/2, and all else with its protocol and path, on one port.
func serveWebAndGRPC(t *testing.T, network, address string) string {
	t.Helper()
	grpcServer := grpc.NewServer()
	grpc_health_v1.RegisterHealthServer(grpcServer, health.NewServer())
	server := &http.Server{Protocols: new(http.Protocols), ReadHeaderTimeout: time.Minute}
	server.Protocols.SetHTTP1(true)
	server.Protocols.SetUnencryptedHTTP2(true)
	server.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.ProtoMajor == 2 {
			grpcServer.ServeHTTP(w, r)
			return
		}
		_, _ = fmt.Fprint(w, r.Proto, " ", r.RequestURI)
	})
	listener, err := new(net.ListenConfig).Listen(t.Context(), network, address)
	if err != nil {
		t.Fatal(err)
	}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _ = server.Close() })
	return listener.Addr().String()
}

func startTraefik(t *testing.T, site *labtest.Site) {
	t.Helper()
	site.GatewayAPI()
	createFromJSON(t, gatewayResource(site, "gatewayclasses"), `{"apiVersion": "gateway.networking.k8s.io/v1", "kind": "GatewayClass",
		"metadata": {"name": "traefik"}, "spec": {"controllerName": "traefik.io/gateway-controller"}}`)
	createFromJSON(t, gatewayResource(site, "gateways").Namespace(site.Namespace), `{"apiVersion": "gateway.networking.k8s.io/v1", "kind": "Gateway",
		"metadata": {"name": "edge"},
		"spec": {"gatewayClassName": "traefik", "listeners": [{"name": "web", "protocol": "HTTP", "port": 8000, "hostname": "*.example.com"}]}}`)

	traefik := lab.Command(t.Context(), labtest.Program(t, "traefik"), "--entryPoints.web.address="+traefikAddress,
		"--providers.kubernetesGateway", "--providers.providersThrottleDuration=10ms",
		"--global.checkNewVersion=false", "--global.sendAnonymousUsage=false")
	traefik.Env, traefik.Stdout, traefik.Stderr = []string{"PATH=" + os.Getenv("PATH"), "KUBECONFIG=" + site.Lab.Kubeconfig}, t.Output(), t.Output()
	if err := traefik.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = traefik.Wait() })
}

// deployBackend does the endpoint controller's job too: every named port leads to the one pod port.
func deployBackend(t *testing.T, site *labtest.Site, name string, ports ...string) {
	t.Helper()
	deployService(t, site, name, serviceWith(ports...))
	slices := site.Dynamic.Resource(schema.GroupVersionResource{Group: "discovery.k8s.io", Version: "v1", Resource: "endpointslices"})
	createFromJSON(t, slices.Namespace(site.Namespace), fmt.Sprintf(`{"apiVersion": "discovery.k8s.io/v1", "kind": "EndpointSlice",
		"metadata": {"name": %[1]q, "labels": {"kubernetes.io/service-name": %[1]q}}, "addressType": "IPv4",
		"endpoints": [{"addresses": [%[2]q], "conditions": {"ready": true}}],
		"ports": [{"name": "http", "port": 8080}, {"name": "h2c", "port": 8080}]}`, name, labtest.PodAddress))
}

func getThroughTraefik(t *testing.T, host, path string) string {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://"+traefikAddress+path, http.NoBody)
	if err != nil {
		t.Fatal(err)
	}
	request.Host = host
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err.Error()
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return strings.TrimSpace(string(body))
}

func callThroughTraefik(t *testing.T, host string, options ...grpc.CallOption) error {
	t.Helper()
	connection, err := grpc.NewClient(traefikAddress, grpc.WithAuthority(host), grpc.WithTransportCredentials(insecure.NewCredentials()))
	if err != nil {
		t.Fatal(err)
	}
	defer connection.Close()
	_, err = grpc_health_v1.NewHealthClient(connection).Check(t.Context(), &grpc_health_v1.HealthCheckRequest{}, options...)
	return err
}

func TestWebAndGRPCShareAHostnameThroughTraefik(t *testing.T) {
	runFirst(t, webAndGRPCShareAHostnameThroughTraefik)
}

func webAndGRPCShareAHostnameThroughTraefik(t *testing.T) {
	labtest.Program(t, "traefik")
	labtest.OwnNetwork(t, func(t *testing.T) {
		site := labtest.New(t)
		startTraefik(t, site)
		serveWebAndGRPC(t, "tcp", labtest.PodAddress+":8080")
		deployBackend(t, site, "argocd-server", httpToWeb)
		deployBackend(t, site, "web", httpToWeb, `{"name": "h2c", "port": 8080, "targetPort": "web"}`)
		wantAnswer := func(host, path, want string) {
			t.Helper()
			site.Eventually(fmt.Sprintf("%s%s answers %q", host, path, want), func() bool { return getThroughTraefik(t, host, path) == want })
		}

		example, err := os.ReadFile("../../examples/argocd-gateway/main.tf")
		if err != nil {
			t.Fatal(err)
		}
		argocd := site.Workspace()
		argocd.Env["TF_VAR_namespace"], argocd.Env["TF_VAR_gateway"] = site.Namespace, fmt.Sprintf(`{ name = "edge", namespace = %q }`, site.Namespace)
		argocd.Env["TF_VAR_host"], argocd.Env["TF_VAR_gateway_url"] = "argocd.example.com", "http://"+traefikAddress
		if result := argocd.MustApply(string(example)); result.Says("Warning") {
			t.Errorf("want no warning, and the example's check to hold:\n%s", result.Output)
		}
		wantAnswer("argocd.example.com", "/applications", "HTTP/1.1 /applications")
		for _, subtype := range []string{"", "proto"} {
			if err := callThroughTraefik(t, "argocd.example.com", grpc.CallContentSubtype(subtype)); err != nil {
				t.Errorf("gRPC with the content subtype %q: %v", subtype, err)
			}
		}

		others := site.Workspace()
		config := gatewayRouteBlock(site, "smallest", toWeb) +
			gatewayRouteBlock(site, "control", `hosts = ["control.example.com"]; service = { name = "web", port = 80, grpc_port = 8080 }`) +
			gatewayRouteBlock(site, "stripped", `hosts = ["path.example.com"]; path = "/app/"; strip_prefix = true; service = { name = "web", port = 80 }`) +
			gatewayRouteBlock(site, "exact", `hosts = ["path.example.com"]; path = "/one"; path_type = "exact"; strip_prefix = true; service = { name = "web", port = 80 }`)
		others.Must(others.MustApply(config), `Port 8080 ("h2c") of Service `+site.Namespace+"/web has no appProtocol")
		others.MustPlanEmpty()
		wantAnswer("web.example.com", "/", "HTTP/1.1 /")
		wantAnswer("path.example.com", "/app/x?q=1", "HTTP/1.1 /x?q=1")
		wantAnswer("path.example.com", "/one", "HTTP/1.1 /")
		wantAnswer("path.example.com", "/app", "HTTP/1.1 /")
		wantAnswer("path.example.com", "/apple", "404 page not found")
		wantAnswer("control.example.com", "/", "HTTP/1.1 /")
		if err := callThroughTraefik(t, "control.example.com"); err == nil {
			t.Error("gRPC works without the appProtocol, so the test proves nothing")
		}

		others.MustWrite(config + gatewayRouteBlock(site, "refused", `hosts = ["web.example.org"]; service = { name = "web", port = 80 }`))
		others.MustFail(others.Apply(), "Accepted=False with the reason NoMatchingListenerHostname")

		argocd.MustDestroy()
		wantAnswer("argocd.example.com", "/", "404 page not found")
		wantService(t, site, "argocd-server", "ClusterIP web, http 80>web")
	})
}
