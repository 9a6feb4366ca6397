import { spawnSync } from 'node:child_process';
import { isSeq, parseDocument } from 'yaml';
import { badInput } from '../../../platform/errors.ts';
import { type Fields, listAt } from '../../../records/fields.ts';
import { readText } from '../../../records/yaml/read.ts';
import { editText } from '../../../records/yaml/write.ts';
import { type Addition, withoutJson, withoutSection } from '../../settings/additions.ts';
import { jsonAt, withJson } from '../../settings/json-file.ts';
import type { Around } from './managers.ts';
import { ALL_HOOKS, GATE_HOOKS, LEFTHOOK_PART, SCRIPTS } from './place.ts';

const MARKS: [string, string] = ['# >>> recon', '# <<< recon'];

/** It does nothing for a teammate who has not run `recon init`. */
function commandFor(hook: string, args: string): string {
  return `f="$(git rev-parse --git-common-dir)/${SCRIPTS}/${hook}"; test ! -f "$f" || sh "$f" ${args}`.trim();
}

function byHand(config: string, what: string): never {
  throw badInput(`Recon cannot edit ${config}. Add ${what} to it yourself.`);
}

const EXTENDS: Fields = {
  extends: { type: 'list', item: { type: 'text', about: '' }, identity: String, about: '' },
};

export function forLefthook(config: string, hooks: string[]): Addition[] {
  // On Windows, lefthook puts the command between double quotes as it is. So the path is kept whole without any.
  const entryFor = (hook: string) =>
    `${hook}:\n  commands:\n    recon:\n      run: IFS=; set -f; ${commandFor(hook, '{0}').replaceAll('"', '')}\n`;
  const tomlLine = `extends = ["${LEFTHOOK_PART}"]\n`;
  const withParts = (text: string, change: (parts: string[]) => string[]) => {
    const orAbsent = (parts: string[]) => (parts.length > 0 ? parts : undefined);
    if (config.includes('.json')) {
      const parts = [jsonAt(text, config, ['extends']) ?? []].flat().map(String);
      return withJson(text, ['extends'], orAbsent(change(parts)));
    }
    const { data } = readText(EXTENDS, text).content;
    return editText(EXTENDS, text, {
      ...data,
      extends: orAbsent(change(listAt(data, 'extends').map(String))),
    });
  };
  const link: Addition = {
    path: config,
    add(text = '') {
      if (text.includes(LEFTHOOK_PART)) return text;
      if (!config.endsWith('.toml')) return withParts(text, (parts) => [...parts, LEFTHOOK_PART]);
      return /^\s*extends\s*=/m.test(text)
        ? byHand(config, `"${LEFTHOOK_PART}" under "extends"`)
        : tomlLine + text;
    },
    remove(text) {
      if (config.endsWith('.toml') || !text.includes(LEFTHOOK_PART))
        return text.replace(tomlLine, '');
      return withParts(text, (parts) => parts.filter((one) => one !== LEFTHOOK_PART));
    },
  };
  // A teammate's gate stays in the shared file, where it does nothing for those who did not ask for it.
  const add = (text = '') => {
    const wanted = ALL_HOOKS.filter((hook) => hooks.includes(hook) || text.includes(`${hook}:`));
    const isCurrent = wanted.every((hook) => text.includes(`${hook}:`)) && !text.includes('"$(git');
    return isCurrent
      ? text
      : `# Written by \`recon hooks install\`. ${config} extends this file.\n${wanted.map(entryFor).join('')}`;
  };
  return [link, { path: LEFTHOOK_PART, add, remove: () => '' }];
}

/** Before version 3.2, pre-commit refuses the stages that are named after their hooks. */
function hasOldStages({ repository: { env } }: Around): boolean {
  const { stdout } = spawnSync('pre-commit', ['--version'], { env, encoding: 'utf8' });
  return /^pre-commit ([0-2]\.|3\.[01]\.)/.test(stdout ?? '');
}

const PRE_COMMIT_ARGS: Record<string, string> = {
  'post-checkout': '$PRE_COMMIT_FROM_REF $PRE_COMMIT_TO_REF $PRE_COMMIT_CHECKOUT_TYPE',
  'post-rewrite': '$PRE_COMMIT_REWRITE_COMMAND',
};

/** pre-commit installs only the hooks that it is asked for, so the others need no entry. */
export function forPreCommit(config: string, hooks: string[], around: Around): Addition[] {
  const entryFor = (hook: string) => [
    `    - id: recon-${hook}`,
    '      name: recon',
    `      entry: sh -c '${commandFor(hook, PRE_COMMIT_ARGS[hook] ?? '')}'`,
    '      language: system',
    `      stages: [${GATE_HOOKS.includes(hook) && hasOldStages(around) ? hook.slice('pre-'.length) : hook}]`,
    '      always_run: true',
    '      pass_filenames: false',
    '      verbose: true',
  ];
  const remove = (text: string) => withoutSection(text, MARKS);
  const add = (original = '') => {
    const has = (hook: string) => original.includes(`id: recon-${hook}`);
    const text = remove(original);
    const document = parseDocument(text);
    const declared = String(document.get('default_install_hook_types') ?? '');
    const needed = hooks.filter(
      (hook) => GATE_HOOKS.includes(hook) || around.owned.includes(hook) || declared.includes(hook),
    );
    if (needed.every(has)) return original;
    const repos = document.get('repos');
    if (!isSeq(repos) || repos.flow || !repos.range || document.errors.length > 0) {
      return byHand(
        config,
        `a local hook that runs \`sh -c '${commandFor(needed[0] ?? '', '')}'\``,
      );
    }
    // Ahead of the others, since their end is hard to tell from the comments that follow.
    const at = text.lastIndexOf('\n', repos.range[0]) + 1;
    const entries = ALL_HOOKS.filter((hook) => needed.includes(hook) || has(hook)).flatMap(
      entryFor,
    );
    const indent = text.slice(at, repos.range[0]);
    const lines = [MARKS[0], '- repo: local', '  hooks:', ...entries, MARKS[1]];
    const newline = text.includes('\r\n') ? '\r\n' : '\n';
    return (
      text.slice(0, at) + lines.map((line) => indent + line + newline).join('') + text.slice(at)
    );
  };
  return [{ path: config, add, remove }];
}

export function forSimpleGitHooks(config: string, hooks: string[]): Addition[] {
  const own = (hook: string) => `(${commandFor(hook, '"$@"')}) || exit 1`;
  const keysOf = (hook: string) =>
    config === 'package.json' ? ['simple-git-hooks', hook] : [hook];
  const commandIn = (text: string, hook: string) =>
    String(jsonAt(text, config, keysOf(hook)) ?? '');
  const isCode = !config.endsWith('.json');
  const add = (original = '') =>
    hooks.reduce((text, hook) => {
      if (text.includes(`/${SCRIPTS}/${hook}`)) return text;
      if (isCode)
        return byHand(
          config,
          `\`${own(hook)}\` as the ${hook} command, and likewise for ${hooks.filter((other) => other !== hook).join(', ')},`,
        );
      return withJson(
        text,
        keysOf(hook),
        [own(hook), commandIn(text, hook)].filter(Boolean).join('; '),
      );
    }, original);
  const remove = (original: string) =>
    (isCode ? [] : ALL_HOOKS).reduce((text, hook) => {
      const command = commandIn(text, hook);
      if (!command.startsWith(own(hook))) return text;
      const rest = command.slice(own(hook).length + '; '.length);
      return rest ? withJson(text, keysOf(hook), rest) : withoutJson(text, config, keysOf(hook));
    }, original);
  return [{ path: config, add, remove }];
}
