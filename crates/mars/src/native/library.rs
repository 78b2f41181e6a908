//! The handlers that a thread's earlier battles have written, before any fitting.
//!
//! An evolver fights much the same forms over and over, in battles so short that writing code and
//! having the system make it executable would take a fifth of the time, and hold up other threads.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use super::layout::Layout;
use super::processor::Dispatch;
use super::profile::HotHandlers;
use super::recipe::{Guess, Handler, Recipe};
use super::x86_64::{Program, compile};
use crate::semantics::Form;

/// Past so many bytes of code, the library begins anew.
const MOST_BYTES: usize = 2 << 20;
const PAGE_BYTES: usize = 4096;

/// A handler that jumps on through the tables alone, and so serves any battle with its layout.
pub(super) struct Written {
    pub handler: Handler,
    pub program: Arc<Program>,
    /// Which of that program's handlers it is.
    pub place: usize,
}

struct Library {
    layout: Layout,
    written: Vec<Arc<Written>>,
    /// Each form's place in `written`. Forms that act alike have the same.
    places: HashMap<Form, usize>,
    bytes: usize,
}

thread_local! {
    static LIBRARY: RefCell<Option<Library>> = const { RefCell::new(None) };
}

/// The handler of each form. Fails if memory cannot be made executable.
pub(super) fn handlers(layout: &Layout, forms: &[Form]) -> Option<Vec<Arc<Written>>> {
    // It is put back only when it is whole again.
    let kept = LIBRARY.take().filter(|kept| kept.layout == *layout && kept.bytes < MOST_BYTES);
    let mut library = kept.unwrap_or_else(|| Library {
        layout: layout.clone(),
        written: Vec::new(),
        places: HashMap::with_capacity(forms.len()),
        bytes: 0,
    });
    let places = library.add(forms)?;
    let handlers = places.into_iter().map(|place| Arc::clone(&library.written[place])).collect();
    LIBRARY.set(Some(library));
    Some(handlers)
}

impl Library {
    /// Writes the handlers that it lacks into one new program, and returns each form's place.
    fn add(&mut self, forms: &[Form]) -> Option<Vec<usize>> {
        let Self { layout, written, places, bytes } = self;
        let mut new: Vec<Handler> = Vec::new();
        let mut find = |form: Form| {
            let recipe = Recipe::new(form, Guess::Nothing, layout.core_size);
            let mut known = written.iter().map(|it| &it.handler).chain(&new);
            known.position(|known| known.recipe == recipe).unwrap_or_else(|| {
                new.push(Handler { form, recipe });
                written.len() + new.len() - 1
            })
        };
        let place = |form: &Form| *places.entry(*form).or_insert_with(|| find(*form));
        let found = forms.iter().map(place).collect();
        if !new.is_empty() {
            // Without hot handlers, there is nothing to test for under either dispatch.
            let program = compile(layout, &new, &HotHandlers::default(), Dispatch::FewTests)?;
            *bytes += program.code.len().next_multiple_of(PAGE_BYTES);
            let program = Arc::new(program);
            let entry = |(place, handler)| Written { handler, program: program.clone(), place };
            written.extend(new.into_iter().enumerate().map(entry).map(Arc::new));
        }
        Some(found)
    }
}
