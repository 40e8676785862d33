import { MappingError } from "fieldwright";
import { expect } from "vitest";

/** The first diagnostic of the MappingError that `action` throws. */
export function diagnosticOf(action) {
  try {
    action();
  } catch (error) {
    expect(error).toBeInstanceOf(MappingError);
    expect(error.message).toContain(error.diagnostics[0].message);
    return error.diagnostics[0];
  }
  return expect.unreachable("it should have thrown");
}
