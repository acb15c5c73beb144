ALB:
  ARN: arn:aws:elasticloadbalancing:eu-west-1:123456789012:loadbalancer/app/lab-nv3m3r6r/070dd1611b97f696
  DNSName: lab-nv3m3r6r-1.eu-west-1.elb.amazonaws.com
  ListenerARN: arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener/app/lab-nv3m3r6r/070dd1611b97f696/f7db999e5c5eca55
  Name: lab-nv3m3r6r
  VPC: vpc-aa8b249ae4831ee2f
Azure:
  futureTopLevel:
    ratio: 0.25
  id: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/lab/providers/Microsoft.Network/loadBalancers/edge
  location: westeurope
  name: edge
  properties:
    backendAddressPools:
    - id: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/lab/providers/Microsoft.Network/loadBalancers/edge/backendAddressPools/control-plane
      name: control-plane
      properties:
        futureDrain: 30
        loadBalancerBackendAddresses:
        - name: cp-0
          properties:
            ipAddress: 10.0.1.10
        - name: cp-1
          properties:
            ipAddress: 10.0.1.11
    - id: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/lab/providers/Microsoft.Network/loadBalancers/edge/backendAddressPools/workers
      name: workers
      properties:
        loadBalancerBackendAddresses:
        - name: w-0
          properties:
            ipAddress: 10.0.2.10
    frontendIPConfigurations:
    - id: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/lab/providers/Microsoft.Network/loadBalancers/edge/frontendIPConfigurations/public
      name: public
      properties:
        publicIPAddress:
          id: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/lab/providers/Microsoft.Network/publicIPAddresses/edge
      zones:
      - "1"
      - "2"
      - "3"
    futureSetting: kept <as> is
    inboundNatRules:
    - id: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/lab/providers/Microsoft.Network/loadBalancers/edge/inboundNatRules/ssh
      name: ssh
      properties:
        backendPort: 22
        frontendIPConfiguration:
          id: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/lab/providers/Microsoft.Network/loadBalancers/edge/frontendIPConfigurations/public
        frontendPort: 2200
        protocol: Tcp
    - id: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/lab/providers/Microsoft.Network/loadBalancers/edge/inboundNatRules/ssh-workers
      name: ssh-workers
      properties:
        backendAddressPool:
          id: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/lab/providers/Microsoft.Network/loadBalancers/edge/backendAddressPools/workers
        backendPort: 22
        frontendIPConfiguration:
          id: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/lab/providers/Microsoft.Network/loadBalancers/edge/frontendIPConfigurations/public
        frontendPort: 0
        frontendPortRangeEnd: 50099
        frontendPortRangeStart: 50000
        protocol: Tcp
    loadBalancingRules:
    - id: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/lab/providers/Microsoft.Network/loadBalancers/edge/loadBalancingRules/web
      name: web
      properties:
        backendAddressPool:
          id: /SUBSCRIPTIONS/00000000-0000-0000-0000-000000000000/RESOURCEGROUPS/LAB/PROVIDERS/MICROSOFT.NETWORK/LOADBALANCERS/EDGE/BACKENDADDRESSPOOLS/CONTROL-PLANE
        backendAddressPools:
        - id: /SUBSCRIPTIONS/00000000-0000-0000-0000-000000000000/RESOURCEGROUPS/LAB/PROVIDERS/MICROSOFT.NETWORK/LOADBALANCERS/EDGE/BACKENDADDRESSPOOLS/CONTROL-PLANE
        backendPort: 8080
        disableOutboundSnat: true
        enableFloatingIP: false
        frontendIPConfiguration:
          id: /SUBSCRIPTIONS/00000000-0000-0000-0000-000000000000/RESOURCEGROUPS/LAB/PROVIDERS/MICROSOFT.NETWORK/LOADBALANCERS/EDGE/FRONTENDIPCONFIGURATIONS/PUBLIC
        frontendPort: 80
        futureAffinity: zone
        idleTimeoutInMinutes: 30
        loadDistribution: Default
        probe:
          id: /SUBSCRIPTIONS/00000000-0000-0000-0000-000000000000/RESOURCEGROUPS/LAB/PROVIDERS/MICROSOFT.NETWORK/LOADBALANCERS/EDGE/PROBES/WEB
        protocol: Tcp
    - id: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/lab/providers/Microsoft.Network/loadBalancers/edge/loadBalancingRules/apiserver
      name: apiserver
      properties:
        backendAddressPool:
          id: /SUBSCRIPTIONS/00000000-0000-0000-0000-000000000000/RESOURCEGROUPS/LAB/PROVIDERS/MICROSOFT.NETWORK/LOADBALANCERS/EDGE/BACKENDADDRESSPOOLS/CONTROL-PLANE
        backendAddressPools:
        - id: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/lab/providers/Microsoft.Network/loadBalancers/edge/backendAddressPools/control-plane
        backendPort: 6443
        disableOutboundSnat: true
        enableFloatingIP: false
        frontendIPConfiguration:
          id: /SUBSCRIPTIONS/00000000-0000-0000-0000-000000000000/RESOURCEGROUPS/LAB/PROVIDERS/MICROSOFT.NETWORK/LOADBALANCERS/EDGE/FRONTENDIPCONFIGURATIONS/PUBLIC
        frontendPort: 443
        idleTimeoutInMinutes: 4
        loadDistribution: Default
        probe:
          id: /SUBSCRIPTIONS/00000000-0000-0000-0000-000000000000/RESOURCEGROUPS/LAB/PROVIDERS/MICROSOFT.NETWORK/LOADBALANCERS/EDGE/PROBES/APPEXPOSURE-SHOP.CO2E7SYSGA-APISERVER
        protocol: Tcp
    outboundRules:
    - id: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/lab/providers/Microsoft.Network/loadBalancers/edge/outboundRules/egress
      name: egress
      properties:
        allocatedOutboundPorts: 1024
        backendAddressPool:
          id: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/lab/providers/Microsoft.Network/loadBalancers/edge/backendAddressPools/workers
        frontendIPConfigurations:
        - id: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/lab/providers/Microsoft.Network/loadBalancers/edge/frontendIPConfigurations/public
        protocol: All
    probes:
    - id: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/lab/providers/Microsoft.Network/loadBalancers/edge/probes/web
      name: web
      properties:
        futureJitter: true
        intervalInSeconds: 15
        numberOfProbes: 1
        port: 8080
        probeThreshold: 1
        protocol: Http
        requestPath: /
    - id: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/lab/providers/Microsoft.Network/loadBalancers/edge/probes/appexposure-shop.co2e7sysga-apiserver
      name: appexposure-shop.co2e7sysga-apiserver
      properties:
        intervalInSeconds: 10
        numberOfProbes: 1
        port: 6443
        probeThreshold: 3
        protocol: Tcp
  sku:
    name: Standard
    tier: Regional
  tags:
    team: platform
Groups:
- Attributes:
  - Key: deregistration_delay.timeout_seconds
    Value: "30"
  - Key: load_balancing.algorithm.anomaly_mitigation
    Value: "off"
  - Key: load_balancing.algorithm.type
    Value: round_robin
  - Key: load_balancing.cross_zone.enabled
    Value: use_load_balancer_configuration
  - Key: slow_start.duration_seconds
    Value: "0"
  - Key: stickiness.app_cookie.cookie_name
    Value: ""
  - Key: stickiness.app_cookie.duration_seconds
    Value: "86400"
  - Key: stickiness.enabled
    Value: "true"
  - Key: stickiness.lb_cookie.duration_seconds
    Value: "3600"
  - Key: stickiness.type
    Value: lb_cookie
  - Key: target_group_health.dns_failover.minimum_healthy_targets.count
    Value: "1"
  - Key: target_group_health.dns_failover.minimum_healthy_targets.percentage
    Value: "off"
  - Key: target_group_health.unhealthy_state_routing.minimum_healthy_targets.count
    Value: "1"
  - Key: target_group_health.unhealthy_state_routing.minimum_healthy_targets.percentage
    Value: "off"
  Group:
    HealthCheckEnabled: true
    HealthCheckIntervalSeconds: 10
    HealthCheckPath: /healthz
    HealthCheckPort: traffic-port
    HealthCheckProtocol: HTTP
    HealthCheckTimeoutSeconds: 5
    HealthyThresholdCount: 2
    IpAddressType: ipv4
    LoadBalancerArns:
    - arn:aws:elasticloadbalancing:eu-west-1:123456789012:loadbalancer/app/lab-nv3m3r6r/070dd1611b97f696
    Matcher:
      HttpCode: 200-399
    Port: 80
    Protocol: HTTP
    ProtocolVersion: HTTP1
    TargetGroupArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-api-9c6a32ca-561325/922d81fd0a863fd3
    TargetGroupName: ax-api-9c6a32ca-561325
    TargetType: ip
    UnhealthyThresholdCount: 3
    VpcId: vpc-aa8b249ae4831ee2f
  Targets:
  - Id: 100.64.0.1
    Port: 80
- Attributes:
  - Key: deregistration_delay.timeout_seconds
    Value: "300"
  - Key: load_balancing.algorithm.anomaly_mitigation
    Value: "off"
  - Key: load_balancing.algorithm.type
    Value: round_robin
  - Key: load_balancing.cross_zone.enabled
    Value: use_load_balancer_configuration
  - Key: slow_start.duration_seconds
    Value: "0"
  - Key: stickiness.app_cookie.cookie_name
    Value: ""
  - Key: stickiness.app_cookie.duration_seconds
    Value: "86400"
  - Key: stickiness.enabled
    Value: "false"
  - Key: stickiness.lb_cookie.duration_seconds
    Value: "86400"
  - Key: stickiness.type
    Value: lb_cookie
  - Key: target_group_health.dns_failover.minimum_healthy_targets.count
    Value: "1"
  - Key: target_group_health.dns_failover.minimum_healthy_targets.percentage
    Value: "off"
  - Key: target_group_health.unhealthy_state_routing.minimum_healthy_targets.count
    Value: "1"
  - Key: target_group_health.unhealthy_state_routing.minimum_healthy_targets.percentage
    Value: "off"
  Group:
    HealthCheckEnabled: true
    HealthCheckIntervalSeconds: 30
    HealthCheckPath: /
    HealthCheckPort: traffic-port
    HealthCheckProtocol: HTTP
    HealthCheckTimeoutSeconds: 5
    HealthyThresholdCount: 2
    IpAddressType: ipv4
    LoadBalancerArns:
    - arn:aws:elasticloadbalancing:eu-west-1:123456789012:loadbalancer/app/lab-nv3m3r6r/070dd1611b97f696
    Matcher:
      HttpCode: 200-399
    Port: 80
    Protocol: HTTP
    ProtocolVersion: HTTP1
    TargetGroupArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-api-b6e96d27-3f126b/37005726033bdc22
    TargetGroupName: ax-api-b6e96d27-3f126b
    TargetType: ip
    UnhealthyThresholdCount: 3
    VpcId: vpc-aa8b249ae4831ee2f
  Targets:
  - Id: 100.64.0.2
    Port: 80
- Attributes:
  - Key: deregistration_delay.timeout_seconds
    Value: "300"
  - Key: load_balancing.algorithm.anomaly_mitigation
    Value: "off"
  - Key: load_balancing.algorithm.type
    Value: round_robin
  - Key: load_balancing.cross_zone.enabled
    Value: use_load_balancer_configuration
  - Key: slow_start.duration_seconds
    Value: "0"
  - Key: stickiness.app_cookie.cookie_name
    Value: ""
  - Key: stickiness.app_cookie.duration_seconds
    Value: "86400"
  - Key: stickiness.enabled
    Value: "false"
  - Key: stickiness.lb_cookie.duration_seconds
    Value: "86400"
  - Key: stickiness.type
    Value: lb_cookie
  - Key: target_group_health.dns_failover.minimum_healthy_targets.count
    Value: "1"
  - Key: target_group_health.dns_failover.minimum_healthy_targets.percentage
    Value: "off"
  - Key: target_group_health.unhealthy_state_routing.minimum_healthy_targets.count
    Value: "1"
  - Key: target_group_health.unhealthy_state_routing.minimum_healthy_targets.percentage
    Value: "off"
  Group:
    HealthCheckEnabled: true
    HealthCheckIntervalSeconds: 30
    HealthCheckPath: /
    HealthCheckPort: traffic-port
    HealthCheckProtocol: HTTP
    HealthCheckTimeoutSeconds: 5
    HealthyThresholdCount: 2
    IpAddressType: ipv4
    LoadBalancerArns:
    - arn:aws:elasticloadbalancing:eu-west-1:123456789012:loadbalancer/app/lab-nv3m3r6r/070dd1611b97f696
    Matcher:
      HttpCode: 200-399
    Port: 80
    Protocol: HTTP
    ProtocolVersion: HTTP1
    TargetGroupArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-checkout-e8c9f4dc-3f126b/d805003fd11c2f46
    TargetGroupName: ax-checkout-e8c9f4dc-3f126b
    TargetType: ip
    UnhealthyThresholdCount: 3
    VpcId: vpc-aa8b249ae4831ee2f
  Targets:
  - Id: 100.64.0.2
    Port: 80
- Attributes:
  - Key: deregistration_delay.timeout_seconds
    Value: "300"
  - Key: load_balancing.algorithm.anomaly_mitigation
    Value: "off"
  - Key: load_balancing.algorithm.type
    Value: round_robin
  - Key: load_balancing.cross_zone.enabled
    Value: use_load_balancer_configuration
  - Key: slow_start.duration_seconds
    Value: "0"
  - Key: stickiness.app_cookie.cookie_name
    Value: ""
  - Key: stickiness.app_cookie.duration_seconds
    Value: "86400"
  - Key: stickiness.enabled
    Value: "false"
  - Key: stickiness.lb_cookie.duration_seconds
    Value: "86400"
  - Key: stickiness.type
    Value: lb_cookie
  - Key: target_group_health.dns_failover.minimum_healthy_targets.count
    Value: "1"
  - Key: target_group_health.dns_failover.minimum_healthy_targets.percentage
    Value: "off"
  - Key: target_group_health.unhealthy_state_routing.minimum_healthy_targets.count
    Value: "1"
  - Key: target_group_health.unhealthy_state_routing.minimum_healthy_targets.percentage
    Value: "off"
  Group:
    HealthCheckEnabled: true
    HealthCheckIntervalSeconds: 30
    HealthCheckPath: /AWS.ALB/healthcheck
    HealthCheckPort: traffic-port
    HealthCheckProtocol: HTTP
    HealthCheckTimeoutSeconds: 5
    HealthyThresholdCount: 2
    IpAddressType: ipv4
    LoadBalancerArns:
    - arn:aws:elasticloadbalancing:eu-west-1:123456789012:loadbalancer/app/lab-nv3m3r6r/070dd1611b97f696
    Matcher:
      GrpcCode: "12"
    Port: 80
    Protocol: HTTP
    ProtocolVersion: GRPC
    TargetGroupArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-cli-805f22b1-455dbd/adca1caa68cacef6
    TargetGroupName: ax-cli-805f22b1-455dbd
    TargetType: ip
    UnhealthyThresholdCount: 3
    VpcId: vpc-aa8b249ae4831ee2f
  Targets:
  - Id: 100.64.0.1
    Port: 80
- Attributes:
  - Key: deregistration_delay.timeout_seconds
    Value: "300"
  - Key: load_balancing.algorithm.anomaly_mitigation
    Value: "off"
  - Key: load_balancing.algorithm.type
    Value: round_robin
  - Key: load_balancing.cross_zone.enabled
    Value: use_load_balancer_configuration
  - Key: slow_start.duration_seconds
    Value: "0"
  - Key: stickiness.app_cookie.cookie_name
    Value: ""
  - Key: stickiness.app_cookie.duration_seconds
    Value: "86400"
  - Key: stickiness.enabled
    Value: "false"
  - Key: stickiness.lb_cookie.duration_seconds
    Value: "86400"
  - Key: stickiness.type
    Value: lb_cookie
  - Key: target_group_health.dns_failover.minimum_healthy_targets.count
    Value: "1"
  - Key: target_group_health.dns_failover.minimum_healthy_targets.percentage
    Value: "off"
  - Key: target_group_health.unhealthy_state_routing.minimum_healthy_targets.count
    Value: "1"
  - Key: target_group_health.unhealthy_state_routing.minimum_healthy_targets.percentage
    Value: "off"
  Group:
    HealthCheckEnabled: true
    HealthCheckIntervalSeconds: 30
    HealthCheckPath: /
    HealthCheckPort: traffic-port
    HealthCheckProtocol: HTTP
    HealthCheckTimeoutSeconds: 5
    HealthyThresholdCount: 2
    IpAddressType: ipv4
    LoadBalancerArns:
    - arn:aws:elasticloadbalancing:eu-west-1:123456789012:loadbalancer/app/lab-nv3m3r6r/070dd1611b97f696
    Matcher:
      HttpCode: 200-399
    Port: 80
    Protocol: HTTP
    ProtocolVersion: HTTP1
    TargetGroupArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-items-63ca57d8-c0513d/a6aed56df565ce95
    TargetGroupName: ax-items-63ca57d8-c0513d
    TargetType: ip
    UnhealthyThresholdCount: 3
    VpcId: vpc-aa8b249ae4831ee2f
  Targets:
  - Id: 100.64.0.1
    Port: 80
