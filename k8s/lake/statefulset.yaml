apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: shared-sideduck
spec:
  replicas: 2
  podManagementPolicy: Parallel
  template:
    spec:
      containers:
        - name: sideduck
          env:
            - name: POD_INDEX
              valueFrom:
                fieldRef: {fieldPath: "metadata.labels['apps.kubernetes.io/pod-index']"}
            - {name: SIDEDUCK_CONFIG, value: /etc/sideduck/config/$(POD_INDEX).yaml}
            - {name: SIDEDUCK_SEED_FROM, $patch: delete}
            - {name: SIDEDUCK_LAKE, value: "s3://bucket/lake"}
            - {name: SIDEDUCK_LAKE_CATALOG, value: "https://catalog.example.com"}
            - {name: SIDEDUCK_LAKE_PROPERTIES_FILE, value: /etc/sideduck/secret/lake.properties}
