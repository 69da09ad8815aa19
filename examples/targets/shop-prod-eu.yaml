apiVersion: lading/v1
kind: Target
metadata:
  name: shop-prod-eu
  labels: { env: prod, region: eu }
spec:
  bundle: { name: shop, version: 1.0.0 }
  namespace: shop
  createNamespace: true
  releaseName: shop
  clusterRef: prod-eu
  valuesFrom: [shop-common, shop-prod]
  values:
    settings: { currency: EUR }
    ingress: { host: eu.shop.example.com }
