apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: sideduck
spec:
  groups:
    - name: sideduck
      rules:
        - alert: SideduckDown
          expr: up{job="sideduck"} == 0
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: Sideduck in {{ $labels.pod }} does not answer. Read its log.
        - alert: SideduckLagging
          expr: sideduck_replication_lag_seconds > 60 and sideduck_ready == 1
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: The copy in {{ $labels.pod }} is over a minute behind MySQL.
        - alert: SideduckReplicationStopped
          expr: sum without (state) (sideduck_replication_state{state=~"copying|streaming"}) == 0
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: Sideduck in {{ $labels.pod }} is not replicating. /v1/status gives the reason.
        - alert: SideduckTableStale
          expr: sideduck_table_state{state="stale"} == 1
          for: 30m
          labels: {severity: warning}
          annotations:
            summary: "{{ $labels.table }} in {{ $labels.pod }} is stale and answers from an old copy."
        - alert: SideduckTableStopped
          expr: sideduck_table_state{state="stopped"} == 1
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: "{{ $labels.table }} in {{ $labels.pod }} cannot be copied. /v1/status gives the remedy."
        - alert: SideduckDiskNearlyFull
          expr: sideduck_disk_free_bytes / sideduck_disk_size_bytes < 0.1
          for: 10m
          labels: {severity: warning}
          annotations:
            summary: Less than a tenth of Sideduck's volume in {{ $labels.pod }} is free.
        - alert: SideduckTableDiffers
          expr: sideduck_verify_differing_rows > 0
          labels: {severity: critical}
          annotations:
            summary: "{{ $labels.table }} in {{ $labels.pod }} differs from MySQL. Run sideduck verify --repair."
        - alert: SideduckLakeLagging
          expr: sideduck_lake_lag_seconds - 2 * sideduck_lake_interval_seconds > 300
          for: 10m
          labels: {severity: warning}
          annotations:
            summary: The lake of {{ $labels.pod }} is behind MySQL. /v1/status gives the reason.
