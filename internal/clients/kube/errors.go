package kube

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/appexposure/terraform-provider-appexposure/internal/succession"
)

// NotFoundError means that the server said the object, or its whole API, does not exist.
type NotFoundError struct {
	Ref        Ref
	APIMissing bool
}

func (e *NotFoundError) Error() string {
	if e.APIMissing {
		return fmt.Sprintf("%s: the cluster does not serve %s in %s", e.Ref, e.Ref.Kind.Resource, e.Ref.Kind.APIVersion())
	}
	return e.Ref.String() + " does not exist"
}

// IsNotFound reports whether err is a NotFoundError.
func IsNotFound(err error) bool {
	_, found := errors.AsType[*NotFoundError](err)
	return found
}

// Refused reports whether the cluster turned a request down, as opposed to a failure that leaves open whether it took effect.
func Refused(err error) bool {
	status, answered := errors.AsType[*apierrors.StatusError](err)
	return IsNotFound(err) || answered && status.ErrStatus.Code/100 == 4
}

// ConflictError means that other field managers hold fields at other values.
type ConflictError struct {
	Ref       Ref
	Conflicts []Conflict
}

// Conflict is one contested field, such as ".metadata.labels.team".
type Conflict struct{ Field, Manager string }

func (e *ConflictError) Error() string {
	sentences := make([]string, len(e.Conflicts))
	for i, conflict := range e.Conflicts {
		sentences[i] = fmt.Sprintf("field manager %q holds %s at another value", conflict.Manager, conflict.Field)
	}
	return e.Ref.String() + ": " + strings.Join(sentences, "; ")
}

// TakenError means that an object of the wanted name exists and is not ours to take.
type TakenError struct {
	Ref Ref
	// Owner says whose it is, to follow "belongs to".
	Owner string

	// ours is set if that is another resource of this provider.
	ours bool
}

func (e *TakenError) Error() string {
	return fmt.Sprintf("%s already exists and belongs to %s", e.Ref, e.Owner)
}

// explain gives a failed request our types, and names the permission that it lacked.
func explain(verb string, ref Ref, err error) error {
	status, answered := errors.AsType[*apierrors.StatusError](err)
	switch {
	case !answered:
	case apierrors.IsNotFound(err):
		details := status.ErrStatus.Details
		named := details != nil && details.Name != "" && !apierrors.IsUnexpectedServerError(err)
		if named && details.Kind == "namespaces" {
			return &NotFoundError{Ref: Namespace.Ref("", details.Name)}
		}
		// A 404 that names no object means that the API is missing. The core API never is, so there it comes from a proxy.
		if named || ref.Kind.Group != "" {
			return &NotFoundError{Ref: ref, APIMissing: !named}
		}
	case unauthorizedVerb(err) != "":
		if unauthorizedVerb(err) == "create" {
			verb = "create" // An apply that makes its object needs this too.
		}
		return fmt.Errorf("%s: %w (this needs the RBAC verb %q on %s)", ref, err, verb, ref.Kind.resource().GroupResource())
	case apierrors.IsUnauthorized(err):
		return fmt.Errorf("%s: the cluster refused the provider's credentials: %w", ref, err)
	default:
		if conflicts := fieldConflicts(status); conflicts != nil {
			return &ConflictError{Ref: ref, Conflicts: conflicts}
		}
	}
	return fmt.Errorf("%s: %w", ref, err)
}

// denial matches the message of a missing permission. Only the text tells that from a refusal by admission, which is also a 403.
var denial = regexp.MustCompile(`is forbidden: User ".*" cannot (\w+) resource "`)

// unauthorizedVerb is the verb that the caller lacks, or "" for any other error, a refusal by admission included.
func unauthorizedVerb(err error) string {
	if apierrors.IsForbidden(err) {
		if words := denial.FindStringSubmatch(err.Error()); words != nil {
			return words[1]
		}
	}
	return ""
}

func fieldConflicts(status *apierrors.StatusError) (conflicts []Conflict) {
	if status.ErrStatus.Details == nil {
		return nil
	}
	for _, cause := range status.ErrStatus.Details.Causes {
		if cause.Type == "FieldManagerConflict" {
			// The server names the manager in prose only.
			manager := cause.Message
			_, _ = fmt.Sscanf(cause.Message, "conflict with %q", &manager)
			conflicts = append(conflicts, Conflict{Field: cause.Field, Manager: withoutOwner(manager)})
		}
	}
	return conflicts
}

// HeldBySibling reports whether an error is caused only by other resources of this provider, which the same apply may change.
func HeldBySibling(err error) bool {
	if taken, is := errors.AsType[*TakenError](err); is {
		return taken.ours
	}
	if succession.IsRefusal(err) {
		return true
	}
	conflict, is := errors.AsType[*ConflictError](err)
	return is && !slices.ContainsFunc(conflict.Conflicts, func(c Conflict) bool { return !strings.HasPrefix(c.Manager, OwnManager+"-") })
}
