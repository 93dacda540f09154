protocol_needs = [game]
protocol_library = static_library(
  'protocol',
  files(
    'battle_state.c',
    'close_codes.c',
    'describe.c',
    'event.c',
    'explain.c',
    'frame.c',
    'interest.c',
    'items.c',
    'options.c',
    'patch.c',
    'progress_state.c',
    'queries.c',
    'renewal.c',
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
