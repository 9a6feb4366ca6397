import type { Language, Reader } from '../model/language.ts';
import { BY_PATH, dialectsOf, TEST_FOLDER } from '../shared-reader/language.ts';

function format(
  name: string,
  endings: string,
  loadReader: () => Promise<Reader>,
  traits: Partial<Language> = {},
): Language {
  return {
    name,
    dialects: dialectsOf(name, endings),
    bytesPerMs: 4000,
    isTest: (path) => TEST_FOLDER.test(path),
    loadReader,
    data: true,
    ...traits,
  };
}

const schemas = () => import('./schemas.ts');
const keys = () => import('./keys.ts');

/** Their parts are in the index, as the symbols of code are. */
export const INDEXED_FORMATS: Language[] = [
  format('prisma', '.prisma', async () => (await schemas()).prisma),
  format('protobuf', '.proto', async () => (await schemas()).protobuf, { imports: BY_PATH }),
  format('graphql', '.graphql .graphqls .gql', async () => (await schemas()).graphql, {
    title: 'GraphQL',
  }),
  format('sql', '.sql', async () => (await import('./sql.ts')).sql, { title: 'SQL' }),
  format('dockerfile', '.dockerfile', async () => (await import('./dockerfile.ts')).dockerfile, {
    fileNames: /^(Docker|Container)file(?!.*\.(md|dockerignore)$)([.-]|$)/,
  }),
];

/** There are too many of these to read them all, so each is read when something names it. */
export const FORMATS_ON_DEMAND: Language[] = [
  format('markdown', '.md .markdown', async () => (await import('./markdown.ts')).markdown),
  format('json', '.json .jsonc', async () => (await keys()).json),
  format('yaml', '.yaml .yml', async () => (await keys()).yaml, { bytesPerMs: 700 }),
  format('toml', '.toml', async () => (await keys()).toml, { bytesPerMs: 700 }),
];
