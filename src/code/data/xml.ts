import { parseXml, XmlElement } from '@rgrove/parse-xml';

/** Every element of an XML file. Undefined if it is not well formed. */
export function elementsOf(text: string): XmlElement[] | undefined {
  try {
    const all = parseXml(text, { ignoreUndefinedEntities: true }).children.filter(
      (node) => node instanceof XmlElement,
    );
    for (const { children } of all)
      for (const node of children) if (node instanceof XmlElement) all.push(node);
    return all;
  } catch {
    return undefined;
  }
}
