ALB:
  ARN: arn:aws:elasticloadbalancing:eu-west-1:123456789012:loadbalancer/app/test-p44pdbuj/4d83220510b2bc50
  DNSName: ""
  ListenerARN: arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener/app/test-p44pdbuj/4d83220510b2bc50/0ca68138f61babdf
  Name: test-p44pdbuj
  VPC: vpc-b22ca13cdcc5e8456
Groups:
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
    - arn:aws:elasticloadbalancing:eu-west-1:123456789012:loadbalancer/app/test-p44pdbuj/4d83220510b2bc50
    Matcher:
      HttpCode: 200-399
    Port: 80
    Protocol: HTTP
    ProtocolVersion: HTTP1
    TargetGroupArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-api-fd58dc42-7e477a/a72b336558cfc3ec
    TargetGroupName: ax-api-fd58dc42-7e477a
    TargetType: ip
    UnhealthyThresholdCount: 3
    VpcId: vpc-b22ca13cdcc5e8456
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
    HealthCheckIntervalSeconds: 15
    HealthCheckPath: /
    HealthCheckPort: traffic-port
    HealthCheckProtocol: HTTP
    HealthCheckTimeoutSeconds: 5
    HealthyThresholdCount: 2
    IpAddressType: ipv4
    LoadBalancerArns:
    - arn:aws:elasticloadbalancing:eu-west-1:123456789012:loadbalancer/app/test-p44pdbuj/4d83220510b2bc50
    Matcher:
      HttpCode: "200"
    Port: 80
    Protocol: HTTP
    ProtocolVersion: HTTP1
    TargetGroupArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/k8s-testp44p-chart-b92302e818/bf2f403132788657
    TargetGroupName: k8s-testp44p-chart-b92302e818
    TargetType: ip
    UnhealthyThresholdCount: 2
    VpcId: vpc-b22ca13cdcc5e8456
  Targets:
  - Id: 100.64.0.1
    Port: 80
Kubernetes:
- Object:
    apiVersion: v1
    kind: Namespace
    metadata:
      creationTimestamp: "2027-01-01T03:20:24Z"
      labels:
        kubernetes.io/metadata.name: test-p44pdbuj
      managedFields:
      - apiVersion: v1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:labels:
              .: {}
              f:kubernetes.io/metadata.name: {}
        manager: acceptance.test
        operation: Update
        time: "2027-01-01T03:20:24Z"
      name: test-p44pdbuj
      resourceVersion: "218"
      uid: af4920bb-6393-49ef-85b6-ee69cefb3540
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
    kind: Service
    metadata:
      creationTimestamp: "2027-01-01T03:20:24Z"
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
              k:{"port":8080,"protocol":"TCP"}:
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
        time: "2027-01-01T03:20:24Z"
      name: chart
      namespace: test-p44pdbuj
      resourceVersion: "222"
      uid: d77c92bd-3883-4977-84db-4db3258aa5a2
    spec:
      clusterIP: 10.96.87.187
      clusterIPs:
      - 10.96.87.187
      internalTrafficPolicy: Cluster
      ipFamilies:
      - IPv4
      ipFamilyPolicy: SingleStack
      ports:
      - name: port-80
        port: 80
        protocol: TCP
        targetPort: 80
      - name: port-8080
        port: 8080
        protocol: TCP
        targetPort: 8080
      selector:
        app: chart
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
      creationTimestamp: "2027-01-01T03:20:27Z"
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
        time: "2027-01-01T03:20:27Z"
      name: web
      namespace: test-p44pdbuj
      resourceVersion: "279"
      uid: 61673386-88d8-4409-a20f-d616e341e333
    spec:
      clusterIP: 10.96.110.170
      clusterIPs:
      - 10.96.110.170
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
        elbv2.k8s.aws/checkpoint: Cc9upVP1KjbRrg2mA4TDqJmnM37ABXzWL1uoYOKrtaQ/3YPKNyeYk11DbNSufuB7-xtrIGavB4EhoI1hogt9yHw
        elbv2.k8s.aws/checkpoint-timestamp: "1798773628"
      creationTimestamp: "2027-01-01T03:20:28Z"
      finalizers:
      - elbv2.k8s.aws/resources
      generation: 1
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
        time: "2027-01-01T03:20:28Z"
      - apiVersion: elbv2.k8s.aws/v1beta1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:annotations:
              .: {}
              f:elbv2.k8s.aws/checkpoint: {}
              f:elbv2.k8s.aws/checkpoint-timestamp: {}
            f:finalizers:
              .: {}
              v:"elbv2.k8s.aws/resources": {}
        manager: aws-load-balancer-controller
        operation: Update
        time: "2027-01-01T03:20:28Z"
      - apiVersion: elbv2.k8s.aws/v1beta1
        fieldsType: FieldsV1
        fieldsV1:
          f:status:
            .: {}
            f:observedGeneration: {}
        manager: aws-load-balancer-controller
        operation: Update
        subresource: status
        time: "2027-01-01T03:20:28Z"
      name: ax-api-fd58dc42-7e477a
      namespace: test-p44pdbuj
      resourceVersion: "287"
      uid: 797fa39f-8d8b-41e3-8db3-f6b39e7d8b95
    spec:
      ipAddressType: ipv4
      serviceRef:
        name: web
        port: 80
      targetGroupARN: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-api-fd58dc42-7e477a/a72b336558cfc3ec
      targetGroupProtocol: HTTP
      targetType: ip
      vpcID: vpc-b22ca13cdcc5e8456
    status:
      observedGeneration: 1
  Resource:
    Group: elbv2.k8s.aws
    Resource: targetgroupbindings
    Version: v1beta1
