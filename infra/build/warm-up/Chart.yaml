# Uses what most charts use, so that the build saves the bytecode for it.
apiVersion: v2
name: warm-up
description: >-
  A chart that is only
  ever rendered by the build
version: 1.0.0
kubeVersion: ">=1.20.0-0"
keywords: [build]
annotations:
  note: |
    Never installed.
maintainers:
  - name: lading
dependencies:
  - { name: part, version: 1.x.x, condition: part.enabled, tags: [parts] }