- Attributes:
  - Key: deregistration_delay.timeout_seconds
    Value: "300"
  - Key: load_balancing.algorithm.anomaly_mitigation
    Value: "off"
  - Key: load_balancing.algorithm.type
    Value: round_robin
  - Key: load_balancing.cross_zone.enabled
    Value: use_load_balancer_configuration
  - Key: slow_start.duration_seconds
    Value: "0"
  - Key: stickiness.app_cookie.cookie_name
    Value: ""
  - Key: stickiness.app_cookie.duration_seconds
    Value: "86400"
  - Key: stickiness.enabled
    Value: "false"
  - Key: stickiness.lb_cookie.duration_seconds
    Value: "86400"
  - Key: stickiness.type
    Value: lb_cookie
  - Key: target_group_health.dns_failover.minimum_healthy_targets.count
    Value: "1"
  - Key: target_group_health.dns_failover.minimum_healthy_targets.percentage
    Value: "off"
  - Key: target_group_health.unhealthy_state_routing.minimum_healthy_targets.count
    Value: "1"
  - Key: target_group_health.unhealthy_state_routing.minimum_healthy_targets.percentage
    Value: "off"
  Group:
    HealthCheckEnabled: true
    HealthCheckIntervalSeconds: 30
    HealthCheckPath: /
    HealthCheckPort: traffic-port
    HealthCheckProtocol: HTTP
    HealthCheckTimeoutSeconds: 5
    HealthyThresholdCount: 2
    IpAddressType: ipv4
    LoadBalancerArns:
    - arn:aws:elasticloadbalancing:eu-west-1:123456789012:loadbalancer/app/lab-nv3m3r6r/070dd1611b97f696
    Matcher:
      HttpCode: 200-399
    Port: 80
    Protocol: HTTP
    ProtocolVersion: HTTP1
    TargetGroupArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-office-fca4a21f-3f126b/28e1d9fb52bff90e
    TargetGroupName: ax-office-fca4a21f-3f126b
    TargetType: ip
    UnhealthyThresholdCount: 3
    VpcId: vpc-aa8b249ae4831ee2f
  Targets:
  - Id: 100.64.0.2
    Port: 80
- Attributes:
  - Key: deregistration_delay.timeout_seconds
    Value: "300"
  - Key: load_balancing.algorithm.anomaly_mitigation
    Value: "off"
  - Key: load_balancing.algorithm.type
    Value: round_robin
  - Key: load_balancing.cross_zone.enabled
    Value: use_load_balancer_configuration
  - Key: slow_start.duration_seconds
    Value: "0"
  - Key: stickiness.app_cookie.cookie_name
    Value: ""
  - Key: stickiness.app_cookie.duration_seconds
    Value: "86400"
  - Key: stickiness.enabled
    Value: "false"
  - Key: stickiness.lb_cookie.duration_seconds
    Value: "86400"
  - Key: stickiness.type
    Value: lb_cookie
  - Key: target_group_health.dns_failover.minimum_healthy_targets.count
    Value: "1"
  - Key: target_group_health.dns_failover.minimum_healthy_targets.percentage
    Value: "off"
  - Key: target_group_health.unhealthy_state_routing.minimum_healthy_targets.count
    Value: "1"
  - Key: target_group_health.unhealthy_state_routing.minimum_healthy_targets.percentage
    Value: "off"
  Group:
    HealthCheckEnabled: true
    HealthCheckIntervalSeconds: 30
    HealthCheckPath: /
    HealthCheckPort: traffic-port
    HealthCheckProtocol: HTTP
    HealthCheckTimeoutSeconds: 5
    HealthyThresholdCount: 2
    IpAddressType: ipv4
    LoadBalancerArns:
    - arn:aws:elasticloadbalancing:eu-west-1:123456789012:loadbalancer/app/lab-nv3m3r6r/070dd1611b97f696
    Matcher:
      HttpCode: 200-399
    Port: 80
    Protocol: HTTP
    ProtocolVersion: HTTP1
    TargetGroupArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-orders-cb9ff1d2-c0513d/16dc258ba77e8027
    TargetGroupName: ax-orders-cb9ff1d2-c0513d
    TargetType: ip
    UnhealthyThresholdCount: 3
    VpcId: vpc-aa8b249ae4831ee2f
  Targets:
  - Id: 100.64.0.1
    Port: 80
- Attributes:
  - Key: deregistration_delay.timeout_seconds
    Value: "300"
  - Key: load_balancing.algorithm.anomaly_mitigation
    Value: "off"
  - Key: load_balancing.algorithm.type
    Value: round_robin
  - Key: load_balancing.cross_zone.enabled
    Value: use_load_balancer_configuration
  - Key: slow_start.duration_seconds
    Value: "0"
  - Key: stickiness.app_cookie.cookie_name
    Value: ""
  - Key: stickiness.app_cookie.duration_seconds
    Value: "86400"
  - Key: stickiness.enabled
    Value: "false"
  - Key: stickiness.lb_cookie.duration_seconds
    Value: "86400"
  - Key: stickiness.type
    Value: lb_cookie
  - Key: target_group_health.dns_failover.minimum_healthy_targets.count
    Value: "1"
  - Key: target_group_health.dns_failover.minimum_healthy_targets.percentage
    Value: "off"
  - Key: target_group_health.unhealthy_state_routing.minimum_healthy_targets.count
    Value: "1"
  - Key: target_group_health.unhealthy_state_routing.minimum_healthy_targets.percentage
    Value: "off"
  Group:
    HealthCheckEnabled: true
    HealthCheckIntervalSeconds: 30
    HealthCheckPath: /
    HealthCheckPort: traffic-port
    HealthCheckProtocol: HTTP
    HealthCheckTimeoutSeconds: 5
    HealthyThresholdCount: 2
    IpAddressType: ipv4
    LoadBalancerArns:
    - arn:aws:elasticloadbalancing:eu-west-1:123456789012:loadbalancer/app/lab-nv3m3r6r/070dd1611b97f696
    Matcher:
      HttpCode: 200-399
    Port: 80
    Protocol: HTTP
    ProtocolVersion: HTTP1
    TargetGroupArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-portal-d875cbf4-3f126b/12794a0e143253d1
    TargetGroupName: ax-portal-d875cbf4-3f126b
    TargetType: ip
    UnhealthyThresholdCount: 3
    VpcId: vpc-aa8b249ae4831ee2f
  Targets:
  - Id: 100.64.0.2
    Port: 80
- Attributes:
  - Key: deregistration_delay.timeout_seconds
    Value: "300"
  - Key: load_balancing.algorithm.anomaly_mitigation
    Value: "off"
  - Key: load_balancing.algorithm.type
    Value: round_robin
  - Key: load_balancing.cross_zone.enabled
    Value: use_load_balancer_configuration
  - Key: slow_start.duration_seconds
    Value: "0"
  - Key: stickiness.app_cookie.cookie_name
    Value: ""
  - Key: stickiness.app_cookie.duration_seconds
    Value: "86400"
  - Key: stickiness.enabled
    Value: "false"
  - Key: stickiness.lb_cookie.duration_seconds
    Value: "86400"
  - Key: stickiness.type
    Value: lb_cookie
  - Key: target_group_health.dns_failover.minimum_healthy_targets.count
    Value: "1"
  - Key: target_group_health.dns_failover.minimum_healthy_targets.percentage
    Value: "off"
  - Key: target_group_health.unhealthy_state_routing.minimum_healthy_targets.count
    Value: "1"
  - Key: target_group_health.unhealthy_state_routing.minimum_healthy_targets.percentage
    Value: "off"
  Group:
    HealthCheckEnabled: true
    HealthCheckIntervalSeconds: 30
    HealthCheckPath: /
    HealthCheckPort: traffic-port
    HealthCheckProtocol: HTTP
    HealthCheckTimeoutSeconds: 5
    HealthyThresholdCount: 2
    IpAddressType: ipv4
    LoadBalancerArns:
    - arn:aws:elasticloadbalancing:eu-west-1:123456789012:loadbalancer/app/lab-nv3m3r6r/070dd1611b97f696
    Matcher:
      HttpCode: 200-399
    Port: 80
    Protocol: HTTP
    ProtocolVersion: HTTP1
    TargetGroupArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-portal-d875cbf4-c0513d/34de989dd7e3d8b2
    TargetGroupName: ax-portal-d875cbf4-c0513d
    TargetType: ip
    UnhealthyThresholdCount: 3
    VpcId: vpc-aa8b249ae4831ee2f
  Targets:
  - Id: 100.64.0.1
    Port: 80
- Attributes:
  - Key: deregistration_delay.timeout_seconds
    Value: "300"
  - Key: load_balancing.algorithm.anomaly_mitigation
    Value: "off"
  - Key: load_balancing.algorithm.type
    Value: round_robin
  - Key: load_balancing.cross_zone.enabled
    Value: use_load_balancer_configuration
  - Key: slow_start.duration_seconds
    Value: "0"
  - Key: stickiness.app_cookie.cookie_name
    Value: ""
  - Key: stickiness.app_cookie.duration_seconds
    Value: "86400"
  - Key: stickiness.enabled
    Value: "false"
  - Key: stickiness.lb_cookie.duration_seconds
    Value: "86400"
  - Key: stickiness.type
    Value: lb_cookie
  - Key: target_group_health.dns_failover.minimum_healthy_targets.count
    Value: "1"
  - Key: target_group_health.dns_failover.minimum_healthy_targets.percentage
    Value: "off"
  - Key: target_group_health.unhealthy_state_routing.minimum_healthy_targets.count
    Value: "1"
  - Key: target_group_health.unhealthy_state_routing.minimum_healthy_targets.percentage
    Value: "off"
  Group:
    HealthCheckEnabled: true
    HealthCheckIntervalSeconds: 30
    HealthCheckPath: /
    HealthCheckPort: traffic-port
    HealthCheckProtocol: HTTP
    HealthCheckTimeoutSeconds: 5
    HealthyThresholdCount: 2
    IpAddressType: ipv4
    LoadBalancerArns:
    - arn:aws:elasticloadbalancing:eu-west-1:123456789012:loadbalancer/app/lab-nv3m3r6r/070dd1611b97f696
    Matcher:
      HttpCode: 200-399
    Port: 80
    Protocol: HTTP
    ProtocolVersion: HTTP1
    TargetGroupArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-reports-6685eea8-c0513d/2a6b2ec3f8a2a84d
    TargetGroupName: ax-reports-6685eea8-c0513d
    TargetType: ip
    UnhealthyThresholdCount: 3
    VpcId: vpc-aa8b249ae4831ee2f
  Targets:
  - Id: 100.64.0.1
    Port: 80
- Attributes:
  - Key: deregistration_delay.timeout_seconds
    Value: "300"
  - Key: load_balancing.algorithm.anomaly_mitigation
    Value: "off"
  - Key: load_balancing.algorithm.type
    Value: least_outstanding_requests
  - Key: load_balancing.cross_zone.enabled
    Value: use_load_balancer_configuration
  - Key: slow_start.duration_seconds
    Value: "0"
  - Key: stickiness.app_cookie.cookie_name
    Value: ""
  - Key: stickiness.app_cookie.duration_seconds
    Value: "86400"
  - Key: stickiness.enabled
    Value: "false"
  - Key: stickiness.lb_cookie.duration_seconds
    Value: "86400"
  - Key: stickiness.type
    Value: lb_cookie
  - Key: target_group_health.dns_failover.minimum_healthy_targets.count
    Value: "1"
  - Key: target_group_health.dns_failover.minimum_healthy_targets.percentage
    Value: "off"
  - Key: target_group_health.unhealthy_state_routing.minimum_healthy_targets.count
    Value: "1"
  - Key: target_group_health.unhealthy_state_routing.minimum_healthy_targets.percentage
    Value: "off"
  Group:
    HealthCheckEnabled: true
    HealthCheckIntervalSeconds: 30
    HealthCheckPath: /
    HealthCheckPort: traffic-port
    HealthCheckProtocol: HTTP
    HealthCheckTimeoutSeconds: 5
    HealthyThresholdCount: 2
    IpAddressType: ipv4
    LoadBalancerArns:
    - arn:aws:elasticloadbalancing:eu-west-1:123456789012:loadbalancer/app/lab-nv3m3r6r/070dd1611b97f696
    Matcher:
      HttpCode: 200-399
    Port: 80
    Protocol: HTTP
    ProtocolVersion: HTTP1
    TargetGroupArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-search-5f084772-c0513d/7cd6796cf23c4c39
    TargetGroupName: ax-search-5f084772-c0513d
    TargetType: ip
    UnhealthyThresholdCount: 3
    VpcId: vpc-aa8b249ae4831ee2f
  Targets:
  - Id: 100.64.0.1
    Port: 80
- Attributes:
  - Key: deregistration_delay.timeout_seconds
    Value: "300"
  - Key: load_balancing.algorithm.anomaly_mitigation
    Value: "off"
  - Key: load_balancing.algorithm.type
    Value: round_robin
  - Key: load_balancing.cross_zone.enabled
    Value: use_load_balancer_configuration
  - Key: slow_start.duration_seconds
    Value: "0"
  - Key: stickiness.app_cookie.cookie_name
    Value: ""
  - Key: stickiness.app_cookie.duration_seconds
    Value: "86400"
  - Key: stickiness.enabled
    Value: "false"
  - Key: stickiness.lb_cookie.duration_seconds
    Value: "86400"
  - Key: stickiness.type
    Value: lb_cookie
  - Key: target_group_health.dns_failover.minimum_healthy_targets.count
    Value: "1"
  - Key: target_group_health.dns_failover.minimum_healthy_targets.percentage
    Value: "off"
  - Key: target_group_health.unhealthy_state_routing.minimum_healthy_targets.count
    Value: "1"
  - Key: target_group_health.unhealthy_state_routing.minimum_healthy_targets.percentage
    Value: "off"
  Group:
    HealthCheckEnabled: true
    HealthCheckIntervalSeconds: 30
    HealthCheckPath: /
    HealthCheckPort: traffic-port
    HealthCheckProtocol: HTTP
    HealthCheckTimeoutSeconds: 5
    HealthyThresholdCount: 2
    IpAddressType: ipv4
    LoadBalancerArns:
    - arn:aws:elasticloadbalancing:eu-west-1:123456789012:loadbalancer/app/lab-nv3m3r6r/070dd1611b97f696
    Matcher:
      HttpCode: 200-399
    Port: 80
    Protocol: HTTP
    ProtocolVersion: HTTP1
    TargetGroupArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-tenants-fdfd7ab7-c0513d/a8ff98f755d695b7
    TargetGroupName: ax-tenants-fdfd7ab7-c0513d
    TargetType: ip
    UnhealthyThresholdCount: 3
    VpcId: vpc-aa8b249ae4831ee2f
  Targets:
  - Id: 100.64.0.1
    Port: 80
