import { depthOf } from '../../operations/flows/feature-model.ts';
import { counted } from '../../platform/wording.ts';
import { pathwayList, statedLines } from '../parts/flow-text.ts';
import { andMore, columns, firstOf, indent, paragraphs, section } from '../parts/lines.ts';
import { recordLines } from '../parts/record-text.ts';
import { bold, dim } from '../parts/terminal.ts';
import type { Views } from './view.ts';

export const views = {
  'features add': statedLines,
  'features list'({ features }, { limit }) {
    const lineOf = ({ code, name, pathways }: (typeof features)[number]) => {
      const size = pathways.length > 0 ? dim(` (${counted(pathways.length, 'pathway')})`) : '';
      return indent(`${code} ${name}${size}`, depthOf(code));
    };
    return features.length > 0
      ? firstOf(features, limit, lineOf, '--limit')
      : 'No features. `recon features suggest` drafts some.';
  },
  'features show'(feature) {
    const traced = new Set(feature.pathways.map(({ entry }) => entry.ref));
    const idle = feature.entry_points.filter((ref) => !traced.has(ref));
    return paragraphs(
      `${feature.code} ${bold(feature.name)} (${feature.tier})`,
      feature.description || undefined,
      section(
        bold('Parts'),
        feature.parts.map(({ code, name }) => `${code} ${name}`),
      ),
      feature.pathways.length > 0 && pathwayList(feature.pathways, 50),
      section(bold('With no known outcome'), idle),
      section(
        bold('Governed by'),
        feature.decisions.map((record) => recordLines(record)),
      ),
    );
  },
  'features suggest'(result) {
    if ('records' in result) return statedLines(result);
    const { drafts } = result;
    const text = firstOf(drafts, 50, ({ name, children }) =>
      section(bold(name), [
        columns(
          children.slice(0, 30).map((child) => [child.name, dim(child.entry_points.join(', '))]),
        ),
        andMore(children.length - 30),
      ]),
    );
    return drafts.length > 0
      ? [text, dim('--write records these.')]
      : 'Every entry point has a feature.';
  },
  'features export'(result, { check }) {
    const changed = [...result.written, ...result.removed];
    return changed.length > 0
      ? section(
          check
            ? `Out of date in ${result.folder}; run \`recon features export\`:`
            : `Updated in ${result.folder}:`,
          firstOf(changed, 20, (name) => name),
        )
      : `${result.folder} is up to date.`;
  },
} satisfies Views;
