locals {
  name         = "test-rjlncsti"
  listener_arn = "arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener/app/lab-nv3m3r6r/070dd1611b97f696/f7db999e5c5eca55"
  nlb_arn      = "arn:aws:elasticloadbalancing:eu-west-1:123456789012:loadbalancer/net/lab-ubhs5jc4/0b7238e23101bbbd"
  azure_id     = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/lab/providers/Microsoft.Network/loadBalancers/edge"
}

provider "appexposure" { owner = "shop" }

# A record is first applied with "web", so that a rollout leaves its mark.
variable "release" { default = "other" }

resource "appexposure_route" "automatic" {
  name         = "api"
  listener_arn = local.listener_arn
  hosts        = ["shop.example.com"]
  path         = "/api"
  strip_prefix = true
  headers      = { "X-Origin" = ["edge"] }
  service      = { namespace = local.name, name = "web", port = "port-80" }
  health_check = { path = "/healthz", interval = "10s" }
  switch_delay = "0s"
  tags         = { team = "shop" }

  allow_from_security_groups = ["sg-0a"]
  deregistration_delay       = "30s"
  stickiness_duration        = "1h"
}

resource "appexposure_route" "pinned" {
  name         = "cli"
  listener_arn = local.listener_arn
  routing_mode = "path"
  protocol     = "grpc"
  priority     = 40000
  public       = true
  source_cidrs = ["203.0.113.0/24"]
  service      = { namespace = local.name, name = "web", port = 80 }
  switch_delay = "0s"
}

resource "appexposure_route" "oidc" {
  name         = "orders"
  listener_arn = local.listener_arn
  hosts        = ["orders.example.com"]
  service      = { namespace = local.name, name = "web", port = 80 }
  switch_delay = "0s"

  login = {
    session_timeout = "8h"
    oidc = {
      issuer                   = "https://id.example.com"
      authorization_endpoint   = "https://id.example.com/authorize"
      token_endpoint           = "https://id.example.com/token"
      user_info_endpoint       = "https://id.example.com/user"
      client_id                = "orders"
      client_secret_wo         = "not-a-secret"
      client_secret_wo_version = 1
    }
  }
}

resource "appexposure_route" "public" {
  name           = "orders-health"
  listener_arn   = local.listener_arn
  hosts          = appexposure_route.oidc.hosts
  path           = "/healthz"
  path_type      = "exact"
  public         = true
  fixed_response = { status = 200, body = "ok" }
}

resource "appexposure_route" "maintenance" {
  name           = "reports"
  listener_arn   = local.listener_arn
  hosts          = ["reports.example.com"]
  service        = { namespace = local.name, name = "web", port = 80 }
  fixed_response = { status = 503, content_type = "text/html", body = "<p>Back at noon</p>" }
  switch_delay   = "0s"

  login = { cognito = { user_pool_arn = "arn:aws:cognito-idp:eu-west-1:123456789012:userpool/eu-west-1_shop", client_id = "reports", domain = "shop" } }
}

resource "appexposure_route" "conditions" {
  name            = "search"
  listener_arn    = local.listener_arn
  hosts           = ["search.example.com"]
  path            = "/find*"
  path_type       = "pattern"
  methods         = ["GET", "POST"]
  query           = { v = ["2"] }
  header_patterns = { Cookie = ["*canary=always*"] }
  service         = { namespace = local.name, name = "web", port = 80 }
  switch_delay    = "0s"

  target_group_attributes = { "load_balancing.algorithm.type" = "least_outstanding_requests" }
}

resource "appexposure_route" "regex" {
  name           = "items"
  listener_arn   = local.listener_arn
  hosts          = ["items.example.com"]
  priority       = 41000
  regex          = { paths = ["^/items/[0-9]+$"], headers = { User-Agent = ["^curl/.*"] } }
  query_patterns = [[{ value = "debug*" }]]
  rewrite        = { path = { regex = "^/items/(.*)$", replace = "/$1" }, host = { regex = "^.*$", replace = "items.internal" } }
  service        = { namespace = local.name, name = "web", port = 80 }
  switch_delay   = "0s"
}

resource "appexposure_route" "shared" {
  name         = "tenants"
  listener_arn = local.listener_arn
  hosts        = ["*.tenants.example.com"]
  except_paths = ["/admin"]
  except_hosts = ["closed.tenants.example.com"]
  delegate     = { "/search" = ["search"], "/labs" = ["*"] }
  service      = { namespace = local.name, name = "web", port = 80 }
  switch_delay = "0s"
}

resource "appexposure_route" "office" {
  name         = "office"
  listener_arn = local.listener_arn
  hosts        = ["office.example.com"]
  source_cidrs = ["198.51.100.0/24"]
  otherwise    = "deny"
  service      = { namespace = local.name, name = "other", port = 80 }
  switch_delay = "0s"
}

resource "appexposure_route" "incident" {
  name           = "incident"
  listener_arn   = local.listener_arn
  hosts          = ["sale.tenants.example.com"]
  priority       = 5
  override       = true
  fixed_response = { status = 503, body = "Back soon" }
}

resource "appexposure_route" "released" {
  name         = "checkout"
  listener_arn = local.listener_arn
  hosts        = ["checkout.example.com"]
  service      = { namespace = local.name, name = var.release, port = 80 }
  rollout      = { steps = [50], pause = "1s", alarms = [local.name], rollback_window = "2h" }
  switch_delay = "0s"
}