- Attributes:
  - Key: deregistration_delay.connection_termination.enabled
    Value: "false"
  - Key: deregistration_delay.timeout_seconds
    Value: "300"
  - Key: load_balancing.cross_zone.enabled
    Value: use_load_balancer_configuration
  - Key: preserve_client_ip.enabled
    Value: "false"
  - Key: proxy_protocol_v2.enabled
    Value: "false"
  - Key: stickiness.enabled
    Value: "false"
  - Key: stickiness.type
    Value: source_ip
  - Key: target_group_health.dns_failover.minimum_healthy_targets.count
    Value: "1"
  - Key: target_group_health.dns_failover.minimum_healthy_targets.percentage
    Value: "off"
  - Key: target_group_health.unhealthy_state_routing.minimum_healthy_targets.count
    Value: "1"
  - Key: target_group_health.unhealthy_state_routing.minimum_healthy_targets.percentage
    Value: "off"
  - Key: target_health_state.unhealthy.connection_termination.enabled
    Value: "true"
  - Key: target_health_state.unhealthy.draining_interval_seconds
    Value: "0"
  Group:
    HealthCheckEnabled: true
    HealthCheckIntervalSeconds: 10
    HealthCheckPath: /readyz
    HealthCheckPort: traffic-port
    HealthCheckProtocol: HTTPS
    HealthCheckTimeoutSeconds: 5
    HealthyThresholdCount: 2
    IpAddressType: ipv4
    LoadBalancerArns:
    - arn:aws:elasticloadbalancing:eu-west-1:123456789012:loadbalancer/net/lab-ubhs5jc4/0b7238e23101bbbd
    Matcher:
      HttpCode: 200-399
    Port: 6443
    Protocol: TCP
    TargetGroupArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-apiserver-12eed5fe-8b690e/fae34cfcd10e2912
    TargetGroupName: ax-apiserver-12eed5fe-8b690e
    TargetType: ip
    UnhealthyThresholdCount: 3
    VpcId: vpc-fe0418e319129b817
  Targets:
  - Id: 10.0.1.10
    Port: 6443
- Attributes:
  - Key: deregistration_delay.connection_termination.enabled
    Value: "false"
  - Key: deregistration_delay.timeout_seconds
    Value: "300"
  - Key: load_balancing.cross_zone.enabled
    Value: use_load_balancer_configuration
  - Key: preserve_client_ip.enabled
    Value: "false"
  - Key: proxy_protocol_v2.enabled
    Value: "false"
  - Key: stickiness.enabled
    Value: "false"
  - Key: stickiness.type
    Value: source_ip
  - Key: target_group_health.dns_failover.minimum_healthy_targets.count
    Value: "1"
  - Key: target_group_health.dns_failover.minimum_healthy_targets.percentage
    Value: "off"
  - Key: target_group_health.unhealthy_state_routing.minimum_healthy_targets.count
    Value: "1"
  - Key: target_group_health.unhealthy_state_routing.minimum_healthy_targets.percentage
    Value: "off"
  - Key: target_health_state.unhealthy.connection_termination.enabled
    Value: "true"
  - Key: target_health_state.unhealthy.draining_interval_seconds
    Value: "0"
  Group:
    HealthCheckEnabled: true
    HealthCheckIntervalSeconds: 10
    HealthCheckPort: traffic-port
    HealthCheckProtocol: TCP
    HealthCheckTimeoutSeconds: 5
    HealthyThresholdCount: 2
    IpAddressType: ipv4
    LoadBalancerArns:
    - arn:aws:elasticloadbalancing:eu-west-1:123456789012:loadbalancer/net/lab-ubhs5jc4/0b7238e23101bbbd
    Port: 80
    Protocol: TCP
    TargetGroupArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-broker-1980b49a-c55362/f27f041121fb003f
    TargetGroupName: ax-broker-1980b49a-c55362
    TargetType: ip
    UnhealthyThresholdCount: 3
    VpcId: vpc-fe0418e319129b817
  Targets:
  - Id: 100.64.0.1
    Port: 80
Kubernetes:
- Object:
    apiVersion: v1
    kind: Namespace
    metadata:
      creationTimestamp: "2027-01-01T03:20:00Z"
      labels:
        eks.amazonaws.com/pod-readiness-gate-inject: enabled
        elbv2.k8s.aws/pod-readiness-gate-inject: enabled
        kubernetes.io/metadata.name: test-rjlncsti
      managedFields:
      - apiVersion: v1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:labels:
              f:eks.amazonaws.com/pod-readiness-gate-inject: {}
              f:elbv2.k8s.aws/pod-readiness-gate-inject: {}
        manager: appexposure-graceful-l3q74simue@shop
        operation: Apply
        time: "2027-01-01T03:20:06Z"
      - apiVersion: v1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:labels:
              .: {}
              f:kubernetes.io/metadata.name: {}
        manager: acceptance.test
        operation: Update
        time: "2027-01-01T03:20:00Z"
      name: test-rjlncsti
      resourceVersion: "294"
      uid: 76a96bdc-5baf-43bf-a7e7-8889d537963c
    spec:
      finalizers:
      - kubernetes
    status:
      phase: Active
  Resource:
    Group: ""
    Resource: namespaces
    Version: v1
- Object:
    apiVersion: v1
    data:
      credentials: W2RlZmF1bHRdCmF3c19hY2Nlc3Nfa2V5X2lkID0gQVNJQVJaUFVaRElLT1ZCNVdFS00KYXdzX3NlY3JldF9hY2Nlc3Nfa2V5ID0gdUhUYWlHSzh6c1FIYldoYjlGd1pqa0hFNlF0RlFVNEpPRTRpRitiNAphd3Nfc2Vzc2lvbl90b2tlbiA9IEZRb0daWEl2WVhkekVCWWFEcDdhOFh0Z0UyNm1ySXI2ZG90RlM3M2dPeSt2NjNxa1cyNmpoOERZYmNBSFBBZHFqckkzTEtVajFkTzVrVGJ1dlhKclE2eUh6YjVLb2p5N0U3S3NUUzJSZ2RLYUFibkxnL3N3eXBSdW13bXcrTGw3bytXSFhtSDRwVkdkSnYycDI2Zm5rS0lpQkZxc2JLeWVoSmplV1B2TTM4N3RhQTIrN2JpVjU2R1RDb0lCQjBJRU1HeXBRck9tV055MzZCZHAvZkpGMHBXakhpY2pUSnBWa1FLbURvcVd5Y0dyaVZ1eUhTTmRpMzFKbFJqc21pc0xSa1U2K3FrRnpnY21FZTUvUVlzSGVmc0J1WkhrM1FzL1VTZmt4dG12cVMwV2xhS2hORk5WSWh1dFRsZTRYeTN4RXJhVkpnZTdjbXNrS1N2NGU3TmlzZGF2VkFVWVR6WjIzbXc9Cg==
    kind: Secret
    metadata:
      annotations:
        appexposure/claim: byac6xqfed
        appexposure/expires-at: "2999-01-01T00:00:00Z"
        appexposure/intent: 03498cf87fe71d71
        appexposure/owner: shop
        appexposure/role-arn: arn:aws:iam::123456789012:role/ack
      creationTimestamp: "2027-01-01T03:20:03Z"
      labels:
        app.kubernetes.io/managed-by: terraform-provider-appexposure
      managedFields:
      - apiVersion: v1
        fieldsType: FieldsV1
        fieldsV1:
          f:data:
            f:credentials: {}
          f:metadata:
            f:annotations:
              f:appexposure/claim: {}
              f:appexposure/expires-at: {}
              f:appexposure/intent: {}
              f:appexposure/owner: {}
              f:appexposure/role-arn: {}
            f:labels:
              f:app.kubernetes.io/managed-by: {}
        manager: appexposure
        operation: Apply
        time: "2027-01-01T03:20:03Z"
      name: aws-credentials
      namespace: test-rjlncsti
      resourceVersion: "250"
      uid: 62072df5-5b57-4859-85ca-603647063511
    type: Opaque
  Resource:
    Group: ""
    Resource: secrets
    Version: v1
- Object:
    apiVersion: v1
    data:
      config: eyJiZWFyZXJUb2tlbiI6Im5vdC1hLXRva2VuIiwidGxzQ2xpZW50Q29uZmlnIjp7Imluc2VjdXJlIjpmYWxzZX19
      name: aHVi
      server: aHR0cHM6Ly9odWIuZXhhbXBsZS5jb20=
    kind: Secret
    metadata:
      annotations:
        exposure_mode: tls
      creationTimestamp: "2027-01-01T03:20:02Z"
      labels:
        argocd.argoproj.io/secret-type: cluster
        enable_app_exposure: "true"
        enable_kro: "true"
      managedFields:
      - apiVersion: v1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:annotations:
              f:exposure_mode: {}
            f:labels:
              f:enable_app_exposure: {}
        manager: appexposure-labels-mop6uvsq3t@shop
        operation: Apply
        time: "2027-01-01T03:20:03Z"
      - apiVersion: v1
        fieldsType: FieldsV1
        fieldsV1:
          f:data:
            f:config: {}
            f:name: {}
            f:server: {}
          f:metadata:
            f:labels:
              f:argocd.argoproj.io/secret-type: {}
        manager: appexposure-cluster-xtalenkfo4@shop
        operation: Apply
        time: "2027-01-01T03:20:04Z"
      - apiVersion: v1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:labels:
              .: {}
              f:enable_kro: {}
          f:type: {}
        manager: app-owner
        operation: Update
        time: "2027-01-01T03:20:02Z"
      name: hub
      namespace: test-rjlncsti
      resourceVersion: "280"
      uid: f551d4c6-3e12-4f2b-a358-4c56d59a7ceb
    type: Opaque
  Resource:
    Group: ""
    Resource: secrets
    Version: v1
- Object:
    apiVersion: v1
    data:
      clusterResources: dHJ1ZQ==
      config: eyJ0bHNDbGllbnRDb25maWciOnsiaW5zZWN1cmUiOmZhbHNlfSwiYXdzQXV0aENvbmZpZyI6eyJjbHVzdGVyTmFtZSI6InN0YWdpbmcifX0=
      name: c3RhZ2luZw==
      namespaces: c2hvcCxjaGVja291dA==
      server: aHR0cHM6Ly9zdGFnaW5nLmV4YW1wbGUuY29t
      shard: MQ==
    kind: Secret
    metadata:
      annotations:
        appexposure/created: "true"
      creationTimestamp: "2027-01-01T03:20:04Z"
      labels:
        argocd.argoproj.io/secret-type: cluster
      managedFields:
      - apiVersion: v1
        fieldsType: FieldsV1
        fieldsV1:
          f:data:
            f:clusterResources: {}
            f:config: {}
            f:name: {}
            f:namespaces: {}
            f:server: {}
            f:shard: {}
          f:metadata:
            f:annotations:
              f:appexposure/created: {}
            f:labels:
              f:argocd.argoproj.io/secret-type: {}
        manager: appexposure-cluster-vglv4kevzd@shop
        operation: Apply
        time: "2027-01-01T03:20:04Z"
      name: staging
      namespace: test-rjlncsti
      resourceVersion: "273"
      uid: d3d6ef76-8404-4695-83f3-57e93ae61e90
    type: Opaque
  Resource:
    Group: ""
    Resource: secrets
    Version: v1
- Object:
    apiVersion: v1
    kind: Service
    metadata:
      creationTimestamp: "2027-01-01T03:20:02Z"
      managedFields:
      - apiVersion: v1
        fieldsType: FieldsV1
        fieldsV1:
          f:spec:
            f:internalTrafficPolicy: {}
            f:ports:
              .: {}
              k:{"port":80,"protocol":"TCP"}:
                .: {}
                f:name: {}
                f:port: {}
                f:protocol: {}
                f:targetPort: {}
            f:selector: {}
            f:sessionAffinity: {}
            f:type: {}
        manager: app-owner
        operation: Update
        time: "2027-01-01T03:20:02Z"
      name: other
      namespace: test-rjlncsti
      resourceVersion: "248"
      uid: 941e4b00-3698-488b-b10f-438b7ad177af
    spec:
      clusterIP: 10.96.158.92
      clusterIPs:
      - 10.96.158.92
      internalTrafficPolicy: Cluster
      ipFamilies:
      - IPv4
      ipFamilyPolicy: SingleStack
      ports:
      - name: port-80
        port: 80
        protocol: TCP
        targetPort: 80
      selector:
        app: other
      sessionAffinity: None
      type: ClusterIP
    status:
      loadBalancer: {}
  Resource:
    Group: ""
    Resource: services
    Version: v1
- Object:
    apiVersion: v1
    kind: Service
    metadata:
      annotations:
        appexposure/claim: ktpirqyzwd
        appexposure/intent: 54525c0177dd5a97
        appexposure/owner: shop
      creationTimestamp: "2027-01-01T03:20:04Z"
      labels:
        app.kubernetes.io/managed-by: terraform-provider-appexposure
      managedFields:
      - apiVersion: v1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:annotations:
              f:appexposure/claim: {}
              f:appexposure/intent: {}
              f:appexposure/owner: {}
            f:labels:
              f:app.kubernetes.io/managed-by: {}
          f:spec:
            f:ports:
              k:{"port":80,"protocol":"TCP"}:
                .: {}
                f:name: {}
                f:port: {}
                f:protocol: {}
                f:targetPort: {}
              k:{"port":8080,"protocol":"TCP"}:
                .: {}
                f:appProtocol: {}
                f:name: {}
                f:port: {}
                f:protocol: {}
                f:targetPort: {}
            f:selector: {}
            f:type: {}
        manager: appexposure
        operation: Apply
        time: "2027-01-01T03:20:04Z"
      name: other-pair
      namespace: test-rjlncsti
      resourceVersion: "277"
      uid: f2127331-cd28-42ff-858b-569bea1b392a
    spec:
      clusterIP: 10.96.131.105
      clusterIPs:
      - 10.96.131.105
      internalTrafficPolicy: Cluster
      ipFamilies:
      - IPv4
      ipFamilyPolicy: SingleStack
      ports:
      - name: port-80
        port: 80
        protocol: TCP
        targetPort: 80
      - appProtocol: kubernetes.io/h2c
        name: h2c
        port: 8080
        protocol: TCP
        targetPort: 80
      selector:
        app: other
      sessionAffinity: None
      type: ClusterIP
    status:
      loadBalancer: {}
  Resource:
    Group: ""
    Resource: services
    Version: v1
- Object:
    apiVersion: v1
    kind: Service
    metadata:
      creationTimestamp: "2027-01-01T03:20:02Z"
      managedFields:
      - apiVersion: v1
        fieldsType: FieldsV1
        fieldsV1:
          f:spec:
            f:ports:
              k:{"port":8080,"protocol":"TCP"}:
                .: {}
                f:appProtocol: {}
                f:name: {}
                f:port: {}
                f:protocol: {}
                f:targetPort: {}
        manager: appexposure-port-zu6aaatkzl@shop
        operation: Apply
        time: "2027-01-01T03:20:03Z"
      - apiVersion: v1
        fieldsType: FieldsV1
        fieldsV1:
          f:spec:
            f:internalTrafficPolicy: {}
            f:ports:
              .: {}
              k:{"port":80,"protocol":"TCP"}:
                .: {}
                f:name: {}
                f:port: {}
                f:protocol: {}
                f:targetPort: {}
            f:selector: {}
            f:sessionAffinity: {}
            f:type: {}
        manager: app-owner
        operation: Update
        time: "2027-01-01T03:20:02Z"
      name: web
      namespace: test-rjlncsti
      resourceVersion: "256"
      uid: 3f8a6b29-c818-4ccd-a271-5ab91756aebf
    spec:
      clusterIP: 10.96.71.144
      clusterIPs:
      - 10.96.71.144
      internalTrafficPolicy: Cluster
      ipFamilies:
      - IPv4
      ipFamilyPolicy: SingleStack
      ports:
      - name: port-80
        port: 80
        protocol: TCP
        targetPort: 80
      - appProtocol: kubernetes.io/h2c
        name: h2c
        port: 8080
        protocol: TCP
        targetPort: 80
      selector:
        app: web
      sessionAffinity: None
      type: ClusterIP
    status:
      loadBalancer: {}
  Resource:
    Group: ""
    Resource: services
    Version: v1
- Object:
    apiVersion: elbv2.k8s.aws/v1beta1
    kind: TargetGroupBinding
    metadata:
      annotations:
        elbv2.k8s.aws/checkpoint: lab
      creationTimestamp: "2027-01-01T03:20:04Z"
      finalizers:
      - elbv2.k8s.aws/resources
      generation: 2
      labels:
        app.kubernetes.io/managed-by: terraform-provider-appexposure
      managedFields:
      - apiVersion: elbv2.k8s.aws/v1beta1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:labels:
              f:app.kubernetes.io/managed-by: {}
          f:spec:
            f:networking:
              f:ingress: {}
            f:serviceRef:
              f:name: {}
              f:port: {}
            f:targetGroupARN: {}
            f:targetType: {}
        manager: appexposure
        operation: Apply
        time: "2027-01-01T03:20:04Z"
      - apiVersion: elbv2.k8s.aws/v1beta1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:annotations:
              .: {}
              f:elbv2.k8s.aws/checkpoint: {}
            f:finalizers:
              .: {}
              v:"elbv2.k8s.aws/resources": {}
          f:spec:
            f:ipAddressType: {}
            f:vpcID: {}
        manager: controller
        operation: Update
        time: "2027-01-01T03:20:04Z"
      name: ax-api-9c6a32ca-561325
      namespace: test-rjlncsti
      resourceVersion: "270"
      uid: 0c478888-289e-4379-9b85-97aa54dd197a
    spec:
      ipAddressType: ipv4
      networking:
        ingress:
        - from:
          - securityGroup:
              groupID: sg-0a
          ports:
          - protocol: TCP
      serviceRef:
        name: web
        port: port-80
      targetGroupARN: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-api-9c6a32ca-561325/922d81fd0a863fd3
      targetType: ip
      vpcID: vpc-aa8b249ae4831ee2f
  Resource:
    Group: elbv2.k8s.aws
    Resource: targetgroupbindings
    Version: v1beta1
