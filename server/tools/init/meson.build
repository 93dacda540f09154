# The files of `questd init`, as rows of C. A dot at the start of a name is stored as `dot-`.
rows = ''
foreach name : [
  'game.json',
  'items.json',
  'abilities.json',
  'world.json',
  'questd.conf',
  'tests/first.scenario',
  'dot-gitignore',
  'dot-vscode/settings.json',
]
  text = import('fs').read('template' / name).replace('\\', '\\\\').replace('"', '\\"').replace('\n', '\\n')
  rows += '{"' + name.replace('dot-', '.') + '", "' + text + '"},\n'
endforeach
configure_file(input: 'template.inc.in', output: 'template.inc', configuration: {'ROWS': rows})
