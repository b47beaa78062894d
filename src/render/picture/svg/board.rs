//! A board in SVG: its squares, the route as a line through numbered discs, and the scale of a heat map.

use svg::node::element::{Circle, Path, Text};

use super::figure::{Figure, TextStyle, rectangle, rounded};
use crate::render::columns::width;
use crate::render::picture::state::sign;
use crate::render::picture::{BoardPicture, Colour, Mark, Paint, Square};

/// In pixels, as are all lengths here.
const MIN_SIDE: f32 = 4.0;
/// A smaller square has no room for text.
const LEGIBLE_SIDE: f32 = 13.0;
const LAYER_GAP: f32 = 20.0;
const LAYER_HEADING: f32 = 22.0;
/// How many steps are numbered on a route whose squares are too small to number them all.
const MILESTONES: usize = 10;
const MILESTONE_RADIUS: f32 = 14.0;

/// `width` is what the board should keep to, and `max_side` the side of a square where there is room.
pub fn draw(board: &BoardPicture, width: f32, max_side: f32) -> Figure {
    let layout = BoardLayout::new(board, width, max_side);
    let mut block = Figure::new(layout.size[0], layout.size[1]);
    layout.background(&mut block);
    layout.pieces(&mut block);
    layout.line(&mut block);
    board.squares.iter().enumerate().for_each(|(index, square)| layout.square(index, square, &mut block));
    layout.milestones(&mut block);
    let title = (!board.title.is_empty()).then(|| Figure::text(&board.title, TextStyle::REMARK));
    let remark = board.viewport.remark().map(|remark| Figure::text(&remark, TextStyle::REMARK));
    let gap = if layout.is_legible() { 8.0 } else { MILESTONE_RADIUS };
    Figure::stacked(
        title.into_iter().chain([block]).chain(board.range.filter(|(low, high)| low < high).map(scale)).chain(remark),
        gap,
    )
}

fn scale((low, high): (i64, i64)) -> Figure {
    let shades = high.abs_diff(low).min(23) + 1;
    let (mut strip, each) = (Figure::new(240.0, 30.0), (240.0 / shades as f32).floor());
    for shade in 0..shades {
        strip.add(rectangle([shade as f32 * each, 0.0, each, 10.0], Colour::heat(shade as f32 / (shades - 1) as f32)));
    }
    strip.add(TextStyle::REMARK.write(&low.to_string(), [0.0, 22.0]));
    strip.add(TextStyle::REMARK.write(&high.to_string(), [each * shades as f32, 22.0]).set("text-anchor", "end"));
    strip
}

struct BoardLayout<'a> {
    board: &'a BoardPicture,
    side: f32,
    /// Whether tiles are drawn faintly, because they look like the numbers or lie under pieces.
    fades_tiles: bool,
    floor: &'static str,
    /// The top left corner of each layer.
    origins: Vec<[f32; 2]>,
    size: [f32; 2],
}

impl<'a> BoardLayout<'a> {
    fn new(board: &'a BoardPicture, width: f32, max_side: f32) -> Self {
        let [layers, rows, cols] = board.viewport.size().map(|count| count.max(1) as f32);
        let abreast =
            if layers * cols * LEGIBLE_SIDE * 2.0 <= width { layers } else { (1.5 * layers).sqrt().ceil().min(layers) };
        let side = ((width - (abreast - 1.0) * LAYER_GAP) / (abreast * cols)).min(width / rows);
        let side = side.floor().clamp(MIN_SIDE, max_side);
        let heading = board.viewport.heading(0).map_or(0.0, |_| LAYER_HEADING);
        let pitch = [(cols * side).max(2.5 * heading) + LAYER_GAP, rows * side + heading + LAYER_GAP];
        let origin =
            |layer: usize| [layer as f32 % abreast * pitch[0], (layer as f32 / abreast).floor() * pitch[1] + heading];
        let size = [abreast * pitch[0] - LAYER_GAP, (layers / abreast).ceil() * pitch[1] - LAYER_GAP];
        let is_piece = |square: &Square| matches!(square.mark, Some(Mark::Piece(_)));
        let fades_tiles = board.has_clash() || board.squares.iter().any(is_piece);
        Self {
            board,
            side,
            fades_tiles,
            floor: board.floor(),
            origins: (0..board.viewport.layers.len()).map(origin).collect(),
            size,
        }
    }

