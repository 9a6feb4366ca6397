import { parse, TomlError } from 'smol-toml';

/** Undefined for a text that is no TOML. Its reader must then doubt all that the file could have said. */
export function parseToml(text: string): Record<string, unknown> | undefined {
  try {
    return parse(text);
  } catch (error) {
    if (error instanceof TomlError) return undefined;
    throw error;
  }
}
