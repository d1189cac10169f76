//! Watching someone else's game as it is played.

use std::sync::Arc;

use crate::{
    term::Ink,
    ui::{Context, Dialog, Event, Hint, LiveGame, Page, Reply, Request, Scene, Screen, SeatId, World},
};

pub struct Watch {
    seat: SeatId,
    name: String,
    scene: Option<Arc<dyn Scene>>,
    gone: bool,
}

impl Watch {
    pub fn new(game: &LiveGame) -> Self {
        Self { seat: game.seat, name: game.name.clone(), scene: None, gone: false }
    }
}

impl Screen for Watch {
    fn title(&self) -> &str {
        "Watching"
    }

    fn handle(&mut self, event: Event, cx: &mut Context) {
        match event {
            Event::Shown => cx.ask(Request::Watch(Some(self.seat))),
            Event::Closing => cx.ask(Request::Watch(None)),
            Event::Reply(Reply::Scene(scene)) => {
                self.gone = scene.is_none();
                self.scene = scene.or(self.scene.take());
            }
            Event::Key(key) => cx.usual(key),
            _ => {}
        }
    }

    fn draw(&self, page: &mut Page) {
        match &self.scene {
            Some(scene) => scene.draw(page, &self.name),
            None => page.centred(page.area, page.area.y + 2, &self.name, Ink::DIM),
        }
        if self.gone {
            Dialog { title: "That's all", text: &format!("{} has left the game.", self.name), room: 0 }
                .draw(page);
        }
    }

    fn hints(&self, world: &World) -> Vec<Hint> {
        vec![Hint::BACK, Hint::quit(world)]
    }
}