- Object:
    apiVersion: elbv2.k8s.aws/v1beta1
    kind: TargetGroupBinding
    metadata:
      annotations:
        elbv2.k8s.aws/checkpoint: AJFIwovhfDuOaC8B8rvZ0EpMV-z0LWEpY6n-DyswY4w/5EG6ZqyTprab9iwSqbdFxyMnPRwdyH7zbPNFQydqfUI
        elbv2.k8s.aws/checkpoint-timestamp: "1798773626"
      creationTimestamp: "2027-01-01T03:20:26Z"
      finalizers:
      - elbv2.k8s.aws/resources
      generation: 1
      labels:
        ingress.k8s.aws/stack: test-p44pdbuj
      managedFields:
      - apiVersion: elbv2.k8s.aws/v1beta1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:annotations:
              .: {}
              f:elbv2.k8s.aws/checkpoint: {}
              f:elbv2.k8s.aws/checkpoint-timestamp: {}
            f:finalizers:
              .: {}
              v:"elbv2.k8s.aws/resources": {}
            f:labels:
              .: {}
              f:ingress.k8s.aws/stack: {}
          f:spec:
            .: {}
            f:ipAddressType: {}
            f:networking:
              .: {}
              f:ingress: {}
            f:serviceRef:
              .: {}
              f:name: {}
              f:port: {}
            f:targetGroupARN: {}
            f:targetGroupProtocol: {}
            f:targetType: {}
            f:vpcID: {}
        manager: aws-load-balancer-controller
        operation: Update
        time: "2027-01-01T03:20:26Z"
      - apiVersion: elbv2.k8s.aws/v1beta1
        fieldsType: FieldsV1
        fieldsV1:
          f:status:
            .: {}
            f:observedGeneration: {}
        manager: aws-load-balancer-controller
        operation: Update
        subresource: status
        time: "2027-01-01T03:20:26Z"
      name: k8s-testp44p-chart-b92302e818
      namespace: test-p44pdbuj
      resourceVersion: "234"
      uid: e9cfee03-d7f4-4076-bf75-b29d659db221
    spec:
      ipAddressType: ipv4
      networking:
        ingress:
        - from:
          - securityGroup:
              groupID: sg-3a6a45f1433bf1ce3
          ports:
          - port: 80
            protocol: TCP
      serviceRef:
        name: chart
        port: 80
      targetGroupARN: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/k8s-testp44p-chart-b92302e818/bf2f403132788657
      targetGroupProtocol: HTTP
      targetType: ip
      vpcID: vpc-b22ca13cdcc5e8456
    status:
      observedGeneration: 1
  Resource:
    Group: elbv2.k8s.aws
    Resource: targetgroupbindings
    Version: v1beta1
