// Package locate fetches what package owner needs to tell the live rules of a route or a port mapping, for a refresh.
package locate

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/appexposure/terraform-provider-appexposure/internal/awslb"
	"github.com/appexposure/terraform-provider-appexposure/internal/clients/ingress"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/model"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/owner"
)

// Found is what an exposure has in its scope.
type Found struct {
	*owner.Index
	owner.Holding
	Subject owner.Subject
	// Tags are all that have been read on the way.
	Tags model.KnownTags
}

// Rules finds the rules of an exposure, as state has it.
func Rules(ctx context.Context, lb *ingress.Client, e *model.Exposure) (*Found, error) {
	listing, err := lb.Rules(ctx, e.Scope, time.Time{})
	if err != nil {
		return nil, err
	}
	found := &Found{Subject: owner.Subject{Owner: e.Owner, Claim: e.Claim, InState: e, Want: e}, Tags: model.KnownTags{}}
	if e.Route != nil {
		found.Subject.Matches = e.Route.Requests.Pack()
	}
	for {
		found.Index = owner.IndexFor(&found.Subject, listing, found.Tags)
		found.Holding = found.Resolve(&found.Subject, nil)
		unread := found.Tags.Unread(found.Candidates(&found.Subject, found.Holding), time.Time{})
		if unread == nil {
			return found, nil
		}
		if err := ReadTags(ctx, lb, listing, unread, found.Tags); err != nil {
			return nil, err
		}
	}
}

// ReadTags adds some objects' tags to those that are known.
func ReadTags(ctx context.Context, lb *ingress.Client, listing *awslb.Listing, arns []string, known model.KnownTags) error {
	tags, err := lb.Tags(ctx, arns, model.LikelyOurs(listing))
	for _, arn := range arns {
		known[arn] = awslb.KnownTags{Tags: tags[arn]}
	}
	return err
}

// OtherUser returns a rule outside own that forwards to a group, or nil. Default rules count, and warming rules do not.
func OtherUser(groupARN string, own []string, listings ...*awslb.Listing) *awslb.Rule {
	for _, listing := range listings {
		for _, rule := range listing.WithDefault() {
			if rule.Action.Forward.Has(groupARN) && !slices.Contains(own, rule.ARN) && !model.IsWarming(rule) {
				return rule
			}
		}
	}
	return nil
}

// ErrChanged means that a rule's target group went away between two reads.
var ErrChanged = errors.New("the load balancer changed while it was being read; try again")
