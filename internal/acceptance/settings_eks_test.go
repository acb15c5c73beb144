package acceptance_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/appexposure/terraform-provider-appexposure/internal/lab"
)

func presignedURL(t *testing.T, token string) *url.URL {
	t.Helper()
	encoded, prefixed := strings.CutPrefix(token, "k8s-aws-v1.")
	if !prefixed || len(token) > 4096 {
		t.Fatalf("%q is not an EKS token", token)
	}
	text := ok(base64.RawURLEncoding.DecodeString(encoded))(t)
	return ok(url.Parse(string(text)))(t)
}

// signature is what STS computes once the authenticator has added its own cluster's name to the request.
func signature(presigned *url.URL, cluster, secretKey string) string {
	query := presigned.Query()
	query.Del("X-Amz-Signature")
	request := fmt.Sprintf("GET\n/\n%s\nhost:%s\nx-k8s-aws-id:%s\n\nhost;x-k8s-aws-id\n%x", query.Encode(), presigned.Host, cluster, sha256.Sum256(nil))
	_, scope, _ := strings.Cut(query.Get("X-Amz-Credential"), "/")
	text := fmt.Sprintf("AWS4-HMAC-SHA256\n%s\n%s\n%x", query.Get("X-Amz-Date"), scope, sha256.Sum256([]byte(request)))
	key := []byte("AWS4" + secretKey)
	for _, part := range append(strings.Split(scope, "/"), text) {
		mac := hmac.New(sha256.New, key)
		mac.Write([]byte(part))
		key = mac.Sum(nil)
	}
	return hex.EncodeToString(key)
}

// The rules are those of Verify in kubernetes-sigs/aws-iam-authenticator, which EKS runs.
func TestAnEKSTokenHasTheFormThatTheAuthenticatorTakes(t *testing.T) {
	t.Parallel()
	for region, host := range map[string]string{
		"eu-west-1": "sts.eu-west-1.amazonaws.com", "cn-north-1": "sts.cn-north-1.amazonaws.com.cn", "us-gov-west-1": "sts.us-gov-west-1.amazonaws.com",
	} {
		t.Run(region, func(t *testing.T) {
			w := newWorker(t)
			w.Wire.ServeEKS("hub")
			w.setenv(staticKeys)
			// With keys and a host at hand, signing makes no call.
			delete(w.Env, "AWS_ENDPOINT_URL")
			w.setenv(variables{"AWS_REGION": region, "AWS_SESSION_TOKEN": "a+b/c="})
			w.wantClusterReached(`kubernetes = { eks_cluster_name = "hub", host = "{{HOST}}", ` + plainCA + ` }`)

			presigned := presignedURL(t, w.only("get secrets").Token)
			query := presigned.Query()
			got := fmt.Sprint(presigned.Scheme, "://", presigned.Host, presigned.Path, query["Action"], query["X-Amz-SignedHeaders"], slices.Sorted(maps.Keys(query)))
			want := "https://" + host + "/[GetCallerIdentity] [host;x-k8s-aws-id] " +
				"[Action Version X-Amz-Algorithm X-Amz-Credential X-Amz-Date X-Amz-Expires X-Amz-Security-Token X-Amz-Signature X-Amz-SignedHeaders]"
			if got != want {
				t.Errorf("the token holds\n%s, want\n%s", got, want)
			}
			if seconds, err := strconv.Atoi(query.Get("X-Amz-Expires")); err != nil || seconds < 0 || seconds > 900 {
				t.Errorf("X-Amz-Expires is %q", query.Get("X-Amz-Expires"))
			}
			if signed, err := time.Parse("20060102T150405Z", query.Get("X-Amz-Date")); err != nil || time.Since(signed).Abs() > 15*time.Minute {
				t.Errorf("X-Amz-Date is %q", query.Get("X-Amz-Date"))
			}
			if query.Get("X-Amz-Signature") != signature(presigned, "hub", "secret") {
				t.Error("STS would refuse the signature")
			}
		})
	}
}

func TestEKSClusterNameAloneIsEnough(t *testing.T) {
	w := newWorker(t)
	w.Wire.ServeEKS("hub")
	w.setenv(staticKeys)
	w.setenv(variables{"KUBE_CONFIG_PATH": "{{DECOY_KUBECONFIG}}", "KUBE_CTX": "lab", "KUBE_TOKEN": "the-decoys"})
	w.wantClusterReached(`kubernetes = { eks_cluster_name = "hub" }`)
	presignedURL(t, w.only("get secrets").Token)
	w.only("DescribeCluster")

	w.configure(`kubernetes = { eks_cluster_name = "hubb" }`, readsCluster)
	w.MustFail(w.Plan(), `EKS cluster "hubb" in eu-west-1`)
	w.Wire.Before(func(lab.Call) lab.Fault { return lab.Forbidden })
	w.MustFail(w.Plan(), "IAM permission eks:DescribeCluster")
}

func TestASavedPlanSignsAFreshEKSToken(t *testing.T) {
	w := newWorker(t)
	w.Wire.ServeEKS("hub")
	w.setenv(staticKeys)
	w.configure(`kubernetes = { eks_cluster_name = "hub" }`, labelsSecret)
	w.Must(w.Plan("-out=saved"))
	expired := w.only("get secrets").Token
	w.Wire.Before(func(call lab.Call) lab.Fault {
		if call.Token == expired {
			return lab.Fault{Status: http.StatusUnauthorized}
		}
		return lab.Pass
	})
	w.Env["AWS_ACCESS_KEY_ID"] = "renewed" // Within one second, the same keys would sign the same token.
	w.Must(w.Apply("saved"))
	w.wantLabelled()
}

func TestEKSClusterNameBesideAKubeconfigTagsForAutoMode(t *testing.T) {
	w := newWorker(t)
	w.setenv(staticKeys)
	w.Wire.HideAPIs(lab.OpenSourceAPI)
	alb := w.ALB()
	w.configure(`kubernetes = { eks_cluster_name = "hub", config_path = "{{KUBECONFIG}}" }`, routeOn(alb.ListenerARN, ""))
	w.Must(w.Apply())
	if tags := w.Tags(*w.Groups(alb)[0].TargetGroupArn); tags["eks:eks-cluster-name"] != "hub" {
		t.Errorf("the group's tags are %v", tags)
	}
	if calls := w.Wire.Calls().Named("DescribeCluster"); len(calls) > 0 {
		t.Errorf("EKS was asked: %v", calls)
	}
}
