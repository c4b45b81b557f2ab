# Sidecars that publish different shards, or different tables, to one Iceberg catalog. Pod N reads N.yaml.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../tier
namePrefix: lake-
labels:
  - {pairs: {app: lake-shared-sideduck}, includeSelectors: true}
patches:
  - path: statefulset.yaml
  # The pods hold different data, so no Service may stand for them all.
  - patch: "{$patch: delete, apiVersion: v1, kind: Service, metadata: {name: shared-sideduck}}"
configMapGenerator:
  - name: sideduck
    files: [0.yaml, 1.yaml]
secretGenerator:
  - name: sideduck
    literals: [password=replace-me]
    files: [lake.properties]
images:
  - {name: sideduck, newName: registry.example.com/sideduck}
