import { elementsOf } from '../data/xml.ts';
import type { ProjectImport } from '../shared-reader/by-name.ts';

/** What `<ImplicitUsings>` opens, in any of the SDKs. */
const IMPLICIT = `System System.Collections.Generic System.IO System.Linq System.Net.Http System.Threading System.Threading.Tasks`;

const IMPLICIT_ON_THE_WEB = `System.Net.Http.Json Microsoft.AspNetCore.Builder Microsoft.AspNetCore.Hosting
  Microsoft.AspNetCore.Http Microsoft.AspNetCore.Routing Microsoft.Extensions.Configuration
  Microsoft.Extensions.DependencyInjection Microsoft.Extensions.Hosting Microsoft.Extensions.Logging`;

/** What a project file imports for all the files below it. One that cannot be read may import anything. */
export function importsOfProject(text: string): ProjectImport[] {
  const elements = elementsOf(text);
  if (!elements) return [{ specifier: '', names: [], computed: true }];
  const named = (name: string) => elements.filter((one) => one.name.toLowerCase() === name);
  const isImplicit = named('implicitusings').some((one) =>
    /^(enable|true)$/i.test(one.text.trim()),
  );
  const isForTheWeb = elements.some(({ attributes }) =>
    /\.(Web|Worker)$/.test(attributes.Sdk ?? ''),
  );
  const implicit =
    `${isImplicit ? IMPLICIT : ''} ${isForTheWeb ? IMPLICIT_ON_THE_WEB : ''}`.match(/\S+/g) ?? [];
  return [
    ...named('using').flatMap(({ attributes: { Include: all = '', Alias: alias } }) =>
      (all.match(/[^;\s]+/g) ?? []).map(
        (specifier): ProjectImport => ({
          specifier: specifier.replace(/^global::/, ''),
          names: alias ? [alias] : [],
          computed: /[$@%]\(/.test(specifier) || undefined,
        }),
      ),
    ),
    ...implicit.map((specifier) => ({ specifier, names: [] })),
  ];
}
