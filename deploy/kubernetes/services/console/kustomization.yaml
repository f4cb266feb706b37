resources: [../../service]
nameSuffix: -console
labels:
  - pairs: {app.kubernetes.io/component: console}
    includeSelectors: true
patches:
  # The console shows its pages without its database, and is most needed then.
  - target: {kind: Deployment}
    patch: |
      - {op: replace, path: /spec/template/spec/containers/0/readinessProbe/httpGet/path, value: /healthz}
