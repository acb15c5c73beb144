package dataplane

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"net"
	"net/http"
	"net/http/httputil"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
)

const (
	statusWrongProtocol = 464
	idleTimeout         = 60 * time.Second

	groupCookie, targetCookie = "AWSALBTG", "AWSALB"
)

// newTransports returns one for each protocol version of a group.
func newTransports() map[string]*http.Transport {
	transport := func(http2 bool) *http.Transport {
		protocols := new(http.Protocols)
		protocols.SetHTTP1(!http2)
		protocols.SetHTTP2(http2)
		protocols.SetUnencryptedHTTP2(http2)
		return &http.Transport{
			Protocols: protocols, TLSClientConfig: anyCertificate(),
			ResponseHeaderTimeout: idleTimeout, MaxIdleConnsPerHost: 100, DisableCompression: true,
		}
	}
	return map[string]*http.Transport{"HTTP1": transport(false), "HTTP2": transport(true), "GRPC": transport(true)}
}

func (g *Group) version() string { return cmp.Or(aws.ToString(g.ProtocolVersion), "HTTP1") }

func (b *Balancer) serveHTTP(w http.ResponseWriter, r *http.Request, port int32) {
	listener, found := b.listenerOn(port)
	if !found {
		panic(http.ErrAbortHandler)
	}
	if r.Method == http.MethodTrace {
		b.refuse(w, http.StatusMethodNotAllowed)
		return
	}
	address := *r.URL
	address.Scheme, address.Host = strings.ToLower(string(listener.Protocol)), r.Host
	source, _ := netip.ParseAddrPort(r.RemoteAddr)
	d := listener.Decide(Request{URL: &address, Method: r.Method, Header: r.Header, Source: source.Addr()})
	switch status, location := challenge(d.Login, r); {
	case location != "":
		http.Redirect(w, r, location, status)
	case status != 0:
		b.refuse(w, status)
	case d.Location != "":
		http.Redirect(w, r, d.Location, d.Status)
	case d.Status != 0:
		w.Header().Set("Content-Type", d.ContentType)
		w.WriteHeader(d.Status)
		_, _ = io.WriteString(w, d.Body)
	default:
		b.forward(w, r, d)
	}
}

// refuse gives an error of the balancer's own, which counts for no group.
func (b *Balancer) refuse(w http.ResponseWriter, status int) {
	b.count(fmt.Sprintf("HTTPCode_ELB_%dXX_Count", status/100), "", 1)
	http.Error(w, fmt.Sprint(status, " ", http.StatusText(status)), status)
}

func (b *Balancer) forward(w http.ResponseWriter, r *http.Request, d Decision) {
	var groupARN string
	// The cookie beats the weights, even a weight of 0.
	if i := slices.IndexFunc(d.Shares, func(s Share) bool { return hasCookie(r, groupCookie, s.GroupARN) }); i >= 0 && d.StickySeconds > 0 {
		groupARN = d.Shares[i].GroupARN
	} else {
		groupARN = b.chooseGroup(*d.Rule.RuleArn, d.Shares)
	}
	g := b.account.Group(groupARN)
	target, found := b.chooseTarget(g, func(t Target) bool {
		return g.stickySeconds() > 0 && hasCookie(r, targetCookie, fmt.Sprint(g.member(t)))
	})
	path, err := url.ParseRequestURI(d.Path)
	switch {
	case err != nil:
		b.refuse(w, http.StatusInternalServerError)
	case !found:
		b.refuse(w, http.StatusServiceUnavailable)
	case !fits(r, g.version()):
		b.refuse(w, statusWrongProtocol)
	default:
		setCookie(w, groupCookie, groupARN, d.StickySeconds)
		setCookie(w, targetCookie, fmt.Sprint(g.member(target)), g.stickySeconds())
		b.proxy(w, r, g, target, d.Host, path)
	}
}

func fits(r *http.Request, version string) bool {
	kind := r.Header.Get("Content-Type")
	if version == "HTTP1" {
		return kind != "application/grpc" && !strings.HasPrefix(kind, "application/grpc+")
	}
	return r.ProtoMajor == 2 && (version == "HTTP2" || r.Method == http.MethodPost)
}

func (b *Balancer) proxy(w http.ResponseWriter, r *http.Request, g *Group, target Target, host string, to *url.URL) {
	groupARN, began := *g.TargetGroupArn, time.Now()
	b.count("RequestCount", groupARN, 1)
	var err error
	if to.Host, err = b.pods.Address(target.ID, target.Port, g.usesTLS()); err != nil {
		b.count("TargetConnectionErrorCount", groupARN, 1)
		b.refuse(w, http.StatusBadGateway)
		return
	}
	to.Scheme = scheme(g.usesTLS())

	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	client := http.NewResponseController(w)
	_ = client.EnableFullDuplex()
	defer b.track(flow{member: g.member(target), cut: func() {
		cancel()
		_ = client.SetReadDeadline(time.Now()) // A client that is still sending would hold the handler up.
	}})()
	(&httputil.ReverseProxy{
		Transport: b.transports[g.version()],
		ErrorLog:  quiet,
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetXForwarded()
			r.Out.URL, r.Out.Host = to, host
		},
		ModifyResponse: func(response *http.Response) error {
			b.count("TargetResponseTime", groupARN, time.Since(began).Seconds())
			b.count(fmt.Sprintf("HTTPCode_Target_%dXX_Count", response.StatusCode/100), groupARN, 1)
			return nil
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) {
			if failure, is := errors.AsType[net.Error](err); is && failure.Timeout() {
				b.refuse(w, http.StatusGatewayTimeout)
			} else {
				b.refuse(w, http.StatusBadGateway)
			}
		},
	}).ServeHTTP(w, r.WithContext(ctx))
}

func scheme(useTLS bool) string {
	if useTLS {
		return "https"
	}
	return "http"
}

// stickySeconds is how long the balancer's own cookie keeps a client with one target.
func (g *Group) stickySeconds() int {
	if g.Attributes["stickiness.enabled"] != "true" || g.Attributes["stickiness.type"] != "lb_cookie" {
		return 0
	}
	seconds, _ := strconv.Atoi(g.Attributes["stickiness.lb_cookie.duration_seconds"])
	return seconds
}

func cookieValue(owner string) string { return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(owner))) }

func setCookie(w http.ResponseWriter, name, owner string, seconds int) {
	if seconds > 0 {
		http.SetCookie(w, &http.Cookie{Name: name, Value: cookieValue(owner), Path: "/", MaxAge: seconds})
	}
}

func hasCookie(r *http.Request, name, owner string) bool {
	cookie, err := r.Cookie(name)
	return err == nil && cookie.Value == cookieValue(owner)
}
