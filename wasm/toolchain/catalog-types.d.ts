// What tests/tools/describe.cpp prints.

export interface Option {
  name: string;
  type: string;
  required: boolean;
  text: string;
}

export interface Step {
  verb: string;
  type: string;
  text: string;
  options: Option[];
  examples: { step: string; input: string; users?: string; output: string }[];
}

export interface Func {
  name: string;
  family: string;
  signature: string;
  text: string;
  examples: { expression: string; result: string; input?: string }[];
}

export interface Format {
  name: string;
  text: string;
  options: Option[];
}

export interface Catalog {
  steps: Step[];
  functions: Func[];
  compat: Func[];
  inputs: Format[];
  outputs: Format[];
  sections: Record<"mapping" | "step" | "input" | "output" | "test" | "test" | "limits", Option[]>;
}
