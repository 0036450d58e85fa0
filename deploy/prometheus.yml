# Prometheus scraping several phones on one computer. Give each phone a port of its own first:
#   deploy/android -s 1A2B3C --port 8081 --no-open
#   deploy/android -s 4D5E6F --port 8082 --no-open
#   prometheus --config.file=deploy/prometheus.yml --web.listen-address=127.0.0.1:9090
global:
  scrape_interval: 15s

scrape_configs:
  - job_name: hwscope
    static_configs:
      # `device` is the model, so `instance` is what tells two phones of one model apart.
      - targets: ['127.0.0.1:8081']
        labels: { instance: '1A2B3C' }
      - targets: ['127.0.0.1:8082']
        labels: { instance: '4D5E6F' }
