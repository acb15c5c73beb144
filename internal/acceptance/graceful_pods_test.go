package acceptance_test

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/appexposure/terraform-provider-appexposure/internal/lab"
	"github.com/appexposure/terraform-provider-appexposure/internal/lab/labtest"
)

const (
	controllersGateLabel = "elbv2.k8s.aws/pod-readiness-gate-inject"
	autoModesGateLabel   = "eks.amazonaws.com/pod-readiness-gate-inject"
	gatesAlone           = `stop_delay = "0s"`
)

func gracefulBlock(site *labtest.Site, attributes string) string {
	return hubBlock("graceful_pods", "it", fmt.Sprintf("namespace = %q; %s", site.Namespace, attributes))
}

func namespacePart(t *testing.T, site *labtest.Site) part {
	return newPart(t, site, "v1", "Namespace", "namespaces", "", site.Namespace)
}

func labelled(key, value string) string {
	return fmt.Sprintf(`{"metadata": {"labels": {%q: %s}}}`, key, value)
}

func gracefulParts(t *testing.T, site *labtest.Site) (policy, binding part) {
	policy, binding = sidecarParts(t, site, "")
	policy.name, binding.name = "appexposure-graceful."+site.Namespace, "appexposure-graceful."+site.Namespace
	return policy, binding
}

// gracefulThings lists what the resource has made.
func gracefulThings(t *testing.T, site *labtest.Site) (things []string) {
	policy, binding := gracefulParts(t, site)
	for _, made := range []part{policy, binding} {
		if made.ours() {
			things = append(things, made.kind)
		}
	}
	labels := namespacePart(t, site).get().GetLabels()
	for _, key := range []string{controllersGateLabel, autoModesGateLabel} {
		if labels[key] == "enabled" {
			things = append(things, key)
		}
	}
	return things
}

var (
	gateLabelsOnly = []string{controllersGateLabel, autoModesGateLabel}
	policyAndGates = append([]string{"MutatingAdmissionPolicy", "MutatingAdmissionPolicyBinding"}, gateLabelsOnly...)
)

// stopping describes each container's preStop, and then the grace period.
func stopping(pod *corev1.Pod) string {
	var words []string
	for _, container := range pod.Spec.Containers {
		switch hooks := container.Lifecycle; {
		case hooks == nil || hooks.PreStop == nil:
			words = append(words, "none")
		case hooks.PreStop.Sleep != nil:
			words = append(words, fmt.Sprint("sleep ", hooks.PreStop.Sleep.Seconds))
		default:
			words = append(words, "own")
		}
	}
	return fmt.Sprintf("%s; grace %d", strings.Join(words, ", "), *pod.Spec.TerminationGracePeriodSeconds)
}

func gracefulPodsSubject(t *testing.T, site *labtest.Site) subject {
	policy, binding := gracefulParts(t, site)
	namespace := namespacePart(t, site)
	namespace.edit(labelled("team", `"shop"`))()
	in := fmt.Sprintf("namespace = %q\n", site.Namespace)
	mends := []string{"patch mutatingadmissionpolicies", "patch mutatingadmissionpolicybindings", "patch namespaces"}
	return subject{
		Type: "appexposure_graceful_pods", First: in, Second: in + `stop_delay = "1m"`, Early: `namespace = "later"`,
		Ours: func() []string {
			if binding.ours() {
				return append(gracefulThings(t, site), stopping(admitted(t, site, webPod("new"))))
			}
			return gracefulThings(t, site)
		},
		WantFirst:  append([]string{"sleep 30; grace 60"}, policyAndGates...),
		WantSecond: append([]string{"sleep 60; grace 90"}, policyAndGates...),
		Others:     func() string { return policy.foreign() + binding.foreign() + namespace.field("metadata.labels.team") },
		Drifts: []outsideChange{
			{"a condition that is never met", policy.edit(`{"spec": {"matchConditions": [{"name": "off", "expression": "false"}]}}`), mends},
			{"a removed label", namespace.edit(labelled(autoModesGateLabel, "null")), mends},
			{"a deleted binding", binding.remove, mends},
		},
		Squat:      func() func() { return binding.squat(`"spec": {"policyName": "another"}`) },
		Refusal:    []string{"MutatingAdmissionPolicyBinding " + binding.name, `"helm"`, `with the ID "` + site.Namespace + `"`},
		Permission: admissionAPI,
	}
}

