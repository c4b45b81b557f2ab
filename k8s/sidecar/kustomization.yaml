# Adds Sideduck to each workload that has the label sideduck=enabled. It needs the ConfigMap and the Secret that
# ../example creates.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - path: sidecar.yaml
    target:
      kind: Deployment|StatefulSet|DaemonSet|Job
      labelSelector: sideduck=enabled
