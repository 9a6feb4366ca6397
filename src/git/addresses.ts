/** The addresses of remotes. */

const WITH_SCHEME = /^([a-z][a-z\d+.-]*):\/\/(?:([^/:]*:(?!\d*\/).*|[^/]*)@)?([^?#]*)/is;
const REMOTE =
  /^(?:([a-z+]+):\/\/)?(?:[^/]*@)?([\w-]+(?:\.[\w-]+)+)(:\d+(?=\/))?[:/]([\w./~-]+?)(?:\.git)?\/?$/i;
const FILE_ROUTES = {
  gitlab: '-/blob',
  bitbucket: 'src',
  codeberg: 'src/commit',
  gitea: 'src/commit',
};

/** Over HTTP a token may stand as the user or in the query. Over SSH the user is no secret. */
export function withoutCredentials(address: string): string {
  const [, scheme = '', user, rest] = WITH_SCHEME.exec(address) ?? [];
  if (rest === undefined) return address.replace(/\?[\w-]+=.*/s, '');
  return `${scheme}://${user && /ssh/i.test(scheme) ? `${user.split(':')[0]}@` : ''}${rest}`;
}

/** For what git prints, which may repeat an address in any form that a config has rewritten it to. */
export function hideCredentials(text: string): string {
  return text.replace(/\b[a-z][a-z\d+.-]{0,20}:\/\/[^\s']+|\?[\w-]+=[^\s']+/gi, withoutCredentials);
}

/** The host and the path, which are the same however the repository is reached. */
export function homeOfAddress(address: string): string | undefined {
  const [, , host, , path] = REMOTE.exec(address) ?? [];
  return host && `${host}/${path}`.toLowerCase();
}

/** Where the files of a commit can be read on the web, as a prefix of their paths. */
export function webAddress(remote: string, commit: string | undefined): string | null {
  const [, scheme = '', host, port = '', path] = REMOTE.exec(remote) ?? [];
  if (!host || !commit || host.includes('azure') || scheme === 'file') return null;
  const route = Object.entries(FILE_ROUTES).find(([name]) => host.includes(name))?.[1] ?? 'blob';
  return `https://${host}${scheme === 'https' ? port : ''}/${path}/${route}/${commit}/`;
}
