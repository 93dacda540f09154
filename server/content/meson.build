content_needs = [base]
content_library = static_library(
  'content',
  files(
    'formula.c',
    'formula_builtins.c',
    'formula_compile.c',
    'formula_names.c',
    'formula_parse.c',
    'kinds/combat.c',
    'kinds/items.c',
    'kinds/kinds.c',
    'kinds/numbers.c',
    'kinds/world.c',
    'load.c',
    'path.c',
    'problems.c',
    'reader.c',
    'reader_report.c',
    'script.c',
    'snippet.c',
    'source.c',
    'tags.c',
    'values.c',
  ),
  include_directories: includes,
  dependencies: content_needs,
)
content = declare_dependency(link_with: content_library, include_directories: includes, dependencies: content_needs)
