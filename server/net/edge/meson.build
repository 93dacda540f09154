net_sources += files(
  'accepting.c',
  'addresses.c',
  'downloads.c',
  'listeners.c',
  'lobby.c',
  'tls.c',
  'unread.c',
  'upgrade.c',
  'websocket.c',
)
