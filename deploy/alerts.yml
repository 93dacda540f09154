# Prometheus alert rules for questd. They expect a scrape job named questd.
# docs/operating.md says what to do for each.
groups:
  - name: questd
    rules:
      - alert: QuestdDown
        expr: up{job="questd"} == 0
        for: 1m
        labels: { severity: critical }
        annotations: { summary: The server does not answer. }

      - alert: QuestdRestarting
        expr: changes(process_start_time_seconds{job="questd"}[30m]) >= 3
        labels: { severity: critical }
        annotations: { summary: The server has started three times in half an hour. }

      - alert: QuestdStalled
        expr: questd_stalled == 1
        for: 30s
        labels: { severity: critical }
        annotations: { summary: The game stands still because it cannot save. }

      - alert: QuestdSlowCommits
        expr: >-
          histogram_quantile(0.99, rate(questd_commit_seconds_bucket[5m])) > 0.25
          or increase(questd_stalls_total[30m]) > 0
        for: 10m
        labels: { severity: warning }
        annotations: { summary: "Saving takes over 250 ms, or has stalled lately." }

      - alert: QuestdLagging
        expr: histogram_quantile(0.99, rate(questd_loop_lag_seconds_bucket[5m])) > 0.05
        for: 10m
        labels: { severity: warning }
        annotations: { summary: The loop runs more than a tick late. }

      - alert: QuestdDiskLow
        expr: >-
          questd_disk_free_bytes < 0.1 * questd_disk_size_bytes
          or questd_disk_free_bytes < ignoring (disk) group_left () 2 * questd_database_bytes
        for: 5m
        labels: { severity: critical }
        annotations: { summary: "The {{ $labels.disk }} disk is nearly full." }

      - alert: QuestdWalLarge
        expr: questd_wal_bytes > 2 ^ 30
        for: 30m
        labels: { severity: warning }
        annotations: { summary: The write-ahead log is over 1 GiB. }

      - alert: QuestdBackupFailing
        expr: questd_backup_failing == 1
        for: 10m
        labels: { severity: warning }
        annotations: { summary: Backups fail. }

      - alert: QuestdBackupOld
        expr: time() - questd_backup_newest_timestamp_seconds > 2 * (questd_backup_period_seconds > 0)
        for: 30m
        labels: { severity: critical }
        annotations: { summary: "There is no backup, or the newest is older than two periods." }

      - alert: QuestdReloadFailed
        expr: questd_reload_failing == 1
        for: 10m
        labels: { severity: warning }
        annotations: { summary: The game's files did not load. A restart would fail. }

      - alert: QuestdNearlyFull
        expr: >-
          questd_players >= 0.9 * (questd_players_max > 0)
          or questd_connections >= 0.9 * (questd_connections_max > 0)
        for: 5m
        labels: { severity: warning }
        annotations: { summary: Players or connections are at 90% of their limit. }

      - alert: QuestdDescriptorsLow
        expr: process_open_fds{job="questd"} >= 0.9 * process_max_fds{job="questd"}
        for: 5m
        labels: { severity: warning }
        annotations: { summary: The server is running out of file descriptors. }

      - alert: QuestdCertificateExpiring
        expr: (questd_certificate_expiry_timestamp_seconds > 0) - time() < 7 * 86400
        labels: { severity: warning }
        annotations: { summary: The game port's certificate expires within a week. }

      - alert: QuestdLoginsWaiting
        expr: min_over_time(questd_queue_length{queue="password_hashes"}[1m]) > 64
        for: 4m
        labels: { severity: warning }
        annotations: { summary: Logins by password wait for seconds. }

      - alert: QuestdDroppingClients
        expr: rate(questd_closes_total{code="1013"}[5m]) > 1
        for: 5m
        labels: { severity: warning }
        annotations: { summary: More than one client a second is told to try again later. }

      - alert: QuestdWebhooksFailing
        expr: >-
          increase(questd_webhook_failures_total[1h]) > 0
          and ignoring (queue) questd_queue_length{queue="webhooks"} > 0
        for: 15m
        labels: { severity: warning }
        annotations: { summary: The backend does not accept webhooks. }

      - alert: QuestdWebhooksLost
        expr: increase(questd_webhooks_given_up_total[1h]) > 0
        labels: { severity: critical }
        annotations: { summary: Webhooks were given up. }

      - alert: QuestdAdminTokenRefused
        expr: increase(questd_admin_requests_total{outcome="not_authenticated"}[10m]) > 20
        labels: { severity: warning }
        annotations: { summary: Something keeps calling the admin API with a wrong token. }

      - alert: QuestdLeftClosed
        expr: questd_maintenance + questd_draining > 0
        for: 2h
        labels: { severity: warning }
        annotations: { summary: Players have been kept out for two hours. }

      - alert: QuestdNodeDiffers
        expr: questd_node_differs == 1
        for: 15m
        labels: { severity: warning }
        annotations: { summary: "This node's {{ $labels.in }} is not that of the others." }

      - alert: QuestdZoneUnowned
        expr: questd_zones{owner="none"} > 0
        for: 1m
        labels: { severity: critical }
        annotations: { summary: "A zone has no node, so nobody can enter it." }