- Object:
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata:
      annotations:
        alb.ingress.kubernetes.io/actions.rule-1: '{"type":"forward","forwardConfig":{"targetGroups":[{"targetGroupARN":"arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-api-fd58dc42-7e477a/a72b336558cfc3ec","weight":1}]}}'
        alb.ingress.kubernetes.io/actions.rule-2: '{"type":"forward","forwardConfig":{"targetGroups":[{"targetGroupARN":"arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-api-fd58dc42-7e477a/a72b336558cfc3ec","weight":1}]}}'
        alb.ingress.kubernetes.io/conditions.rule-1: '[{"field":"host-header","hostHeaderConfig":{"values":["shop.example.com","shop.example.de"]}},{"field":"path-pattern","pathPatternConfig":{"values":["/api","/api/*"]}}]'
        alb.ingress.kubernetes.io/conditions.rule-2: '[{"field":"host-header","hostHeaderConfig":{"values":["shop.example.com","shop.example.de"]}},{"field":"path-pattern","pathPatternConfig":{"values":["/v2","/v2/*"]}}]'
        alb.ingress.kubernetes.io/group.order: "-828"
        alb.ingress.kubernetes.io/listen-ports: '[{"HTTP":80}]'
        alb.ingress.kubernetes.io/transforms.rule-1: '[{"type":"url-rewrite","urlRewriteConfig":{"rewrites":[{"regex":"^(?:/v2|/api)((?:\\?.*)?)(?:/|$)(.*)$","replace":"/$1$2"}]}}]'
        alb.ingress.kubernetes.io/transforms.rule-2: '[{"type":"url-rewrite","urlRewriteConfig":{"rewrites":[{"regex":"^(?:/v2|/api)((?:\\?.*)?)(?:/|$)(.*)$","replace":"/$1$2"}]}}]'
        appexposure/claim: vwbomtw4uj
        appexposure/delegate: /api/search=search
        appexposure/format: "3"
        appexposure/intent: 36ce45ffd2a4ca9f
        appexposure/listener: arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener/app/test-p44pdbuj/4d83220510b2bc50/0ca68138f61babdf
        appexposure/name: api
        appexposure/owner: shop
        appexposure/priority: automatic
        appexposure/tags: '{"team":"shop"}'
      creationTimestamp: "2027-01-01T03:20:28Z"
      finalizers:
      - group.ingress.k8s.aws/test-p44pdbuj
      generation: 2
      labels:
        app.kubernetes.io/managed-by: terraform-provider-appexposure
      managedFields:
      - apiVersion: networking.k8s.io/v1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:annotations:
              f:alb.ingress.kubernetes.io/actions.rule-1: {}
              f:alb.ingress.kubernetes.io/actions.rule-2: {}
              f:alb.ingress.kubernetes.io/conditions.rule-1: {}
              f:alb.ingress.kubernetes.io/conditions.rule-2: {}
              f:alb.ingress.kubernetes.io/group.order: {}
              f:alb.ingress.kubernetes.io/listen-ports: {}
              f:alb.ingress.kubernetes.io/transforms.rule-1: {}
              f:alb.ingress.kubernetes.io/transforms.rule-2: {}
              f:appexposure/claim: {}
              f:appexposure/delegate: {}
              f:appexposure/format: {}
              f:appexposure/intent: {}
              f:appexposure/listener: {}
              f:appexposure/name: {}
              f:appexposure/owner: {}
              f:appexposure/priority: {}
              f:appexposure/tags: {}
            f:labels:
              f:app.kubernetes.io/managed-by: {}
          f:spec:
            f:ingressClassName: {}
            f:rules: {}
        manager: appexposure
        operation: Apply
        time: "2027-01-01T03:20:28Z"
      - apiVersion: networking.k8s.io/v1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:finalizers:
              .: {}
              v:"group.ingress.k8s.aws/test-p44pdbuj": {}
        manager: aws-load-balancer-controller
        operation: Update
        time: "2027-01-01T03:20:28Z"
      - apiVersion: networking.k8s.io/v1
        fieldsType: FieldsV1
        fieldsV1:
          f:status:
            f:loadBalancer:
              f:ingress: {}
        manager: aws-load-balancer-controller
        operation: Update
        subresource: status
        time: "2027-01-01T03:20:28Z"
      name: ax-api-bb25b286
      namespace: test-p44pdbuj
      resourceVersion: "315"
      uid: 5b3b03b4-f142-4528-a24a-d5dde08fe832
    spec:
      ingressClassName: test-p44pdbuj
      rules:
      - http:
          paths:
          - backend:
              service:
                name: rule-1
                port:
                  name: use-annotation
            pathType: ImplementationSpecific
      - http:
          paths:
          - backend:
              service:
                name: rule-2
                port:
                  name: use-annotation
            pathType: ImplementationSpecific
    status:
      loadBalancer:
        ingress:
        - hostname: test-p44pdbuj-1.eu-west-1.elb.amazonaws.com
          ports:
          - port: 80
            protocol: ""
  Resource:
    Group: networking.k8s.io
    Resource: ingresses
    Version: v1
