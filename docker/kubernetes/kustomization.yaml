# Adjutant on Kubernetes: `kubectl apply -k docker/kubernetes`. See docs/kubernetes.md for what must be there first.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [namespaces.yaml, computers.yaml, nats.yaml, services.yaml]

# No registry has a name under .invalid, so nothing runs until you name your own, here and below.
images:
  - { name: adjutant, newName: registry.invalid/adjutant, newTag: 0.1.0 }

configMapGenerator:
  - name: settings
    namespace: adjutant
    literals:
      - ADJUTANT_COMPUTER_IMAGE=registry.invalid/adjutant-computer:0.1.0
      - ADJUTANT_PUBLIC_URL=https://adjutant.invalid
  - name: nats
    namespace: adjutant
    files: [nats.conf]
