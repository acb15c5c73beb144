package acceptance_test

import (
	"fmt"
	"strings"
	"testing"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/appexposure/terraform-provider-appexposure/internal/lab"
	"github.com/appexposure/terraform-provider-appexposure/internal/lab/labtest"
)

const (
	admissionAPI = "admissionregistration.k8s.io"
	selectWeb    = `match_labels = { app = "web" }; `
	proxyV1      = `container = { name = "proxy", image = "proxy:1" }; `
	proxyV2      = `container = { name = "proxy", image = "proxy:2" }; `
)

func sidecarBlock(site *labtest.Site, name, attributes string) string {
	return hubBlock("pod_sidecar", name, fmt.Sprintf("namespace = %q; name = %q; %s", site.Namespace, name, attributes))
}

func sidecarParts(t *testing.T, site *labtest.Site, name string) (policy, binding part) {
	version := admissionAPI + "/v1beta1"
	if _, err := site.Clientset.Discovery().ServerResourcesForGroupVersion(version); err != nil {
		version = admissionAPI + "/v1"
	}
	name = "appexposure-sidecar." + site.Namespace + "." + name
	return newPart(t, site, version, "MutatingAdmissionPolicy", "mutatingadmissionpolicies", "", name),
		newPart(t, site, version, "MutatingAdmissionPolicyBinding", "mutatingadmissionpolicybindings", "", name)
}

func wantNoSidecar(t *testing.T, site *labtest.Site, name string) {
	t.Helper()
	policy, binding := sidecarParts(t, site, name)
	wantEqual(t, "the policy and the binding of "+name, policy.field("kind")+" "+binding.field("kind"), "absent absent")
}

func webPod(name string) *corev1.Pod {
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{"app": "web"}},
		Spec:       corev1.PodSpec{AutomountServiceAccountToken: new(false), Containers: []corev1.Container{{Name: "app", Image: "app:1"}}},
	}
}

// admitted returns a pod as the cluster would create it.
func admitted(t *testing.T, site *labtest.Site, pod *corev1.Pod) *corev1.Pod {
	t.Helper()
	return ok(site.Clientset.CoreV1().Pods(site.Namespace).Create(t.Context(), pod, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}}))(t)
}

func initImages(pod *corev1.Pod) string {
	var images []string
	for _, container := range pod.Spec.InitContainers {
		images = append(images, container.Image)
	}
	return strings.Join(images, " ")
}

// powerlessKubeconfig signs in as a service account that no role is bound to.
func powerlessKubeconfig(t *testing.T, site *labtest.Site) string {
	accounts := site.Clientset.CoreV1().ServiceAccounts(site.Namespace)
	ok(accounts.Create(t.Context(), &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Name: "powerless"}}, metav1.CreateOptions{}))(t)
	token := ok(accounts.CreateToken(t.Context(), "powerless", &authenticationv1.TokenRequest{}, metav1.CreateOptions{}))(t)
	return ok(site.Wire.KubeconfigWithToken(token.Status.Token))(t)
}

func podSidecarSubject(t *testing.T, site *labtest.Site) subject {
	policy, binding := sidecarParts(t, site, "sql")
	attributes := func(rest string) string {
		return strings.ReplaceAll(fmt.Sprintf(`namespace = %q; name = "sql"; %s`, site.Namespace, rest), "; ", "\n")
	}
	running := ok(site.Clientset.CoreV1().Pods(site.Namespace).Create(t.Context(), webPod("running"), metav1.CreateOptions{}))(t)
	mends := []string{"patch mutatingadmissionpolicies", "patch mutatingadmissionpolicybindings"}
	return subject{
		Type:   "appexposure_pod_sidecar",
		First:  attributes(selectWeb + proxyV1),
		Second: attributes(selectWeb + proxyV2),
		Early:  strings.Replace(attributes(`workload = { kind = "Deployment", name = "later" }; `+proxyV1), site.Namespace, "later", 1),
		Ours: func() (ours []string) {
			if policy.ours() {
				ours = append(ours, "a policy")
			}
			if binding.ours() {
				ours = append(ours, "a binding", initImages(admitted(t, site, webPod("new"))))
			}
			return ours
		},
		WantFirst:  []string{"a policy", "a binding", "proxy:1"},
		WantSecond: []string{"a policy", "a binding", "proxy:2"},
		Others: func() string {
			return policy.foreign() + binding.foreign() + newPart(t, site, "v1", "Pod", "pods", site.Namespace, running.Name).field("spec")
		},
		Drifts: []outsideChange{
			{"a condition that is never met", policy.edit(`{"spec": {"matchConditions": [{"name": "off", "expression": "false"}]}}`), mends},
			{"a narrowed binding", binding.edit(`{"spec": {"matchResources": {"objectSelector": {"matchLabels": {"no": "pod"}}}}}`), mends},
			{"a deleted policy", policy.remove, mends},
			{"a deleted binding", binding.remove, mends},
		},
		Squat:      func() func() { return binding.squat(`"spec": {"policyName": "another"}`) },
		Refusal:    []string{"MutatingAdmissionPolicyBinding " + binding.name, `"helm"`, `with the ID "` + site.Namespace + `/sql"`},
		Permission: admissionAPI,
	}
}

