apiVersion: v1
kind: ServiceAccount
metadata: { name: adjutant, namespace: adjutant }
---
# Each copy runs every service.
apiVersion: apps/v1
kind: Deployment
metadata: { name: adjutant, namespace: adjutant }
spec:
  replicas: 2
  strategy: { rollingUpdate: { maxUnavailable: 0, maxSurge: 1 } }
  selector: { matchLabels: { app.kubernetes.io/name: adjutant } }
  template:
    metadata: { labels: { app.kubernetes.io/name: adjutant } }
    spec:
      serviceAccountName: adjutant
      # They would set ADJUTANT_PORT, after the Service of that name.
      enableServiceLinks: false
      # This makes the pod's pause process the init that reaps orphans.
      shareProcessNamespace: true
      # The 5 seconds of preStop, the drain, and 15 for the services. Raise it with ADJUTANT_DRAIN_SECONDS.
      terminationGracePeriodSeconds: 45
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: { matchLabels: { app.kubernetes.io/name: adjutant } }
      containers:
        - name: adjutant
          image: adjutant
          args: [start, --no-playground]
          envFrom:
            - configMapRef: { name: settings }
            - secretRef: { name: servers }
          env:
            - { name: ADJUTANT_HOST, value: 0.0.0.0 }
            - { name: ADJUTANT_PORT, value: '7400' }
            - { name: ADJUTANT_GATEWAY_PORT, value: '7402' }
            - { name: DATABASE_URL, valueFrom: { secretKeyRef: { name: servers, key: DATABASE_URL } } }
            - name: NATS_URL
              value: nats://adjutant:$(NATS_PASSWORD)@nats-0.nats:4222,nats://adjutant:$(NATS_PASSWORD)@nats-1.nats:4222,nats://adjutant:$(NATS_PASSWORD)@nats-2.nats:4222
            - { name: ADJUTANT_NATS_REPLICAS, value: '3' }
            - { name: ADJUTANT_COMPUTERS, value: kubernetes }
            - { name: ADJUTANT_KUBERNETES_URL, value: 'https://kubernetes.default.svc' }
            - { name: ADJUTANT_KUBERNETES_NAMESPACE, value: adjutant-computers }
            - { name: ADJUTANT_KUBERNETES_GATEWAY, value: gateway.adjutant.svc }
            - { name: ADJUTANT_KUBERNETES_CLOSED_PORT, value: '7400' }
            # A turn outlives the copy that served it, and a drain would hold back the other copy's turns too.
            - { name: ADJUTANT_DRAIN_SECONDS, value: '0' }
          ports:
            - { name: http, containerPort: 7400 }
            - { name: gateway, containerPort: 7402 }
          # Not /healthz, which fails on every copy while Slack is away, and would cut all computers off.
          startupProbe: { httpGet: { port: http, path: /livez }, periodSeconds: 2, failureThreshold: 300 }
          readinessProbe: { httpGet: { port: http, path: /livez }, periodSeconds: 5, timeoutSeconds: 5 }
          livenessProbe: { httpGet: { port: http, path: /livez }, timeoutSeconds: 10, failureThreshold: 6 }
          # Until every node has stopped sending it connections.
          lifecycle: { preStop: { exec: { command: [sleep, '5'] } } }
          resources:
            requests: { cpu: 500m, memory: 768Mi }
            limits: { memory: 3Gi }
          securityContext:
            { allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: { drop: [ALL] } }
          volumeMounts:
            - { name: home, mountPath: /var/lib/adjutant }
            - { name: setup, mountPath: /var/lib/adjutant/secret.key, subPath: secret.key, readOnly: true }
            - { name: setup, mountPath: /var/lib/adjutant/settings.json, subPath: settings.json, readOnly: true }
            - { name: cache, mountPath: /var/cache/adjutant }
            - { name: tmp, mountPath: /tmp }
      volumes:
        # Beside those two files, the home holds only logs and mirrors of repos.
        - { name: home, emptyDir: {} }
        - name: setup
          secret:
            secretName: setup
            items: [{ key: secret.key, path: secret.key }, { key: settings.json, path: settings.json }]
        - { name: cache, emptyDir: {} }
        - { name: tmp, emptyDir: {} }
---
# For your Ingress or Gateway.
apiVersion: v1
kind: Service
metadata: { name: adjutant, namespace: adjutant }
spec:
  selector: { app.kubernetes.io/name: adjutant }
  ports: [{ name: http, port: 80, targetPort: http }]
---
# For computers. Each stays with one copy, which alone knows who drives its screen.
apiVersion: v1
kind: Service
metadata: { name: gateway, namespace: adjutant }
spec:
  selector: { app.kubernetes.io/name: adjutant }
  sessionAffinity: ClientIP
  sessionAffinityConfig: { clientIP: { timeoutSeconds: 86400 } }
  ports:
    - { name: gateway, port: 7402, targetPort: gateway }
    # Only the computers' own policy keeps them from this one, so each tries it as it starts.
    - { name: closed, port: 7400, targetPort: http }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: adjutant, namespace: adjutant }
spec:
  maxUnavailable: 1
  selector: { matchLabels: { app.kubernetes.io/name: adjutant } }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: adjutant, namespace: adjutant }
spec:
  podSelector: { matchLabels: { app.kubernetes.io/name: adjutant } }
  policyTypes: [Ingress]
  ingress:
    - ports: [{ port: 7400 }]
    - from: [{ namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: adjutant-computers } } }]
      ports: [{ port: 7402 }]
