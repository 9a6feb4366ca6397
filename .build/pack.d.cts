export function packOf(sources: [name: string, source: string][]): Buffer;
