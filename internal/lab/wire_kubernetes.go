package lab

import (
	"encoding/json"
	"net/http"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

// HideAPIs makes the cluster seem to lack exactly these API groups, or single versions written "group/version".
// A new wire hides AutoModeAPI.
func (w *Wire) HideAPIs(groups ...string) { w.locked(func() { w.settings.hiddenAPIs = groups }) }

func (w *Wire) serveKubernetes(cluster *Cluster) error {
	asAdmin, err := kubernetesProxy(cluster.quick)
	if err != nil {
		return err
	}
	asCaller, err := kubernetesProxy(rest.AnonymousClientConfig(cluster.Config))
	if err != nil {
		return err
	}
	w.KubeHost = w.ServeTLS(w.Tap(Kubernetes, classifyKubernetes, http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		settings, token := w.current(), bearerToken(r)
		hides := func(api string) bool { return strings.HasPrefix(r.URL.Path+"/", "/apis/"+api+"/") }
		switch {
		case slices.ContainsFunc(settings.hiddenAPIs, hides):
			http.NotFound(out, r) // The API server, too, answers in plain text where no group is served.
		case token == w.KubeToken, settings.eksCluster != "" && strings.HasPrefix(token, "k8s-aws-v1."):
			r.Header.Del("Authorization")
			asAdmin.ServeHTTP(out, r)
		default:
			asCaller.ServeHTTP(out, r)
		}
	})))
	w.Kubeconfig, err = w.KubeconfigWithToken(w.KubeToken)
	return err
}

// KubeconfigWithToken writes a kubeconfig for this wire that logs in with another token, and returns its path.
func (w *Wire) KubeconfigWithToken(token string) (string, error) {
	path := filepath.Join(w.dir, UniqueName("kubeconfig"))
	return path, clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{"lab": {Server: w.KubeHost, CertificateAuthorityData: []byte(w.CA)}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{"lab": {Token: token}},
		Contexts:       map[string]*clientcmdapi.Context{"lab": {Cluster: "lab", AuthInfo: "lab"}},
		CurrentContext: "lab",
	}, path)
}

func kubernetesProxy(config *rest.Config) (http.Handler, error) {
	target, err := url.Parse(config.Host)
	if err != nil {
		return nil, err
	}
	transport, err := rest.TransportFor(config)
	return &httputil.ReverseProxy{
		Rewrite:   func(r *httputil.ProxyRequest) { r.SetURL(target) },
		Transport: transport,
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) {
			http.Error(w, err.Error(), http.StatusBadGateway)
		},
	}, err
}

// classifyKubernetes names a request as RBAC does.
func classifyKubernetes(r *http.Request, call *Call) {
	var parts []string
	switch all := strings.Split(strings.Trim(r.URL.Path, "/"), "/"); {
	case all[0] == "api" && len(all) > 2:
		parts = all[2:]
	case all[0] == "apis" && len(all) > 3:
		call.Group, parts = all[1], all[3:]
	default:
		call.Verb = strings.ToLower(r.Method)
		call.Action = call.Verb + " " + r.URL.Path
		return
	}
	if parts[0] == "namespaces" && len(parts) > 2 {
		call.Namespace, parts = parts[1], parts[2:]
	}
	call.Resource = parts[0]
	if len(parts) > 1 {
		call.Name = parts[1]
	}
	if len(parts) > 2 {
		call.Resource += "/" + parts[2]
	}

	call.Verb = kubernetesVerb(r, call.Name)
	call.Action = call.Verb + " " + call.Resource
	var body struct {
		Metadata metav1.ObjectMeta `json:"metadata"`
		DryRun   []string          `json:"dryRun"`
	}
	_ = json.Unmarshal(call.Body, &body) // A body in another encoding only leaves a create unnamed.
	if call.Name == "" {
		call.Name = body.Metadata.Name
	}
	call.DryRun = call.Params.Has("dryRun") || len(body.DryRun) > 0
	call.Review = strings.HasSuffix(call.Resource, "reviews")
	call.Write = r.Method != http.MethodGet && !call.DryRun && !call.Review
}

func kubernetesVerb(r *http.Request, name string) string {
	switch {
	case r.Method == http.MethodPost:
		return "create"
	case r.Method == http.MethodPut:
		return "update"
	case r.URL.Query().Get("watch") == "true":
		return "watch"
	case name == "" && r.Method == http.MethodGet:
		return "list"
	case name == "" && r.Method == http.MethodDelete:
		return "deletecollection"
	default:
		return strings.ToLower(r.Method)
	}
}
