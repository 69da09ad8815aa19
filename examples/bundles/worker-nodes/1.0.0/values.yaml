clusterName: edge
spec:
  timeServers: [0.pool.ntp.org, 1.pool.ntp.org]
  kubelet:
    logLevel: 2
    maxPods: 110
assets:
  - url: https://downloads.example.com/node-probe/v1.4.0/node-probe.tar.gz
    members: [bin/node-probe]
