import { asRecord } from '../../platform/json.ts';
import { baseName, folderOf, joinPath } from '../../platform/paths.ts';
import { parseToml } from '../model/toml.ts';

/** A folder on the module path, or with `name`, the folder of that one package. */
export interface Root {
  folder: string;
  name: string;
}

/** Where each build tool's settings in pyproject.toml list the folders that hold packages. */
const ROOT_KEYS = [
  'poetry.packages.from',
  'setuptools.packages.find.where',
  'pytest.ini_options.pythonpath',
  'pytest.pythonpath',
  'pdm.build.package-dir',
  'maturin.python-source',
  'uv.build-backend.module-root',
  'hatch.build.sources',
  'hatch.build.targets.wheel.sources',
];

/** And where they list the packages' own folders. */
const PACKAGE_KEYS = ['hatch.build.packages', 'hatch.build.targets.wheel.packages'];

function valuesAt(value: unknown, keys: string[]): unknown[] {
  const [key, ...rest] = keys;
  const items = [value ?? []].flat();
  return key === undefined ? items : items.flatMap((item) => valuesAt(asRecord(item)?.[key], rest));
}

/** One that does not parse declares no root. A module that may then be anywhere is unexplained. */
function ofPyproject(text: string): Root[] {
  const { tool } = parseToml(text) ?? {};
  const at = (key: string) => valuesAt(tool, key.split('.'));
  const textsAt = (key: string) => at(key).filter((value) => typeof value === 'string');
  const named = Object.entries(asRecord(at('setuptools.package-dir')[0]) ?? {});
  return [
    ...[...ROOT_KEYS.flatMap(textsAt), ...PACKAGE_KEYS.flatMap(textsAt).map(folderOf)].map(
      (folder) => ({ folder, name: '' }),
    ),
    ...named.map(([name, folder]) => ({ name, folder: String(folder) })),
  ];
}

/** `package_dir` holds lines such as `= src` and `ledger = back/ledger`. */
function ofSetupCfg(text: string): Root[] {
  const value = /^package_dir[ \t]*=(.*(?:\r?\n[ \t]+.*)*)/m.exec(text)?.[1] ?? '';
  return value.split('\n').flatMap((line) => {
    const [name = '', folder] = line.split('=').map((part) => part.trim());
    return folder ? [{ name, folder }] : [];
  });
}

function ofSetupPy(text: string): Root[] {
  const value = /\bpackage_dir\s*=\s*\{([^}]{0,2000})\}/.exec(text)?.[1] ?? '';
  const pairs = [...value.matchAll(/["']([\w.]*)["']\s*:\s*["']([^"']*)["']/g)];
  return pairs.map(([, name = '', folder = '']) => ({ name, folder }));
}

const READERS: Record<string, (text: string) => Root[]> = {
  'pyproject.toml': ofPyproject,
  'setup.cfg': ofSetupCfg,
  'setup.py': ofSetupPy,
};

/** The roots that a manifest declares, with their folders from the top level. */
export function rootsDeclaredBy(path: string, text: string): Root[] {
  return (READERS[baseName(path)]?.(text) ?? []).flatMap(({ name, folder: written }) => {
    const folder = joinPath(folderOf(path), written);
    return folder === undefined ? [] : [{ name, folder }];
  });
}