func gatesAloneSubject(t *testing.T, site *labtest.Site) subject {
	namespace := namespacePart(t, site)
	in := fmt.Sprintf("namespace = %q\n%s\n", site.Namespace, gatesAlone)
	return subject{
		Type: "appexposure_graceful_pods", First: in, Second: in + `timeouts = { update = "5m" }`, Early: "namespace = \"later\"\n" + gatesAlone,
		Ours: func() []string { return gracefulThings(t, site) }, WantFirst: gateLabelsOnly, WantSecond: gateLabelsOnly,
		Others: func() string { return namespace.field("spec") },
		Drifts: []outsideChange{{"a removed label", namespace.edit(labelled(controllersGateLabel, "null")), []string{"patch namespaces"}}},
		Squat: func() func() {
			namespace.edit(labelled(controllersGateLabel, `"disabled"`))()
			return namespace.edit(labelled(controllersGateLabel, "null"))
		},
		Refusal:    []string{controllersGateLabel + "=disabled", `"kubectl-edit"`},
		Permission: "namespaces",
	}
}

func TestGracefulPodsGivesASleepOnlyToContainersThatHaveNoHook(t *testing.T) {
	t.Parallel()
	site := labtest.New(t)
	watchPermissions(t, site)
	ok(site.Clientset.CoreV1().Pods(site.Namespace).Create(t.Context(), webPod("running"), metav1.CreateOptions{}))(t)
	ws := site.Workspace()
	ws.Must(ws.MustApply(gracefulBlock(site, `stop_delay = "45s"; match_labels = { app = "web" }`)),
		"Pods that run already get nothing until they are replaced", "kubectl -n "+site.Namespace+" delete pod/running")
	if plan := ws.MustPlanEmpty(); plan.Says("Warning") {
		t.Error(plan.Output)
	}

	hook := &corev1.LifecycleHandler{Exec: &corev1.ExecAction{Command: []string{"drain"}}}
	podWith := func(grace int64, hooks ...*corev1.Lifecycle) *corev1.Pod {
		pod := webPod("new")
		pod.Annotations, pod.Spec.TerminationGracePeriodSeconds, pod.Spec.Containers = map[string]string{"a": "b"}, &grace, nil
		for i, own := range hooks {
			pod.Spec.Containers = append(pod.Spec.Containers, corev1.Container{Name: fmt.Sprint("c", i), Image: "app:1", Lifecycle: own})
		}
		return pod
	}
	unpicked, joined := webPod("new"), admitted(t, site, webPod("new"))
	unpicked.Labels = nil
	joined.ObjectMeta = metav1.ObjectMeta{Name: "new", Labels: joined.Labels, Annotations: joined.Annotations}
	joined.Spec.Containers = append(joined.Spec.Containers, corev1.Container{Name: "mesh", Image: "mesh:1"})
	for want, pod := range map[string]*corev1.Pod{
		"sleep 45; grace 75":                 webPod("new"),
		"sleep 45; grace 45":                 podWith(0, nil),
		"own, sleep 45, sleep 45; grace 165": podWith(120, &corev1.Lifecycle{PreStop: hook}, &corev1.Lifecycle{PostStart: hook}, nil),
		"own; grace 10":                      podWith(10, &corev1.Lifecycle{PreStop: hook}),
		"none; grace 30":                     unpicked,
		"sleep 45, sleep 45; grace 75":       joined,
	} {
		wantEqual(t, "how a pod stops", stopping(admitted(t, site, pod)), want)
	}
	wantEqual(t, "a postStart", admitted(t, site, podWith(1, &corev1.Lifecycle{PostStart: hook})).Spec.Containers[0].Lifecycle.PostStart, hook)

	ws.MustApply(gracefulBlock(site, gatesAlone))
	wantEqual(t, "with no delay", gracefulThings(t, site), gateLabelsOnly)
	ws.MustApply(gracefulBlock(site, ""))
	wantEqual(t, "with the default", stopping(admitted(t, site, unpicked)), "sleep 30; grace 60")

	ok(ws, ws.LoseState())(t)
	ws.MustApply(gracefulBlock(site, "") + fmt.Sprintf("import {\n to = appexposure_graceful_pods.it\n id = %q\n}\n", site.Namespace))
	ws.MustPlanEmpty()
	ok(ws, ws.LoseState())(t)
	ws.MustWrite(gracefulBlock(site, gatesAlone))
	ws.Must(adopting(ws), "Adopted")
	wantEqual(t, "after an adoption with no delay", gracefulThings(t, site), gateLabelsOnly)
	ws.MustDestroy()
	wantEqual(t, "after a destroy", gracefulThings(t, site), nil)
}

