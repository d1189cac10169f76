//! What every screen is built from. Knows no game, and nothing of tokio, sockets, SQL or clocks.

mod dialog;
mod effect;
mod field;
mod hints;
mod notice;
mod page;
mod pixels;
mod screen;
mod scroll;
mod settings;
mod world;

pub use dialog::Dialog;
pub use effect::{Change, Effect, Reply, Request};
pub use field::Field;
pub use hints::{Hint, draw_hints};
pub use notice::Notice;
pub use page::{Hotspot, Page, Tap, width, wrap};
pub use pixels::{draw_pixels, draw_sparkles, lettering};
pub use screen::{Context, Event, Opening, Saved, Screen};
pub use scroll::Scroll;
pub use settings::{KeyLayout, Settings};
pub use world::{Listing, LiveGame, Saving, Scene, SeatId, World};
