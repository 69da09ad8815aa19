apiVersion: v1
kind: Service
metadata:
  name: greeter-metrics
spec:
  selector: { app: greeter }
  ports:
    - { name: metrics, port: 8080 }
