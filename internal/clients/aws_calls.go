package clients

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awsmiddleware "github.com/aws/aws-sdk-go-v2/aws/middleware"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/middleware"
	"github.com/hashicorp/terraform-plugin-log/tflog"
)

// ELB's rate limits are shared by a whole account, so being throttled is a queue to wait in. Any other failure that
// keeps coming is an outage to report.
const (
	maxAttempts = 100
	maxFailures = 7
)

// failuresKey holds a call's count of attempts that failed for another reason than throttling.
type failuresKey struct{}

// retryer serves one service in one Region. AWS allows fewer writes than reads, so each has a pace of its own.
type retryer struct {
	*retry.Standard
	reads, writes *pace
}

func newRetryer() aws.Retryer {
	return retryer{retry.NewStandard(func(options *retry.StandardOptions) {
		options.MaxAttempts = maxAttempts
		// The SDK's own backoff starts at seconds and has no jitter at its cap, which keeps rivals in step.
		options.Backoff = retry.BackoffDelayerFunc(func(attempt int, _ error) (time.Duration, error) {
			return rand.N(100 * time.Millisecond << min(attempt, 7)), nil
		})
	}), newPace(), newPace()}
}

func (r retryer) GetAttemptToken(ctx context.Context) (func(error) error, error) {
	pace := r.writes
	if strings.HasPrefix(awsmiddleware.GetOperationName(ctx), "Describe") {
		pace = r.reads
	}
	if err := pace.wait(ctx); err != nil {
		return nil, err
	}
	sent := time.Now()
	return func(outcome error) error {
		if isThrottle(outcome) {
			pace.refused(sent)
		}
		return nil
	}, nil
}

func isThrottle(err error) bool {
	return retry.IsErrorThrottles(retry.DefaultThrottles).IsErrorThrottle(err).Bool()
}

func (retryer) GetRetryToken(ctx context.Context, cause error) (func(error) error, error) {
	failures, counted := ctx.Value(failuresKey{}).(*int)
	if counted && !isThrottle(cause) {
		if *failures++; *failures >= maxFailures {
			return nil, fmt.Errorf("gave up after %d failures", maxFailures)
		}
	}
	return func(error) error { return nil }, nil
}

// watchCall logs each call, without its parameters since a rule's header values are secret, and names the permission
// that a refused call needed.
func watchCall(stack *middleware.Stack) error {
	return stack.Initialize.Add(middleware.InitializeMiddlewareFunc("WatchCall", func(
		ctx context.Context, in middleware.InitializeInput, next middleware.InitializeHandler,
	) (middleware.InitializeOutput, middleware.Metadata, error) {
		service := strings.TrimSuffix(strings.ToLower(strings.ReplaceAll(awsmiddleware.GetServiceID(ctx), " ", "")), "v2")
		action := service + ":" + awsmiddleware.GetOperationName(ctx)
		started := time.Now()
		out, metadata, err := next.HandleInitialize(context.WithValue(ctx, failuresKey{}, new(int)), in)

		fields := map[string]any{"action": action, "duration": time.Since(started).String(), "failed": err != nil}
		if refusal, answered := errors.AsType[smithy.APIError](err); answered {
			fields["error_code"] = refusal.ErrorCode()
			if slices.Contains([]string{"AccessDenied", "AccessDeniedException"}, refusal.ErrorCode()) {
				err = fmt.Errorf("%w (this call needs the IAM permission %s)", err, action)
			}
		}
		tflog.Debug(ctx, "AWS call", fields)
		return out, metadata, err
	}), middleware.After)
}
