apiVersion: apps/v1
kind: StatefulSet
metadata: { name: nats, namespace: adjutant }
spec:
  replicas: 3
  serviceName: nats
  # No server is ready until two have met.
  podManagementPolicy: Parallel
  selector: { matchLabels: { app.kubernetes.io/name: nats } }
  template:
    metadata: { labels: { app.kubernetes.io/name: nats } }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      # Two on one node would take the majority with it.
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector: { matchLabels: { app.kubernetes.io/name: nats } }
      containers:
        - name: nats
          image: docker.io/library/nats:2.10-alpine
          command: [nats-server, --config, /etc/adjutant/nats.conf]
          env:
            - { name: POD_NAME, valueFrom: { fieldRef: { fieldPath: metadata.name } } }
            - { name: NATS_PASSWORD, valueFrom: { secretKeyRef: { name: servers, key: NATS_PASSWORD } } }
            # The server parses each variable as configuration, hence the quotes.
            - { name: QUOTED_PASSWORD, value: '"$(NATS_PASSWORD)"' }
            - { name: ROUTE_0, value: '"nats://route:$(NATS_PASSWORD)@nats-0.nats:6222"' }
            - { name: ROUTE_1, value: '"nats://route:$(NATS_PASSWORD)@nats-1.nats:6222"' }
            - { name: ROUTE_2, value: '"nats://route:$(NATS_PASSWORD)@nats-2.nats:6222"' }
          ports:
            - { name: clients, containerPort: 4222 }
            - { name: routes, containerPort: 6222 }
            - { name: monitor, containerPort: 8222 }
          # A rolling update goes on only once this server's streams have caught up.
          startupProbe: { httpGet: { port: monitor, path: /healthz }, timeoutSeconds: 5, failureThreshold: 90 }
          readinessProbe: { httpGet: { port: monitor, path: '/healthz?js-server-only=true' }, timeoutSeconds: 5 }
          livenessProbe:
            {
              httpGet: { port: monitor, path: '/healthz?js-enabled-only=true' },
              timeoutSeconds: 5,
              failureThreshold: 6,
            }
          resources:
            requests: { cpu: 250m, memory: 512Mi }
            limits: { memory: 2Gi }
          securityContext:
            { allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: { drop: [ALL] } }
          volumeMounts:
            - { name: data, mountPath: /data }
            - { name: config, mountPath: /etc/adjutant }
      volumes: [{ name: config, configMap: { name: nats } }]
  volumeClaimTemplates:
    - metadata: { name: data }
      spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 50Gi } } }
---
apiVersion: v1
kind: Service
metadata: { name: nats, namespace: adjutant }
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: { app.kubernetes.io/name: nats }
  ports: [{ name: clients, port: 4222 }, { name: routes, port: 6222 }]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: nats, namespace: adjutant }
spec:
  maxUnavailable: 1
  selector: { matchLabels: { app.kubernetes.io/name: nats } }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: nats, namespace: adjutant }
spec:
  podSelector: { matchLabels: { app.kubernetes.io/name: nats } }
  policyTypes: [Ingress]
  ingress:
    - from: [{ podSelector: { matchLabels: { app.kubernetes.io/name: adjutant } } }]
      ports: [{ port: 4222 }]
    - from: [{ podSelector: { matchLabels: { app.kubernetes.io/name: nats } } }]
      ports: [{ port: 6222 }]
