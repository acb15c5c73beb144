package acceptance_test

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/appexposure/terraform-provider-appexposure/internal/lab/labtest"
)

func TestPortPairKeepsAPortUntilItsRouteHasLeftIt(t *testing.T) {
	t.Parallel()
	site := labtest.New(t)
	site.GatewayAPI()
	deployService(t, site, "web", serviceWith(httpToWeb))
	routed := func(pair string) string {
		const at = "appexposure_service_port_pair.it"
		return portPairBlock(site, "it", "web", `port = "http"; `+pair) + gatewayRouteBlock(site, "web",
			`hosts = ["web.example.com"]; wait_for_accepted = false; `+
				`service = { name = `+at+`.service_name, port = `+at+`.http_port, grpc_port = `+at+`.pair_port }`)
	}
	const bare, h2c = "ClusterIP web, http 80>web", ">web kubernetes.io/h2c"
	ws := site.Workspace()
	ws.MustApply(routed(`pair = { port = 8080 }`))
	ws.MustApply(routed(`pair = { port = 8081 }`))
	wantService(t, site, "web", bare+", h2c 8081"+h2c+", former-8080 8080"+h2c)
	ws.MustPlanEmpty()

	copied := site.Workspace()
	copied.MustWrite(portPairBlock(site, "it", "web", `port = "http"; pair = { port = 8081 }`))
	copied.MustFail(copied.Apply(), "APPEXPOSURE_ADOPT")

	ws.MustApply(routed(`pair = { port = 8082 }`))
	wantService(t, site, "web", bare+", h2c 8082"+h2c+", former-8081 8081"+h2c)

	ws.MustApply(routed(`pair = { port = 8082 }; companion_name = "first"`))
	wantService(t, site, "web", bare+", h2c 8082"+h2c+", former-8081 8081"+h2c)

	ws.MustApply(routed(`pair = { port = 8083 }; companion_name = "first"`))
	wantService(t, site, "web", bare)
	wantService(t, site, "first", bare+", h2c 8083"+h2c+", former-8082 8082"+h2c)

	ws.MustApply(routed(`pair = { port = 8083 }; companion_name = "second"`))
	wantService(t, site, "first", bare+", h2c 8083"+h2c+", former-8082 8082"+h2c)

	ws.MustApply(routed(`pair = { port = 8083 }; companion_name = "first"`))
	wantService(t, site, "first", bare+", h2c 8083"+h2c)
	wantService(t, site, "second", bare+", h2c 8083"+h2c)
	ws.MustPlanEmpty()

	// The destroy's refresh finds the companion gone, and must not forget the former one.
	ok(site, site.Clientset.CoreV1().Services(site.Namespace).Delete(t.Context(), "first", metav1.DeleteOptions{}))(t)
	ws.MustDestroy()
	wantService(t, site, "web", bare)
	wantService(t, site, "first", "absent")
	wantService(t, site, "second", "absent")
}

func TestAnImportedCompanionThatIsLeftAtOnceGoesWithItsPair(t *testing.T) {
	t.Parallel()
	site := labtest.New(t)
	site.GatewayAPI()
	deployService(t, site, "web", serviceWith(httpToWeb))
	pair := func(companion string) string {
		return portPairBlock(site, "it", "web", `port = "http"; pair = { port = 8080 }; companion_name = "`+companion+`"`)
	}
	site.Workspace().MustApply(pair("first") + gatewayRouteBlock(site, "web",
		`hosts = ["web.example.com"]; wait_for_accepted = false; service = { name = appexposure_service_port_pair.it.service_name, port = 80 }`))

	ws := site.Workspace()
	ws.MustApply(pair("second") + "import {\nto = appexposure_service_port_pair.it\nid = \"" + site.Namespace + "/web/http/first\"\n}\n")
	wantService(t, site, "first", "ClusterIP web, http 80>web, h2c 8080>web kubernetes.io/h2c")
	ws.MustDestroy()
	wantService(t, site, "first", "absent")
}
