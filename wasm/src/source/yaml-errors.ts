// YAML that does not parse. The parser says where it gave up; this finds where the author slipped.
import { type Document, type Scalar, visit, type YAMLError } from "yaml";
import { YamlFault } from "./yaml-fault.ts";
import { COMMA_HINT, COMMENT_HINT, isPlain, isUnfinished, QUOTE_IT, TAG_HINT } from "./yaml-losses.ts";

const QUOTE_HINT =
  "Put the whole key or expression in double quotes if it starts with a quote or one of @ ` [ { * & !, " +
  "holds ': ' or ' #', or stands inside { } or [ ] and holds a comma or a bracket.";
const LINE_UP = "Line it up with the other keys or items of its level.";

const FROM_INDENTATION = [
  "BAD_INDENT",
  "BLOCK_AS_IMPLICIT_KEY",
  "UNEXPECTED_TOKEN",
  "MISSING_CHAR",
  "MULTILINE_IMPLICIT_KEY",
];

const WORDING: Partial<Record<YAMLError["code"], { message?: string; hint?: string }>> = {
  BAD_ALIAS: { hint: QUOTE_HINT },
  BAD_SCALAR_START: { hint: QUOTE_HINT },
  BLOCK_AS_IMPLICIT_KEY: { hint: QUOTE_HINT },
  BLOCK_IN_FLOW: { hint: QUOTE_HINT },
  MISSING_CHAR: { hint: QUOTE_HINT },
  TAG_RESOLVE_FAILED: { message: "YAML reads this '!' as the start of a tag", hint: TAG_HINT },
  UNEXPECTED_TOKEN: { hint: QUOTE_HINT },
  BAD_DQ_ESCAPE: { hint: "Inside double quotes, write a backslash twice; or leave the double quotes out." },
  TAB_AS_INDENT: { hint: "Indent with spaces." },
  MULTILINE_IMPLICIT_KEY: {
    message: "this line has no key",
    hint: "Write 'key: value', with a space after the colon.",
  },
  MULTIPLE_DOCS: { message: "a mapping must be one YAML document", hint: "Remove the --- line." },
};

interface Line {
  /** The offset of its first visible character. */
  start: number;
  indent: number;
  content: string;
}

