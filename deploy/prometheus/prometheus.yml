global:
  scrape_interval: 15s
  evaluation_interval: 15s

# Alerts show on Prometheus's own page. To be told of them, add your Alertmanager under `alerting`.
rule_files:
  - alerts.yml

scrape_configs:
  # By DNS, so that every replica is found.
  - job_name: rulewheel-worker
    dns_sd_configs:
      - names: [worker]
        type: A
        port: 8378
        refresh_interval: 15s

  - job_name: rulewheel-serve
    static_configs:
      - targets: ["serve:8377"]
