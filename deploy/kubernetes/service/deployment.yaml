apiVersion: apps/v1
kind: Deployment
metadata:
  name: millrace
spec:
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  template:
    metadata:
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "8080"}
    spec:
      automountServiceAccountToken: false
      # Kubernetes would add variables such as MILLRACE_ORDER_PORT, which are no settings.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 45
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: millrace}
      containers:
        - name: millrace
          image: millrace
          args: [run, $(SERVICE)]
          ports:
            - {name: http, containerPort: 8080}
          envFrom:
            - configMapRef: {name: millrace-settings}
            - secretRef: {name: millrace}
          env:
            - {name: GOMEMLIMIT, value: 400MiB}
            - name: SERVICE
              valueFrom:
                fieldRef: {fieldPath: "metadata.labels['app.kubernetes.io/component']"}
            - name: MILLRACE_INTERNAL_TOKEN
              valueFrom:
                secretKeyRef: {name: millrace-internal, key: MILLRACE_INTERNAL_TOKEN}
            - name: BROKER_USER
              valueFrom:
                secretKeyRef: {name: millrace-broker-default-user, key: username}
            - name: BROKER_PASSWORD
              valueFrom:
                secretKeyRef: {name: millrace-broker-default-user, key: password}
            - name: MILLRACE_BROKER_URLS
              value: amqp://$(BROKER_USER):$(BROKER_PASSWORD)@millrace-broker
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 3
          lifecycle:
            # Time to be taken out of the Service before it stops listening.
            preStop:
              exec: {command: [sleep, "5"]}
          resources:
            requests: {cpu: 250m, memory: 128Mi}
            limits: {memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
