apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  template:
    metadata:
      labels:
        sideduck: enabled
    spec:
      initContainers:
        - name: sideduck
          image: sideduck:0.2.0
          # A native sidecar: it starts before the application and stops after it.
          restartPolicy: Always
          env:
            - {name: SIDEDUCK_CONFIG, value: /etc/sideduck/config/sideduck.yaml}
            - {name: SIDEDUCK_SOURCE_PASSWORD_FILE, value: /etc/sideduck/secret/password}
            - {name: SIDEDUCK_LOG_FORMAT, value: json}
          ports:
            - {name: sideduck-prom, containerPort: 9380}
          # No readiness probe: a sidecar's readiness counts for the whole pod.
          startupProbe:
            httpGet: {path: /healthz, port: sideduck-prom}
            periodSeconds: 1
            failureThreshold: 300
          livenessProbe:
            httpGet: {path: /healthz, port: sideduck-prom}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            requests: {cpu: 250m, memory: 1Gi}
            limits: {memory: 1Gi}
          securityContext:
            runAsNonRoot: true
            runAsUser: 65532
            runAsGroup: 65532
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
          volumeMounts:
            - {name: sideduck-data, mountPath: /var/lib/sideduck}
            - {name: sideduck-tmp, mountPath: /tmp}
            - {name: sideduck-config, mountPath: /etc/sideduck/config, readOnly: true}
            - {name: sideduck-secret, mountPath: /etc/sideduck/secret, readOnly: true}
      volumes:
        - {name: sideduck-data, emptyDir: {}}
        - {name: sideduck-tmp, emptyDir: {}}
        - {name: sideduck-config, configMap: {name: sideduck}}
        - {name: sideduck-secret, secret: {secretName: sideduck}}
