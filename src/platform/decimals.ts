/** Whether a decimal keeps all its digits as a JavaScript number. */
export function survivesAsNumber(text: string): boolean {
  const fits = text.replace(/\D/g, '').length <= 15 && !/e[-+]?\d{3}/i.test(text);
  return fits || String(Number(text)) === text;
}
