base_needs = [jansson, utf8proc, maths, threads, dependency('dl')]
base_library = static_library(
  'base',
  files(
    'arena.c',
    'buffer.c',
    'encoding.c',
    'error.c',
    'files.c',
    'grid.c',
    'id_map.c',
    'json_diff.c',
    'json_plain.c',
    'json_reader.c',
    'json_writer.c',
    'library.c',
    'log.c',
    'memory.c',
    'name_map.c',
    'number.c',
    'text.c',
    'thread.c',
    'timers.c',
  ),
  include_directories: includes,
  dependencies: base_needs,
)
base = declare_dependency(link_with: base_library, include_directories: includes, dependencies: base_needs)
