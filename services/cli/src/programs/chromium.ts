import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { asRoot } from '#platform';
import { findProgram, libraryPath, onPath } from './program.js';

const WRAPPER = 'chromium';

const FONTS = `<fontconfig>
  <dir prefix="relative">usr/share/fonts</dir>
  <dir>/usr/share/fonts</dir>
  <cachedir prefix="xdg">fontconfig</cachedir>
  <alias><family>monospace</family><prefer><family>DejaVu Sans Mono</family></prefer></alias>
  <alias><family>sans-serif</family><prefer><family>DejaVu Sans</family></prefer></alias>
</fontconfig>
`;

/** Debian's own launcher only knows the system's paths. */
function wrapper(root: string): string {
  return `#!/bin/sh
root=$(dirname "$(readlink -f "$0")")
export LD_LIBRARY_PATH="$root/usr/lib/chromium:${libraryPath(root, '$root')}"
export FONTCONFIG_FILE="$root/fonts.conf"
exec "$root/usr/lib/chromium/chromium" "$@"
`;
}

/** The browser that the tests drive. */
export async function findChromium(cache: string): Promise<string> {
  const { path } = await findProgram(
    {
      name: 'chromium',
      title: 'Chromium',
      installed: () => ['chromium', 'chromium-browser'].flatMap(onPath),
      unpacked: (root) => [join(root, WRAPPER)],
      fits: (version) => version.includes('Chromium'),
      async unpack(apt, root) {
        await apt.update();
        await apt.downloadWithMissingDependencies(['chromium', 'chromium-common', 'fonts-dejavu-core']);
        await apt.unpackInto(root);
        await writeFile(join(root, 'fonts.conf'), FONTS);
        await writeFile(join(root, WRAPPER), wrapper(root), { mode: 0o755 });
      },
      advice: `Run \`${asRoot('apt-get install chromium')}\`, or set ADJUTANT_CHROMIUM.`,
    },
    cache,
  );
  return path;
}
