//! What every screen is built from. Knows no game, and nothing of tokio, sockets, SQL or clocks.

mod dialog;
mod field;
mod hints;
mod notice;
mod page;
mod pending;
mod pixels;
mod request;
mod screen;
mod scroll;
mod settings;
mod world;

pub use dialog::Dialog;
pub use field::Field;
pub use hints::{Hint, draw_hints};
pub use notice::Notice;
pub use page::{Hotspot, Page, Tap, width, wrap};
pub use pending::{Pending, Reply};
pub use pixels::{draw_pixels, draw_sparkles, lettering};
pub use request::{Change, Effect, Job, Request};
pub use screen::{Context, Event, Opened, Opening, SaveFile, Screen};
pub use scroll::Scroll;
pub use settings::{KeyLayout, Settings};
pub use world::{Listing, LiveGame, Saving, Scene, World};
