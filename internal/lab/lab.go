// Package lab runs the servers that the tests, the demo and the benchmark use: etcd and kube-apiserver,
// moto behind a proxy that corrects it, and a stand-in for the AWS Load Balancer Controller; and on request
// a data plane and pods. All listen on loopback.
//
// These variables change it:
//
//	CLI               tofu (the default) or terraform
//	LAB_PROVIDER      a provider binary to run, in place of one built from the checkout
//	LAB_SEED          any text, which picks the order of the lists that AWS gives through a wire
//	LAB_CRD_DIR       a folder of CRDs to install in place of the lab's own
//	LAB_CONTROLLER    a build of the real controller to run, in place of the stand-in
//	LAB_KUBECONFIG    a running cluster to use, in place of etcd and kube-apiserver
//	LAB_AWS_ENDPOINT  a running AWS emulator to use, in place of moto
package lab

import (
	"crypto/rand"
	"errors"
	"net/http/httptest"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"

	"github.com/appexposure/terraform-provider-appexposure/internal/lab/awsproxy"
	"github.com/appexposure/terraform-provider-appexposure/internal/lab/pods"
)

// The lab's AWS account.
const (
	Account         = awsproxy.Account
	Region          = "eu-west-1"
	AccessKeyID     = "lab"
	SecretAccessKey = "lab-secret-access-key"
)

// Lab is a set of running servers.
type Lab struct {
	*Cluster
	AWS        *awsproxy.Proxy
	Controller *Controller
	Pods       *pods.Pods
	// AWSEndpoint and ELB reach AWS directly, through no wire, with no quota on rules and with lists as written.
	AWSEndpoint string
	ELB         *elbv2.Client
	// RealController is nil unless LAB_CONTROLLER is set.
	RealController *RealController
	// ControllerWire carries either controller's calls to AWS.
	ControllerWire *Wire

	moto      *moto
	awsServer *httptest.Server
}

// Start starts a lab. Its AWS side costs nothing until it is first called.
func Start() (*Lab, error) {
	emulator, err := newMoto()
	if err != nil {
		return nil, err
	}
	cluster, err := startCluster(nil)
	if err != nil {
		return nil, err
	}
	l := &Lab{Cluster: cluster, AWS: awsproxy.New(emulator.endpoint), Pods: pods.New(), moto: emulator}
	l.awsServer = httptest.NewServer(l.AWS)
	l.AWSEndpoint = l.awsServer.URL
	l.ELB = NewELBClient(l.AWSEndpoint)
	if err := l.startControllers(); err != nil {
		return nil, errors.Join(err, l.Stop())
	}
	return l, nil
}

// AttachEnv returns the variables with which another lab uses this one's servers.
func (l *Lab) AttachEnv() (map[string]string, error) {
	endpoint, err := l.moto.endpoint()
	if err != nil {
		return nil, err
	}
	return map[string]string{"LAB_KUBECONFIG": l.Kubeconfig, "LAB_AWS_ENDPOINT": endpoint.String()}, nil
}

// Stop ends the servers and removes their files.
func (l *Lab) Stop() error {
	l.stopControllers()
	l.Pods.Close()
	l.moto.stop()
	l.awsServer.Close()
	return l.stopServers()
}

// NewELBClient returns a client of the lab's account that retries nothing.
func NewELBClient(endpoint string) *elbv2.Client {
	return elbv2.New(elbv2.Options{
		BaseEndpoint: &endpoint,
		Region:       Region,
		Credentials:  credentials.NewStaticCredentialsProvider(AccessKeyID, SecretAccessKey, ""),
		Retryer:      aws.NopRetryer{},
	})
}

// UniqueName returns the prefix with a random end, fit for Kubernetes and for AWS.
func UniqueName(prefix string) string { return prefix + "-" + strings.ToLower(rand.Text()[:8]) }
