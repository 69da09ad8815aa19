apiVersion: lading/v1
kind: Target
metadata:
  name: status-page
spec:
  bundle: { name: status-page, version: 1.0.0 }
  namespace: status
  postRender:
    - labels: { team: edge }
    - images:
        - { name: nginx, newName: mirror.example/nginx }
    - patch:
        target: { kind: Deployment }
        merge:
          spec:
            replicas: 2
            template:
              spec:
                containers:
                  - name: web
                    resources:
                      limits: { memory: 64Mi }
