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
/** What may follow the word of a later step: the rest of that word, a date, and the one document that took over. */
const AFTER_A_STEP =
  /^\p{L}*(?:[^\p{L}\n]|\b(?:on|in|at|as of|since|by|with|adr|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\p{L}{0,6}\b)*(?:\n|$)/u;
const OF_SOMETHING_ELSE =
  /(?<!\b(?:this|the) (?:adr|decision|document|record|proposal)|\bit|^)\s(?:is|are|was|were|ha(?:s|ve) been)\s$|\b(?:section|clause|point|decision|§)\s?#?\d\S*\s$/;
/** In a list of stages: one that has not been reached. */
const NOT_REACHED =
  /^\p{L}*[ \t|:]*(?:❌|🚧|⏳|⬜|☐|✗|✘|❎|🔲|:x:|:construction:|no\b|not yet|pending)/u;
export const IN_PART =
  /\b(part(?:ial|ially|ly|s? of|ie|iellement)|in parts?|parcial\w*|teilweise)\b|一部|部分/i;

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

  /** The first word is the status, and what follows only qualifies it. Only a clear status makes a record govern. */
  function read(written: string): { status: string; isClear: boolean } {
    const text = written
      .normalize('NFC')
      .toLowerCase()
      .replace(/^\[ \].*$/gm, '')
      .replace(/\[([^[\]]{0,300})\]\([^)]{0,500}\)/g, (_, words, at) => (at === 0 ? words : ''))
      .replaceAll('_', ' ');
    const sentenceAt = (at: number) => text.slice(Math.max(text.lastIndexOf('\n', at), 0), at + 22);
    const listed = wordsIn(text);
    const all = listed.filter(({ at }) => !NOT_REACHED.test(text.slice(at, at + 40)));
    if (listed.length > 0 && all.length === 0) return { status: 'proposed', isClear: true };
    // In "the wiki page is superseded", that word is about something else.
    const isOfAPart = (at: number) =>
      IN_PART.test(sentenceAt(at)) || OF_SOMETHING_ELSE.test(text.slice(Math.max(0, at - 80), at));
    const found = all.filter(({ status, at }) => status !== 'archived' || !isOfAPart(at));
    const [first] = found;
    // A template lists the choices.
    const choices = new Set(
      found
        .filter(({ at }) => /(^|[|/,{[(<]|\bor)\W*$/.test(text.slice(0, at)))
        .map(({ status }) => status),
    );
    if (choices.size > 2 && /^[^\n]*[|/,][^\n]*[|/,]/.test(text))
      return { status: 'proposed', isClear: false };
    // adr-tools replaces the status of some records with their links.
    if (!first)
      return all.length > 0 || /\b(amends|super[sc]edes)/.test(text)
        ? { status: 'active', isClear: true }
        : { status: 'proposed', isClear: false };
    if (DENIED.test(text.slice(0, first.at)))
      return { status: /no longer/.test(text) ? 'archived' : 'proposed', isClear: false };
    // In a history of statuses, the one that is furthest along counts. A step that retires says nothing else.
    const steps = found.filter(
      ({ status, at }) =>
        at === first.at ||
        (BEFORE_A_STEP.test(text.slice(Math.max(0, at - 40), at)) &&
          (status === 'active' || AFTER_A_STEP.test(text.slice(at, at + 200)))),
    );
    const status = ['archived', 'rejected', 'active'].find((one) =>
      steps.some((step) => step.status === one),
    );
    // What was accepted before it was retired, and after too, holds again in either order of time.
    const stems = steps.map(({ at }) => text.slice(at, at + 5));
    const retired = steps.flatMap((step, at) => (step.status === status ? at : []));
    const isBack = steps
      .slice(0, retired[0])
      .some(
        (step, at) =>
          step.status === 'active' && stems.lastIndexOf(stems[at] ?? '') > (retired.at(-1) ?? 0),
      );
    if (isBack) return { status: 'active', isClear: true };
    return { status: status ?? 'proposed', isClear: true };
  }

  return { read, isHeading: (name: string) => heading.test(name) };
}
