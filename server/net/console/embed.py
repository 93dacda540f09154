#!/usr/bin/env python3
"""Writes the playground and the JavaScript SDK as the C table of playground_files.h."""
import hashlib
import sys
from pathlib import Path

# Each is served under this path, so that relative imports work as they do on disk.
FOLDERS = ['playground', 'js/src']
TYPES = {'.html': 'text/html', '.css': 'text/css', '.js': 'text/javascript', '.svg': 'image/svg+xml'}


def entry(clients, file):
    path = '/' + file.relative_to(clients).as_posix()
    if path == '/playground/index.html':
        path = '/'
    data = file.read_bytes()
    lines = ['"' + ''.join(f'\\{byte:03o}' for byte in line) + '"' for line in data.splitlines(True)]
    text = '\n'.join(lines) or '""'
    tag = hashlib.sha256(data).hexdigest()[:16]
    return f'{{"{path}", "{TYPES[file.suffix]}; charset=utf-8", "{tag}",\n{text}, {len(data)}}},\n'


def main(clients, output, depfile):
    roots = [clients / folder for folder in FOLDERS]
    found = sorted(path for root in roots for path in root.rglob('*') if not path.name.startswith('.'))
    files = [path for path in found if path.suffix in TYPES]
    output.write_text(
        '#include "net/playground_files.h"\n\nconst struct playground_file playground_files[] = {\n'
        + ''.join(entry(clients, file) for file in files)
        + '{0}};\n'
    )
    # A folder changes when a file is added to it.
    inputs = roots + [path for path in found if path.is_dir()] + files
    depfile.write_text(f'{output}: ' + ' '.join(str(path).replace(' ', '\\ ') for path in inputs) + '\n')


main(*map(Path, sys.argv[1:]))
