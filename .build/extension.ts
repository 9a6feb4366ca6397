/** Packs the VS Code extension as `dist/recon.vsix`, which is a zip file with two manifests. */

import * as fs from 'node:fs';
import { build } from 'esbuild';
import { zipSync } from 'fflate';
import { noticesOf } from './notices.ts';

const NAME = 'git-recon';
const DESCRIPTION = 'Shows the decisions that govern your code, and marks what breaks their rules';
const ENGINE = '^1.91.0';

const manifestOf = (version: string) => ({
  name: NAME,
  publisher: NAME,
  displayName: 'Recon',
  description: DESCRIPTION,
  version,
  license: 'MIT',
  engines: { vscode: ENGINE },
  categories: ['Linters'],
  main: './extension.cjs',
  extensionKind: ['workspace'],
  activationEvents: ['workspaceContains:.recon/**', 'workspaceContains:*/.recon/config.yaml'],
  capabilities: {
    virtualWorkspaces: false,
    untrustedWorkspaces: {
      supported: false,
      description: 'Recon runs git, and may run a program of the workspace.',
    },
  },
  contributes: {
    configuration: {
      title: 'Recon',
      properties: {
        'recon.path': {
          type: 'string',
          default: '',
          description:
            "The recon program. Without one, the project's own is used, or else the one on PATH.",
        },
      },
    },
  },
});

const packageOf = (version: string) => `<?xml version="1.0" encoding="utf-8"?>
<PackageManifest Version="2.0.0" xmlns="http://schemas.microsoft.com/developer/vsx-schema/2011">
  <Metadata>
    <Identity Language="en-US" Id="${NAME}" Version="${version}" Publisher="${NAME}" />
    <DisplayName>Recon</DisplayName>
    <Description>${DESCRIPTION}</Description>
    <Properties><Property Id="Microsoft.VisualStudio.Code.Engine" Value="${ENGINE}" /></Properties>
  </Metadata>
  <Installation><InstallationTarget Id="Microsoft.VisualStudio.Code" /></Installation>
  <Dependencies />
  <Assets><Asset Type="Microsoft.VisualStudio.Code.Manifest" Path="extension/package.json" Addressable="true" /></Assets>
</PackageManifest>
`;

const TYPES = `<?xml version="1.0" encoding="utf-8"?>
<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
  <Default Extension=".json" ContentType="application/json" /><Default Extension=".cjs" ContentType="application/javascript" />
  <Default Extension=".txt" ContentType="text/plain" /><Default Extension=".vsixmanifest" ContentType="text/xml" />
</Types>
`;

export async function packExtension(version: string): Promise<void> {
  const { outputFiles, metafile } = await build({
    entryPoints: ['src/lsp/vscode/extension.ts'],
    bundle: true,
    minify: true,
    format: 'cjs',
    platform: 'node',
    external: ['vscode'],
    write: false,
    metafile: true,
  });
  const notices = noticesOf(Object.keys(metafile.inputs));
  const files = {
    '[Content_Types].xml': TYPES,
    'extension.vsixmanifest': packageOf(version),
    'extension/package.json': JSON.stringify(manifestOf(version), null, 2),
    'extension/extension.cjs': outputFiles[0]?.text ?? '',
    'extension/LICENSE.txt': `${fs.readFileSync('LICENSE', 'utf8')}\n${notices}`,
  };
  const entries = Object.entries(files).map(([name, text]) => [name, Buffer.from(text)]);
  fs.writeFileSync('dist/recon.vsix', zipSync(Object.fromEntries(entries)));
}
