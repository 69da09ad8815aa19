apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
data:
  settings.yaml: |
    {{- toYaml .Values.settings | nindent 4 }}
