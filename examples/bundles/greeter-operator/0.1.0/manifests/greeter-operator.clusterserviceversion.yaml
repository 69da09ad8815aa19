apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  name: greeter-operator.v0.1.0
  annotations:
    capabilities: Basic Install
spec:
  displayName: Greeter
  description: An example of an operator bundle. Its image does not exist.
  version: 0.1.0
  installModes:
    - { type: OwnNamespace, supported: true }
    - { type: SingleNamespace, supported: true }
    - { type: MultiNamespace, supported: true }
    - { type: AllNamespaces, supported: true }
  customresourcedefinitions:
    owned:
      - { name: greetings.example.com, kind: Greeting, version: v1 }
  install:
    strategy: deployment
    spec:
      permissions:
        - serviceAccountName: greeter
          rules:
            - apiGroups: [example.com]
              resources: [greetings]
              verbs: [get, list, watch, update]
      clusterPermissions:
        - serviceAccountName: greeter
          rules:
            - apiGroups: [authentication.k8s.io]
              resources: [tokenreviews]
              verbs: [create]
      deployments:
        - name: greeter
          spec:
            selector:
              matchLabels: { app: greeter }
            template:
              metadata:
                labels: { app: greeter }
              spec:
                serviceAccountName: greeter
                containers:
                  - name: manager
                    image: registry.example/greeter:0.1.0
                    env:
                      - name: WATCH_NAMESPACE
                        valueFrom:
                          fieldRef:
                            fieldPath: metadata.annotations['olm.targetNamespaces']
  webhookdefinitions:
    - type: ValidatingAdmissionWebhook
      generateName: validate.greetings.example.com
      deploymentName: greeter
      containerPort: 443
      targetPort: 9443
      webhookPath: /validate
      sideEffects: None
      admissionReviewVersions: [v1]
      rules:
        - apiGroups: [example.com]
          apiVersions: [v1]
          resources: [greetings]
          operations: [CREATE, UPDATE]