- Object:
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata:
      annotations:
        alb.ingress.kubernetes.io/actions.rule-1: '{"type":"fixed-response","fixedResponseConfig":{"statusCode":"403","contentType":"text/plain","messageBody":"Forbidden"}}'
        alb.ingress.kubernetes.io/conditions.rule-1: '[{"field":"host-header","hostHeaderConfig":{"values":["shop.example.com","shop.example.de"]}},{"field":"path-pattern","pathPatternConfig":{"values":["/api/admin","/api/admin/*"]}}]'
        alb.ingress.kubernetes.io/group.order: "-853"
        alb.ingress.kubernetes.io/listen-ports: '[{"HTTP":80}]'
        alb.ingress.kubernetes.io/transforms.rule-1: '[]'
        appexposure/claim: vwbomtw4uj
        appexposure/delegate: /api/search=search
        appexposure/format: "3"
        appexposure/intent: 36ce45ffd2a4ca9f
        appexposure/listener: arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener/app/test-p44pdbuj/4d83220510b2bc50/0ca68138f61babdf
        appexposure/name: api
        appexposure/owner: shop
        appexposure/priority: automatic
        appexposure/role: exception
        appexposure/tags: '{"team":"shop"}'
      creationTimestamp: "2027-01-01T03:20:28Z"
      finalizers:
      - group.ingress.k8s.aws/test-p44pdbuj
      generation: 1
      labels:
        app.kubernetes.io/managed-by: terraform-provider-appexposure
      managedFields:
      - apiVersion: networking.k8s.io/v1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:annotations:
              f:alb.ingress.kubernetes.io/actions.rule-1: {}
              f:alb.ingress.kubernetes.io/conditions.rule-1: {}
              f:alb.ingress.kubernetes.io/group.order: {}
              f:alb.ingress.kubernetes.io/listen-ports: {}
              f:alb.ingress.kubernetes.io/transforms.rule-1: {}
              f:appexposure/claim: {}
              f:appexposure/delegate: {}
              f:appexposure/format: {}
              f:appexposure/intent: {}
              f:appexposure/listener: {}
              f:appexposure/name: {}
              f:appexposure/owner: {}
              f:appexposure/priority: {}
              f:appexposure/role: {}
              f:appexposure/tags: {}
            f:labels:
              f:app.kubernetes.io/managed-by: {}
          f:spec:
            f:ingressClassName: {}
            f:rules: {}
        manager: appexposure
        operation: Apply
        time: "2027-01-01T03:20:28Z"
      - apiVersion: networking.k8s.io/v1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:finalizers:
              .: {}
              v:"group.ingress.k8s.aws/test-p44pdbuj": {}
        manager: aws-load-balancer-controller
        operation: Update
        time: "2027-01-01T03:20:28Z"
      - apiVersion: networking.k8s.io/v1
        fieldsType: FieldsV1
        fieldsV1:
          f:status:
            f:loadBalancer:
              f:ingress: {}
        manager: aws-load-balancer-controller
        operation: Update
        subresource: status
        time: "2027-01-01T03:20:28Z"
      name: ax-api-bb25b286.exception
      namespace: test-p44pdbuj
      resourceVersion: "302"
      uid: 803879a3-dd4d-484b-8293-31c966fc449b
    spec:
      ingressClassName: test-p44pdbuj
      rules:
      - http:
          paths:
          - backend:
              service:
                name: rule-1
                port:
                  name: use-annotation
            pathType: ImplementationSpecific
    status:
      loadBalancer:
        ingress:
        - hostname: test-p44pdbuj-1.eu-west-1.elb.amazonaws.com
          ports:
          - port: 80
            protocol: ""
  Resource:
    Group: networking.k8s.io
    Resource: ingresses
    Version: v1