func TestGracefulPodsTakesNamespacesAsTheyAre(t *testing.T) {
	t.Parallel()
	site := labtest.New(t)
	ws, namespace := site.Workspace(), namespacePart(t, site)
	namespace.edit(labelled("pod-security.kubernetes.io/enforce", `"restricted"`))()
	namespace.edit(labelled(controllersGateLabel, `"enabled"`))()
	picky, twice := site.NewNamespace(), site.NewNamespace()
	newPart(t, site, "v1", "LimitRange", "limitranges", picky, "large").squat(`"spec": {"limits": [{"type": "Container", "min": {"cpu": "1"}}]}`)
	in := func(label, namespace, more string) string {
		return hubBlock("graceful_pods", label, fmt.Sprintf("namespace = %q; %s", namespace, more))
	}
	ws.MustWrite(gracefulBlock(site, "") + in("picky", picky, "") + in("lost", "nowhere", "") + in("one", twice, "") + in("two", twice, gatesAlone))
	result := ws.MustFail(ws.Apply(), "it: Creation complete", "picky: Creation complete", "Cannot check that new pods in "+picky,
		"Namespace nowhere does not exist", "a namespace has only one")
	if result.Says("Cannot check that new pods in " + site.Namespace) {
		t.Errorf("Pod Security refused the sample pod:\n%s", result.Output)
	}
	ws.MustDestroy()
	wantEqual(t, "what someone else had set", gracefulThings(t, site), []string{controllersGateLabel})
}

func TestGracefulPodsShowsTheWayOutOnAClusterWithoutPolicies(t *testing.T) {
	t.Parallel()
	site := labtest.New(t).SecondCluster()
	ws := site.Workspace()
	ws.MustWrite(gracefulBlock(site, `stop_delay = "20s"; timeouts = { create = "5s" }`))
	wayOut := []string{`stop_delay = "0s"`, "terminationGracePeriodSeconds: 50", "sleep: { seconds: 20 }"}
	ws.MustFail(ws.Apply(), append(wayOut, "accepted the policy but does not run it")...)
	site.Wire.HideAPIs(admissionAPI + "/v1beta1")
	ws.MustFail(ws.Apply(), append(wayOut, "does not serve MutatingAdmissionPolicy")...)
	wantEqual(t, "what is left", gracefulThings(t, site), nil)

	ws.MustApply(gracefulBlock(site, gatesAlone))
	wantEqual(t, "with no delay", gracefulThings(t, site), gateLabelsOnly)
	site.Wire.HideAPIs()
	site.Wire.Before(func(call lab.Call) lab.Fault {
		if call.Group == admissionAPI && call.Resource != "" {
			return lab.Forbidden
		}
		return lab.Pass
	})
	ws.MustDestroy()
	wantEqual(t, "after a destroy with no right to policies", gracefulThings(t, site), nil)
}
