tools_sources += files('db.c')
