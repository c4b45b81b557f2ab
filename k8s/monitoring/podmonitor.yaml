apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: sideduck
spec:
  selector:
    matchLabels: {sideduck: enabled}
  podMetricsEndpoints:
    - port: sideduck-prom
      interval: 15s
      relabelings:
        - {action: replace, targetLabel: job, replacement: sideduck}
