//! One save in memory, and how much of it the database has yet to get.

use crate::{
    model::{Edit, PlayerId},
    store::{PAGE, SaveWrite, StoredSave},
};

pub struct Draft {
    /// `None` if the stored save is damaged. Such a draft is never written.
    text: Option<String>,
    /// The connection that may edit it.
    pub seat: Option<u64>,
    writer: i64,
    base: i64,
    /// Leading pages that the database has as they are.
    stored_pages: usize,
    /// Whether there is a row to mark as held or free.
    exists: bool,
    dirty: bool,
    /// The first page of the write that is under way.
    writing_from: Option<usize>,
}

impl Draft {
    pub fn new(stored: Option<StoredSave>) -> Self {
        let exists = stored.is_some();
        let (text, stored_pages, base) =
            stored.map_or((Some(String::new()), 0, 0), |save| (save.text, save.pages, save.version));
        Self {
            text,
            seat: None,
            writer: rand::random(),
            base,
            stored_pages,
            exists,
            dirty: false,
            writing_from: None,
        }
    }

    pub fn text(&self) -> Option<&str> {
        self.text.as_deref()
    }

    pub fn is_settled(&self) -> bool {
        !self.dirty && self.writing_from.is_none()
    }

    /// Whether the database can hold nothing newer.
    pub fn is_current(&self) -> bool {
        self.seat.is_some() || !self.is_settled()
    }

    /// Other processes learn from the row who holds it, so a change of hands is written too.
    pub fn hand_to(&mut self, seat: Option<u64>) {
        self.dirty |= self.exists && self.text.is_some() && self.seat.is_some() != seat.is_some();
        self.seat = seat;
    }

    pub fn edit(&mut self, edit: &Edit) {
        if let Some(text) = &mut self.text {
            text.truncate(edit.keep);
            self.stored_pages = self.stored_pages.min(text.len() / PAGE);
            text.push_str(&edit.text);
            (self.exists, self.dirty) = (true, true);
        }
    }

    pub fn begin_write(&mut self, player: PlayerId, slot: &str, process: i64) -> Option<SaveWrite> {
        let text = self.text.as_ref().filter(|_| self.dirty)?;
        let first_page = std::mem::replace(&mut self.stored_pages, text.len() / PAGE);
        (self.dirty, self.writing_from) = (false, Some(first_page));
        let holder = if self.seat.is_some() { process } else { 0 };
        let text = text[first_page * PAGE..].into();
        Some(SaveWrite {
            player,
            slot: slot.into(),
            writer: self.writer,
            base: self.base,
            holder,
            first_page,
            text,
        })
    }

    pub fn write_failed(&mut self) {
        if let Some(first_page) = self.writing_from.take() {
            (self.dirty, self.stored_pages) = (true, self.stored_pages.min(first_page));
        }
    }

    /// Returns whether the write lost to a newer one, which ends this draft.
    pub fn written(&mut self, stale_writers: &[i64]) -> bool {
        let lost = self.writing_from.take().is_some() && stale_writers.contains(&self.writer);
        if lost {
            (self.seat, self.dirty) = (None, false);
        }
        lost
    }
}
