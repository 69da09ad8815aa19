/** By API group, the kinds that live in a namespace and those that do not, separated by white space. */
type ScopeTable = Readonly<Record<string, { namespaced?: string; cluster?: string }>>;

export const BUILT_IN_SCOPES: ScopeTable = {
  '': {
    namespaced: `Binding ConfigMap Endpoints Event LimitRange PersistentVolumeClaim Pod PodTemplate
      ReplicationController ResourceQuota Secret Service ServiceAccount`,
    cluster: 'ComponentStatus Namespace Node PersistentVolume',
  },
  'admissionregistration.k8s.io': {
    cluster: `MutatingAdmissionPolicy MutatingAdmissionPolicyBinding MutatingWebhookConfiguration
      ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding ValidatingWebhookConfiguration`,
  },
  'apiextensions.k8s.io': { cluster: 'CustomResourceDefinition' },
  'apiregistration.k8s.io': { cluster: 'APIService' },
  apps: { namespaced: 'ControllerRevision DaemonSet Deployment ReplicaSet StatefulSet' },
  'authentication.k8s.io': { cluster: 'SelfSubjectReview TokenReview' },
  'authorization.k8s.io': {
    namespaced: 'LocalSubjectAccessReview',
    cluster: 'SelfSubjectAccessReview SelfSubjectRulesReview SubjectAccessReview',
  },
  autoscaling: { namespaced: 'HorizontalPodAutoscaler' },
  batch: { namespaced: 'CronJob Job' },
  'certificates.k8s.io': {
    namespaced: 'PodCertificateRequest',
    cluster: 'CertificateSigningRequest ClusterTrustBundle',
  },
  'coordination.k8s.io': { namespaced: 'Lease LeaseCandidate' },
  'discovery.k8s.io': { namespaced: 'EndpointSlice' },
  'events.k8s.io': { namespaced: 'Event' },
  extensions: { namespaced: 'DaemonSet Deployment Ingress NetworkPolicy ReplicaSet', cluster: 'PodSecurityPolicy' },
  'flowcontrol.apiserver.k8s.io': { cluster: 'FlowSchema PriorityLevelConfiguration' },
  'networking.k8s.io': { namespaced: 'Ingress NetworkPolicy', cluster: 'IPAddress IngressClass ServiceCIDR' },
  'node.k8s.io': { cluster: 'RuntimeClass' },
  policy: { namespaced: 'PodDisruptionBudget', cluster: 'PodSecurityPolicy' },
  'rbac.authorization.k8s.io': { namespaced: 'Role RoleBinding', cluster: 'ClusterRole ClusterRoleBinding' },
  'resource.k8s.io': {
    namespaced: 'ResourceClaim ResourceClaimTemplate',
    cluster: 'DeviceClass DeviceTaintRule ResourceSlice',
  },
  'scheduling.k8s.io': { cluster: 'PriorityClass' },
  'storage.k8s.io': {
    namespaced: 'CSIStorageCapacity',
    cluster: 'CSIDriver CSINode StorageClass VolumeAttachment VolumeAttributesClass',
  },
};

