locals {
  name         = "test-p44pdbuj"
  listener_arn = "arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener/app/test-p44pdbuj/4d83220510b2bc50/0ca68138f61babdf"
}

provider "appexposure" { owner = "shop" }

resource "appexposure_route" "automatic" {
  name         = "api"
  listener_arn = local.listener_arn
  ingress      = { class = local.name }
  hosts        = ["shop.example.com", "shop.example.de"]
  paths        = ["/api", "/v2"]
  except_paths = ["/api/admin"]
  delegate     = { "/api/search" = ["search"] }
  strip_prefix = true
  service      = { namespace = local.name, name = "web", port = 80 }
  switch_delay = "0s"
  tags         = { team = "shop" }
}

resource "appexposure_route" "pinned" {
  name         = "old"
  listener_arn = local.listener_arn
  ingress      = { class = local.name, namespace = local.name, order = -7 }
  routing_mode = "path"
  path         = "/old"
  redirect     = { path = "/api" }
}

terraform {
  required_providers {
    appexposure = { source = "appexposure/appexposure" }
  }
}
