package clients

import (
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"golang.org/x/time/rate"
)

const roundTrip = 40 * time.Millisecond

// account answers a client's calls in the test's own time. It limits the writes alone.
type account struct {
	writes  *rate.Limiter
	refused atomic.Int32
}

func (a *account) RoundTrip(r *http.Request) (*http.Response, error) {
	form, err := io.ReadAll(r.Body)
	status, body := http.StatusOK, "<Response><DeleteRuleResult/><DescribeRulesResult/></Response>"
	if strings.Contains(string(form), "Action=DeleteRule") && !a.writes.Allow() {
		a.refused.Add(1)
		status, body = http.StatusBadRequest, "<ErrorResponse><Error><Code>Throttling</Code></Error></ErrorResponse>"
	}
	time.Sleep(roundTrip)
	return &http.Response{StatusCode: status, Header: http.Header{}, Body: io.NopCloser(strings.NewReader(body))}, err
}

func (a *account) client() *elbv2.Client {
	return elbv2.NewFromConfig(aws.Config{Region: "eu-west-1", Retryer: newRetryer, HTTPClient: &http.Client{Transport: a}})
}

func write(ctx context.Context, client *elbv2.Client) error {
	_, err := client.DeleteRule(ctx, &elbv2.DeleteRuleInput{RuleArn: new("rule")})
	return err
}

// writeAsAnApply makes the 200 writes of 100 routes, ten at a time.
func writeAsAnApply(t *testing.T, client *elbv2.Client) (took time.Duration) {
	began := time.Now()
	var routes sync.WaitGroup
	for range 10 {
		routes.Go(func() {
			for range 20 {
				if err := write(t.Context(), client); err != nil {
					t.Error(err)
				}
			}
		})
	}
	routes.Wait()
	return time.Since(began)
}

func TestAnApplyKeepsCloseToWhateverLimitItsAccountHas(t *testing.T) {
	for name, row := range map[string]struct {
		limit   rate.Limit
		refused int32
		took    time.Duration
	}{
		"no limit, and so no wait": {rate.Inf, 0, 20 * roundTrip},
		"AWS's default":            {3, 15, 63 * time.Second},
		"a raised limit":           {15, 15, 20 * time.Second},
		"a third of the default":   {1, 70, 190 * time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				a := &account{writes: rate.NewLimiter(row.limit, 20)}
				took := writeAsAnApply(t, a.client())
				t.Logf("%d tries refused in %s", a.refused.Load(), took)
				if a.refused.Load() > row.refused || took > row.took {
					t.Errorf("want at most %d in %s", row.refused, row.took)
				}
			})
		})
	}
}

func TestAnApplyGetsAShareBesideACallerThatNeverSlowsDown(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := &account{writes: rate.NewLimiter(3, 20)}
		go func() {
			// The rival alone asks for more than the account has, at random moments.
			for moments := rand.New(rand.NewPCG(1, 1)); t.Context().Err() == nil; {
				a.writes.Allow()
				select {
				case <-time.After(time.Duration(moments.ExpFloat64() * float64(time.Second/4))):
				case <-t.Context().Done():
				}
			}
		}()
		took := writeAsAnApply(t, a.client())
		t.Logf("%d tries refused in %s", a.refused.Load(), took)
		if took > 5*time.Minute {
			t.Error("want at most five minutes")
		}
	})
}

func TestRefusedWritesHoldBackNeitherReadsNorTheWritesOfAMinuteLater(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := &account{writes: rate.NewLimiter(0, 0)}
		client := a.client()
		ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
		defer cancel()
		if err := write(ctx, client); !errors.Is(err, context.DeadlineExceeded) {
			t.Fatalf("a write that is always refused ended with %v", err)
		}

		began := time.Now()
		for range 10 {
			if _, err := client.DescribeRules(t.Context(), &elbv2.DescribeRulesInput{}); err != nil {
				t.Fatal(err)
			}
		}
		if took := time.Since(began); took != 10*roundTrip {
			t.Errorf("ten reads took %s", took)
		}

		a.writes.SetLimit(rate.Inf)
		time.Sleep(time.Minute)
		if took := writeAsAnApply(t, client); took != 20*roundTrip {
			t.Errorf("the writes took %s", took)
		}
	})
}
