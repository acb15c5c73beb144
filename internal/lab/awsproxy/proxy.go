// Package awsproxy stands in front of moto, and corrects it where it differs from AWS.
//
// An ELBv2 write is checked as AWS checks it, and recorded. Reads are answered from that record, since moto keeps stale
// links and knows nothing of time. Balancers and listeners are made in moto too. Rules, groups, targets and tags live in
// the record alone: moto checks less of them than the proxy does, and takes milliseconds over each. CloudWatch is the lab's own.
// Every other call goes to moto as it came.
package awsproxy

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/smithy-go"

	"github.com/appexposure/terraform-provider-appexposure/internal/lab/cloudwatch"
	"github.com/appexposure/terraform-provider-appexposure/internal/lab/dataplane"
)

// ELBService is the name under which ELBv2 calls are signed.
const ELBService = "elasticloadbalancing"

// Account is the ID of the emulator's one account.
const Account = "123456789012"

const maxPriority = 50000

// Proxy is an AWS endpoint.
type Proxy struct {
	CloudWatch cloudwatch.CloudWatch

	upstream func() (*url.URL, error)
	moto     *elbv2.Client

	// motoTurn is held for the whole of any call that reaches moto, which has no locks of its own. Every ELB write holds
	// it, so its holder may read the stored objects without mu.
	motoTurn sync.Mutex
	// mu is held only to read or to commit, so reads never wait for moto.
	mu sync.RWMutex
	record
	// watchers are the data planes, by balancer, and verdicts what they have reported, by group.
	watchers map[string]func([]dataplane.Listener)
	verdicts map[string]map[Targets]verdict
	// edited has the balancers whose listeners or rules the commit under way has written.
	edited map[string]bool
}

// Caller is how AWS treats one client.
type Caller struct {
	// ReadLag is how far reads trail writes.
	ReadLag time.Duration
	// RuleQuota is how many rules an ALB may have.
	RuleQuota int
	// OrderSeed shuffles the lists in every answer. With none, they stay as written.
	OrderSeed string
}

// New returns a proxy for the emulator at the URL that upstream gives.
func New(upstream func() (*url.URL, error)) *Proxy {
	return &Proxy{
		upstream: upstream,
		moto:     elbv2.New(elbv2.Options{Credentials: credentials.NewStaticCredentialsProvider("lab", "lab", ""), Retryer: aws.NopRetryer{}}),
		watchers: map[string]func([]dataplane.Listener){},
		verdicts: map[string]map[Targets]verdict{},
		edited:   map[string]bool{},
	}
}

// ServeHTTP serves a caller that has no lag, no quota on rules, and its lists as written.
func (p *Proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	p.Serve(w, r, Caller{RuleQuota: maxPriority})
}

// Serve answers one call.
func (p *Proxy) Serve(w http.ResponseWriter, r *http.Request, caller Caller) {
	credential := CredentialOf(r)
	if credential.Service == cloudwatch.Service {
		p.CloudWatch.ServeHTTP(w, r)
		return
	}
	upstream, err := p.upstream()
	if err != nil {
		writeFailure(w, err)
		return
	}
	if credential.Service != ELBService {
		p.passOn(w, r, upstream)
		return
	}
	if err := r.ParseForm(); err != nil {
		writeFailure(w, invalid("%v", err))
		return
	}
	action := r.Form.Get("Action")
	operation, corrected := operations[action]
	if !corrected {
		body := p.formForMoto(r.Form).Encode()
		r.Body, r.ContentLength = io.NopCloser(strings.NewReader(body)), int64(len(body))
		p.passOn(w, r, upstream)
		return
	}

	c := &call{Proxy: p, Caller: caller, ctx: context.WithoutCancel(r.Context()), endpoint: upstream.String()}
	var reply bytes.Buffer
	if err := c.run(action, credential.Region, func() error { return operation(c, r.Form, &reply) }); err != nil {
		writeFailure(w, err)
		return
	}
	writeResult(w, action, reply.Bytes())
}

// call is one ELBv2 call in progress.
type call struct {
	*Proxy
	Caller
	view
	ctx      context.Context
	endpoint string
}

