project(
  'questd',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0',
  default_options: ['c_std=c17', 'buildtype=release', 'warning_level=2', 'b_lto=true', 'b_pie=true'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  # Tables fill structs through offsets.
  '-fno-strict-aliasing',
  # Fused multiply-add would make a result depend on the processor.
  '-ffp-contract=off',
  '-fstack-protector-strong',
  '-Wconversion',
  '-Wformat=2',
  '-Wmissing-prototypes',
  '-Wshadow',
  '-Wstrict-prototypes',
  '-Wvla',
  '-Wno-missing-field-initializers',
  '-Wno-sign-conversion',
  language: 'c',
)
# It needs the optimizer, and would hide calls from the sanitizers.
if get_option('optimization') not in ['0', 'plain'] and get_option('b_sanitize') == 'none'
  add_project_arguments('-U_FORTIFY_SOURCE', '-D_FORTIFY_SOURCE=2', language: 'c')
endif

expat = dependency('expat')
inih = dependency('inih')
jansson = dependency('jansson', version: '>= 2.14')
libpq = dependency('libpq', version: '>= 14', required: get_option('postgres'))
libuv = dependency('libuv')
lua = dependency('lua5.4', 'lua-5.4')
maths = cc.find_library('m')
openssl = dependency('openssl', version: '>= 3')
sodium = dependency('libsodium')
sqlite = dependency('sqlite3', version: '>= 3.37')
systemd = dependency('libsystemd', required: get_option('systemd'))
threads = dependency('threads')
utf8proc = dependency('libutf8proc')
websockets = dependency('libwebsockets')
zlib = dependency('zlib')
zstd = dependency('libzstd')

includes = include_directories('server', '.')
data_dir = get_option('datadir') / 'questd'

# Each layer knows only those above it here. `./dev lint` holds the includes to that.
subdir('server/base')
subdir('server/config')
subdir('server/content')
subdir('server/game')
subdir('db')
subdir('server/save')
subdir('protocol')
subdir('server/net')
subdir('server/daemon')
subcommands = files('server/subcommands.c')
subdir('server/tools')

questd = executable(
  'questd',
  'server/main.c',
  subcommands,
  dependencies: [daemon, tools],
  link_args: ['-Wl,-z,relro', '-Wl,-z,now'],
  install: true,
)
install_subdir('config/games', install_dir: data_dir)
install_data('config/questd.conf', install_dir: data_dir)
subdir('deploy')

subdir('tests/bench')
if not get_option('tests').disabled()
  subdir('tests')
endif
