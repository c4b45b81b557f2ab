# Needs the Prometheus operator.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - podmonitor.yaml
  - alerts.yaml
labels:
  # Must match the podMonitorSelector and ruleSelector of your Prometheus.
  - pairs: {release: prometheus}
configMapGenerator:
  - name: sideduck-dashboard
    files: [sideduck.json=dashboard.json]
    options:
      disableNameSuffixHash: true
      labels: {grafana_dashboard: "1"}
