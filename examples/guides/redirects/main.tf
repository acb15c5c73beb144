data "appexposure_edge" "http" {
  load_balancer = { name = "hub-ingress", port = 80 }
}

data "appexposure_edge" "https" {
  load_balancer = { name = "hub-ingress", port = 443 }
}

variable "maintenance" {
  type    = bool
  default = false
}

# Plain HTTP goes to HTTPS, unless another route on this listener takes the request.
resource "appexposure_route" "https" {
  name         = "https"
  listener_arn = data.appexposure_edge.http.listener_arn
  routing_mode = "path"
  redirect     = { protocol = "https", port = 443 }
}

# www goes to the bare name, with its path and query.
resource "appexposure_route" "www" {
  name         = "www"
  listener_arn = data.appexposure_edge.https.listener_arn
  hosts        = ["www.shop.example.com"]
  redirect     = { host = "shop.example.com" }
}

# -var=maintenance=true puts a page in front of the shop.
resource "appexposure_route" "shop" {
  name         = "shop"
  listener_arn = data.appexposure_edge.https.listener_arn
  hosts        = ["shop.example.com"]
  service      = { namespace = "shop", name = "web", port = 80 }

  fixed_response = var.maintenance ? { status = 503, content_type = "text/html", body = "<h1>Back soon</h1>" } : null
}
