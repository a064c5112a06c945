# It has no rights, and no pod gets its token. Give it the imagePullSecrets of a private registry.
apiVersion: v1
kind: ServiceAccount
metadata: { name: computer, namespace: adjutant-computers }
automountServiceAccountToken: false
---
# All that Adjutant may do in the cluster.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: { name: run-computers, namespace: adjutant-computers }
rules:
  - { apiGroups: [''], resources: [pods], verbs: [get, list, create, delete] }
  - { apiGroups: [''], resources: [persistentvolumeclaims], verbs: [list, create, patch, delete] }
  - { apiGroups: [''], resources: [secrets], verbs: [create] }
  - { apiGroups: [''], resources: [events], verbs: [list] }
  - { apiGroups: [networking.k8s.io], resources: [networkpolicies], resourceNames: [computers], verbs: [get] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: { name: run-computers, namespace: adjutant-computers }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: run-computers }
subjects: [{ kind: ServiceAccount, name: adjutant, namespace: adjutant }]
---
# Nothing in, and nothing out but the gateway's port: no DNS either. Adjutant starts no computer without it.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: computers, namespace: adjutant-computers }
spec:
  podSelector: {}
  policyTypes: [Ingress, Egress]
  egress:
    - to:
        - namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: adjutant } }
          podSelector: { matchLabels: { app.kubernetes.io/name: adjutant } }
      ports: [{ port: 7402 }]
