# Stands in for your application: it asks the sidecar a question every five seconds.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: reports
  labels:
    sideduck: enabled
spec:
  selector:
    matchLabels: {app: reports}
  template:
    metadata:
      labels: {app: reports}
    spec:
      containers:
        - name: reports
          image: mysql:9
          command: [sh, -c]
          args:
            - while sleep 5; do mysql -h127.0.0.1 -P3307 -ureplicator shop -e 'SELECT COUNT(*) FROM orders'; done
          env:
            - name: MYSQL_PWD
              valueFrom:
                secretKeyRef: {name: sideduck, key: password}
