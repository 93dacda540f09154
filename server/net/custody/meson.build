net_sources += files('custody.c')
