tools_sources += files(
  'fetch.c',
  'latencies.c',
  'links.c',
  'schedule.c',
  'stream.c',
)
