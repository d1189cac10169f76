//! Watching someone else's game as it is played.

use std::sync::Arc;

use crate::{
    model::PlayerId,
    term::Ink,
    ui::{Context, Dialog, Event, Hint, Page, Pending, Request, Scene, Screen, World},
};

pub struct Watch {
    player: PlayerId,
    name: String,
    scenes: Pending<Option<Arc<dyn Scene>>>,
    scene: Option<Arc<dyn Scene>>,
    gone: bool,
}

impl Watch {
    pub fn new(player: PlayerId, name: String) -> Self {
        Self { player, name, scenes: Pending::default(), scene: None, gone: false }
    }
}

impl Screen for Watch {
    fn title(&self) -> &str {
        "Watching"
    }

    fn handle(&mut self, event: Event, cx: &mut Context) {
        match event {
            Event::Shown => self.scenes = cx.ask(|reply| Request::Watch(self.player, reply)),
            Event::Answered if let Some(Ok(scene)) = self.scenes.take() => {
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
            None => {
                page.centred(page.area, page.area.y + 2, &format!("Looking for {}…", self.name), Ink::DIM)
            }
        }
        if self.gone {
            let (title, has) = match self.scene {
                Some(_) => ("That's all", "has left the game"),
                None => ("Nothing to watch", "is in no game that you can watch"),
            };
            let text = format!("{} {has}.\nStay, and you will see their next one.", self.name);
            Dialog { title, text: &text, room: 0 }.draw(page);
        }
    }

    fn hints(&self, world: &World) -> Vec<Hint> {
        vec![Hint::BACK, Hint::quit(world)]
    }
}
