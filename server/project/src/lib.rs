//! The disk: files, settings, compile commands, class path and watching.