resource "appexposure_route_set" "it" {
  name         = "portal"
  listener_arn = local.listener_arn
  expect       = [{ url = "https://www.portal.example.com/", route = "www" }]
  routes = {
    portal = {
      hosts        = ["portal.example.com", "portal.example.de"]
      paths        = ["/app", "/docs"]
      switch_delay = "0s"
      backends = {
        blue  = { service = { namespace = local.name, name = "web", port = 80 }, weight = 9 }
        green = { service = { namespace = local.name, name = "other", port = 80 }, weight = 1 }
      }
      backend_stickiness_duration = "1h"

      jwt = { issuer = "https://id.example.com", jwks_url = "https://id.example.com/keys", audiences = ["portal"] }
    }
    www = { hosts = ["www.portal.example.com"], redirect = { host = "portal.example.com" } }
  }
}

resource "appexposure_backend" "lone" {
  name           = "api"
  listener_arn   = local.listener_arn
  service        = { namespace = local.name, name = "other", port = 80 }
  wait_for_drain = true
  switch_delay   = "0s"
}

resource "appexposure_route" "in_steps" {
  name         = "canary"
  listener_arn = local.listener_arn
  hosts        = ["canary.example.com"]
  backends     = { lone = { target_group_arn = appexposure_backend.lone.arn } }
  rollout      = { steps = [10, 50], pause = "1m", max_error_rate = 0.02, alarms = ["latency"] }
  switch_delay = "0s"
}

resource "appexposure_lb_port_mapping" "targets" {
  name             = "apiserver"
  load_balancer_id = local.nlb_arn
  frontend_port    = 443
  backend_port     = 6443
  health_check     = { protocol = "https", path = "/readyz" }
  targets          = ["10.0.1.10"]
  switch_delay     = "0s"
}

resource "appexposure_lb_port_mapping" "service" {
  name             = "broker"
  load_balancer_id = local.nlb_arn
  frontend_port    = 1883
  backend_port     = 80
  service          = { namespace = local.name, name = "web", port = 80 }
  switch_delay     = "0s"
}

resource "appexposure_lb_port_mapping" "azure" {
  name             = "apiserver"
  load_balancer_id = local.azure_id
  frontend_port    = 443
  backend_port     = 6443
  azure            = { backend_pool = "control-plane", disable_outbound_snat = true }
}

resource "appexposure_service_port_pair" "in_place" {
  namespace = local.name
  service   = "web"
  port      = "port-80"
  pair      = { port = 8080 }
}

resource "appexposure_service_port_pair" "companion" {
  namespace      = local.name
  service        = "other"
  port           = "port-80"
  pair           = { port = 8080 }
  companion_name = "other-pair"
}

resource "appexposure_gateway_route" "it" {
  namespace         = local.name
  name              = "web"
  gateway           = { name = "edge" }
  hosts             = ["shop.example.com"]
  service           = { name = "web", port = 80, grpc_port = appexposure_service_port_pair.in_place.pair_port }
  request_timeout   = "0s"
  wait_for_accepted = false
}

resource "appexposure_cluster_secret_labels" "it" {
  namespace   = local.name
  name        = "hub"
  labels      = { enable_app_exposure = "true" }
  annotations = { exposure_mode = "tls" }
}

resource "appexposure_cluster_secret" "made" {
  namespace = local.name
  name      = "staging"
  server    = "https://staging.example.com"
  aws_auth  = { cluster_name = "staging" }

  namespaces        = ["shop", "checkout"]
  cluster_resources = true
  shard             = 1
}

resource "appexposure_cluster_secret" "adopted" {
  namespace         = local.name
  name              = "hub"
  server            = "https://hub.example.com"
  config_wo         = jsonencode({ bearerToken = "not-a-token" })
  config_wo_version = 1
}

resource "appexposure_aws_credentials_secret" "it" {
  namespace = local.name
  name      = "aws-credentials"
  role_arn  = "arn:aws:iam::123456789012:role/ack"
}

resource "appexposure_controller_access" "it" {
  name         = local.name
  role_arn     = "arn:aws:iam::123456789012:role/platform/kro"
  session_name = "KRO"
}

resource "appexposure_ingress_class" "it" {
  name               = local.name
  exposure_mode      = "cloudfront-alb"
  load_balancer_name = "hub"
  certificate_arns   = ["arn:aws:acm:eu-west-1:123456789012:certificate/hub"]
  ssl_redirect_port  = 443
  subnet_ids         = ["subnet-0a", "subnet-0b"]
  tags               = { team = "platform" }
}

resource "appexposure_graceful_pods" "it" {
  namespace    = local.name
  stop_delay   = "45s"
  match_labels = { app = "web" }
}

resource "appexposure_pod_sidecar" "it" {
  namespace = local.name
  name      = "proxy"
  workload  = { kind = "Deployment", name = "web" }
  container = { name = "proxy", image = "registry.example.com/proxy:2", args = ["--port=5432"] }
  app_env   = { DB_HOST = "127.0.0.1" }
}

resource "appexposure_pod_sidecar" "rollout" {
  namespace = local.name
  name      = "agent"
  workload  = { kind = "Rollout", name = "checkout" }
  container = { name = "agent", image = "registry.example.com/agent:1" }
}

terraform {
  required_providers {
    appexposure = { source = "appexposure/appexposure" }
  }
}