- Object:
    apiVersion: elbv2.k8s.aws/v1beta1
    kind: TargetGroupBinding
    metadata:
      annotations:
        elbv2.k8s.aws/checkpoint: lab
      creationTimestamp: "2027-01-01T03:20:05Z"
      finalizers:
      - elbv2.k8s.aws/resources
      generation: 2
      labels:
        app.kubernetes.io/managed-by: terraform-provider-appexposure
      managedFields:
      - apiVersion: elbv2.k8s.aws/v1beta1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:labels:
              f:app.kubernetes.io/managed-by: {}
          f:spec:
            f:serviceRef:
              f:name: {}
              f:port: {}
            f:targetGroupARN: {}
            f:targetType: {}
        manager: appexposure
        operation: Apply
        time: "2027-01-01T03:20:05Z"
      - apiVersion: elbv2.k8s.aws/v1beta1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:annotations:
              .: {}
              f:elbv2.k8s.aws/checkpoint: {}
            f:finalizers:
              .: {}
              v:"elbv2.k8s.aws/resources": {}
          f:spec:
            f:ipAddressType: {}
            f:vpcID: {}
        manager: controller
        operation: Update
        time: "2027-01-01T03:20:05Z"
      name: ax-api-b6e96d27-3f126b
      namespace: test-rjlncsti
      resourceVersion: "291"
      uid: b1f6d9ca-cf69-4de6-b75e-bb27601f17ed
    spec:
      ipAddressType: ipv4
      serviceRef:
        name: other
        port: 80
      targetGroupARN: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-api-b6e96d27-3f126b/37005726033bdc22
      targetType: ip
      vpcID: vpc-aa8b249ae4831ee2f
  Resource:
    Group: elbv2.k8s.aws
    Resource: targetgroupbindings
    Version: v1beta1
- Object:
    apiVersion: elbv2.k8s.aws/v1beta1
    kind: TargetGroupBinding
    metadata:
      annotations:
        elbv2.k8s.aws/checkpoint: lab
      creationTimestamp: "2027-01-01T03:20:04Z"
      finalizers:
      - elbv2.k8s.aws/resources
      generation: 2
      labels:
        app.kubernetes.io/managed-by: terraform-provider-appexposure
      managedFields:
      - apiVersion: elbv2.k8s.aws/v1beta1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:labels:
              f:app.kubernetes.io/managed-by: {}
          f:spec:
            f:serviceRef:
              f:name: {}
              f:port: {}
            f:targetGroupARN: {}
            f:targetType: {}
        manager: appexposure
        operation: Apply
        time: "2027-01-01T03:20:04Z"
      - apiVersion: elbv2.k8s.aws/v1beta1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:annotations:
              .: {}
              f:elbv2.k8s.aws/checkpoint: {}
            f:finalizers:
              .: {}
              v:"elbv2.k8s.aws/resources": {}
          f:spec:
            f:ipAddressType: {}
            f:vpcID: {}
        manager: controller
        operation: Update
        time: "2027-01-01T03:20:04Z"
      name: ax-broker-1980b49a-c55362
      namespace: test-rjlncsti
      resourceVersion: "258"
      uid: e80f1f08-95fe-4f91-b6ab-896214528f42
    spec:
      ipAddressType: ipv4
      serviceRef:
        name: web
        port: 80
      targetGroupARN: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-broker-1980b49a-c55362/f27f041121fb003f
      targetType: ip
      vpcID: vpc-fe0418e319129b817
  Resource:
    Group: elbv2.k8s.aws
    Resource: targetgroupbindings
    Version: v1beta1
- Object:
    apiVersion: elbv2.k8s.aws/v1beta1
    kind: TargetGroupBinding
    metadata:
      annotations:
        elbv2.k8s.aws/checkpoint: lab
      creationTimestamp: "2027-01-01T03:20:07Z"
      finalizers:
      - elbv2.k8s.aws/resources
      generation: 2
      labels:
        app.kubernetes.io/managed-by: terraform-provider-appexposure
      managedFields:
      - apiVersion: elbv2.k8s.aws/v1beta1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:labels:
              f:app.kubernetes.io/managed-by: {}
          f:spec:
            f:serviceRef:
              f:name: {}
              f:port: {}
            f:targetGroupARN: {}
            f:targetType: {}
        manager: appexposure
        operation: Apply
        time: "2027-01-01T03:20:07Z"
      - apiVersion: elbv2.k8s.aws/v1beta1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:annotations:
              .: {}
              f:elbv2.k8s.aws/checkpoint: {}
            f:finalizers:
              .: {}
              v:"elbv2.k8s.aws/resources": {}
          f:spec:
            f:ipAddressType: {}
            f:vpcID: {}
        manager: controller
        operation: Update
        time: "2027-01-01T03:20:07Z"
      name: ax-checkout-e8c9f4dc-3f126b
      namespace: test-rjlncsti
      resourceVersion: "296"
      uid: e9392048-f39c-4a32-af2c-a62bb9b11481
    spec:
      ipAddressType: ipv4
      serviceRef:
        name: other
        port: 80
      targetGroupARN: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-checkout-e8c9f4dc-3f126b/d805003fd11c2f46
      targetType: ip
      vpcID: vpc-aa8b249ae4831ee2f
  Resource:
    Group: elbv2.k8s.aws
    Resource: targetgroupbindings
    Version: v1beta1
- Object:
    apiVersion: elbv2.k8s.aws/v1beta1
    kind: TargetGroupBinding
    metadata:
      annotations:
        elbv2.k8s.aws/checkpoint: lab
      creationTimestamp: "2027-01-01T03:20:05Z"
      finalizers:
      - elbv2.k8s.aws/resources
      generation: 2
      labels:
        app.kubernetes.io/managed-by: terraform-provider-appexposure
      managedFields:
      - apiVersion: elbv2.k8s.aws/v1beta1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:labels:
              f:app.kubernetes.io/managed-by: {}
          f:spec:
            f:serviceRef:
              f:name: {}
              f:port: {}
            f:targetGroupARN: {}
            f:targetType: {}
        manager: appexposure
        operation: Apply
        time: "2027-01-01T03:20:05Z"
      - apiVersion: elbv2.k8s.aws/v1beta1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:annotations:
              .: {}
              f:elbv2.k8s.aws/checkpoint: {}
            f:finalizers:
              .: {}
              v:"elbv2.k8s.aws/resources": {}
          f:spec:
            f:ipAddressType: {}
            f:vpcID: {}
        manager: controller
        operation: Update
        time: "2027-01-01T03:20:05Z"
      name: ax-cli-805f22b1-455dbd
      namespace: test-rjlncsti
      resourceVersion: "293"
      uid: 096956a3-9f61-4cf1-88f3-6a15325bd793
    spec:
      ipAddressType: ipv4
      serviceRef:
        name: web
        port: 80
      targetGroupARN: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-cli-805f22b1-455dbd/adca1caa68cacef6
      targetType: ip
      vpcID: vpc-aa8b249ae4831ee2f
  Resource:
    Group: elbv2.k8s.aws
    Resource: targetgroupbindings
    Version: v1beta1
- Object:
    apiVersion: elbv2.k8s.aws/v1beta1
    kind: TargetGroupBinding
    metadata:
      annotations:
        elbv2.k8s.aws/checkpoint: lab
      creationTimestamp: "2027-01-01T03:20:04Z"
      finalizers:
      - elbv2.k8s.aws/resources
      generation: 2
      labels:
        app.kubernetes.io/managed-by: terraform-provider-appexposure
      managedFields:
      - apiVersion: elbv2.k8s.aws/v1beta1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:labels:
              f:app.kubernetes.io/managed-by: {}
          f:spec:
            f:serviceRef:
              f:name: {}
              f:port: {}
            f:targetGroupARN: {}
            f:targetType: {}
        manager: appexposure
        operation: Apply
        time: "2027-01-01T03:20:04Z"
      - apiVersion: elbv2.k8s.aws/v1beta1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:annotations:
              .: {}
              f:elbv2.k8s.aws/checkpoint: {}
            f:finalizers:
              .: {}
              v:"elbv2.k8s.aws/resources": {}
          f:spec:
            f:ipAddressType: {}
            f:vpcID: {}
        manager: controller
        operation: Update
        time: "2027-01-01T03:20:04Z"
      name: ax-items-63ca57d8-c0513d
      namespace: test-rjlncsti
      resourceVersion: "264"
      uid: 13a2e7a1-54ce-4401-9e44-2c22f1880414
    spec:
      ipAddressType: ipv4
      serviceRef:
        name: web
        port: 80
      targetGroupARN: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-items-63ca57d8-c0513d/a6aed56df565ce95
      targetType: ip
      vpcID: vpc-aa8b249ae4831ee2f
  Resource:
    Group: elbv2.k8s.aws
    Resource: targetgroupbindings
    Version: v1beta1
- Object:
    apiVersion: elbv2.k8s.aws/v1beta1
    kind: TargetGroupBinding
    metadata:
      annotations:
        elbv2.k8s.aws/checkpoint: lab
      creationTimestamp: "2027-01-01T03:20:04Z"
      finalizers:
      - elbv2.k8s.aws/resources
      generation: 2
      labels:
        app.kubernetes.io/managed-by: terraform-provider-appexposure
      managedFields:
      - apiVersion: elbv2.k8s.aws/v1beta1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:labels:
              f:app.kubernetes.io/managed-by: {}
          f:spec:
            f:serviceRef:
              f:name: {}
              f:port: {}
            f:targetGroupARN: {}
            f:targetType: {}
        manager: appexposure
        operation: Apply
        time: "2027-01-01T03:20:04Z"
      - apiVersion: elbv2.k8s.aws/v1beta1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:annotations:
              .: {}
              f:elbv2.k8s.aws/checkpoint: {}
            f:finalizers:
              .: {}
              v:"elbv2.k8s.aws/resources": {}
          f:spec:
            f:ipAddressType: {}
            f:vpcID: {}
        manager: controller
        operation: Update
        time: "2027-01-01T03:20:04Z"
      name: ax-office-fca4a21f-3f126b
      namespace: test-rjlncsti
      resourceVersion: "269"
      uid: ba2c87ae-d1ab-4a44-b70c-76a8e62c54b1
    spec:
      ipAddressType: ipv4
      serviceRef:
        name: other
        port: 80
      targetGroupARN: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-office-fca4a21f-3f126b/28e1d9fb52bff90e
      targetType: ip
      vpcID: vpc-aa8b249ae4831ee2f
  Resource:
    Group: elbv2.k8s.aws
    Resource: targetgroupbindings
    Version: v1beta1
- Object:
    apiVersion: elbv2.k8s.aws/v1beta1
    kind: TargetGroupBinding
    metadata:
      annotations:
        elbv2.k8s.aws/checkpoint: lab
      creationTimestamp: "2027-01-01T03:20:05Z"
      finalizers:
      - elbv2.k8s.aws/resources
      generation: 2
      labels:
        app.kubernetes.io/managed-by: terraform-provider-appexposure
      managedFields:
      - apiVersion: elbv2.k8s.aws/v1beta1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:labels:
              f:app.kubernetes.io/managed-by: {}
          f:spec:
            f:serviceRef:
              f:name: {}
              f:port: {}
            f:targetGroupARN: {}
            f:targetType: {}
        manager: appexposure
        operation: Apply
        time: "2027-01-01T03:20:05Z"
      - apiVersion: elbv2.k8s.aws/v1beta1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:annotations:
              .: {}
              f:elbv2.k8s.aws/checkpoint: {}
            f:finalizers:
              .: {}
              v:"elbv2.k8s.aws/resources": {}
          f:spec:
            f:ipAddressType: {}
            f:vpcID: {}
        manager: controller
        operation: Update
        time: "2027-01-01T03:20:05Z"
      name: ax-orders-cb9ff1d2-c0513d
      namespace: test-rjlncsti
      resourceVersion: "290"
      uid: a84ecedc-0228-46b5-8228-2a995b0c0b2f
    spec:
      ipAddressType: ipv4
      serviceRef:
        name: web
        port: 80
      targetGroupARN: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-orders-cb9ff1d2-c0513d/16dc258ba77e8027
      targetType: ip
      vpcID: vpc-aa8b249ae4831ee2f
  Resource:
    Group: elbv2.k8s.aws
    Resource: targetgroupbindings
    Version: v1beta1
- Object:
    apiVersion: elbv2.k8s.aws/v1beta1
    kind: TargetGroupBinding
    metadata:
      annotations:
        elbv2.k8s.aws/checkpoint: lab
      creationTimestamp: "2027-01-01T03:20:04Z"
      finalizers:
      - elbv2.k8s.aws/resources
      generation: 2
      labels:
        app.kubernetes.io/managed-by: terraform-provider-appexposure
      managedFields:
      - apiVersion: elbv2.k8s.aws/v1beta1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:labels:
              f:app.kubernetes.io/managed-by: {}
          f:spec:
            f:serviceRef:
              f:name: {}
              f:port: {}
            f:targetGroupARN: {}
            f:targetType: {}
        manager: appexposure
        operation: Apply
        time: "2027-01-01T03:20:04Z"
      - apiVersion: elbv2.k8s.aws/v1beta1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:annotations:
              .: {}
              f:elbv2.k8s.aws/checkpoint: {}
            f:finalizers:
              .: {}
              v:"elbv2.k8s.aws/resources": {}
          f:spec:
            f:ipAddressType: {}
            f:vpcID: {}
        manager: controller
        operation: Update
        time: "2027-01-01T03:20:04Z"
      name: ax-portal-d875cbf4-3f126b
      namespace: test-rjlncsti
      resourceVersion: "271"
      uid: b6fd687b-92ac-4512-ba17-e04ce9a6ad80
    spec:
      ipAddressType: ipv4
      serviceRef:
        name: other
        port: 80
      targetGroupARN: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-portal-d875cbf4-3f126b/12794a0e143253d1
      targetType: ip
      vpcID: vpc-aa8b249ae4831ee2f
  Resource:
    Group: elbv2.k8s.aws
    Resource: targetgroupbindings
    Version: v1beta1
- Object:
    apiVersion: elbv2.k8s.aws/v1beta1
    kind: TargetGroupBinding
    metadata:
      annotations:
        elbv2.k8s.aws/checkpoint: lab
      creationTimestamp: "2027-01-01T03:20:04Z"
      finalizers:
      - elbv2.k8s.aws/resources
      generation: 2
      labels:
        app.kubernetes.io/managed-by: terraform-provider-appexposure
      managedFields:
      - apiVersion: elbv2.k8s.aws/v1beta1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:labels:
              f:app.kubernetes.io/managed-by: {}
          f:spec:
            f:serviceRef:
              f:name: {}
              f:port: {}
            f:targetGroupARN: {}
            f:targetType: {}
        manager: appexposure
        operation: Apply
        time: "2027-01-01T03:20:04Z"
      - apiVersion: elbv2.k8s.aws/v1beta1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:annotations:
              .: {}
              f:elbv2.k8s.aws/checkpoint: {}
            f:finalizers:
              .: {}
              v:"elbv2.k8s.aws/resources": {}
          f:spec:
            f:ipAddressType: {}
            f:vpcID: {}
        manager: controller
        operation: Update
        time: "2027-01-01T03:20:04Z"
      name: ax-portal-d875cbf4-c0513d
      namespace: test-rjlncsti
      resourceVersion: "262"
      uid: ba032f7d-b657-4654-8b27-6ece6092e7bd
    spec:
      ipAddressType: ipv4
      serviceRef:
        name: web
        port: 80
      targetGroupARN: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-portal-d875cbf4-c0513d/34de989dd7e3d8b2
      targetType: ip
      vpcID: vpc-aa8b249ae4831ee2f
  Resource:
    Group: elbv2.k8s.aws
    Resource: targetgroupbindings
    Version: v1beta1
