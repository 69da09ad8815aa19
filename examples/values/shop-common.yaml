resources:
  limits: { memory: 256Mi }
