replicas: 3
settings:
  logLevel: warn
database:
  storage: 50Gi
