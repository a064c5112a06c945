apiVersion: v1
kind: Namespace
metadata:
  name: adjutant
  labels: { pod-security.kubernetes.io/enforce: restricted, pod-security.kubernetes.io/warn: restricted }
---
# Whoever can make a pod in a namespace can read its secrets, so computers have one that holds nothing else.
apiVersion: v1
kind: Namespace
metadata:
  name: adjutant-computers
  labels: { pod-security.kubernetes.io/enforce: restricted, pod-security.kubernetes.io/warn: restricted }