- Object:
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata:
      annotations:
        alb.ingress.kubernetes.io/actions.rule-1: '{"type":"redirect","redirectConfig":{"protocol":"#{protocol}","host":"#{host}","port":"#{port}","path":"/api","query":"#{query}","statusCode":"HTTP_301"}}'
        alb.ingress.kubernetes.io/conditions.rule-1: '[{"field":"path-pattern","pathPatternConfig":{"values":["/old","/old/*"]}}]'
        alb.ingress.kubernetes.io/group.order: "-7"
        alb.ingress.kubernetes.io/listen-ports: '[{"HTTP":80}]'
        alb.ingress.kubernetes.io/transforms.rule-1: '[]'
        appexposure/claim: rfwbzwstxz
        appexposure/format: "3"
        appexposure/intent: 250e83641887d682
        appexposure/listener: arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener/app/test-p44pdbuj/4d83220510b2bc50/0ca68138f61babdf
        appexposure/name: old
        appexposure/owner: shop
        appexposure/priority: pinned
      creationTimestamp: "2027-01-01T03:20:28Z"
      finalizers:
      - group.ingress.k8s.aws/test-p44pdbuj
      generation: 1
      labels:
        app.kubernetes.io/managed-by: terraform-provider-appexposure
      managedFields:
      - apiVersion: networking.k8s.io/v1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:annotations:
              f:alb.ingress.kubernetes.io/actions.rule-1: {}
              f:alb.ingress.kubernetes.io/conditions.rule-1: {}
              f:alb.ingress.kubernetes.io/group.order: {}
              f:alb.ingress.kubernetes.io/listen-ports: {}
              f:alb.ingress.kubernetes.io/transforms.rule-1: {}
              f:appexposure/claim: {}
              f:appexposure/format: {}
              f:appexposure/intent: {}
              f:appexposure/listener: {}
              f:appexposure/name: {}
              f:appexposure/owner: {}
              f:appexposure/priority: {}
            f:labels:
              f:app.kubernetes.io/managed-by: {}
          f:spec:
            f:ingressClassName: {}
            f:rules: {}
        manager: appexposure
        operation: Apply
        time: "2027-01-01T03:20:28Z"
      - apiVersion: networking.k8s.io/v1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:finalizers:
              .: {}
              v:"group.ingress.k8s.aws/test-p44pdbuj": {}
        manager: aws-load-balancer-controller
        operation: Update
        time: "2027-01-01T03:20:28Z"
      - apiVersion: networking.k8s.io/v1
        fieldsType: FieldsV1
        fieldsV1:
          f:status:
            f:loadBalancer:
              f:ingress: {}
        manager: aws-load-balancer-controller
        operation: Update
        subresource: status
        time: "2027-01-01T03:20:28Z"
      name: ax-old-2e47892f
      namespace: test-p44pdbuj
      resourceVersion: "291"
      uid: 51c2570d-ae6f-4677-9401-f6a3843b0970
    spec:
      ingressClassName: test-p44pdbuj
      rules:
      - http:
          paths:
          - backend:
              service:
                name: rule-1
                port:
                  name: use-annotation
            pathType: ImplementationSpecific
    status:
      loadBalancer:
        ingress:
        - hostname: test-p44pdbuj-1.eu-west-1.elb.amazonaws.com
          ports:
          - port: 80
            protocol: ""
  Resource:
    Group: networking.k8s.io
    Resource: ingresses
    Version: v1
