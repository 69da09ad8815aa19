apiVersion: lading/v1
kind: Target
metadata:
  name: backup-api
spec:
  bundle: { name: backup-api, version: "^1" }
