# An EKS Anywhere cluster on vSphere. What is left out here, lading fills in.
apiVersion: anywhere.eks.amazonaws.com/v1alpha1
kind: Cluster
metadata:
  name: edge
spec:
  kubernetesVersion: 1.30 # stays "1.30"
  datacenterRef: { kind: VSphereDatacenterConfig, name: edge }
  clusterNetwork:
    cniConfig: { cilium: {} }
    pods: { cidrBlocks: [10.244.0.0/16] }
    services: { cidrBlocks: [10.96.0.0/12] }
  controlPlaneConfiguration:
    count: 3
    endpoint: { host: 192.0.2.10 }
    machineGroupRef: { kind: VSphereMachineConfig, name: edge-nodes }
  workerNodeGroupConfigurations:
    - autoscalingConfiguration: { minCount: 2, maxCount: 6 }
      machineGroupRef: { kind: VSphereMachineConfig, name: edge-nodes }
  gitOpsRef: { kind: FluxConfig, name: edge }
---
apiVersion: anywhere.eks.amazonaws.com/v1alpha1
kind: VSphereDatacenterConfig
metadata:
  name: edge
spec:
  server: vcenter.example.com
  datacenter: north
  network: edge-vlan # becomes /north/network/edge-vlan
---
apiVersion: anywhere.eks.amazonaws.com/v1alpha1
kind: VSphereMachineConfig
metadata:
  name: edge-nodes
spec:
  datastore: /north/datastore/fast
  resourcePool: /north/host/edge/Resources
---
apiVersion: anywhere.eks.amazonaws.com/v1alpha1
kind: FluxConfig
metadata:
  name: edge
spec:
  github: { owner: example, repository: fleet }
