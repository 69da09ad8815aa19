apiVersion: lading/v1
kind: Target
metadata:
  name: edge-cluster
spec:
  bundle: { name: edge-cluster, version: "*" }
  namespace: clusters
  createNamespace: true
