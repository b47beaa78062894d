// Finds a board in the text that it was read from, and computes the edits that change it.

import type { PaintableBoard, Range } from "./protocol";

export interface Edit {
  from: number;
  to: number;
  insert: string;
}

/** Where a tile is written. One beyond the end of a ragged row is `padding` blanks after its range, which is empty. */
export interface TilePlace {
  range: Range;
  padding: number;
}

export function tileEdit({ range: [from, to], padding }: TilePlace, tile: string): Edit {
  return { from, to, insert: " ".repeat(padding) + tile };
}

/** The place of each tile in reading order, or `null` if the text does not spell the board out. */
export function locateBoard(board: PaintableBoard, text: string): TilePlace[] | null {
  return (board.numeric ? null : locateRows(board, text)) ?? locateTokens(board, text);
}

/** Rows that stand as they are, one a line. They may be indented, end early, and have empty lines between layers. */
function locateRows({ tiles, picture }: PaintableBoard, text: string): TilePlace[] | null {
  const cols = picture.size[2];
  const rows = Array.from({ length: tiles.length / cols }, (_, row) => tiles.slice(row * cols, (row + 1) * cols));
  const spelt = rows.map((row) => row.join("").trimEnd());
  const lines = [...text.matchAll(/^.*\S.*$/gm)];
  const indent = (line: string): number => line.length - line.trimStart().length;
  for (let first = 0; first + rows.length <= lines.length; first++) {
    const margin = indent(lines[first][0]) - indent(spelt[0]);
    if (margin >= 0 && spelt.every((row, index) => lines[first + index][0].slice(margin).trimEnd() === row)) {
      return rows.flatMap((row, index) => {
        const line = lines[first + index];
        const end = line.index + line[0].length;
        let at = line.index + margin;
        return row.map(({ length }): TilePlace => {
          at += length;
          return at <= end
            ? { range: [at - length, at], padding: 0 }
            : { range: [end, end], padding: at - length - end };
        });
      });
    }
  }
  return null;
}

/** Tiles with blanks, commas, quotes or brackets between them, as in CSV, JSON and a list in the puzzle. */
function locateTokens({ tiles, numeric }: PaintableBoard, text: string): TilePlace[] | null {
  const separators = [...",;\"'[]"].filter((sign) => !tiles.includes(sign));
  const tokens = [...text.matchAll(numeric ? /-?\d+|\S/gu : /\\n|\S/gu)].filter(
    ([token]) => token !== "\\n" && !separators.includes(token),
  );
  // A board starts a line or a list, unlike the last number of a header.
  const opensRow = (offset: number): boolean => /(^|[\n["])[ \t]*$/.test(text.slice(Math.max(offset - 200, 0), offset));
  const first = tokens.findIndex(
    (token, start) => tiles.every((tile, index) => tokens[start + index]?.[0] === tile) && opensRow(token.index),
  );
  const place = ({ index, 0: token }: RegExpExecArray): TilePlace => ({
    range: [index, index + token.length],
    padding: 0,
  });
  return first < 0 ? null : tokens.slice(first, first + tiles.length).map(place);
}

/** Each way to put another cell in a `start (3, 4)` or a `goal (n - 1, n - 1)` of the puzzle. */
export function statementEdits(text: string, keyword: string, cell: number[]): Edit[][] {
  const found = text.matchAll(new RegExp(`(?<=\\b${keyword}\\s+)\\([^()\\n]*,[^()\\n]*\\)`, "g"));
  return [...found].map(({ index, 0: old }) => [
    { from: index, to: index + old.length, insert: `(${cell.join(", ")})` },
  ]);
}

/**
 * Each way to edit an input that may move a cell which it gives as numbers. Those may have the column first, and may
 * count from 1. Only reading the input again tells which edit is right.
 */
export function coordinateEdits(text: string, from: number[], to: number[]): Edit[][] {
  const numbers = [...text.matchAll(/-?\d+/g)];
  const notations = [false, true].flatMap((isReversed) =>
    [0, 1].map((first) => (cell: number[]) => (isReversed ? cell.toReversed() : cell).map((part) => `${part + first}`)),
  );
  return notations.flatMap((written) =>
    numbers.flatMap((_, start) => {
      const run = numbers.slice(start, start + from.length);
      const edit = ({ index, 0: old }: RegExpExecArray, axis: number): Edit => ({
        from: index,
        to: index + old.length,
        insert: written(to)[axis],
      });
      return written(from).every((part, axis) => run[axis]?.[0] === part) ? [run.map(edit)] : [];
    }),
  );
}

/** The edits must be in order, and not overlap. */
export function edited(text: string, edits: Edit[]): string {
  return edits.reduceRight((result, { from, to, insert }) => result.slice(0, from) + insert + result.slice(to), text);
}
