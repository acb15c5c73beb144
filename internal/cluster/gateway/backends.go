package gateway

import (
	"context"

	"github.com/appexposure/terraform-provider-appexposure/internal/clients/kube"
)

// RoutedPorts lists the ports of a Service that the HTTPRoutes of its namespace send requests to.
func RoutedPorts(ctx context.Context, c *kube.Client, service kube.Ref) ([]int32, error) {
	routes, err := c.List(ctx, HTTPRoute, service.Namespace, "")
	if kube.IsNotFound(err) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var ports []int32
	for _, route := range routes {
		spec, err := kube.SpecOf[routeSpec](route)
		if err != nil {
			return nil, err
		}
		for _, rule := range spec.Rules {
			for _, backend := range rule.Backends {
				if backend.Kind == kube.Service.Name && backend.Name == service.Name {
					ports = append(ports, backend.Port)
				}
			}
		}
	}
	return ports, nil
}
