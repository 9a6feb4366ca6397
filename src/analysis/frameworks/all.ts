import { DOTNET } from './dotnet.ts';
import { GO } from './go.ts';
import { JAVA } from './java.ts';
import { NODE } from './node.ts';
import { PYTHON } from './python.ts';
import type { Framework } from './rules.ts';

/** By the name of their language. */
export const FRAMEWORKS: Record<string, Framework[]> = {
  go: GO,
  typescript: NODE,
  python: PYTHON,
  java: JAVA,
  csharp: DOTNET,
};

/** Those among the frameworks of `orient` that route or write, and have no rules. */
export const UNTRACED = new Set([
  ...['Nuxt', 'SvelteKit', 'Astro', 'Koa', 'hapi', 'tRPC', 'Remix', 'Apollo Server', 'MikroORM'],
  ...['Fiber', 'gorilla/mux', 'gRPC', 'ent', 'Tornado', 'Sanic', 'Django Ninja'],
  ...['Quarkus', 'Micronaut', 'Ktor', 'FastEndpoints'],
]);
