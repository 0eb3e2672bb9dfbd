apiVersion: 1
providers:
  - name: Rulewheel
    type: file
    options:
      path: /etc/grafana/dashboards
