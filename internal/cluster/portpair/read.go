package portpair

import (
	"context"
	"fmt"
	"maps"
	"strings"

	"github.com/appexposure/terraform-provider-appexposure/internal/clients/kube"
)

// FindServices reads the pair's Service, and the one that serves both ports: the same, or the companion.
// Either is nil if it is gone, and so is a companion that is no longer this pair's.
func FindServices(ctx context.Context, c *kube.Client, pair Pair) (source, serving *kube.LiveService, err error) {
	source, err = c.FindService(ctx, pair.Namespace, pair.Service)
	if err != nil || pair.Companion == "" {
		return source, source, err
	}
	serving, err = c.FindService(ctx, pair.Namespace, pair.Companion)
	if serving != nil && pair.Claim != "" && serving.Claim() != pair.Claim {
		serving = nil
	}
	return source, serving, err
}

// Drift says how the pair differs from what an update would make of it.
func (p Pair) Drift(source, serving *kube.LiveService) (Ports, []string) {
	if source == nil {
		return Ports{}, []string{kube.Service.Ref(p.Namespace, p.Service).String() + " is gone"}
	}
	ports, err := p.Resolve(source)
	if err != nil {
		return ports, []string{err.Error()}
	}
	var drift []string
	wanted := []kube.ServicePort{ports.Pair}
	if p.Companion != "" {
		spec := p.companionSpec(source, ports)
		wanted = spec.Ports
		if !maps.Equal(spec.Selector, serving.Spec.Selector) || spec.PublishNotReadyAddresses != serving.Spec.PublishNotReadyAddresses {
			drift = append(drift, fmt.Sprintf("%s does not select the pods that %s does", serving.Ref, source.Ref))
		}
		if serving.Spec.Type != spec.Type {
			drift = append(drift, fmt.Sprintf("%s is of type %s", serving.Ref, serving.Spec.Type))
		}
	}
	for _, want := range wanted {
		switch live, err := serving.Port(fmt.Sprint(want.Port)); {
		case err != nil:
			drift = append(drift, fmt.Sprintf("%s lacks port %s", serving.Ref, want))
		case live.TargetPort != want.TargetPort:
			drift = append(drift, fmt.Sprintf("port %s leads to target port %s, not %s", live, live.TargetPort.String(), want.TargetPort.String()))
		case live != want:
			drift = append(drift, fmt.Sprintf("port %s was given another name or appProtocol", want))
		}
	}
	return ports, drift
}

// OwnerDrift describes a port or a companion that is marked with another owner than the provider's.
func (p Pair) OwnerDrift(c *kube.Client, serving *kube.LiveService) []string {
	if p.Companion != "" {
		return c.Ledger.OwnerDrift(serving.Owner())
	}
	return c.OwnerDrift(serving.Object, p.manager())
}

// Recognize fills in an imported pair from the other port that leads to the source's target.
func (p Pair) Recognize(source, serving *kube.LiveService) (Pair, error) {
	first, err := source.Port(p.Source)
	if err != nil {
		return p, err
	}
	for _, port := range serving.Spec.Ports {
		if strings.HasPrefix(port.Name, formerPrefix) {
			continue
		}
		better := p.Number == 0 || port.AppProtocol == kube.H2C && p.AppProtocol != kube.H2C
		if better && port.Port != first.Port && port.TargetPort == first.TargetPort && port.AppProtocol != "" {
			p.Name, p.Number, p.AppProtocol = port.Name, port.Port, port.AppProtocol
		}
	}
	if p.Number == 0 {
		return p, fmt.Errorf("%s has no second port with an appProtocol to target port %s, so there is no pair to import", serving.Ref, first.TargetPort.String())
	}
	return p, nil
}
