protocol_needs = [game]
protocol_library = static_library(
  'protocol',
  files(
    'describe.c',
    'event.c',
    'explain.c',
    'frame.c',
    'interest.c',
    'items.c',
    'patch.c',
    'queries.c',
    'request.c',
    'shop_list.c',
    'state.c',
    'things.c',
    'views.c',
  ),
  include_directories: includes,
  dependencies: protocol_needs,
)
protocol = declare_dependency(link_with: protocol_library, include_directories: includes, dependencies: protocol_needs)
