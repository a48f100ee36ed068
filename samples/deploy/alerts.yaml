# Prometheus alert rules for the metrics of `poolscope watch --prometheus`.
groups:
  - name: poolscope
    rules:
      # watch has already confirmed a finding, so a critical one needs no `for`.
      - alert: ThreadPoolCritical
        expr: poolscope_finding{severity="critical"} > 0
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.rule }} in {{ $labels.program }} {{ $labels.pool }} on {{ $labels.instance }}"
          description: Run `poolscope check` on the process, or on its capture if it has been restarted.
      - alert: ThreadPoolWarning
        expr: poolscope_finding{severity="warning"} > 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.rule }} in {{ $labels.program }} {{ $labels.pool }} on {{ $labels.instance }}"
      - alert: ThreadPoolNearlyFull
        expr: avg_over_time((poolscope_pool_busy_threads / (poolscope_pool_limit_threads > 1))[15m:1m]) > 0.9
          and on (instance, program, replica, pool) poolscope_pool_queued_tasks > 0
        for: 15m
        labels: {severity: info}
        annotations:
          summary: "{{ $labels.pool }} of {{ $labels.program }} on {{ $labels.instance }} has little room left"
          description: Run `poolscope size` on the process.
      - alert: PoolscopeCannotTell
        expr: poolscope_status == 3
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "poolscope cannot check {{ $labels.program }} on {{ $labels.instance }}"
      # node_exporter goes on serving the last file after watch has stopped.
      - alert: PoolscopeStale
        expr: time() - poolscope_last_run_timestamp_seconds > 120
        labels: {severity: warning}
        annotations:
          summary: "poolscope watch has stopped on {{ $labels.instance }}"
