import { readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import ts from 'typescript';

/** What TypeScript's parser finds, with each import placed by the compiler under the nearest tsconfig.json. */
export function typescriptUses(root: string, paths: string[]): string[] {
  const configs = new Map<string | undefined, ts.CompilerOptions>();
  const optionsFor = (file: string) => {
    const path = ts.findConfigFile(dirname(file), ts.sys.fileExists);
    if (!configs.has(path)) {
      const { config = {} } = path ? ts.readConfigFile(path, ts.sys.readFile) : {};
      const { options } = ts.parseJsonConfigFileContent(
        config,
        { ...ts.sys, readDirectory: () => [] },
        dirname(path ?? file),
      );
      configs.set(path, {
        ...options,
        moduleResolution: ts.ModuleResolutionKind.Bundler,
        allowJs: true,
      });
    }
    return configs.get(path) ?? {};
  };
  return paths.flatMap((path) => {
    const file = join(root, path);
    const text = readFileSync(file, 'utf8');
    const lines = [`read\t${path}`];
    for (const { fileName } of ts.preProcessFile(text, true, true).importedFiles) {
      const found = ts.resolveModuleName(fileName, file, optionsFor(file), ts.sys).resolvedModule;
      if (found) lines.push(`needs\t${path}\t${relative(root, found.resolvedFileName)}`);
    }
    const source = ts.createSourceFile(file, text, ts.ScriptTarget.ESNext, true);
    const variables = new Set<string>();
    const used: ts.Identifier[] = [];
    const visit = (node: ts.Node): void => {
      const declares =
        (node.parent as ts.NamedDeclaration | undefined)?.name === node &&
        !ts.isPropertyAccessExpression(node.parent);
      if (ts.isIdentifier(node) && !declares) used.push(node);
      else if (
        ts.isIdentifier(node) &&
        !ts.isFunctionLike(node.parent) &&
        !ts.isImportSpecifier(node.parent)
      )
        variables.add(node.text);
      ts.forEachChild(node, visit);
    };
    visit(source);
    for (const name of used) {
      const isMember = ts.isPropertyAccessExpression(name.parent) && name.parent.name === name;
      const whole = isMember ? name.parent : name;
      const isCalled = ts.isCallExpression(whole.parent) && whole.parent.expression === whole;
      lines.push(
        `${isCalled && (isMember || !variables.has(name.text)) ? 'calls' : 'names'}\t${path}\t${name.text}`,
      );
    }
    return lines;
  });
}
