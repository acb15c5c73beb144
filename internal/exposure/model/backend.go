package model

import (
	"slices"
	"strconv"

	"github.com/appexposure/terraform-provider-appexposure/internal/awslb"
)

// DefaultKey is the key of a lone Service, and of a port mapping's backend.
const DefaultKey = "default"

// Backend is where traffic goes: a target group and, for a Service, a binding.
type Backend struct {
	Key    string
	Weight int32
	// Foreign marks a group that is someone else's, and is never edited, tagged or deleted. Only its GroupARN is set.
	Foreign bool

	// Group describes the target group, which is made in the balancer's VPC. Its Port may be 0 for a Service, since the
	// binding registers each target with its own port.
	Group      awslb.GroupSpec
	Service    *Service
	Attributes awslb.Attributes

	// GroupARN and Binding are the live objects. Either may be missing.
	GroupARN string
	Binding  BindingRef
	// DoomedGroupARN is a group that EKS Auto Mode deletes as soon as no rule uses it, so it is not used again. It is filled in at apply.
	DoomedGroupARN string
}

// Service is the Kubernetes side of a backend.
type Service struct {
	// Port is a number or a name.
	Namespace, Name, Port string
	// BindingAPI is the binding's apiVersion, or "" for the one that the cluster serves.
	BindingAPI     string
	SecurityGroups []string
	// RoleARN is the role that the controller assumes for a balancer in another account.
	RoleARN string
	// AutoModeCluster is the EKS cluster's name where Auto Mode serves the binding. It is filled in at apply.
	AutoModeCluster string
	// Cluster is the ID of the provider's cluster, or "" if that may not be read, and Address its API server's. Both are filled in at apply.
	Cluster, Address string
}

// BindingRef names a TargetGroupBinding. The zero value is none.
type BindingRef struct{ API, Namespace, Name string }

// Identity is a digest of the settings that cannot change without a new group. The Service is among them, because
// pointing a live binding at another Service would drain the old targets before the new ones are healthy.
func (b Backend) Identity() string {
	if b.Foreign {
		return b.GroupARN
	}
	parts := []string{b.Group.Protocol, b.Group.Version, b.Group.TargetType, b.Group.IPType, strconv.Itoa(int(b.Group.Port))}
	if service := b.Service; service != nil {
		parts = append(parts, service.Namespace, service.Name, service.Port, service.BindingAPI)
	}
	return digest(parts...)
}

// SameGroup reports whether one target group can serve as both backends.
func (b Backend) SameGroup(other Backend) bool { return b.Identity() == other.Identity() }

// BackendLike returns the exposure's backend with the same Identity as the given one, or nil. Keys play no part, so a
// backend keeps its group under a new key. The exposure may be nil.
func (e *Exposure) BackendLike(backend Backend) *Backend {
	for i := 0; e != nil && i < len(e.Backends); i++ {
		if e.Backends[i].SameGroup(backend) {
			return &e.Backends[i]
		}
	}
	return nil
}

// Cluster is the ID of the cluster that its Services are in, or "".
func (e *Exposure) Cluster() string {
	for _, backend := range e.Backends {
		if backend.Service != nil {
			return backend.Service.Cluster
		}
	}
	return ""
}

// HasGroup reports whether a group is that of one of the backends. A nil exposure has none.
func (e *Exposure) HasGroup(arn string) bool {
	return e != nil && arn != "" && slices.ContainsFunc(e.Backends, func(b Backend) bool { return b.GroupARN == arn })
}

// IsForeign reports whether the exposure uses a group as someone else's.
func (e *Exposure) IsForeign(arn string) bool {
	return e != nil && slices.ContainsFunc(e.Backends, func(b Backend) bool { return b.Foreign && b.GroupARN == arn })
}

// HasOwnGroup reports whether any backend's group is the exposure's own.
func (e *Exposure) HasOwnGroup() bool {
	return slices.ContainsFunc(e.Backends, func(b Backend) bool { return !b.Foreign })
}

func (s *Service) String() string { return s.Namespace + "/" + s.Name + ":" + s.Port }

// Whereabouts says where a group's binding is.
type Whereabouts int

// Elsewhere also stands for a cluster that cannot be reached.
const (
	Here Whereabouts = iota + 1
	Elsewhere
	Nowhere
)