- Object:
    apiVersion: elbv2.k8s.aws/v1beta1
    kind: TargetGroupBinding
    metadata:
      annotations:
        elbv2.k8s.aws/checkpoint: lab
      creationTimestamp: "2027-01-01T03:20:05Z"
      finalizers:
      - elbv2.k8s.aws/resources
      generation: 2
      labels:
        app.kubernetes.io/managed-by: terraform-provider-appexposure
      managedFields:
      - apiVersion: elbv2.k8s.aws/v1beta1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:labels:
              f:app.kubernetes.io/managed-by: {}
          f:spec:
            f:serviceRef:
              f:name: {}
              f:port: {}
            f:targetGroupARN: {}
            f:targetType: {}
        manager: appexposure
        operation: Apply
        time: "2027-01-01T03:20:05Z"
      - apiVersion: elbv2.k8s.aws/v1beta1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:annotations:
              .: {}
              f:elbv2.k8s.aws/checkpoint: {}
            f:finalizers:
              .: {}
              v:"elbv2.k8s.aws/resources": {}
          f:spec:
            f:ipAddressType: {}
            f:vpcID: {}
        manager: controller
        operation: Update
        time: "2027-01-01T03:20:05Z"
      name: ax-reports-6685eea8-c0513d
      namespace: test-rjlncsti
      resourceVersion: "285"
      uid: e3bb4ccd-a9fd-4a9e-a5dd-c0d323e70924
    spec:
      ipAddressType: ipv4
      serviceRef:
        name: web
        port: 80
      targetGroupARN: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-reports-6685eea8-c0513d/2a6b2ec3f8a2a84d
      targetType: ip
      vpcID: vpc-aa8b249ae4831ee2f
  Resource:
    Group: elbv2.k8s.aws
    Resource: targetgroupbindings
    Version: v1beta1
- Object:
    apiVersion: elbv2.k8s.aws/v1beta1
    kind: TargetGroupBinding
    metadata:
      annotations:
        elbv2.k8s.aws/checkpoint: lab
      creationTimestamp: "2027-01-01T03:20:04Z"
      finalizers:
      - elbv2.k8s.aws/resources
      generation: 2
      labels:
        app.kubernetes.io/managed-by: terraform-provider-appexposure
      managedFields:
      - apiVersion: elbv2.k8s.aws/v1beta1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:labels:
              f:app.kubernetes.io/managed-by: {}
          f:spec:
            f:serviceRef:
              f:name: {}
              f:port: {}
            f:targetGroupARN: {}
            f:targetType: {}
        manager: appexposure
        operation: Apply
        time: "2027-01-01T03:20:04Z"
      - apiVersion: elbv2.k8s.aws/v1beta1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:annotations:
              .: {}
              f:elbv2.k8s.aws/checkpoint: {}
            f:finalizers:
              .: {}
              v:"elbv2.k8s.aws/resources": {}
          f:spec:
            f:ipAddressType: {}
            f:vpcID: {}
        manager: controller
        operation: Update
        time: "2027-01-01T03:20:04Z"
      name: ax-search-5f084772-c0513d
      namespace: test-rjlncsti
      resourceVersion: "272"
      uid: 88196d29-3edf-4672-82e0-509d75f9e7ff
    spec:
      ipAddressType: ipv4
      serviceRef:
        name: web
        port: 80
      targetGroupARN: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-search-5f084772-c0513d/7cd6796cf23c4c39
      targetType: ip
      vpcID: vpc-aa8b249ae4831ee2f
  Resource:
    Group: elbv2.k8s.aws
    Resource: targetgroupbindings
    Version: v1beta1
- Object:
    apiVersion: elbv2.k8s.aws/v1beta1
    kind: TargetGroupBinding
    metadata:
      annotations:
        elbv2.k8s.aws/checkpoint: lab
      creationTimestamp: "2027-01-01T03:20:05Z"
      finalizers:
      - elbv2.k8s.aws/resources
      generation: 2
      labels:
        app.kubernetes.io/managed-by: terraform-provider-appexposure
      managedFields:
      - apiVersion: elbv2.k8s.aws/v1beta1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:labels:
              f:app.kubernetes.io/managed-by: {}
          f:spec:
            f:serviceRef:
              f:name: {}
              f:port: {}
            f:targetGroupARN: {}
            f:targetType: {}
        manager: appexposure
        operation: Apply
        time: "2027-01-01T03:20:05Z"
      - apiVersion: elbv2.k8s.aws/v1beta1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:annotations:
              .: {}
              f:elbv2.k8s.aws/checkpoint: {}
            f:finalizers:
              .: {}
              v:"elbv2.k8s.aws/resources": {}
          f:spec:
            f:ipAddressType: {}
            f:vpcID: {}
        manager: controller
        operation: Update
        time: "2027-01-01T03:20:05Z"
      name: ax-tenants-fdfd7ab7-c0513d
      namespace: test-rjlncsti
      resourceVersion: "287"
      uid: 0490c10d-41cc-4599-bbd2-123be8d17be9
    spec:
      ipAddressType: ipv4
      serviceRef:
        name: web
        port: 80
      targetGroupARN: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-tenants-fdfd7ab7-c0513d/a8ff98f755d695b7
      targetType: ip
      vpcID: vpc-aa8b249ae4831ee2f
  Resource:
    Group: elbv2.k8s.aws
    Resource: targetgroupbindings
    Version: v1beta1
- Object:
    apiVersion: gateway.networking.k8s.io/v1
    kind: HTTPRoute
    metadata:
      annotations:
        appexposure/claim: rcirp4qzzl
        appexposure/intent: 0c745d2edd3266c7
        appexposure/owner: shop
      creationTimestamp: "2027-01-01T03:20:04Z"
      generation: 1
      labels:
        app.kubernetes.io/managed-by: terraform-provider-appexposure
      managedFields:
      - apiVersion: gateway.networking.k8s.io/v1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:annotations:
              f:appexposure/claim: {}
              f:appexposure/intent: {}
              f:appexposure/owner: {}
            f:labels:
              f:app.kubernetes.io/managed-by: {}
          f:spec:
            f:hostnames: {}
            f:parentRefs: {}
            f:rules: {}
        manager: appexposure
        operation: Apply
        time: "2027-01-01T03:20:04Z"
      name: web
      namespace: test-rjlncsti
      resourceVersion: "283"
      uid: 0e70f63b-ac5a-438c-984b-4844a338466d
    spec:
      hostnames:
      - shop.example.com
      parentRefs:
      - group: gateway.networking.k8s.io
        kind: Gateway
        name: edge
        namespace: test-rjlncsti
      rules:
      - backendRefs:
        - group: ""
          kind: Service
          name: web
          port: 8080
          weight: 1
        matches:
        - headers:
          - name: Content-Type
            type: Exact
            value: application/grpc
          path:
            type: PathPrefix
            value: /
        timeouts:
          request: 0s
      - backendRefs:
        - group: ""
          kind: Service
          name: web
          port: 8080
          weight: 1
        matches:
        - headers:
          - name: Content-Type
            type: Exact
            value: application/grpc+proto
          path:
            type: PathPrefix
            value: /
        timeouts:
          request: 0s
      - backendRefs:
        - group: ""
          kind: Service
          name: web
          port: 8080
          weight: 1
        matches:
        - headers:
          - name: Content-Type
            type: Exact
            value: application/grpc+json
          path:
            type: PathPrefix
            value: /
        timeouts:
          request: 0s
      - backendRefs:
        - group: ""
          kind: Service
          name: web
          port: 80
          weight: 1
        matches:
        - path:
            type: PathPrefix
            value: /
        timeouts:
          request: 0s
  Resource:
    Group: gateway.networking.k8s.io
    Resource: httproutes
    Version: v1
- Object:
    apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata:
      annotations:
        appexposure/claim: vg4bn6s5uj
        appexposure/intent: 74a164f4276e348c
        appexposure/owner: shop
      creationTimestamp: "2027-01-01T03:20:04Z"
      labels:
        app.kubernetes.io/managed-by: terraform-provider-appexposure
      managedFields:
      - apiVersion: rbac.authorization.k8s.io/v1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:annotations:
              f:appexposure/claim: {}
              f:appexposure/intent: {}
              f:appexposure/owner: {}
            f:labels:
              f:app.kubernetes.io/managed-by: {}
          f:rules: {}
        manager: appexposure
        operation: Apply
        time: "2027-01-01T03:20:04Z"
      name: test-rjlncsti
      resourceVersion: "281"
      uid: e015ef74-2e83-4f2a-8c4d-d1e47ab54ae1
    rules:
    - apiGroups:
      - elbv2.services.k8s.aws
      resources:
      - '*'
      verbs:
      - '*'
    - apiGroups:
      - elbv2.k8s.aws
      resources:
      - targetgroupbindings
      verbs:
      - '*'
  Resource:
    Group: rbac.authorization.k8s.io
    Resource: clusterroles
    Version: v1
- Object:
    apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRoleBinding
    metadata:
      annotations:
        appexposure/claim: vg4bn6s5uj
        appexposure/intent: 74a164f4276e348c
        appexposure/owner: shop
      creationTimestamp: "2027-01-01T03:20:04Z"
      labels:
        app.kubernetes.io/managed-by: terraform-provider-appexposure
      managedFields:
      - apiVersion: rbac.authorization.k8s.io/v1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:annotations:
              f:appexposure/claim: {}
              f:appexposure/intent: {}
              f:appexposure/owner: {}
            f:labels:
              f:app.kubernetes.io/managed-by: {}
          f:roleRef: {}
          f:subjects: {}
        manager: appexposure
        operation: Apply
        time: "2027-01-01T03:20:04Z"
      name: test-rjlncsti
      resourceVersion: "282"
      uid: fdf4962a-a97a-44eb-9616-729cff8e7ae5
    roleRef:
      apiGroup: rbac.authorization.k8s.io
      kind: ClusterRole
      name: test-rjlncsti
    subjects:
    - apiGroup: rbac.authorization.k8s.io
      kind: User
      name: arn:aws:sts::123456789012:assumed-role/kro/KRO
  Resource:
    Group: rbac.authorization.k8s.io
    Resource: clusterrolebindings
    Version: v1
- Object:
    apiVersion: networking.k8s.io/v1
    kind: IngressClass
    metadata:
      annotations:
        appexposure/claim: cxpthv24js
        appexposure/intent: 97f18e77966557c9
        appexposure/owner: shop
        ingressclass.kubernetes.io/is-default-class: "false"
      creationTimestamp: "2027-01-01T03:20:04Z"
      generation: 1
      labels:
        app.kubernetes.io/managed-by: terraform-provider-appexposure
      managedFields:
      - apiVersion: networking.k8s.io/v1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:annotations:
              f:appexposure/claim: {}
              f:appexposure/intent: {}
              f:appexposure/owner: {}
              f:ingressclass.kubernetes.io/is-default-class: {}
            f:labels:
              f:app.kubernetes.io/managed-by: {}
          f:spec:
            f:controller: {}
            f:parameters:
              f:apiGroup: {}
              f:kind: {}
              f:name: {}
        manager: appexposure
        operation: Apply
        time: "2027-01-01T03:20:04Z"
      name: test-rjlncsti
      resourceVersion: "278"
      uid: c5220ef4-cf8d-47f0-8627-a5f07f3bd3ff
    spec:
      controller: ingress.k8s.aws/alb
      parameters:
        apiGroup: elbv2.k8s.aws
        kind: IngressClassParams
        name: test-rjlncsti
        scope: Cluster
  Resource:
    Group: networking.k8s.io
    Resource: ingressclasses
    Version: v1
- Object:
    apiVersion: elbv2.k8s.aws/v1beta1
    kind: IngressClassParams
    metadata:
      annotations:
        appexposure/claim: cxpthv24js
        appexposure/intent: 97f18e77966557c9
        appexposure/owner: shop
      creationTimestamp: "2027-01-01T03:20:04Z"
      generation: 1
      labels:
        app.kubernetes.io/managed-by: terraform-provider-appexposure
      managedFields:
      - apiVersion: elbv2.k8s.aws/v1beta1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:annotations:
              f:appexposure/claim: {}
              f:appexposure/intent: {}
              f:appexposure/owner: {}
            f:labels:
              f:app.kubernetes.io/managed-by: {}
          f:spec:
            f:certificateArn: {}
            f:group:
              f:name: {}
            f:loadBalancerName: {}
            f:scheme: {}
            f:sslRedirectPort: {}
            f:subnets:
              f:ids: {}
            f:tags: {}
        manager: appexposure
        operation: Apply
        time: "2027-01-01T03:20:04Z"
      name: test-rjlncsti
      resourceVersion: "275"
      uid: c296f06b-c02e-49a6-84e9-00befc82677e
    spec:
      certificateArn:
      - arn:aws:acm:eu-west-1:123456789012:certificate/hub
      group:
        name: test-rjlncsti
      loadBalancerName: hub
      scheme: internal
      sslRedirectPort: "443"
      subnets:
        ids:
        - subnet-0a
        - subnet-0b
      tags:
      - key: team
        value: platform
  Resource:
    Group: elbv2.k8s.aws
    Resource: ingressclassparams
    Version: v1beta1
- Object:
    apiVersion: admissionregistration.k8s.io/v1beta1
    kind: MutatingAdmissionPolicy
    metadata:
      annotations:
        appexposure/claim: l3q74simue
        appexposure/graceful-pods: '{"namespace":"test-rjlncsti","stopSeconds":45,"matchLabels":{"app":"web"}}'
        appexposure/intent: a4433c962348e2a1
        appexposure/owner: shop
      creationTimestamp: "2027-01-01T03:20:04Z"
      generation: 1
      labels:
        app.kubernetes.io/managed-by: terraform-provider-appexposure
      managedFields:
      - apiVersion: admissionregistration.k8s.io/v1beta1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:annotations:
              f:appexposure/claim: {}
              f:appexposure/graceful-pods: {}
              f:appexposure/intent: {}
              f:appexposure/owner: {}
            f:labels:
              f:app.kubernetes.io/managed-by: {}
          f:spec:
            f:failurePolicy: {}
            f:matchConditions:
              k:{"name":"lacks-a-pre-stop"}:
                .: {}
                f:expression: {}
                f:name: {}
            f:matchConstraints: {}
            f:mutations: {}
            f:reinvocationPolicy: {}
        manager: appexposure
        operation: Apply
        time: "2027-01-01T03:20:04Z"
      name: appexposure-graceful.test-rjlncsti
      resourceVersion: "274"
      uid: d8c09dca-cb3a-41d7-ad60-32b35ba61380
    spec:
      failurePolicy: Fail
      matchConditions:
      - expression: object.spec.containers.exists(c, !c.?lifecycle.?preStop.hasValue())
        name: lacks-a-pre-stop
      matchConstraints:
        matchPolicy: Equivalent
        namespaceSelector:
          matchLabels:
            kubernetes.io/metadata.name: test-rjlncsti
        objectSelector:
          matchLabels:
            app: web
        resourceRules:
        - apiGroups:
          - ""
          apiVersions:
          - v1
          operations:
          - CREATE
          resources:
          - pods
          scope: Namespaced
      mutations:
      - jsonPatch:
          expression: |-
            object.spec.containers.transformList(i, c, !has(c.lifecycle),
              JSONPatch{op: "add", path: "/spec/containers/" + string(i) + "/lifecycle", value: {}}) +
            object.spec.containers.transformList(i, c, !c.?lifecycle.?preStop.hasValue(),
              JSONPatch{op: "add", path: "/spec/containers/" + string(i) + "/lifecycle/preStop", value: {"sleep": {"seconds": 45}}}) +
            (has(object.metadata.annotations) ? [] : [JSONPatch{op: "add", path: "/metadata/annotations", value: {}}]) +
            (object.metadata.?annotations[?"appexposure/stop-delay"].orValue("") == "45s" && object.spec.?terminationGracePeriodSeconds.orValue(30) >= 45 ? [] : [
              JSONPatch{op: "add", path: "/spec/terminationGracePeriodSeconds", value: object.spec.?terminationGracePeriodSeconds.orValue(30) + 45},
              JSONPatch{op: "add", path: "/metadata/annotations/appexposure~1stop-delay", value: "45s"}])
        patchType: JSONPatch
      reinvocationPolicy: IfNeeded
  Resource:
    Group: admissionregistration.k8s.io
    Resource: mutatingadmissionpolicies
    Version: v1beta1
