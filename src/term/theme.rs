//! The themes, and the colour of every ink at every depth.

use std::sync::LazyLock;

use anstyle::{AnsiColor, Color, RgbColor};
use anstyle_lossy::{color_to_rgb, palette::VGA, rgb_to_xterm};
use serde::{Deserialize, Serialize};

use super::{Depth, Ink};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Theme {
    #[default]
    Dark,
    Light,
    ColourBlind,
    Mono,
}

impl Theme {
    pub const ALL: [Self; 4] = [Self::Dark, Self::Light, Self::ColourBlind, Self::Mono];

    /// The 24-bit colours: the roles in the order of `Ink`'s constants, and then the tile scale.
    #[rustfmt::skip]
    fn rgb(self) -> [u32; Ink::PLAIN] {
        match self {
            Self::Dark | Self::Mono => [
                0x12141a, 0x24272e, 0x4c505a, 0x9da3b0, 0xeceef2, 0xffb84d, 0x6fdc8c, 0xff7b72, 0x5fd0e0, 0xffffff,
                0x5a6488, 0x2468b8, 0x22b5a5, 0x86cf55, 0xf5d547, 0xff8438, 0x9a36d6, 0xff5fa2, 0xc4202c, 0x8ceeff, 0xffe9d2,
            ],
            Self::Light => [
                0xfbf9f4, 0xe8e6e1, 0xb4b0a8, 0x5c5953, 0x22201c, 0x9a4200, 0x005f1e, 0xb01010, 0x005f8c, 0x22201c,
                0xc4bda8, 0x93c2ee, 0x45c7b5, 0x8fd35c, 0xf5d547, 0xff8c42, 0x7a35c4, 0xd1176f, 0x8c1410, 0x0d5a78, 0x43301c,
            ],
            // Blues against oranges, after Okabe and Ito, with neighbours apart in lightness too.
            Self::ColourBlind => [
                0x12141a, 0x24272e, 0x4c505a, 0x9da3b0, 0xeceef2, 0xf0e442, 0x56b4e9, 0xff9d2e, 0xc9c9ff, 0xffffff,
                0x585858, 0xbfe3ff, 0x0062a8, 0xf0e442, 0xb04a00, 0x56b4e9, 0x6a2c70, 0xffb000, 0x00604a, 0xf2b6d8, 0x3030d0,
            ],
        }
    }

    /// The 16-colour versions, chosen one by one since the nearest of 16 colours is seldom a readable one. No
    /// tile is yellow, which consoles show as a brown that neither black nor white can be read on.
    #[rustfmt::skip]
    fn ansi(self) -> [AnsiColor; Ink::PLAIN] {
        use AnsiColor::*;
        match self {
            Self::Light => [
                BrightWhite, BrightWhite, BrightBlack, Black, Black, Blue, Blue, Red, Magenta, Black,
                White, Cyan, Green, Blue, Magenta, Red, Black, Cyan, Green, Blue, Magenta,
            ],
            Self::ColourBlind => [
                Black, Black, BrightBlack, White, BrightWhite, Cyan, BrightCyan, BrightYellow, White, BrightWhite,
                White, Blue, Cyan, Red, Green, Magenta, White, Blue, Cyan, Red, Green,
            ],
            Self::Dark | Self::Mono => [
                Black, Black, BrightBlack, White, BrightWhite, Cyan, BrightGreen, BrightRed, BrightYellow, BrightWhite,
                White, Blue, Cyan, Green, Magenta, Red, White, Blue, Cyan, Green, Magenta,
            ],
        }
    }

    /// An ink's colour at this depth, or `None` for the terminal's own colour.
    fn colour(self, depth: Depth, ink: usize) -> Option<Color> {
        if let Some(under) = ink.checked_sub(Ink::PLAIN) {
            let under = self.colour(depth, under)?;
            let [black, white] = match depth {
                Depth::Ansi16 => [AnsiColor::Black, AnsiColor::BrightWhite].map(Color::from),
                _ => [0, 0xffffff].map(|rgb| at_depth(rgb, depth)),
            };
            let against = |ink| contrast(color_to_rgb(ink, VGA), color_to_rgb(under, VGA));
            return Some(if against(black) >= against(white) { black } else { white });
        }
        match depth {
            Depth::Mono => None,
            Depth::Ansi16 => Some(self.ansi()[ink].into()),
            Depth::Ansi256 | Depth::Rgb => Some(at_depth(self.rgb()[ink], depth)),
        }
    }
}

fn at_depth(rgb: u32, depth: Depth) -> Color {
    let [_, red, green, blue] = rgb.to_be_bytes();
    let rgb = RgbColor(red, green, blue);
    if depth == Depth::Rgb { rgb.into() } else { rgb_to_xterm(rgb).into() }
}

/// The contrast ratio as WCAG 2 defines it.
fn contrast(a: RgbColor, b: RgbColor) -> f64 {
    let linear = |channel: u8| match f64::from(channel) / 255.0 {
        dark @ ..=0.04045 => dark / 12.92,
        light => ((light + 0.055) / 1.055).powf(2.4),
    };
    let [a, b] = [a, b].map(|RgbColor(red, green, blue)| {
        0.2126 * linear(red) + 0.7152 * linear(green) + 0.0722 * linear(blue) + 0.05
    });
    a.max(b) / a.min(b)
}

/// One theme at one depth, with its escape codes ready made.
pub struct Palette {
    /// For each ink, the first ink of the same colour: a change between those needs no code.
    pub same_as: [u8; Ink::COUNT],
    /// SGR parameters for each ink as foreground and as background.
    pub codes: [[String; 2]; Ink::COUNT],
    /// Whether each ink may be bold. Many terminals show the first eight colours brighter when bold, and bold
    /// black as grey.
    pub may_be_bold: [bool; Ink::COUNT],
    /// Whether it is made of the 16 basic colours.
    pub is_basic: bool,
}