func TestASidecarThatWouldBlockPodsIsRefusedBeforeAnyWrite(t *testing.T) {
	t.Parallel()
	site := labtest.New(t)
	ok(site.Clientset.CoreV1().Namespaces().Patch(t.Context(), site.Namespace, types.MergePatchType,
		[]byte(`{"metadata": {"labels": {"pod-security.kubernetes.io/enforce": "restricted"}}}`), metav1.PatchOptions{}))(t)
	const restricted = `securityContext = { runAsNonRoot = true, allowPrivilegeEscalation = false, ` +
		`capabilities = { drop = ["ALL"] }, seccompProfile = { type = "RuntimeDefault" } }`
	ws := site.Workspace()
	ws.MustWrite(sidecarBlock(site, "insecure", selectWeb+proxyV1) +
		sidecarBlock(site, "invalid", selectWeb+`container = { name = "b", image = "b", ports = [{ containerPort = 70000 }], `+restricted+` }`) +
		hubBlock("pod_sidecar", "homeless", `namespace = "nowhere"; name = "sql"; `+selectWeb+proxyV1))
	result := ws.MustFail(ws.Apply(), "would block pods", "violates PodSecurity", "containerPort: Invalid value: 70000", "Namespace nowhere does not exist")
	if result.Says("RBAC") {
		t.Errorf("a refusal by admission was put down to RBAC:\n%s", result.Output)
	}
	wantEqual(t, "the writes", len(site.Wire.Calls().Writes()), 0)

	ws.MustWrite(sidecarBlock(site, "fine", selectWeb+`container = { name = "proxy", image = "proxy:1", `+restricted+` }`))
	admin := ws.Env["KUBE_CONFIG_PATH"]
	ws.Env["KUBE_CONFIG_PATH"] = powerlessKubeconfig(t, site)
	ws.MustFail(ws.Apply(), "Cannot add the sidecar", `the RBAC verb "create" on pods`)
	ws.Env["KUBE_CONFIG_PATH"] = admin
	ws.Must(ws.Apply())
	ws.MustDestroy()
}

func TestAFailedUpdatePutsThePreviousSidecarBack(t *testing.T) {
	t.Parallel()
	site := labtest.New(t)
	ws := site.Workspace()
	ws.MustApply(sidecarBlock(site, "sql", selectWeb+proxyV1))
	site.Wire.Reset()
	end := site.Wire.Before(func(call lab.Call) lab.Fault {
		if call.DryRun && len(site.Wire.Calls().Writes()) > 0 {
			return lab.Fault{Status: 400, Message: "a webhook denied the pod"}
		}
		return lab.Pass
	})
	ws.MustWrite(sidecarBlock(site, "sql", selectWeb+proxyV2))
	ws.MustFail(ws.Apply(), "would block pods", "a webhook denied the pod")
	end()
	site.Eventually("pods get the previous sidecar", func() bool { return initImages(admitted(t, site, webPod("new"))) == "proxy:1" })
	ws.MustWrite(sidecarBlock(site, "sql", selectWeb+proxyV1))
	ws.MustPlanEmpty()
	ws.MustDestroy()
}

func TestTwoSidecarsWithOneNameOrPortAreRefused(t *testing.T) {
	t.Parallel()
	site := labtest.New(t)
	ws := site.Workspace()
	listening := func(name string) string {
		return fmt.Sprintf(`container = { name = %q, image = "proxy:1", ports = [{ containerPort = 5432 }] }`, name)
	}
	ws.MustWrite(sidecarBlock(site, "one", selectWeb+proxyV1) + sidecarBlock(site, "two", selectWeb+proxyV2))
	ws.MustFail(ws.Apply(), `already puts a container named "proxy" into pods labelled app=web`)
	wantEqual(t, "the policies written in one apply", len(site.Wire.Calls().Writes().Named("patch mutatingadmissionpolicies")), 1)
	ws.MustDestroy()

	first := sidecarBlock(site, "sql", selectWeb+listening("proxy"))
	ws.MustApply(first)
	createWorkload(t, site, "CronJob", "report", "web")
	createWorkload(t, site, "Deployment", "api", "api")
	ws.MustWrite(first +
		sidecarBlock(site, "port", `match_labels = { tier = "front" }; `+listening("pool")) +
		sidecarBlock(site, "cron", `workload = { kind = "CronJob", name = "report" }; `+proxyV1) +
		sidecarBlock(site, "apart", `workload = { kind = "Deployment", name = "api" }; `+listening("proxy")) +
		sidecarBlock(site, "later", `workload = { kind = "Job", name = "later" }; `+proxyV1))
	rival := "The sidecar " + site.Namespace + "/sql already puts "
	ws.MustFail(ws.Apply(), rival+"port 5432/TCP", rival+`a container named "proxy"`, "Two sidecars may clash",
		"apart: Creation complete", "later: Creation complete")
	wantNoSidecar(t, site, "port")
	wantNoSidecar(t, site, "cron")
	ws.MustDestroy()
}

