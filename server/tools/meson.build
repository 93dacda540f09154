tools_needs = [net]
tools_library = static_library(
  'tools',
  files(
    'catalog.c',
    'check.c',
    'cli.c',
    'ctl.c',
    'db.c',
    'eval.c',
    'scenario/expect.c',
    'scenario/stage.c',
    'scenario/steps.c',
    'scenario/words.c',
    'test.c',
    'types.c',
    'types/csharp.c',
    'types/gdscript.c',
    'types/source.c',
    'types/typescript.c',
  ),
  include_directories: includes,
  dependencies: tools_needs,
)
tools = declare_dependency(link_with: tools_library, include_directories: includes, dependencies: tools_needs)

write_reference = executable(
  'write-reference',
  files(
    'reference/config_page.c',
    'reference/content_page.c',
    'reference/fields.c',
    'reference/main.c',
    'reference/protocol_page.c',
  ),
  dependencies: tools,
)
