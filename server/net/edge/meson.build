net_sources += files('addresses.c', 'downloads.c', 'listeners.c', 'websocket.c')
