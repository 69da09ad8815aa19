apiVersion: lading/v1
kind: Target
metadata:
  name: worker-nodes
spec:
  bundle: { name: worker-nodes, version: "^1" }
  namespace: clusters
  node:
    tags: [_debian_family, _scratch_disk]
  values:
    spec:
      kubelet:
        nodeLabels: { example.com/pool: batch }
