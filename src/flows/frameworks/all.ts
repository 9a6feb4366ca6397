import type { Ecosystem } from '../../code/dependencies.ts';
import { DOTNET } from './dotnet.ts';
import { GO } from './go.ts';
import { JAVA } from './java.ts';
import { NODE } from './node.ts';
import { PYTHON } from './python.ts';
import type { Framework } from './rules.ts';

const withoutRules = (packages: Record<string, string>): Framework[] => [
  { name: 'Named only', packages },
];

/** By the kind of manifest that lists them, with the language that their rules are for. */
export const FRAMEWORKS: Record<Ecosystem, { language?: string; frameworks: Framework[] }> = {
  npm: { language: 'typescript', frameworks: NODE },
  go: { language: 'go', frameworks: GO },
  python: { language: 'python', frameworks: PYTHON },
  jvm: { language: 'java', frameworks: JAVA },
  dotnet: { language: 'csharp', frameworks: DOTNET },
  cargo: {
    frameworks: withoutRules({
      Axum: 'axum',
      'Actix Web': 'actix-web',
      Rocket: 'rocket',
      Tokio: 'tokio',
      Diesel: 'diesel',
      Tauri: 'tauri',
      Bevy: 'bevy',
    }),
  },
  ruby: { frameworks: withoutRules({ Rails: 'rails', Sinatra: 'sinatra', Sidekiq: 'sidekiq' }) },
  composer: {
    frameworks: withoutRules({
      Laravel: 'laravel/framework',
      Symfony: 'symfony/framework-bundle',
      Doctrine: 'doctrine/orm',
    }),
  },
  dart: { frameworks: withoutRules({ Flutter: 'flutter' }) },
  hex: { frameworks: withoutRules({ Phoenix: 'phoenix', Ecto: 'ecto_sql' }) },
  swift: { frameworks: withoutRules({ Vapor: 'vapor/vapor*' }) },
};

/** Those of one language, or all. */
export function frameworksFor(language?: string): Framework[] {
  return Object.values(FRAMEWORKS).flatMap((entry) =>
    language === undefined || entry.language === language ? entry.frameworks : [],
  );
}
