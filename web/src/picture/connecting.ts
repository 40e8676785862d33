// Connecting a source to a target, with the conversion that the target's type needs.
import { operand, textLiteral } from "../mapping/parts.ts";
import { isWithin, looseKey } from "../records/paths.ts";
import { keyOf } from "../records/tree.ts";
import { type Board, listsOf, prefixOf, suggestOn } from "./asking.ts";
import type { Edit, Fit, Schema, Source, Target } from "./picture.ts";
import { typesOf } from "./schema-fields.ts";
import { suggestEmpty } from "./suggesting.ts";
import { sourceKey } from "./targets.ts";

export type Redraw = (mapping: string) => Promise<Board>;

/** For values that the engine finds no way to convert, so that each is explained in its cell. */
function plainConversion(path: string, { type }: Source, schema: Schema): string {
  if (schema.format === "date") return `formatTime(parseTime(${path}, 'any'), 'yyyy-MM-dd')`;
  if (schema.format === "date-time") return `formatTime(parseTime(${path}, 'any'))`;
  const wanted = typesOf(schema).map((each) => (each === "string" ? "text" : each));
  const conversion = wanted.find((each) => ["text", "number", "integer", "boolean"].includes(each));
  return conversion && !wanted.includes(type) ? `${conversion}(${path})` : path;
}

/** Best first. */
export async function fitsOf(board: Board, target: Target): Promise<Fit[]> {
  if (target.hasChildren || target.isList) {
    const isAlike = ({ isList, hasChildren }: Source) =>
      isList === target.isList && hasChildren === target.hasChildren;
    return board.sources
      .filter((each) => each.reach && isAlike(each))
      .map(({ key }) => ({ source: key, expression: "" }));
  }
  const scopes = board.scopes(target);
  const { fields } = await suggestOn(await board.rowsIn(scopes), {
    schema: board.schemaOf([target], scopes),
    all: true,
  });
  const field = fields.find(({ path }) => keyOf(prefixOf(scopes) + path) === target.key);
  const fits = (field ? [field, ...field.alternatives] : []).flatMap(({ expression, sources }) => {
    const source = sources.length === 1 && sourceKey(sources[0], scopes);
    return expression && source ? { source, expression } : [];
  });
  return fits.filter(({ source }, index) => fits.findIndex((fit) => fit.source === source) === index);
}

async function expressionFor(
  board: Board,
  target: Target,
  source: Source & { reach: string },
): Promise<string> {
  const scopes = board.scopes(target);
  const path = board.localPath(source, scopes);
  const { schema } = target;
  if (!schema) return path;
  if (!target.isList) {
    const fit = (await fitsOf(board, target).catch(() => [])).find((each) => each.source === source.key);
    return fit?.expression ?? plainConversion(path, source, schema);
  }
  const item = "value";
  const rows = await board.rows([...listsOf(scopes), { item, list: path }], [{ select: { [item]: item } }]);
  const options = { schema: { type: "object", properties: { [item]: schema } } };
  const found = rows.length > 0 ? (await suggestOn(rows, options)).fields[0]?.expression : undefined;
  const each = found ?? plainConversion(item, source, schema);
  if (each !== item) return `map(${path}, ${item} => ${each})`;
  return path.includes("[*]") ? path : `${path}[*]`;
}

export async function connect(
  board: Board,
  targetKey: string,
  sourceKey: string,
  redraw: Redraw,
): Promise<Edit> {
  const [target, source] = [board.target(targetKey), board.source(sourceKey)];
  const scopes = board.scopes(target);
  const message = `Connected ${source.name} to ${target.name}.`;

  // A field of a list's items needs that list to have a source first.
  const unbound = board.listsAbove(target, board.targets)[scopes.length];
  if (unbound) {
    const isTaken = ({ key }: Source) => scopes.some((scope) => isWithin(scope.source ?? "", looseKey(key)));
    const next = board.listsAbove(source, board.sources).find((list) => !isTaken(list));
    const list = next ? board.localPath(board.source(next.key), scopes) : "[$]";
    const bound = await redraw(board.changed([{ path: unbound.path, list }]));
    if (bound.scopes(bound.target(targetKey)).length === scopes.length)
      throw new Error(`${unbound.name} cannot be mapped item by item here.`);
    return connect(bound, targetKey, sourceKey, redraw);
  }
  if (!target.hasChildren) {
    const expression = await expressionFor(board, target, source);
    return { mapping: board.changed([{ path: target.path, expression }]), message };
  }
  if (!source.hasChildren && !source.isList)
    throw new Error(`${target.name} has fields of its own. Connect ${source.name} to one of them.`);
  const list = { path: target.path, list: board.localPath(source, scopes) };
  const filled = await suggestEmpty(
    target.isList ? await redraw(board.changed([list])) : board,
    target.key,
    source.key,
  );
  return { ...filled, message: `${message} ${filled.message}` };
}

export function join(board: Board, target: Target, sourceKey: string, separator: string): Edit {
  const source = board.source(sourceKey);
  const path = board.localPath(source, board.scopes(target));
  const added = path.includes("[*]") || source.isList ? `join(${path}, ${textLiteral(separator)})` : path;
  const parts = [operand(target.expression as string, "&"), separator ? textLiteral(separator) : [], added];
  return {
    mapping: board.changed([{ path: target.path, expression: parts.flat().join(" & ") }]),
    message: `Joined ${source.name}.`,
  };
}
