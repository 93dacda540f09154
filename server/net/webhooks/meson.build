net_sources += files(
  'courier.c',
  'envelope.c',
  'game_events.c',
  'libcurl.c',
  'orphans.c',
  'outbox.c',
  'signing.c',
  'subscriptions.c',
  'webhook_ops.c',
  'webhooks.c',
)
# Its headers only: see libcurl.h.
net_needs += dependency('libcurl', version: '>= 7.87').partial_dependency(compile_args: true, includes: true)
