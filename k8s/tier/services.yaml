# Not named sideduck: Kubernetes would then put SIDEDUCK_ variables of its own into every pod.
apiVersion: v1
kind: Service
metadata:
  name: shared-sideduck
spec:
  selector: {app: shared-sideduck}
  ports:
    - {name: mysql, port: 3307, targetPort: mysql}
    - {name: http, port: 7380, targetPort: http}
---
apiVersion: v1
kind: Service
metadata:
  name: shared-sideduck-pods
spec:
  clusterIP: None
  selector: {app: shared-sideduck}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: shared-sideduck
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: shared-sideduck}
