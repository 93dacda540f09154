net_sources += files(
  'accepting.c',
  'addresses.c',
  'downloads.c',
  'listeners.c',
  'lobby.c',
  'tls.c',
  'upgrade.c',
  'websocket.c',
)
