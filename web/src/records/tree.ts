// Fields as a tree. One that is a list in some records and single in others, or null in some, is one field.
import { pathOf, type Segment, segmentsOf } from "./paths.ts";

export interface Field {
  /** Its path without `[*]`. */
  key: string;
  /** With `[*]` after each list above it, but not after its own name. */
  path: string;
  name: string;
  depth: number;
  parent?: string;
  isList: boolean;
  hasChildren: boolean;
}

const withoutAny = ({ name, indexes }: Segment) => ({ name, indexes: indexes.replaceAll("[*]", "") });

export function keyOf(path: string): string {
  return path.startsWith("$") ? path : pathOf(segmentsOf(path).map(withoutAny));
}

export class FieldTree<Facts extends object> {
  readonly #fields = new Map<string, Field & Facts>();
  readonly #children = new Map<string | undefined, (Field & Facts)[]>();
  readonly #facts: () => Facts;

  constructor(facts: () => Facts) {
    this.#facts = facts;
  }

  get(key: string): (Field & Facts) | undefined {
    return this.#fields.get(key);
  }

  /** Finds the field, or adds it and those above it. A variable's path is one field. */
  add(path: string): Field & Facts {
    if (path.startsWith("$")) return this.#child(undefined, path, path);
    let field: (Field & Facts) | undefined;
    for (const segment of segmentsOf(path)) {
      const own = withoutAny(segment);
      field = this.#child(field, pathOf([own]), own.name + own.indexes);
      field.isList ||= own.indexes !== segment.indexes;
    }
    return field as Field & Facts;
  }

  /** Each field is followed by those inside it. */
  list(parent?: Field): (Field & Facts)[] {
    return (this.#children.get(parent?.key) ?? []).flatMap((field) => {
      const start = parent ? `${parent.path}${parent.isList ? "[*]" : ""}` : "";
      field.path = start + field.key.slice(parent?.key.length ?? 0);
      return [field, ...this.list(field)];
    });
  }

  #child(parent: Field | undefined, spelled: string, name: string): Field & Facts {
    const key = parent ? `${parent.key}.${spelled}` : spelled;
    const known = this.#fields.get(key);
    if (known) return known;
    const place = { key, path: key, name, depth: parent ? parent.depth + 1 : 0, parent: parent?.key };
    const field = { ...place, isList: false, hasChildren: false, ...this.#facts() };
    this.#fields.set(key, field);
    if (!this.#children.has(parent?.key)) this.#children.set(parent?.key, []);
    this.#children.get(parent?.key)?.push(field);
    if (parent) parent.hasChildren = true;
    return field;
  }
}