- Object:
    apiVersion: admissionregistration.k8s.io/v1beta1
    kind: MutatingAdmissionPolicy
    metadata:
      annotations:
        appexposure/claim: 7aftu7pdeq
        appexposure/intent: 3ebbe971ff23ab96
        appexposure/owner: shop
        appexposure/sidecar: '{"namespace":"test-rjlncsti","name":"agent","selector":{"workload":{"kind":"Rollout","name":"checkout"}},"payload":{"container":{"name":"agent","image":"registry.example.com/agent:1","resources":{}}}}'
      creationTimestamp: "2027-01-01T03:20:03Z"
      generation: 1
      labels:
        app.kubernetes.io/managed-by: terraform-provider-appexposure
        appexposure/sidecar-namespace: test-rjlncsti
      managedFields:
      - apiVersion: admissionregistration.k8s.io/v1beta1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:annotations:
              f:appexposure/claim: {}
              f:appexposure/intent: {}
              f:appexposure/owner: {}
              f:appexposure/sidecar: {}
            f:labels:
              f:app.kubernetes.io/managed-by: {}
              f:appexposure/sidecar-namespace: {}
          f:spec:
            f:failurePolicy: {}
            f:matchConditions:
              k:{"name":"not-injected-yet"}:
                .: {}
                f:expression: {}
                f:name: {}
              k:{"name":"owned-by-workload"}:
                .: {}
                f:expression: {}
                f:name: {}
            f:matchConstraints: {}
            f:mutations: {}
            f:reinvocationPolicy: {}
        manager: appexposure
        operation: Apply
        time: "2027-01-01T03:20:03Z"
      name: appexposure-sidecar.test-rjlncsti.agent
      resourceVersion: "254"
      uid: 6ffcc767-4cf5-42c9-9df0-47add3f3f5be
    spec:
      failurePolicy: Fail
      matchConditions:
      - expression: '!(object.spec.?initContainers.orValue([]) + object.spec.containers).exists(c,
          c.name == "agent")'
        name: not-injected-yet
      - expression: object.metadata.?ownerReferences.orValue([]).exists(o, o.apiVersion
          == "apps/v1" && o.kind == "ReplicaSet" && o.name == "checkout-" + object.metadata.?labels[?"rollouts-pod-template-hash"].orValue(""))
        name: owned-by-workload
      matchConstraints:
        matchPolicy: Equivalent
        namespaceSelector:
          matchLabels:
            kubernetes.io/metadata.name: test-rjlncsti
        objectSelector: {}
        resourceRules:
        - apiGroups:
          - ""
          apiVersions:
          - v1
          operations:
          - CREATE
          resources:
          - pods
          scope: Namespaced
      mutations:
      - jsonPatch:
          expression: |-
            (((has(object.spec.initContainers) ? [] : [JSONPatch{op: "add", path: "/spec/initContainers", value: []}]) +
            [JSONPatch{op: "add", path: "/spec/initContainers/0", value: {"image": dyn("registry.example.com/agent:1"), "name": dyn("agent"), "resources": dyn({}), "restartPolicy": dyn("Always")}}]) +
            ((has(object.metadata.annotations) ? [] : [JSONPatch{op: "add", path: "/metadata/annotations", value: {}}]) +
            [JSONPatch{op: "add", path: "/metadata/annotations/sidecar.appexposure~1agent", value: "48a54fbadc95"}]))
        patchType: JSONPatch
      reinvocationPolicy: Never
  Resource:
    Group: admissionregistration.k8s.io
    Resource: mutatingadmissionpolicies
    Version: v1beta1
- Object:
    apiVersion: admissionregistration.k8s.io/v1beta1
    kind: MutatingAdmissionPolicy
    metadata:
      annotations:
        appexposure/claim: qoz2oplms4
        appexposure/intent: 14c1b15b1f9a656f
        appexposure/owner: shop
        appexposure/sidecar: '{"namespace":"test-rjlncsti","name":"proxy","selector":{"workload":{"kind":"Deployment","name":"web"}},"payload":{"container":{"name":"proxy","image":"registry.example.com/proxy:2","args":["--port=5432"],"resources":{}},"appEnv":{"DB_HOST":"127.0.0.1"}}}'
      creationTimestamp: "2027-01-01T03:20:03Z"
      generation: 1
      labels:
        app.kubernetes.io/managed-by: terraform-provider-appexposure
        appexposure/sidecar-namespace: test-rjlncsti
      managedFields:
      - apiVersion: admissionregistration.k8s.io/v1beta1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:annotations:
              f:appexposure/claim: {}
              f:appexposure/intent: {}
              f:appexposure/owner: {}
              f:appexposure/sidecar: {}
            f:labels:
              f:app.kubernetes.io/managed-by: {}
              f:appexposure/sidecar-namespace: {}
          f:spec:
            f:failurePolicy: {}
            f:matchConditions:
              k:{"name":"not-injected-yet"}:
                .: {}
                f:expression: {}
                f:name: {}
              k:{"name":"owned-by-workload"}:
                .: {}
                f:expression: {}
                f:name: {}
            f:matchConstraints: {}
            f:mutations: {}
            f:reinvocationPolicy: {}
        manager: appexposure
        operation: Apply
        time: "2027-01-01T03:20:03Z"
      name: appexposure-sidecar.test-rjlncsti.proxy
      resourceVersion: "251"
      uid: b5672b26-4b1f-4c5e-bb57-a90a13cffa74
    spec:
      failurePolicy: Fail
      matchConditions:
      - expression: '!(object.spec.?initContainers.orValue([]) + object.spec.containers).exists(c,
          c.name == "proxy")'
        name: not-injected-yet
      - expression: object.metadata.?ownerReferences.orValue([]).exists(o, o.apiVersion
          == "apps/v1" && o.kind == "ReplicaSet" && o.name == "web-" + object.metadata.?labels[?"pod-template-hash"].orValue(""))
        name: owned-by-workload
      matchConstraints:
        matchPolicy: Equivalent
        namespaceSelector:
          matchLabels:
            kubernetes.io/metadata.name: test-rjlncsti
        objectSelector: {}
        resourceRules:
        - apiGroups:
          - ""
          apiVersions:
          - v1
          operations:
          - CREATE
          resources:
          - pods
          scope: Namespaced
      mutations:
      - jsonPatch:
          expression: |-
            (([{"containers": dyn(object.spec.containers), "initContainers": dyn(object.spec.?initContainers.orValue([]))}.transformMapEntry(field, all, all.transformMapEntry(i, c, !object.metadata.?annotations[?("sidecar.appexposure/" + c.name)].hasValue(), {"/spec/" + field + "/" + string(i) + "/env": c.?env.orValue([]).map(x, x.name)}))].map(apps, (apps.transformList(at, keys, size(keys) == 0, JSONPatch{op: "add", path: at, value: []}) +
            apps.transformList(at, keys, !("DB_HOST" in keys), JSONPatch{op: "add", path: at + "/0", value: {"name": dyn("DB_HOST"), "value": dyn("127.0.0.1")}})))[0] +
            (has(object.spec.initContainers) ? [] : [JSONPatch{op: "add", path: "/spec/initContainers", value: []}])) +
            ([JSONPatch{op: "add", path: "/spec/initContainers/0", value: {"args": dyn([dyn("--port=5432")]), "image": dyn("registry.example.com/proxy:2"), "name": dyn("proxy"), "resources": dyn({}), "restartPolicy": dyn("Always")}}] +
            ((has(object.metadata.annotations) ? [] : [JSONPatch{op: "add", path: "/metadata/annotations", value: {}}]) +
            [JSONPatch{op: "add", path: "/metadata/annotations/sidecar.appexposure~1proxy", value: "6a99af5e25aa"}])))
        patchType: JSONPatch
      reinvocationPolicy: Never
  Resource:
    Group: admissionregistration.k8s.io
    Resource: mutatingadmissionpolicies
    Version: v1beta1
- Object:
    apiVersion: admissionregistration.k8s.io/v1beta1
    kind: MutatingAdmissionPolicyBinding
    metadata:
      annotations:
        appexposure/claim: l3q74simue
        appexposure/intent: a4433c962348e2a1
        appexposure/owner: shop
      creationTimestamp: "2027-01-01T03:20:04Z"
      generation: 1
      labels:
        app.kubernetes.io/managed-by: terraform-provider-appexposure
      managedFields:
      - apiVersion: admissionregistration.k8s.io/v1beta1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:annotations:
              f:appexposure/claim: {}
              f:appexposure/intent: {}
              f:appexposure/owner: {}
            f:labels:
              f:app.kubernetes.io/managed-by: {}
          f:spec:
            f:policyName: {}
        manager: appexposure
        operation: Apply
        time: "2027-01-01T03:20:04Z"
      name: appexposure-graceful.test-rjlncsti
      resourceVersion: "279"
      uid: a5f3f32e-46e6-4f26-9fb7-a3ceab7efb10
    spec:
      policyName: appexposure-graceful.test-rjlncsti
  Resource:
    Group: admissionregistration.k8s.io
    Resource: mutatingadmissionpolicybindings
    Version: v1beta1
- Object:
    apiVersion: admissionregistration.k8s.io/v1beta1
    kind: MutatingAdmissionPolicyBinding
    metadata:
      annotations:
        appexposure/claim: 7aftu7pdeq
        appexposure/intent: 3ebbe971ff23ab96
        appexposure/owner: shop
      creationTimestamp: "2027-01-01T03:20:03Z"
      generation: 1
      labels:
        app.kubernetes.io/managed-by: terraform-provider-appexposure
      managedFields:
      - apiVersion: admissionregistration.k8s.io/v1beta1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:annotations:
              f:appexposure/claim: {}
              f:appexposure/intent: {}
              f:appexposure/owner: {}
            f:labels:
              f:app.kubernetes.io/managed-by: {}
          f:spec:
            f:policyName: {}
        manager: appexposure
        operation: Apply
        time: "2027-01-01T03:20:03Z"
      name: appexposure-sidecar.test-rjlncsti.agent
      resourceVersion: "255"
      uid: 3033c174-7487-46f3-9b08-80610e362934
    spec:
      policyName: appexposure-sidecar.test-rjlncsti.agent
  Resource:
    Group: admissionregistration.k8s.io
    Resource: mutatingadmissionpolicybindings
    Version: v1beta1
- Object:
    apiVersion: admissionregistration.k8s.io/v1beta1
    kind: MutatingAdmissionPolicyBinding
    metadata:
      annotations:
        appexposure/claim: qoz2oplms4
        appexposure/intent: 14c1b15b1f9a656f
        appexposure/owner: shop
      creationTimestamp: "2027-01-01T03:20:03Z"
      generation: 1
      labels:
        app.kubernetes.io/managed-by: terraform-provider-appexposure
      managedFields:
      - apiVersion: admissionregistration.k8s.io/v1beta1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:annotations:
              f:appexposure/claim: {}
              f:appexposure/intent: {}
              f:appexposure/owner: {}
            f:labels:
              f:app.kubernetes.io/managed-by: {}
          f:spec:
            f:policyName: {}
        manager: appexposure
        operation: Apply
        time: "2027-01-01T03:20:03Z"
      name: appexposure-sidecar.test-rjlncsti.proxy
      resourceVersion: "252"
      uid: 6f7c5057-0895-4ae5-9127-749b6239fcc9
    spec:
      policyName: appexposure-sidecar.test-rjlncsti.proxy
  Resource:
    Group: admissionregistration.k8s.io
    Resource: mutatingadmissionpolicybindings
    Version: v1beta1
Listeners:
- DefaultActions:
  - ForwardConfig:
      TargetGroupStickinessConfig:
        Enabled: false
      TargetGroups:
      - TargetGroupArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-broker-1980b49a-c55362/f27f041121fb003f
        Weight: 1
    TargetGroupArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-broker-1980b49a-c55362/f27f041121fb003f
    Type: forward
  ListenerArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener/net/lab-ubhs5jc4/0b7238e23101bbbd/cce423b94de244cb
  LoadBalancerArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:loadbalancer/net/lab-ubhs5jc4/0b7238e23101bbbd
  Port: 1883
  Protocol: TCP
- DefaultActions:
  - ForwardConfig:
      TargetGroupStickinessConfig:
        Enabled: false
      TargetGroups:
      - TargetGroupArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-apiserver-12eed5fe-8b690e/fae34cfcd10e2912
        Weight: 1
    TargetGroupArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-apiserver-12eed5fe-8b690e/fae34cfcd10e2912
    Type: forward
  ListenerArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener/net/lab-ubhs5jc4/0b7238e23101bbbd/2c0583523648af46
  LoadBalancerArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:loadbalancer/net/lab-ubhs5jc4/0b7238e23101bbbd
  Port: 443
  Protocol: TCP
NLB:
  ARN: arn:aws:elasticloadbalancing:eu-west-1:123456789012:loadbalancer/net/lab-ubhs5jc4/0b7238e23101bbbd
  DNSName: lab-ubhs5jc4-1.eu-west-1.elb.amazonaws.com
  ListenerARN: ""
  Name: lab-ubhs5jc4
  VPC: vpc-fe0418e319129b817
Namespace: test-rjlncsti
Rules:
- Actions:
  - FixedResponseConfig:
      ContentType: text/plain
      MessageBody: Back soon
      StatusCode: "503"
    Type: fixed-response
  Conditions:
  - Field: host-header
    HostHeaderConfig:
      Values:
      - sale.tenants.example.com
    Values:
    - sale.tenants.example.com
  IsDefault: false
  Priority: "5"
  RuleArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener-rule/app/lab-nv3m3r6r/070dd1611b97f696/f7db999e5c5eca55/50c9f1852e3575a4
  Transforms: []
- Actions:
  - ForwardConfig:
      TargetGroupStickinessConfig:
        Enabled: false
      TargetGroups:
      - TargetGroupArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-office-fca4a21f-3f126b/28e1d9fb52bff90e
        Weight: 1
    TargetGroupArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-office-fca4a21f-3f126b/28e1d9fb52bff90e
    Type: forward
  Conditions:
  - Field: host-header
    HostHeaderConfig:
      Values:
      - office.example.com
    Values:
    - office.example.com
  - Field: source-ip
    SourceIpConfig:
      IpAddressType: ""
      Values:
      - 198.51.100.0/24
    Values: []
  IsDefault: false
  Priority: "9728"
  RuleArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener-rule/app/lab-nv3m3r6r/070dd1611b97f696/f7db999e5c5eca55/dd84d655c523b059
  Transforms: []
- Actions:
  - ForwardConfig:
      TargetGroupStickinessConfig:
        Enabled: false
      TargetGroups:
      - TargetGroupArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-cli-805f22b1-455dbd/adca1caa68cacef6
        Weight: 1
    TargetGroupArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-cli-805f22b1-455dbd/adca1caa68cacef6
    Type: forward
  Conditions:
  - Field: source-ip
    SourceIpConfig:
      IpAddressType: ""
      Values:
      - 203.0.113.0/24
    Values: []
  - Field: http-header
    HttpHeaderConfig:
      HttpHeaderName: Content-Type
      Values:
      - application/grpc
      - application/grpc+*
    Values: []
  IsDefault: false
  Priority: "40000"
  RuleArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener-rule/app/lab-nv3m3r6r/070dd1611b97f696/f7db999e5c5eca55/f36ce300780094ae
  Transforms: []
- Actions:
  - FixedResponseConfig:
      ContentType: text/plain
      MessageBody: ok
      StatusCode: "200"
    Type: fixed-response
  Conditions:
  - Field: host-header
    HostHeaderConfig:
      Values:
      - orders.example.com
    Values:
    - orders.example.com
  - Field: path-pattern
    PathPatternConfig:
      Values:
      - /healthz
    Values:
    - /healthz
  IsDefault: false
  Priority: "40219"
  RuleArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener-rule/app/lab-nv3m3r6r/070dd1611b97f696/f7db999e5c5eca55/949416539ca95c97
  Transforms: []
