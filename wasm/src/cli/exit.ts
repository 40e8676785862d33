import { getSystemErrorMap } from "node:util";
import { messageOf } from "../errors.ts";

export const Exit = { ok: 0, rejected: 1, failed: 2 } as const;

/** Ends the command. The message is printed as it is. */
export class CommandError extends Error {}

/** Whoever was reading the output has seen enough. */
export class ClosedPipe extends Error {}

export function commandError(message: string, hint?: string): CommandError {
  return new CommandError(`error: ${message}${hint ? `\n  hint: ${hint}` : ""}`);
}

/** "cannot read a.json: permission denied (EACCES)" */
export function systemError(action: string, cause: unknown): CommandError {
  const [code, words] = getSystemErrorMap().get((cause as NodeJS.ErrnoException).errno ?? 0) ?? [];
  return commandError(`cannot ${action}: ${words ? `${words} (${code})` : messageOf(cause)}`);
}
