net_sources += files('metrics.c')