    fn corner(&self, square: usize) -> [f32; 2] {
        let [layer, row, col] = self.board.viewport.position(square);
        [self.origins[layer][0] + col as f32 * self.side, self.origins[layer][1] + row as f32 * self.side]
    }

    fn centre(&self, square: usize) -> [f32; 2] {
        self.corner(square).map(|edge| edge + self.side / 2.0)
    }

    fn is_legible(&self) -> bool {
        self.side >= LEGIBLE_SIDE && self.board.viewport.scale == 1
    }

    /// One path for each colour, made of the runs of its squares, and the rules between squares.
    fn background(&self, block: &mut Figure) {
        let ([_, rows, cols], side) = (self.board.viewport.size(), self.side);
        let (mut outlines, mut first) = (Vec::<(Colour, String)>::new(), 0);
        for run in self.board.squares.chunks(cols.max(1)).flat_map(|row| row.chunk_by(|a, b| a.fill() == b.fill())) {
            let ([x, y], length) = (self.corner(first), run.len() as f32 * side);
            let index = outlines.binary_search_by_key(&run[0].fill(), |&(colour, _)| colour).unwrap_or_else(|index| {
                outlines.insert(index, (run[0].fill(), String::new()));
                index
            });
            outlines[index].1 += &format!("M{x} {y}h{length}v{side}h-{length}z");
            first += run.len();
        }
        for (colour, outline) in outlines {
            block.add(
                Path::new().set("d", outline).set("fill", colour.to_string()).set("shape-rendering", "crispEdges"),
            );
        }
        for (layer, &[x, y]) in self.origins.iter().enumerate() {
            let ruled = |count: usize| (0..=count).step_by(if self.is_legible() { 1 } else { count.max(1) });
            let across = ruled(rows).map(|row| format!("M{x} {}h{}", y + row as f32 * side, cols as f32 * side));
            let down = ruled(cols).map(|col| format!("M{} {y}v{}", x + col as f32 * side, rows as f32 * side));
            block.add(stroke(across.chain(down).collect(), Colour::FAINT, 1.0).set("opacity", 0.25));
            if let Some(heading) = self.board.viewport.heading(layer) {
                block.add(TextStyle::REMARK.write(&heading, [x, y - LAYER_HEADING / 2.0]));
            }
        }
    }

    /// Each piece is a rounded square in each of its cells, stretched over the neighbours that it joins.
    fn pieces(&self, block: &mut Figure) {
        let ([_, rows, cols], side) = (self.board.viewport.size(), self.side);
        for (index, square) in self.board.squares.iter().enumerate() {
            let Some(colour) = square.piece() else { continue };
            let ([_, row, col], [x, y]) = (self.board.viewport.position(index), self.corner(index));
            let right = col + 1 < cols && self.board.joins(index, index + 1);
            let below = row + 1 < rows && self.board.joins(index, index + cols);
            let spans: &[[f32; 2]] = match (right, below) {
                (true, true) if self.board.joins(index, index + cols + 1) => &[[2.0, 2.0]],
                (true, true) => &[[2.0, 1.0], [1.0, 2.0]],
                (true, false) => &[[2.0, 1.0]],
                (false, true) => &[[1.0, 2.0]],
                (false, false) => &[[1.0, 1.0]],
            };
            let (inset, radius) = (0.07 * side, if square.is_token() { 0.3 } else { 0.16 } * side);
            for [across, down] in spans {
                let outline = [x + inset, y + inset, across * side - 2.0 * inset, down * side - 2.0 * inset];
                block.add(rectangle(outline, colour).set("rx", rounded(radius)));
            }
        }
    }

    fn line(&self, block: &mut Figure) {
        let (mut straight, mut leaps) = (String::new(), String::new());
        for (index, stop) in self.board.route.iter().enumerate() {
            let [x, y] = self.centre(stop.square);
            straight += &format!("{}{x} {y}", if stop.is_leap { 'M' } else { 'L' });
            if stop.is_leap && index > 0 {
                let [from_x, from_y] = self.centre(self.board.route[index - 1].square);
                leaps += &format!("M{from_x} {from_y}L{x} {y}");
            }
        }
        if !leaps.is_empty() {
            block.add(stroke(leaps, Colour::ROUTE, 1.5).set("stroke-dasharray", "5 5"));
        }
        if !straight.is_empty() {
            block.add(stroke(straight, Colour::ROUTE, (self.side / 11.0).max(2.0)));
        }
    }