func (c *call) run(action, region string, operation func() error) error {
	if strings.HasPrefix(action, "Describe") {
		c.mu.RLock()
		defer c.mu.RUnlock()
		c.view = view{region: region, at: time.Now().Add(-c.ReadLag)}
	} else {
		c.motoTurn.Lock()
		defer c.motoTurn.Unlock()
		c.view = view{region: region, at: time.Now()}
	}
	return operation()
}

// commit edits the record, so that readers see all of the edit or none.
func (c *call) commit(edit func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.at = time.Now()
	edit()
	c.tellWatchers()
}

// toMoto points an SDK call at moto, in the caller's Region.
func (c *call) toMoto(o *elbv2.Options) { o.BaseEndpoint, o.Region = &c.endpoint, c.region }

var operations = map[string]func(*call, url.Values, *bytes.Buffer) error{
	"CreateLoadBalancer":            typed((*call).createLoadBalancer),
	"DeleteLoadBalancer":            typed((*call).deleteLoadBalancer),
	"DescribeLoadBalancers":         typed((*call).describeLoadBalancers),
	"DescribeAccountLimits":         typed((*call).describeAccountLimits),
	"CreateListener":                typed((*call).createListener),
	"ModifyListener":                typed((*call).modifyListener),
	"DeleteListener":                typed((*call).deleteListener),
	"DescribeListeners":             typed((*call).describeListeners),
	"AddListenerCertificates":       typed((*call).addListenerCertificates),
	"DescribeListenerCertificates":  typed((*call).describeListenerCertificates),
	"CreateRule":                    typed((*call).createRule),
	"ModifyRule":                    typed((*call).modifyRule),
	"DeleteRule":                    typed((*call).deleteRule),
	"SetRulePriorities":             typed((*call).setRulePriorities),
	"DescribeRules":                 typed((*call).describeRules),
	"CreateTargetGroup":             typed((*call).createTargetGroup),
	"ModifyTargetGroup":             typed((*call).modifyTargetGroup),
	"DeleteTargetGroup":             typed((*call).deleteTargetGroup),
	"DescribeTargetGroups":          typed((*call).describeTargetGroups),
	"ModifyTargetGroupAttributes":   typed((*call).modifyTargetGroupAttributes),
	"DescribeTargetGroupAttributes": typed((*call).describeTargetGroupAttributes),
	"RegisterTargets":               typed((*call).registerTargets),
	"DeregisterTargets":             typed((*call).deregisterTargets),
	"DescribeTargetHealth":          typed((*call).describeTargetHealth),
	"AddTags":                       typed((*call).addTags),
	"RemoveTags":                    typed((*call).removeTags),
	"DescribeTags":                  typed((*call).describeTags),
}

func (p *Proxy) passOn(w http.ResponseWriter, r *http.Request, upstream *url.URL) {
	p.motoTurn.Lock()
	defer p.motoTurn.Unlock()
	(&httputil.ReverseProxy{
		Rewrite:      func(r *httputil.ProxyRequest) { r.SetURL(upstream) },
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) { writeFailure(w, err) },
	}).ServeHTTP(w, r)
}

// Credential is who signed a request, and for what.
type Credential struct{ AccessKeyID, Region, Service string }

// CredentialOf reads the scope of a request's signature. It does not verify it.
func CredentialOf(r *http.Request) Credential {
	_, scope, _ := strings.Cut(r.Header.Get("Authorization"), "Credential=")
	parts := strings.SplitN(scope, "/", 5)
	if len(parts) < 5 {
		return Credential{}
	}
	return Credential{AccessKeyID: parts[0], Region: parts[2], Service: parts[3]}
}

func refusal(code, format string, args ...any) error {
	return &smithy.GenericAPIError{Code: code, Message: fmt.Sprintf(format, args...)}
}

func invalid(format string, args ...any) error { return refusal("ValidationError", format, args...) }

func writeFailure(w http.ResponseWriter, err error) {
	if refused, ok := errors.AsType[smithy.APIError](err); ok {
		WriteError(w, http.StatusBadRequest, refused.ErrorCode(), refused.ErrorMessage())
	} else if missing, ok := errors.AsType[smithy.InvalidParamsError](err); ok {
		WriteError(w, http.StatusBadRequest, "ValidationError", missing.Error())
	} else {
		WriteError(w, http.StatusInternalServerError, "InternalFailure", err.Error())
	}
}
