node = find_program('node', required: get_option('tests'))
if not node.found()
  subdir_done()
endif

disk_faults = shared_module(
  'disk_faults',
  'support/disk_faults.c',
  override_options: ['b_sanitize=none', 'b_lto=false'],
)

e2e_env = test_env
e2e_env.set('QUESTD', questd.full_path())
e2e_env.set('QUESTD_BUILD', meson.project_build_root())
e2e_env.set('QUESTD_DISK_FAULTS', disk_faults.full_path())
# Where Debian keeps ws, which only Debian's own Node finds unaided.
e2e_env.append('NODE_PATH', '/usr/share/nodejs')

# Sanitizers would show nothing new of these, and dotnet, a browser and a second build are slow.
release_only = ['console', 'csharp', 'godot_addon', 'godot_conformance', 'package', 'playground', 'sandbox']

# After adding a file, run `meson setup --reconfigure`.
found = run_command('find', meson.current_source_dir(), '-maxdepth', '1', '-name', '*.test.js', check: true)
foreach file : found.stdout().strip().split('\n')
  topic = import('fs').name(file).split('.')[0]
  if get_option('b_sanitize') == 'none' or topic not in release_only
    test(topic, node, args: file, depends: [questd, disk_faults], env: e2e_env, suite: 'e2e', timeout: 900)
  endif
endforeach