impl Palette {
    pub fn of(theme: Theme, depth: Depth) -> &'static Self {
        static ALL: LazyLock<[[Palette; 4]; 4]> = LazyLock::new(|| {
            let depths = [Depth::Mono, Depth::Ansi16, Depth::Ansi256, Depth::Rgb];
            Theme::ALL.map(|theme| depths.map(|depth| Palette::new(|ink| theme.colour(depth, ink))))
        });
        &ALL[theme as usize][depth as usize]
    }

    /// The palette for text among a shell's output, whose background is unknown.
    pub fn inline(depth: Depth) -> Self {
        Self::new(|ink| match Ink(ink as u8) {
            _ if depth == Depth::Mono => None,
            Ink::ACCENT | Ink::COOL => Some(AnsiColor::Cyan.into()),
            Ink::GOOD => Some(AnsiColor::Green.into()),
            Ink::BAD => Some(AnsiColor::Red.into()),
            _ => None,
        })
    }

    fn new(colour_of: impl Fn(usize) -> Option<Color>) -> Self {
        let colours: [_; Ink::COUNT] = std::array::from_fn(colour_of);
        let first = |colour| colours.iter().position(|other| *other == colour).unwrap_or(0) as u8;
        Self {
            same_as: colours.map(first),
            codes: colours.map(|colour| [30, 40].map(|base| code(colour, base))),
            may_be_bold: colours.map(|colour| !matches!(colour, Some(Color::Ansi(c)) if !c.is_bright())),
            is_basic: colours.iter().any(|colour| matches!(colour, Some(Color::Ansi(_)))),
        }
    }
}

fn code(colour: Option<Color>, base: u8) -> String {
    match colour {
        None => (base + 9).to_string(),
        Some(Color::Ansi(c)) if c.is_bright() => (base + 52 + c as u8).to_string(),
        Some(Color::Ansi(c)) => (base + c as u8).to_string(),
        Some(Color::Ansi256(c)) => format!("{};5;{}", base + 8, c.0),
        Some(Color::Rgb(RgbColor(red, green, blue))) => format!("{};2;{red};{green};{blue}", base + 8),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const COLOURED: [Depth; 3] = [Depth::Ansi16, Depth::Ansi256, Depth::Rgb];

    /// Checks that text is readable on a ground. The 16 colours differ by terminal, so they must pass both as
    /// the VGA console's and as xterm's.
    fn check(theme: Theme, depth: Depth, text: Ink, ground: Ink) {
        let xterm = [
            0x000000, 0xcd0000, 0x00cd00, 0xcdcd00, 0x0000ee, 0xcd00cd, 0x00cdcd, 0xe5e5e5, 0x7f7f7f,
            0xff0000, 0x00ff00, 0xffff00, 0x5c5cff, 0xff00ff, 0x00ffff, 0xffffff,
        ];
        let xterm = xterm.map(|rgb| color_to_rgb(at_depth(rgb, Depth::Rgb), VGA));
        for terminal in [VGA, xterm.into()] {
            let [a, b] =
                [text, ground].map(|ink| color_to_rgb(theme.colour(depth, ink.0.into()).unwrap(), terminal));
            let ratio = contrast(a, b);
            assert!(ratio >= 4.5, "{theme:?} {depth:?}: {text:?} on {ground:?} is {ratio:.2}");
        }
    }

    #[test]
    fn every_tile_and_text_is_readable_in_every_theme_at_every_depth() {
        for (theme, depth) in Theme::ALL.into_iter().flat_map(|theme| COLOURED.map(|depth| (theme, depth))) {
            for patch in (0..Ink::TILES).map(Ink::tile).chain([Ink::FLASH, Ink::ACCENT, Ink::GOOD]) {
                check(theme, depth, patch.contrast(), patch);
            }
            for text in [Ink::TEXT, Ink::DIM, Ink::ACCENT, Ink::GOOD, Ink::BAD, Ink::COOL] {
                check(theme, depth, text, Ink::GROUND);
                check(theme, depth, text, Ink::PANEL);
            }
        }
    }

    #[test]
    fn each_tile_has_its_own_colour_where_the_terminal_has_enough() {
        for theme in Theme::ALL {
            for depth in [Depth::Ansi256, Depth::Rgb] {
                let same_as = Palette::of(theme, depth).same_as;
                let mut colours = same_as[Ink::ROLES..Ink::PLAIN].to_vec();
                colours.extend(&same_as[..2]);
                colours.sort_unstable();
                colours.dedup();
                assert_eq!(colours.len(), Ink::TILES + 2, "{theme:?} {depth:?}");
            }
        }
    }

    #[test]
    fn the_tiles_from_243_to_2187_differ_by_far() {
        for theme in Theme::ALL {
            for depth in COLOURED {
                let rgb = |step| color_to_rgb(theme.colour(depth, Ink::tile(step).0.into()).unwrap(), VGA);
                for (RgbColor(r, g, b), next) in [(rgb(5), rgb(6)), (rgb(6), rgb(7))] {
                    let distance = [r.abs_diff(next.0), g.abs_diff(next.1), b.abs_diff(next.2)];
                    assert!(distance.map(u32::from).iter().sum::<u32>() >= 150, "{theme:?} {depth:?}");
                }
            }
        }
    }

    #[test]
    fn black_on_white_is_21_to_1() {
        assert!((contrast(RgbColor(0, 0, 0), RgbColor(255, 255, 255)) - 21.0).abs() < 1e-9);
    }
}
