//! Files to commands and back, one module a format.
