package lab

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"
)

// Cluster is a Kubernetes API server, with an administrator's clients that no wire sees.
type Cluster struct {
	Config    *rest.Config
	Clientset *kubernetes.Clientset
	Dynamic   *dynamic.DynamicClient
	// Kubeconfig is the path of a file with the same identity, for programs such as kube-controller-manager.
	Kubeconfig string

	// quick is Config with a token where the server has one, since it verifies a client's certificate anew for each request.
	quick *rest.Config
	token string

	plane      *envtest.ControlPlane // nil when attached
	dir        string
	gatewayAPI func() error
	// number and podSuffix tell the pods of the second cluster from those of the first.
	number    byte
	podSuffix string
}

var defaultAPIServerFlags = map[string]string{
	"feature-gates":            "MutatingAdmissionPolicy=true",
	"runtime-config":           "admissionregistration.k8s.io/v1beta1=true",
	"service-cluster-ip-range": "10.96.0.0/16",
	// With these two the server needs no address but loopback, and no default route.
	"advertise-address":        "127.0.0.1",
	"endpoint-reconciler-type": "none",
	// Many tests share one administrator, whom fairness would queue.
	"enable-priority-and-fairness": "false",
	// The cache would decode each write once more, for watchers that most kinds do not have.
	"watch-cache": "false",
}

// startCluster runs etcd and kube-apiserver, or attaches to the cluster that LAB_KUBECONFIG names.
// flags are laid over the lab's own, by name without dashes. An empty value removes a flag.
func startCluster(flags map[string]string) (_ *Cluster, err error) {
	ctrllog.SetLogger(logr.Discard())
	c := &Cluster{Kubeconfig: os.Getenv("LAB_KUBECONFIG")}
	defer func() {
		if err != nil {
			err = errors.Join(err, c.stopServers())
		}
	}()
	// A running server cannot take other flags.
	if c.Kubeconfig == "" || len(flags) > 0 {
		if err := c.startServers(flags); err != nil {
			return nil, err
		}
	}
	if c.Config, err = clientcmd.BuildConfigFromFlags("", c.Kubeconfig); err != nil {
		return nil, err
	}
	c.Config.QPS, c.Config.WarningHandler = -1, rest.NoWarnings{}
	if c.quick = c.Config; c.token != "" {
		c.quick = rest.AnonymousClientConfig(c.Config)
		c.quick.BearerToken = c.token
	}
	if c.Clientset, err = kubernetes.NewForConfig(c.quick); err != nil {
		return nil, err
	}
	if c.Dynamic, err = dynamic.NewForConfig(c.quick); err != nil {
		return nil, err
	}
	c.gatewayAPI = sync.OnceValue(c.installGatewayAPI)
	return c, c.installBindingAPIs()
}

func (c *Cluster) startServers(flags map[string]string) (err error) {
	if c.dir, err = os.MkdirTemp("", "lab-cluster-"); err != nil {
		return err
	}
	logFile, err := os.Create(filepath.Join(c.dir, "servers.log"))
	if err != nil {
		return err
	}
	defer logFile.Close()

	const patience = 3 * time.Minute
	etcd := &envtest.Etcd{DataDir: filepath.Join(c.dir, "data"), StartTimeout: patience, Err: logFile}
	etcd.Configure().Enable("unsafe-no-fsync") // Its data never outlives it.
	// The server would spend seconds on a graceful end, which nothing here needs.
	server := &envtest.APIServer{CertDir: c.dir, StartTimeout: patience, StopTimeout: time.Millisecond, Err: logFile}
	if etcd.Path, err = tetheredScript(c.dir, "etcd"); err != nil {
		return err
	}
	if server.Path, err = tetheredScript(c.dir, "kube-apiserver"); err != nil {
		return err
	}
	merged := maps.Clone(defaultAPIServerFlags)
	c.token, merged["token-auth-file"] = rand.Text(), filepath.Join(c.dir, "tokens.csv")
	if err := os.WriteFile(merged["token-auth-file"], []byte(c.token+",lab-admin,lab-admin,system:masters\n"), 0o600); err != nil {
		return err
	}
	maps.Copy(merged, flags)
	for name, value := range merged {
		if value == "" {
			server.Configure().Disable(name)
		} else {
			server.Configure().Set(name, value)
		}
	}

	plane := &envtest.ControlPlane{Etcd: etcd, APIServer: server}
	if err := plane.Start(); err != nil {
		return fmt.Errorf("starting Kubernetes: %w\n%s", err, logTail(logFile.Name()))
	}
	c.plane = plane
	admin, err := plane.AddUser(envtest.User{Name: "lab-admin", Groups: []string{"system:masters"}}, &rest.Config{})
	if err != nil {
		return err
	}
	kubeconfig, err := admin.KubeConfig()
	if err != nil {
		return err
	}
	c.Kubeconfig = filepath.Join(c.dir, "kubeconfig")
	return os.WriteFile(c.Kubeconfig, kubeconfig, 0o600)
}

func logTail(path string) []byte {
	log, _ := os.ReadFile(path)
	return log[max(0, len(log)-2000):]
}

func (c *Cluster) stopServers() error {
	if c.plane != nil {
		_ = c.plane.Stop() // It reports the kill that follows StopTimeout.
	}
	return os.RemoveAll(c.dir)
}

// CreateNamespace makes an empty namespace.
func (c *Cluster) CreateNamespace(ctx context.Context, name string) error {
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}
	_, err := c.Clientset.CoreV1().Namespaces().Create(ctx, namespace, metav1.CreateOptions{})
	return err
}

// CreateService makes a ClusterIP Service that selects app=<name>. Port 80 is named "port-80", and so on.
func (c *Cluster) CreateService(ctx context.Context, namespace, name string, ports ...int32) (*corev1.Service, error) {
	service := &corev1.Service{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec:       corev1.ServiceSpec{Selector: map[string]string{"app": name}},
	}
	for _, port := range ports {
		service.Spec.Ports = append(service.Spec.Ports,
			corev1.ServicePort{Name: fmt.Sprintf("port-%d", port), Port: port, TargetPort: intstr.FromInt32(port)})
	}
	return c.Clientset.CoreV1().Services(namespace).Create(ctx, service, metav1.CreateOptions{FieldManager: "app-owner"})
}
