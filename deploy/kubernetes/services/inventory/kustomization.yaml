resources: [../../service]
nameSuffix: -inventory
labels:
  - pairs: {app.kubernetes.io/component: inventory}
    includeSelectors: true
patches:
  # Room for a stock file of the largest size.
  - patch: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: millrace}
      spec:
        template:
          spec:
            containers:
              - name: millrace
                env: [{name: GOMEMLIMIT, value: 768MiB}]
                resources:
                  limits: {memory: 1536Mi}
