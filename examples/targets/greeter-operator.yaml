apiVersion: lading/v1
kind: Target
metadata:
  name: greeter-operator
spec:
  bundle: { name: greeter-operator, version: "^0.1" }
  namespace: greeter
  createNamespace: true
  olm:
    watchNamespaces: [shop]
