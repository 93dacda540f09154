net_sources += files('webhooks.c')
