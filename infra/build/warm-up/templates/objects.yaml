{{- $name := include "part.name" . }}
{{- $known := (lookup "v1" "Secret" .Release.Namespace $name).data | default dict }}
{{- if and (semverCompare ">=1.21-0" .Capabilities.KubeVersion.Version) (.Capabilities.APIVersions.Has "v1") }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ $name }}
  labels: {{- include "part.labels" (dict "chart" .Chart.Version "context" $) | nindent 4 }}
  annotations:
    helm.sh/hook: pre-install
data:
  password: {{ get $known "password" | default (randAlphaNum 16 | b64enc) | quote }}
{{- end }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ required "a name" $name }}
data:
  {{- (.Files.Glob "files/*").AsConfig | nindent 2 }}
  checksum: {{ .Files.Get "files/app.conf" | sha256sum | squote }}
  greeting: {{ tpl .Values.greeting . | toString | trim | upper | toJson }}
  {{- range $at, $host := .Values.hosts | uniq | sortAlpha }}
  host{{ add $at 1 }}: {{ regexReplaceAll "[^a-z]+" $host "-" | trimPrefix "-" | trimAll "." }}
  {{- end }}
  {{- range $key, $value := .Values.resources.limits }}
  {{ $key }}: {{ ternary $value (print $value) (kindIs "string" $value) | quote }}
  {{- end }}
  {{- with .Values.version }}
  major: {{ printf "%d.%v" (semver . ).Major (splitList "." . | first | int) | quote }}
  {{- end }}
  ports: {{ list .Values.port | concat (until 2) | compact | join "," | quote }}
  more: {{ append (without (keys .Values.global) "tls") (regexFind "\\d+" "a1") | toJson | fromJsonArray | len | quote }}
  on: {{ or (eq (int64 .Values.port) 1) (ne .Values.version "") (gt .Values.size 1.0) | quote }}
  off: {{ and (hasKey .Values "x") (has "x" .Values.hosts) | coalesce (typeIs "string" 1) (regexMatch "^a" "b") | quote }}
  all: |
{{ toYaml .Values | indent 4 }}
