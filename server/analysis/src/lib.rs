//! The model to answers: hierarchy, instantiation, flow and rules.