- Object:
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata:
      annotations:
        alb.ingress.kubernetes.io/target-type: ip
      creationTimestamp: "2027-01-01T03:20:24Z"
      finalizers:
      - group.ingress.k8s.aws/test-p44pdbuj
      generation: 1
      managedFields:
      - apiVersion: networking.k8s.io/v1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:annotations:
              .: {}
              f:alb.ingress.kubernetes.io/target-type: {}
          f:spec:
            f:ingressClassName: {}
            f:rules: {}
        manager: helm
        operation: Update
        time: "2027-01-01T03:20:24Z"
      - apiVersion: networking.k8s.io/v1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:finalizers:
              .: {}
              v:"group.ingress.k8s.aws/test-p44pdbuj": {}
        manager: aws-load-balancer-controller
        operation: Update
        time: "2027-01-01T03:20:25Z"
      - apiVersion: networking.k8s.io/v1
        fieldsType: FieldsV1
        fieldsV1:
          f:status:
            f:loadBalancer:
              f:ingress: {}
        manager: aws-load-balancer-controller
        operation: Update
        subresource: status
        time: "2027-01-01T03:20:26Z"
      name: chart
      namespace: test-p44pdbuj
      resourceVersion: "230"
      uid: a5eca7c8-072d-4285-a1ca-bf8b045567d8
    spec:
      ingressClassName: test-p44pdbuj
      rules:
      - http:
          paths:
          - backend:
              service:
                name: chart
                port:
                  number: 80
            path: /
            pathType: Prefix
    status:
      loadBalancer:
        ingress:
        - hostname: test-p44pdbuj-1.eu-west-1.elb.amazonaws.com
          ports:
          - port: 80
            protocol: ""
  Resource:
    Group: networking.k8s.io
    Resource: ingresses
    Version: v1
- Object:
    apiVersion: networking.k8s.io/v1
    kind: IngressClass
    metadata:
      creationTimestamp: "2027-01-01T03:20:24Z"
      generation: 1
      managedFields:
      - apiVersion: networking.k8s.io/v1
        fieldsType: FieldsV1
        fieldsV1:
          f:spec:
            f:controller: {}
            f:parameters:
              .: {}
              f:apiGroup: {}
              f:kind: {}
              f:name: {}
              f:scope: {}
        manager: helm
        operation: Update
        time: "2027-01-01T03:20:24Z"
      name: test-p44pdbuj
      resourceVersion: "220"
      uid: 7375ff7a-7b35-4e58-9064-0b2d1a15456c
    spec:
      controller: ingress.k8s.aws/alb
      parameters:
        apiGroup: elbv2.k8s.aws
        kind: IngressClassParams
        name: test-p44pdbuj
        scope: Cluster
  Resource:
    Group: networking.k8s.io
    Resource: ingressclasses
    Version: v1
- Object:
    apiVersion: elbv2.k8s.aws/v1beta1
    kind: IngressClassParams
    metadata:
      creationTimestamp: "2027-01-01T03:20:24Z"
      generation: 1
      managedFields:
      - apiVersion: elbv2.k8s.aws/v1beta1
        fieldsType: FieldsV1
        fieldsV1:
          f:spec:
            .: {}
            f:group:
              .: {}
              f:name: {}
            f:loadBalancerName: {}
            f:scheme: {}
        manager: helm
        operation: Update
        time: "2027-01-01T03:20:24Z"
      name: test-p44pdbuj
      resourceVersion: "219"
      uid: 83159381-8854-4867-a472-4a975017ba75
    spec:
      group:
        name: test-p44pdbuj
      loadBalancerName: test-p44pdbuj
      scheme: internal
  Resource:
    Group: elbv2.k8s.aws
    Resource: ingressclassparams
    Version: v1beta1