/** Without blank lines and comments. */
function linesOf(text: string): Line[] {
  return [...text.matchAll(/^( *)([^\s#].*)/gm)].map(({ 1: spaces, 2: content, index }) => ({
    start: index + spaces.length,
    indent: spaces.length,
    content: content.trimEnd(),
  }));
}

const dashesOf = ({ content }: Line) => /^(- +)*/.exec(content)?.[0].length ?? 0;
const opensBlock = ({ content }: Line) => /(:|^-)( +&\S+)?( +#.*)?$/.test(content);
const isEntry = ({ content }: Line) => /^(- |("[^"]*"|[^'"(]+):( |$))/.test(content);

function indentationFault(text: string, offset: number, isBadIndent: boolean): YamlFault | undefined {
  const lines = linesOf(text);
  const at = lines.findIndex(({ start, content }) => start + content.length > offset);
  const tooFar = ({ start }: Line) => new YamlFault(start, "this line is indented too far", LINE_UP);
  // A line under a finished `key: value` continues the value, so the parser may blame the line above it.
  for (const index of [at, at + 1]) {
    const [above, line] = [lines[index - 1], lines[index]];
    if (!above || !line || !isEntry(above) || opensBlock(above) || !isEntry(line)) continue;
    const level = above.indent + (line.content.startsWith("- ") ? 0 : dashesOf(above));
    if (line.indent > level && !/([[{,]| [|>][-+]?)$/.test(above.content)) return tooFar(line);
  }
  if (!isBadIndent || at < 0) return undefined;
  // The first line of a block sets its level, so when that one is too deep the parser blames the second.
  const line = lines[at];
  const parentAt = lines.findLastIndex(({ indent }, index) => index < at && indent <= line.indent);
  const [parent, first] = [lines[parentAt], lines[parentAt + 1]];
  const isAlone = lines.slice(parentAt + 2, at).every(({ indent }) => indent > first.indent);
  if (parent && first !== line && isAlone && opensBlock(parent)) {
    const usual = parent.indent + dashesOf(parent) + 2;
    if (line.indent === usual || (first.indent !== usual && lines[at + 1]?.indent === line.indent))
      return tooFar(first);
  }
  return new YamlFault(line.start, "this line's indentation matches no level above it", LINE_UP);
}

/** A scalar or an open bracket, at or before the error, that caused it. */
function earlierCause(text: string, document: Document, error: YAMLError): YamlFault | undefined {
  const [offset] = error.pos;
  const reaches = (end: number) => !/\S[^\n]*\n\s*\S/.test(text.slice(end, offset));
  let cause: YamlFault | undefined;
  let bracket: YamlFault | undefined;
  visit(document, {
    Collection(_key, node) {
      const [start, end] = node.range ?? [0, 0];
      if (!node.flow || start > offset || !/ end with a/.test(error.message)) return;
      const closer = text[start] === "{" ? "}" : "]";
      const written = text.slice(start, end).trimEnd();
      const hidden = /(?<=\s)#\S.*[\]}]$/.exec(written);
      if (!hidden && written.endsWith(closer)) return;
      bracket = hidden
        ? new YamlFault(start + hidden.index, `this comment hides the closing ${closer}`, COMMENT_HINT)
        : new YamlFault(
            start,
            `this ${text[start]} is never closed`,
            `Add the ${closer}, and indent the lines before it.`,
          );
    },
    Scalar(_key, node) {
      const [start, end] = node.range ?? [0, 0];
      if (start > offset) return visit.BREAK;
      if (reaches(Math.max(end, offset - 1000))) cause ??= scalarCause(text, node, error);
      return undefined;
    },
  });
  return cause ?? bracket;
}

function scalarCause(
  text: string,
  node: Scalar,
  { message, pos: [offset] }: YAMLError,
): YamlFault | undefined {
  const [start, end] = node.range ?? [0, 0];
  const isOnErrorLine = !text.slice(end, offset).includes("\n");
  if (isPlain(node) && isUnfinished(node)) {
    if (text[end] === ",") return new YamlFault(end, "this comma cuts an expression in two", COMMA_HINT);
    if (text[end] === ":" && isOnErrorLine)
      return new YamlFault(end, "YAML cuts this expression at ': '", QUOTE_IT);
  }
  if (!node.type?.startsWith("QUOTE")) return undefined;
  const ranOut = message.startsWith("Missing closing") && end >= offset;
  // The next quote of the file closed it, and what follows that makes no sense.
  const ranOn =
    text.slice(start, end).includes("\n") && /^\S/.test(text.slice(end, end + 1)) && offset === end;
  return ranOut || ranOn
    ? new YamlFault(start, "this quote is never closed", `End the value with ${text[start]}.`)
    : undefined;
}

/** One YAML error sets off others, so only the first is worth showing. */
export function findSyntaxError(text: string, document: Document): YamlFault | undefined {
  const error = document.errors[0] ?? document.warnings.find(({ code }) => code === "TAG_RESOLVE_FAILED");
  if (!error) return undefined;
  const { code, pos } = error;
  const startsLine = text.slice(text.lastIndexOf("\n", pos[0]) + 1, pos[0]).trim() === "";
  const isBadIndent = code === "BAD_INDENT" || (startsLine && text.startsWith("- ", pos[0]));
  const { message = error.message.replace(/^[A-Z](?![A-Z])/, (letter) => letter.toLowerCase()), hint } =
    WORDING[code] ?? {};
  return (
    (code === "RESOURCE_EXHAUSTION" ? undefined : earlierCause(text, document, error)) ??
    (FROM_INDENTATION.includes(code) ? indentationFault(text, pos[0], isBadIndent) : undefined) ??
    new YamlFault(pos[0], message, hint)
  );
}
