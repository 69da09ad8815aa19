{{- $password := .Values.database.password | default (randAlphaNum 24) }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ .Release.Name }}-db
stringData:
  password: {{ $password | quote }}
  url: {{ printf "postgres://shop:%s@%s-db/shop" (urlquery $password) .Release.Name | quote }}
