global: { registry: "", tls: null }
part:
  enabled: true
size: 1.5
port: 8080
version: "1.2.3"
greeting: 'Hello, {{ .Release.Name }}'
labels: &labels
  app.kubernetes.io/part-of: warm-up
podLabels: *labels
hosts:
  - a.example
  - "*.b.example"
resources:
  limits: { cpu: 500m, memory: 1Gi }
script: |
  echo one

  echo "two: 2"
