net_sources += files(
  'allotment.c',
  'cluster.c',
  'handover.c',
  'post.c',
  'routing.c',
  'visits.c',
  'waits.c',
  'zoning.c',
)