NLB:
  ARN: ""
  DNSName: ""
  ListenerARN: ""
  Name: ""
  VPC: ""
Namespace: test-p44pdbuj
Rules:
- Actions:
  - FixedResponseConfig:
      ContentType: text/plain
      MessageBody: Forbidden
      StatusCode: "403"
    Order: 1
    Type: fixed-response
  Conditions:
  - Field: host-header
    HostHeaderConfig:
      Values:
      - shop.example.com
      - shop.example.de
    Values:
    - shop.example.com
    - shop.example.de
  - Field: path-pattern
    PathPatternConfig:
      Values:
      - /api/admin
      - /api/admin/*
    Values:
    - /api/admin
    - /api/admin/*
  IsDefault: false
  Priority: "1"
  RuleArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener-rule/app/test-p44pdbuj/4d83220510b2bc50/0ca68138f61babdf/306f7c66579efe65
  Transforms: []
- Actions:
  - ForwardConfig:
      TargetGroupStickinessConfig:
        Enabled: false
      TargetGroups:
      - TargetGroupArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-api-fd58dc42-7e477a/a72b336558cfc3ec
        Weight: 1
    Order: 1
    TargetGroupArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-api-fd58dc42-7e477a/a72b336558cfc3ec
    Type: forward
  Conditions:
  - Field: host-header
    HostHeaderConfig:
      Values:
      - shop.example.com
      - shop.example.de
    Values:
    - shop.example.com
    - shop.example.de
  - Field: path-pattern
    PathPatternConfig:
      Values:
      - /api
      - /api/*
    Values:
    - /api
    - /api/*
  IsDefault: false
  Priority: "2"
  RuleArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener-rule/app/test-p44pdbuj/4d83220510b2bc50/0ca68138f61babdf/3efd4757e243b19f
  Transforms:
  - Type: url-rewrite
    UrlRewriteConfig:
      Rewrites:
      - Regex: ^(?:/v2|/api)((?:\?.*)?)(?:/|$)(.*)$
        Replace: /$1$2
- Actions:
  - ForwardConfig:
      TargetGroupStickinessConfig:
        Enabled: false
      TargetGroups:
      - TargetGroupArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-api-fd58dc42-7e477a/a72b336558cfc3ec
        Weight: 1
    Order: 1
    TargetGroupArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-api-fd58dc42-7e477a/a72b336558cfc3ec
    Type: forward
  Conditions:
  - Field: host-header
    HostHeaderConfig:
      Values:
      - shop.example.com
      - shop.example.de
    Values:
    - shop.example.com
    - shop.example.de
  - Field: path-pattern
    PathPatternConfig:
      Values:
      - /v2
      - /v2/*
    Values:
    - /v2
    - /v2/*
  IsDefault: false
  Priority: "3"
  RuleArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener-rule/app/test-p44pdbuj/4d83220510b2bc50/0ca68138f61babdf/b71ec3710d6c95d9
  Transforms:
  - Type: url-rewrite
    UrlRewriteConfig:
      Rewrites:
      - Regex: ^(?:/v2|/api)((?:\?.*)?)(?:/|$)(.*)$
        Replace: /$1$2
- Actions:
  - Order: 1
    RedirectConfig:
      Host: '#{host}'
      Path: /api
      Port: '#{port}'
      Protocol: '#{protocol}'
      Query: '#{query}'
      StatusCode: HTTP_301
    Type: redirect
  Conditions:
  - Field: path-pattern
    PathPatternConfig:
      Values:
      - /old
      - /old/*
    Values:
    - /old
    - /old/*
  IsDefault: false
  Priority: "4"
  RuleArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener-rule/app/test-p44pdbuj/4d83220510b2bc50/0ca68138f61babdf/d4c4160c5c35153c
  Transforms: []
- Actions:
  - ForwardConfig:
      TargetGroupStickinessConfig:
        Enabled: false
      TargetGroups:
      - TargetGroupArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/k8s-testp44p-chart-b92302e818/bf2f403132788657
        Weight: 1
    Order: 1
    TargetGroupArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/k8s-testp44p-chart-b92302e818/bf2f403132788657
    Type: forward
  Conditions:
  - Field: path-pattern
    PathPatternConfig:
      Values:
      - /*
    Values:
    - /*
  IsDefault: false
  Priority: "5"
  RuleArn: arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener-rule/app/test-p44pdbuj/4d83220510b2bc50/0ca68138f61babdf/1f2bc03ae6422340
  Transforms: []
Tags:
  ? arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener-rule/app/test-p44pdbuj/4d83220510b2bc50/0ca68138f61babdf/1f2bc03ae6422340
  : - Key: elbv2.k8s.aws/cluster
      Value: cluster-skmb3ohk
    - Key: ingress.k8s.aws/resource
      Value: "80:5"
    - Key: ingress.k8s.aws/stack
      Value: test-p44pdbuj
  ? arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener-rule/app/test-p44pdbuj/4d83220510b2bc50/0ca68138f61babdf/306f7c66579efe65
  : - Key: elbv2.k8s.aws/cluster
      Value: cluster-skmb3ohk
    - Key: ingress.k8s.aws/resource
      Value: "80:1"
    - Key: ingress.k8s.aws/stack
      Value: test-p44pdbuj
  ? arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener-rule/app/test-p44pdbuj/4d83220510b2bc50/0ca68138f61babdf/3efd4757e243b19f
  : - Key: elbv2.k8s.aws/cluster
      Value: cluster-skmb3ohk
    - Key: ingress.k8s.aws/resource
      Value: "80:2"
    - Key: ingress.k8s.aws/stack
      Value: test-p44pdbuj
  ? arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener-rule/app/test-p44pdbuj/4d83220510b2bc50/0ca68138f61babdf/b71ec3710d6c95d9
  : - Key: elbv2.k8s.aws/cluster
      Value: cluster-skmb3ohk
    - Key: ingress.k8s.aws/resource
      Value: "80:3"
    - Key: ingress.k8s.aws/stack
      Value: test-p44pdbuj
  ? arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener-rule/app/test-p44pdbuj/4d83220510b2bc50/0ca68138f61babdf/d4c4160c5c35153c
  : - Key: elbv2.k8s.aws/cluster
      Value: cluster-skmb3ohk
    - Key: ingress.k8s.aws/resource
      Value: "80:4"
    - Key: ingress.k8s.aws/stack
      Value: test-p44pdbuj
  arn:aws:elasticloadbalancing:eu-west-1:123456789012:loadbalancer/app/test-p44pdbuj/4d83220510b2bc50:
  - Key: elbv2.k8s.aws/cluster
    Value: cluster-skmb3ohk
  - Key: ingress.k8s.aws/resource
    Value: LoadBalancer
  - Key: ingress.k8s.aws/stack
    Value: test-p44pdbuj
  arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/ax-api-fd58dc42-7e477a/a72b336558cfc3ec:
  - Key: appexposure:binding
    Value: elbv2.k8s.aws/v1beta1 test-p44pdbuj ax-api-fd58dc42-7e477a
  - Key: appexposure:cluster
    Value: 6634be13-af39-49b0-a08d-084d6c8bc31e
  - Key: appexposure:format
    Value: 3 backend=00ffe2d36bf712d8 scope=arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener/app/test-p44pdbuj/4d83220510b2bc50/0ca68138f61babdf@ingress
  - Key: appexposure:name
    Value: api
  - Key: appexposure:owner
    Value: shop
  - Key: team
    Value: shop
  arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/k8s-testp44p-chart-b92302e818/bf2f403132788657:
  - Key: elbv2.k8s.aws/cluster
    Value: cluster-skmb3ohk
  - Key: ingress.k8s.aws/resource
    Value: test-p44pdbuj/chart-chart:80
  - Key: ingress.k8s.aws/stack
    Value: test-p44pdbuj
