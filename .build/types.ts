/**
 * Writes `dist/index.d.cts`, the library's types. Inputs come from the operations' declarations and
 * results from the compiler, written out so that a consumer needs no other package's types.
 */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { loadOperation, OPERATION_NAMES } from '../src/operations/catalogue.ts';
import type { Parameter } from '../src/operations/contract/inputs.ts';
import { camelCase } from '../src/platform/wording.ts';

const PROJECT = join(import.meta.dirname, '..');
const { config } = ts.readConfigFile(join(PROJECT, 'tsconfig.json'), ts.sys.readFile);
const { options } = ts.parseJsonConfigFileContent(config, ts.sys, PROJECT);
const sources = ['operations/catalogue.ts', 'platform/errors.ts'].map((path) =>
  join(PROJECT, 'src', path),
);
const program = ts.createProgram(sources, options);
const checker = program.getTypeChecker();

function exportedType(name: string): ts.Type {
  const modules = sources.flatMap(
    (path) => checker.getSymbolAtLocation(program.getSourceFile(path) as ts.SourceFile) ?? [],
  );
  const symbol = modules
    .flatMap((module) => checker.getExportsOfModule(module))
    .find((one) => one.name === name);
  return checker.getDeclaredTypeOfSymbol(symbol as ts.Symbol);
}

const comment = (text: string) =>
  text ? `/** ${text.replaceAll('*/', '*\\/').replace(/\s+/g, ' ')} */\n` : '';
const names = new Map<ts.Type, string>();
const declarations: string[] = [];

/** Only the project's own interfaces and aliases keep their names. */
function ownName(type: ts.Type): string | undefined {
  const symbol = type.aliasSymbol ?? (type.isClassOrInterface() ? type.symbol : undefined);
  const isOwn = symbol?.declarations?.[0]
    ?.getSourceFile()
    .fileName.startsWith(join(PROJECT, 'src'));
  return isOwn && !type.aliasTypeArguments ? symbol?.name : undefined;
}

function written(type: ts.Type): string {
  const wanted = ownName(type);
  if (wanted === undefined) return writtenOut(type);
  if (!names.has(type)) {
    const twins = [...names.keys()].filter((other) => ownName(other) === wanted).length;
    const name = twins > 0 ? `${wanted}${twins + 1}` : wanted;
    names.set(type, name);
    declarations.push(`export type ${name} = ${writtenOut(type)};\n`);
  }
  return names.get(type) ?? wanted;
}

function writtenOut(type: ts.Type): string {
  if (type.isUnion()) {
    const parts = type.types.map(written).join(' | ');
    return parts.replace('false | true', 'boolean');
  }
  if (checker.isArrayType(type) || checker.isTupleType(type)) {
    const items = checker.getTypeArguments(type as ts.TypeReference).map(written);
    return checker.isTupleType(type) ? `[${items.join(', ')}]` : `Array<${items[0]}>`;
  }
  if (!(type.flags & ts.TypeFlags.Object) && !type.isIntersection())
    return checker.typeToString(type);
  const fields = checker.getPropertiesOfType(type).map((field) => {
    const own = checker.getTypeOfSymbol(field);
    // JSON has no undefined, so such a field is absent.
    const isOptional =
      field.flags & ts.SymbolFlags.Optional ||
      (own.isUnion() && own.types.some(({ flags }) => flags & ts.TypeFlags.Undefined));
    const about = ts.displayPartsToString(field.getDocumentationComment(checker));
    return `${comment(about)}${field.name}${isOptional ? '?' : ''}: ${written(own)};\n`;
  });
  const indexes = checker
    .getIndexInfosOfType(type)
    .map((info) => `[key: string]: ${written(info.type)};\n`);
  return `{\n${[...fields, ...indexes].join('')}}`;
}

/** Where an operation has several kinds of result, each field can be asked of all of them. */
function resultOf(type: ts.Type): string {
  if (!type.isUnion()) return written(type);
  const fieldsOf = (part: ts.Type) => checker.getPropertiesOfType(part).map(({ name }) => name);
  const all = new Set(type.types.flatMap(fieldsOf));
  const absentIn = (part: ts.Type) =>
    [...all].filter((name) => !fieldsOf(part).includes(name)).map((name) => `${name}?: undefined`);
  return type.types
    .map((part) => `(${written(part)} & { ${absentIn(part).join('; ')} })`)
    .join(' | ');
}

function inputOf([name, { type, about, choices, required, value }]: [string, Parameter]): string {
  const text =
    choices?.map((choice) => `'${choice}'`).join(' | ') ??
    (value === 'ref' ? 'string | number' : 'string');
  const own = {
    text,
    texts: `${text} | ReadonlyArray<${text}>`,
    flag: 'boolean',
    count: 'number',
    number: 'number',
  }[type];
  return `${comment(about)}${name}${required ? '' : '?'}: ${own};\n`;
}

const results = exportedType('Results');
const methods: string[] = [];
for (const name of OPERATION_NAMES) {
  const { summary, inputs } = await loadOperation(name);
  const title = camelCase(` ${name}`);
  const result = resultOf(checker.getTypeOfSymbol(results.getProperty(name) as ts.Symbol));
  declarations.push(
    `export interface ${title}Input {\n${Object.entries(inputs).map(inputOf).join('')}}\n`,
    `export type ${title}Result = ${result};\n`,
  );
  const mark = Object.values(inputs).some(({ required }) => required) ? '' : '?';
  methods.push(
    `${comment(`${summary}, as \`recon ${name}\` does.`)}${camelCase(name)}(input${mark}: ${title}Input, options?: CallOptions): Promise<${title}Result>;\n`,
  );
}

const text = `${comment('Opens the git repository around a folder.')}export function open(folder?: string, options?: { env?: Record<string, string | undefined> }): Promise<Recon>;
export interface CallOptions {
${comment('An AbortSignal that cancels the call.')}signal?: { readonly aborted: boolean };
}
export interface Recon {
${methods.join('')}${comment('Waits for the calls that were begun, and closes the index.')}close(): Promise<void>;
}
export class ReconError extends Error {
readonly code: ${written(exportedType('ErrorCode'))};
readonly details: Record<string, unknown>;
}
${declarations.join('')}`;
const file = ts.createSourceFile('index.d.cts', text, ts.ScriptTarget.Latest);
writeFileSync(
  process.argv[2] ?? join(PROJECT, 'dist', 'index.d.cts'),
  ts.createPrinter().printFile(file),
);