/** Kinds that bundles often use without shipping their definitions. */
export const WELL_KNOWN_SCOPES: ScopeTable = {
  'anywhere.eks.amazonaws.com': {
    namespaced: `AWSIamConfig CloudStackDatacenterConfig CloudStackMachineConfig Cluster DockerDatacenterConfig
      FluxConfig GitOpsConfig NutanixDatacenterConfig NutanixMachineConfig OIDCConfig SnowDatacenterConfig SnowIPPool
      SnowMachineConfig TinkerbellDatacenterConfig TinkerbellMachineConfig TinkerbellTemplateConfig
      VSphereDatacenterConfig VSphereMachineConfig`,
  },
  'argoproj.io': {
    namespaced: 'AnalysisTemplate AppProject Application ApplicationSet CronWorkflow Rollout Workflow WorkflowTemplate',
    cluster: 'ClusterAnalysisTemplate ClusterWorkflowTemplate',
  },
  'autoscaling.k8s.io': { namespaced: 'VerticalPodAutoscaler' },
  'bootstrap.cluster.x-k8s.io': { namespaced: 'KubeadmConfig KubeadmConfigTemplate' },
  'cert-manager.io': { namespaced: 'Certificate CertificateRequest Issuer', cluster: 'ClusterIssuer' },
  'cilium.io': { namespaced: 'CiliumNetworkPolicy', cluster: 'CiliumClusterwideNetworkPolicy' },
  'cloud.google.com': { namespaced: 'BackendConfig' },
  'cluster.x-k8s.io': { namespaced: 'Cluster ClusterClass Machine MachineDeployment MachineHealthCheck MachineSet' },
  'console.openshift.io': {
    cluster: `ConsoleCLIDownload ConsoleExternalLogLink ConsoleLink ConsoleNotification ConsolePlugin ConsoleQuickStart
      ConsoleSample ConsoleYAMLSample`,
  },
  'elbv2.k8s.aws': { namespaced: 'TargetGroupBinding', cluster: 'IngressClassParams' },
  'external-secrets.io': {
    namespaced: 'ExternalSecret PushSecret SecretStore',
    cluster: 'ClusterExternalSecret ClusterSecretStore',
  },
  'gateway.networking.k8s.io': {
    namespaced: 'BackendTLSPolicy GRPCRoute Gateway HTTPRoute ListenerSet ReferenceGrant TCPRoute TLSRoute UDPRoute',
    cluster: 'GatewayClass',
  },
  'helm.toolkit.fluxcd.io': { namespaced: 'HelmRelease' },
  'k8s.cni.cncf.io': { namespaced: 'NetworkAttachmentDefinition' },
  'karpenter.k8s.aws': { cluster: 'EC2NodeClass' },
  'karpenter.sh': { cluster: 'NodeClaim NodePool' },
  'keda.sh': { namespaced: 'ScaledJob ScaledObject TriggerAuthentication', cluster: 'ClusterTriggerAuthentication' },
  'kustomize.toolkit.fluxcd.io': { namespaced: 'Kustomization' },
  'kyverno.io': { namespaced: 'CleanupPolicy Policy PolicyException', cluster: 'ClusterCleanupPolicy ClusterPolicy' },
  'monitoring.coreos.com': {
    namespaced: `Alertmanager AlertmanagerConfig PodMonitor Probe Prometheus PrometheusAgent PrometheusRule ScrapeConfig
      ServiceMonitor ThanosRuler`,
  },
  'networking.gke.io': { namespaced: 'FrontendConfig ManagedCertificate' },
  'networking.istio.io': { namespaced: 'DestinationRule EnvoyFilter Gateway ServiceEntry Sidecar VirtualService' },
  'operators.coreos.com': { namespaced: 'CatalogSource ClusterServiceVersion InstallPlan OperatorGroup Subscription' },
  'route.openshift.io': { namespaced: 'Route' },
  'secrets-store.csi.x-k8s.io': { namespaced: 'SecretProviderClass' },
  'security.istio.io': { namespaced: 'AuthorizationPolicy PeerAuthentication RequestAuthentication' },
  'security.openshift.io': { cluster: 'SecurityContextConstraints' },
  'snapshot.storage.k8s.io': { namespaced: 'VolumeSnapshot', cluster: 'VolumeSnapshotClass VolumeSnapshotContent' },
  'source.toolkit.fluxcd.io': { namespaced: 'Bucket GitRepository HelmChart HelmRepository OCIRepository' },
  'templates.gatekeeper.sh': { cluster: 'ConstraintTemplate' },
  'traefik.io': { namespaced: 'IngressRoute IngressRouteTCP IngressRouteUDP Middleware ServersTransport TLSOption' },
};
