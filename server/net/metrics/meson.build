net_sources += files('exposition.c', 'histogram.c', 'metrics.c', 'report.c', 'survey.c')
