package elb_test

import (
	"context"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/appexposure/terraform-provider-appexposure/internal/clients/elb"
)

const stall = 100 * time.Millisecond

// stallingConn is a connection on a busy machine, whose writer loses the processor just after it has sent.
type stallingConn struct{ net.Conn }

func (c stallingConn) Write(p []byte) (int, error) {
	defer time.Sleep(stall)
	return c.Conn.Write(p)
}

// Before smithy-go 1.31.2 such a reply was cut short, so the SDK repeated calls that had succeeded.
func TestAReplyThatOvertakesItsRequestIsReadWhole(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		_ = http.NewResponseController(w).Flush()
		time.Sleep(2 * stall)
		_, _ = io.WriteString(w, `<DescribeLoadBalancersResponse><DescribeLoadBalancersResult><LoadBalancers><member>
			<LoadBalancerArn>arn</LoadBalancerArn><LoadBalancerName>hub</LoadBalancerName>
		</member></LoadBalancers></DescribeLoadBalancersResult></DescribeLoadBalancersResponse>`)
	}))
	defer server.Close()
	dial := func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, network, address)
		return stallingConn{conn}, err
	}
	client := elb.New(aws.Config{
		Region: "eu-west-1", BaseEndpoint: &server.URL, RetryMaxAttempts: 1,
		HTTPClient: &http.Client{Transport: &http.Transport{DialContext: dial}},
	})

	balancer, err := client.Balancer(t.Context(), "hub")
	if err != nil || balancer.Name != "hub" {
		t.Fatalf("got %+v, %v", balancer, err)
	}
}

func TestTheRegionsGroupsAreReadToTheLastPage(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		page := r.FormValue("Marker")
		next := map[string]string{"": "<NextMarker>2</NextMarker>", "2": "<NextMarker>3</NextMarker>"}[page]
		_, _ = fmt.Fprintf(w, `<DescribeTargetGroupsResponse><DescribeTargetGroupsResult>%s<TargetGroups><member>
			<TargetGroupArn>arn%s</TargetGroupArn><TargetGroupName>web</TargetGroupName>
		</member></TargetGroups></DescribeTargetGroupsResult></DescribeTargetGroupsResponse>`, next, page)
	}))
	defer server.Close()
	client := elb.New(aws.Config{Region: "eu-west-1", BaseEndpoint: &server.URL})

	err := client.ListGroups(t.Context())
	if got := slices.Sorted(maps.Keys(client.CachedGroups())); err != nil || !slices.Equal(got, []string{"arn", "arn2", "arn3"}) {
		t.Fatalf("got %v, %v", got, err)
	}
}
