// Bundles of any size, one kind per format. `note` ends up in the output, to make two bundles differ.
import type { Files } from './measure.ts';

type Generator = (size: number, note?: string) => Files;

function repeated(size: number, entry: (index: number) => [string, string]): Files {
  return Object.fromEntries(Array.from({ length: size }, (_, index) => entry(index)));
}

function deployment(name: string, note = ''): string {
  return `apiVersion: apps/v1
kind: Deployment
metadata:
  name: ${name}
  annotations:
    note: "${note}"
spec:
  selector:
    matchLabels:
      app: ${name}
  template:
    metadata:
      labels:
        app: ${name}
    spec:
      containers:
        - name: main
          image: example.com/app:1.0.0
          args: [--name, ${name}]
`;
}

const manifests: Generator = (size) => repeated(size, (index) => [`app-${index}.yaml`, deployment(`app-${index}`)]);

const helm: Generator = (size, note) => ({
  'Chart.yaml': 'apiVersion: v2\nname: app\nversion: 1.0.0\n',
  'values.yaml': 'resources: {limits: {memory: 64Mi}}\n',
  'templates/_names.tpl': '{{ define "name" }}{{ .Release.Name | trunc 40 }}{{ end }}',
  ...repeated(size, (index) => [
    `templates/app-${index}.yaml`,
    `${deployment(`{{ include "name" . }}-${index}`, note)}          resources: {{ toYaml .Values.resources | nindent 12 }}\n`,
  ]),
});

const olm: Generator = (size) => {
  const indexes = Array.from({ length: size }, (_, index) => index);
  const pod = { metadata: { labels: { a: 'b' } }, spec: { containers: [{ name: 'main', image: 'example.com/app' }] } };
  const rules = [{ apiGroups: [''], resources: ['pods'], verbs: ['get'] }];
  const install = {
    deployments: indexes.map((i) => ({
      name: `app-${i}`,
      spec: { selector: { matchLabels: { a: 'b' } }, template: pod },
    })),
    permissions: indexes.map((i) => ({ serviceAccountName: `app-${i}`, rules })),
  };
  const csv = {
    apiVersion: 'operators.coreos.com/v1alpha1',
    kind: 'ClusterServiceVersion',
    metadata: { name: 'app.v1.0.0' },
    spec: {
      version: '1.0.0',
      installModes: [{ type: 'AllNamespaces', supported: true }],
      install: { strategy: 'deployment', spec: install },
    },
  };
  return {
    'manifests/csv.json': JSON.stringify(csv),
    'metadata/annotations.yaml': 'annotations: {operators.operatorframework.io.bundle.package.v1: app}\n',
  };
};

const cluster: Generator = (size) => {
  const apiVersion = 'anywhere.eks.amazonaws.com/v1alpha1';
  const spec = {
    kubernetesVersion: '1.30',
    datacenterRef: { kind: 'DockerDatacenterConfig', name: 'lab' },
    controlPlaneConfiguration: { count: 1 },
    clusterNetwork: { cni: 'cilium', pods: { cidrBlocks: ['10.0.0.0/16'] }, services: { cidrBlocks: ['10.1.0.0/16'] } },
    workerNodeGroupConfigurations: Array.from({ length: size }, (_, i) => ({
      name: `pool-${i}`,
      labels: { pool: `p${i}` },
    })),
  };
  const metadata = { name: 'lab' };
  const documents = [
    { apiVersion, kind: 'Cluster', metadata, spec },
    { apiVersion, kind: 'DockerDatacenterConfig', metadata, spec: {} },
  ];
  return { 'cluster.yaml': documents.map((document) => JSON.stringify(document)).join('\n---\n') };
};

const node: Generator = (size) =>
  repeated(size, (index) => [`model/files/etc/app/${index}.template`, '{{ ClusterName }}\n']);

const api: Generator = (size) => ({
  'v1/doc.go': '// +groupName=example.com\npackage v1\n',
  ...repeated(size, (index) => [
    `v1/kind${index}.go`,
    `package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// +kubebuilder:object:root=true
type Kind${index} struct {
\tmetav1.TypeMeta   \`json:",inline"\`
\tmetav1.ObjectMeta \`json:"metadata,omitempty"\`
\t// +kubebuilder:validation:Minimum=1
\tReplicas int32 \`json:"replicas"\`
}
`,
  ]),
});

export const GENERATORS = { manifests, helm, olm, cluster, node, api };
