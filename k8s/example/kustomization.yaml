apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - application.yaml
components:
  - ../sidecar
configMapGenerator:
  - name: sideduck
    files: [sideduck.yaml]
secretGenerator:
  - name: sideduck
    literals: [password=replace-me]
images:
  - {name: sideduck, newName: registry.example.com/sideduck}