- Actions:
  - ForwardConfig:
      TargetGroupStickinessConfig:
        Enabled: false
      TargetGroups:
      - TargetGroupArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-items-63ca57d8-c0513d/a6aed56df565ce95
        Weight: 1
    TargetGroupArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-items-63ca57d8-c0513d/a6aed56df565ce95
    Type: forward
  Conditions:
  - Field: host-header
    HostHeaderConfig:
      Values:
      - items.example.com
    Values:
    - items.example.com
  - Field: path-pattern
    PathPatternConfig:
      RegexValues:
      - ^/items/[0-9]+$
    RegexValues:
    - ^/items/[0-9]+$
  - Field: http-header
    HttpHeaderConfig:
      HttpHeaderName: User-Agent
      RegexValues:
      - ^curl/.*
    RegexValues:
    - ^curl/.*
    Values: []
  - Field: query-string
    QueryStringConfig:
      Values:
      - Value: debug*
    Values: []
  IsDefault: false
  Priority: "41000"
  RuleArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener-rule/app/lab-nv3m3r6r/070dd1611b97f696/f7db999e5c5eca55/e840e62da92cfb72
  Transforms:
  - HostHeaderRewriteConfig:
      Rewrites:
      - Regex: ^.*$
        Replace: items.internal
    Type: host-header-rewrite
  - Type: url-rewrite
    UrlRewriteConfig:
      Rewrites:
      - Regex: ^/items/(.*)$
        Replace: /$1
- Actions:
  - ForwardConfig:
      TargetGroupStickinessConfig:
        Enabled: false
      TargetGroups:
      - TargetGroupArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-search-5f084772-c0513d/7cd6796cf23c4c39
        Weight: 1
    TargetGroupArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-search-5f084772-c0513d/7cd6796cf23c4c39
    Type: forward
  Conditions:
  - Field: host-header
    HostHeaderConfig:
      Values:
      - search.example.com
    Values:
    - search.example.com
  - Field: path-pattern
    PathPatternConfig:
      Values:
      - /find*
    Values:
    - /find*
  - Field: http-request-method
    HttpRequestMethodConfig:
      Values:
      - GET
    Values: []
  - Field: http-header
    HttpHeaderConfig:
      HttpHeaderName: Cookie
      Values:
      - '*canary=always*'
    Values: []
  - Field: query-string
    QueryStringConfig:
      Values:
      - Key: v
        Value: "2"
    Values: []
  IsDefault: false
  Priority: "41651"
  RuleArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener-rule/app/lab-nv3m3r6r/070dd1611b97f696/f7db999e5c5eca55/4d1dd72da6f2337f
  Transforms: []
- Actions:
  - ForwardConfig:
      TargetGroupStickinessConfig:
        Enabled: false
      TargetGroups:
      - TargetGroupArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-search-5f084772-c0513d/7cd6796cf23c4c39
        Weight: 1
    TargetGroupArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-search-5f084772-c0513d/7cd6796cf23c4c39
    Type: forward
  Conditions:
  - Field: host-header
    HostHeaderConfig:
      Values:
      - search.example.com
    Values:
    - search.example.com
  - Field: path-pattern
    PathPatternConfig:
      Values:
      - /find*
    Values:
    - /find*
  - Field: http-request-method
    HttpRequestMethodConfig:
      Values:
      - POST
    Values: []
  - Field: http-header
    HttpHeaderConfig:
      HttpHeaderName: Cookie
      Values:
      - '*canary=always*'
    Values: []
  - Field: query-string
    QueryStringConfig:
      Values:
      - Key: v
        Value: "2"
    Values: []
  IsDefault: false
  Priority: "41652"
  RuleArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener-rule/app/lab-nv3m3r6r/070dd1611b97f696/f7db999e5c5eca55/c0943da8b9640fa9
  Transforms: []
