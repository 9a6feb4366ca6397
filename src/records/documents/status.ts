import type { Data } from '../fields.ts';
import { textsAt } from '../fields.ts';

const HEADINGS = `status|state|decision status|current status|adr status|état|etat|statut|estado|estatus|stato|situação|stav|tila|durum|статус|состояние|ステータス|状態|状态|狀態|상태`;

/** Stems, so that a word matches in any gender and tense. */
const WORDS: Record<string, string> = {
  archived: `super[sc]eded|super[sc]eeded|superseeded|replaced|deprecated|obsolet|archiv|retired|outdated|revoked|reverted|reversed|rescinded|overridden|overturned|expired|sunset|inactive|remplacé|déprécié|obsolète|abrogé|reemplazad|sustituid|superad|substituíd|deprecad|depreciad|descontinuad|ersetzt|abgelöst|veraltet|überholt|sostituit|superat|deprecat|vervangen|verouderd|zastąpion|ersatt|erstattet|заменен|заменён|устарел|廃止|非推奨|置き換え|置換|已取代|已废弃|已弃用|已過時|대체|폐기`,
  rejected: `rejected|declined|withdrawn|abandoned|cancell?ed|denied|discarded|dropped|won.?t (?:do|fix|implement)|rejeté|refusé|abandonné|rechazad|descartad|rejeitad|recusad|abgelehnt|verworfen|zurückgezogen|rifiutat|respint|afgewezen|odrzucon|avvist|отклон|却下|棄却|拒否|不採用|不採択|否決|拒绝|已否决|거부|반려|기각`,
  proposed: `propos|draft|on hold|pending|open\\b|wip\\b|in (?:progress|review|discussion)|under (?:review|discussion|consideration)|rfc\\b|review\\b|deferred|postponed|tbd\\b|undecided|brouillon|en cours|en discussion|propuest|borrador|rascunho|vorgeschlagen|vorschlag|entwurf|bozza|voorgesteld|foreslått|предлож|черновик|提案|検討中|下書き|ドラフト|草案|提议|제안|초안`,
  active: `accept|approved|active\\b|adopted|done\\b|decided|agreed|implement(?:ed|able)|final\\b|ratified|complete|current\\b|provisional|in (?:use|effect|force)|enacted|amended|approuvé|adopté|validé|aceptad|aprobad|aceit|aprovad|akzeptiert|angenommen|beschlossen|entschieden|accettat|approvat|geaccepteerd|goedgekeurd|zaakceptowan|vedtatt|godkjent|принят|утвержд|承認|採用|採択|受理|決定|接受|已通过|已批准|已采纳|승인|채택|수락`,
};

const DENIED = /(\b(not|never|no longer|non|no|não|nicht|pas|не)( \p{L}+)?[ -]|未|不)$/u;
const BEFORE_A_STEP = /(^|\n|→|->|=>|\b(?:now|then|later))[^\p{L}\n]*$/u;
export const IN_PART =
  /\b(part(?:ial|ially|ly|s? of|ie|iellement)|in part|parcial\w*|teilweise)\b|一部|部分/i;
export const SUCCEEDED =
  /\b(?:super[sc]ee?ded|replaced|obsoleted)(?: in part| partially)? (?:by|with|in)\b/i;

function escaped(words: string[]): string[] {
  return words.map((word) => word.toLowerCase().replace(/[^\p{L}\p{N} ]/gu, '.'));
}

/** Tells a document's status from its fields. `more` has a team's own words. */
export function statusReader(more: Data) {
  const heading = new RegExp(
    `^(?:${[HEADINGS, ...escaped(textsAt(more, 'heading'))].join('|')})$`,
    'u',
  );
  const patterns = Object.entries(WORDS).map(([status, words]) => ({
    status,
    pattern: new RegExp(
      `(?<![\\p{sc=Latin}\\p{sc=Cyrillic}])(?:${[...escaped(textsAt(more, status)), words].join('|')})`,
      'gu',
    ),
  }));
  const wordsIn = (text: string) =>
    patterns
      .flatMap(({ status, pattern }) =>
        [...text.matchAll(pattern)].map(({ index }) => ({ status, at: index })),
      )
      .sort((a, b) => a.at - b.at);

  /** Only a clear status makes a record govern. */
  function read(written: string): { status: string; isClear: boolean } {
    const text = written
      .normalize('NFC')
      .toLowerCase()
      .replace(/^\[ \].*$/gm, '')
      .replace(/\[([^[\]]{0,300})\]\([^)]{0,500}\)/g, (_, words, at) => (at === 0 ? words : ''))
      .replaceAll('_', ' ');
    const sentenceAt = (at: number) => text.slice(Math.max(text.lastIndexOf('\n', at), 0), at + 22);
    const all = wordsIn(text);
    const found = all.filter(
      ({ status, at }) => status !== 'archived' || !IN_PART.test(sentenceAt(at)),
    );
    const [first] = found;
    // A template lists the choices.
    if (new Set(found.map(({ status }) => status)).size > 2 && /^[^\n]*[|/,][^\n]*[|/,]/.test(text))
      return { status: 'proposed', isClear: false };
    const succeeded = text.search(SUCCEEDED);
    if (found.some(({ at }) => at === succeeded)) return { status: 'archived', isClear: true };
    // adr-tools replaces the status of some records with their links.
    if (!first)
      return all.length > 0 || /\b(amends|super[sc]edes)/.test(text)
        ? { status: 'active', isClear: true }
        : { status: 'proposed', isClear: false };
    if (DENIED.test(text.slice(0, first.at)))
      return { status: /no longer/.test(text) ? 'archived' : 'proposed', isClear: false };
    // In a history of statuses, the one that is furthest along counts.
    const steps = found.filter(
      ({ at }) => at === first.at || BEFORE_A_STEP.test(text.slice(Math.max(0, at - 40), at)),
    );
    const status =
      ['archived', 'rejected', 'active'].find((one) => steps.some((step) => step.status === one)) ??
      'proposed';
    return {
      status,
      isClear:
        status !== 'active' || !found.some((other) => /archived|rejected/.test(other.status)),
    };
  }

  return { read, isHeading: (name: string) => heading.test(name) };
}
