import type { Job } from "../engine/job.ts";
import { Board } from "./asking.ts";
import { connect, fitsOf, join } from "./connecting.ts";
import { draw } from "./drawing.ts";
import type { PictureEngine } from "./picture.ts";
import { start } from "./starting.ts";
import { fromExample, fromWanted, suggestEmpty, wantedRows } from "./suggesting.ts";
import { setValueTable, valueTable } from "./value-table.ts";

/** One for each element. A question is about the last picture, which it need not draw again. */
export function pictureEngine(): PictureEngine {
  let last: Board | undefined;
  const boardOf = async (job: Job) =>
    last?.drawing.job.mapping === job.mapping ? last : new Board(await draw(job));
  async function at(job: Job, key: string) {
    const board = await boardOf(job);
    return [board, board.target(key)] as const;
  }
  return {
    start,
    async picture(job) {
      last = new Board(await draw(job));
      return last.drawing.picture;
    },
    fits: async (job, target) => fitsOf(...(await at(job, target))),
    connect: async (job, target, source) =>
      connect(await boardOf(job), target, source, (mapping) => boardOf({ ...job, mapping })),
    join: async (job, target, source, separator) => join(...(await at(job, target)), source, separator),
    suggest: async (job) => suggestEmpty(await boardOf(job)),
    rows: async (job, target) => wantedRows(...(await at(job, target))),
    fromWanted: async (job, target, wanted) => fromWanted(...(await at(job, target)), wanted),
    fromExample: async (job, example) => fromExample(await boardOf(job), example),
    valueTable: async (job, target) => valueTable(...(await at(job, target))),
    setValueTable: async (job, target, table) => setValueTable(...(await at(job, target)), table),
  };
}
