// The palette, and the pointer and keys on the replay's board, which together drive the painter.

import { button, element } from "../../src/render/replay/page/dom.js";
import type { Pane } from "../../src/render/replay/page/pane.js";
import { part } from "./page";
import type { Painter } from "./painter";

const MAX_BRUSHES = 12;
const ARROWS: Record<string, Point | undefined> = {
  ArrowUp: [0, -1],
  ArrowRight: [1, 0],
  ArrowDown: [0, 1],
  ArrowLeft: [-1, 0],
};

export class PaintControls {
  constructor(
    private readonly painter: Painter,
    private readonly panes: Pane[],
  ) {
    part("undo-paint").onclick = () => painter.undo();
    for (const pane of panes) {
      this.listenToPointer(pane);
      this.listenToKeys(pane);
    }
  }

  /** Offers the tiles of the board, and those that the puzzle's text names. */
  show(text: string): void {
    const { painter } = this;
    const { board } = painter;
    const hasTiles = painter.hasTiles;
    const isPaintable = this.panes.some((pane) => this.squaresOf(pane) !== null);
    part("paint").hidden = !isPaintable || !hasTiles;
    for (const { canvas } of this.panes) {
      canvas.classList.toggle("paintable", isPaintable);
      canvas.tabIndex = isPaintable ? 0 : -1;
      canvas.ariaLabel = isPaintable ? "The board. Arrows choose a cell, and Enter paints it." : "The search so far";
    }
    if (board === null || !hasTiles) {
      return;
    }
    const named = (source: string): string[] => [...source.matchAll(/'(.)'/gu)].map(([, tile]) => tile);
    const code = text.replace(/^\s*#.*$/gm, "");
    const walls = board.tiles.filter((_, place) => board.picture.kinds[place] === "#");
    const blocked = board.numeric ? [] : named(/^\s*blocked\s+'.'/mu.exec(code)?.[0] ?? "");
    const tiles = [
      ...new Set([...walls, ...blocked, ...board.tiles.toSorted(), ...(board.numeric ? [] : named(code))]),
    ];
    const markers = [...board.starts, ...board.goals].filter((place) => painter.markerAt(place) !== null);
    const isMarker = (tile: string): boolean =>
      board.tiles.includes(tile) && board.tiles.every((own, place) => own !== tile || markers.includes(place));
    const brushes = tiles.filter((tile) => !isMarker(tile)).slice(0, MAX_BRUSHES);
    if (!brushes.includes(painter.brush)) {
      painter.brush = brushes.find((tile) => tile !== painter.floor) ?? painter.floor;
    }
    const buttons = brushes.map((tile) =>
      button(tile === " " ? "␣" : tile, {
        className: walls.includes(tile) || blocked.includes(tile) ? "brush wall" : "brush",
        ariaLabel: `Paint ${tile === " " ? "a blank" : tile}`,
        ariaPressed: String(tile === painter.brush),
        onclick: ({ target }) => {
          painter.brush = tile;
          for (const other of buttons) {
            other.ariaPressed = String(other === target);
          }
        },
      }),
    );
    part("brushes").replaceChildren(...buttons);
  }

  /** The squares that a pane draws, if each of them is one cell of the board. */
  private squaresOf({ shown, root }: Pane): View["squares"] {
    const [squares, board] = [shown?.view.squares, this.painter.board];
    const isBoard = shown?.replay.board !== null || `${squares?.grid.size}` === `${board?.picture.size}`;
    return !root.hidden && board !== null && squares?.grid.scale === 1 && isBoard ? squares : null;
  }

  /** The place in reading order of the cell at a point of a pane. */
  private placeAt(pane: Pane, [x, y]: Point): number | null {
    const [squares, board] = [this.squaresOf(pane), this.painter.board];
    const square = squares?.at(x, y) ?? -1;
    if (squares === null || board === null || square < 0) {
      return null;
    }
    const [col, row, layer = 0] = squares.cell(square).reverse();
    const [layers, rows, cols] = board.picture.size;
    return layer < layers && row < rows && col < cols ? (layer * rows + row) * cols + col : null;
  }

  private listenToPointer(pane: Pane): void {
    const { canvas } = pane;
    let last: { point: Point; place: number } | null = null;
    // A click leaves the focus on the player, so that the arrows still step the replay.
    canvas.addEventListener("mousedown", (event) => {
      event.preventDefault();
      part("search").focus({ preventScroll: true });
    });
    canvas.addEventListener("pointerdown", ({ offsetX, offsetY, button, pointerId }) => {
      const place = this.placeAt(pane, [offsetX, offsetY]);
      if (place !== null && button === 0) {
        last = { point: [offsetX, offsetY], place };
        canvas.setPointerCapture(pointerId);
        canvas.classList.add("painting");
        // A result of another size would move the board under the pointer.
        part("result").style.height = `${part("result").offsetHeight}px`;
        this.painter.press(place);
      }
    });
    canvas.addEventListener("pointermove", ({ offsetX: x, offsetY: y }) => {
      const under = this.placeAt(pane, [x, y]);
      canvas.classList.toggle("grabbable", under !== null && this.painter.markerAt(under) !== null);
      if (last === null) {
        return;
      }
      // A quick pointer jumps over cells.
      const [fromX, fromY] = last.point;
      const steps = Math.ceil((2 * Math.hypot(x - fromX, y - fromY)) / (this.squaresOf(pane)?.side ?? Infinity));
      for (let step = 1; step <= steps; step++) {
        const place = this.placeAt(pane, [fromX + ((x - fromX) * step) / steps, fromY + ((y - fromY) * step) / steps]);
        if (place !== null && place !== last.place) {
          last.place = place;
          this.painter.drag(place);
        }
      }
      last.point = [x, y];
    });
    canvas.addEventListener("lostpointercapture", () => {
      last = null;
      canvas.classList.remove("painting");
      part("result").style.height = "";
      this.painter.release();
    });
  }

  /** Enter paints the cell under a cursor. On a start or a goal it picks that up, and puts it down again. */
  private listenToKeys(pane: Pane): void {
    const cursor = pane.stage.appendChild(element("div", { className: "cursor" }));
    let square = 0;
    const place = (): number | null => {
      const squares = this.squaresOf(pane);
      if (squares === null) {
        return null;
      }
      square = Math.min(square, squares.count - 1);
      const [[x, y], { side }] = [squares.centre(square), squares];
      Object.assign(cursor.style, { left: `${x - side / 2}px`, top: `${y - side / 2}px`, width: `${side}px` });
      return this.placeAt(pane, [x, y]);
    };
    pane.canvas.addEventListener("focus", place);
    pane.canvas.addEventListener("blur", () => this.painter.release());
    pane.canvas.addEventListener("keydown", (event) => {
      const [squares, arrow] = [this.squaresOf(pane), ARROWS[event.key]];
      if (squares === null || (!arrow && event.key !== "Enter")) {
        return;
      }
      event.preventDefault();
      const [cols, [right, down] = [0, 0]] = [squares.grid.size[2], arrow];
      const [col, next] = [(square % cols) + right, square + right + down * cols];
      square = col >= 0 && col < cols && next >= 0 && next < squares.count ? next : square;
      const [{ painter }, at] = [this, place()];
      if (at !== null && arrow) {
        painter.drag(at);
      } else if (painter.isCarrying) {
        painter.release();
      } else if (at !== null) {
        painter.press(at);
        if (painter.markerAt(at) === null) {
          painter.release();
        }
      }
    });
  }
}
