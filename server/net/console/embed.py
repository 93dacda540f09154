#!/usr/bin/env python3
"""Writes a site, the playground or the console, as its C table in embedded_files.h."""
import hashlib
import sys
from pathlib import Path

# Each is served under this path, so that relative imports work as they do on disk.
SITES = {
    'playground': ['playground', 'js/src'],
    'console': ['console', 'playground/icon.svg', 'playground/ui/dom.js'],
}
TYPES = {'.html': 'text/html', '.css': 'text/css', '.js': 'text/javascript', '.svg': 'image/svg+xml'}


def entry(clients, file):
    path = '/' + file.relative_to(clients).as_posix()
    if file.name == 'index.html':
        path = '/'
    data = file.read_bytes()
    lines = ['"' + ''.join(f'\\{byte:03o}' for byte in line) + '"' for line in data.splitlines(True)]
    text = '\n'.join(lines) or '""'
    tag = hashlib.sha256(data).hexdigest()[:16]
    return f'{{"{path}", "{TYPES[file.suffix]}; charset=utf-8", "{tag}",\n{text}, {len(data)}}},\n'


def main(site, clients, output, depfile):
    roots = [clients / part for part in SITES[site]]
    found = sorted(path for root in roots for path in [root, *root.rglob('*')] if not path.name.startswith('.'))
    files = [path for path in found if path.suffix in TYPES]
    output.write_text(
        f'#include "net/embedded_files.h"\n\nconst struct embedded_file {site}_files[] = {{\n'
        + ''.join(entry(clients, file) for file in files)
        + '{0}};\n'
    )
    # A folder changes when a file is added to it.
    inputs = [path for path in found if path.is_dir()] + files
    depfile.write_text(f'{output}: ' + ' '.join(str(path).replace(' ', '\\ ') for path in inputs) + '\n')


main(sys.argv[1], *map(Path, sys.argv[2:]))
