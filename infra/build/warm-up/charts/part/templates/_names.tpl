{{/* Names and labels. */}}
{{- define "part.name" -}}
{{- $name := default .Chart.Name .Values.nameOverride -}}
{{- if contains $name .Release.Name }}{{ .Release.Name }}
{{- else if not (empty $name) }}{{ printf "%s-%s" .Release.Name $name | trunc 63 | trimSuffix "-" | lower }}
{{- end }}
{{- end }}

{{- define "part.labels" -}}
{{- $labels := merge (dict "chart" (.chart | replace "+" "_")) (deepCopy .context.Values.labels) -}}
{{- $_ := set $labels "release" .context.Release.Name -}}
{{ mergeOverwrite (omit $labels "none") (pick $labels "chart") (toYaml $labels | fromYaml) | toYaml }}
{{- end }}
