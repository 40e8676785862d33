// The mapper element as the playground's field map: its engine is the page's worker, and its sample the page's work.
import { MapperElement, type Setting } from "../element/mapper-element.ts";
import { engine } from "../engine/remote.ts";
import type { Range } from "../source.ts";

export class FieldMap extends MapperElement {
  protected readonly engine = engine;

  constructor(reveal: (range: Range) => void) {
    super();
    this.reveal = reveal;
    this.showsResults = false;
  }

  protected override get startsFromSuggestion(): boolean {
    return false;
  }

  show(setting: Setting): void {
    this.load(Promise.resolve(setting));
  }

  showOtherWork(): void {
    this.picture = undefined;
    this.load(Promise.resolve(undefined));
  }
}

customElements.define("fieldwright-mapper", FieldMap);
