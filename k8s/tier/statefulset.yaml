apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: shared-sideduck
spec:
  serviceName: shared-sideduck-pods
  replicas: 2
  selector:
    matchLabels: {app: shared-sideduck}
  template:
    metadata:
      labels: {app: shared-sideduck, sideduck: enabled}
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: sideduck
          image: sideduck:0.2.0
          env:
            - {name: SIDEDUCK_CONFIG, value: /etc/sideduck/config/sideduck.yaml}
            - {name: SIDEDUCK_SOURCE_PASSWORD_FILE, value: /etc/sideduck/secret/password}
            - {name: SIDEDUCK_LOG_FORMAT, value: json}
            - {name: SIDEDUCK_BIND, value: 0.0.0.0}
            # The Service leads only to ready pods, so the first copies from MySQL and the others from it.
            - {name: SIDEDUCK_SEED_FROM, value: "http://shared-sideduck:7380"}
          ports:
            - {name: mysql, containerPort: 3307}
            - {name: http, containerPort: 7380}
            - {name: sideduck-prom, containerPort: 9380}
          startupProbe:
            httpGet: {path: /healthz, port: sideduck-prom}
            periodSeconds: 1
            failureThreshold: 300
          livenessProbe:
            httpGet: {path: /healthz, port: sideduck-prom}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          # Ready once every table has had its first copy. Lag and a MySQL outage do not change that.
          readinessProbe:
            httpGet: {path: /readyz, port: sideduck-prom}
            periodSeconds: 5
            timeoutSeconds: 5
          resources:
            requests: {cpu: "1", memory: 4Gi}
            limits: {memory: 4Gi}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /var/lib/sideduck}
            - {name: tmp, mountPath: /tmp}
            - {name: config, mountPath: /etc/sideduck/config, readOnly: true}
            - {name: secret, mountPath: /etc/sideduck/secret, readOnly: true}
      volumes:
        - {name: tmp, emptyDir: {}}
        - {name: config, configMap: {name: sideduck}}
        - {name: secret, secret: {secretName: sideduck}}
  volumeClaimTemplates:
    - apiVersion: v1
      kind: PersistentVolumeClaim
      metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 20Gi}
