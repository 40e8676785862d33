/** A mistake or a doubt at a place in a mapping's YAML. */
export class YamlFault extends Error {
  readonly offset: number;
  readonly hint: string | undefined;

  constructor(at: number | { range?: readonly number[] | null }, message: string, hint?: string) {
    super(message);
    this.offset = typeof at === "number" ? at : (at.range?.[0] ?? 0);
    this.hint = hint;
  }
}