    fn square(&self, index: usize, square: &Square, block: &mut Figure) {
        let (centre, [left, top], side) = (self.centre(index), self.corner(index), self.side);
        let ink = square.piece().unwrap_or(square.fill()).lettering();
        let has_badge =
            square.number.is_some() && (matches!(square.paint, Paint::Route(_)) || square.mark == Some(Mark::Best));
        let accent = accent(square);
        let number = square.number.map(|number| number.to_string());
        match (square.mark, &number) {
            (Some(Mark::Walker), _) => return block.add(disc(centre, 0.36 * side, accent)),
            (Some(Mark::Piece(number)), _) => {
                return block.add(centred(&sign(number).to_string(), centre, TextStyle::new(side).coloured(accent)));
            }
            (_, Some(number)) if has_badge && self.is_legible() => {
                self.badge(number, centre, 0.35 * side.max(24.0), accent, block)
            }
            (Some(mark), _) => {
                let (reach, weight) = if mark == Mark::Best { (side.max(14.0), 3.5) } else { (side, side / 14.0) };
                let ring = [
                    centre[0] - reach / 2.0 + weight / 2.0,
                    centre[1] - reach / 2.0 + weight / 2.0,
                    reach - weight,
                    reach - weight,
                ];
                let ring = rectangle(ring, accent).set("fill", "none").set("stroke", accent.to_string());
                block.add(ring.set("stroke-width", rounded(weight.max(1.5))));
            }
            (None, _) => {}
        }
        if !self.is_legible() {
            return;
        }
        let is_faded = number.is_none() && square.hue.is_none() && (square.is_wall() || self.fades_tiles);
        let faded = if is_faded { ink.towards(square.fill(), 0.5) } else { ink };
        if let Some(text) = number.as_deref().or(square.lettering(self.floor)).filter(|_| !has_badge) {
            let size =
                side * (1.35 / width(text) as f32).min(if number.is_some() || self.fades_tiles { 0.44 } else { 0.55 });
            block.add(centred(text, centre, TextStyle::new(size.max(5.0)).coloured(faded)));
        }
        if let Some(tile) = square.lettering(self.floor).filter(|_| number.is_some() && side >= 2.0 * LEGIBLE_SIDE) {
            block.add(TextStyle::new(0.25 * side).coloured(ink).write(tile, [left + 0.05 * side, top + 0.15 * side]));
        }
    }

    fn milestones(&self, block: &mut Figure) {
        let route = &self.board.route;
        for milestone in (0..=MILESTONES).filter(|_| !self.is_legible() && !route.is_empty()) {
            let stop = route[milestone * (route.len() - 1) / MILESTONES];
            let colour = accent(&self.board.squares[stop.square]);
            self.badge(&stop.step.to_string(), self.centre(stop.square), MILESTONE_RADIUS, colour, block);
        }
    }

    fn badge(&self, number: &str, centre: [f32; 2], radius: f32, colour: Colour, block: &mut Figure) {
        block.add(disc(centre, radius, colour));
        let size = radius * (2.7 / number.len() as f32).min(1.15);
        block.add(centred(number, centre, TextStyle::new(size).bold().coloured(Colour::PAPER)));
    }
}

fn accent(square: &Square) -> Colour {
    match square.mark {
        Some(Mark::Start) => Colour::START,
        Some(Mark::Goal | Mark::Best) => Colour::GOAL,
        Some(Mark::Piece(number)) => Colour::piece(number),
        _ => Colour::ROUTE,
    }
}

fn centred(text: &str, centre: [f32; 2], lettering: TextStyle) -> Text {
    lettering.write(text, centre).set("text-anchor", "middle")
}

fn disc([x, y]: [f32; 2], radius: f32, fill: Colour) -> Circle {
    Circle::new().set("cx", x).set("cy", y).set("r", rounded(radius)).set("fill", fill.to_string())
}

fn stroke(outline: String, colour: Colour, weight: f32) -> Path {
    let path = Path::new().set("d", outline).set("fill", "none").set("stroke", colour.to_string());
    path.set("stroke-width", rounded(weight)).set("stroke-linejoin", "round")
}
