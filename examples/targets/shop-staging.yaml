apiVersion: lading/v1
kind: Target
metadata:
  name: shop-staging
  labels: { env: staging, region: eu }
spec:
  bundle: { name: shop, version: "^1" }
  namespace: shop-staging
  createNamespace: true
  releaseName: shop
  valuesFrom: [shop-common]
  values:
    settings: { logLevel: debug }
