# For promtool test rules, with the spec of alerts.yaml saved as rules.yaml. Pod a has each problem; pod b has none.
rule_files: [rules.yaml]
tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="sideduck", pod="a"}', values: 1 0x40}
      - {series: 'up{job="sideduck", pod="b"}', values: 1 0 0 1x38}
      - {series: 'up{job="other", pod="b"}', values: 0x41}
      - {series: 'sideduck_replication_lag_seconds{pod="a"}', values: 0+61x41}
      - {series: 'sideduck_ready{pod="a"}', values: 1x41}
      - {series: 'sideduck_replication_lag_seconds{pod="b"}', values: 0+61x41}
      - {series: 'sideduck_ready{pod="b"}', values: 0x41}
      - {series: 'sideduck_replication_state{pod="a", state="streaming"}', values: 1 0x40}
      - {series: 'sideduck_replication_state{pod="a", state="copying"}', values: 0x41}
      - {series: 'sideduck_replication_state{pod="b", state="streaming"}', values: 0x41}
      - {series: 'sideduck_replication_state{pod="b", state="copying"}', values: 1x41}
      - {series: 'sideduck_table_state{pod="a", table="shop.orders", state="stale"}', values: 0 1x40}
      - {series: 'sideduck_table_state{pod="b", table="shop.orders", state="stale"}', values: 0 1x9 0x30}
      - {series: 'sideduck_table_state{pod="a", table="shop.docs", state="stopped"}', values: 0 1x40}
      - {series: 'sideduck_table_state{pod="b", table="shop.docs", state="stopped"}', values: 0 1x2 0x37}
      - {series: 'sideduck_disk_free_bytes{pod="a"}', values: 50 9x40}
      - {series: 'sideduck_disk_size_bytes{pod="a"}', values: 100x41}
      - {series: 'sideduck_disk_free_bytes{pod="b"}', values: 11x41}
      - {series: 'sideduck_disk_size_bytes{pod="b"}', values: 100x41}
      - {series: 'sideduck_verify_differing_rows{pod="a", table="shop.orders"}', values: 0 3x40}
      - {series: 'sideduck_verify_differing_rows{pod="b", table="shop.orders"}', values: 3 0x40}
      - {series: 'sideduck_lake_lag_seconds{pod="a"}', values: 0+60x41}
      - {series: 'sideduck_lake_interval_seconds{pod="a"}', values: 60x41}
      - {series: 'sideduck_lake_lag_seconds{pod="b"}', values: 0+60x41}
      - {series: 'sideduck_lake_interval_seconds{pod="b"}', values: 3600x41}
    alert_rule_test:
      - {eval_time: 3m, alertname: SideduckDown}
      - {eval_time: 3m, alertname: SideduckLagging}
      - {eval_time: 3m, alertname: SideduckReplicationStopped}
      - {eval_time: 9m, alertname: SideduckTableStale}
      - {eval_time: 3m, alertname: SideduckDiskNearlyFull}
      - eval_time: 35m
        alertname: SideduckDown
        exp_alerts:
          - exp_labels: {severity: critical, job: sideduck, pod: a}
            exp_annotations: {summary: Sideduck in a does not answer. Read its log.}
      - eval_time: 35m
        alertname: SideduckLagging
        exp_alerts:
          - exp_labels: {severity: warning, pod: a}
            exp_annotations: {summary: The copy in a is over a minute behind MySQL.}
      - eval_time: 35m
        alertname: SideduckReplicationStopped
        exp_alerts:
          - exp_labels: {severity: critical, pod: a}
            exp_annotations: {summary: Sideduck in a is not replicating. /v1/status gives the reason.}
      - eval_time: 35m
        alertname: SideduckTableStale
        exp_alerts:
          - exp_labels: {severity: warning, pod: a, table: shop.orders, state: stale}
            exp_annotations: {summary: shop.orders in a is stale and answers from an old copy.}
      - eval_time: 35m
        alertname: SideduckTableStopped
        exp_alerts:
          - exp_labels: {severity: critical, pod: a, table: shop.docs, state: stopped}
            exp_annotations: {summary: shop.docs in a cannot be copied. /v1/status gives the remedy.}
      - eval_time: 35m
        alertname: SideduckDiskNearlyFull
        exp_alerts:
          - exp_labels: {severity: warning, pod: a}
            exp_annotations: {summary: Less than a tenth of Sideduck's volume in a is free.}
      - eval_time: 35m
        alertname: SideduckTableDiffers
        exp_alerts:
          - exp_labels: {severity: critical, pod: a, table: shop.orders}
            exp_annotations: {summary: shop.orders in a differs from MySQL. Run sideduck verify --repair.}
      - eval_time: 35m
        alertname: SideduckLakeLagging
        exp_alerts:
          - exp_labels: {severity: warning, pod: a}
            exp_annotations: {summary: The lake of a is behind MySQL. /v1/status gives the reason.}
