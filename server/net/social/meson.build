net_sources += files('mail.c', 'social.c', 'wire.c')
