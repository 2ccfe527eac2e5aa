//! Class-hierarchy analysis: the bodies that the classes below a receiver run.

mod families;
mod receivers;
mod slots;

pub(crate) use families::{Family, family};
pub(crate) use receivers::{Receiver, Slot, dispatch, dispatch_of, overriders};
pub(crate) use slots::{Slots, is_abstract, pure_methods};
