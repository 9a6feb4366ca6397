/** A directive, with its continued lines and the comments that start on them. */
const DIRECTIVE =
  /^[ \t]*#[ \t]*(\w*)((?:\\\r?\n|"[^"\n]{0,2000}"|\/\*[\s\S]{0,5000}?\*\/|\/\/.*|.)*)/gm;
const CONDITIONAL = /^(if|ifdef|ifndef|elif|elseif|else|endif)$/;
const MAX_NESTING = 100;

function blankCode(text: string): string {
  return text.replace(
    /"[^"\n]{0,2000}"|(\/\*[\s\S]{0,5000}?\*\/|\/\/.*)|[^\n"/]+|./g,
    (part, comment) => (comment ? part : ' '.repeat(part.length)),
  );
}

/** Whether a branch is made of whole declarations or statements. */
function standsAlone(branch: string): boolean {
  const code = branch
    .replace(/\/\*[\s\S]{0,5000}?\*\/|\/\/.*|"(?:\\.|[^"\\\n]){0,2000}"|'\\?.'/g, '')
    .trim();
  const surplus = code.replace(/[^({]/g, '').length - code.replace(/[^)}]/g, '').length;
  return surplus === 0 && /(^|[;}])$/.test(code.slice(-1)) && !/^([{};]|=>)/.test(code);
}

/**
 * A grammar knows `#if` only around whole declarations. So the directives go, and of branches that
 * do not parse one after the other, the first stays. Every offset stays the same.
 */
export function withoutDirectives(source: string, isDirective: RegExp = /^/): string {
  const groups: { off: boolean; text: string }[][] = [[{ off: false, text: '' }]];
  const append = (text: string) => {
    const branch = groups.at(-1)?.at(-1);
    if (branch) branch.text += text;
  };
  const close = () => {
    const branches = groups.pop() ?? [];
    const live = branches.filter(({ off }) => !off);
    const kept =
      live.length < 2 || live.every(({ text }) => standsAlone(text)) ? live : live.slice(0, 1);
    for (const branch of branches)
      append(kept.includes(branch) ? branch.text : blankCode(branch.text));
  };
  let done = 0;
  for (const { 0: whole, 1: word = '', 2: rest = '', index } of source.matchAll(DIRECTIVE)) {
    if (!CONDITIONAL.test(word) && !isDirective.test(word)) continue;
    append(source.slice(done, index) + blankCode(whole));
    done = index + whole.length;
    if (!CONDITIONAL.test(word)) continue;
    const branch = { off: /^\s+(0|false)\s*($|\/)/.test(rest), text: '' };
    if (word.startsWith('if')) {
      if (groups.push([branch]) > MAX_NESTING) return source;
    } else if (groups.length > 1 && word === 'endif') close();
    else if (groups.length > 1) groups.at(-1)?.push(branch);
  }
  append(source.slice(done));
  while (groups.length > 1) close();
  return groups[0]?.[0]?.text ?? source;
}
