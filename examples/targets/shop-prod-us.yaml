apiVersion: lading/v1
kind: Target
metadata:
  name: shop-prod-us
  labels: { env: prod, region: us }
spec:
  bundle: { name: shop, version: 1.0.0 }
  namespace: shop
  createNamespace: true
  releaseName: shop
  clusterRef: prod-us
  valuesFrom: [shop-common, shop-prod]
  values:
    settings: { currency: USD }
    ingress: { host: us.shop.example.com }
