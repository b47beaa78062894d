//! The colours of pictures. Each scale also runs from light to dark, so it can be read without telling hues apart.

use std::fmt;

use anstyle::{Ansi256Color, Style};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Colour(u32);

impl Colour {
    /// How many colours there are for regions and for tiles.
    pub const HUES: u8 = 11;

    pub const PAPER: Self = Self(0xffffff);
    pub const INK: Self = Self(0x1f2933);
    pub const FAINT: Self = Self(0x66727f);
    pub const RULE: Self = Self(0xd5dbe1);
    pub const FLOOR: Self = Self(0xf7f8fa);
    pub const WALL: Self = Self(0x46505c);
    pub const ROUTE: Self = Self(0xe2581b);
    pub const ON_PATH: Self = Self(0xffe2c4);
    pub const START: Self = Self(0x17864b);
    pub const GOAL: Self = Self(0xc2185b);
    pub const CHANGED: Self = Self(0xffe58a);

    /// From 0, the least, to 1. There are few enough shades for neighbours to share one.
    pub fn heat(share: f32) -> Self {
        const STOPS: [u32; 5] = [0xfff6bd, 0xbfe6a8, 0x5cc3bd, 0x3389c2, 0x2b47a0];
        const SHADES: f32 = 48.0;
        let along = (share.clamp(0.0, 1.0) * SHADES).round() / SHADES * (STOPS.len() - 1) as f32;
        let stop = (along as usize).min(STOPS.len() - 2);
        Self(STOPS[stop]).towards(Self(STOPS[stop + 1]), along - stop as f32)
    }

    pub fn region(index: usize) -> Self {
        const HUES: [u32; Colour::HUES as usize] = [
            0x8ecae6, 0xffc15e, 0x9bd98a, 0xf4a3b5, 0xbfa8ec, 0xfff07c, 0x66d4c1, 0xff9770, 0xd4b996, 0x8fa8ff,
            0xe79ce8,
        ];
        Self(HUES[index % HUES.len()])
    }

    /// That of a piece, by the hue of its tile.
    pub fn tile(hue: u8) -> Self {
        Self::region(hue.into())
    }

    pub fn piece(index: usize) -> Self {
        const HUES: [u32; 4] = [0x2f6fc4, 0x8e44ad, 0x0f8b8d, 0x9a6b1f];
        Self(HUES[index % HUES.len()])
    }

    /// This colour with a share, from 0 to 1, of another.
    pub fn towards(self, other: Self, share: f32) -> Self {
        let (ours, theirs) = (self.channels(), other.channels());
        let mixed = |channel: usize| (ours[channel] + (theirs[channel] - ours[channel]) * share).round() as u32;
        Self(mixed(0) << 16 | mixed(1) << 8 | mixed(2))
    }

    /// The colour of text on this one.
    pub fn lettering(self) -> Self {
        let [red, green, blue] = self.channels();
        if 0.3 * red + 0.59 * green + 0.11 * blue > 140.0 { Self::INK } else { Self::PAPER }
    }

    /// This colour behind text, among the 256 that every terminal has.
    pub fn as_background(self) -> Style {
        self.lettering().nearest().on(self.nearest())
    }

    fn nearest(self) -> Ansi256Color {
        const LEVELS: [f32; 6] = [0.0, 95.0, 135.0, 175.0, 215.0, 255.0];
        let cube =
            (0..216).map(|code| (16 + code as u8, [code / 36, code / 6 % 6, code % 6].map(|level| LEVELS[level])));
        let greys = (0..24).map(|grey| (232 + grey, [f32::from(8 + 10 * grey); 3]));
        let gap =
            |other: [f32; 3]| self.channels().iter().zip(other).map(|(a, b)| (a - b) * (a - b)).sum::<f32>() as u32;
        Ansi256Color(cube.chain(greys).min_by_key(|&(_, channels)| gap(channels)).map_or(0, |(code, _)| code))
    }

    fn channels(self) -> [f32; 3] {
        [16, 8, 0].map(|shift| f32::from((self.0 >> shift) as u8))
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:06x}", self.0)
    }
}
