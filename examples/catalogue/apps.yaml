# One entry for each route. Their order does not matter: the most specific route wins.
# Choose a name that is not here yet: of two entries with one name, YAML keeps the last.
storefront:
  hosts: [shop.example.com, shop.example.de]
  namespace: shop

api:
  hosts: [shop.example.com, shop.example.de]
  paths: [/api]
  strip_prefix: true
  namespace: shop
  port: 8080
  health_check_path: /healthz

reports:
  hosts: [shop.example.com]
  paths: [/reports, /exports]
  namespace: shop
  maintenance: Reports are back on Monday.

www:
  hosts: [www.shop.example.com]
  redirect_to: shop.example.com
