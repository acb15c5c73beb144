# Teams list their apps in apps.yaml, and one route set serves them all.

terraform {
  required_version = ">= 1.11"
  required_providers {
    appexposure = { source = "appexposure/appexposure" }
  }
}

data "appexposure_edge" "hub" {
  load_balancer = { name = "hub-ingress", port = 443 }
}

locals {
  apps = yamldecode(file("${path.module}/apps.yaml"))

  known_keys = ["hosts", "paths", "strip_prefix", "namespace", "service", "port", "health_check_path", "maintenance", "redirect_to"]
  unknown_keys = flatten([
    for name, app in local.apps : [for key in keys(app) : "${name}.${key}" if !contains(local.known_keys, key)]
  ])
}

resource "appexposure_route_set" "catalogue" {
  name         = "catalogue"
  listener_arn = data.appexposure_edge.hub.listener_arn

  routes = {
    for name, app in local.apps : name => {
      hosts        = try(app.hosts, null)
      paths        = try(app.paths, null)
      strip_prefix = try(app.strip_prefix, false)

      service        = try({ namespace = app.namespace, name = try(app.service, name), port = try(app.port, 80) }, null)
      health_check   = try({ path = app.health_check_path }, null)
      fixed_response = try({ status = 503, body = app.maintenance }, null)
      redirect       = try({ host = app.redirect_to }, null)
    }
  }

  lifecycle {
    # Without this, an app with "path" in place of "paths" would get its whole host.
    precondition {
      condition     = length(local.unknown_keys) == 0
      error_message = "apps.yaml has unknown keys: ${join(", ", local.unknown_keys)}. An app can have ${join(", ", local.known_keys)}."
    }

    # Without this, "maintenance: false" would put up a page that says "false".
    precondition {
      condition     = alltrue([for app in local.apps : !can(tobool(app.maintenance))])
      error_message = "In apps.yaml, maintenance is the text of the page. To end the maintenance, remove the key."
    }
  }
}
