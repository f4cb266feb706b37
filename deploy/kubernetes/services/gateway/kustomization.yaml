resources: [../../service]
nameSuffix: -gateway
labels:
  - pairs: {app.kubernetes.io/component: gateway}
    includeSelectors: true
patches:
  # With the order service down, /readyz would take every gateway out of the Service, and with
  # them the warehouse, tracking pages, Stripe's webhooks and the console.
  - target: {kind: Deployment}
    patch: |
      - {op: replace, path: /spec/template/spec/containers/0/readinessProbe/httpGet/path, value: /healthz}
