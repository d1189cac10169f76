//! What every screen is built from. Knows no game, and nothing of tokio, sockets, SQL or clocks.

mod choices;
mod dialog;
mod digits;
mod field;
mod frame;
mod hints;
mod menu;
mod notice;
mod pending;
mod pixels;
mod request;
mod screen;
mod scroll;
mod settings;
mod sparkles;
mod tile;
mod widgets;
mod world;

pub use choices::Choices;
pub use dialog::Dialog;
pub use digits::Digits;
pub use field::Field;
pub use frame::{Frame, Tap, TapTarget};
pub use hints::{Hint, HintBar};
pub use menu::Menu;
pub use notice::Notice;
pub use pending::{Pending, Reply};
pub use pixels::{Pixels, lettering};
pub use request::{Amendment, Change, Effect, Job, Request};
pub use screen::{Context, Event, Opened, Opening, SaveFile, Screen};
pub use scroll::Scroll;
pub use settings::{KeyLayout, Settings};
pub use sparkles::Sparkles;
pub use tile::Tile;
pub use widgets::{centered, gauge, highlight, prose, rows_of};
pub use world::{Banner, Listing, LiveGame, Saving, Scene, World};
