replicas: 1
image:
  repository: registry.example.com/shop/storefront
  tag: "" # default: the chart's appVersion
resources:
  requests: { cpu: 100m, memory: 128Mi }
settings:
  currency: USD
  logLevel: info
ingress:
  host: "" # no Ingress without one
  className: nginx
database:
  image: postgres:17
  storage: 1Gi
  password: "" # default: generated once per target, then kept