- Actions:
  - ForwardConfig:
      TargetGroupStickinessConfig:
        Enabled: false
      TargetGroups:
      - TargetGroupArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-api-9c6a32ca-561325/922d81fd0a863fd3
        Weight: 1
    TargetGroupArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-api-9c6a32ca-561325/922d81fd0a863fd3
    Type: forward
  Conditions:
  - Field: host-header
    HostHeaderConfig:
      Values:
      - shop.example.com
    Values:
    - shop.example.com
  - Field: path-pattern
    PathPatternConfig:
      Values:
      - /api
      - /api/*
    Values:
    - /api
    - /api/*
  - Field: http-header
    HttpHeaderConfig:
      HttpHeaderName: X-Origin
      Values:
      - edge
    Values: []
  IsDefault: false
  Priority: "41685"
  RuleArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener-rule/app/lab-nv3m3r6r/070dd1611b97f696/f7db999e5c5eca55/3ae0dc3c20b11ec1
  Transforms:
  - Type: url-rewrite
    UrlRewriteConfig:
      Rewrites:
      - Regex: ^/api/?(.*)$
        Replace: /$1
- Actions:
  - JwtValidationConfig:
      AdditionalClaims:
      - Format: single-string
        Name: aud
        Values:
        - portal
      Issuer: https://id.example.com
      JwksEndpoint: https://id.example.com/keys
    Order: 1
    Type: jwt-validation
  - ForwardConfig:
      TargetGroupStickinessConfig:
        DurationSeconds: 3600
        Enabled: true
      TargetGroups:
      - TargetGroupArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-portal-d875cbf4-3f126b/12794a0e143253d1
        Weight: 1
      - TargetGroupArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-portal-d875cbf4-c0513d/34de989dd7e3d8b2
        Weight: 9
    Order: 2
    Type: forward
  Conditions:
  - Field: host-header
    HostHeaderConfig:
      Values:
      - portal.example.com
      - portal.example.de
    Values:
    - portal.example.com
    - portal.example.de
  - Field: path-pattern
    PathPatternConfig:
      Values:
      - /docs
      - /docs/*
    Values:
    - /docs
    - /docs/*
  IsDefault: false
  Priority: "41712"
  RuleArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener-rule/app/lab-nv3m3r6r/070dd1611b97f696/f7db999e5c5eca55/7330124e938e9974
  Transforms: []
- Actions:
  - JwtValidationConfig:
      AdditionalClaims:
      - Format: single-string
        Name: aud
        Values:
        - portal
      Issuer: https://id.example.com
      JwksEndpoint: https://id.example.com/keys
    Order: 1
    Type: jwt-validation
  - ForwardConfig:
      TargetGroupStickinessConfig:
        DurationSeconds: 3600
        Enabled: true
      TargetGroups:
      - TargetGroupArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-portal-d875cbf4-3f126b/12794a0e143253d1
        Weight: 1
      - TargetGroupArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-portal-d875cbf4-c0513d/34de989dd7e3d8b2
        Weight: 9
    Order: 2
    Type: forward
  Conditions:
  - Field: host-header
    HostHeaderConfig:
      Values:
      - portal.example.com
      - portal.example.de
    Values:
    - portal.example.com
    - portal.example.de
  - Field: path-pattern
    PathPatternConfig:
      Values:
      - /app
      - /app/*
    Values:
    - /app
    - /app/*
  IsDefault: false
  Priority: "41713"
  RuleArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener-rule/app/lab-nv3m3r6r/070dd1611b97f696/f7db999e5c5eca55/4f5e8f62709bd4cc
  Transforms: []
- Actions:
  - FixedResponseConfig:
      ContentType: text/plain
      MessageBody: Forbidden
      StatusCode: "403"
    Type: fixed-response
  Conditions:
  - Field: host-header
    HostHeaderConfig:
      Values:
      - closed.tenants.example.com
    Values:
    - closed.tenants.example.com
  IsDefault: false
  Priority: "41961"
  RuleArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener-rule/app/lab-nv3m3r6r/070dd1611b97f696/f7db999e5c5eca55/8e849722abac719e
  Transforms: []
- Actions:
  - AuthenticateOidcConfig:
      AuthorizationEndpoint: https://id.example.com/authorize
      ClientId: orders
      Issuer: https://id.example.com
      OnUnauthenticatedRequest: authenticate
      Scope: openid
      SessionCookieName: AWSELBAuthSessionCookie
      SessionTimeout: 28800
      TokenEndpoint: https://id.example.com/token
      UserInfoEndpoint: https://id.example.com/user
    Order: 1
    Type: authenticate-oidc
  - ForwardConfig:
      TargetGroupStickinessConfig:
        Enabled: false
      TargetGroups:
      - TargetGroupArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-orders-cb9ff1d2-c0513d/16dc258ba77e8027
        Weight: 1
    Order: 2
    TargetGroupArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-orders-cb9ff1d2-c0513d/16dc258ba77e8027
    Type: forward
  Conditions:
  - Field: host-header
    HostHeaderConfig:
      Values:
      - orders.example.com
    Values:
    - orders.example.com
  IsDefault: false
  Priority: "41966"
  RuleArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener-rule/app/lab-nv3m3r6r/070dd1611b97f696/f7db999e5c5eca55/df6beced35373ac5
  Transforms: []
- Actions:
  - FixedResponseConfig:
      ContentType: text/plain
      MessageBody: Forbidden
      StatusCode: "403"
    Type: fixed-response
  Conditions:
  - Field: host-header
    HostHeaderConfig:
      Values:
      - office.example.com
    Values:
    - office.example.com
  IsDefault: false
  Priority: "41980"
  RuleArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener-rule/app/lab-nv3m3r6r/070dd1611b97f696/f7db999e5c5eca55/dd22911360f4a8cf
  Transforms: []
- Actions:
  - RedirectConfig:
      Host: portal.example.com
      Path: /#{path}
      Port: '#{port}'
      Protocol: '#{protocol}'
      Query: '#{query}'
      StatusCode: HTTP_301
    Type: redirect
  Conditions:
  - Field: host-header
    HostHeaderConfig:
      Values:
      - www.portal.example.com
    Values:
    - www.portal.example.com
  IsDefault: false
  Priority: "41981"
  RuleArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener-rule/app/lab-nv3m3r6r/070dd1611b97f696/f7db999e5c5eca55/fa45f3b42383d9da
  Transforms: []
- Actions:
  - AuthenticateCognitoConfig:
      OnUnauthenticatedRequest: authenticate
      Scope: openid
      SessionCookieName: AWSELBAuthSessionCookie
      SessionTimeout: 604800
      UserPoolArn: arn:aws:cognito-idp:eu-west-1:123456789012:userpool/eu-west-1_shop
      UserPoolClientId: reports
      UserPoolDomain: shop
    Order: 1
    Type: authenticate-cognito
  - FixedResponseConfig:
      ContentType: text/html
      MessageBody: <p>Back at noon</p>
      StatusCode: "503"
    Order: 2
    Type: fixed-response
  Conditions:
  - Field: host-header
    HostHeaderConfig:
      Values:
      - reports.example.com
    Values:
    - reports.example.com
  IsDefault: false
  Priority: "41984"
  RuleArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener-rule/app/lab-nv3m3r6r/070dd1611b97f696/f7db999e5c5eca55/c56e2ecd79db703a
  Transforms: []
- Actions:
  - ForwardConfig:
      TargetGroupStickinessConfig:
        Enabled: false
      TargetGroups:
      - TargetGroupArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-api-b6e96d27-3f126b/37005726033bdc22
        Weight: 1
    TargetGroupArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-api-b6e96d27-3f126b/37005726033bdc22
    Type: forward
  Conditions:
  - Field: host-header
    HostHeaderConfig:
      Values:
      - canary.example.com
    Values:
    - canary.example.com
  IsDefault: false
  Priority: "41991"
  RuleArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener-rule/app/lab-nv3m3r6r/070dd1611b97f696/f7db999e5c5eca55/1e0b390c38c1e385
  Transforms: []
- Actions:
  - ForwardConfig:
      TargetGroupStickinessConfig:
        Enabled: false
      TargetGroups:
      - TargetGroupArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-checkout-e8c9f4dc-3f126b/d805003fd11c2f46
        Weight: 1
    TargetGroupArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-checkout-e8c9f4dc-3f126b/d805003fd11c2f46
    Type: forward
  Conditions:
  - Field: host-header
    HostHeaderConfig:
      Values:
      - checkout.example.com
    Values:
    - checkout.example.com
  IsDefault: false
  Priority: "41995"
  RuleArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener-rule/app/lab-nv3m3r6r/070dd1611b97f696/f7db999e5c5eca55/5fa590e17be294c5
  Transforms: []
- Actions:
  - FixedResponseConfig:
      ContentType: text/plain
      MessageBody: Forbidden
      StatusCode: "403"
    Type: fixed-response
  Conditions:
  - Field: host-header
    HostHeaderConfig:
      Values:
      - '*.tenants.example.com'
    Values:
    - '*.tenants.example.com'
  - Field: path-pattern
    PathPatternConfig:
      Values:
      - /admin
      - /admin/*
    Values:
    - /admin
    - /admin/*
  IsDefault: false
  Priority: "45711"
  RuleArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener-rule/app/lab-nv3m3r6r/070dd1611b97f696/f7db999e5c5eca55/4ad7e9853ca52e51
  Transforms: []
- Actions:
  - ForwardConfig:
      TargetGroupStickinessConfig:
        Enabled: false
      TargetGroups:
      - TargetGroupArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-tenants-fdfd7ab7-c0513d/a8ff98f755d695b7
        Weight: 1
    TargetGroupArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-tenants-fdfd7ab7-c0513d/a8ff98f755d695b7
    Type: forward
  Conditions:
  - Field: host-header
    HostHeaderConfig:
      Values:
      - '*.tenants.example.com'
    Values:
    - '*.tenants.example.com'
  IsDefault: false
  Priority: "45961"
  RuleArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener-rule/app/lab-nv3m3r6r/070dd1611b97f696/f7db999e5c5eca55/2d1cfedccf50a7c5
  Transforms: []
- Actions:
  - AuthenticateCognitoConfig:
      OnUnauthenticatedRequest: authenticate
      Scope: openid
      SessionCookieName: AWSELBAuthSessionCookie
      SessionTimeout: 604800
      UserPoolArn: arn:aws:cognito-idp:eu-west-1:123456789012:userpool/eu-west-1_shop
      UserPoolClientId: reports
      UserPoolDomain: shop
    Order: 1
    Type: authenticate-cognito
  - ForwardConfig:
      TargetGroupStickinessConfig:
        Enabled: false
      TargetGroups:
      - TargetGroupArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-reports-6685eea8-c0513d/2a6b2ec3f8a2a84d
        Weight: 1
    Order: 2
    TargetGroupArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-reports-6685eea8-c0513d/2a6b2ec3f8a2a84d
    Type: forward
  Conditions:
  - Field: host-header
    HostHeaderConfig:
      Values:
      - warming.appexposure.invalid
    Values:
    - warming.appexposure.invalid
  - Field: source-ip
    SourceIpConfig:
      IpAddressType: ""
      Values:
      - 192.0.2.0/32
    Values: []
  IsDefault: false
  Priority: "49846"
  RuleArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener-rule/app/lab-nv3m3r6r/070dd1611b97f696/f7db999e5c5eca55/4015144d9ffa870b
  Transforms: []
Tags:
  ? arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener-rule/app/lab-nv3m3r6r/070dd1611b97f696/f7db999e5c5eca55/1e0b390c38c1e385
  : - Key: appexposure:format
      Value: 3 claim=4sksafktmj intent=ecbfe0b1525d8bd2
    - Key: appexposure:name
      Value: canary
    - Key: appexposure:owner
      Value: shop
    - Key: appexposure:priority
      Value: automatic
  ? arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener-rule/app/lab-nv3m3r6r/070dd1611b97f696/f7db999e5c5eca55/2d1cfedccf50a7c5
  : - Key: appexposure:delegate
      Value: /labs=@ /search=search
    - Key: appexposure:format
      Value: 3 claim=q2uwtbkfij intent=70d71786f26922fc
    - Key: appexposure:name
      Value: tenants
    - Key: appexposure:owner
      Value: shop
    - Key: appexposure:priority
      Value: automatic
  ? arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener-rule/app/lab-nv3m3r6r/070dd1611b97f696/f7db999e5c5eca55/3ae0dc3c20b11ec1
  : - Key: appexposure:format
      Value: 3 claim=jjuhbuq4wx intent=f55c5656735ba299
    - Key: appexposure:name
      Value: api
    - Key: appexposure:owner
      Value: shop
    - Key: appexposure:priority
      Value: automatic
    - Key: team
      Value: shop
  ? arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener-rule/app/lab-nv3m3r6r/070dd1611b97f696/f7db999e5c5eca55/4015144d9ffa870b
  : - Key: appexposure:format
      Value: 3 claim=ak77xxtu5q
    - Key: appexposure:name
      Value: reports
    - Key: appexposure:owner
      Value: shop
  ? arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener-rule/app/lab-nv3m3r6r/070dd1611b97f696/f7db999e5c5eca55/4ad7e9853ca52e51
  : - Key: appexposure:delegate
      Value: /labs=@ /search=search
    - Key: appexposure:format
      Value: 3 claim=q2uwtbkfij intent=70d71786f26922fc role=exception
    - Key: appexposure:name
      Value: tenants
    - Key: appexposure:owner
      Value: shop
    - Key: appexposure:priority
      Value: automatic
  ? arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener-rule/app/lab-nv3m3r6r/070dd1611b97f696/f7db999e5c5eca55/4d1dd72da6f2337f
  : - Key: appexposure:format
      Value: 3 claim=u73ux36xvi intent=fc4979f888957c66
    - Key: appexposure:name
      Value: search
    - Key: appexposure:owner
      Value: shop
    - Key: appexposure:priority
      Value: automatic
  ? arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener-rule/app/lab-nv3m3r6r/070dd1611b97f696/f7db999e5c5eca55/4f5e8f62709bd4cc
  : - Key: appexposure:format
      Value: 3 claim=6mrpcgzazwx4vxd4ed2w intent=2a5d0f6effcd375a set=portal
    - Key: appexposure:name
      Value: portal
    - Key: appexposure:owner
      Value: shop
    - Key: appexposure:priority
      Value: automatic
  ? arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener-rule/app/lab-nv3m3r6r/070dd1611b97f696/f7db999e5c5eca55/8e849722abac719e
  : - Key: appexposure:delegate
      Value: /labs=@ /search=search
    - Key: appexposure:format
      Value: 3 claim=q2uwtbkfij intent=70d71786f26922fc role=exception
    - Key: appexposure:name
      Value: tenants
    - Key: appexposure:owner
      Value: shop
    - Key: appexposure:priority
      Value: automatic
  ? arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener-rule/app/lab-nv3m3r6r/070dd1611b97f696/f7db999e5c5eca55/50c9f1852e3575a4
  : - Key: appexposure:format
      Value: 3 claim=cohfehbxwz intent=61c7e6bd62acd75d says=o
    - Key: appexposure:name
      Value: incident
    - Key: appexposure:owner
      Value: shop
    - Key: appexposure:priority
      Value: pinned
  ? arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener-rule/app/lab-nv3m3r6r/070dd1611b97f696/f7db999e5c5eca55/5fa590e17be294c5
  : - Key: appexposure:format
      Value: 3 claim=eul77c3pvs intent=b1c6ef82647be788
    - Key: appexposure:name
      Value: checkout
    - Key: appexposure:owner
      Value: shop
    - Key: appexposure:priority
      Value: automatic
    - Key: appexposure:rollout-from
      Value: /1798773609 2a45a7eae8a598db=1
  ? arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener-rule/app/lab-nv3m3r6r/070dd1611b97f696/f7db999e5c5eca55/7330124e938e9974
  : - Key: appexposure:format
      Value: 3 claim=6mrpcgzazwx4vxd4ed2w intent=2a5d0f6effcd375a set=portal
    - Key: appexposure:name
      Value: portal
    - Key: appexposure:owner
      Value: shop
    - Key: appexposure:priority
      Value: automatic
  ? arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener-rule/app/lab-nv3m3r6r/070dd1611b97f696/f7db999e5c5eca55/949416539ca95c97
  : - Key: appexposure:format
      Value: 3 claim=7aohwl4dl4 intent=93f34c601ab35640 says=p
    - Key: appexposure:name
      Value: orders-health
    - Key: appexposure:owner
      Value: shop
    - Key: appexposure:priority
      Value: automatic-public
  ? arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener-rule/app/lab-nv3m3r6r/070dd1611b97f696/f7db999e5c5eca55/c56e2ecd79db703a
  : - Key: appexposure:format
      Value: 3 claim=ak77xxtu5q intent=4ab8b7fd711baab6 page=db1ed2
    - Key: appexposure:name
      Value: reports
    - Key: appexposure:owner
      Value: shop
    - Key: appexposure:priority
      Value: automatic
  ? arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener-rule/app/lab-nv3m3r6r/070dd1611b97f696/f7db999e5c5eca55/c0943da8b9640fa9
  : - Key: appexposure:format
      Value: 3 claim=u73ux36xvi intent=fc4979f888957c66
    - Key: appexposure:name
      Value: search
    - Key: appexposure:owner
      Value: shop
    - Key: appexposure:priority
      Value: automatic
  ? arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener-rule/app/lab-nv3m3r6r/070dd1611b97f696/f7db999e5c5eca55/dd84d655c523b059
  : - Key: appexposure:format
      Value: 3 claim=dxq74q7cvb intent=0ed660895625066c says=d
    - Key: appexposure:name
      Value: office
    - Key: appexposure:owner
      Value: shop
    - Key: appexposure:priority
      Value: automatic
  ? arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener-rule/app/lab-nv3m3r6r/070dd1611b97f696/f7db999e5c5eca55/dd22911360f4a8cf
  : - Key: appexposure:format
      Value: 3 claim=dxq74q7cvb intent=0ed660895625066c role=denial says=d
    - Key: appexposure:name
      Value: office
    - Key: appexposure:owner
      Value: shop
    - Key: appexposure:priority
      Value: automatic
  ? arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener-rule/app/lab-nv3m3r6r/070dd1611b97f696/f7db999e5c5eca55/df6beced35373ac5
  : - Key: appexposure:format
      Value: 3 claim=fn5zii5dom intent=0a20512ee0a0cd86
    - Key: appexposure:name
      Value: orders
    - Key: appexposure:owner
      Value: shop
    - Key: appexposure:priority
      Value: automatic
  ? arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener-rule/app/lab-nv3m3r6r/070dd1611b97f696/f7db999e5c5eca55/e840e62da92cfb72
  : - Key: appexposure:format
      Value: 3 claim=2erznyuw66 intent=2df9cb72fb7f8767
    - Key: appexposure:name
      Value: items
    - Key: appexposure:owner
      Value: shop
    - Key: appexposure:priority
      Value: pinned
  ? arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener-rule/app/lab-nv3m3r6r/070dd1611b97f696/f7db999e5c5eca55/f36ce300780094ae
  : - Key: appexposure:format
      Value: 3 claim=5xzd7mkozh intent=10cff3b27f04f2a7 says=p
    - Key: appexposure:name
      Value: cli
    - Key: appexposure:owner
      Value: shop
    - Key: appexposure:priority
      Value: pinned
  ? arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener-rule/app/lab-nv3m3r6r/070dd1611b97f696/f7db999e5c5eca55/fa45f3b42383d9da
  : - Key: appexposure:format
      Value: 3 claim=6mrpcgzazwfexgqr4rla intent=6d496bd49b90c133 set=portal
    - Key: appexposure:name
      Value: www
    - Key: appexposure:owner
      Value: shop
    - Key: appexposure:priority
      Value: automatic
  arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener/net/lab-ubhs5jc4/0b7238e23101bbbd/2c0583523648af46:
  - Key: appexposure:format
    Value: 3 claim=2hmoz7j25n intent=a93b95315c82ff10
  - Key: appexposure:name
    Value: apiserver
  - Key: appexposure:owner
    Value: shop
  arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener/net/lab-ubhs5jc4/0b7238e23101bbbd/cce423b94de244cb:
  - Key: appexposure:format
    Value: 3 claim=fsuiymfd5q intent=56733ac969e42d85
  - Key: appexposure:name
    Value: broker
  - Key: appexposure:owner
    Value: shop
  arn:aws:elasticloadbalancing:eu-west-1:123456789012:loadbalancer/app/lab-nv3m3r6r/070dd1611b97f696: []
  arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-api-9c6a32ca-561325/922d81fd0a863fd3:
  - Key: appexposure:binding
    Value: elbv2.k8s.aws/v1beta1 test-rjlncsti ax-api-9c6a32ca-561325
  - Key: appexposure:cluster
    Value: 8a51c4ec-9515-429a-a0eb-672e4114fd84
  - Key: appexposure:format
    Value: 3 backend=303ad6f150cbca6f scope=arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener/app/lab-nv3m3r6r/070dd1611b97f696/f7db999e5c5eca55
  - Key: appexposure:name
    Value: api
  - Key: appexposure:owner
    Value: shop
  - Key: team
    Value: shop
  arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-api-b6e96d27-3f126b/37005726033bdc22:
  - Key: appexposure:backend-name
    Value: api
  - Key: appexposure:binding
    Value: elbv2.k8s.aws/v1beta1 test-rjlncsti ax-api-b6e96d27-3f126b
  - Key: appexposure:cluster
    Value: 8a51c4ec-9515-429a-a0eb-672e4114fd84
  - Key: appexposure:format
    Value: 3 backend=d37312bdc9745b9c claim=235rtgvs6m scope=arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener/app/lab-nv3m3r6r/070dd1611b97f696/f7db999e5c5eca55
  - Key: appexposure:owner
    Value: shop
  arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-apiserver-12eed5fe-8b690e/fae34cfcd10e2912:
  - Key: appexposure:format
    Value: 3 backend=37115952ae9d3627 scope=arn:aws:elasticloadbalancing:eu-west-1:123456789012:loadbalancer/net/lab-ubhs5jc4/0b7238e23101bbbd
  - Key: appexposure:name
    Value: apiserver
  - Key: appexposure:owner
    Value: shop
  arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-broker-1980b49a-c55362/f27f041121fb003f:
  - Key: appexposure:binding
    Value: elbv2.k8s.aws/v1beta1 test-rjlncsti ax-broker-1980b49a-c55362
  - Key: appexposure:cluster
    Value: 8a51c4ec-9515-429a-a0eb-672e4114fd84
  - Key: appexposure:format
    Value: 3 backend=3f71a9101d4d3653 scope=arn:aws:elasticloadbalancing:eu-west-1:123456789012:loadbalancer/net/lab-ubhs5jc4/0b7238e23101bbbd
  - Key: appexposure:name
    Value: broker
  - Key: appexposure:owner
    Value: shop
  arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-checkout-e8c9f4dc-3f126b/d805003fd11c2f46:
  - Key: appexposure:binding
    Value: elbv2.k8s.aws/v1beta1 test-rjlncsti ax-checkout-e8c9f4dc-3f126b
  - Key: appexposure:cluster
    Value: 8a51c4ec-9515-429a-a0eb-672e4114fd84
  - Key: appexposure:format
    Value: 3 backend=d37312bdc9745b9c scope=arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener/app/lab-nv3m3r6r/070dd1611b97f696/f7db999e5c5eca55
  - Key: appexposure:name
    Value: checkout
  - Key: appexposure:owner
    Value: shop
  arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-cli-805f22b1-455dbd/adca1caa68cacef6:
  - Key: appexposure:binding
    Value: elbv2.k8s.aws/v1beta1 test-rjlncsti ax-cli-805f22b1-455dbd
  - Key: appexposure:cluster
    Value: 8a51c4ec-9515-429a-a0eb-672e4114fd84
  - Key: appexposure:format
    Value: 3 backend=722adbd71e8828b2 scope=arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener/app/lab-nv3m3r6r/070dd1611b97f696/f7db999e5c5eca55
  - Key: appexposure:name
    Value: cli
  - Key: appexposure:owner
    Value: shop
  arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-items-63ca57d8-c0513d/a6aed56df565ce95:
  - Key: appexposure:binding
    Value: elbv2.k8s.aws/v1beta1 test-rjlncsti ax-items-63ca57d8-c0513d
  - Key: appexposure:cluster
    Value: 8a51c4ec-9515-429a-a0eb-672e4114fd84
  - Key: appexposure:format
    Value: 3 backend=cccc5f9534bf5e3d scope=arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener/app/lab-nv3m3r6r/070dd1611b97f696/f7db999e5c5eca55
  - Key: appexposure:name
    Value: items
  - Key: appexposure:owner
    Value: shop
  arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-office-fca4a21f-3f126b/28e1d9fb52bff90e:
  - Key: appexposure:binding
    Value: elbv2.k8s.aws/v1beta1 test-rjlncsti ax-office-fca4a21f-3f126b
  - Key: appexposure:cluster
    Value: 8a51c4ec-9515-429a-a0eb-672e4114fd84
  - Key: appexposure:format
    Value: 3 backend=d37312bdc9745b9c scope=arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener/app/lab-nv3m3r6r/070dd1611b97f696/f7db999e5c5eca55
  - Key: appexposure:name
    Value: office
  - Key: appexposure:owner
    Value: shop
  arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-orders-cb9ff1d2-c0513d/16dc258ba77e8027:
  - Key: appexposure:binding
    Value: elbv2.k8s.aws/v1beta1 test-rjlncsti ax-orders-cb9ff1d2-c0513d
  - Key: appexposure:cluster
    Value: 8a51c4ec-9515-429a-a0eb-672e4114fd84
  - Key: appexposure:format
    Value: 3 backend=cccc5f9534bf5e3d scope=arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener/app/lab-nv3m3r6r/070dd1611b97f696/f7db999e5c5eca55
  - Key: appexposure:name
    Value: orders
  - Key: appexposure:owner
    Value: shop
  arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-portal-d875cbf4-3f126b/12794a0e143253d1:
  - Key: appexposure:binding
    Value: elbv2.k8s.aws/v1beta1 test-rjlncsti ax-portal-d875cbf4-3f126b
  - Key: appexposure:cluster
    Value: 8a51c4ec-9515-429a-a0eb-672e4114fd84
  - Key: appexposure:format
    Value: 3 backend=d37312bdc9745b9c scope=arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener/app/lab-nv3m3r6r/070dd1611b97f696/f7db999e5c5eca55
      set=portal
  - Key: appexposure:name
    Value: portal
  - Key: appexposure:owner
    Value: shop
  arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-portal-d875cbf4-c0513d/34de989dd7e3d8b2:
  - Key: appexposure:binding
    Value: elbv2.k8s.aws/v1beta1 test-rjlncsti ax-portal-d875cbf4-c0513d
  - Key: appexposure:cluster
    Value: 8a51c4ec-9515-429a-a0eb-672e4114fd84
  - Key: appexposure:format
    Value: 3 backend=cccc5f9534bf5e3d scope=arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener/app/lab-nv3m3r6r/070dd1611b97f696/f7db999e5c5eca55
      set=portal
  - Key: appexposure:name
    Value: portal
  - Key: appexposure:owner
    Value: shop
  arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-reports-6685eea8-c0513d/2a6b2ec3f8a2a84d:
  - Key: appexposure:binding
    Value: elbv2.k8s.aws/v1beta1 test-rjlncsti ax-reports-6685eea8-c0513d
  - Key: appexposure:cluster
    Value: 8a51c4ec-9515-429a-a0eb-672e4114fd84
  - Key: appexposure:format
    Value: 3 backend=cccc5f9534bf5e3d scope=arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener/app/lab-nv3m3r6r/070dd1611b97f696/f7db999e5c5eca55
  - Key: appexposure:name
    Value: reports
  - Key: appexposure:owner
    Value: shop
  arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-search-5f084772-c0513d/7cd6796cf23c4c39:
  - Key: appexposure:binding
    Value: elbv2.k8s.aws/v1beta1 test-rjlncsti ax-search-5f084772-c0513d
  - Key: appexposure:cluster
    Value: 8a51c4ec-9515-429a-a0eb-672e4114fd84
  - Key: appexposure:format
    Value: 3 backend=cccc5f9534bf5e3d scope=arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener/app/lab-nv3m3r6r/070dd1611b97f696/f7db999e5c5eca55
  - Key: appexposure:name
    Value: search
  - Key: appexposure:owner
    Value: shop
  arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-tenants-fdfd7ab7-c0513d/a8ff98f755d695b7:
  - Key: appexposure:binding
    Value: elbv2.k8s.aws/v1beta1 test-rjlncsti ax-tenants-fdfd7ab7-c0513d
  - Key: appexposure:cluster
    Value: 8a51c4ec-9515-429a-a0eb-672e4114fd84
  - Key: appexposure:format
    Value: 3 backend=cccc5f9534bf5e3d scope=arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener/app/lab-nv3m3r6r/070dd1611b97f696/f7db999e5c5eca55
  - Key: appexposure:name
    Value: tenants
  - Key: appexposure:owner
    Value: shop