func TestTwoSidecarsMayBringOneVolumeOrVariableOnlyIfItIsTheSame(t *testing.T) {
	t.Parallel()
	site := labtest.New(t)
	ws := site.Workspace()
	bringing := func(name, configMap, variable, mounted string) string {
		return sidecarBlock(site, name, selectWeb+fmt.Sprintf(`container = { name = %q, image = "x" }; app_env = { PROXY = %q }; `+
			`volumes = [{ name = "config", configMap = { name = %q } }, { name = "spare", emptyDir = {} }]; `+
			`app_volume_mounts = [{ name = %q, mountPath = "/etc/proxy" }]`, name, variable, configMap, mounted))
	}
	first := bringing("first", "one", "1", "config")
	ws.MustApply(first)
	ws.MustWrite(first + bringing("same", "one", "1", "config") +
		bringing("volume", "two", "1", "config") + bringing("variable", "one", "2", "config") + bringing("mount", "one", "1", "spare"))
	ws.MustFail(ws.Apply(), "same: Creation complete", `another volume named "config"`, `another value of "PROXY"`, `another mount at "/etc/proxy"`)

	ws.Must(ws.MustApply(bringing("first", "two", "2", "config")+bringing("same", "two", "2", "config")), "Change it there too")
	wantEqual(t, "the volume", admitted(t, site, webPod("new")).Spec.Volumes[0].ConfigMap.Name, "two")
	ws.MustDestroy()
}

func TestASidecarNeedsAClusterThatRunsPolicies(t *testing.T) {
	t.Parallel()
	site := labtest.New(t).SecondCluster()
	ws := site.Workspace()
	ws.MustWrite(sidecarBlock(site, "sql", selectWeb+proxyV1+`timeouts = { create = "10s" }`))
	const needs = "--feature-gates=MutatingAdmissionPolicy=true"

	site.Wire.HideAPIs(admissionAPI + "/v1beta1")
	ws.MustFail(ws.Apply(), "1 to add", "does not serve MutatingAdmissionPolicy", "Kubernetes 1.36", needs)

	site.Wire.HideAPIs()
	ws.MustFail(ws.Apply(), "accepted the policy but does not run it", "Kubernetes 1.36", needs)
	wantNoSidecar(t, site, "sql")
}

func TestPodSidecarRefusesBadInput(t *testing.T) {
	t.Parallel()
	const named = `namespace = "shop"; name = "sql"; `
	container := func(fields string) string {
		return named + selectWeb + `container = { name = "proxy", image = "proxy:1", ` + fields + ` }; `
	}
	refusesAll(t, "pod_sidecar", map[string]string{
		named + proxyV1 + `match_labels = {}`: "The selector is empty",
		named + proxyV1:                       "one (and only one)",
		named + proxyV1 + `workload = { kind = "Pod", name = "web" }`:            `"CronJob" "DaemonSet" "Deployment"`,
		named + selectWeb + `container = { name = "proxy" }`:                     "needs a name and an image",
		named + selectWeb + `container = "proxy:1"`:                              "has to be an object",
		container(`arguments = ["x"]`):                                           `no field "arguments" in container. A Container has args, command`,
		container(`env = [{ name = "A", value_from = {} }]`):                     `no field "value_from" in container.env[0]: Kubernetes spells it "valueFrom"`,
		container(`env = { A = "b" }`):                                           "container.env has to be a list",
		container(`ports = [{ containerPort = "sql" }]`):                         "container.ports[0].containerPort has to be a whole number",
		container(`resources = { limits = { memory = "1 GB" } }`):                `container.resources.limits.memory, "1 GB", is not a valid Quantity`,
		container("") + `app_env = { for i in range(201) : "V${i}" => i }`:       "the most is 200",
		container(`restartPolicy = "Never"`):                                     "leave it out",
		container(`volumeMounts = [{ name = "socket", mountPath = "/run" }]`):    `"socket" is mounted but is not in volumes`,
		container(`args = [format("%100000s", "")]`):                             "Kubernetes takes 100000",
		container("") + `app_volume_mounts = [{ name = "a", mountPath = "/a" }]`: `"a" is mounted but is not in volumes`,
		container("") + `volumes = [{ name = "a", emptydir = {} }]`:              `Kubernetes spells it "emptyDir"`,
		container("") + `app_env = { "A=B" = "c" }`:                              "cannot name a variable",
	})
}
