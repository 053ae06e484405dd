//! Records the commands that run, with loads of only the memory that they read.

mod control;
mod preamble;
