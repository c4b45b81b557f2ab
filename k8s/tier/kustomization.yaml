# A shared tier behind a Service. It needs a ConfigMap and a Secret like those that ../example creates.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - statefulset.yaml
  - services.yaml
