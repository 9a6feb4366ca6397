import { isTestFile } from '../../code/languages.ts';
import { compareText } from '../../platform/collections.ts';
import { decode } from '../../platform/encoding.ts';
import { MAX_RECORD_BYTES } from '../../platform/limits.ts';
import { baseName, folderOf } from '../../platform/paths.ts';
import type { TreeView } from '../tree/tree-view.ts';

/** Manifests, and the dependencies in them that say what kind of application this is. */
const FRAMEWORKS: [manifest: RegExp, named: Record<string, string>][] = [
  [
    /^package\.json$/,
    {
      'Next.js': '"next":',
      Nuxt: '"nuxt":',
      SvelteKit: '"@sveltejs/kit":',
      Astro: '"astro":',
      Angular: '"@angular/core":',
      React: '"react":',
      Vue: '"vue":',
      Svelte: '"svelte":',
      NestJS: '"@nestjs/core":',
      Express: '"express":',
      Fastify: '"fastify":',
      Hono: '"hono":',
      Koa: '"koa":',
      hapi: '"@hapi/hapi":',
      tRPC: '"@trpc/server":',
      Remix: '"@remix-run/node":',
      'Apollo Server': '"@apollo/server":',
      MikroORM: '"@mikro-orm/core":',
      Electron: '"electron":',
      Prisma: '"@prisma/client":',
      TypeORM: '"typeorm":',
      Drizzle: '"drizzle-orm":',
    },
  ],
  [
    /^go\.mod$/,
    {
      Gin: 'gin-gonic/gin ',
      Echo: 'labstack/echo',
      chi: 'go-chi/chi',
      Fiber: 'gofiber/fiber',
      'gorilla/mux': 'gorilla/mux ',
      ent: 'entgo.io/ent ',
      GORM: 'gorm.io/gorm ',
      Cobra: 'spf13/cobra ',
      gRPC: 'google.golang.org/grpc ',
    },
  ],
  [
    /^(pyproject\.toml|requirements\.txt|Pipfile|setup\.(py|cfg))$/,
    {
      Django: 'django',
      Flask: 'flask',
      FastAPI: 'fastapi',
      Tornado: 'tornado',
      Sanic: 'sanic',
      'Django Ninja': 'django-ninja',
      SQLAlchemy: 'sqlalchemy',
      Celery: 'celery',
      PyTorch: 'torch',
    },
  ],
  [
    /^(pom\.xml|build\.gradle(\.kts)?|libs\.versions\.toml|build\.sbt)$/,
    {
      'Spring Boot': 'org.springframework.boot',
      Quarkus: 'io.quarkus',
      Micronaut: 'io.micronaut',
      Ktor: 'io.ktor',
      Android: 'com.android',
      Hibernate: 'org.hibernate',
      Akka: 'com.typesafe.akka',
    },
  ],
  [
    /\.(csproj|fsproj)$/,
    {
      'ASP.NET Core': 'microsoft.net.sdk.web',
      'Entity Framework Core': 'microsoft.entityframeworkcore',
      FastEndpoints: 'fastendpoints',
      MediatR: '"mediatr"',
      MAUI: '<usemaui>',
      Aspire: 'aspire.hosting',
    },
  ],
  [
    /^Cargo\.toml$/,
    {
      Axum: 'axum',
      'Actix Web': 'actix-web',
      Rocket: 'rocket',
      Tokio: 'tokio',
      Diesel: 'diesel',
      Tauri: 'tauri',
      Bevy: 'bevy',
    },
  ],
  [/^Gemfile$/, { Rails: 'gem "rails"', Sinatra: 'gem "sinatra"', Sidekiq: 'gem "sidekiq"' }],
  [
    /^composer\.json$/,
    {
      Laravel: '"laravel/framework":',
      Symfony: '"symfony/framework-bundle":',
      Doctrine: '"doctrine/orm":',
    },
  ],
  [/^pubspec\.yaml$/, { Flutter: 'sdk: flutter' }],
  [/^mix\.exs$/, { Phoenix: '{:phoenix,', Ecto: '{:ecto_sql,' }],
  [/^Package\.swift$/, { Vapor: 'vapor/vapor' }],
];
const MOST_MANIFESTS = 200;

/** What a manifest needs only to build or test says nothing of the application. */
function essentials(manifest: string): string {
  return manifest
    .replace(
      /"(devDependencies|peerDependencies|scripts|exports|require-dev)"\s*:\s*\{[^{}]*\}/g,
      (block) => block.match(/"(@sveltejs\/kit|svelte|electron)":/g)?.join() ?? '',
    )
    .replace(/^.*\/\/ indirect\r?$|^[ \t]*#.*/gm, '')
    .replaceAll("'", '"')
    .toLowerCase();
}

function mentions(text: string, dependency: string): boolean {
  const [before, after] = [/^\w/.test(dependency), /^\w+$/.test(dependency)];
  return text
    .split(dependency)
    .some(
      (part, at, parts) =>
        at > 0 &&
        !(before && /[\w-]$/.test(parts[at - 1]?.slice(-1) ?? '')) &&
        !(after && /^[\w-]/.test(part)),
    );
}

/** Each of some npm packages, with the folders whose package.json depends on it, outermost first. */
export function packagesUsing(view: TreeView, names: string[]): Record<string, string[]> {
  const paths = view
    .filesBelow('.')
    .filter((path) => baseName(path) === 'package.json' && !view.exclusionOf(path));
  const texts = [...view.tree.read(paths, MAX_RECORD_BYTES)]
    .map(([path, content]) => ({
      folder: folderOf(path),
      text: 'unread' in content ? '' : decode(content),
    }))
    .sort((a, b) => a.folder.length - b.folder.length || compareText(a.folder, b.folder));
  return Object.fromEntries(
    names.map((name) => [
      name,
      texts.filter(({ text }) => text.includes(`"${name}":`)).map(({ folder }) => folder),
    ]),
  );
}

export function frameworksOf(view: TreeView): string[] {
  const namedBy = (path: string) =>
    FRAMEWORKS.find(([manifest]) => manifest.test(baseName(path)))?.[1];
  const paths = view
    .filesBelow('.')
    .filter(
      (path) =>
        namedBy(path) && !view.exclusionOf(path) && !view.isGenerated(path) && !isAside(path),
    );
  const found = new Set<string>();
  for (const [path, content] of view.tree.read(paths.slice(0, MOST_MANIFESTS), MAX_RECORD_BYTES)) {
    const text = 'unread' in content ? '' : essentials(decode(content));
    for (const [name, dependency] of Object.entries(namedBy(path) ?? {}))
      if (mentions(text, dependency)) found.add(name);
  }
  return FRAMEWORKS.flatMap(([, named]) => Object.keys(named)).filter((name) => found.has(name));
}

/** Whether a file is a test, an example or the like rather than part of the product. */
export function isAside(path: string): boolean {
  return (
    isTestFile(path) ||
    /^(docs?|examples?|samples?|bench(marks?|es)?)\/|(^|\/)(fixtures?|[\w-]+-tests?)\/|(^|\/)\.\w+\//.test(
      path,
    )
  );
}
