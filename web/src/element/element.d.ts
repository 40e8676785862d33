/** `<fieldwright-mapper>`. It fires `change` whenever `mapping` changes other than by the page. */
export interface FieldwrightMapper extends HTMLElement {
  /** A sample: text, bytes or a `File`. */
  input: string | ArrayBuffer | ArrayBufferView | Blob | undefined;
  /** A JSON Schema for one record, as an object or as text. */
  target: object | string | undefined;
  /** YAML or JSON text. Without it the element starts from a suggestion. */
  mapping: string | undefined;
  readOnly: boolean;
}

declare global {
  interface HTMLElementTagNameMap {
    "fieldwright-mapper": FieldwrightMapper;
  }
}
